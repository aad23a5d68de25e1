#include "world/reaction.hpp"

#include "base/fail.hpp"
#include "base/trace.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

// What callbacks run inside. They see a whole world, unless a destructor has triggered them.
class [[nodiscard]] Calling {
public:
    explicit Calling(WorldState& world, Phase phase) noexcept
        : dispatch_(world.dispatch),
          sharing_(world.sharing),
          recorded_(recorded()),
          phase_(world.phase, phase),
          paused_(world.sharing, Sharing::Guest::observers) {
        ++dispatch_.depth;
    }
    Calling(const Calling&) = delete;
    Calling& operator=(const Calling&) = delete;

    ~Calling() {
        if (--dispatch_.depth == 0) {
            dispatch_.runaway = false;
        }
        if (recorded() != recorded_) [[unlikely]] {
            sharing_->note_observer_commands();
        }
    }

private:
    // Only a shared world needs to know who recorded commands.
    [[nodiscard]] std::size_t recorded() const noexcept {
        return sharing_ != nullptr ? WorldAccess::size(*dispatch_.recording) : 0;
    }

    Dispatch& dispatch_;
    Sharing* sharing_;
    std::size_t recorded_;
    Scoped<Phase> phase_;
    Paused paused_;
};

VARVE_INLINE bool has_commands(const WorldState& world) noexcept {
    return world.dispatch.recording != nullptr && WorldAccess::size(*world.dispatch.recording) != 0;
}

// A buffer that the world refuses is dropped, as nobody holds it to try again.
void apply_rounds(WorldState& world, std::exception_ptr& error,
                  bool (*is_ready)(WorldState&, const CommandBuffer&) = nullptr) {
    Dispatch& dispatch = world.dispatch;
    const Scoped applying(dispatch.applying, true);
    std::size_t budget = limits::observer_commands + 65 * WorldAccess::size(*dispatch.recording);
    for (std::size_t round = 0; has_commands(world); ++round) {
        Commands& due = *dispatch.recording;
        if (round == limits::observer_rounds || WorldAccess::size(due) > budget) {
            const Command first = WorldAccess::buffer(due)->commands.front();
            due.discard();
            fail(Errc::limit_reached, "observers were still triggering each other after ", round,
                 " rounds of commands, so the last were dropped, starting with one for ",
                 first.type != nullptr ? first.type->name : "the whole", " of ", first.entity,
                 ". This is runaway recursion: give "
                 "the chain a condition that ends it.");
        }
        if (is_ready != nullptr && !is_ready(world, *WorldAccess::buffer(due))) {
            return;
        }
        budget -= WorldAccess::size(due);
        dispatch.recording = &*dispatch.buffers[&due == &*dispatch.buffers[0] ? 1 : 0];
        catch_first(error, [&due] { due.apply(); });
        due.discard();
    }
}

void follow_up(WorldState& world, std::exception_ptr error);

void follow_up_iteration(QueryHost& world) {
    follow_up(state_of(world), nullptr);
}

// Inside a change or a round of commands, this is left to the one that is further up the stack.
void follow_up(WorldState& world, std::exception_ptr error) {
    if (!world.changing() && !world.dispatch.applying) {
        if (!world.walkers.any()) {
            world.after_iterations = nullptr;
            if (!error) {
                std::swap(error, world.late_error);
            }
            if (has_commands(world)) {
                apply_rounds(world, error);
            }
        } else if (has_commands(world)) {
            world.after_iterations = &follow_up_iteration;
        }
    }
    if (error) {
        std::rethrow_exception(error);
    }
}

VARVE_INLINE void follow_up_if_due(WorldState& world, std::exception_ptr& error) {
    if (error || world.late_error || has_commands(world)) [[unlikely]] {
        follow_up(world, std::exchange(error, nullptr));
    }
}

// The value is already written, so this must not need memory as an agenda would.
VARVE_NOINLINE void report_set_to_all(WorldState& world, const Component& component,
                                      Entity entity) {
    const Listeners& listeners = component.audience->of(Trigger::set);
    std::exception_ptr error;
    {
        const Observers::Hold hold(world.observers);
        const Calling calling(world, Phase::building);
        for (std::size_t at = 0, count = listeners.size(); at != count; ++at) {
            catch_first(error, [&] {
                world.agenda.deliver({listeners[at], entity, {}}, *world.dispatch.recording);
            });
        }
    }
    follow_up_if_due(world, error);
}

VARVE_NOINLINE void finish_sole_call(WorldState& world) {
    std::exception_ptr error = std::exchange(world.dispatch.sole_error, nullptr);
    world.observers.purge();
    follow_up(world, std::move(error));
}

void prepare_for_observers(WorldState& world) {
    check_unguarded(world, "register an observer");
    Dispatch& dispatch = world.dispatch;
    if (dispatch.recording == nullptr) {
        for (std::optional<Commands>& buffer : dispatch.buffers) {
            buffer = WorldAccess::commands(world);
        }
        dispatch.recording = &*dispatch.buffers[0];
    }
    world.spawner.forget_short_cuts();
}

} // namespace

Reaction::Reaction(WorldState& world) noexcept
    : world_(world),
      hold_(world.observers),
      first_before_(world.agenda.before.size()),
      first_after_(world.agenda.after.size()),
      outermost_(!world.changing()) {}

Reaction::~Reaction() {
    world_.agenda.before.resize(first_before_);
    world_.agenda.after.resize(first_after_);
    if (outermost_ && !world_.editor.idle()) [[unlikely]] {
        const Scoped moving(world_.phase, Phase::moving);
        world_.editor.roll_back();
        world_.agenda.forget_pairs();
    }
}

void Reaction::announce() noexcept {
    const bool edits = outermost_ && !world_.editor.idle();
    const Scoped moving(world_.phase, edits ? Phase::moving : world_.phase);
    if (world_.agenda.before.size() != first_before_) {
        if (edits) {
            world_.editor.undo();
        }
        deliver(world_.agenda.before, first_before_);
    }
    if (edits) {
        world_.editor.commit();
    }
}

void Reaction::report() noexcept {
    if (world_.agenda.after.size() != first_after_) {
        deliver(world_.agenda.after, first_after_);
    }
}

void Reaction::finish() {
    report();
    follow_up_if_due(world_, error_);
}

void Reaction::deliver(Vector<Notice>& notices, std::size_t first) noexcept {
    const Calling calling(world_, outermost_ ? Phase::building : world_.phase);
    for (std::size_t at = first; at != notices.size() && !world_.dispatch.muted; ++at) {
        catch_first(error_,
                    [&] { world_.agenda.deliver(notices[at], *world_.dispatch.recording); });
    }
    notices.resize(first);
}

// Once one call is refused, all are until the stack has unwound. Otherwise two observers that both
// recurse would try every one of 2^64 paths.
void check_depth(WorldState& world, const TypeInfo& type, Entity entity) {
    Dispatch& dispatch = world.dispatch;
    if (dispatch.depth == limits::observer_depth || dispatch.runaway) [[unlikely]] {
        dispatch.runaway = true;
        fail(Errc::limit_reached, "observers have triggered each other ", limits::observer_depth,
             " deep, last for ", type.name, " on ", entity,
             ". This is runaway recursion: write through get_mut, which fires nothing, or "
             "give the chain a condition that ends it.");
    }
}

// One observer is the usual number, and needs no agenda. So that this saves next to no registers,
// all that it needs after the call is in the world.
void report_set(Lookup& lookup, const ComponentAccess& access, Entity entity, const void* value,
                Callee sole) {
    WorldState& world = state_of(lookup);
    if (sole.call == nullptr || world.tracer != nullptr || !world.observers.at_rest())
        [[unlikely]] {
        report_set_to_all(world, static_cast<const Component&>(access), entity);
        return;
    }
    Dispatch& dispatch = world.dispatch;

    world.phase = Phase::building;
    world.observers.begin_sole_call();
    dispatch.depth = 1;
    catch_first(dispatch.sole_error,
                [&] { sole.call(sole.closure, entity, {}, value, *dispatch.recording); });
    dispatch.depth = 0;
    dispatch.runaway = false;
    world.phase = Phase::idle;
    if (world.observers.end_sole_call() || dispatch.sole_error ||
        WorldAccess::size(*dispatch.recording) != 0) [[unlikely]] {
        finish_sole_call(world);
    }
}

void apply_stray_commands(WorldState& world) {
    if (has_commands(world)) {
        follow_up(world, nullptr);
    }
}

void apply_waiting_commands(WorldState& world,
                            bool (*is_ready)(WorldState&, const CommandBuffer&)) {
    std::exception_ptr error = std::exchange(world.late_error, nullptr);
    apply_rounds(world, error, is_ready);
    if (!has_commands(world)) {
        world.after_iterations = nullptr;
    }
    if (error) {
        std::rethrow_exception(error);
    }
}

// Every entity is still whole during every call.
void notify_world_end(WorldState& world) noexcept {
    for (Link link = 1; world.observers.watch_losses() && link <= world.index.high_water();
         ++link) {
        if (const Entity entity = world.links.occupant(link)) {
            if_memory_allows([&] {
                Reaction reaction(world);
                world.agenda.expect_destruction(entity);
                reaction.announce();
            });
        }
    }
}

Observer observe(Lookup& world, Trigger trigger, const TypeInfo* type, const Hook& hook,
                 const Entity* aim) {
    prepare_for_observers(state_of(world));
    if (aim != nullptr && !world.entities.find(*aim)) {
        fail_dead("observe", type->name, *aim);
    }
    return state_of(world).observers.add(trigger, type, hook, aim != nullptr ? *aim : Entity{});
}

Observer observe(Lookup& world, Trigger trigger, std::span<const TermSpec> terms,
                 const Hook& hook) {
    prepare_for_observers(state_of(world));
    return state_of(world).observers.add(trigger, terms, hook);
}

void emit(Lookup& world, Entity entity, const TypeInfo& type, const void* payload) {
    WorldState& state = state_of(world);
    check_unguarded(state, "emit", type.name);
    if (!state.entities.find(entity)) {
        fail_dead("emit", type.name, entity);
    }
    check_depth(state, type, entity);
    Reaction reaction(state);
    state.agenda.expect_event(&type, entity, payload);
    reaction.finish();
}

} // namespace varve::detail
