#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include <varve/history.hpp>
#include <varve/schedule.hpp>
#include <varve/snapshot.hpp>
#include <varve/validate.hpp>

#include "support/fixtures.hpp"

// The call must be refused with a message that names the owner.
#define EXPECT_CLAIMED(...) \
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::wrong_thread, __VA_ARGS__), {"\"physics\""}))

namespace varve::test {
namespace {

void on_another_thread(const std::function<void()>& work) {
    std::thread(work).join();
}

template <int N>
struct NewUnderClaim {
    int value = N;
};

// A little of everything, claimed by the test's own thread.
class ClaimedWorld : public WorldTest {
protected:
    ClaimedWorld() {
        world.set_resource(Mass{5});
        world.hierarchy().attach(child, parent);
        world.names().set(parent, "parent");
        world.relations().add<Likes>(child, parent);
        // These warm the short cuts, which must not get round a claim.
        world.set(child, Position{2, 0});
        world.disable<Position>(child);
        world.enable<Position>(child);
        static_cast<void>(readers.get<Position>(child));
        static_cast<void>(writers.get_mut<Position>(child));
        schedule.add("move", [](Position& moved) { ++moved.y; });
        saved = snapshot(world);
        hash = state_hash(world);
        world.claim("physics");
    }

    ~ClaimedWorld() override {
        world.claim("physics");
        world.release();
    }

    void expect_reads_refused();
    void expect_value_writes_refused();
    void expect_structural_changes_refused();
    void expect_link_changes_refused();
    void expect_whole_world_calls_refused();

    void expect_writes_refused() {
        expect_value_writes_refused();
        expect_structural_changes_refused();
        expect_link_changes_refused();
        expect_whole_world_calls_refused();
    }

    const Entity parent = world.spawn(Position{1, 0});
    const Entity child = world.spawn(Position{2, 0});
    const Entity prefab = world.spawn(Prefab{}, Position{3, 0});
    const ComponentId position = world.component<Position>();
    std::array<Entity, 1> ids{child};
    Query<const Position> readers = world.query<const Position>();
    Query<Position> writers = world.query<Position>();
    Query<Changed<Position>> changes = world.query<Changed<Position>>();
    Ref<Position> ref = world.ref<Position>(child);
    Schedule schedule{world};
    Snapshot saved;
    std::uint64_t hash = 0;
};

void ClaimedWorld::expect_reads_refused() {
    EXPECT_CLAIMED(world.get<Position>(child));
    EXPECT_CLAIMED(world.try_get<Health>(child));
    EXPECT_CLAIMED(world.has<Position>(child));
    EXPECT_CLAIMED(world.owns<Position>(child));
    EXPECT_CLAIMED(world.enabled<Position>(child));
    EXPECT_CLAIMED(world.get(child, position));
    EXPECT_CLAIMED(world.has(child, position));
    EXPECT_CLAIMED(world.owns(child, position));
    EXPECT_CLAIMED(world.enabled(child, position));
    EXPECT_CLAIMED(world.ref<Position>(child));
    EXPECT_CLAIMED(ref.get());
    EXPECT_CLAIMED(world.resource<Mass>());
    EXPECT_CLAIMED(world.find_component<Position>());
    EXPECT_CLAIMED(world.find_component("Position"));
    EXPECT_CLAIMED(world.info(position));
    EXPECT_CLAIMED(world.memory());
    EXPECT_CLAIMED(validate(world));
    EXPECT_CLAIMED(world.query<const Position>());
    EXPECT_CLAIMED(world.count<Position>());
    EXPECT_CLAIMED(world.each([](const Position&) {}));
    EXPECT_CLAIMED(readers.each([](const Position&) {}));
    EXPECT_CLAIMED(readers.count());
    EXPECT_CLAIMED(readers.contains(child));
    EXPECT_CLAIMED(readers.get<Position>(child));
    EXPECT_CLAIMED(schedule.ticks());
}

void ClaimedWorld::expect_value_writes_refused() {
    const Position value{9, 9};
    EXPECT_CLAIMED(world.get_mut<Position>(child));
    EXPECT_CLAIMED(world.get_mut(child, position));
    EXPECT_CLAIMED(ref.get_mut());
    EXPECT_CLAIMED(world.set(child, value));
    EXPECT_CLAIMED(world.set(child, position, &value));
    EXPECT_CLAIMED(world.assign(child, value));
    EXPECT_CLAIMED(world.disable<Position>(child));
    EXPECT_CLAIMED(world.enable<Position>(child));
    EXPECT_CLAIMED(world.each([](Position&) {}));
    EXPECT_CLAIMED(writers.each([](Position&) {}));
    EXPECT_CLAIMED(writers.get_mut<Position>(child));
    EXPECT_CLAIMED(changes.each([](Entity) {}));
    EXPECT_CLAIMED(world.set_resource(Mass{6}));
    EXPECT_CLAIMED(world.resource_mut<Mass>());
    EXPECT_CLAIMED(world.remove_resource<Mass>());
}

void ClaimedWorld::expect_structural_changes_refused() {
    EXPECT_CLAIMED(world.spawn(Position{}));
    EXPECT_CLAIMED(world.spawn_batch(ids, Position{}));
    EXPECT_CLAIMED(world.destroy(child));
    EXPECT_CLAIMED(world.destroy(Entity{}));
    EXPECT_CLAIMED(world.destroy_batch(ids));
    EXPECT_CLAIMED(world.add<Enemy>(child));
    EXPECT_CLAIMED(world.remove<Position>(child));
    EXPECT_CLAIMED(world.remove_batch<Position>(ids));
    EXPECT_CLAIMED(world.clear<Position>());
    EXPECT_CLAIMED(world.set_batch(ids, Velocity{}));
    EXPECT_CLAIMED(world.set_batch([] { return std::optional<std::pair<Entity, Position>>(); }));
    Commands commands(world);
    commands.destroy(child);
    EXPECT_CLAIMED(commands.apply());
    commands.discard();
}

void ClaimedWorld::expect_link_changes_refused() {
    EXPECT_CLAIMED(world.hierarchy().attach(child, parent));
    EXPECT_CLAIMED(world.hierarchy().attach_before(prefab, child));
    EXPECT_CLAIMED(world.hierarchy().detach(child));
    EXPECT_CLAIMED(world.hierarchy().reorder(parent, ids));
    EXPECT_CLAIMED(world.hierarchy().disable_subtree(parent));
    EXPECT_CLAIMED(world.hierarchy().enable_subtree(parent));
    EXPECT_CLAIMED(world.names().set(child, "child"));
    EXPECT_CLAIMED(world.names().remove(parent));
    EXPECT_CLAIMED(world.relations().add<Likes>(parent, child));
    EXPECT_CLAIMED(world.relations().remove<Likes>(child, parent));
    EXPECT_CLAIMED(world.relations().remove_targets<Likes>(child));
    EXPECT_CLAIMED(world.relations().clear<Likes>());
    EXPECT_CLAIMED(world.relations().try_get_mut<Mass>(child, parent));
    EXPECT_CLAIMED(world.prefabs().instantiate(prefab));
    EXPECT_CLAIMED(world.prefabs().inherit(child, prefab));
    EXPECT_CLAIMED(world.prefabs().add_slot(prefab, child));
    EXPECT_CLAIMED(world.prefabs().override<Position>(child));
}

void ClaimedWorld::expect_whole_world_calls_refused() {
    EXPECT_CLAIMED(world.component<Health>());
    EXPECT_CLAIMED(world.component(ComponentInfo{"described", 4, 4}));
    EXPECT_CLAIMED(world.on_add<Position>([](Entity, const Position&) {}));
    EXPECT_CLAIMED(world.emit(child, Health{1}));
    EXPECT_CLAIMED(snapshot(world));
    EXPECT_CLAIMED(state_hash(world));
    EXPECT_CLAIMED(restore(world, saved));
    EXPECT_CLAIMED(world.shrink());
    EXPECT_CLAIMED(world.set_tracer(nullptr));
    EXPECT_CLAIMED(Schedule(world));
    EXPECT_CLAIMED(schedule.tick(1));
    EXPECT_CLAIMED(schedule.pause());
    EXPECT_CLAIMED(world.release());
    EXPECT_CLAIMED(world.release_read_only());
}

TEST_F(ClaimedWorld, RefusesEveryVerbToAnotherThreadAndChangesNothing) {
    on_another_thread([&] {
        expect_reads_refused();
        expect_writes_refused();
        EXPECT_CLAIMED(world.claim("render"));
    });
    EXPECT_EQ(state_hash(world), hash);
}

TEST_F(ClaimedWorld, NamesTheTypeTheOwnerAndTheWayOut) {
    world.claim("audio");
    on_another_thread([&] {
        EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::wrong_thread, world.get<Position>(child)),
                             {"cannot read", "Position", "\"audio\"", "world.release"}));
    });
    world.release_read_only();
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::wrong_thread, world.set(child, Position{})),
                         {"cannot write", "Position", "\"audio\"", "read-only", "world.claim"}));
}

TEST_F(ClaimedWorld, WorksAsBeforeForItsOwner) {
    int sets = 0;
    const Observer observer = world.on_set<Position>([&](Entity, const Position&) { ++sets; });
    const Entity entity = world.spawn(Position{4, 0});
    world.set(entity, Position{5, 0});
    world.assign(entity, Position{6, 0});
    world.set(entity, Velocity{1});
    world.disable<Velocity>(entity);
    ++writers.get_mut<Position>(entity).x;
    EXPECT_EQ(sets, 3);
    EXPECT_EQ(world.get<Position>(entity).x, 7);
    EXPECT_EQ(ref.get().x, 2);
    EXPECT_FALSE(world.enabled<Velocity>(entity));
    EXPECT_TRUE(world.remove<Velocity>(entity));
    EXPECT_FALSE(world.has<Velocity>(entity));
    EXPECT_EQ(world.get<Position>(world.prefabs().instantiate(prefab)).x, 3);
    EXPECT_ERROR(Errc::iterating, readers.each([&](const Position&) { world.destroy(entity); }));
    restore(world, saved);
    EXPECT_EQ(state_hash(world), hash);
}

TEST_F(ClaimedWorld, CoversTypesThatAreRegisteredUnderTheClaim) {
    [&]<int... N>(std::integer_sequence<int, N...>) {
        (world.add<NewUnderClaim<N>>(child), ...);
    }(std::make_integer_sequence<int, 20>{});
    on_another_thread([&] {
        EXPECT_CLAIMED(world.get<NewUnderClaim<19>>(child));
        EXPECT_CLAIMED(world.get<Position>(child));
    });
    world.release();
    on_another_thread([&] { EXPECT_EQ(world.get<NewUnderClaim<19>>(child).value, 19); });
}

// Each of the two systems waits for the other, so one of them must be on a worker.
TEST_F(ClaimedWorld, AdmitsTheWorkersOfTheOwnersTickAndNoOtherThread) {
    Schedule pair(world, {.threads = 2, .always_use_threads = true});
    std::atomic<int> begun = 0;
    const auto system = [&](Query<const Position>& positions, Commands& commands) {
        ++begun;
        while (begun < 2) {
            std::this_thread::yield();
        }
        EXPECT_EQ(positions.get<Position>(child).x, 2);
        EXPECT_EQ(world.get<Position>(child).x, 2);
        EXPECT_TRUE(world.has<Position>(child));
        EXPECT_ERROR(Errc::undeclared_access, world.get_mut<Position>(child));
        on_another_thread([&] { EXPECT_CLAIMED(world.get<Position>(child)); });
        commands.spawn(Enemy{});
    };
    pair.add("one", system);
    pair.add("other", system);
    pair.tick(1);
    EXPECT_EQ(world.count<Enemy>(), 2U);
    on_another_thread([&] { EXPECT_CLAIMED(world.get<Position>(child)); });
}

TEST_F(ClaimedWorld, LetsOtherThreadsRecordCommandsForTheOwner) {
    Commands commands(world);
    Entity spawned;
    Entity instance;
    on_another_thread([&] {
        commands.spawn(Health{0});
        commands.discard();
        spawned = commands.spawn(Health{7});
        instance = commands.instantiate(prefab);
        commands.attach(spawned, parent);
        commands.remove(child, position);
    });
    commands.apply();
    EXPECT_EQ(world.get<Health>(spawned).hp, 7);
    EXPECT_EQ(world.get<Position>(instance).x, 3);
    EXPECT_FALSE(world.has<Position>(child));
}

TEST_F(ClaimedWorld, OnceReadOnlyIsReadByAllAndWrittenByNone) {
    world.release_read_only();
    const auto read = [&] {
        int sum = 0;
        world.each([&](const Position& one) { sum += one.x; });
        readers.each([&](const Position& one) { sum += one.x; });
        EXPECT_EQ(sum, 6);
        EXPECT_EQ(world.get<Position>(child).x, 2);
        EXPECT_EQ(std::as_const(ref).get().x, 2);
        EXPECT_EQ(writers.get<Position>(child).x, 2);
        EXPECT_EQ(writers.count(), 2U);
        EXPECT_TRUE(world.has(child, position));
        EXPECT_FALSE(world.has<Health>(child));
        EXPECT_EQ(world.resource<Mass>().kg, 5);
        EXPECT_EQ(world.component<Position>(), position);
        EXPECT_EQ(world.hierarchy().parent(child), parent);
    };
    std::thread other(read);
    read();
    other.join();
    EXPECT_TRUE(is_valid(world));
    expect_writes_refused();
    on_another_thread([&] { expect_writes_refused(); });
    world.claim("physics");
    EXPECT_EQ(state_hash(world), hash);
}

TEST_F(ClaimedWorld, IsHandedOverByEitherRelease) {
    world.release();
    on_another_thread([&] {
        world.claim("loader");
        world.set(child, Health{1});
        world.release_read_only();
    });
    EXPECT_EQ(world.get<Health>(child).hp, 1);
    world.claim("physics");
    world.set(child, Health{2});
    on_another_thread([&] { EXPECT_CLAIMED(world.get<Health>(child)); });
    world.release();
    on_another_thread([&] { world.set(child, Health{3}); });
    EXPECT_EQ(world.get<Health>(child).hp, 3);
}

TEST_F(ClaimedWorld, RefusesOtherThreadsWhileTheOwnerChangesIt) {
    std::thread other([&] {
        for (int round = 0; round < 50; ++round) {
            EXPECT_CLAIMED(world.has<Position>(child));
            EXPECT_CLAIMED(world.set(child, Position{}));
            EXPECT_CLAIMED(world.destroy(child));
            EXPECT_CLAIMED(readers.get<Position>(child));
            EXPECT_CLAIMED(writers.each([](Position&) {}));
        }
    });
    for (int round = 0; round < 50; ++round) {
        world.set(world.spawn(Position{}), Velocity{round});
        schedule.tick(1);
        world.claim("physics");
    }
    other.join();
    EXPECT_EQ(world.get<Position>(child).y, 50);
}

TEST_F(ClaimedWorld, KeepsItsClaimThroughAnIterationAChangeAndATick) {
    const auto expect_all = [&](Errc code) {
        EXPECT_ERROR(code, world.claim("render"));
        EXPECT_ERROR(code, world.release());
        EXPECT_ERROR(code, world.release_read_only());
    };
    readers.each([&](const Position&) { expect_all(Errc::iterating); });
    const Observer observer = world.on_add<Enemy>([&](Entity) { expect_all(Errc::reentered); });
    world.add<Enemy>(child);
    schedule.add("alone", [&](World&) { expect_all(Errc::reentered); });
    schedule.tick(1);
    on_another_thread([&] { EXPECT_CLAIMED(world.get<Position>(child)); });

    world.release_read_only();
    readers.each([&](const Position&) {
        on_another_thread([&] { EXPECT_ERROR(Errc::iterating, world.claim("render")); });
    });
}

TEST(WorldClaims, NeedANameAndComeBeforeARelease) {
    World world;
    EXPECT_ERROR(Errc::invalid_name, world.claim(""));
    EXPECT_ERROR(Errc::limit_reached, world.claim(std::string(limits::name_size + 1, 'x')));
    EXPECT_ERROR(Errc::wrong_thread, world.release());
    EXPECT_ERROR(Errc::wrong_thread, world.release_read_only());
    on_another_thread([&] { world.spawn(); });
}

TEST(WorldClaims, GoToOneOfTheThreadsThatRaceAndOutliveIt) {
    World world;
    std::atomic<int> winners = 0;
    const auto race = [&] {
        try {
            world.claim("physics");
            ++winners;
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), Errc::wrong_thread);
        }
    };
    std::array threads{std::thread(race), std::thread(race), std::thread(race)};
    for (std::thread& thread : threads) {
        thread.join();
    }
    EXPECT_EQ(winners, 1);
    on_another_thread([&] { EXPECT_CLAIMED(world.spawn()); });
}

TEST(WorldClaims, FollowTheContentsOfAMovedWorld) {
    World first;
    const Entity entity = first.spawn(Position{1, 0});
    first.claim("physics");
    World second(std::move(first));
    on_another_thread([&] { EXPECT_CLAIMED(second.get<Position>(entity)); });
    EXPECT_EQ(second.get<Position>(entity).x, 1);
    second = World();
    on_another_thread([&] { second.spawn(); });
}

TEST(WorldClaims, DoNotStopAnotherThreadFromDestroyingTheWorld) {
    std::optional<World> world(std::in_place);
    World& contents = *world;
    int seen = 0;
    contents.spawn(Position{4, 0});
    const Observer observer = contents.on_remove<Position>(
        [&](Entity entity, const Position&) { seen = contents.get<Position>(entity).x; });
    on_another_thread([&] { contents.claim("physics"); });
    world.reset();
    EXPECT_EQ(seen, 4);
}

} // namespace
} // namespace varve::test

#undef EXPECT_CLAIMED
