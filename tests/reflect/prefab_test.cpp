#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <varve/history.hpp>

#include "fixture.hpp"
#include "support/fixtures.hpp"

namespace varve::test::prefab_test {
namespace {

using game::Crew;
using game::Follows;

struct Friends {
    std::map<std::string, Entity> by_name;
};
VARVE_REFLECT(Friends, "Friends", by_name);

enum class Path : std::uint8_t { direct, observed, commands };

class DeclaredEntities : public WorldTest, public testing::WithParamInterface<Path> {
protected:
    DeclaredEntities() { world[gun].attach(ship).set_name("gun"); }

    std::vector<Entity> instantiate() {
        std::vector<Entity> roots(3);
        if (GetParam() == Path::commands) {
            commands.instantiate(ship, roots);
            commands.apply();
            return roots;
        }
        Observer watch;
        if (GetParam() == Path::observed) {
            watch = world.on_add<Follows>([this](Entity, const Follows& follows) {
                EXPECT_FALSE(world.has<Prefab>(follows.leader));
            });
        }
        world.prefabs().instantiate(ship, roots);
        return roots;
    }

    Entity gun_of(Entity root) { return world.names().find(root, "gun"); }

    Entity outsider = world.spawn();
    Entity ship = world.spawn(Prefab{});
    Entity gun = world.spawn();
    Commands commands{world};
};

INSTANTIATE_TEST_SUITE_P(, DeclaredEntities,
                         testing::Values(Path::direct, Path::observed, Path::commands));

TEST_P(DeclaredEntities, PointIntoEachInstanceInPlainValuesAndPairs) {
    world.component<Follows>({.storage = Storage::sparse, .entity_fields = {&Follows::leader}});
    world.set(ship, Follows{gun});
    world.set(gun, Follows{outsider});
    const Type aim = Type::structure("Aim", {{"at", Type::array(Type::of<Entity>(), 2)}});
    const ComponentId id = world.component(aim.component());
    const Entity targets[] = {gun, ship};
    world.set(gun, id, targets);
    world.relations().set(gun, id, outsider, targets);

    for (const Entity root : instantiate()) {
        const Entity own = gun_of(root);
        EXPECT_EQ(world.get<Follows>(root).leader, own);
        EXPECT_EQ(world.get<Follows>(own).leader, outsider);
        for (const void* value :
             {world.get(own, id), world.relations().try_get(own, id, outsider)}) {
            EXPECT_EQ(ValueView(aim, value)["at"].as<std::vector<Entity>>(),
                      (std::vector{own, root}));
        }
    }
    EXPECT_EQ(world.get<Follows>(ship).leader, gun);
}

Crew crew_of(Entity root, Entity part, Entity outsider) {
    return {.members = {part, outsider, {}, root},
            .orders = {{part, {root}}, {outsider, {part}}},
            .captain = root,
            .guards = {{{part}, {outsider}}}};
}

TEST_P(DeclaredEntities, PointIntoEachInstanceInContainers) {
    world[ship].set(crew_of(ship, gun, outsider)).set(Friends{{{"gun", gun}}}).set(Follows{gun});
    world.relations().set(ship, gun, crew_of(ship, gun, outsider));
    for (const Entity root : instantiate()) {
        const std::string expected = json(crew_of(root, gun_of(root), outsider));
        EXPECT_EQ(json(world.get<Crew>(root)), expected);
        EXPECT_EQ(json(world.relations().get<Crew>(root, gun_of(root))), expected);
        EXPECT_EQ(world.get<Friends>(root).by_name.at("gun"), gun_of(root));
    }
}

TEST_P(DeclaredEntities, AFailureAtAnyCopyLeavesNoInstance) {
    world.set(ship, Follows{gun});
    world.emplace<game::Ledger>(ship);
    world.get_mut<game::Ledger>(ship).debts[gun];
    std::vector<Entity> roots;
    int failures = 0;
    while (roots.empty()) {
        Counted::fail_after(failures);
        try {
            roots = instantiate();
        } catch (const Counted::Failure&) {
            ++failures;
            commands.apply();
            ASSERT_EQ(world.size(), 3U);
            ASSERT_TRUE(is_valid(world));
        }
    }
    Counted::never_fail();
    EXPECT_GT(failures, 3) << "some must come after the three copies, while keys are replaced";
    EXPECT_TRUE(world.get<game::Ledger>(roots[2]).debts.contains(gun_of(roots[2])));
}

using DeclaredEntitiesOfHeirs = WorldTest;

TEST_F(DeclaredEntitiesOfHeirs, PointIntoVariantsAndIntoEntitiesThatInherit) {
    const Entity base = world.spawn(Prefab{});
    world.set(base, Crew{.captain = base});
    const Entity variant = world.prefabs().variant(base);
    const Entity heir = world.spawn();
    world.prefabs().inherit(heir, variant);
    EXPECT_EQ(world.get<Crew>(variant).captain, variant);
    EXPECT_EQ(world.get<Crew>(heir).captain, heir);
}

TEST_F(DeclaredEntitiesOfHeirs, CanBeInstantiatedDuringAnIteration) {
    const Entity base = world.spawn(Prefab{});
    world.set(base, Crew{.members = {base}});
    world.prefabs().instantiate(base);
    Entity made;
    world.each([&](const Crew&) { made = world.prefabs().instantiate(base); });
    EXPECT_EQ(world.count<Crew>(), 2U);
    EXPECT_EQ(world.get<Crew>(made).members, std::vector{made});
}

} // namespace
} // namespace varve::test::prefab_test
