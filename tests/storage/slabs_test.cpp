// Large tables, whose pages share slabs.
#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/varve.hpp>

#include "support/components.hpp"
#include "support/counting_resource.hpp"

namespace varve::test {
namespace {

constexpr std::size_t page = 4096;

struct alignas(128) Aligned {
    int value = 0;
};

std::vector<Entity> spawn_numbered(World& world, std::size_t count) {
    std::vector<Entity> ids(count);
    world.spawn_batch(ids, Position{}, Velocity{});
    for (const Entity id : ids) {
        world.assign(id, Position{static_cast<int>(id.index()), 0});
    }
    return ids;
}

std::vector<std::size_t> span_sizes(const Query<const Position>& query) {
    std::vector<std::size_t> sizes;
    query.each_span([&](std::span<const Position> rows) { sizes.push_back(rows.size()); });
    return sizes;
}

// How many spans begin where the one before ended.
int count_joints(World& world) {
    int joints = 0;
    const Position* end = nullptr;
    world.query<const Position>().each_span([&](std::span<const Position> rows) {
        joints += rows.data() == end ? 1 : 0;
        end = rows.data() + rows.size();
    });
    return joints;
}

TEST(Slabs, MostColumnsRunOnFromOnePageToTheNextWithLittleSpareRoom) {
    World world;
    std::vector<Entity> ids(65 * page + 1);
    world.spawn_batch(ids, Position{}, Velocity{});

    EXPECT_GT(count_joints(world), 32);
    const MemoryUse tables = world.memory().tables;
    EXPECT_LT(tables.reserved, tables.used + tables.used / 7);
}

// Two tables take their pages in turn. In the second timeline some of their ids are exchanged.
TEST(Slabs, ARestoreToOtherPageIdsLeavesThemAsWholeAsTheyWere) {
    World world;
    const Snapshot empty = snapshot(world);
    const auto grow = [&](int exchange_period) {
        std::vector<Entity> ids(page);
        for (int turn = 0; turn != 48; ++turn) {
            for (const bool is_first : {true, false}) {
                is_first == (turn % exchange_period == 0) ? world.spawn_batch(ids, Position{turn})
                                                          : world.spawn_batch(ids, Velocity{turn});
            }
        }
    };
    grow(1000);
    const Snapshot first = snapshot(world);
    const int joints = count_joints(world);
    const std::size_t reserved = world.memory().tables.reserved;

    for (const int exchange_period : {1, 2, 5}) {
        restore(world, empty);
        grow(exchange_period);
        restore(world, first);
        EXPECT_EQ(count_joints(world), joints);
        EXPECT_EQ(world.memory().tables.reserved, reserved);
        EXPECT_EQ(state_hash(world), state_hash(first));
    }
}

TEST(Slabs, EveryStorageKeepsItsValuesApartAndAligned) {
    World world;
    world.component<Position>({.storage = Storage::interleaved});
    world.component<Velocity>({.storage = Storage::interleaved});
    world.component<Mass>({.storage = Storage::stable});
    world.component<Health>({.storage = Storage::sparse});
    const int count = 19 * page;
    for (int number = 0; number != count; ++number) {
        world.spawn(Position{number, -number}, Velocity{number}, Mass{number}, Health{number},
                    Aligned{number}, Frozen{});
    }

    int number = 0;
    int wrong = 0;
    world.each([&](const Position& position, const Velocity& velocity, const Mass& mass,
                   const Health& health, const Aligned& aligned) {
        const bool right = position.x == number && position.y == -number && velocity.x == number &&
                           mass.kg == number && health.hp == number && aligned.value == number &&
                           reinterpret_cast<std::uintptr_t>(&aligned) % alignof(Aligned) == 0;
        wrong += right ? 0 : 1;
        ++number;
    });
    EXPECT_EQ(number, count);
    EXPECT_EQ(wrong, 0);
    EXPECT_TRUE(validate(world));
}

TEST(Slabs, NoSpanCrossesAPageWhereverThePagesLie) {
    World world;
    const std::vector<Entity> ids = spawn_numbered(world, 20 * page);
    world.disable<Position>(ids[0]);
    const std::vector<std::size_t> filtered = span_sizes(world.query<const Position>());
    const std::vector<std::size_t> sorted =
        span_sizes(world.query<const Position>().sort_by<Position>(
            [](const Position& left, const Position& right) { return left.x < right.x; }));

    EXPECT_EQ(filtered.size(), 20);
    EXPECT_EQ(std::ranges::max(filtered), page);
    EXPECT_LE(std::ranges::max(sorted), page);
}

// Another table takes page ids meanwhile, so that a restore has pages to replace.
TEST(Slabs, GrowingShrinkingAndRestoringLosesNoValueAndNoMemory) {
    CountingResource memory;
    World world({.memory = &memory});
    std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
    struct Past {
        Snapshot state;
        std::vector<Entity> ids;
        std::uint64_t hash;
    };
    std::vector<Past> pasts;
    std::vector<Entity> ids = spawn_numbered(world, 24 * page);
    for (int step = 0; step != 24; ++step) {
        pasts.push_back({snapshot(world), ids, state_hash(world)});
        const std::size_t kept = 15 * page + random() % (ids.size() - 15 * page);
        world.destroy_batch(std::span(ids).subspan(kept));
        ids.resize(kept);
        std::vector<Entity> others(random() % (2 * page));
        world.spawn_batch(others, Mass{});
        const std::vector<Entity> more = spawn_numbered(world, 1 + random() % (14 * page));
        ids.insert(ids.end(), more.begin(), more.end());
        if (step % 2 == 1) {
            const Past& past = pasts[random() % pasts.size()];
            restore(world, past.state);
            ids = past.ids;
            ASSERT_EQ(state_hash(world), past.hash);
        }
        ASSERT_TRUE(std::ranges::all_of(ids, [&](Entity id) {
            return world.get<Position>(id).x == static_cast<int>(id.index());
        }));
    }
    EXPECT_TRUE(validate(world));

    world.destroy_batch(ids);
    world.clear<Mass>();
    world.shrink();
    EXPECT_LT(world.memory().tables.reserved, 2 * world.memory().tables.used + 1);
}

} // namespace
} // namespace varve::test
