#include "concurrent/editing.hpp"

#include "base/fail.hpp"
#include "storage/permit.hpp"

namespace varve::detail {
namespace {

bool disturbs_no_hold(WorldState& world, const CommandBuffer& buffer) {
    auto& state = static_cast<SharedState&>(*world.sharing);
    Wish wish(state.allocator.scratch);
    Obstacles obstacles(world, state.participants, wish);
    obstacles.commands(buffer);
    return !obstacles.any();
}

} // namespace

// Any change may apply the commands that observers have left waiting.
void Editing::outdate() noexcept {
    state_.published = {};
    if (state_.world.after_iterations != nullptr) {
        state_.note_unseen_writes();
        state_.versions.touch_all();
    }
}

void Editing::link_holds() {
    if (state_.are_holds_linked || state_.owner != nullptr) {
        return;
    }
    WorldState& world = state_.world;
    Vector<const Table*>& pinned = state_.pinned_tables;
    pinned.clear();
    state_.participants.for_each_hold([&pinned](const Participant&, const Hold& hold) {
        if (hold.table != nullptr) {
            pinned.push_back(hold.table);
        }
    });
    if (!pinned.empty() && state_.pin_walker == nullptr) {
        state_.pin_walker = world.allocator.scratch.create<Walker>(world);
        state_.pin_walker->plan.impossible = true;
    }

    unlinked_ = world.walkers.exchange(nullptr);
    Walker* first = unlinked_;
    state_.participants.for_each_hold([&first](const Participant&, const Hold& hold) {
        if (hold.walker != nullptr) {
            hold.walker->next = std::exchange(first, hold.walker);
        }
    });
    if (!pinned.empty()) {
        state_.pin_walker->pinned = pinned;
        state_.pin_walker->next = std::exchange(first, state_.pin_walker);
    }
    world.walkers.exchange(first);
    state_.are_holds_linked = has_linked_ = true;
}

void apply_ready_commands(SharedState& state) {
    if (state.world.after_iterations != nullptr) {
        const Editing editing(state);
        apply_waiting_commands(state.world, &disturbs_no_hold);
    }
}

void settle_commands(Session& session) {
    WorldState& world = session.state.world;
    if (session.is_direct()) {
        return;
    }
    while (world.after_iterations != nullptr && session.me.holds.empty()) {
        await(session, {"apply the commands of observers"}, [&world](Obstacles& obstacles) {
            obstacles.commands(*WorldAccess::buffer(*world.dispatch.recording));
        });
        apply_ready_commands(session.state);
    }
    apply_ready_commands(session.state);
    session.me.owes_commands = world.after_iterations != nullptr;
    if (session.me.late_error) {
        std::rethrow_exception(std::exchange(session.me.late_error, nullptr));
    }
}

void keep_for_later(Participant& me, std::exception_ptr error) noexcept {
    me.late_error = std::move(error);
    me.owes_commands = true;
}

void check_overlap(const SharedState& state, const Participant& me, TypeUse use) {
    state.participants.for_each_hold([&](const Participant& holder, const Hold& hold) {
        TypeUse theirs;
        if (&holder != &me && hold.uses([&](TypeUse held) { return clash(use, theirs = held); })) {
            fail(Errc::data_race, me.label(), use.writes ? " writes " : " reads ",
                 name_in(state.world, *use.type), " while ", holder.label(), " is ",
                 theirs.writes ? "writing" : "reading",
                 " it. Have both claim the type with access, or use transactions.");
        }
    });
}

} // namespace varve::detail
