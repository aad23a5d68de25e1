#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

std::vector<Health> counting(int count) {
    std::vector<Health> values;
    values.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
        values.push_back({i});
    }
    return values;
}

STORAGE_SUITE(Batches);

TEST_P(Batches, WithoutValuesSpawnBareIds) {
    Ids ids(many);
    world.spawn_batch(ids);
    EXPECT_EQ(matches(world.query<>()), ids);
    EXPECT_TRUE(world.components(ids.back()).empty());
}

TEST_P(Batches, SpawnCopiesOfSharedValues) {
    world.spawn(Health{1}, Name{}, Frozen{});
    Ids ids(many);
    world.spawn_batch(ids, Health{9}, Name{long_text()}, Frozen{});
    for (const Entity entity : ids) {
        ASSERT_EQ(world.get<Health>(entity).hp, 9);
        ASSERT_EQ(world.get<Name>(entity).text, long_text());
        ASSERT_TRUE(world.enabled<Frozen>(entity));
    }
}

TEST_P(Batches, GiveTheIdsThatSingleSpawnsWould) {
    World twin;
    for (World* one : {&world, &twin}) {
        one->destroy_batch(shuffled(every_nth(spawn_movers(*one, 300), 3)));
    }
    Ids ids(200);
    world.spawn_batch(ids, Position{});
    EXPECT_EQ(ids, spawn_movers(twin, 200));
}

TEST_P(Batches, SpawnOneRowFromEachElementOfTheColumns) {
    const std::vector<Health> healths = counting(many);
    std::vector<Name> names(many, Name{long_text()});
    Ids ids(many);
    world.spawn_columns(ids, healths, names);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.get<Health>(ids[i]).hp, healths[i].hp);
        ASSERT_EQ(world.get<Name>(ids[i]).text, long_text());
    }
    EXPECT_EQ(names.back().text, long_text());
}

TEST_P(Batches, TakeAnythingWithDataAndSizeAsAColumn) {
    const std::array<Health, 2> healths{{{1}, {2}}};
    const Mass masses[] = {{3}, {4}};
    std::array<Entity, 2> ids;
    world.spawn_columns(ids, healths, std::span(masses), std::vector<Frozen>(2));
    EXPECT_EQ(world.get<Health>(ids[1]).hp, 2);
    EXPECT_EQ(world.get<Mass>(ids[1]).kg, 4);
    EXPECT_TRUE(world.has<Frozen>(ids[1]));
}

TEST_P(Batches, MoveOutOfAColumnThatCannotBeCopied) {
    std::vector<Owned> values(2);
    values[1].value = std::make_unique<int>(5);
    Ids ids(2);
    world.spawn_columns(ids, values);
    EXPECT_EQ(*world.get<Owned>(ids[1]).value, 5);
    values[0].value = std::make_unique<int>(6);
    world.set_batch(ids, values);
    EXPECT_EQ(*world.get<Owned>(ids[0]).value, 6);
}

TEST_P(Batches, RefuseUnequalLengths) {
    Ids ids = spawn_movers(world, 3);
    const Ids before = ids;
    for (const int length : {0, 2, 4}) {
        const std::vector<Health> wrong = counting(length);
        EXPECT_REFUSED(world, Errc::invalid_batch,
                       world.spawn_columns(ids, std::vector<Counted>(3), wrong));
        EXPECT_REFUSED(world, Errc::invalid_batch, world.set_batch(before, wrong));
    }
}

TEST_P(Batches, OfNothingDoNothing) {
    Ids none;
    world.spawn_batch(none, Position{});
    world.spawn_columns(none, counting(0));
    world.set_batch(none, counting(0));
    EXPECT_EQ(world.remove_batch<Position>(none), 0U);
    EXPECT_EQ(world.destroy_batch(none), 0U);
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(Batches, SetAddsOverwritesAndEnablesInAnyOrderAcrossTables) {
    const Ids movers = spawn_movers(world, many);
    world.set_batch(every_nth(movers, 2), Enemy{});
    world.set_batch(every_nth(movers, 3), Health{-1});
    world.disable<Health>(movers[3]);

    const Ids ids = shuffled(movers);
    world.set_batch(ids, counting(many));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.get<Health>(ids[i]).hp, static_cast<int>(i));
        ASSERT_EQ(world.get<Position>(movers[i]).x, static_cast<int>(i));
        ASSERT_EQ(world.has<Enemy>(movers[i]), i % 2 == 0);
    }
    EXPECT_EQ(world.count<Health>(), ids.size());
}

TEST_P(Batches, SetLetsTheLastValueWinForARepeatedId) {
    const Entity bare = world.spawn();
    const Entity holder = world.spawn(Counted(0));
    {
        const std::vector<Counted> values = {Counted(1), Counted(2), Counted(3), Counted(4)};
        world.set_batch(Ids{bare, holder, bare, holder}, values);
    }
    EXPECT_EQ(world.get<Counted>(bare).value(), 3);
    EXPECT_EQ(world.get<Counted>(holder).value(), 4);
    EXPECT_EQ(world.count<Counted>(), 2U);
    EXPECT_EQ(Counted::live(), 2);
}

TEST_P(Batches, SetRefusesADeadIdBeforeItWritesAnything) {
    const Ids ids = {world.spawn(Health{7}), world.spawn(), reuse_a_slot(world).stale};
    EXPECT_REFUSED(world, Errc::dead_entity, world.set_batch(ids, counting(3)));
    EXPECT_REFUSED(world, Errc::dead_entity, world.set_batch(ids, Health{}));
}

TEST_P(Batches, SetDrainsAGeneratorUntilAnEmptyOptionalOrANullId) {
    const Ids ids = spawn_movers(world, 3);
    std::size_t next = 0;
    world.set_batch([&]() -> std::optional<std::pair<Entity, Health>> {
        if (next == 4) {
            return std::nullopt;
        }
        const std::size_t i = next++;
        return std::pair(ids[i % 3], Health{static_cast<int>(i)});
    });
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 3);
    EXPECT_EQ(world.get<Health>(ids[2]).hp, 2);

    next = 0;
    world.set_batch([&] { return std::pair(next < 2 ? ids[next++] : Entity{}, Mass{}); });
    EXPECT_EQ(matches(world.query<Mass>()), sorted({ids[0], ids[1]}));
}

TEST_P(Batches, AGeneratorOfReferencesOrPointersLeavesTheCallersValuesAlone) {
    const Ids ids = spawn_movers(world, 3);
    std::pair<Entity, Name> mine(ids[0], Name{long_text()});
    int calls = 0;
    const auto more = [&] { return calls++ % 2 == 0; };
    world.set_batch([&] { return more() ? &mine : nullptr; });
    using Borrowed = std::pair<Entity, Name&>;
    world.set_batch([&] { return Borrowed(more() ? ids[1] : Entity{}, mine.second); });
    world.set_batch(
        [&] { return more() ? std::optional(Borrowed(ids[2], mine.second)) : std::nullopt; });
    EXPECT_EQ(mine.second.text, long_text());
    for (const Entity entity : ids) {
        EXPECT_EQ(world.get<Name>(entity).text, long_text());
    }
}

TEST_P(Batches, AGeneratorThatYieldsADeadIdOrThrowsChangesNothing) {
    const Ids ids = {world.spawn(Counted(1)), reuse_a_slot(world).stale, Entity{}};
    std::size_t next = 0;
    const auto generate = [&] { return std::pair(ids[next++], Counted(2)); };
    EXPECT_REFUSED(world, Errc::dead_entity, world.set_batch(generate));
    next = 0;
    Counted::fail_after(1);
    EXPECT_ROLLED_BACK(world, world.set_batch(generate));
}

TEST_P(Batches, RemoveAndDestroySkipDeadAndRepeatedIds) {
    const ReusedSlot slot = reuse_a_slot(world);
    const Entity holder = world.spawn(Position{}, Counted(1));
    const Entity bare = world.spawn();
    const Ids ids = {holder, slot.stale, bare, Entity{}, holder, bare};
    EXPECT_EQ(world.remove_batch<Position>(ids), 1U);
    EXPECT_FALSE(world.has<Position>(holder));
    EXPECT_EQ(world.destroy_batch(ids), 2U);
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.get<Position>(slot.successor).x, 7);
}

TEST_P(Batches, RemoveAndDestroyInAnyOrderLeaveTheOthersIntact) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(every_nth(ids, 4), Counted(1));
    for (const Entity entity : every_nth(ids, 5)) {
        world.disable<Velocity>(entity);
    }
    world.remove_batch<Position>(shuffled(every_nth(ids, 2)));
    world.destroy_batch(shuffled(every_nth(ids, 3)));
    for (int i = 0; i < many; ++i) {
        const Entity entity = ids[static_cast<std::size_t>(i)];
        const Position* position = world.try_get<Position>(entity);
        const Velocity* velocity = world.try_get<Velocity>(entity);
        ASSERT_EQ(position ? position->x : -1, i % 2 != 0 && i % 3 != 0 ? i : -1);
        ASSERT_EQ(velocity ? velocity->x : -1, i % 3 != 0 ? i : -1);
        ASSERT_EQ(world.enabled<Velocity>(entity), i % 3 != 0 && i % 5 != 0);
    }
    EXPECT_EQ(world.count<Counted>(), static_cast<std::size_t>(Counted::live()));
}

TEST_P(Batches, AWholeTableCanMoveAndDieAtOnce) {
    const Ids ids = spawn_movers(world, many);
    world.disable<Position>(ids[70]);
    world.set_batch(ids, Counted(1));
    EXPECT_EQ(world.remove_batch<Velocity>(ids), ids.size());
    EXPECT_EQ(world.get<Position>(ids.back()).x, many - 1);
    EXPECT_FALSE(world.enabled<Position>(ids[70]));
    EXPECT_EQ(world.destroy_batch(ids), ids.size());
    EXPECT_EQ(Counted::live(), 0);
}

} // namespace
} // namespace varve::test
