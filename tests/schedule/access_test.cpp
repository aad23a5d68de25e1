// What a system may do with a world that it has captured.
#include <functional>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

using Action = std::function<void()>;

class CapturedWorld : public StorageTest {
protected:
    // Adds `action` as the only system.
    System add(const Action& action) {
        schedule.remove("culprit");
        return schedule.add("culprit", [action] { action(); });
    }

    // Ticks, and returns the error's message.
    std::string refusal() {
        std::string message = EXPECT_REFUSED(world, Errc::undeclared_access, schedule.tick(1));
        EXPECT_TRUE(mentions(message, {"culprit"}));
        return message;
    }

    Entity entity = world.spawn(Health{1}, Velocity{});
    Entity other = world.spawn();
    ComponentId health = world.component<Health>();
    Query<const Health> reader = world.query<const Health>();
    Query<Health> writer = world.query<Health>();
    Ref<Health> ref = world.ref<Health>(entity);
    Schedule schedule{world, four_threads};
};

INSTANTIATE_TEST_SUITE_P(, CapturedWorld, testing::ValuesIn(storages), storage_name);

TEST_P(CapturedWorld, IsReadOnlyAsDeclared) {
    int hp = 0;
    const Action reads[] = {
        [&] { hp = world.get<Health>(entity).hp; },
        [&] { hp = world.try_get<Health>(entity)->hp; },
        [&] { hp = static_cast<const Health*>(world.get(entity, health))->hp; },
        [&] { world.each([&](const Health& found) { hp = found.hp; }); },
        [&] { reader.each([&](const Health& found) { hp = found.hp; }); },
        [&] { hp = reader.get<Health>(entity).hp; },
    };
    for (const Action& read : reads) {
        SCOPED_TRACE(&read - reads);
        read(); // Fills whatever caches the way has.
        hp = 0;
        const System system = add(read).reads<Velocity>().reads_resource<Health>();
        EXPECT_TRUE(mentions(refusal(), {"Health"}));
        system.reads<Health>();
        schedule.tick(1);
        EXPECT_EQ(hp, 1);
    }
}

TEST_P(CapturedWorld, IsWrittenOnlyAsDeclared) {
    const Action writes[] = {
        [&] { ++world.get_mut<Health>(entity).hp; },
        [&] { ++world.try_get_mut<Health>(entity)->hp; },
        [&] { ++static_cast<Health*>(world.get_mut(entity, health))->hp; },
        [&] { world.each([](Health& found) { ++found.hp; }); },
        [&] { writer.each([](Health& found) { ++found.hp; }); },
        [&] { ++writer.get_mut<Health>(entity).hp; },
        [&] { ++ref.get_mut().hp; },
        [&] { world.assign(entity, Health{world.get<Health>(entity).hp + 1}); },
        [&] { world.set(entity, Health{world.get<Health>(entity).hp + 1}); },
    };
    for (const Action& write : writes) {
        SCOPED_TRACE(&write - writes);
        write();
        const int before = world.get<Health>(entity).hp;
        const System system = add(write).reads(health);
        EXPECT_TRUE(mentions(refusal(), {"Health"}));
        system.writes(health);
        schedule.tick(1);
        EXPECT_EQ(world.get<Health>(entity).hp, before + 1);
    }
}

TEST_P(CapturedWorld, IsNotOverwrittenWhereThatWouldFireAnObserver) {
    const Observer watch = world.on_set<Health>([](Entity, const Health&) {});
    add([&] { world.assign(entity, Health{2}); }).writes<Health>();
    refusal();
}

TEST_P(CapturedWorld, LetsAPrefabBeWrittenOnlyByADeclarationOfItsOwn) {
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    const System system =
        schedule.add("culprit", [&](Health&) { world.get_mut<Health>(prefab).hp = 2; });
    refusal();
    system.writes<Health>();
    schedule.tick(1);
    EXPECT_EQ(world.get<Health>(prefab).hp, 2);
}

TEST_P(CapturedWorld, AsksForThatDeclarationOfACapturedQueryToo) {
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    const auto prefabs = world.query<Health, Prefab>();
    const System system =
        schedule.add("culprit", [&](Health&) { prefabs.each([](Health& h) { h.hp = 2; }); });
    EXPECT_TRUE(mentions(refusal(), {"prefab"}));
    system.writes<Health>();
    schedule.tick(1);
    EXPECT_EQ(world.get<Health>(prefab).hp, 2);
}

TEST_P(CapturedWorld, GivesItsResourcesOnlyAsDeclared) {
    world.set_resource(Mass{1});
    const System system = add([&] { world.resource_mut<Mass>().kg += world.resource<Mass>().kg; });
    system.writes<Mass>();
    EXPECT_TRUE(mentions(refusal(), {"Mass"}));
    system.reads_resource(world.component<Mass>());
    refusal();
    system.writes_resource(world.component<Mass>());
    schedule.tick(1);
    EXPECT_EQ(world.resource<Mass>().kg, 2);
}

TEST_P(CapturedWorld, IsChangedInAnyOtherWayOnlyByAnExclusiveSystem) {
    const Snapshot saved = snapshot(world);
    Commands mine(world);
    Schedule second(world);
    const Action changes[] = {
        [&] { world.spawn(); },
        [&] { world.spawn(Health{2}, Velocity{}); },
        [&] { world.set(other, Health{2}); },
        [&] { world.add<Enemy>(other); },
        [&] { world.disable<Health>(entity); },
        [&] { world.enable<Health>(entity); },
        [&] { world.remove<Health>(other); },
        [&] { world.set_batch(Ids{other}, Mass{}); },
        [&] { world.hierarchy().attach(other, entity); },
        [&] { world.hierarchy().detach(other); },
        [&] { world.names().set(other, "other"); },
        [&] { world.relations().add<Enemy>(entity, other); },
        [&] { world.set_resource(Score{}); },
        [&] { world.remove_resource<Score>(); },
        [&] { world.component<Hit>(); },
        [&] { world.emit(entity, Hit{}); },
        [&] { static_cast<void>(world.on_add<Hit>([](Entity, const Hit&) {})); },
        [&] { mine.spawn(), mine.apply(); },
        [&] { world.clear<Mass>(); },
        [&] { world.destroy(other); },
        [&] { world.shrink(); },
        [&] { static_cast<void>(validate(world)); },
        [&] { second.add_phase("new"); },
        [&] { static_cast<void>(state_hash(world)); },
        [&] { static_cast<void>(snapshot(world)); },
    };
    for (const Action& change : changes) {
        SCOPED_TRACE(&change - changes);
        const System system = add(change).writes<Health, Mass>();
        refusal();
        system.exclusive();
        schedule.tick(1);
    }
    add([&] { restore(world, saved); });
    refusal();
}

TEST_P(CapturedWorld, SaysWhatIsAliveHasAComponentOrIsLinkedWithoutADeclaration) {
    world.hierarchy().attach(other, entity);
    bool all_hold = false;
    add([&] {
        all_hold = world.alive(entity) && world.size() == 2 && world.has<Health>(entity) &&
                   !world.has(other, health) && world.hierarchy().parent(other) == entity &&
                   world.count<With<Health>>() == 1;
    });
    schedule.tick(1);
    EXPECT_TRUE(all_hold);
}

TEST_P(CapturedWorld, IsGuardedInConditionsAndInEveryTask) {
    add([] {}).run_if([&] { return world.get<Health>(entity).hp > 0; });
    refusal();
    schedule.remove("culprit");

    spawn_movers(world, many);
    const auto peek = [&](Position& position) {
        if (position.x == many - 1) {
            static_cast<void>(world.get<Position>(entity));
        }
    };
    schedule.add("culprit", peek).parallel();
    refusal();
}

TEST_P(CapturedWorld, IsNotOpenedByAnotherSystemsDeclaration) {
    schedule.add("owner", [](Health&) {});
    add([&] { static_cast<void>(world.get<Health>(entity)); });
    refusal();
}

TEST_P(CapturedWorld, DoesNotStopASystemFromUsingAWorldOfItsOwn) {
    World inner;
    Schedule nested(inner);
    nested.add("heal", [](Health& found) { ++found.hp; });
    int hp = 0;
    add([&] {
        const Entity made = inner.spawn(Health{4});
        nested.tick(1);
        hp = inner.get<Health>(made).hp;
        world.spawn();
    });
    refusal();
    EXPECT_EQ(hp, 5);
}

} // namespace
} // namespace varve::test
