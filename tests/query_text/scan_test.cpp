#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/scan.hpp>

namespace varve {
namespace {

struct ScannedValue {
    int number = 0;
};

TEST(Scan, VisitsTheMatchesOfAWorldOrASnapshotUntilItIsStopped) {
    World world;
    const ComponentId mark = world.component({.name = "Mark"});
    std::vector<Entity> ids(300);
    world.spawn_batch(ids, ScannedValue{});
    world.add(ids.back(), mark);
    world.spawn(ScannedValue{}, Disabled{});
    const Term terms[] = {{world.component<ScannedValue>(), Use::with}, {mark, Use::without}};
    ids.pop_back();

    const auto check = [&](const auto& state) {
        std::vector<Entity> seen;
        EXPECT_TRUE(scan(state, terms, [&](std::span<const Entity> run) {
            seen.insert(seen.end(), run.begin(), run.end());
            return true;
        }));
        EXPECT_EQ(seen, ids);
        EXPECT_EQ(count_matches(state, terms), ids.size());

        int runs = 0;
        EXPECT_FALSE(scan(state, terms, [&](std::span<const Entity>) { return ++runs == 0; }));
        EXPECT_EQ(runs, 1);

        const Term writing[] = {{mark, Use::write}};
        EXPECT_THAT([&] { return count_matches(state, writing); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr("cannot write")));
    };
    check(world);
    check(snapshot(world));
    EXPECT_EQ(snapshot(world).component_ids(), world.component_ids());
}

TEST(Scan, ListsResourcesWhoseTypesAreNotRegistered) {
    World world;
    world.set_resource(ScannedValue{7});
    const Snapshot frozen = snapshot(world);
    for (const std::vector<StoredResource>& all : {resources_of(world), resources_of(frozen)}) {
        ASSERT_EQ(all.size(), 1U);
        EXPECT_EQ(all[0].type, ValueType::of<ScannedValue>());
        EXPECT_FALSE(all[0].component);
        EXPECT_EQ(static_cast<const ScannedValue*>(all[0].value)->number, 7);
    }
    world.remove_resource<ScannedValue>();
    EXPECT_TRUE(resources_of(world).empty());
}

} // namespace
} // namespace varve
