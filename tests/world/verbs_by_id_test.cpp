#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

int hp_at(const void* value) {
    return static_cast<const Health*>(value)->hp;
}

STORAGE_SUITE(VerbsById);

TEST_P(VerbsById, SpawnCopiesValuesAndTakesNullForADefault) {
    const Name name{long_text()};
    const ComponentValue values[] = {{world.component<Name>(), &name},
                                     {world.component<Mass>(), nullptr},
                                     {world.component<Frozen>(), nullptr}};
    const Entity entity = world.spawn(values);
    EXPECT_EQ(world.get<Name>(entity).text, long_text());
    EXPECT_EQ(name.text, long_text());
    EXPECT_EQ(world.get<Mass>(entity).kg, 70);
    EXPECT_TRUE(world.enabled<Mass>(entity) && world.has<Frozen>(entity));
}

TEST_P(VerbsById, SpawnRefusesAComponentGivenTwice) {
    const std::vector<ComponentValue> values(2, {world.component<Counted>(), nullptr});
    Ids ids(3);
    EXPECT_REFUSED(world, Errc::invalid_batch, world.spawn(values));
    EXPECT_REFUSED(world, Errc::invalid_batch, world.spawn_batch(ids, values));
}

TEST_P(VerbsById, ComponentsAndSpawnTogetherCloneAnEntity) {
    const Entity original = world.spawn(Name{long_text()}, Velocity{3}, Frozen{});
    const ComponentList list = world.components(original);
    std::vector<ComponentValue> values;
    for (const ComponentValue value : list) {
        values.push_back(value);
    }
    const Entity clone = world.spawn(values);
    EXPECT_EQ(world.get<Name>(clone).text, long_text());
    EXPECT_EQ(world.get<Velocity>(clone).x, 3);
    EXPECT_TRUE(world.has<Frozen>(clone));
}

TEST_P(VerbsById, ReachTheSameValuesAsTheTypedVerbs) {
    const ComponentId id = world.component<Health>();
    const Entity entity = world.spawn(Health{1});
    const void* value = world.try_get<Health>(entity);
    EXPECT_TRUE(world.has(entity, id));
    EXPECT_TRUE(world.get(entity, id) == value && world.try_get(entity, id) == value);
    EXPECT_TRUE(world.get_mut(entity, id) == value && world.try_get_mut(entity, id) == value);
}

TEST_P(VerbsById, AddSetAssignAndRemoveMeanTheSame) {
    const ComponentId id = world.component<Health>();
    const Entity entity = world.spawn();
    const Health one{1};
    const Health two{2};
    EXPECT_REFUSED(world, Errc::missing_component, world.assign(entity, id, &one));
    EXPECT_REFUSED(world, Errc::missing_component, world.get(entity, id));
    EXPECT_REFUSED(world, Errc::missing_component, world.disable(entity, id));

    world.set(entity, id, &one);
    world.add(entity, id);
    EXPECT_EQ(hp_at(world.get(entity, id)), 1);
    world.assign(entity, id, &two);
    EXPECT_EQ(hp_at(world.get(entity, id)), 2);
    EXPECT_TRUE(world.remove(entity, id));
    EXPECT_FALSE(world.remove(entity, id));
    world.add(entity, id);
    EXPECT_EQ(hp_at(world.get(entity, id)), 0);
    EXPECT_EQ(world.clear(id), 1U);
    EXPECT_FALSE(world.has(entity, id));
}

TEST_P(VerbsById, TogglesMeanTheSame) {
    const ComponentId id = world.component<Health>();
    const Entity entity = world.spawn(Health{});
    const Health value{1};
    world.disable(entity, id);
    world.assign(entity, id, &value);
    EXPECT_FALSE(world.enabled(entity, id));
    world.enable(entity, id);
    EXPECT_TRUE(world.enabled(entity, id));
    world.disable(entity, id);
    world.set(entity, id, &value);
    EXPECT_TRUE(world.enabled<Health>(entity));
}

TEST_P(VerbsById, RefuseToCopyWhatCannotBeCopied) {
    const ComponentId id = world.component<Owned>();
    const Entity entity = world.spawn();
    const Owned value{};
    EXPECT_REFUSED(world, Errc::invalid_component, world.set(entity, id, &value));
    world.add(entity, id);
    EXPECT_REFUSED(world, Errc::invalid_component, world.assign(entity, id, &value));
}

TEST_P(VerbsById, RefuseADefaultOfATypeThatHasNone) {
    struct Needy {
        explicit Needy(int initial) : value(initial) {}
        int value;
    };
    const ComponentId id = world.component<Needy>({.storage = GetParam()});
    const Entity entity = world.spawn();
    EXPECT_REFUSED(world, Errc::invalid_component, world.add(entity, id));
}

TEST_P(VerbsById, RefuseANullIdOrOneFromAnotherWorld) {
    World other;
    const Entity entity = world.spawn(Position{});
    const Position value;
    for (const ComponentId id : {ComponentId{}, other.component<Velocity>()}) {
        const ComponentValue values[] = {{id, &value}};
        EXPECT_ERROR(Errc::invalid_component, world.has(entity, id));
        EXPECT_ERROR(Errc::invalid_component, world.try_get(entity, id));
        EXPECT_ERROR(Errc::invalid_component, world.info(id));
        EXPECT_ERROR(Errc::invalid_component, world.query({{id, Use::read}}));
        EXPECT_ERROR(Errc::invalid_component, world.set_resource(id, &value));
        EXPECT_REFUSED(world, Errc::invalid_component, world.spawn(values));
        EXPECT_REFUSED(world, Errc::invalid_component, world.set(entity, id, &value));
        EXPECT_REFUSED(world, Errc::invalid_component, world.remove(entity, id));
        EXPECT_REFUSED(world, Errc::invalid_component, world.clear(id));
    }
}

TEST_P(VerbsById, BatchesMeanTheSame) {
    const ComponentId id = world.component<Health>();
    const Health healths[] = {{1}, {2}, {3}};
    const ComponentValue shared[] = {{id, &healths[1]}};
    const ComponentColumn columns[] = {{id, healths, 3}};
    Ids same(3);
    Ids different(3);

    world.spawn_batch(same, shared);
    world.spawn_columns(different, columns);
    EXPECT_EQ(world.get<Health>(same[2]).hp, 2);
    EXPECT_EQ(world.get<Health>(different[2]).hp, 3);
    world.set_batch(same, columns[0]);
    EXPECT_EQ(world.get<Health>(same[0]).hp, 1);
    EXPECT_EQ(world.remove_batch(different, id), 3U);
    EXPECT_EQ(world.count<Health>(), 3U);

    same.pop_back();
    EXPECT_REFUSED(world, Errc::invalid_batch, world.spawn_columns(same, columns));
    EXPECT_REFUSED(world, Errc::invalid_batch, world.set_batch(same, columns[0]));
}

TEST_P(VerbsById, AHandleChainsThem) {
    const ComponentId health = world.component<Health>();
    const ComponentId frozen = world.component<Frozen>();
    const Health one{1};
    const Health two{2};
    Handle handle = world[world.spawn()];
    handle.set(health, &one).assign(health, &two).add(frozen).disable(health);
    EXPECT_TRUE(handle.has(frozen) && !handle.enabled(health));
    EXPECT_EQ(hp_at(handle.get(health)), 2);
    EXPECT_TRUE(handle.get_mut(health) == handle.try_get(health) && handle.try_get_mut(health));
    handle.enable(health).remove(frozen);
    EXPECT_TRUE(!handle.has(frozen) && handle.enabled(health));
}

} // namespace
} // namespace varve::test
