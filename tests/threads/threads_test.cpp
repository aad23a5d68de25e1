// A race shows for certain only under ThreadSanitizer; elsewhere these check the results.
#include <array>
#include <atomic>
#include <cstddef>
#include <thread>

#include "support/counting_resource.hpp"
#include "support/fixtures.hpp"

namespace varve::test {
namespace {

constexpr std::size_t thread_count = 4;

template <class Work>
void on_each_thread(const Work& work) {
    std::atomic<std::size_t> ready = 0;
    std::array<std::thread, thread_count> threads;
    for (std::size_t i = 0; i < thread_count; ++i) {
        threads[i] = std::thread([&, i] {
            ++ready;
            while (ready < thread_count) {
                std::this_thread::yield();
            }
            work(i);
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

STORAGE_SUITE(Threads);

TEST_P(Threads, ReadByIdAndThroughOneRefAtOnce) {
    const Ids ids = spawn_movers(world, many);
    const Ref<Position> ref = world.ref<Position>(ids[5]);
    world.add<Enemy>(ids[5]);
    const World& reader = world;
    std::atomic<int> wrong = 0;
    on_each_thread([&](std::size_t) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            wrong += reader.get<Position>(ids[i]).x != static_cast<int>(i) || ref.get().x != 5;
        }
    });
    EXPECT_EQ(wrong, 0);
}

TEST_P(Threads, MakeAndRunReadOnlyQueriesEvenForTypesNeverSeen) {
    struct Unseen {
        int value;
    };
    const Ids ids = spawn_movers(world, 1000);
    const World& reader = world;
    const auto shared = reader.query<const Position>();
    on_each_thread([&](std::size_t) {
        for (int round = 0; round < 50; ++round) {
            ASSERT_EQ(visited(shared), ids);
            ASSERT_EQ(visited(reader.query<const Position, Without<Unseen>>()), ids);
            ASSERT_EQ(reader.count<Unseen>(), 0U);
            ASSERT_FALSE(reader.has<Unseen>(ids[0]));
        }
    });
    EXPECT_FALSE(world.find_component<Unseen>());
    EXPECT_TRUE(world.destroy(ids[0]));
}

TEST_P(Threads, ShareOneSortedReadOnlyQuery) {
    const Ids ids = spawn_movers(world, 1000);
    const auto query = world.query<const Position>().sort_by<Position>(
        [](const Position& a, const Position& b) { return a.x > b.x; });
    const Ids backwards(ids.rbegin(), ids.rend());
    on_each_thread([&](std::size_t) {
        for (int round = 0; round < 20; ++round) {
            ASSERT_EQ(visited(query), backwards);
        }
    });
}

TEST_P(Threads, RecordCommandsWhileOthersReadAndNeverEnterTheMemoryResourceTogether) {
    CountingResource resource;
    World shared({.memory = &resource});
    register_components(shared, GetParam());
    spawn_movers(shared, many);
    const auto query = shared.query<const Position>();
    std::array buffers{Commands(shared), Commands(shared), Commands(shared), Commands(shared)};
    std::array<Ids, thread_count> spawned;
    on_each_thread([&](std::size_t thread) {
        query.each([&](Entity entity, const Position&) {
            buffers[thread].update<Health>(entity, [](Health& health) { ++health.hp; });
            append(spawned[thread], buffers[thread].spawn(Mass{static_cast<int>(thread)}, Enemy{}));
        });
    });
    for (std::size_t thread = 0; thread < thread_count; ++thread) {
        EXPECT_EQ(buffers[thread].apply().skipped, 0U);
        for (const Entity entity : spawned[thread]) {
            ASSERT_EQ(shared.get<Mass>(entity).kg, static_cast<int>(thread));
        }
    }
    EXPECT_EQ(shared.size(), (thread_count + 1) * many);
    EXPECT_EQ(shared.get<Health>(visited(query).back()).hp, 4);
    EXPECT_TRUE(is_valid(shared));
}

TEST_P(Threads, WriteDisjointSlicesAndLoseNoChange) {
    const Ids ids = spawn_movers(world, many);
    const auto query = world.query<Position, const Velocity>();
    const auto changed = world.query<Changed<Position>>();
    visited(changed);
    constexpr std::size_t piece = 37; // Neighbouring slices share blocks and pages.
    on_each_thread([&](std::size_t thread) {
        for (std::size_t at = thread * piece; at < ids.size(); at += thread_count * piece) {
            query.slice(at, piece).each([](Position& p, const Velocity& v) { p.y += v.x + 1; });
        }
    });
    EXPECT_EQ(matches(changed), ids);
    for (const Entity entity : ids) {
        ASSERT_EQ(world.get<Position>(entity).y, world.get<Velocity>(entity).x + 1);
    }
}

TEST_P(Threads, EachOwnAWorldOfTheSameTypes) {
    const Storage storage = GetParam();
    on_each_thread([storage](std::size_t) {
        World own;
        register_components(own, storage);
        const Ids ids = spawn_movers(own, many);
        EXPECT_EQ(matches(own.query<Position>()), ids);
    });
}

} // namespace
} // namespace varve::test
