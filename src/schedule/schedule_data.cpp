#include "schedule/schedule_data.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

ScheduleOptions checked(const ScheduleOptions& options) {
    if (options.threads > limits::threads) {
        fail(Errc::limit_reached, "a schedule cannot have ", options.threads,
             " threads: the limit is ", limits::threads, ".");
    }
    if (options.max_steps == 0) {
        fail(Errc::invalid_system,
             "with a max_steps of zero, no fixed system would ever run. Give at least 1.");
    }
    return options;
}

} // namespace

ScheduleData::ScheduleData(World& own_world, const ScheduleOptions& chosen)
    : owner(own_world),
      world(WorldAccess::state(own_world)),
      anchor(own_world),
      options(checked(chosen)) {
    check_unguarded(world, "make a schedule");
    std::size_t namesakes = 0;
    do {
        key = text_of(chosen.name, "#", namesakes++);
    } while (std::ranges::count(world.schedule_keys, std::string_view(key)) != 0);
    world.schedule_keys.push_back(key);
    options.name = {};
}

// Systems may point into modules, and a module into those that it imported.
ScheduleData::~ScheduleData() {
    if (ticker.is_running()) {
        abort_with(Errc::reentered, "a schedule was destroyed by one of its own systems. Do it "
                                    "after the tick.");
    }
    if (has_world()) {
        std::erase(world.schedule_keys, key);
    }
    order.reset();
    systems.clear();
    while (!modules.empty()) {
        modules.pop_back();
    }
}

void ScheduleData::begin_edit() {

    if (ticker.is_running()) {
        fail(Errc::reentered, "cannot add, remove or configure systems or phases during a tick. Do "
                              "it afterwards, or add the system disabled and enable it.");
    }
    check_unguarded(world, "edit a schedule");
    order.reset();
    ticker.unbind();
}

Order& ScheduleData::current_order() {
    return order ? *order : order.emplace(phases, systems);
}

const std::shared_ptr<SystemData>* ScheduleData::find(std::string_view name) const noexcept {
    const auto found = std::ranges::find(systems, name, &SystemData::name);
    return found != systems.end() ? &*found : nullptr;
}

const ScheduleState* ScheduleData::state() const {
    return static_cast<const ScheduleState*>(world.resources.read(type_info<ScheduleState>));
}

const ClockState* ScheduleData::clock() const {
    return state() != nullptr ? find_entry(state()->clocks, key) : nullptr;
}

} // namespace varve::detail
