// The verbs of a SharedWorld, its maintenance, and what runs beside what.
#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <varve/schedule.hpp>

#include "concurrent/fixture.hpp"
#include "concurrent/model.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(SharedVerbs);
using SharedThreads = SharedTest;
using Maintenance = SharedTest;

TEST_P(SharedVerbs, MeanWhatTheyDoOnAWorld) {
    World model;
    register_components(model, GetParam());
    Ids ids{shared.spawn()};
    Ids model_ids{model.spawn()};
    Dice dice(10 + static_cast<int>(GetParam()));
    Dice model_dice = dice;
    for (int step = 0; step < 800; ++step) {
        ASSERT_EQ(random_verb(shared, ids, dice), random_verb(model, model_ids, model_dice))
            << "at step " << step;
    }
    EXPECT_EQ(describe(*shared.exclusive(), ids), describe(model, model_ids));
    EXPECT_EQ(shared.size(), model.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Health* const health = model.try_get<Health>(model_ids[i]);
        ASSERT_EQ(hp_of(shared, ids[i]), health != nullptr ? health->hp : -1);
        ASSERT_EQ(shared.alive(ids[i]), model.alive(model_ids[i]));
        ASSERT_EQ(shared.has<Frozen>(ids[i]), model.has<Frozen>(model_ids[i]));
    }
}

TEST_P(SharedVerbs, ReadGivesACopyOrNothing) {
    const Entity stale = shared.spawn(Health{1});
    shared.destroy(stale);
    const Entity entity = shared.spawn(Health{2}, Name{long_text()}, Frozen{});
    shared.disable<Health>(entity);
    EXPECT_EQ(hp_of(shared, entity), 2);
    EXPECT_EQ(shared.read<Name>(entity).value().text, long_text());
    EXPECT_TRUE(shared.read<Frozen>(entity));
    EXPECT_FALSE(shared.read<Mass>(entity) || shared.read<Label>(entity));
    for (const Entity dead : {stale, Entity(), Entity::from_bits(0x7'00ff'ffff)}) {
        EXPECT_FALSE(shared.alive(dead) || shared.has<Health>(dead));
        EXPECT_FALSE(shared.read<Health>(dead) || shared.read<Name>(dead));
    }
}

template <class AnyWorld>
void use_by_component_id(AnyWorld& world, ComponentId id) {
    const int values[] = {1, 2};
    const ComponentValue value[] = {{id, &values[0]}};
    const ComponentColumn column[] = {{id, values, 2}};
    const Entity entity = world.spawn(std::span<const ComponentValue>(value));
    Ids ids(2);
    world.spawn_columns(ids, std::span<const ComponentColumn>(column));
    world.set(ids[0], id, &values[1]);
    world.disable(entity, id);
    EXPECT_TRUE(world.has(entity, id) && !world.enabled(entity, id));
    EXPECT_TRUE(world.remove(entity, id) && !world.owns(entity, id));
    EXPECT_ERROR(Errc::invalid_component, world.add(entity, ComponentId()));
}

TEST_P(SharedVerbs, WorkByComponentIdDirectlyAndInATransaction) {
    const ComponentId id = shared.component<Health>();
    use_by_component_id(shared, id);
    Transaction tx = shared.begin();
    use_by_component_id(tx, id);
    EXPECT_TRUE(commits(tx));
    int sum = 0;
    shared.each([&](const Health& health) { sum += health.hp; });
    EXPECT_EQ(sum, 8);
}

TEST_P(SharedVerbs, AppendsNeverWaitForAnIterationAndAreNotVisited) {
    Ids ids(10);
    shared.spawn_batch(ids, Health{1});
    int sum = 0;
    {
        const StoppedTask reader([&] {
            shared.each([&](const Health& health) {
                stop_here();
                sum += health.hp;
            });
        });
        shared.spawn(Health{100});
        shared.spawn(Health{100}, Enemy{});
        shared.spawn_batch(ids, Health{100});
        Commands commands(shared);
        commands.spawn(Health{100});
        commands.apply();
        Transaction tx = shared.begin();
        tx.spawn(Health{100});
        EXPECT_TRUE(commits(tx));
    }
    EXPECT_EQ(sum, 10);
    EXPECT_EQ(shared.count<With<Health>>(), 24U);
}

TEST_P(SharedVerbs, AReadersMemoryStaysValidWhileAnotherThreadAppendsAndMaintains) {
    Ids ids(300);
    shared.spawn_batch(ids, Name{long_text()});
    shared.destroy_batch(std::span(ids).last(200));
    int intact = 0;
    {
        const StoppedTask reader([&] {
            shared.each([&](Entity entity, const Name& name) {
                stop_here();
                intact += name.text == long_text() && shared.alive(entity) ? 1 : 0;
            });
        });
        for (int round = 0; round < 40; ++round) {
            shared.spawn_batch(ids, Name{});
            shared.spawn_batch(ids, Velocity{});
            shared.destroy_batch(ids);
            shared.maintain();
        }
    }
    EXPECT_EQ(intact, 100);
}

// Its copy stops the task that makes it.
struct SlowCopy {
    SlowCopy() = default;
    SlowCopy(const SlowCopy& other) : value(other.value) { stop_here(); }
    SlowCopy(SlowCopy&&) noexcept = default;
    SlowCopy& operator=(const SlowCopy&) = default;
    SlowCopy& operator=(SlowCopy&&) noexcept = default;

    int value = 0;
};

TEST_P(SharedVerbs, ReadsByIdFinishWhileAnotherThreadIsInsideAChange) {
    Ids ids(200);
    shared.spawn_batch(ids, Health{1});
    const auto read_all = [&] {
        for (const Entity entity : ids) {
            ASSERT_TRUE(shared.alive(entity) && shared.has<Health>(entity));
            ASSERT_EQ(hp_of(shared, entity), 1);
        }
    };
    const Observer observer = shared.exclusive()->on_add<Enemy>([](Entity) { stop_here(); });
    const SlowCopy slow;
    for (const bool in_constructor : {true, false}) {
        const StoppedTask writer([&] {
            in_constructor ? shared.spawn(Health{2}, slow) : shared.spawn(Health{2}, Enemy{});
        });
        read_all();
        const Task newcomer(read_all);
    }
}

TEST_F(SharedThreads, AnObserversSetNeverTearsARead) {
    const Entity entity = shared.spawn(Wide{});
    const Observer observer = shared.exclusive()->on_set<Health>([&](Entity, const Health& health) {
        Wide wide{};
        std::ranges::fill(wide.words, static_cast<std::uint64_t>(health.hp));
        shared.set(entity, wide);
    });
    const Task writer([&, trigger = shared.spawn()] {
        for (int hp = 0; hp < many; ++hp) {
            shared.set(trigger, Health{hp});
        }
    });
    while (!writer.done()) {
        const Wide wide = shared.read<Wide>(entity).value();
        ASSERT_EQ(wide.words[0], wide.words[15]);
    }
}

TEST_F(SharedThreads, EachThreadRecordsAndAppliesItsOwnCommands) {
    std::vector<Ids> spawned(4);
    on_threads(4, [&](int thread) {
        Ids& ids = spawned[static_cast<std::size_t>(thread)];
        Commands commands(shared);
        for (int i = 1; i <= 300; ++i) {
            append(ids, commands.spawn(Health{thread}));
            ASSERT_FALSE(shared.alive(ids.back()));
            shared.destroy(shared.spawn(Health{-1}));
            if (i % 20 == 0) {
                ASSERT_EQ(commands.apply().skipped, 0U);
            }
        }
    });
    EXPECT_EQ(shared.size(), 1200U);
    for (std::size_t thread = 0; thread < spawned.size(); ++thread) {
        for (const Entity entity : spawned[thread]) {
            ASSERT_EQ(hp_of(shared, entity), static_cast<int>(thread));
        }
    }
}

TEST_F(SharedThreads, CommandsAndSnapshotsMayOutliveTheWorld) {
    std::optional<SharedWorld> brief(std::in_place);
    const Entity entity = brief->spawn(Health{1});
    const Snapshot saved = snapshot(*brief);
    Commands commands(*brief);
    commands.spawn(Name{long_text()});
    brief.reset();
    EXPECT_ERROR(Errc::detached, commands.apply());
    EXPECT_EQ(saved.get<Health>(entity).hp, 1);
}

TEST_F(SharedThreads, TransactionsAndSnapshotsKeepReadingWhileAScheduleHasTheWorld) {
    Ids ids(1000);
    shared.spawn_batch(ids, Health{1});
    Transaction tx = shared.begin();
    tx.set(ids[0], Health{1});
    const Snapshot saved = snapshot(shared);
    const auto expect_unchanged = [&] {
        int sum = hp_of(tx, ids[5]);
        const auto add = [&](const Health& health) { sum += health.hp; };
        tx.each(add);
        saved.each(add);
        EXPECT_EQ(sum, 2001);
    };

    StoppedTask owner([&] {
        const Exclusive world = shared.exclusive("simulation");
        Schedule schedule(*world, {.threads = 2, .always_use_threads = true});
        schedule.add("heal", [](Health& health) { ++health.hp; }).parallel();
        for (int tick = 0; tick < 10; ++tick) {
            schedule.tick(1);
            stop_here();
        }
        EXPECT_EQ(world->size(), ids.size());
    });
    Task spawner([&] { shared.spawn(Health{1}); });
    expect_unchanged();
    EXPECT_TRUE(spawner.waits());
    owner.resume();
    do {
        expect_unchanged();
    } while (!owner.done());

    EXPECT_EQ(spawner.finish(), no_error);
    EXPECT_TRUE(conflicts(tx));
    EXPECT_EQ(hp_of(shared.begin(), ids[0]), 11);
}

TEST_F(SharedThreads, ASnapshotWaitsForAnIterationThatWrites) {
    Ids ids(2);
    shared.spawn_batch(ids, Health{1});
    StoppedTask writer([&] {
        shared.each([&](Health& health) {
            health.hp = 2;
            EXPECT_ERROR(Errc::iterating, snapshot(shared));
            stop_here();
        });
    });
    const Task reader([&] {
        const Snapshot saved = snapshot(shared);
        EXPECT_EQ(saved.get<Health>(ids[0]).hp + saved.get<Health>(ids[1]).hp, 4);
    });
    EXPECT_TRUE(reader.waits());
    writer.resume();
}

// Leaves one entity with a `Wide`, in a table that has been thousands of rows long. The others go
// during an iteration of another table, as their pages would otherwise be freed at once.
Entity leave_spare_pages(SharedWorld& shared) {
    Ids ids(many);
    shared.spawn_batch(ids, Wide{{7}});
    shared.spawn(Position{});
    shared.each([&](const Position&) { shared.destroy_batch(std::span(ids).subspan(1)); });
    return ids[0];
}

// Less than one of their pages, since a table may keep a spare one.
constexpr std::size_t spare_bytes = many * sizeof(Wide) / 4;

TEST_F(Maintenance, FreesSparePagesAndThenHasNothingToDo) {
    const Entity survivor = leave_spare_pages(shared);
    const std::size_t before = memory.bytes();
    const MaintenanceReport report = shared.maintain();
    EXPECT_EQ(report.tables_compacted, 1U);
    EXPECT_GT(report.bytes_freed, spare_bytes);
    EXPECT_LT(memory.bytes() + spare_bytes, before);
    EXPECT_EQ(shared.read<Wide>(survivor).value().words[0], 7U);

    const MaintenanceReport idle = shared.maintain();
    EXPECT_EQ(idle.tables_compacted + idle.bytes_freed, 0U);
    EXPECT_FALSE(idle.work_left);
}

TEST_F(Maintenance, LeavesAHeldTableForLater) {
    leave_spare_pages(shared);
    shared.each([&](const Wide& wide) {
        EXPECT_TRUE(shared.maintain().work_left);
        const Task other([&] { EXPECT_EQ(shared.maintain().tables_compacted, 0U); });
        EXPECT_EQ(wide.words[0], 7U);
    });
    EXPECT_EQ(shared.maintain().tables_compacted, 1U);
}

TEST_F(Maintenance, DoesNotWaitForTheOwnerOfTheWorld) {
    leave_spare_pages(shared);
    const StoppedTask owner([&] {
        const Exclusive world = shared.exclusive();
        stop_here();
    });
    EXPECT_TRUE(shared.maintain().work_left);
}

TEST_F(Maintenance, OnQueryReachesATableThatIsNeverIterated) {
    for (const bool on_query : {false, true}) {
        SharedWorld world({.memory = &memory, .maintain_on_query = on_query});
        world.spawn(Health{1});
        leave_spare_pages(world);
        const std::size_t before = memory.bytes();
        for (int frame = 0; frame < 20; ++frame) {
            world.each([](const Health&) {});
        }
        EXPECT_EQ(memory.bytes() + spare_bytes < before, on_query);
    }
}

TEST_P(SharedVerbs, ShrinkGivesMemoryBack) {
    const Entity survivor = leave_spare_pages(shared);
    const std::size_t before = shared.memory().reserved;
    shared.shrink();
    EXPECT_LT(shared.memory().reserved + spare_bytes, before);
    EXPECT_LT(memory.bytes() + spare_bytes, before);
    EXPECT_EQ(shared.read<Wide>(survivor).value().words[0], 7U);
}

} // namespace
} // namespace varve::test
