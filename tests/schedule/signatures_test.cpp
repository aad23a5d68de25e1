#include <memory>
#include <span>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(SystemRows);

TEST_P(SystemRows, AreThoseOfEachInTheSameOrder) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(every_nth(ids, 3), Health{5});
    world.set_batch(every_nth(ids, 7), Frozen{});
    world.disable<Position>(ids[1]);
    world.add<Disabled>(ids[2]);
    Ids seen;
    Schedule schedule(world);
    schedule.add<Without<Frozen>>(
        "move", [&](Time time, Position& position, Entity entity, const Health* health) {
            position.y = static_cast<int>(time.dt) + (health != nullptr ? health->hp : 0);
            append(seen, entity);
        });
    schedule.tick(2);

    EXPECT_EQ(seen, visited(world.query<Position, Optional<const Health>, Without<Frozen>>()));
    EXPECT_EQ(world.get<Position>(ids[3]).y, 7);
    EXPECT_EQ(world.get<Position>(ids[4]).y, 2);
    EXPECT_EQ(world.get<Position>(ids[7]).y, 0);
}

TEST_P(SystemRows, ThatChangedAreSeenOnceWhetherTheWriterComesEarlierOrLater) {
    const Ids ids = spawn_movers(world, 100);
    Ids early;
    Ids late;
    Schedule schedule(world);
    const auto watch = [&](const char* name, Ids& seen) {
        schedule.add(name, [&seen](Entity entity, Changed<Position>) { append(seen, entity); });
    };
    watch("early", early);
    schedule.add<Enemy>("write", [](Position& position) { ++position.y; }).once().disable();
    watch("late", late);
    schedule.tick(1);
    EXPECT_EQ(std::exchange(early, {}), ids);
    EXPECT_EQ(std::exchange(late, {}), ids);

    world.add<Enemy>(ids[70]);
    schedule.system("write").enable();
    schedule.tick(1);
    EXPECT_EQ(early, Ids{});
    schedule.tick(1);
    schedule.tick(1);
    EXPECT_EQ(early, Ids{ids[70]});
    EXPECT_EQ(late, Ids{ids[70]});
}

using Signatures = ScheduleTest;

TEST_F(Signatures, WithoutRowsAreCalledOnceATick) {
    spawn_movers(world, 3);
    schedule.add("bare", [this] { log += 'a'; });
    note("b");
    EXPECT_EQ(tick(), "ab");
}

TEST_F(Signatures, WithOnlyAFilterAreCalledForEachMatch) {
    world.spawn(Enemy{});
    world.spawn(Enemy{});
    world.spawn(Frozen{});
    schedule.add<Enemy>("argument", [this] { log += 'a'; });
    schedule.add("parameter", [this](With<Frozen>) { log += 'p'; });
    EXPECT_EQ(tick(), "aap");
}

void heal(Health& health) {
    ++health.hp;
}

TEST_F(Signatures, ComeFromFunctionsAndMoveOnlyMutableLambdasToo) {
    const Entity entity = world.spawn(Health{0});
    schedule.add("function", heal);
    schedule.add("lambda", [step = std::make_unique<int>(0)](Health& health) mutable {
        health.hp += * step += 10;
    });
    tick();
    tick();
    EXPECT_EQ(world.get<Health>(entity).hp, 32);
}

TEST_F(Signatures, TakeSeveralQueriesAndResources) {
    spawn_movers(world, 4);
    const Entity turret = world.spawn(Health{0});
    world.set_resource(Mass{10});
    world.set_resource(Score{});
    schedule.add("aim", [](Query<Health>& turrets, Res<const Mass> mass,
                           Query<const Position>& targets, Res<Score> score) {
        turrets.each([&](Health& health) { health.hp += static_cast<int>(targets.count()); });
        score->points += (*mass).kg;
    });
    tick();
    world.spawn(Position{}, Enemy{});
    world.set_resource(Mass{1});
    tick();
    EXPECT_EQ(world.get<Health>(turret).hp, 9);
    EXPECT_EQ(world.resource<Score>().points, 11);
}

TEST_F(Signatures, ThatNeedAnAbsentResourceThrowUntilItIsSet) {
    schedule.add("weigh", [this](Res<const Mass> mass) { log += std::to_string(mass->kg); });
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::missing_component, tick()), {"weigh", "Mass"}));
    world.set_resource(Mass{});
    EXPECT_EQ(tick(), "70");
    world.remove_resource<Mass>();
    EXPECT_ERROR(Errc::missing_component, tick());
}

TEST_F(Signatures, ThatNeedAnAbsentResourceThrowEvenWithoutRows) {
    world.set_resource(Mass{});
    schedule.add("idle", [](Health&, Res<const Mass>) {});
    tick();
    world.remove_resource<Mass>();
    EXPECT_ERROR(Errc::missing_component, tick());
}

TEST_F(Signatures, GiveEachLocalItsOwnValueInitialisedValue) {
    const auto count = [this](Local<Health> ones, Local<Health> twos, Local<Mass> mass) {
        log += std::to_string(ones->hp += 1) + std::to_string((*twos).hp += 2);
        log += std::to_string(mass->kg) + ' ';
    };
    schedule.add("first", count);
    EXPECT_EQ(tick(), "1270 ");
    schedule.add("second", count);
    EXPECT_EQ(tick(), "2470 1270 ");
    EXPECT_EQ(world.try_resource<Health>(), nullptr);
}

TEST_F(Signatures, TakeTheFourViewsOfLinks) {
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    const Entity child = world.prefabs().instantiate(prefab);
    const Entity parent = world.spawn();
    world.hierarchy().attach(child, parent);
    world.names().set(parent, "ship");
    world.relations().add<Enemy>(child, parent);
    Ids found;
    schedule.add("look", [&](Entity entity, const Health&, HierarchyView tree, NamesView names,
                             RelationsView relations, PrefabsView prefabs) {
        found = {tree.parent(entity), names.find("ship"), relations.target<Enemy>(entity),
                 prefabs.prefab_of(entity)};
    });
    tick();
    EXPECT_EQ(found, (Ids{parent, parent, parent, prefab}));
}

TEST_F(Signatures, WithAWorldChangeItAtOnceAndWithAConstOneReadAllOfIt) {
    schedule.add("build",
                 [](World& same) { same.set_resource(Mass{same.spawn(Enemy{}) ? 5 : 0}); });
    schedule.add("read", [this](const World& same) {
        log += std::to_string(same.count<Enemy>()) + std::to_string(same.resource<Mass>().kg);
    });
    EXPECT_EQ(tick(), "15");
    EXPECT_EQ(tick(), "25");
}

TEST_F(Signatures, DoNotSeeTheirOwnWritesAsChangesButDoSeeWhatWasAdded) {
    world.spawn(Health{0});
    schedule.add<Changed<Health>>("own", [this](Health&) { log += 'c'; });
    schedule.add("new", [this](Query<Added<Health>>& born) { born.each([&] { log += 'a'; }); });
    EXPECT_EQ(tick(), "ca");
    EXPECT_EQ(tick(), "");
    world.spawn(Health{0});
    EXPECT_EQ(tick(), "ca");
}

using GivenQuery = ScheduleTest;

TEST_F(GivenQuery, KeepsItsOrderButNotItsRecordOfChanges) {
    const Ids ids = spawn_living(world, 3);
    auto rows = world.query<const Health, Changed<Health>>();
    rows.sort_by<Health>([](const Health& a, const Health& b) { return a.hp > b.hp; });
    schedule.add("list", rows, [this](const Health& health) { log += std::to_string(health.hp); });
    rows.sort_by<Health>([](const Health& a, const Health& b) { return a.hp < b.hp; });
    EXPECT_EQ(tick(), "210");

    world.assign(ids[0], Health{7});
    EXPECT_EQ(visited(rows), (Ids{ids[1], ids[2], ids[0]}));
    EXPECT_EQ(tick(), "7");
}

TEST_F(GivenQuery, IsRefusedIfItIsPartOfAQueryOrOfAnotherWorld) {
    World other;
    auto rows = world.query<Health>();
    rows.group_by<Health>([](const Health& health) { return health.hp; });
    EXPECT_ERROR(Errc::invalid_system, schedule.add("heal", rows.slice(0, 1), heal));
    EXPECT_ERROR(Errc::invalid_system, schedule.add("heal", rows.group(1), heal));
    EXPECT_ERROR(Errc::invalid_system, schedule.add("heal", other.query<Health>(), heal));
    EXPECT_ERROR(Errc::detached, schedule.add("heal", Query<Health>(), heal));
    EXPECT_FALSE(schedule.contains("heal"));
}

TEST_P(SystemRows, OfARunTimeQueryComeOneByOneOrInRuns) {
    const ComponentId fuel =
        world.component({.name = "Fuel", .size = 4, .alignment = 4, .storage = GetParam()});
    const Ids ids = spawn_movers(world, many);
    for (const Entity entity : every_nth(ids, 2)) {
        world.add(entity, fuel);
    }
    const DynamicQuery rows = world.query({{fuel, Use::write}, {world.component<Velocity>()}});
    Schedule schedule(world, four_threads);
    schedule.add("rows", rows, [](std::span<void* const> values, Time time) {
        *static_cast<int*>(values[0]) += static_cast<int>(time.dt);
    });
    Ids seen;
    schedule.add("ids", rows, [&](Entity entity, std::span<void* const>) { append(seen, entity); });
    const auto add_speed = [](std::span<const Entity> run, std::span<void* const> columns) {
        for (std::size_t row = 0; row < run.size(); ++row) {
            static_cast<int*>(columns[0])[row] += static_cast<const Velocity*>(columns[1])[row].x;
        }
    };
    schedule.add("runs", rows, add_speed).parallel();
    schedule.tick(3);

    EXPECT_EQ(seen, every_nth(ids, 2));
    for (const Entity entity : seen) {
        ASSERT_EQ(*static_cast<const int*>(world.get(entity, fuel)),
                  3 + world.get<Velocity>(entity).x);
    }
}

} // namespace
} // namespace varve::test
