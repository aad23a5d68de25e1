// Iterations of a SharedWorld. Each thread has walkers of its own, which find rows under the latch
// and hand them to the callback outside it.
#include <varve/detail/shared_walk.hpp>

#include "concurrent/holding.hpp"
#include "concurrent/maintenance.hpp"
#include "concurrent/waiting.hpp"

namespace varve::detail {
namespace {

// It stays in the thread's list, which has room for every walker that the thread has made.
Walker& idle_walker(Participant& me) {
    if (me.idle_walkers.empty()) {
        WorldState& world = me.world.world;
        make_room(me.idle_walkers, me.holds.size() + 1);
        me.idle_walkers.push_back(world.allocator.scratch.create<Walker>(world));
    }
    return *me.idle_walkers.back();
}

} // namespace

SharedWalk::SharedWalk(SharedLookup& world, std::span<const TermSpec> terms)
    : writes_(std::ranges::any_of(
          terms, [](const TermSpec& term) { return PlanTerm{.use = term.use}.writes(); })) {
    SharedState& state = shared_state_of(world);
    const bool maintains =
        state.maintains_on_query && state.has_chores.load(std::memory_order_relaxed);
    Session session(state,
                    mode_for_hold(state, writes_ || maintains || state.this_thread().depth != 0));
    if (session.is_direct()) {
        if (writes_) {
            state.note_unseen_writes();
        }
        is_direct_ = true;
        runs_ = &open_uncached(state.world, terms);
        return;
    }
    Hold hold{.kind = Hold::Kind::iteration, .use = {nullptr, writes_}};
    for (Gate gate(session); hold.walker == nullptr || gate.gives_way(hold);) {
        hold.walker = &idle_walker(session.me);
        hold.walker->bind(terms);
    }
    if (maintains) {
        maintain_for(state, *hold.walker);
    }
    prepare_hold(session, hold);
    OnExit unbind([&hold] { static_cast<void>(hold.walker->unbind()); });
    hold.walker->start(Delivery::fastest);
    unbind.dismiss();
    session.me.idle_walkers.pop_back();
    ticket_ = take_hold(session.me, hold);
    runs_ = hold.walker;
}

SharedWalk::~SharedWalk() {
    if (is_direct_ && runs_ != nullptr) {
        close(*runs_);
    }
}

bool SharedWalk::next() {
    if (is_direct_) {
        if (advance(*runs_)) {
            return true;
        }
        finish(*std::exchange(runs_, nullptr));
        return false;
    }
    {
        const Session session(ticket_.holder().world,
                              writes_ ? LatchMode::sole : LatchMode::shared);
        if (advance(*runs_)) {
            return true;
        }
    }
    ticket_.finish();
    return false;
}

std::size_t count_shared(SharedLookup& world, std::span<const TermSpec> terms) {
    const Session session(shared_state_of(world), LatchMode::shared);
    if (session.is_direct()) {
        return count_uncached(session.state.world, terms);
    }
    Walker& walker = idle_walker(session.me);
    walker.bind(terms);
    const OnExit unbind([&walker] { static_cast<void>(walker.unbind()); });
    return walker.count();
}

} // namespace varve::detail
