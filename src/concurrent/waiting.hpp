// Waiting for other threads' holds, and giving way to those who wait.
#pragma once

#include <string_view>

#include "concurrent/obstacles.hpp"
#include "concurrent/shared_state.hpp"

namespace varve::detail {

// What a call is for, as in "cannot remove Velocity on entity 42v3".
struct Purpose {
    std::string_view verb;
    const TypeInfo* type = nullptr;
    Entity entity{};
};

// One thread's wait, in a sole session that is not direct.
//
// It first waits only for the holds that were there when it came, so that one long hold does not
// stop those who could share it. If newer ones are then in its way, it takes priority over all new.
class Waiter {
public:
    Waiter(Session& session, const Purpose& purpose) noexcept
        : state_(session.state), me_(session.me), purpose_(purpose) {}
    Waiter(const Waiter&) = delete;
    Waiter& operator=(const Waiter&) = delete;

    VARVE_INLINE ~Waiter() {
        me_.wish.blockers.clear();
        if (me_.wish.has_priority) [[unlikely]] {
            give_up_priority();
        }
    }

    // Returns once the blockers in the thread's wish are gone. Throws if they never could be.
    void wait();

private:
    void check_can_end() const;
    void give_up_priority() noexcept;

    SharedState& state_;
    Participant& me_;
    const Purpose& purpose_;
    bool has_waited_ = false;
};

// Returns once `look(Obstacles&)` has found none.
template <class Look>
VARVE_INLINE void await(Session& session, const Purpose& purpose, Look look) {
    for (Waiter waiter(session, purpose);; waiter.wait()) {
        Obstacles obstacles(session.state.world, session.state.participants, session.me.wish);
        look(obstacles);
        if (!obstacles.any()) {
            return;
        }
    }
}

// Keeps a new hold back while it would be in the way of a waiter with priority.
//
// A thread goes ahead if anyone is waiting for a hold that it has. So does one that has waited as
// long as the waiter had, as the holds in the way may depend on it unseen.
class Gate {
public:
    explicit Gate(Session& session) noexcept : session_(session) {}

    // True if it waited, in which case the world may have changed.
    [[nodiscard]] VARVE_INLINE bool gives_way(const Hold& hold) noexcept {
        return session_.state.priority_wishes != 0 && wait(hold);
    }

private:
    bool wait(const Hold& hold) noexcept;

    Session& session_;
    std::optional<SharedState::Deadline> deadline_;
    bool is_open_ = false;
};

} // namespace varve::detail
