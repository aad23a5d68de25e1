#pragma once

#include <cstddef>
#include <exception>
#include <optional>

#include <varve/commands.hpp>

#include "observer/agenda.hpp"

namespace varve::detail {

struct WorldState;

// What a world keeps in order to call its observers and to apply their commands.
struct Dispatch {
    // Observers record in one while the other is applied. The first registration makes them.
    std::optional<Commands> buffers[2];
    Commands* recording = nullptr;
    std::size_t depth = 0; // Callbacks that are running.
    bool runaway = false;  // The depth reached its limit, and has not been zero since.
    bool applying = false;
    bool muted = false; // A StateWriter is at work: no observer runs, and Prefab is not passed on.
    std::exception_ptr sole_error; // See `report_set`.
};

// Goes around one change that links or observers may be part of.
//
// While the change is checked and prepared, it fills the world's agenda and link editor. If it
// fails, the reaction takes both back.
class [[nodiscard]] Reaction {
public:
    // Make it before the change enters its phase.
    explicit Reaction(WorldState& world) noexcept;
    Reaction(const Reaction&) = delete;
    Reaction& operator=(const Reaction&) = delete;
    ~Reaction();

    // The point of no return, just before rows move. It tells observers of the losses, with the
    // links as they were, and then makes the edits of links final.
    void announce() noexcept;

    // Tells them the rest, once all has moved.
    void report() noexcept;

    // Reports if that is still due, applies the observers' commands, and throws the first
    // exception of either. The change must have left its phase.
    void finish();

    [[nodiscard]] std::size_t first_after() const noexcept { return first_after_; }

private:
    void deliver(Vector<Notice>& notices, std::size_t first) noexcept;

    WorldState& world_;
    Observers::Hold hold_;
    std::size_t first_before_;
    std::size_t first_after_;
    bool outermost_; // Links belong to the outermost change, as no other may touch them.
    std::exception_ptr error_;
};

// Throws if a callback may not start another. Call it before a write or an event that observers
// will hear of.
void check_depth(WorldState& world, const TypeInfo& type, Entity entity);

// Ends a change that has no reaction. Its constructors and destructors may still have triggered
// observers, whose commands are due now.
void apply_stray_commands(WorldState& world);

// Applies the observers' commands though iterations are open, for as long as `is_ready` finds that
// the next round of them disturbs none.
void apply_waiting_commands(WorldState& world, bool (*is_ready)(WorldState&, const CommandBuffer&));

void notify_world_end(WorldState& world) noexcept;

} // namespace varve::detail
