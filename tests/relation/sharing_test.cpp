#include <span>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

struct Mesh {
    int id = 0;
};

class Sharing : public LinkTest {
protected:
    Sharing()
        : mesh(world.component<Mesh>(
              {.name = "Mesh", .storage = storage(), .on_instantiate = OnInstantiate::share})),
          prefab(world.spawn(Prefab{}, Mesh{1}, Position{})),
          instance(instantiate(prefab)) {}

    ComponentId mesh;
    Entity prefab;
    Entity instance;
};

INSTANTIATE_TEST_SUITE_P(, Sharing, testing::ValuesIn(every_way()), way_name);

TEST_P(Sharing, AKeptQueryLetsGoOfTheValueWhenTheBaseIsUnlinked) {
    const auto meshes = world.query<const Mesh>();
    int visits = 0;
    meshes.each([&](const Mesh&) { ++visits; });
    world.relations().remove<IsA>(instance, prefab);
    meshes.each([&](const Mesh&) { ++visits; });
    EXPECT_EQ(visits, 1);
}

TEST_P(Sharing, EveryInstanceReadsThePrefabsValueInPlace) {
    const Entity distant = instantiate(world.prefabs().variant(prefab));
    const Ref<Mesh> ref = world.ref<Mesh>(instance);
    EXPECT_EQ(ref.try_get(), &world.get<Mesh>(prefab));
    world.set(prefab, Mesh{2});
    world.add<Enemy>(prefab);
    for (const Entity entity : {instance, distant}) {
        EXPECT_TRUE(world.has<Mesh>(entity) && world.has(entity, mesh));
        EXPECT_FALSE(world.owns<Mesh>(entity) || world.owns(entity, mesh));
        EXPECT_EQ(&world.get<Mesh>(entity), &world.get<Mesh>(prefab));
        EXPECT_EQ(world.get(entity, mesh), &world.get<Mesh>(prefab));
    }
    EXPECT_EQ(ref.try_get(), &world.get<Mesh>(prefab));
}

TEST_P(Sharing, WritesTogglesAndRemovalsSeeOnlyAnOwnValue) {
    EXPECT_EQ(world.try_get_mut<Mesh>(instance), nullptr);
    EXPECT_TRUE(
        mentions(EXPECT_REFUSED(world, Errc::missing_component, world.get_mut<Mesh>(instance)),
                 {to_string(instance), "Mesh", "override"}));
    EXPECT_REFUSED(world, Errc::missing_component, world.assign(instance, Mesh{2}));
    EXPECT_REFUSED(world, Errc::missing_component, world.disable<Mesh>(instance));
    EXPECT_FALSE(world.remove<Mesh>(instance));
    EXPECT_EQ(world.query<Mesh>().count(), 0U);
    EXPECT_EQ(world.get<Mesh>(instance).id, 1);
}

TEST_P(Sharing, AnOverrideLastsUntilItIsRemoved) {
    const Entity other = instantiate(prefab);
    const Ref<Mesh> ref = world.ref<Mesh>(instance);
    EXPECT_EQ(ref.try_get()->id, 1);
    world.prefabs().override<Mesh>(instance).id += 10;
    world.prefabs().override<Mesh>(instance).id += 10;
    world.set(other, Mesh{3});
    EXPECT_EQ(ref.try_get()->id, 21);
    EXPECT_EQ(world.get<Mesh>(other).id, 3);
    EXPECT_EQ(world.get<Mesh>(prefab).id, 1);
    EXPECT_TRUE(world.remove<Mesh>(instance));
    EXPECT_EQ(ref.try_get()->id, 1);
    EXPECT_REFUSED(world, Errc::missing_component, world.prefabs().override<Mass>(instance));
}

TEST_P(Sharing, TheFirstBaseThatHasAValueSharesIt) {
    const Entity second = world.spawn(Prefab{}, Mesh{2});
    const Entity mixed = instantiate(world.prefabs().variant({prefab, second}));
    EXPECT_EQ(world.get<Mesh>(mixed).id, 1);
    world.remove<Mesh>(prefab);
    EXPECT_EQ(world.get<Mesh>(mixed).id, 2);
    destroy(second);
    EXPECT_EQ(world.try_get<Mesh>(mixed), nullptr);
}

TEST_P(Sharing, ConstTermsSeeTheSharedValue) {
    const auto needing = world.query<const Mesh>();
    const auto optional = world.query<const Position, Optional<const Mesh>>();
    const Entity sibling = instantiate(prefab);
    const Entity owner = instantiate(prefab);
    const Entity bare = world.spawn(Position{});
    world.set(owner, Mesh{100});

    int sum = 0;
    needing.each([&](const Mesh& value) { sum += value.id; });
    needing.each_span([&](std::span<const Mesh> values) {
        for (const Mesh& value : values) {
            sum += value.id;
        }
    });
    for (const auto [entity, position, value] : optional) {
        sum += value != nullptr ? value->id : 1000;
    }
    world.each([&](const Mesh& value) { sum += value.id; });
    EXPECT_EQ(sum, 4 * 102 + 1000);
    EXPECT_EQ(needing.get<Mesh>(sibling).id, 1);
    EXPECT_EQ(world.count<With<Mesh>>(), 3U);
    EXPECT_EQ(matches(world.query<Without<Mesh>>()), Ids{bare});

    world.disable<Mesh>(owner);
    EXPECT_EQ(matches(needing), (Ids{instance, sibling}));
    world.disable<Mesh>(prefab);
    EXPECT_EQ(needing.count(), 0U);
}

TEST_P(Sharing, AKeptQueryGroupsByTheValueThatEachEntitySees) {
    const Entity other = instantiate(world.spawn(Prefab{}, Mesh{2}));
    auto query = world.query<const Mesh>();
    EXPECT_EQ(matches(query), (Ids{instance, other}));
    query.group_by<Mesh>([](const Mesh& value) { return value.id; });
    world.set(prefab, Mesh{3});
    EXPECT_EQ(visited(query), (Ids{other, instance}));
}

TEST_P(Sharing, AValueThatAnIterationReadsCannotBeMoved) {
    world.query<const Mesh>().each([&](const Mesh& value) {
        EXPECT_REFUSED(world, Errc::iterating, world.remove<Mesh>(prefab));
        EXPECT_REFUSED(world, Errc::iterating, destroy(prefab));
        EXPECT_EQ(value.id, 1);
    });
}

TEST_P(Sharing, AnOwnCopyOfADisabledValueIsDisabled) {
    const Entity other = instantiate(prefab);
    world.disable<Mesh>(prefab);
    EXPECT_EQ(world.prefabs().override<Mesh>(instance).id, 1);
    Commands commands(world);
    commands.update<Mesh>(other, [](Mesh& own) { ++own.id; });
    commands.apply();
    EXPECT_EQ(world.get<Mesh>(other).id, 2);
    EXPECT_FALSE(world.enabled<Mesh>(instance));
    EXPECT_FALSE(world.enabled<Mesh>(other));
}

TEST_P(Sharing, AnIterationHoldsOnlyTheTablesThatLendItValues) {
    const Entity bystander = world.spawn(Mesh{2});
    world.each([&](const Mesh& shared, const Position&) {
        world.add<Enemy>(bystander);
        EXPECT_REFUSED(world, Errc::iterating, world.destroy(prefab));
        EXPECT_EQ(shared.id, 1);
    });
    EXPECT_TRUE(world.has<Enemy>(bystander));
}

} // namespace
} // namespace varve::test
