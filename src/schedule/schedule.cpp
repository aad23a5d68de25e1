#include <algorithm>
#include <cmath>

#include <varve/schedule.hpp>

#include "base/fail.hpp"
#include "query/query_state.hpp"
#include "schedule/schedule_data.hpp"

namespace varve {
namespace {

using detail::fail;
using detail::ScheduleData;
using detail::SystemData;

void check_new_name(const char* kind, std::string_view name, bool taken) {
    if (name.empty()) {
        fail(Errc::invalid_name, "a ", kind, " needs a name. Give it one that is not empty.");
    }
    if (name.size() > limits::name_size) {
        fail(Errc::limit_reached, "a ", kind, "'s name has ", name.size(),
             " bytes, and the limit is ", limits::name_size, ".");
    }
    if (taken) {
        fail(Errc::duplicate_name, "the schedule already has a ", kind, " \"", name,
             "\". Choose another name.");
    }
}

void check_rows(const ScheduleData& schedule, std::string_view name,
                const detail::QueryCore& rows) {
    const detail::Window& window = rows.window();
    if (&rows.state().host != &schedule.world) {
        fail(Errc::invalid_system, "the query of the system \"", name,
             "\" is of another world. Make it from the schedule's.");
    }
    if (window.first != 0 || window.count != detail::Window::all || window.one_group ||
        window.parent != 0) {
        fail(Errc::invalid_system, "the system \"", name,
             "\" cannot run over a slice or a group. Give it the whole query.");
    }
}

void insert_phase(ScheduleData& schedule, std::string_view name, std::string_view neighbour,
                  std::ptrdiff_t offset) {
    std::vector<std::string>& phases = schedule.phases;
    check_new_name("phase", name, std::ranges::count(phases, name) != 0);
    const auto place = std::ranges::find(phases, neighbour);
    if (place == phases.end()) {
        fail(Errc::invalid_system, "cannot add the phase \"", name, "\" beside \"", neighbour,
             "\", which is unknown. Add that one first.");
    }
    schedule.begin_edit();
    phases.insert(place + offset, std::string(name));
}

const std::shared_ptr<SystemData>& required(const ScheduleData& schedule, std::string_view name) {
    const std::shared_ptr<SystemData>* const system = schedule.find(name);
    if (system == nullptr) {
        fail(Errc::invalid_system, "the schedule has no system \"", name,
             "\". Check with contains, or add it.");
    }
    return *system;
}

} // namespace

Schedule::Schedule(World& world, const ScheduleOptions& options)
    : data_(std::make_unique<ScheduleData>(world, options)) {}

Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

bool Schedule::remove(std::string_view name) {
    ScheduleData& schedule = data();
    const std::shared_ptr<SystemData>* const system = schedule.find(name);
    if (system != nullptr) {
        schedule.begin_edit();
        forget_systems(schedule.world, schedule.key(), system->get());
        schedule.systems.erase(schedule.systems.begin() + (system - schedule.systems.data()));
    }
    return system != nullptr;
}

bool Schedule::contains(std::string_view name) const {
    return data().find(name) != nullptr;
}

System Schedule::system(std::string_view name) {
    return System(required(data(), name));
}

void Schedule::add_phase(std::string_view name) {
    insert_phase(data(), name, data().phases.back(), 1);
}

void Schedule::add_phase_before(std::string_view name, std::string_view next) {
    insert_phase(data(), name, next, 0);
}

void Schedule::add_phase_after(std::string_view name, std::string_view previous) {
    insert_phase(data(), name, previous, 1);
}

void Schedule::tick(float dt) {
    ScheduleData& schedule = data();
    schedule.ticker.tick(dt, schedule.paused);
}

void Schedule::step(float dt) {
    data().ticker.tick(dt, false);
}

void Schedule::run(std::string_view name, float dt) {
    data().ticker.run_one(*required(data(), name), dt);
}

void Schedule::reset() {
    ScheduleData& schedule = data();
    schedule.begin_edit();
    forget_systems(schedule.world, schedule.key(), nullptr);
}

void Schedule::pause() {
    check_unguarded(data().world, "pause the schedule");
    data().paused = true;
}

void Schedule::resume() {
    check_unguarded(data().world, "resume the schedule");
    data().paused = false;
}

bool Schedule::paused() const {
    return data().paused;
}

void Schedule::set_time_scale(float scale) {
    check_unguarded(data().world, "set the time scale");
    if (!(scale >= 0) || std::isinf(scale)) {
        fail(Errc::invalid_system, "cannot scale time by ", std::to_string(scale),
             ". Give a finite number that is not negative.");
    }
    data().time_scale = scale;
}

float Schedule::time_scale() const {
    return data().time_scale;
}

std::uint64_t Schedule::ticks() const {
    const detail::ClockState* const clock = data().clock();
    return clock != nullptr ? clock->ticks : 0;
}

double Schedule::elapsed() const {
    const detail::ClockState* const clock = data().clock();
    return clock != nullptr ? clock->elapsed : 0;
}

float Schedule::alpha(std::string_view name) const {
    ScheduleData& schedule = data();
    const SystemData* system = required(schedule, name).get();
    system = system->fixed ? system : schedule.current_order().first_fixed;
    const detail::ClockState* const clock = schedule.clock();
    const detail::SystemState* const timer =
        system != nullptr && clock != nullptr ? find_entry(clock->systems, system->name) : nullptr;
    return timer != nullptr ? system->alpha(*timer) : 0;
}

unsigned Schedule::threads() const {
    return data().ticker.threads();
}

std::vector<SystemTiming> Schedule::timings() const {
    check_unguarded_read(data().world, "read the timings");
    std::vector<SystemTiming> all;
    for (const SystemData* system : data().current_order().systems) {
        all.push_back(system->timing);
        all.back().name = system->name;
        all.back().phase = system->phase;
    }
    return all;
}

std::vector<SystemSpan> Schedule::spans() const {
    check_unguarded_read(data().world, "read the timings");
    const detail::Instant start = data().ticker.last_timed();
    const auto seconds = [start](detail::Instant at) {
        return std::chrono::duration<double>(at - start).count();
    };
    std::vector<SystemSpan> all;
    for (const SystemData* system : data().current_order().systems) {
        for (unsigned thread = 0; thread != system->shifts.size(); ++thread) {
            if (const detail::Shift& shift = system->shifts[thread]; shift.tick == start) {
                all.push_back({system->position, thread, seconds(shift.begin), seconds(shift.end)});
            }
        }
    }
    return all;
}

std::string Schedule::graph() const {
    return to_graphviz(data().current_order());
}

System Schedule::add_body(std::string_view name, const detail::Body& body,
                          const detail::QueryCore* rows) {
    ScheduleData& schedule = data();
    check_new_name("system", name, schedule.find(name) != nullptr);
    if (rows != nullptr) {
        check_rows(schedule, name, *rows);
    }
    schedule.begin_edit();
    return System(
        schedule.systems.emplace_back(std::make_shared<SystemData>(schedule, name, body, rows)));
}

System Schedule::add_body(std::string_view name, const detail::Body& body,
                          std::span<const detail::TermSpec> terms) {
    const detail::QueryCore rows(data().world, terms);
    return add_body(name, body, &rows);
}

void* Schedule::import_module(const detail::TypeInfo& type, void* maker,
                              std::shared_ptr<void> (*make)(void* maker, World& world)) {
    ScheduleData& schedule = data();
    std::vector<ScheduleData::Module>& modules = schedule.modules;
    const auto find = [&] {
        return std::ranges::find_if(modules, [&type](const ScheduleData::Module& module) {
            return same_type(*module.type, type);
        });
    };
    if (const auto known = find(); known != modules.end()) {
        if (!known->object) {
            fail(Errc::cycle, "the module ", type.name,
                 " imports itself, which is a cycle. Move what they share to another module.");
        }
        return known->object.get();
    }
    schedule.begin_edit();
    std::vector<std::string> phases = schedule.phases;
    const std::vector<std::shared_ptr<SystemData>> systems = schedule.systems;
    const std::size_t first_module = modules.size();
    modules.push_back({&type, nullptr});
    detail::OnExit undo([&] {
        schedule.order.reset();
        schedule.ticker.unbind();
        schedule.world.readers_bound_at.reset();
        std::erase_if(schedule.systems,
                      [&](const auto& system) { return std::ranges::count(systems, system) == 0; });
        modules.resize(first_module);
        // A phase stays if an older system was moved into it.
        std::erase_if(schedule.phases, [&](const std::string& phase) {
            return std::ranges::count(phases, phase) == 0 &&
                   std::ranges::count(schedule.systems, phase, &SystemData::phase) == 0;
        });
    });
    modules[first_module].object = make(maker, schedule.owner);
    undo.dismiss();
    // It goes after those that it imported, to be destroyed before them.
    std::rotate(find(), find() + 1, modules.end());
    return modules.back().object.get();
}

detail::ValueList& Schedule::queue(const detail::TypeInfo& type) {
    ScheduleData& schedule = data();
    check_unguarded(schedule.world, "send an event through the schedule");
    detail::EventQueue& queue =
        schedule.world.resource_or_default<detail::ScheduleState>().queue(type);
    check_not_being_read(schedule.world, queue);
    return queue.events;
}

detail::EventView Schedule::recent_events(const detail::TypeInfo& type) const {
    const ScheduleData& schedule = data();
    check_unguarded_read(schedule.world, "read events through the schedule");
    const detail::EventQueue* const queue =
        schedule.state() != nullptr ? schedule.state()->find_queue(type) : nullptr;
    return queue != nullptr ? queue->from(queue->recent) : detail::EventView{};
}

ScheduleData& Schedule::data() const {
    if (!data_ || !data_->has_world()) [[unlikely]] {
        fail(Errc::detached, "the schedule has no world: it was moved from, or its world was "
                             "destroyed. Make a new varve::Schedule.");
    }
    data_->world.ownership.check_read("use a schedule");
    return *data_;
}

} // namespace varve
