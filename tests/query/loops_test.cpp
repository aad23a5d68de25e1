#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Several tables and pages, with gaps. Returns the entities with an enabled Position.
Ids populate(World& world) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(every_nth(ids, 20), Health{1});
    Ids enabled;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i % 101 == 0) {
            world.disable<Position>(ids[i]);
        } else {
            enabled.push_back(ids[i]);
        }
    }
    return enabled;
}

STORAGE_SUITE(Loops);

TEST_P(Loops, EachRangeForAndEachSpanVisitTheSameRowsInTheSameOrder) {
    const Ids expected = populate(world);
    const auto query = world.query<Position, const Velocity>();
    Ids by_each;
    Ids by_range;
    Ids by_span;
    query.each([&](Entity entity, Position& p, const Velocity& v) {
        append(by_each, entity);
        p.y += v.x;
    });
    for (auto [entity, p, v] : query) {
        append(by_range, entity);
        p.y += v.x;
    }
    query.each_span([&](std::span<const Entity> entities, std::span<Position> ps,
                        std::span<const Velocity> vs) {
        ASSERT_TRUE(!ps.empty() && ps.size() == entities.size() && ps.size() == vs.size());
        for (std::size_t i = 0; i < ps.size(); ++i) {
            append(by_span, entities[i]);
            ps[i].y += vs[i].x;
        }
    });
    EXPECT_EQ(sorted(by_each), expected);
    EXPECT_EQ(by_range, by_each);
    EXPECT_EQ(by_span, by_each);
    for (const Entity entity : expected) {
        ASSERT_EQ(world.get<Position>(entity).y, 3 * world.get<Velocity>(entity).x);
    }
}

TEST_P(Loops, OverNothingCallNothing) {
    world.destroy(world.spawn(Position{}));
    const auto query = world.query<Position>();
    int calls = 0;
    query.each([&](Position&) { ++calls; });
    query.each_span([&](std::span<Position>) { ++calls; });
    EXPECT_TRUE(query.begin() == query.end());
    EXPECT_EQ(calls, 0);
}

TEST_P(Loops, AnAbsentOptionalIsAnEmptySpan) {
    const Ids ids = populate(world);
    std::size_t rows = 0;
    world.query<const Position, Optional<const Health>>().each_span(
        [&](std::span<const Entity> entities, std::span<const Position>,
            std::span<const Health> healths) {
            for (std::size_t i = 0; i < entities.size(); ++i, ++rows) {
                ASSERT_EQ(healths.empty() ? nullptr : &healths[i],
                          world.try_get<Health>(entities[i]));
            }
        });
    EXPECT_EQ(rows, ids.size());
}

TEST_P(Loops, TableStorageGivesLongSpans) {
    spawn_movers(world, many);
    int spans = 0;
    world.query<Velocity>().each_span([&](std::span<Velocity>) { ++spans; });
    EXPECT_LT(spans, 20);
}

// So many bytes go in stretches, with prefetches between them.
TEST_P(Loops, OverManyPagesVisitEachRowOnce) {
    struct Ballast {
        char bytes[256];
    };
    Ids ids(75'001);
    world.spawn_batch(std::span(ids).first(4'500), Velocity{}, Ballast{}, Enemy{});
    world.spawn_batch(std::span(ids).subspan(4'500), Velocity{}, Ballast{});
    world.each([](Entity entity, Velocity& velocity, const Ballast&, const Health* absent) {
        velocity.x += static_cast<int>(entity.index()) + (absent == nullptr ? 1 : 0);
    });
    for (const Entity entity : ids) {
        ASSERT_EQ(world.get<Velocity>(entity).x, static_cast<int>(entity.index()) + 1);
    }
}

TEST_P(Loops, Nest) {
    spawn_movers(world, 70);
    const auto query = world.query<const Position>();
    int ordered_pairs = 0;
    query.each([&](const Position& a) {
        for (const auto [entity, b] : query) {
            ordered_pairs += a.x < b.x;
        }
    });
    EXPECT_EQ(ordered_pairs, 70 * 69 / 2);
}

TEST_P(Loops, TwoIteratorsMayEndInEitherOrder) {
    const Ids ids = spawn_movers(world, 3);
    const auto query = world.query<const Position>();
    auto first = query.begin();
    auto second = query.begin();
    for (const Entity entity : ids) {
        EXPECT_EQ(std::get<0>(*first), entity);
        ++first;
    }
    EXPECT_ERROR(Errc::iterating, world.destroy(ids[0]));
    auto moved = std::move(second);
    while (moved != query.end()) {
        ++moved;
    }
    EXPECT_TRUE(world.destroy(ids[0]));
}

TEST_P(Loops, ACallbackMayDropTheLastHandleToItsQuery) {
    spawn_movers(world, many);
    auto query = world.query<Position>();
    int calls = 0;
    query.each([&](Position&) {
        query = {};
        ++calls;
    });
    EXPECT_EQ(calls, many);
    EXPECT_ERROR(Errc::detached, query.count());
}

TEST_P(Loops, SeeWhatACallbackWroteByIdToALaterRow) {
    const Ids ids = spawn_movers(world, 300);
    Position* next[300] = {};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        next[i] = &world.get_mut<Position>(ids[(i + 1) % ids.size()]);
    }
    world.query<Position>().each([&next](Position& p) { next[p.x]->y = p.y + 1; });
    EXPECT_EQ(world.get<Position>(ids.back()).y, 299);
}

TEST_P(Loops, VectorAndScalarGiveTheSameBits) {
    struct Body {
        float x;
        float v;
    };
    const auto simulate = [](Loop loop) {
        World simulated({.loop = loop});
        simulated.component<Body>({.storage = GetParam()});
        Ids ids;
        for (int i = 1; i <= 1001; ++i) {
            const auto n = static_cast<float>(i);
            append(ids, simulated.spawn(Body{n / 7, 3 / n}));
        }
        simulated.each([](Body& body) { body.x = body.x * 1.1F + body.v * body.x; });
        std::vector<std::uint32_t> bits;
        bits.reserve(ids.size());
        for (const Entity entity : ids) {
            bits.push_back(std::bit_cast<std::uint32_t>(simulated.get<Body>(entity).x));
        }
        return bits;
    };
    EXPECT_TRUE(simulate(Loop::vector) == simulate(Loop::scalar));
    EXPECT_EQ(World({.loop = Loop::scalar}).loop(), Loop::scalar);
}

} // namespace
} // namespace varve::test
