#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "components.hpp"

namespace survivors {

struct Target {
    varve::Entity entity;
    Vec2 place;
    float radius = 0;

    [[nodiscard]] bool is_within(float reach, Vec2 of) const {
        return length(place - of) < reach + radius;
    }
};

/// Where the hero and the foes were when the step began. Parallel systems can read it while they
/// write their own rows. Each step fills it anew, so it is a transient resource.
class Grid {
public:
    void reset(const Target& hero) {
        hero_ = hero;
        largest_ = 0;
        for (std::vector<Target>& cell : cells_) {
            cell.clear();
        }
    }

    void add_foe(const Target& foe) {
        cells_[index(foe.place.y) * side + index(foe.place.x)].push_back(foe);
        largest_ = std::max(largest_, foe.radius);
    }

    [[nodiscard]] const Target& hero() const { return hero_; }

    /// Calls `visit` for each foe within reach.
    void each_foe(Vec2 from, float reach, auto visit) const {
        const float most = reach + largest_;
        for (std::size_t y = index(from.y - most); y <= index(from.y + most); ++y) {
            for (std::size_t x = index(from.x - most); x <= index(from.x + most); ++x) {
                for (const Target& foe : cells_[y * side + x]) {
                    if (foe.is_within(reach, from)) {
                        visit(foe);
                    }
                }
            }
        }
    }

    /// The nearest within reach that is on the other side from an attacker, or null.
    [[nodiscard]] const Target* target(const Hostile* hostile, Vec2 from, float reach) const {
        if (hostile != nullptr) {
            return hero_.is_within(reach, from) ? &hero_ : nullptr;
        }
        const Target* best = nullptr;
        each_foe(from, reach, [&](const Target& foe) {
            if (best == nullptr || length(foe.place - from) < length(best->place - from)) {
                best = &foe;
            }
        });
        return best;
    }

private:
    static constexpr std::size_t side = 16;

    // What is outside the arena goes in the cells at its edge.
    static std::size_t index(float at) {
        return static_cast<std::size_t>(confined(at * (side / arena.x), 0, side - 1));
    }

    Target hero_;
    std::array<std::vector<Target>, side * side> cells_;
    float largest_ = 0;
};

} // namespace survivors
