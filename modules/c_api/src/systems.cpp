// Schedules and their systems.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <varve/schedule.hpp>

#include "handles.hpp"

struct VarveSchedule {
    std::pmr::memory_resource* memory;
    VarveWorld* owner; // Alive for as long as `schedule` does not throw.
    varve::Schedule schedule;
};

namespace varve::c_api {
namespace {

// A C function as the body of a system, with the streams that it is lent.
class SystemBody {
public:
    SystemBody(VarveSchedule& schedule, const VarveSystemDesc& desc)
        : schedule_(&schedule),
          name_(desc.name),
          run_(&required(desc.run, "desc.run")),
          user_(desc.user) {
        queries_.reserve(array(desc.streams, desc.stream_count, "desc.streams").size());
        for (const VarveQueryDesc& stream : std::span(desc.streams, desc.stream_count)) {
            check_reserved(stream.reserved, "desc.streams");
            queries_.push_back(
                {nullptr, schedule.owner, make_query(schedule.owner->world, stream)});
            streams_.push_back(&queries_.back());
        }
    }

    void call(const Time& time, Commands* commands, const VarveSpan& rows) const {
        VarveWorld* const world = schedule_->owner;
        VarveCommands lent{nullptr, world, std::nullopt, commands};
        const VarveSystemCall call{.world = world,
                                   .commands = commands != nullptr ? &lent : nullptr,
                                   .streams = streams_.data(),
                                   .stream_count = streams_.size(),
                                   .rows = &rows,
                                   .dt = time.dt,
                                   .alpha = time.alpha,
                                   .elapsed = time.elapsed,
                                   .tick = time.tick};
        const InUse in_use(world, schedule_); // This may be a thread of the pool.
        const CallbackCheck check("the system", name_);
        check(run_(&call, user_));
    }

private:
    const VarveSchedule* schedule_;
    std::string name_;
    VarveSystemFn run_;
    void* user_;
    std::vector<VarveQuery> queries_;
    std::vector<const VarveQuery*> streams_;
};

// A schedule reads what a system wants from its signature, so each choice is a lambda of its own.
System add_system(VarveSchedule& handle, const VarveSystemDesc& desc) {
    using Rows = std::span<const Entity>;
    using Columns = std::span<void* const>;
    Schedule& schedule = handle.schedule;
    const auto body = std::make_shared<const SystemBody>(handle, desc);

    if (desc.rows.term_count == 0 && desc.commands) {
        return schedule.add(
            desc.name, [body](Time time, Commands& commands) { body->call(time, &commands, {}); });
    }
    if (desc.rows.term_count == 0) {
        return schedule.add(desc.name, [body](Time time) { body->call(time, nullptr, {}); });
    }
    const DynamicQuery query = make_query(handle.owner->world, desc.rows);
    if (desc.commands) {
        return schedule.add(desc.name, query,
                            [body](Rows rows, Columns columns, Time time, Commands& commands) {
                                body->call(time, &commands, span_of(rows, columns));
                            });
    }
    return schedule.add(desc.name, query, [body](Rows rows, Columns columns, Time time) {
        body->call(time, nullptr, span_of(rows, columns));
    });
}

void declare_stream(const System& system, const VarveQueryDesc& stream) {
    for (const VarveTerm& term : std::span(stream.terms, stream.term_count)) {
        switch (term.use) {
        case VARVE_USE_READ:
        case VARVE_USE_OPTIONAL_READ:
        case VARVE_USE_FROM_PARENT:
            system.reads(to_id(term.component));
            break;
        case VARVE_USE_WRITE:
        case VARVE_USE_OPTIONAL_WRITE:
            system.writes(to_id(term.component));
            break;
        case VARVE_USE_CHANGED:
        case VARVE_USE_ADDED:
            throw StatusError(VARVE_ERROR_INVALID_SYSTEM,
                              "a stream of the system \"" + std::string(system.name()) +
                                  "\" asks for changes. Put that term in `rows`.");
        default:
            break;
        }
    }
}

void declare_accesses(const System& system, const VarveSystemDesc& desc) {
    using Declare = System (System::*)(ComponentId) const;
    constexpr Declare declarations[] = {&System::reads, &System::writes, &System::reads_resource,
                                        &System::writes_resource};
    for (const VarveAccess& access : array(desc.accesses, desc.access_count, "desc.accesses")) {
        (system.*meaning(declarations, access.kind, "accesses.kind"))(to_id(access.component));
    }
    for (const VarveQueryDesc& stream : std::span(desc.streams, desc.stream_count)) {
        declare_stream(system, stream);
    }
}

void configure(const System& system, const VarveSystemDesc& desc) {
    if (desc.phase != nullptr) {
        system.phase(desc.phase);
    }
    if (desc.before != nullptr) {
        system.before(desc.before);
    }
    if (desc.after != nullptr) {
        system.after(desc.after);
    }
    if (desc.fixed_step != 0) {
        system.fixed(desc.fixed_step);
    }
    if (desc.flush) {
        system.flush();
    }
    if (desc.exclusive) {
        system.exclusive();
    }
    if (desc.parallel) {
        system.parallel();
    }
}

Schedule& schedule_of(VarveSchedule* schedule) {
    return required(schedule, "schedule").schedule;
}

} // namespace
} // namespace varve::c_api

using namespace varve::c_api;

VarveStatus varve_schedule_create(VarveWorld* world, const VarveScheduleOptions* options,
                                  VarveSchedule** schedule) {
    return guarded(__func__, [&] {
        VarveSchedule*& made = result(schedule, "schedule");
        const VarveScheduleOptions given = or_defaults(options);
        varve::Schedule systems(world_of(world), {.threads = std::max(given.threads, 1U),
                                                  .name = given.name != nullptr ? given.name : ""});
        made = make_handle<VarveSchedule>(world->memory, world, std::move(systems));
    });
}

VarveStatus varve_schedule_destroy(VarveSchedule* schedule) {
    return guarded(__func__, [&] { destroy_handle(schedule, "schedule"); });
}

VarveStatus varve_schedule_tick(VarveSchedule* schedule, float dt) {
    return guarded(__func__, [&] {
        const InUse in_use(required(schedule, "schedule").owner, schedule);
        schedule->schedule.tick(dt);
    });
}

VarveStatus varve_system_add(VarveSchedule* schedule, const VarveSystemDesc* desc) {
    return guarded(__func__, [&] {
        const std::string_view name = text(described(desc, "desc").name, "desc.name");
        check_reserved(desc->rows.reserved, "desc.rows");
        // This throws if the world is gone, before anything reaches for it.
        static_cast<void>(schedule_of(schedule).contains(name));
        const varve::System system = add_system(*schedule, *desc);
        try {
            declare_accesses(system, *desc);
            configure(system, *desc);
        } catch (...) {
            schedule->schedule.remove(name);
            throw;
        }
    });
}

VarveStatus varve_system_remove(VarveSchedule* schedule, const char* name) {
    return guarded(__func__, [&] { schedule_of(schedule).remove(text(name, "name")); });
}

VarveStatus varve_system_disable(VarveSchedule* schedule, const char* name) {
    return guarded(__func__, [&] { schedule_of(schedule).system(text(name, "name")).disable(); });
}

VarveStatus varve_system_enable(VarveSchedule* schedule, const char* name) {
    return guarded(__func__, [&] { schedule_of(schedule).system(text(name, "name")).enable(); });
}
