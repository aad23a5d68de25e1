// What a callback may do, and when its commands take effect.
#include <cstddef>
#include <stdexcept>
#include <utility>

#include <varve/history.hpp>

#include "observer/journal.hpp"

namespace varve::test {
namespace {

JOURNAL_SUITE(Reacting);

Observer make_enemies_of_the_hurt(World& world) {
    return world.on_set<Health>(
        [](Entity entity, const Health&, Commands& commands) { commands.add<Enemy>(entity); });
}

TEST_P(Reacting, ACallbackMayWriteValuesButNotChangeStructure) {
    const Entity entity = world.spawn(Position{}, Mass{});
    const Entity other = world.spawn();
    const auto react = [&](Entity, const Health&) {
        world.get_mut<Position>(entity).x += 1;
        world.assign(entity, Mass{1});
        world.each([](Position& position) { position.y += 1; });
        EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::reentered, world.add<Enemy>(entity)),
                             {"observer", "Commands"}));
        EXPECT_REFUSED(world, Errc::reentered, world.spawn());
        EXPECT_REFUSED(world, Errc::reentered, world.destroy(other));
        EXPECT_REFUSED(world, Errc::reentered, world.hierarchy().attach(other, entity));
        EXPECT_REFUSED(world, Errc::reentered, world.relations().add<Hit>(other, entity));
        EXPECT_REFUSED(world, Errc::reentered, world.shrink());
    };
    const Observer added = world.on_add<Health>(react);
    const Observer removed = world.on_remove<Health>(react);
    world.add<Health>(entity);
    world.remove<Health>(entity);
    EXPECT_EQ(world.get<Position>(entity).x, 2);
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    EXPECT_EQ(world.get<Mass>(entity).kg, 1);
}

TEST_P(Reacting, AnAddObserverMayMoveItsEntity) {
    const Observer mover = make_enemies_of_the_hurt(world);
    watch_health();
    const Entity entity = world.spawn(Health{1}, Counted(2));
    EXPECT_TRUE(world.has<Enemy>(entity));
    EXPECT_EQ(journal(), "add 0=1, set 0=1");

    Ids e(200);
    world.spawn_batch(e, Health{1});
    Commands commands(world);
    commands.spawn(Health{1});
    commands.apply();
    EXPECT_EQ((world.count<Health, Enemy>()), 202U);
}

TEST_P(Reacting, ARemoveObserverMayDestroyItsOwnEntity) {
    Ids e(4);
    world.spawn_batch(e, Health{1}, Counted(1));
    const Observer killer = world.on_remove<Health>(
        [](Entity entity, const Health&, Commands& commands) { commands.destroy(entity); });
    watch_health();
    EXPECT_TRUE(world.remove<Health>(e[0]));
    EXPECT_TRUE(world.destroy(e[1]));
    EXPECT_EQ(world.clear<Health>(), 2U);
    EXPECT_EQ(sorted_journal(), "remove 0=1, remove 1=1, remove 2=1, remove 3=1");
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(Reacting, AnOverrideThatAnObserverMovesIsStillTheEntitysOwn) {
    world.component<Hit>({.storage = GetParam(), .on_instantiate = OnInstantiate::share});
    const Entity instance = world.prefabs().instantiate(world.spawn(Prefab{}, Hit{1}));
    const Observer mover = world.on_add<Hit>(
        [](Entity entity, const Hit&, Commands& commands) { commands.add<Enemy>(entity); });
    const Hit* const own = &world.prefabs().override<Hit>(instance);
    EXPECT_EQ(own, &world.get<Hit>(instance));
}

TEST_P(Reacting, CommandsWaitForTheOutermostIteration) {
    Ids e(3);
    world.spawn_batch(e, Health{1});
    const Observer mover = make_enemies_of_the_hurt(world);
    world.query<const Health>().each([&](const Health&) {
        world.each([&](Entity inner, const Health&) { world.assign(inner, Health{2}); });
        EXPECT_EQ(world.count<Enemy>(), 0U);
    });
    EXPECT_EQ(world.count<Enemy>(), 3U);
}

TEST_P(Reacting, CommandsAreAppliedHoweverALoopEnds) {
    Ids e(3);
    world.spawn_batch(e, Health{1});
    const Observer mover = make_enemies_of_the_hurt(world);
    const auto query = world.query<const Health, Without<Enemy>>();
    for (const auto [entity, health] : query) {
        world.assign(entity, Health{2});
        EXPECT_EQ(world.count<Enemy>(), 0U);
        break;
    }
    EXPECT_EQ(world.count<Enemy>(), 1U);

    const auto hurt_and_throw = [&](Entity entity, const Health&) {
        world.assign(entity, Health{2});
        throw std::logic_error("stop");
    };
    EXPECT_THROW(query.each(hurt_and_throw), std::logic_error);
    EXPECT_EQ(world.count<Enemy>(), 2U);

    for (const auto [entity, health] : query) {
        world.assign(entity, Health{2});
    }
    EXPECT_EQ(world.count<Enemy>(), 3U);
}

TEST_P(Reacting, ALongChainOfReactionsRunsToItsEnd) {
    const Observer next = world.on_add<Health>([](Entity, const Health& left, Commands& commands) {
        if (left.hp > 0) {
            commands.spawn(Health{left.hp - 1});
        }
    });
    world.spawn(Health{999});
    EXPECT_EQ(world.size(), 1000U);
}

TEST_P(Reacting, RunawayDirectCallsThrow) {
    const Entity entity = world.spawn(Health{0});
    std::size_t calls = 0;
    const Observer echo = world.on_set<Health>([&](Entity, const Health& health) {
        ++calls;
        world.assign(entity, Health{health.hp + 1});
    });
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::limit_reached, world.set(entity, Health{0})),
                         {"observer", "get_mut"}));
    EXPECT_EQ(calls, limits::observer_depth);
}

TEST(Runaway, EndlessRoundsOfCommandsThrowAndLeaveAWorldThatWorks) {
    World world;
    const Entity entity = world.spawn();
    Observer echo = world.on_event<Hit>(
        [](Entity at, const Hit& hit, Commands& commands) { commands.emit(at, hit); });
    EXPECT_TRUE(
        mentions(EXPECT_ERROR(Errc::limit_reached, world.emit(entity, Hit{})), {"observer"}));
    const Observer mover = make_enemies_of_the_hurt(world);
    world.set(entity, Health{});
    EXPECT_TRUE(world.has<Enemy>(entity));
    EXPECT_TRUE(is_valid(world));
}

TEST(Runaway, RoundsThatMultiplyThrowBeforeMemoryRunsOut) {
    World world;
    const Observer breeder = world.on_add<Enemy>([](Entity, Commands& commands) {
        Entity young[16];
        commands.spawn_batch(young, Enemy{});
    });
    EXPECT_ERROR(Errc::limit_reached, world.spawn(Enemy{}));
    EXPECT_LT(world.size(), limits::observer_commands);
}

TEST_P(Reacting, AfterAnExceptionTheChangeAndTheOtherObserversGoAhead) {
    const Observer thrower = world.on_set<Health>([](Entity, const Health&) { throw 1; });
    const Observer second = world.on_set<Health>([](Entity, const Health&) { throw 2.0; });
    const Observer loser = world.on_remove<Health>([](Entity, const Health&) { throw 3; });
    const Observer mover = make_enemies_of_the_hurt(world);
    const Ids e = spawn_movers(world, 2);
    watch_health();
    EXPECT_THROW(world.set_batch(e, Health{1}), int);
    EXPECT_EQ(sorted_journal(), "add 0=1, add 1=1, set 0=1, set 1=1");
    EXPECT_EQ(world.count<Enemy>(), 2U);

    EXPECT_THROW(world.destroy(e[0]), int);
    Commands commands(world);
    commands.remove<Health>(e[1]);
    commands.add<Frozen>(e[1]);
    EXPECT_THROW(commands.apply(), int);
    EXPECT_TRUE(commands.empty());
    EXPECT_EQ(journal(), "remove 0=1, remove 1=1");
    EXPECT_EQ(matches(world.query<Frozen, Without<Health>>()), Ids{e[1]});
    EXPECT_FALSE(world.alive(e[0]));
}

TEST_P(Reacting, ARefusedCommandLeavesTheCallAndIsNotTriedAgain) {
    const Entity entity = world.spawn();
    const Observer faulty =
        world.on_add<Frozen>([](Entity at, Commands& commands) { commands.attach(at, at); });
    const Observer mover = make_enemies_of_the_hurt(world);
    EXPECT_ERROR(Errc::cycle, world.add<Frozen>(entity));
    world.set(entity, Health{});
    EXPECT_TRUE(world.has<Frozen>(entity) && world.has<Enemy>(entity));
    restore(world, snapshot(world));
}

// Sets the Health of its victim when it is made and when it goes.
struct Curse {
    Curse(World& its_world, Entity its_victim) : world(&its_world), victim(its_victim) {
        world->assign(victim, Health{1});
    }
    Curse(Curse&& other) noexcept
        : world(std::exchange(other.world, nullptr)), victim(other.victim) {}
    Curse& operator=(Curse&&) = delete;

    ~Curse() {
        if (world != nullptr) {
            world->assign(victim, Health{0});
        }
    }

    World* world;
    Entity victim;
};

TEST_P(Reacting, CommandsThatAConstructorOrDestructorTriggersAreAppliedToo) {
    const Entity victim = world.spawn(Health{9});
    const Entity witch = world.spawn();
    const Observer observer = make_enemies_of_the_hurt(world);
    world.emplace<Curse>(witch, world, victim);
    EXPECT_TRUE(world.remove<Enemy>(victim));
    world.remove<Curse>(witch);
    EXPECT_TRUE(world.remove<Enemy>(victim));
    world.emplace<Curse>(witch, world, victim);
    world.remove<Enemy>(victim);
    world.destroy(witch);
    EXPECT_TRUE(world.has<Enemy>(victim));
}

} // namespace
} // namespace varve::test
