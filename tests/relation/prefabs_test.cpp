#include <cstddef>
#include <memory>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

LINK_SUITE(Instances);
using PrefabCalls = WorldTest;

struct Aim {
    Entity at;
    Entity backup;
    Entity unlisted;
};

struct Ship {
    Entity hull;
    Entity turret;
    Entity gun;
    Entity engine;
};

Ship ship_prefab(World& world) {
    Ship ship;
    ship.hull = world.spawn(Prefab{}, Health{100}, Name{long_text()});
    world.names().set(ship.hull, "ship");
    ship.turret = put_under(world, ship.hull, world.spawn(Position{1, 0}), "turret");
    ship.gun = put_under(world, ship.turret, world.spawn(Counted(2), Enemy{}), "gun");
    ship.engine = put_under(world, ship.hull, world.spawn(Position{3, 0}));
    return ship;
}

Ship parts_of(const World& world, Entity hull) {
    Ids parts = listed(world.hierarchy().descendants(hull));
    EXPECT_EQ(parts.size(), 3U);
    parts.resize(3);
    return {hull, parts[0], parts[1], parts[2]};
}

TEST_P(Instances, WhatIsAttachedUnderAPrefabBelongsToIt) {
    const Ids early = spawn_chain(world, 3);
    const Ids late = spawn_chain(world, 2);
    if (via() == Via::commands) {
        Commands commands(world);
        commands.add<Prefab>(early[1]);
        commands.apply();
    } else if (via() == Via::batch) {
        world.set_batch(Ids{early[1]}, Prefab{});
    } else {
        world.add<Prefab>(early[1]);
    }
    attach(late[0], early[2]);
    EXPECT_EQ(matches(world.query<const Position>()), Ids{early[0]});
    EXPECT_EQ((world.count<Position, Prefab>()), 4U);
}

TEST_P(Instances, AnInstanceCopiesTheValuesChildrenAndNamesButNotTheTag) {
    const Ship prefab = ship_prefab(world);
    world.disable<Position>(prefab.engine);
    const Ship ship = parts_of(world, instantiate(prefab.hull));
    EXPECT_EQ(world.get<Name>(ship.hull).text, long_text());
    EXPECT_EQ(world.get<Counted>(ship.gun).value(), 2);
    EXPECT_EQ(world.get<Position>(ship.engine).x, 3);
    EXPECT_EQ(matches(world.query<const Position>()), Ids{ship.turret});
    EXPECT_EQ(children_of(world, ship.hull), (Ids{ship.turret, ship.engine}));
    EXPECT_EQ(world.names().find(ship.hull, "turret.gun"), ship.gun);
    EXPECT_EQ(world.names().get(ship.hull), "");
    EXPECT_EQ(world.count<Prefab>(), 4U);
    EXPECT_EQ(world.size(), 8U);
}

TEST_P(Instances, AnInstanceKnowsItsPrefabUntilThatIsDestroyed) {
    const Ship prefab = ship_prefab(world);
    const Ship ship = parts_of(world, instantiate(prefab.hull));
    EXPECT_EQ(world.prefabs().prefab_of(ship.hull), prefab.hull);
    EXPECT_EQ(world.prefabs().prefab_of(ship.gun), prefab.gun);
    EXPECT_TRUE(world.prefabs().is_a(ship.hull, prefab.hull));
    EXPECT_FALSE(world.prefabs().is_a(ship.gun, prefab.hull));
    destroy(prefab.hull);
    EXPECT_EQ(world.prefabs().prefab_of(ship.hull), Entity{});
    EXPECT_EQ(world.get<Health>(ship.hull).hp, 100);
    EXPECT_EQ(world.size(), 4U);
}

TEST_P(Instances, APartOfAPrefabMakesARoot) {
    const Entity turret = instantiate(ship_prefab(world).turret);
    EXPECT_EQ(world.hierarchy().parent(turret), Entity{});
    EXPECT_EQ(world.names().get(turret), "");
    EXPECT_EQ(children_of(world, turret).size(), 1U);
}

TEST_P(Instances, EditingAPrefabChangesOnlyLaterInstances) {
    const Ship prefab = ship_prefab(world);
    const Entity early = instantiate(prefab.hull);
    world.get_mut<Health>(prefab.hull).hp = 1;
    world.add<Frozen>(prefab.hull);
    world.destroy(prefab.turret);
    const Entity late = instantiate(prefab.hull);
    EXPECT_EQ(world.get<Health>(early).hp, 100);
    EXPECT_EQ(world.get<Health>(late).hp, 1);
    EXPECT_EQ(matches(world.query<Frozen>()), Ids{late});
    EXPECT_EQ(children_of(world, early).size(), 2U);
    EXPECT_EQ(children_of(world, late).size(), 1U);
}

TEST_P(Instances, PairsAndListedFieldsPointIntoTheNewInstance) {
    world.component<Aim>({.storage = storage(),
                          .entity_fields = {&Aim::at, EntityField::at(offsetof(Aim, backup))}});
    const Ship prefab = ship_prefab(world);
    const Entity outsider = world.spawn();
    world.set(prefab.gun, Aim{prefab.hull, outsider, prefab.engine});
    world.relations().set(prefab.gun, prefab.engine, Owes{7});
    world.relations().add<Likes>(prefab.hull, outsider);
    world.relations().add<Likes>(outsider, prefab.hull);
    world.relations().set(prefab.hull, outsider, Aim{{}, prefab.gun, {}});

    const Ship ship = parts_of(world, instantiate(prefab.hull));
    EXPECT_EQ(world.get<Aim>(ship.gun).at, ship.hull);
    EXPECT_EQ(world.get<Aim>(ship.gun).backup, outsider);
    EXPECT_EQ(world.get<Aim>(ship.gun).unlisted, prefab.engine);
    EXPECT_EQ(listed(world.relations().targets<Owes>(ship.gun)), Ids{ship.engine});
    EXPECT_EQ(world.relations().get<Owes>(ship.gun, ship.engine).coins, 7);
    EXPECT_EQ(world.relations().get<Aim>(ship.hull, outsider).backup, ship.gun);
    EXPECT_EQ(listed(world.relations().sources<Likes>(outsider)), (Ids{prefab.hull, ship.hull}));
    EXPECT_EQ(listed(world.relations().targets<Likes>(outsider)), Ids{prefab.hull});
}

TEST_P(Instances, ASkippedComponentOrRelationIsNotPassedOn) {
    world.component<Aim>({.storage = storage(), .on_instantiate = OnInstantiate::skip});
    const Entity prefab = world.spawn(Prefab{}, Aim{}, Position{});
    world.relations().add<Aim>(prefab, prefab);
    const Entity instance = instantiate(prefab);
    EXPECT_FALSE(world.has<Aim>(instance));
    EXPECT_EQ(world.relations().count<Aim>(), 1U);
}

TEST_P(Instances, ASlotFindsTheInstancesOwnPartWhereverItGoes) {
    const Ship prefab = ship_prefab(world);
    world.prefabs().add_slot(prefab.hull, prefab.gun);
    const Ship ship = parts_of(world, instantiate(prefab.hull));
    const Ship heavy = parts_of(world, instantiate(world.prefabs().variant(prefab.hull)));
    detach(ship.gun);
    EXPECT_EQ(world.prefabs().slot(ship.hull, prefab.gun), ship.gun);
    EXPECT_EQ(world.prefabs().slot(heavy.hull, prefab.gun), heavy.gun);
    EXPECT_EQ(world.prefabs().slot(ship.hull, prefab.turret), Entity{});
    destroy(ship.gun);
    EXPECT_EQ(world.prefabs().slot(ship.hull, prefab.gun), Entity{});
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_link,
                                           world.prefabs().add_slot(prefab.turret, prefab.engine)),
                         {to_string(prefab.turret), to_string(prefab.engine)}));
}

TEST_P(Instances, AVariantTakesEachValueFromItsFirstBaseThatHasOne) {
    const Ship ship = ship_prefab(world);
    const Entity armour = world.spawn(Prefab{}, Health{500}, Mass{9});
    put_under(world, armour, world.spawn(Position{-1, 0}, Frozen{}), "turret");
    const Entity variant = world.prefabs().variant({ship.hull, armour});
    world.set(variant, Name{"heavy"});
    EXPECT_EQ(world.count<Position>(), 0U);

    const Ship heavy = parts_of(world, instantiate(variant));
    EXPECT_EQ(world.get<Health>(heavy.hull).hp, 100);
    EXPECT_EQ(world.get<Mass>(heavy.hull).kg, 9);
    EXPECT_EQ(world.get<Name>(heavy.hull).text, "heavy");
    EXPECT_EQ(world.get<Position>(heavy.turret).x, 1);
    EXPECT_TRUE(world.has<Frozen>(heavy.turret));
    EXPECT_EQ(world.prefabs().prefab_of(heavy.hull), variant);
    EXPECT_TRUE(world.prefabs().is_a(heavy.hull, armour));
}

TEST_P(Instances, InheritingKeepsWhatTheEntityHasAndAddsTheRest) {
    const Ship prefab = ship_prefab(world);
    const Entity wreck = world.spawn(Health{1});
    const Entity turret = put_under(world, wreck, world.spawn(Mass{2}), "turret");
    inherit(wreck, prefab.hull);
    EXPECT_EQ(parts_of(world, wreck).turret, turret);
    EXPECT_EQ(world.get<Health>(wreck).hp, 1);
    EXPECT_EQ(world.get<Name>(wreck).text, long_text());
    EXPECT_EQ(world.get<Position>(turret).x, 1);
    EXPECT_EQ(world.prefabs().prefab_of(turret), prefab.turret);
    EXPECT_EQ(world.count<Prefab>(), 4U);
}

TEST_P(Instances, AnEntityCannotBeItsOwnBase) {
    const Entity base = world.spawn(Prefab{}, Position{});
    const Entity variant = world.prefabs().variant(world.prefabs().variant(base));
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::cycle, inherit(base, variant)),
                         {to_string(base), to_string(variant)}));
    EXPECT_LINKS_KEPT(world, Errc::cycle, inherit(base, base));
    EXPECT_LINKS_KEPT(world, Errc::invalid_component,
                      add_pair(base, world.component<IsA>(), variant));
}

TEST_P(Instances, OnlyALivePrefabWhoseValuesCanBeCopiedIsInstantiated) {
    const Ship prefab = ship_prefab(world);
    const auto [stale, plain] = reuse_a_slot(world);
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::dead_entity, instantiate(stale)),
                         {to_string(stale)}));
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_link, instantiate(plain)),
                         {to_string(plain), "Prefab"}));
    EXPECT_LINKS_KEPT(world, Errc::invalid_link, world.prefabs().variant({prefab.hull, plain}));

    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, instantiate(prefab.hull));

    world.set(prefab.engine, Owned{std::make_unique<int>(1)});
    EXPECT_TRUE(
        mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_component, instantiate(prefab.hull)),
                 {"Owned", "skip"}));
    EXPECT_LINKS_KEPT(world, Errc::invalid_component, inherit(plain, prefab.hull));
}

TEST_P(Instances, InstantiatingIsLegalDuringAnIteration) {
    const Ship prefab = ship_prefab(world);
    instantiate(prefab.hull);
    world.query<Position>().each([&](Position& position) {
        for (int i = 0; i < 20; ++i) {
            instantiate(prefab.hull);
        }
        position.y = 1;
    });
    int written = 0;
    world.each([&](const Position& position) { written += position.y; });
    EXPECT_EQ(written, 2);
    EXPECT_EQ(world.count<Position>(), 82U);
}

TEST_F(PrefabCalls, EachInstanceOfABatchIsLinkedWithinItself) {
    world.component<Aim>({.entity_fields = {&Aim::at}});
    world.relations().define<Likes>({.symmetric = true});
    const Ship prefab = ship_prefab(world);
    world.set(prefab.hull, Aim{prefab.gun, {}, {}});
    world.relations().add<Likes>(prefab.engine, prefab.turret);
    world.destroy_batch(every_nth(spawn_points(world, 100), 3));

    Ids hulls(many / 2);
    world.prefabs().instantiate(prefab.hull, hulls);
    world.prefabs().instantiate(prefab.hull, {});
    for (const Entity hull : hulls) {
        const Ship ship = parts_of(world, hull);
        ASSERT_EQ(world.get<Aim>(hull).at, ship.gun);
        ASSERT_EQ(world.names().find(hull, "turret.gun"), ship.gun);
        ASSERT_EQ(listed(world.relations().targets<Likes>(ship.turret)), Ids{ship.engine});
    }
}

TEST_F(PrefabCalls, AChainOfBasesEndsAtTheStatedLimit) {
    Entity prefab = world.spawn(Prefab{});
    for (std::size_t i = 0; i < limits::inheritance_depth; ++i) {
        prefab = world.prefabs().variant(prefab);
    }
    EXPECT_LINKS_KEPT(world, Errc::limit_reached, world.prefabs().instantiate(prefab));
}

TEST_F(PrefabCalls, AnEntityFieldMustLieInsideItsComponent) {
    EXPECT_ERROR(Errc::invalid_component,
                 world.component<Aim>({.entity_fields = {EntityField::at(sizeof(Aim) - 1)}}));
    EXPECT_ERROR(Errc::invalid_component, world.component<Ship>({.entity_fields = {&Aim::at}}));
}

TEST_P(Instances, InheritKeepsAnExclusivePairAtEitherEnd) {
    struct Married {};
    world.relations().define<Married>({.exclusive = true, .symmetric = true});
    const Entity base = world.spawn(Prefab{});
    world.relations().add<Married>(base, put_under(world, base, world.spawn(), "child"));
    const Entity heir = world.spawn();
    const Entity child = put_under(world, heir, world.spawn(), "child");
    const Entity outsider = world.spawn();
    world.relations().add<Married>(child, outsider);
    inherit(heir, base);
    EXPECT_EQ(world.relations().target<Married>(child), outsider);
    EXPECT_EQ(world.relations().target<Married>(heir), Entity{});
}

TEST_P(Instances, ASlotIsNotConfusedWithOneThatIsItsVariant) {
    const Entity car = world.spawn(Prefab{});
    const Entity left = world.spawn(Prefab{}, Health{1});
    const Entity right = world.prefabs().variant(left);
    world.set(right, Health{2});
    for (const Entity wheel : {right, left}) {
        attach(wheel, car);
        world.prefabs().add_slot(car, wheel);
    }
    for (const Entity prefab : {car, world.prefabs().variant(car)}) {
        const Entity instance = instantiate(prefab);
        EXPECT_EQ(world.get<Health>(world.prefabs().slot(instance, left)).hp, 1);
        EXPECT_EQ(world.get<Health>(world.prefabs().slot(instance, right)).hp, 2);
    }
}

} // namespace
} // namespace varve::test
