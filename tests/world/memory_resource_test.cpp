// This file replaces the global operator new and delete for its whole test program.
#include <cstddef>
#include <memory_resource>
#include <new>
#include <span>

#include "support/counting_resource.hpp"
#include "support/fixtures.hpp"
#include "support/raw_memory.hpp"

namespace {

thread_local std::size_t global_allocations = 0;

void* counted(std::size_t size, std::size_t alignment) noexcept {
    ++global_allocations;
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

// Uses every part of a world, and allocates nothing itself.
std::size_t exercise(World& world, Storage storage, std::span<Entity> ids) {
    register_components(world, storage);
    const ComponentId described = world.component(
        {.name = "a name too long for a small string", .size = 4, .storage = storage});
    world.set_resource(Mass{});
    world.spawn_batch(ids, Position{}, Velocity{});
    world.set_batch(ids.first(100), Counted(1));
    world.add(ids[1], described);
    world.disable<Position>(ids[2]);

    auto query = world.query<Position, Changed<Velocity>>();
    query.sort_by<Position>([](const Position& a, const Position& b) { return a.x < b.x; });
    query.group_by<Position>([](const Position& position) { return position.y; });
    Commands commands(world);
    query.each([&](Entity entity, Position&) {
        commands.update<Health>(entity, [](Health& health) { ++health.hp; });
        commands.spawn(Mass{});
    });
    commands.apply();
    world.each([](Health& health) { ++health.hp; });
    world.remove_batch<Velocity>(ids.last(500));
    world.destroy_batch(ids.first(50));
    world.clear<Mass>();
    world.shrink();
    return world.query({{described, Use::read}}).count() + world.count<Health>();
}

STORAGE_SUITE(MemoryResource);

TEST_P(MemoryResource, SuppliesEveryByteAndGetsEachOneBack) {
    CountingResource resource;
    Ids ids(many);
    const std::size_t before = global_allocations;
    std::size_t survivors = 0;
    {
        World counted_world({.memory = &resource});
        survivors = exercise(counted_world, GetParam(), ids);
    }
    EXPECT_EQ(global_allocations - before, 0U);
    EXPECT_EQ(survivors, ids.size() - 50);
    EXPECT_GT(resource.allocations(), 0U);
    EXPECT_EQ(resource.bytes(), 0U);
}

TEST_P(MemoryResource, HoldsExactlyWhatTheReportSays) {
    CountingResource resource;
    World counted_world({.memory = &resource});
    EXPECT_EQ(counted_world.memory().reserved, resource.bytes());
    Ids ids(many);
    exercise(counted_world, GetParam(), ids);
    EXPECT_EQ(counted_world.memory().reserved, resource.bytes());
    EXPECT_EQ(counted_world.memory().spare, 0U);
}

TEST_P(MemoryResource, GetsEverythingBackEvenIfAQueryOrBufferOutlivesTheWorld) {
    CountingResource resource;
    world = World({.memory = &resource});
    register_components(world, GetParam());
    const auto query = world.query<Position>();
    Commands commands(world);
    commands.spawn(Position{});
    world = World();
    EXPECT_EQ(resource.bytes(), 0U);
}

TEST_P(MemoryResource, IsLeftAloneByAFrameThatRepeats) {
    CountingResource resource;
    World counted_world({.memory = &resource});
    register_components(counted_world, GetParam());
    spawn_movers(counted_world, 1000);
    const auto query = counted_world.query<Position, const Velocity>();
    Commands commands(counted_world);
    const auto frame = [&] {
        query.each([&](Entity entity, Position& position, const Velocity& velocity) {
            if (velocity.x % 10 == 0) {
                commands.destroy(entity);
                commands.spawn(position, velocity);
            }
        });
        commands.apply();
    };
    for (int i = 0; i < 3; ++i) {
        frame();
    }
    const std::size_t settled = resource.allocations();
    frame();
    EXPECT_EQ(resource.allocations(), settled);
}

} // namespace
} // namespace varve::test
