#include <cstddef>
#include <type_traits>
#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

enum class Mood : short { calm, angry };

STORAGE_SUITE(Verbs);

TEST_P(Verbs, SpawnGivesExactlyItsValuesInAnyOrder) {
    for (int i = 0; i < 20; ++i) {
        const Entity a = world.spawn(Position{i, 2}, Velocity{3}, Frozen{});
        const Entity b = world.spawn(Frozen{}, Velocity{4}, Position{5, i});
        EXPECT_EQ(world.get<Position>(a).x, i);
        EXPECT_EQ(world.get<Velocity>(a).x, 3);
        EXPECT_EQ(world.get<Position>(b).y, i);
        EXPECT_EQ(world.get<Velocity>(b).x, 4);
        EXPECT_TRUE(world.has<Frozen>(a) && !world.has<Health>(a));
    }
}

TEST_P(Verbs, GetAndItsVariantsReachOneValue) {
    const Entity entity = world.spawn(Position{1, 2});
    static_assert(std::is_same_v<decltype(world.get<Position>(entity)), const Position&>);
    world.get_mut<Position>(entity).x = 5;
    world.try_get_mut<Position>(entity)->y = 6;
    const Position& position = std::as_const(world).get<Position>(entity);
    EXPECT_EQ(world.try_get<Position>(entity), &position);
    EXPECT_EQ(position.x, 5);
    EXPECT_EQ(position.y, 6);
}

TEST_P(Verbs, AnAbsentComponentIsNullToAskForAndAnErrorToNeed) {
    world.spawn(Health{1});
    const Entity entity = world.spawn(Position{});
    EXPECT_FALSE(world.has<Health>(entity) || world.enabled<Health>(entity));
    EXPECT_FALSE(world.try_get<Health>(entity) || world.try_get_mut<Health>(entity));
    EXPECT_REFUSED(world, Errc::missing_component, world.get<Health>(entity));
    EXPECT_REFUSED(world, Errc::missing_component, world.get_mut<Health>(entity));
    EXPECT_REFUSED(world, Errc::missing_component, world.assign(entity, Health{}));
    EXPECT_REFUSED(world, Errc::missing_component, world.assign(entity, Name{}));
    EXPECT_REFUSED(world, Errc::missing_component, world.disable<Health>(entity));
    EXPECT_REFUSED(world, Errc::missing_component, world.enable<Health>(entity));
}

TEST_P(Verbs, SetAddsOrOverwritesAndKeepsTheRest) {
    const Entity entity = world.spawn(Position{1, 2}, Name{long_text()});
    world.set(entity, Health{10});
    EXPECT_EQ(world.get<Health>(entity).hp, 10);
    world.set(entity, Health{20});
    EXPECT_EQ(world.get<Health>(entity).hp, 20);
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    EXPECT_EQ(world.get<Name>(entity).text, long_text());
}

TEST_P(Verbs, SpawnAndSetCopyFromAnLvalue) {
    Name name{long_text()};
    const Entity entity = world.spawn(name);
    world.set(entity, name);
    world.assign(entity, name);
    EXPECT_EQ(name.text, long_text());
    EXPECT_EQ(world.get<Name>(entity).text, long_text());
}

TEST_P(Verbs, AssignOverwritesInPlace) {
    const Entity entity = world.spawn(Health{1}, Name{"old"});
    const Health& health = world.get<Health>(entity);
    const Name& name = world.get<Name>(entity);
    world.assign(entity, Health{2});
    world.assign(entity, Name{long_text()});
    EXPECT_EQ(health.hp, 2);
    EXPECT_EQ(name.text, long_text());
}

TEST_P(Verbs, AddValueInitialisesOrKeepsWhatIsThere) {
    world.destroy(world.spawn(Health{99}));
    const Entity entity = world.spawn();
    world.add<Health>(entity);
    world.add<Mass>(entity);
    EXPECT_EQ(world.get<Health>(entity).hp, 0);
    EXPECT_EQ(world.get<Mass>(entity).kg, 70);
    world.assign(entity, Mass{5});
    world.add<Mass>(entity);
    EXPECT_EQ(world.get<Mass>(entity).kg, 5);
}

TEST_P(Verbs, EmplaceBuildsFromArgumentsAndOverwrites) {
    const Entity entity = world.spawn();
    world.emplace<Name>(entity, "Ada");
    world.emplace<Position>(entity, 1, 2);
    world.emplace<Counted>(entity, 3);
    world.emplace<Counted>(entity, 4);
    EXPECT_EQ(world.get<Name>(entity).text, "Ada");
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    EXPECT_EQ(world.get<Counted>(entity).value(), 4);
}

TEST_P(Verbs, RemoveSaysWhetherThereWasAnythingToRemove) {
    const Entity entity = world.spawn(Position{1, 2}, Frozen{});
    EXPECT_TRUE(world.remove<Frozen>(entity));
    EXPECT_FALSE(world.remove<Frozen>(entity));
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    EXPECT_TRUE(world.remove<Position>(entity));
    EXPECT_FALSE(world.has<Position>(entity));
    EXPECT_TRUE(world.alive(entity));
}

TEST_P(Verbs, ClearReachesEveryEntityEvenHiddenOnes) {
    const Ids ids = {world.spawn(Health{}), world.spawn(Health{}, Velocity{4}),
                     world.spawn(Health{}, Disabled{}), world.spawn(Health{}, Prefab{})};
    world.spawn(Velocity{});
    world.disable<Health>(ids[0]);
    EXPECT_EQ(world.clear<Health>(), 4U);
    for (const Entity entity : ids) {
        EXPECT_TRUE(world.alive(entity) && !world.has<Health>(entity));
    }
    EXPECT_EQ(world.get<Velocity>(ids[1]).x, 4);
    EXPECT_EQ(world.clear<Health>(), 0U);
}

TEST_P(Verbs, ChangesToSomeEntitiesLeaveTheOthersTheirValues) {
    const Ids ids = spawn_movers(world, many);
    for (const Entity entity : shuffled(every_nth(ids, 2))) {
        world.add<Enemy>(entity);
    }
    for (const Entity entity : shuffled(every_nth(ids, 3))) {
        world.remove<Position>(entity);
    }
    for (const Entity entity : shuffled(every_nth(ids, 5))) {
        world.destroy(entity);
    }
    for (int i = 0; i < many; ++i) {
        const Entity entity = ids[static_cast<std::size_t>(i)];
        const Position* position = world.try_get<Position>(entity);
        const Velocity* velocity = world.try_get<Velocity>(entity);
        ASSERT_EQ(position ? position->x : -1, i % 3 != 0 && i % 5 != 0 ? i : -1);
        ASSERT_EQ(velocity ? velocity->x : -1, i % 5 != 0 ? i : -1);
    }
}

TEST_P(Verbs, AnEnumIsAComponent) {
    world.component<Mood>({.storage = GetParam()});
    EXPECT_EQ(world.get<Mood>(world.spawn(Mood::angry)), Mood::angry);
}

TEST_P(Verbs, ComponentsListsIdsAndValuesDisabledOnesIncluded) {
    const Entity entity = world.spawn(Position{1, 2}, Velocity{3}, Frozen{});
    world.disable<Position>(entity);
    int with_values = 0;
    for (const ComponentValue component : world.components(entity)) {
        EXPECT_TRUE(world.has(entity, component.id));
        with_values += component.id == world.component<Position>() &&
                       component.value == world.try_get<Position>(entity);
        with_values += component.id == world.component<Velocity>() &&
                       component.value == world.try_get<Velocity>(entity);
    }
    EXPECT_EQ(with_values, 2);
    EXPECT_EQ(world.components(entity).size(), 3U);
}

TEST_P(Verbs, ADisabledComponentKeepsItsValueAndPlace) {
    const Entity entity = world.spawn(Health{5});
    const Health* place = world.try_get<Health>(entity);
    world.disable<Health>(entity);
    world.disable<Health>(entity);
    EXPECT_FALSE(world.enabled<Health>(entity));
    EXPECT_TRUE(world.has<Health>(entity));
    EXPECT_EQ(&world.get<Health>(entity), place);
    world.enable<Health>(entity);
    EXPECT_TRUE(world.enabled<Health>(entity));
    EXPECT_EQ(place->hp, 5);
}

TEST_P(Verbs, SetAddAndEmplaceEnableButAssignAndGetMutDoNot) {
    const Entity entity = world.spawn(Health{}, Mass{}, Position{}, Name{});
    world.disable<Health>(entity);
    world.disable<Mass>(entity);
    world.disable<Position>(entity);
    world.disable<Name>(entity);

    world.assign(entity, Health{1});
    world.assign(entity, Name{"new"});
    world.get_mut<Mass>(entity).kg = 1;
    EXPECT_FALSE(world.enabled<Health>(entity) || world.enabled<Name>(entity));
    EXPECT_FALSE(world.enabled<Mass>(entity));

    world.set(entity, Health{2});
    world.add<Mass>(entity);
    world.emplace<Position>(entity, 1, 2);
    EXPECT_TRUE(world.enabled<Health>(entity));
    EXPECT_TRUE(world.enabled<Mass>(entity));
    EXPECT_TRUE(world.enabled<Position>(entity));
}

TEST_P(Verbs, EnabledBitsFollowTheirEntitiesThroughMoves) {
    const Ids ids = spawn_movers(world, 300);
    for (const Entity entity : every_nth(ids, 2)) {
        world.disable<Position>(entity);
    }
    for (const Entity entity : every_nth(ids, 3)) {
        world.add<Enemy>(entity);
    }
    for (const Entity entity : every_nth(ids, 7)) {
        world.destroy(entity);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.enabled<Position>(ids[i]), i % 2 != 0 && i % 7 != 0) << i;
    }
}

TEST_P(Verbs, AHandleChainsThem) {
    const Entity entity = world[world.spawn()]
                              .set(Health{1})
                              .add<Frozen>()
                              .add<Mass>()
                              .emplace<Name>("Ada")
                              .assign(Health{2})
                              .remove<Mass>()
                              .disable<Name>()
                              .disable<Frozen>()
                              .enable<Frozen>();
    Handle handle = world[entity];
    handle.get_mut<Health>().hp += 1;
    handle.try_get_mut<Health>()->hp += 1;
    EXPECT_EQ(handle.id(), entity);
    EXPECT_EQ(handle.get<Health>().hp, 4);
    EXPECT_EQ(handle.ref<Name>().try_get(), handle.try_get<Name>());
    EXPECT_TRUE(handle.enabled<Frozen>() && !handle.enabled<Name>() && !handle.has<Mass>());
    EXPECT_EQ(handle.components().size(), 3U);
    EXPECT_TRUE(handle.destroy());
    EXPECT_FALSE(handle.alive());
}

TEST_P(Verbs, SetAndAssignTakeAnLvalueWhenTheTypeIsNamed) {
    const Ids ids = spawn_movers(world, 4);
    Name name{long_text()};
    world.set<Name>(ids[0], name);
    world[ids[1]].set<Name>(name);
    Commands commands(world);
    commands.set<Name>(ids[2], name);
    commands.apply();
    world.set<Name>(ids[3], {"braced"});
    world.assign<Name>(ids[3], name);
    EXPECT_EQ(name.text, long_text());
    for (const Entity entity : ids) {
        EXPECT_EQ(world.get<Name>(entity).text, long_text());
    }
}

} // namespace
} // namespace varve::test
