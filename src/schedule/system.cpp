#include <algorithm>
#include <cmath>

#include <varve/system.hpp>

#include "base/fail.hpp"
#include "schedule/schedule_data.hpp"

namespace varve {
namespace {

using detail::fail;
using detail::OnExit;
using detail::SystemData;
using Kind = detail::Request::Kind;

// Takes the option back if the system cannot be parallel with it.
void set_option(SystemData& system, bool& option) {
    OnExit undo([&option, before = std::exchange(option, true)] { option = before; });
    system.check_parallel();
    system.find_accesses();
    undo.dismiss();
}

enum class Timer : std::uint8_t { every, fixed };

void set_timer(SystemData& system, double seconds, Timer timer) {
    if (!(seconds >= 1e-9) || std::isinf(seconds)) {
        fail(Errc::invalid_system, "the system \"", system.name, "\" cannot run every ",
             std::to_string(seconds), " seconds. Give a finite time of at least a nanosecond.");
    }
    system.period = seconds;
    system.fixed = timer == Timer::fixed;
}

bool only_reads(const detail::Request& request) noexcept {
    const auto writes = [](const detail::TermSpec& spec) {
        return detail::PlanTerm{.use = spec.use}.writes();
    };
    return request.kind != Kind::commands && request.kind != Kind::world &&
           request.kind != Kind::write_resource && request.kind != Kind::reduce &&
           request.kind != Kind::write_events && std::ranges::none_of(request.terms, writes);
}

} // namespace

System System::parallel() const {
    SystemData& system = edit();
    set_option(system, system.parallel);
    return *this;
}

System System::exclusive() const {
    SystemData& system = edit();
    set_option(system, system.exclusive);
    return *this;
}

System System::parents_first() const {
    const SystemData& system = edit();
    if (!system.rows) {
        fail(Errc::invalid_system, "the system \"", system.name,
             "\" has no rows to order. Call parents_first on its query.");
    }
    system.rows->core.order_by_depth();
    return *this;
}

System System::flush() const {
    edit().flushes = true;
    return *this;
}

System System::phase(std::string_view name) const {
    SystemData& system = edit();
    const std::vector<std::string>& phases = system.schedule.phases;
    if (std::ranges::find(phases, name) == phases.end()) {
        std::string known;
        for (const std::string& phase : phases) {
            known.append(known.empty() ? "" : ", ").append(phase);
        }
        fail(Errc::invalid_system, "the system \"", system.name, "\" cannot go in the phase \"",
             name, "\", which is unknown. Use one of ", known, ", or call add_phase first.");
    }
    system.phase = name;
    return *this;
}

System System::before(std::string_view system) const {
    edit().before.emplace_back(system);
    return *this;
}

System System::after(std::string_view system) const {
    edit().after.emplace_back(system);
    return *this;
}

System System::every(double seconds) const {
    set_timer(edit(), seconds, Timer::every);
    return *this;
}

System System::fixed(double seconds) const {
    set_timer(edit(), seconds, Timer::fixed);
    return *this;
}

System System::staggered(unsigned parts) const {
    SystemData& system = edit();
    const char* const problem =
        parts == 0              ? "that needs at least one part."
        : !system.rows          ? "it has no rows. Take components or an Entity as parameters."
        : system.rows->tracks() ? "it would miss the changes of the rows that it leaves out."
                                : nullptr;
    if (problem != nullptr) {
        fail(Errc::invalid_system, "the system \"", system.name,
             "\" cannot be staggered: ", problem);
    }
    system.parts = parts;
    return *this;
}

System System::once() const {
    edit().once = true;
    return *this;
}

System System::while_paused() const {
    edit().while_paused = true;
    return *this;
}

System System::reads(ComponentId id) const {
    return declare(type_of(data().world, id), Declared::read);
}

System System::writes(ComponentId id) const {
    return declare(type_of(data().world, id), Declared::write);
}

System System::reads_resource(ComponentId id) const {
    return declare(type_of(data().world, id), Declared::read_resource);
}

System System::writes_resource(ComponentId id) const {
    return declare(type_of(data().world, id), Declared::write_resource);
}

System System::enable() const {
    SystemData& system = data();
    check_unguarded(system.world, "enable", system.name);
    system.enabled = true;
    return *this;
}

System System::disable() const {
    SystemData& system = data();
    check_unguarded(system.world, "disable", system.name);
    system.enabled = false;
    return *this;
}

bool System::enabled() const {
    return data().enabled;
}

std::string_view System::name() const {
    return data().name;
}

SystemData& System::data() const {
    SystemData* const system = data_.lock().get();
    if (system == nullptr || !system->schedule.has_world()) {
        fail(Errc::detached, "the system is gone: it was removed, or its schedule or world was "
                             "destroyed. Add it again.");
    }
    system->world.ownership.check_read("use the system", system->name);
    return *system;
}

SystemData& System::edit() const {
    SystemData& system = data();
    system.schedule.begin_edit();
    return system;
}

System System::add_condition(const detail::Body& body) const {
    SystemData& system = edit();
    if (!std::ranges::all_of(body.requests, only_reads)) {
        fail(Errc::invalid_system, "a condition of the system \"", system.name,
             "\" asks for something to write. Take it as const.");
    }
    system.conditions.emplace_back(system.schedule.owner, body);
    OnExit undo([&system] { system.conditions.pop_back(); });
    system.find_accesses();
    undo.dismiss();
    return *this;
}

System System::declare(const detail::TypeInfo& type, Declared use) const {
    SystemData& system = edit();
    system.declared.push_back(
        {&type,
         use >= Declared::read_resource ? detail::Realm::resources : detail::Realm::components,
         use == Declared::write || use == Declared::write_resource});
    OnExit undo([&system] { system.declared.pop_back(); });
    system.check_parallel();
    system.find_accesses();
    undo.dismiss();
    return *this;
}

} // namespace varve
