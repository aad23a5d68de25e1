#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/history.hpp>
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

TEST(Scan, SetsAResourceByItsType) {
    World world;
    world.set_resource(ScannedValue{7});
    const ScannedValue next{8};
    set_resource(world, resources_of(world)[0].type, &next);
    EXPECT_EQ(world.resource<ScannedValue>().number, 8);
}

TEST(Scan, ThePartsOfADiffAddUpToIt) {
    World world;
    std::vector<Entity> ids(300);
    world.spawn_batch(ids, ScannedValue{});
    const Snapshot before = snapshot(world);
    world.each([](ScannedValue& value) { value.number = 1; });
    world.spawn();
    world.destroy(ids[99]);
    world.set_resource(ScannedValue{});
    const Snapshot after = snapshot(world);

    const Diff whole = diff(before, after);
    Diff sum;
    for (std::size_t first = 0; first < 400; first += 100) {
        const Diff part = diff_part(before, after, first, 100);
        EXPECT_LE(part.components.size(), 100U);
        EXPECT_EQ(part.resources, whole.resources);
        sum.added.insert(sum.added.end(), part.added.begin(), part.added.end());
        sum.removed.insert(sum.removed.end(), part.removed.begin(), part.removed.end());
        sum.components.insert(sum.components.end(), part.components.begin(), part.components.end());
    }
    EXPECT_EQ(sum.added, whole.added);
    EXPECT_EQ(sum.removed, whole.removed);
    EXPECT_EQ(sum.components, whole.components);
}

} // namespace
} // namespace varve
