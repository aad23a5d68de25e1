#include "schedule/call.hpp"

#include "base/fail.hpp"
#include "query/query_state.hpp"

namespace varve::detail {
namespace {

using Kind = Request::Kind;

bool is_tracked(const TermSpec& spec) noexcept {
    return PlanTerm{.use = spec.use}.is_tracked();
}

void* local_for(Binder& binder, const TypeInfo& type) {
    std::list<ValueList>& locals = binder.system.locals;
    auto local = binder.next_local;
    // A namesake with another signature may have left its own.
    if (local != locals.end() && !same_type(local->type(), type)) {
        local = locals.erase(local, locals.end());
    }
    if (local == locals.end()) {
        ValueList made(type);
        made.emplace_from({});
        local = locals.insert(locals.end(), std::move(made));
    }
    binder.next_local = std::next(local);
    return local->at(0);
}

} // namespace

bool is_being_read(const WorldState& world, const EventQueue& queue) noexcept {
    return std::ranges::count(world.events_being_read, &queue) != 0;
}

void check_not_being_read(const WorldState& world, const EventQueue& queue) {
    if (is_being_read(world, queue)) {
        fail(Errc::iterating, "cannot send ", queue.events.type().name,
             " from within an exclusive system that is reading it. Give that system an "
             "EventWriter.");
    }
}

bool SystemQuery::tracks() const noexcept {
    return std::ranges::any_of(core.state().specs(), is_tracked);
}

void SystemQuery::bind(Binder& binder) {
    const std::span<const TermSpec> specs = core.state().specs();
    tracked_.clear();
    for (std::size_t spec = 0; spec < specs.size(); ++spec) {
        if (!is_tracked(specs[spec])) {
            continue;
        }
        const TypeInfo* type = specs[spec].type;
        if (type->described != nullptr) {
            type = type->module != nullptr ? static_cast<Component*>(type->described)->origin
                                           : nullptr;
        }
        const Event event = PlanTerm{.use = specs[spec].use}.event();
        ChangeCursor& cursor =
            entry_for(binder.world.resource_or_default<ChangeCursors>().all, binder.next_key());
        // One that was loaded may have another build's name for the type.
        const std::string_view name = specs[spec].type->name;
        const bool is_same = cursor.name == name || (cursor.type != nullptr && type != nullptr &&
                                                     same_type(*cursor.type, *type));
        if (!is_same || cursor.event != event) {
            cursor = {cursor.key, type, std::string(name), event, 0, {}};
        }
        cursor.type = type;
        cursor.name = name;
        cursor.saved_term.clear();
        tracked_.push_back({spec, &cursor});
    }
}

void SystemQuery::prepare() const {
    if (!tracked_.empty()) {
        core.state().watch();
    }
}

void SystemQuery::load_cursors() const {
    for (const Tracked& tracked : tracked_) {
        QueryState& query = core.state();
        const Component* const component =
            query.host.registry.find(*query.specs()[tracked.spec].type);
        query.resume(tracked.spec,
                     component != nullptr ? valid_tick(*tracked.cursor, *component) : 0);
    }
}

void SystemQuery::store_cursors() const noexcept {
    for (const Tracked& tracked : tracked_) {
        tracked.cursor->tick = core.state().cursors()[tracked.spec];
    }
}

Call::Call(World& world, const Body& callback)
    : body(callback), arguments(callback.requests.size()), supplies_(callback.requests.size()) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Request& request = body.requests[index];
        Supply& supply = supplies_[index];
        if (request.kind == Kind::query) {
            supply.query =
                std::make_unique<SystemQuery>(QueryCore(WorldAccess::state(world), request.terms));
            supply.query->core.state().is_declared = true;
            supply.typed_query = request.wrap_query(supply.query->core);
            arguments[index] = supply.typed_query.get();
            keeps_books_ = keeps_books_ || supply.query->tracks();
        } else if (request.kind == Kind::read_events) {
            arguments[index] = &supply.events;
            keeps_books_ = true;
        } else if (request.kind >= Kind::world && request.kind <= Kind::links) {
            arguments[index] = &world;
        } else if (request.kind == Kind::read_resource || request.kind == Kind::write_resource) {
            uses_resources_ = true;
        }
    }
}

void Call::bind(Binder& binder, Time& time) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Request& request = body.requests[index];
        Supply& supply = supplies_[index];
        if (request.kind == Kind::time) {
            arguments[index] = &time;
        } else if (request.kind == Kind::query) {
            supply.query->bind(binder);
        } else if (request.kind == Kind::local) {
            arguments[index] = local_for(binder, *request.type);
        } else if (request.kind == Kind::write_events) {
            supply.queue = &binder.state.queue(*request.type);
        }
    }
}

void Call::bind_readers(ScheduleState& state, const std::string& prefix, std::size_t& number) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const Request& request = body.requests[index]; request.kind == Kind::read_events) {
            Supply& supply = supplies_[index];
            supply.queue = &state.queue(*request.type);
            supply.reader = &supply.queue->reader(prefix + std::to_string(number++));
            supply.reader->waits = true;
        }
    }
}

bool Call::reads_events() const noexcept {
    return std::ranges::count(body.requests, Kind::read_events, &Request::kind) != 0;
}

bool Call::needs_preparing() const noexcept {
    return std::ranges::count(body.requests, Kind::reduce, &Request::kind) != 0 ||
           std::ranges::any_of(supplies_, [](const Supply& supply) {
               return supply.query && supply.query->tracks();
           });
}

void Call::prepare(WorldState& world) const {
    for (const Supply& supply : supplies_) {
        if (supply.query) {
            supply.query->prepare();
        }
    }
    prepare_results(world);
}

void Call::prepare_results(WorldState& world) const {
    for (const Request& request : body.requests) {
        if (request.kind == Kind::reduce && world.resources.read(*request.type) == nullptr) {
            world.resources.set(*request.type, {});
        }
    }
}

void Call::begin(WorldState& world, std::string_view system) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Request& request = body.requests[index];
        Supply& supply = supplies_[index];
        if (request.kind == Kind::query) {
            // An order that outlived the run would be state that no restore rewinds.
            supply.query->core.state().drop_order();
            supply.query->load_cursors();
        } else if (request.kind == Kind::read_events) {
            supply.events = supply.queue->from(supply.reader->next);
        } else if (request.kind == Kind::read_resource || request.kind == Kind::write_resource) {
            arguments[index] = request.kind == Kind::write_resource
                                   ? world.resources.write(*request.type)
                                   : const_cast<void*>(world.resources.read(*request.type));
            if (arguments[index] == nullptr) {
                fail(Errc::missing_component, "the system \"", system, "\" needs the resource ",
                     request.type->name, ", which the world lacks. Give it one with set_resource.");
            }
        }
    }
}

void Call::list_queues(Vector<const EventQueue*>& queues) const {
    for (const Supply& supply : supplies_) {
        if (supply.reader != nullptr) {
            queues.push_back(supply.queue);
        }
    }
}

void Call::retire() noexcept {
    for (const Supply& supply : supplies_) {
        if (supply.reader != nullptr) {
            supply.reader->waits = false;
        }
    }
}

void Call::end() noexcept {
    for (Supply& supply : supplies_) {
        if (supply.query) {
            supply.query->store_cursors();
        } else if (supply.reader != nullptr) {
            supply.reader->next += supply.events.missed + supply.events.size;
        }
    }
}

} // namespace varve::detail
