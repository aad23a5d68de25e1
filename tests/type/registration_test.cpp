#include <string>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Registration = WorldTest;

TEST_F(Registration, HappensOnFirstUseWithTableStorage) {
    world.spawn(Position{});
    const ComponentId id = world.find_component<Position>();
    ASSERT_TRUE(id);
    EXPECT_EQ(world.component<Position>(), id);
    EXPECT_EQ(world.component<const Position>(), id);
    const ComponentInfo info = world.info(id);
    EXPECT_EQ(info.name, "varve::test::Position");
    EXPECT_EQ(info.size, sizeof(Position));
    EXPECT_EQ(info.alignment, alignof(Position));
    EXPECT_EQ(info.storage, Storage::table);
    EXPECT_EQ(world.info(world.component<Frozen>()).size, 0U);
}

TEST_F(Registration, NeverHappensOnARead) {
    const Entity entity = world.spawn();
    EXPECT_FALSE(world.has<Health>(entity) || world.enabled<Health>(entity));
    EXPECT_FALSE(world.try_get<Health>(entity) || world.try_resource<Health>());
    EXPECT_FALSE(world.ref<Health>(entity).try_get());
    EXPECT_EQ(world.count<Health>() + visited(world.query<const Health>()).size(), 0U);
    EXPECT_FALSE(world.find_component<Health>());
    EXPECT_TRUE(world.component<Health>({.storage = Storage::sparse}));
}

TEST_F(Registration, NeverHappensInACallRefusedForADeadId) {
    const Ids ids = {world.spawn(), reuse_a_slot(world).stale};
    EXPECT_ERROR(Errc::dead_entity, world.set(ids[1], Health{}));
    EXPECT_ERROR(Errc::dead_entity, world.add<Health>(ids[1]));
    EXPECT_ERROR(Errc::dead_entity, world.emplace<Health>(ids[1], 1));
    EXPECT_ERROR(Errc::dead_entity, world.set_batch(ids, Health{}));
    EXPECT_FALSE(world.find_component<Health>());
    EXPECT_TRUE(world.component<Health>({.storage = Storage::sparse}));
}

TEST_F(Registration, NeverHappensInACallRefusedForAnIteration) {
    const Ids ids = spawn_movers(world, 1);
    world.each([&](const Position&) {
        EXPECT_ERROR(Errc::iterating, world.set(ids[0], Health{}));
        EXPECT_ERROR(Errc::iterating, world.add<Health>(ids[0]));
        EXPECT_ERROR(Errc::iterating, world.emplace<Health>(ids[0], 1));
        EXPECT_ERROR(Errc::iterating, world.set_batch(ids, Health{}));
    });
    EXPECT_FALSE(world.find_component<Health>());
    EXPECT_TRUE(world.component<Health>({.storage = Storage::sparse}));
}

TEST_F(Registration, KeepsItsOptionsAndItsOwnCopyOfTheName) {
    const ComponentId id =
        world.component<Health>({.name = long_text(), .storage = Storage::sparse});
    EXPECT_EQ(world.info(id).name, long_text());
    EXPECT_EQ(world.info(id).storage, Storage::sparse);
    EXPECT_EQ(world.find_component(long_text()), id);
    EXPECT_FALSE(world.find_component("Nothing"));
}

TEST_F(Registration, CanBeRepeatedOnlyWithTheSameOptions) {
    const ComponentOptions options{.name = "Health", .storage = Storage::sparse};
    const ComponentId id = world.component<Health>(options);
    EXPECT_EQ(world.component<Health>(options), id);
    EXPECT_EQ(world.component<Health>(), id);
    EXPECT_ERROR(Errc::invalid_component, world.component<Health>({.name = "Health"}));
    EXPECT_ERROR(Errc::invalid_component,
                 world.component<Health>({.name = "Life", .storage = Storage::sparse}));
}

TEST_F(Registration, CannotChangeTheStorageAfterFirstUse) {
    world.spawn(Health{});
    const std::string message = EXPECT_ERROR(Errc::invalid_component,
                                             world.component<Health>({.storage = Storage::sparse}));
    EXPECT_TRUE(mentions(message, {"Health", "before"}));
}

TEST_F(Registration, RefusesANameThatIsTaken) {
    world.component<Health>({.name = "Taken"});
    EXPECT_ERROR(Errc::invalid_component, world.component<Mass>({.name = "Taken"}));
    EXPECT_ERROR(Errc::invalid_component, world.component({.name = "Taken", .size = 64}));
    EXPECT_FALSE(world.find_component<Mass>());
}

TEST_F(Registration, GivesIdsThatAreLocalToAWorld) {
    World other;
    const ComponentId health = world.component<Health>();
    const ComponentId mass = world.component<Mass>();
    EXPECT_EQ(mass.index(), health.index() + 1);
    EXPECT_EQ(other.component<Mass>().index(), health.index());
    EXPECT_ERROR(Errc::invalid_component, other.info(health));
    EXPECT_ERROR(Errc::invalid_component, other.info(mass));
}

TEST_F(Registration, InTheSameOrderGivesIdsThatBothWorldsAccept) {
    World other;
    other.component<Health>();
    EXPECT_TRUE(other.has(other.spawn(Health{}), world.component<Health>()));
}

TEST_F(Registration, KeepsTypesThatShareANameApart) {
    const Entity entity = world.spawn();
    ComponentId first;
    {
        struct Twin {
            int value;
        };
        world.set(entity, Twin{1});
        first = world.component<Twin>();
    }
    struct Twin {
        int value;
    };
    EXPECT_FALSE(world.has<Twin>(entity));
    world.set(entity, Twin{2});
    EXPECT_NE(world.component<Twin>(), first);
    EXPECT_EQ(*static_cast<const int*>(world.get(entity, first)), 1);
    EXPECT_EQ(world.get<Twin>(entity).value, 2);
    EXPECT_ERROR(Errc::invalid_component, world.find_component(world.info(first).name));
}

TEST_F(Registration, AnImmovableTypeMustBeRegisteredAsStableFirst) {
    const Entity entity = world.spawn();
    const std::string message =
        EXPECT_REFUSED(world, Errc::invalid_component, world.emplace<Pinned>(entity, 1));
    EXPECT_TRUE(mentions(message, {"Pinned", "stable"}));
    for (const Storage storage : {Storage::table, Storage::interleaved, Storage::sparse}) {
        EXPECT_ERROR(Errc::invalid_component, world.component<Pinned>({.storage = storage}));
    }
    world.component<Pinned>({.storage = Storage::stable});
    world.emplace<Pinned>(entity, 2);
    EXPECT_EQ(world.get<Pinned>(entity).value, 2);
}

} // namespace
} // namespace varve::test
