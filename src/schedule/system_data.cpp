#include "schedule/system_data.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "query/query_state.hpp"
#include "schedule/schedule_data.hpp"

namespace varve::detail {
namespace {

using Kind = Request::Kind;

// How much too early a period may end. A float's 0.1 is a little over a tenth, and a second must
// still hold ten of them. The first part is for such errors as they add up over many periods.
double slack(double period, double tick, double banked) noexcept {
    return std::min(1e-4 * period, 1e-3 * tick) + 2e-7 * banked;
}

bool takes(const Body& body, Kind kind) noexcept {
    return std::ranges::count(body.requests, kind, &Request::kind) != 0;
}

// The lengths keep one system's keys from being the start of another's.
std::string key_prefix(std::string_view schedule) {
    return text_of(schedule.size(), ":", schedule);
}

std::string key_prefix(std::string_view schedule, std::string_view system) {
    return key_prefix(schedule) + text_of(system.size(), ":", system);
}

// A term that only filters reads nothing that a system can write.
std::optional<Access> access_of(const TermSpec& spec) noexcept {
    const PlanTerm term{.use = spec.use};
    return term.is_field() || term.is_tracked()
               ? std::optional(Access{spec.type, Realm::components, term.writes()})
               : std::nullopt;
}

bool any_writes(std::span<const TermSpec> terms, const TypeInfo* type = nullptr) noexcept {
    return std::ranges::any_of(terms, [type](const TermSpec& spec) {
        return PlanTerm{.use = spec.use}.writes() &&
               (type == nullptr || spec.type->hash == type->hash);
    });
}

} // namespace

SystemData::SystemData(ScheduleData& owner, std::string_view own_name, const Body& body,
                       const QueryCore* query)
    : records(takes(body, Kind::commands)),
      sends(takes(body, Kind::write_events)),
      reduces(takes(body, Kind::reduce)),
      world(owner.world),
      name(own_name),
      call(owner.owner, body),
      schedule(owner),
      exclusive(takes(body, Kind::world)) {
    if (query != nullptr) {
        rows.emplace(query->independent_copy());
        rows->core.state().is_declared = true;
        field_count = query->field_count();
    }
    find_accesses();
}

void SystemData::find_accesses() {
    std::vector<Access> found;
    const auto add = [&found](const Access& access) {
        const auto known = std::ranges::find_if(
            found, [&](const Access& other) { return other.covers(*access.type, access.realm); });
        if (known == found.end()) {
            found.push_back(access);
        } else {
            known->writes = known->writes || access.writes;
        }
    };
    const auto add_terms = [&](std::span<const TermSpec> terms) {
        for (const TermSpec& spec : terms) {
            if (const std::optional<Access> access = access_of(spec)) {
                add(*access);
            }
            may_write_prefabs =
                may_write_prefabs || (is_prefab_tag(*spec.type) && any_writes(terms));
        }
    };
    const auto add_requests = [&](const Call& one) {
        reads_all = reads_all || takes(one.body, Kind::const_world);
        for (const Request& request : one.body.requests) {
            add_terms(request.terms);
            if (request.kind >= Kind::read_resource && request.kind != Kind::local) {
                add({request.type,
                     request.kind >= Kind::read_events ? Realm::events : Realm::resources,
                     request.kind != Kind::read_resource && request.kind != Kind::read_events});
            }
        }
    };
    add_terms(rows ? rows->core.state().specs() : std::span<const TermSpec>());
    add_requests(call);
    std::ranges::for_each(conditions, add_requests);
    for (const Access& access : declared) {
        add(access);
        may_write_prefabs =
            may_write_prefabs || (access.writes && access.realm == Realm::components);
    }
    accesses = std::move(found);
    permit = {&world, name, accesses, reads_all, parallel, may_write_prefabs};
    condition_permit = {&world, name, accesses, reads_all, false};
}

void SystemData::check_parallel() const {
    if (!parallel) {
        return;
    }
    const auto refuse = [this](auto... reason) {
        fail(Errc::invalid_system, "the system \"", name, "\" cannot be parallel: ", reason...);
    };
    if (!rows) {
        refuse("it has no rows to split. Take components or an Entity as parameters.");
    }
    if (exclusive) {
        refuse("it is exclusive. Take Commands& in place of World&.");
    }
    if (call.body.is_mutable) {
        refuse("its callback may change its own captures. Gather results with a Reduce.");
    }
    if (records && may_write_prefabs) {
        refuse("it writes prefabs, which its commands could be copying. Split the system in two.");
    }
    const QueryState& query = rows->core.state();
    const auto check_shared = [&](const Access& access) {
        const std::string_view type = name_in(world, *access.type);
        if (access.writes) {
            refuse("all its threads could write the same ", type,
                   ". Make that const, and use a Reduce, an EventWriter or Commands.");
        }
        if (access.realm == Realm::components && any_writes(query.specs(), access.type)) {
            refuse("it writes ", type, ", and could read another row's by id while that is being ",
                   "written. Keep a copy in another component, or split the system in two.");
        }
    };
    std::ranges::for_each(declared, check_shared);
    for (const Request& request : call.body.requests) {
        if (request.kind == Kind::write_resource || request.kind == Kind::local) {
            check_shared({request.type, Realm::resources, true});
        }
        for (const TermSpec& spec : request.terms) {
            if (PlanTerm{.use = spec.use}.is_tracked()) {
                refuse("its threads would share the changes of ", name_in(world, *spec.type),
                       ". Put Changed and Added on its own rows.");
            }
            if (const std::optional<Access> access = access_of(spec)) {
                check_shared(*access);
            }
        }
    }
}

void SystemData::check_complete() const {
    check_parallel();
    if (parallel && !rows->core.state().by_depth) {
        const std::span<const TermSpec> specs = rows->core.state().specs();
        for (const TermSpec& spec : specs) {
            if (spec.use == Use::from_parent && any_writes(specs, spec.type)) {
                fail(Errc::invalid_system, "the system \"", name,
                     "\" cannot be parallel: it writes ", name_in(world, *spec.type),
                     " and reads it from parents. Call parents_first.");
            }
        }
    }
    if (parts != 1 && rows->core.state().by_depth) {
        fail(Errc::invalid_system, "the system \"", name,
             "\" cannot be both staggered and parents first, as children would see stale parents. "
             "Drop one of the two.");
    }
}

void SystemData::bind(ScheduleState& schedules, ClockState& clock, Time& tick_time) {
    state = &entry_for(clock.systems, name);
    Binder binder{world, schedules, *state, key_prefix(clock.key, name), state->locals.begin()};
    Time& own_time = has_timer() ? time : tick_time;
    call.bind(binder, own_time);
    if (rows) {
        rows->bind(binder);
    }
    for (Call& condition : conditions) {
        condition.bind(binder, own_time);
    }
}

void SystemData::bind_readers(ScheduleState& schedules) {
    if (!call.reads_events() && std::ranges::none_of(conditions, &Call::reads_events)) {
        return;
    }
    const std::string prefix = key_prefix(schedule.key(), name);
    std::size_t number = 0;
    call.bind_readers(schedules, prefix, number);
    for (Call& condition : conditions) {
        condition.bind_readers(schedules, prefix, number);
    }
    const ClockState* const clock = schedule.clock();
    const SystemState* const own = clock != nullptr ? find_entry(clock->systems, name) : nullptr;
    if (once && own != nullptr && own->has_run) {
        retire();
    }
}

void SystemData::retire() noexcept {
    call.retire();
    std::ranges::for_each(conditions, &Call::retire);
}

// A reset leaves the readers, so that no event is delivered twice.
void forget_systems(WorldState& world, std::string_view schedule, const SystemData* system) {
    const std::string prefix =
        system != nullptr ? key_prefix(schedule, system->name) : key_prefix(schedule);
    const auto is_own = [&prefix](const auto& entry) { return entry.key.starts_with(prefix); };
    if (void* const cursors = world.resources.write(type_info<ChangeCursors>)) {
        static_cast<ChangeCursors*>(cursors)->all.remove_if(is_own);
        keep_stamps_for_cursors(world);
    }
    auto* const state =
        static_cast<ScheduleState*>(world.resources.write(type_info<ScheduleState>));
    if (state == nullptr) {
        return;
    }
    if (system == nullptr) {
        state->clocks.remove_if([schedule](const ClockState& one) { return one.key == schedule; });
        return;
    }
    for (EventQueue& queue : state->queues) {
        queue.readers.remove_if(is_own);
    }
    if (ClockState* const clock = find_entry(state->clocks, schedule)) {
        clock->systems.remove_if([&](const SystemState& one) { return one.key == system->name; });
    }
}

bool SystemData::needs_preparing() const noexcept {
    return (rows && rows->tracks()) || call.needs_preparing() ||
           std::ranges::any_of(conditions, &Call::needs_preparing);
}

void SystemData::prepare() const {
    call.prepare(world);
    if (rows) {
        rows->prepare();
    }
    for (const Call& condition : conditions) {
        condition.prepare(world);
    }
}

void SystemData::advance(const Time& tick, double seconds, unsigned max_steps) noexcept {
    state->banked += enabled ? seconds : 0;
    state->since_run += enabled ? seconds : 0;
    const double periods =
        std::floor((state->banked + slack(period, seconds, state->banked)) / period);
    state->banked = std::max(state->banked - periods * period, 0.0);
    due = static_cast<unsigned>(std::min<double>(periods, fixed ? max_steps : 1));
    time = tick;
    time.dt = static_cast<float>(fixed ? period : state->since_run);
}

float SystemData::alpha(const SystemState& timer) const noexcept {
    return static_cast<float>(std::min(timer.banked / period, 1.0));
}

// No permit is in force, as the query may sort by what the system writes.
Runs& SystemData::open_rows() const {
    const Scoped<const Permit*> none(thread_permit(), nullptr);
    if (parts == 1) {
        return rows->core.open(call.body.delivery);
    }
    const std::uint64_t part = (state->runs - 1) % parts;
    const std::uint64_t count = rows->core.count();
    const auto first = static_cast<std::size_t>(count * part / parts);
    const auto end = static_cast<std::size_t>(count * (part + 1) / parts);
    return rows->core.slice(first, end - first).open(call.body.delivery);
}

void SystemData::note_time(double seconds, double work) noexcept {
    timing.last = seconds;
    timing.longest = std::max(timing.longest, seconds);
    timing.mean += (seconds - timing.mean) / static_cast<double>(++timing.timed_runs);
    cost = work;
}

// A thread that comes back to help within one step goes on with its shift.
void SystemData::note_shift(const Pass& pass, unsigned thread, Instant begin,
                            Instant end) noexcept {
    if (pass.timed && !pass.forced && thread < shifts.size()) {
        Shift& shift = shifts[thread];
        const bool goes_on = shift.tick == pass.tick && shift.step == pass.step;
        shift = {pass.tick, pass.step, goes_on ? shift.begin : begin, end};
    }
}

} // namespace varve::detail
