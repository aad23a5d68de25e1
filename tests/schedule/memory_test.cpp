// This file replaces the global operator new and delete for its whole test program.
#include <atomic>
#include <cstddef>
#include <new>

#include "schedule/fixture.hpp"
#include "support/counting_resource.hpp"
#include "support/raw_memory.hpp"
#include "support/sample.hpp"

namespace {

std::atomic<std::size_t> global_allocations = 0;

// Relaxed, so that counting hides no race from ThreadSanitizer.
void* counted(std::size_t size, std::size_t alignment) noexcept {
    global_allocations.fetch_add(1, std::memory_order_relaxed);
    return varve::test::allocate_raw(size, alignment);
}

void* or_throw(void* memory) {
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

} // namespace

// The array forms call these. None is inlined, or g++ would see `free` paired with `new`.
[[gnu::noinline]] void* operator new(std::size_t size) {
    return or_throw(counted(size, 1));
}

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return counted(size, 1);
}

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    return or_throw(counted(size, static_cast<std::size_t>(alignment)));
}

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment,
                                     const std::nothrow_t& /*tag*/) noexcept {
    return counted(size, static_cast<std::size_t>(alignment));
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    varve::test::free_raw(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    varve::test::free_raw(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    varve::test::free_raw(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
    varve::test::free_raw(memory);
}

namespace varve::test {
namespace {

// Each tick, the entities whose turn it is make way for a newcomer.
void add_turnover(Schedule& schedule, int period) {
    const auto replace = [period](Entity entity, const Health& health, Commands& commands,
                                  EventWriter<Hit> hits, Time time) {
        if ((health.hp + static_cast<int>(time.tick)) % period == 0) {
            commands.destroy(entity);
            commands.spawn(health);
            hits.send({1});
        }
    };
    schedule.add("replace", replace).parallel();
    schedule.add("listen", [](EventReader<Hit> hits, Local<std::size_t> n) { *n += hits.size(); })
        .every(3);
}

void take_ticks(Schedule& schedule, int count) {
    for (int taken = 0; taken < count; ++taken) {
        schedule.tick(1);
    }
}

class ScheduleMemory : public testing::Test {
protected:
    [[nodiscard]] std::size_t allocations() const {
        return global_allocations + resource.allocations();
    }

    void expect_flat_turnover(const ScheduleOptions& options) {
        spawn_living(world, 4);
        Schedule schedule(world, options);
        add_turnover(schedule, 4);
        take_ticks(schedule, 1000);
        const std::size_t bytes = resource.bytes();
        const std::size_t before = allocations();
        take_ticks(schedule, only_a_sample() ? 1000 : 100'000);
        EXPECT_EQ(resource.bytes(), bytes);
        EXPECT_EQ(allocations(), before);
        EXPECT_EQ(world.size(), 4U);
    }

    CountingResource resource;
    World world{{.memory = &resource}};
};

TEST_F(ScheduleMemory, StaysFlatOverAHundredThousandTicksOfSpawningAndDestroying) {
    expect_flat_turnover({});
}

// The first tick on threads allocates, so the clock must not choose which tick that is.
TEST_F(ScheduleMemory, StaysFlatOverAHundredThousandSuchTicksOnThreads) {
    expect_flat_turnover({.threads = 2, .always_use_threads = true});
}

class SteadyTick : public ScheduleMemory, public testing::WithParamInterface<Storage> {};

INSTANTIATE_TEST_SUITE_P(, SteadyTick, testing::ValuesIn(storages), storage_name);

TEST_P(SteadyTick, AllocatesNothingOnAnyThread) {
    register_components(world, GetParam());
    spawn_living(world, 1000);
    const Ids movers = spawn_movers(world, 1000);
    for (std::size_t i = 1; i < movers.size(); ++i) {
        world.hierarchy().attach(movers[i], movers[i / 50]);
    }
    Schedule schedule(world, four_threads);
    add_turnover(schedule, 1);
    const auto follow = [](Position& position, FromParent<const Position> parent) {
        position.y = parent != nullptr ? parent->y + 1 : 0;
    };
    schedule.add("follow", follow).parents_first().parallel().fixed(0.5);
    schedule.add<Changed<Position>>("count", [](Reduce<Score> moved) { ++moved->points; })
        .parallel()
        .run_if([](Query<const Health>& living) { return living.count() != 0; });
    schedule.add("exclusive", [](World& same) { same.each([](Velocity& v) { ++v.x; }); }).flush();

    take_ticks(schedule, 12);
    const std::size_t before = allocations();
    take_ticks(schedule, 24);
    EXPECT_EQ(allocations(), before);
    EXPECT_EQ(world.resource<Score>().points, 1000);
}

} // namespace
} // namespace varve::test
