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
      options(checked(chosen)),
      name(chosen.name) {
    check_unguarded(world, "make a schedule");
    world.schedules.push_back(this);
    options.name = {};
}

// Systems may point into modules, and a module into those that it imported.
ScheduleData::~ScheduleData() {
    if (ticker.is_running()) {
        abort_with(Errc::reentered, "a schedule was destroyed by one of its own systems. Do it "
                                    "after the tick.");
    }
    if (has_world()) {
        std::erase(world.schedules, this);
        world.readers_bound_at.reset();
        keep_stamps_for_cursors(world);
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
    world.readers_bound_at.reset();
}

Order& ScheduleData::current_order() {
    return order ? *order : order.emplace(phases, systems);
}

const std::shared_ptr<SystemData>* ScheduleData::find(std::string_view system) const noexcept {
    const auto found = std::ranges::find(systems, system, &SystemData::name);
    return found != systems.end() ? &*found : nullptr;
}

const ScheduleState* ScheduleData::state() const {
    return static_cast<const ScheduleState*>(world.resources.read(type_info<ScheduleState>));
}

const ClockState* ScheduleData::clock() const {
    return state() != nullptr ? find_entry(state()->clocks, key_.empty() ? likely_key() : key_)
                              : nullptr;
}

const std::string& ScheduleData::key() {
    if (key_.empty()) {
        key_ = likely_key();
    }
    return key_;
}

// The lowest number that no namesake has, once the older ones that have none yet have taken theirs.
std::string ScheduleData::likely_key() const {
    auto waiting = std::count_if(
        world.schedules.begin(), std::ranges::find(world.schedules, this),
        [this](const ScheduleData* other) { return other->name == name && other->key_.empty(); });
    for (std::size_t number = 0;; ++number) {
        std::string candidate = text_of(name, "#", number);
        if (std::ranges::count(world.schedules, candidate, &ScheduleData::key_) == 0 &&
            waiting-- == 0) {
            return candidate;
        }
    }
}

void bind_readers(WorldState& world, ScheduleState& state) {
    if (world.readers_bound_at == world.restores) [[likely]] {
        return;
    }
    for (EventQueue& queue : state.queues) {
        for (EventQueue::Reader& reader : queue.readers) {
            reader.waits = false;
        }
    }
    for (ScheduleData* schedule : world.schedules) {
        for (const std::shared_ptr<SystemData>& system : schedule->systems) {
            system->bind_readers(state);
        }
    }
    world.readers_bound_at = world.restores;
}

} // namespace varve::detail
