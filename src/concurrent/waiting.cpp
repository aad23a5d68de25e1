#include "concurrent/waiting.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "storage/permit.hpp"

namespace varve::detail {
namespace {

using WaitClock = std::chrono::steady_clock;

std::string describe(const Purpose& purpose, const Store& world) {
    std::string text = text_of("cannot ", purpose.verb);
    if (purpose.type != nullptr) {
        text += text_of(" ", name_in(world, *purpose.type), purpose.entity ? " on" : "");
    }
    return purpose.entity ? text_of(text, " ", purpose.entity) : text;
}

// Whether a chain of waiters leads from `waiter` to `goal`. Those in `seen` are not followed.
bool waits_for(const Participant& waiter, const Participant& goal,
               std::vector<const Participant*>& seen) {
    seen.push_back(&waiter);
    return std::ranges::any_of(waiter.wish.blockers, [&](const Blocker& blocker) {
        return blocker.is_there() &&
               (blocker.holder == &goal || (std::ranges::count(seen, blocker.holder) == 0 &&
                                            waits_for(*blocker.holder, goal, seen)));
    });
}

} // namespace

void Waiter::wait() {
    Wish& wish = me_.wish;
    if (!std::exchange(has_waited_, true)) {
        wish.since = WaitClock::now();
    } else if (!std::exchange(wish.has_priority, true)) {
        ++state_.priority_wishes;
    }
    check_can_end();
    if (state_.priority_wishes != 0) {
        state_.wake(); // A holder that it waits for may be at a gate.
    }
    while (std::ranges::any_of(wish.blockers, &Blocker::is_there)) {
        state_.sleep(me_);
    }
    state_.wait_out_owner(me_);
}

void Waiter::check_can_end() const {
    const Wish& wish = me_.wish;
    if (std::ranges::count(wish.blockers, &me_, &Blocker::holder) != 0) {
        fail(Errc::iterating, describe(purpose_, state_.world),
             wish.tables.empty()
                 ? ": it would wait for an iteration, a pin or a claim of this very thread. End "
                   "that first."
                 : ": this thread is iterating, or has pinned, rows that it would move. Record the "
                   "change in a varve::Commands and apply it afterwards.");
    }
    std::vector<const Participant*> seen;
    for (const Blocker& blocker : wish.blockers) {
        if (waits_for(*blocker.holder, me_, seen)) {
            fail(Errc::deadlock, describe(purpose_, state_.world), ": ", me_.label(),
                 " would wait for ", blocker.holder->label(),
                 ", which is waiting for it. Claim all types in one call of access, and make "
                 "changes after iterations and pins have ended, through a varve::Commands.");
        }
    }
}

void Waiter::give_up_priority() noexcept {
    me_.wish.has_priority = false;
    --state_.priority_wishes;
    state_.wake();
}

bool Gate::wait(const Hold& hold) noexcept {
    SharedState& state = session_.state;
    const Participant* waiter = nullptr;
    for (const Participant* one = state.participants.first(); one != nullptr; one = one->next) {
        waiter = one->wish.has_priority && one->wish.is_against(hold) ? one : waiter;
        is_open_ = is_open_ || std::ranges::any_of(one->wish.blockers, [this](const Blocker& its) {
                       return its.holder == &session_.me && its.is_there();
                   });
    }
    if (waiter == nullptr || is_open_) {
        return false;
    }
    if (!deadline_) {
        const WaitClock::time_point now = WaitClock::now();
        deadline_ = now + (now - waiter->wish.since) + std::chrono::milliseconds(1);
    }
    is_open_ = !state.sleep(session_.me, deadline_) || WaitClock::now() >= *deadline_;
    state.wait_out_owner(session_.me);
    return true;
}

} // namespace varve::detail
