#include "concurrent/holding.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "concurrent/editing.hpp"

namespace varve::detail {
namespace {

// Whether it changes more than its own thread's list when it ends.
bool ends_in_sole_mode(const Hold& hold) noexcept {
    return (hold.walker != nullptr && hold.use.writes) || hold.kind == Hold::Kind::exclusive;
}

// For the hold that was listed last.
VARVE_INLINE Ticket issue_ticket(Participant& me, bool is_sole) noexcept {
    me.has_holds.store(true, std::memory_order_relaxed);
    return {me, me.holds.back().number = ++me.last_number, is_sole};
}

VARVE_INLINE void end_hold(SharedState& state, Participant& holder, const Hold& hold) noexcept {
    if (hold.walker != nullptr) {
        hold.walker->stamp_written(hold.walker->size, 0);
        static_cast<void>(hold.walker->unbind());
        holder.idle_walkers.push_back(hold.walker);
    } else if (hold.kind == Hold::Kind::exclusive) {
        state.take_back();
    }
}

// Returns the calling thread.
VARVE_INLINE Participant& end_holds(Participant& holder, std::uint64_t number,
                                    bool needs_sole_latch) noexcept {
    SharedState& state = holder.world;
    Participant& me = state.this_thread();
    state.open_session(me,
                       needs_sole_latch || &me != &holder ? LatchMode::sole : LatchMode::shared);
    auto kept = holder.holds.begin();
    for (Hold& hold : holder.holds) {
        if (hold.number == number && --hold.tickets == 0) {
            end_hold(state, holder, hold);
        } else {
            *kept++ = hold;
        }
    }
    holder.holds.erase(kept, holder.holds.end());
    holder.has_holds.store(!holder.holds.empty(), std::memory_order_release);
    state.wake();
    state.close_session(me);
    return me;
}

VARVE_NOINLINE void settle_quietly(Participant& me) noexcept {
    Session session(me.world, LatchMode::sole);
    std::exception_ptr error;
    catch_first(error, [&session] { settle_commands(session); });
    if (error && std::uncaught_exceptions() == 0) {
        keep_for_later(me, std::move(error));
    }
}

VARVE_INLINE void check_not_direct(const Session& session, std::string_view verb) {
    if (session.is_direct()) [[unlikely]] {
        fail(Errc::reentered, "cannot ", verb,
             " under an Exclusive, or from an observer or a constructor: this thread has the whole "
             "world already. Use the World, or read.");
    }
}

// Pins under `claim`, or else under a ticket of its own. Null if there is no such value.
void* pin(Session& session, Entity entity, TypeUse use, const Ticket* claim, Ticket& ticket) {
    WorldState& world = session.state.world;
    Participant& me = session.me;
    Hold hold{.kind = Hold::Kind::pin, .use = use};
    const Component* component = nullptr;
    Entity owner;
    for (Gate gate(session); hold.table == nullptr || gate.gives_way(hold);) {
        component = world.registry.find(*use.type);
        if (component == nullptr) {
            return nullptr;
        }
        owner = world.owner_for(*component, entity);
        if (!owner || (use.writes && owner != entity)) {
            return nullptr;
        }
        hold.table = world.row_at(component->records->find(owner)).page->table;
    }

    const auto same = std::ranges::find_if(me.holds, [&](const Hold& other) {
        return other.table == hold.table && other.use.type == use.type &&
               other.use.writes == use.writes &&
               (claim != nullptr ? other.number == claim->number() : !other.is_for_claim);
    });
    if (same == me.holds.end()) {
        prepare_hold(session, hold);
        if (claim != nullptr) {
            hold.number = claim->number();
            hold.is_for_claim = true;
            me.holds.push_back(hold);
        } else {
            ticket = take_hold(me, hold);
        }
    } else if (claim == nullptr) {
        ++same->tickets;
        ticket = Ticket(me, same->number, false);
    }
    return use.writes ? world.write(*component, owner)
                      : const_cast<void*>(world.read(*component, owner));
}

void check_no_upgrade(const Session& session, TypeUse wanted) {
    bool reads = false;
    bool writes = false;
    for (const Hold& hold : session.me.holds) {
        for (const TypeUse held : hold.claims) {
            if (clash(held, wanted)) {
                (held.writes ? writes : reads) = true;
            }
        }
    }
    if (reads && !writes) {
        fail(Errc::deadlock, "cannot claim ", name_in(session.state.world, *wanted.type),
             " for writing: this thread has claimed it for reading, and two that upgrade would "
             "wait for each other. Claim it for writing from the start.");
    }
}

void check_overlaps(const Session& session, const Hold& hold) {
    hold.for_each_use([&session](TypeUse use) { check_overlap(session.state, session.me, use); });
}

VARVE_INLINE Ticket take_claim(Participant& me, std::span<const TypeUse> uses) {
    Hold& claim = me.holds.emplace_back();
    claim.kind = Hold::Kind::claim;
    claim.claims = uses;
    return issue_ticket(me, false);
}

VARVE_NOINLINE void wait_to_claim(Session& session, std::span<const TypeUse> uses) {
    const Hold claim{.kind = Hold::Kind::claim, .claims = uses};
    for (Gate gate(session); gate.gives_way(claim);) {
    }
    for (const TypeUse use : uses) {
        if (use.writes) {
            check_no_upgrade(session, use);
        }
    }
    await(session, {"claim", uses.front().type},
          [&](Obstacles& obstacles) { obstacles.claims(session.me, uses); });
    if (session.state.tracks_access) {
        check_overlaps(session, claim);
    }
}

} // namespace

void prepare_hold(Session& session, const Hold& hold) {
    SharedState& state = session.state;
    make_room(session.me.holds, session.me.holds.size() + 1);
    if (state.tracks_access) [[unlikely]] {
        check_overlaps(session, hold);
    }
    if (hold.use.writes) {
        state.published = {};
        state.journal.advance();
        if (state.journal.has_readers()) {
            hold.for_each_use([&state](TypeUse use) {
                if (use.writes) {
                    state.journal.note_unseen(*use.type);
                }
            });
        }
    }
}

Ticket take_hold(Participant& me, const Hold& hold) noexcept {
    me.holds.push_back(hold);
    return issue_ticket(me, ends_in_sole_mode(hold));
}

void Ticket::release() noexcept {
    Participant& me = end_holds(*holder_, number_, is_sole_);
    if (me.owes_commands && me.depth == 0) [[unlikely]] {
        settle_quietly(me);
    }
}

void Ticket::finish() {
    const Participant& me = end_holds(*std::exchange(holder_, nullptr), number_, is_sole_);
    if (me.owes_commands) [[unlikely]] {
        Session session(me.world, LatchMode::sole);
        settle_commands(session);
    }
}

Participant& Ticket::holder() const {
    if (holder_ == nullptr) [[unlikely]] {
        fail(Errc::detached, "a Claim or an Exclusive was used after it was moved from. Use the "
                             "one that it was moved to.");
    }
    return *holder_;
}

SharedLookup& world_of(const Ticket& ticket) {
    return ticket.holder().world;
}

void fail_null_pin(const TypeInfo& type) {
    fail(Errc::missing_component, "the pin has no ", type.name,
         ": the entity was dead or lacked it, or the pin was reset. Test the pin first.");
}

const void* pin_value(SharedLookup& world, Entity entity, const TypeInfo& type, Ticket& ticket) {
    SharedState& state = shared_state_of(world);
    Session session(state, mode_for_hold(state, false));
    check_not_direct(session, "pin a value");
    return pin(session, entity, {&type, false}, nullptr, ticket);
}

void* pin_for_claim(const Ticket& claim, Entity entity, TypeUse use, const char* verb) {
    SharedState& state = claim.holder().world;
    Session session(state, mode_for_hold(state, use.writes));
    check_not_direct(session, "get a value through a claim");
    if (&session.me != &claim.holder()) {
        fail(Errc::wrong_thread, "cannot get ", use.type->name, " on ", entity,
             " through another thread's claim. Take one on this thread.");
    }
    Ticket unused;
    return state.world.checked(pin(session, entity, use, &claim, unused), verb, *use.type, entity);
}

// Readers of types that nobody writes take only the shared latch.
Ticket claim_types(SharedLookup& world, const ClaimList& list) {
    SharedState& state = shared_state_of(world);
    if (mode_for_hold(state, list.written != 0) == LatchMode::shared) {
        const Session session(state, LatchMode::shared);
        if (state.priority_wishes == 0 && (state.written_types & list.all) == 0 &&
            !session.is_direct()) [[likely]] {
            return take_claim(session.me, list.uses);
        }
    }
    Session session(state, LatchMode::sole);
    check_not_direct(session, "claim types");
    Word written = list.written;
    if (state.priority_wishes != 0 || state.participants.any_hold()) {
        wait_to_claim(session, list.uses);
        state.participants.for_each_hold([&written](const Participant&, const Hold& hold) {
            written |= ClaimList(hold.claims).written;
        });
    }
    state.written_types = written;
    return take_claim(session.me, list.uses);
}

Ticket take_exclusive(SharedState& state, std::string_view verb, std::string_view name) {
    Session session(state, LatchMode::sole, Session::BesideOwner());
    Participant& me = session.me;
    if (me.depth != 1) {
        fail(Errc::reentered, "cannot ", verb,
             " from an observer, a constructor or a destructor. Do it afterwards.");
    }
    if (!name.empty()) {
        me.name = name;
    }
    if (state.owner == &me) {
        ++me.holds.front().tickets;
        return {me, me.holds.front().number, true};
    }
    make_room(me.holds, me.holds.size() + 1);
    // Those who waited for the last owner go first, or one that comes straight back starves them.
    const std::uint64_t turn = state.turns_given++;
    while (state.owner != nullptr || state.behind_owner != 0 || state.turns_taken != turn) {
        state.sleep(me);
    }
    ++state.turns_taken;
    state.wake();
    await(session, {verb}, [](Obstacles& obstacles) { obstacles.all_holds(); });
    state.lend(me);
    return take_hold(me, {.kind = Hold::Kind::exclusive});
}

} // namespace varve::detail

varve::World& varve::Exclusive::operator*() const {
    return ticket_.holder().world.whole;
}
