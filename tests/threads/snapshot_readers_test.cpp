// Snapshots that are read on other threads than their world's.
#include <mutex>
#include <string>
#include <thread>

#include <varve/state.hpp>

#include "support/counting_resource.hpp"
#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(Snapshots);

TEST_P(Snapshots, CanBeReadAndDroppedOnOtherThreadsWhileTheWorldChanges) {
    constexpr int count = 5000;
    constexpr int frames = 60;
    CountingResource memory;
    World busy({.memory = &memory});
    register_components(busy, GetParam());
    Ids ids(count);
    busy.spawn_batch(ids, Position{}, Label{long_text()});
    busy.set_resource(Mass{0});

    std::mutex mutex;
    Snapshot latest = snapshot(busy);
    const auto take_latest = [&] {
        const std::scoped_lock lock(mutex);
        return latest;
    };
    const auto read = [&] {
        for (int frame = 0; frame < frames;) {
            const Snapshot held = take_latest();
            frame = held.resource<Mass>().kg;
            int in_step = 0;
            held.each([&](const Position& position) { in_step += position.x == frame ? 1 : 0; });
            EXPECT_EQ(in_step, count);
            EXPECT_NE(state_hash(held, take_latest()), 0U);
            const StateReader state(held);
            EXPECT_EQ(state.entities(0, count - 1).back(), ids.back());
        }
    };
    std::thread readers[] = {std::thread(read), std::thread(read)};
    for (int frame = 1; frame <= frames; ++frame) {
        busy.each([](Position& position) { ++position.x; });
        busy.set_resource(Mass{frame});
        const Snapshot next = snapshot(busy);
        busy.destroy_batch(every_nth(ids, 500));
        restore(busy, next);
        const std::scoped_lock lock(mutex);
        latest = next;
    }
    for (std::thread& reader : readers) {
        reader.join();
    }
}

TEST(SnapshotViews, OutliveTheWorldAndWorkOnAnyThread) {
    Snapshot saved;
    EXPECT_FALSE(saved.names().find("ship"));
    EXPECT_EQ(saved.relations().count<Likes>(), 0U);
    Entity prefab;
    Entity part;
    Entity ship;
    {
        World world;
        prefab = world.spawn(Prefab{});
        part = world.spawn();
        world.hierarchy().attach(part, prefab);
        world.names().set(part, "turret");
        world.prefabs().add_slot(prefab, part);
        ship = world.prefabs().instantiate(prefab);
        world.names().set(ship, "ship");
        world.relations().define<Likes>({.transitive = true});
        world.relations().add<Likes>(ship, prefab);
        world.relations().add<Likes>(prefab, part);
        saved = snapshot(world);
    }
    const auto read = [&] {
        const Entity turret = saved.names().find("ship.turret");
        EXPECT_EQ(saved.hierarchy().parent(turret), ship);
        EXPECT_EQ(saved.names().path(turret), "ship.turret");
        EXPECT_FALSE(saved.names().find("turret"));
        EXPECT_FALSE(saved.names().find(std::string(100000, 'x')));
        EXPECT_EQ(saved.prefabs().prefab_of(ship), prefab);
        EXPECT_EQ(saved.prefabs().slot(ship, part), turret);
        EXPECT_TRUE(saved.relations().has<Likes>(ship, part));
        EXPECT_FALSE(saved.relations().has_direct<Likes>(ship, part));
        EXPECT_EQ(saved.relations().of(ship).size(), 3U);
        EXPECT_FALSE(saved.hierarchy().root(Entity::from_bits(0x7'00ff'ffff)));
    };
    std::thread other(read);
    read();
    other.join();
}

} // namespace
} // namespace varve::test
