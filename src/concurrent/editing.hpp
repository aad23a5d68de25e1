// What goes around every change to a SharedWorld.
#pragma once

#include "concurrent/shared_state.hpp"
#include "concurrent/waiting.hpp"

namespace varve::detail {

// Shows the world every thread's holds, as open iterations of its own, for the length of a change.
// So it keeps new rows from them, and puts off compaction. The change must touch its stripes.
class [[nodiscard]] Editing {
public:
    VARVE_INLINE explicit Editing(SharedState& state)
        : state_(state), was_steady_(state.versions.touched() == 0) {
        state.journal.advance();
        if (state.published || state.world.after_iterations != nullptr) [[unlikely]] {
            outdate();
        }
        if (state.participants.any_hold()) [[unlikely]] {
            link_holds();
        }
    }
    Editing(const Editing&) = delete;
    Editing& operator=(const Editing&) = delete;

    VARVE_INLINE ~Editing() {
        if (has_linked_) [[unlikely]] {
            state_.world.walkers.exchange(unlinked_);
            state_.are_holds_linked = false;
        }
        if (was_steady_) [[likely]] {
            state_.versions.steady();
        }
    }

private:
    void outdate() noexcept;
    void link_holds();

    SharedState& state_;
    Walker* unlinked_ = nullptr;
    bool was_steady_;
    bool has_linked_ = false;
};

// Applies the observers' commands that had to wait for holds, as far as no hold is in their way.
void apply_ready_commands(SharedState& state);

// Applies those that this thread caused. It waits for other threads, unless it has holds itself.
void settle_commands(Session& session);

// The thread's next change throws what `settle_commands` or `apply_ready_commands` did.
void keep_for_later(Participant& me, std::exception_ptr error) noexcept;

// Waits until `look(Obstacles&)` finds none, and then returns what `work()` does.
template <class Look, class Work>
VARVE_INLINE std::size_t change(SharedState& state, const Purpose& purpose, Look look, Work work) {
    Session session(state, LatchMode::sole);
    if (state.participants.any_hold() && !session.is_direct()) [[unlikely]] {
        await(session, purpose, look);
    }
    std::size_t result = 0;
    {
        const Editing editing(state);
        result = work();
    }
    if (session.me.owes_commands) [[unlikely]] {
        settle_commands(session);
    }
    return result;
}

// Throws if accesses are tracked and this use of a type overlaps another thread's hold.
void check_overlap(const SharedState& state, const Participant& me, TypeUse use);

} // namespace varve::detail
