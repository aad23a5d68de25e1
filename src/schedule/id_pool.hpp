#pragma once

#include <span>
#include <vector>

#include "storage/entity_index.hpp"

namespace varve::detail {

// The free ids of a guarded world, lowest first, for whichever system or task has the turn.
//
// The index cannot take an id back while others read it, so unused ones wait here until the end of
// the stage. They are lower than any that the index still has.
class IdPool {
public:
    explicit IdPool(EntityIndex& index) noexcept : index_(index) {}

    Entity take() {
        if (returned_.empty()) {
            return index_.hold();
        }
        const Entity lowest = returned_.back();
        returned_.pop_back();
        return lowest;
    }

    // After this, `count` ids can be given back.
    void reserve(std::size_t count) {
        if (returned_.size() + count > returned_.capacity()) {
            returned_.reserve(2 * (returned_.size() + count));
        }
    }

    // The highest run first.
    void give_back(std::span<const Entity> run) noexcept {
        returned_.insert(returned_.end(), run.rbegin(), run.rend());
    }

    // With no system running. If it throws, the ids wait for the next stage.
    void settle() {
        if (!returned_.empty()) {
            index_.reserve(0);
            for (const Entity entity : returned_) {
                index_.unhold(entity);
            }
            returned_.clear();
        }
    }

private:
    EntityIndex& index_;
    std::vector<Entity> returned_;
};

} // namespace varve::detail
