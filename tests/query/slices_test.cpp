#include <cstddef>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

constexpr std::size_t unbounded = ~std::size_t{0};

STORAGE_SUITE(Slices);

TEST_P(Slices, OfAnySizeAddUpToTheWholeQueryInOrder) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(every_nth(ids, 3), Enemy{});
    world.set_batch(every_nth(ids, 11), Frozen{});
    for (const Entity entity : every_nth(ids, 7)) {
        world.disable<Position>(entity);
    }
    const auto query = world.query<const Position, Without<Frozen>>();
    const Ids whole = visited(query);
    for (const std::size_t size : {63U, 64U, 1000U, 4096U}) {
        Ids joined;
        for (std::size_t first = 0; first < whole.size(); first += size) {
            const auto slice = query.slice(first, size);
            const Ids piece = visited(slice);
            ASSERT_EQ(slice.count(), piece.size());
            joined.insert(joined.end(), piece.begin(), piece.end());
        }
        EXPECT_EQ(joined, whole);
    }
}

TEST_P(Slices, StopAtTheLastMatch) {
    const Ids ids = spawn_movers(world, 5);
    const auto query = world.query<Position>();
    EXPECT_EQ(visited(query.slice(3, unbounded)), (Ids{ids[3], ids[4]}));
    EXPECT_EQ(visited(query.slice(5, 1)), Ids{});
    EXPECT_EQ(visited(query.slice(unbounded, unbounded)), Ids{});
    EXPECT_EQ(visited(query.slice(2, 0)), Ids{});
}

TEST_P(Slices, OfASliceCountFromItsStartAndStayInsideIt) {
    const Ids ids = spawn_movers(world, 10);
    const auto middle = world.query<Position>().slice(2, 4);
    EXPECT_EQ(visited(middle.slice(2, 100)), (Ids{ids[4], ids[5]}));
    EXPECT_EQ(visited(middle.slice(unbounded, 1)), Ids{});
}

TEST_P(Slices, CoverWhatMatchesWhenTheyRun) {
    const auto slice = world.query<Position>().slice(1, 2);
    const Ids ids = spawn_movers(world, 4);
    world.disable<Position>(ids[0]);
    EXPECT_EQ(visited(slice), (Ids{ids[2], ids[3]}));
}

TEST_P(Slices, MarkOnlyTheirOwnRowsChanged) {
    const Ids ids = spawn_movers(world, 200);
    const auto changed = world.query<Changed<Position>>();
    visited(changed);
    visited(world.query<Position>().slice(63, 2));
    EXPECT_EQ(matches(changed), (Ids{ids[63], ids[64]}));
}

} // namespace
} // namespace varve::test
