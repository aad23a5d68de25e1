#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "storage/store.hpp"
#include "world/command_buffer.hpp"

namespace varve::detail {

// The net effect of a buffer on one component of one entity.
struct Change {
    enum class Toggle : std::uint8_t { keep, on, off };

    static constexpr std::uint32_t no_source = ~std::uint32_t{0};

    Component* component = nullptr;
    std::uint32_t source = no_source; // The command whose staged value the component gets.
    bool had = false;
    bool has = false;
    bool gained = false;  // It was absent at some point before the end.
    bool written = false; // Observers are to hear that it was set.
    Toggle toggle = Toggle::keep;
};

// The net effect of a buffer on one entity.
struct Outcome {
    static constexpr std::uint32_t no_edge = ~std::uint32_t{0};

    Entity entity;
    Table* target = nullptr; // Set by playback if the entity gets a new row.
    // Its commands while they are being linked, and then its changes.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    bool spawned = false;
    bool doomed = false;
    std::uint32_t column = no_edge; // That of the edge to `target`, if one edge leads there.
};

// Works out what a list of commands amounts to, without touching any entity.
class Fold {
public:
    explicit Fold(Store& store) noexcept;

    // Returns how many commands had nothing to act on. It may register component types.
    std::size_t run(std::span<Command> commands);

    // In the order the entities were first named.
    [[nodiscard]] std::span<Outcome> outcomes() noexcept { return outcomes_; }

    [[nodiscard]] std::span<Change> changes_of(const Outcome& outcome) noexcept {
        return {changes_.data() + outcome.first, changes_.data() + outcome.last};
    }

    // Whether an entity that a command names is alive after the buffer.
    [[nodiscard]] bool survives(Entity entity) const noexcept;

    VARVE_INLINE void prefetch(Entity entity) const noexcept {
        const std::size_t slot = entity.index();
        VARVE_PREFETCH(outcome_of_slot_.data() + (slot < outcome_of_slot_.size() ? slot : 0));
    }

    void release() noexcept;

private:
    void link(std::span<Command> commands);
    void fold(Outcome& outcome, std::span<Command> commands);
    VARVE_INLINE Change& change_for(Component& component, const Outcome& outcome, Location home);

    Store& store_;
    Vector<Outcome> outcomes_;
    Vector<Change> changes_;
    // By entity slot, its outcome. Entries are never cleared: one counts if the outcome agrees.
    Vector<std::uint32_t> outcome_of_slot_;
    std::size_t skipped_ = 0;
};

} // namespace varve::detail
