#include <cstring>
#include <set>

#include "history/fixed_world.hpp"
#include "history/scene.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(StateHash);

TEST_P(StateHash, CoversValuesEnabledBitsComponentsResourcesAndFreeIds) {
    const Ids ids = spawn_movers(world, many);
    std::set<std::uint64_t> seen{state_hash(world)};
    const auto is_new = [&] { return seen.insert(state_hash(world)).second; };
    world.get_mut<Position>(ids[5000]).y = 1;
    EXPECT_TRUE(is_new());
    world.disable<Position>(ids[64]);
    EXPECT_TRUE(is_new());
    world.add<Frozen>(ids.back());
    EXPECT_TRUE(is_new());
    world.disable<Frozen>(ids.back());
    EXPECT_TRUE(is_new());
    world.set_resource(Mass{1});
    EXPECT_TRUE(is_new());
    world.resource_mut<Mass>().kg = 2;
    EXPECT_TRUE(is_new());
    world.destroy(world.spawn());
    EXPECT_TRUE(is_new());
    world.get_mut<Position>(ids[0]);
    EXPECT_FALSE(is_new());
}

TEST_P(StateHash, CoversRowOrder) {
    const Ids ids = spawn_movers(world, 3);
    const std::uint64_t before = state_hash(world);
    world.add<Enemy>(ids[0]);
    world.remove<Enemy>(ids[0]);
    EXPECT_NE(state_hash(world), before);
}

TEST_P(StateHash, KeptUpToDateItEqualsOneFromScratch) {
    populate(world);
    for (int round = 0; round < 5; ++round) {
        const std::uint64_t hash = state_hash(world);
        EXPECT_EQ(state_hash(snapshot(world)), hash);
        EXPECT_EQ(state_hash(fork(snapshot(world))), hash);
        churn(world, round);
    }
}

TEST_P(StateHash, IgnoresPadding) {
    world.component<Padded>({.storage = GetParam()});
    const Entity entity = world.spawn(Padded{});
    const auto fill = [&](int padding) {
        for (Padded* value : {&world.get_mut<Padded>(entity), &world.resource_mut<Padded>()}) {
            std::memset(value, padding, sizeof(Padded));
            value->kind = 1;
            value->weight = 2;
            value->count = 3;
        }
    };
    world.set_resource(Padded{});
    fill(0x00);
    const std::uint64_t hash = state_hash(world);
    const Snapshot before = snapshot(world);
    fill(0xff);
    EXPECT_EQ(state_hash(world), hash);
    EXPECT_TRUE(diff(before, snapshot(world)).empty());
}

TEST_P(StateHash, IgnoresComponentIdsAndPageGeometry) {
    World other;
    other.component<Label>();
    other.component<Velocity>();
    register_components(other, GetParam());
    populate(world);
    Ids ids = populate(other);
    EXPECT_EQ(state_hash(other), state_hash(world));

    // One world fills its pages a row at a time, and the other all at once.
    other.spawn_batch(ids, Mass{});
    for (std::size_t i = 0; i < ids.size(); ++i) {
        world.spawn(Mass{});
    }
    EXPECT_EQ(state_hash(other), state_hash(world));
    other.shrink();
    EXPECT_EQ(state_hash(other), state_hash(world));
}

TEST_P(StateHash, IgnoresTransientComponentsAndResources) {
    world.component<Label>({.storage = GetParam(), .transient = true});
    const Ids ids = spawn_movers(world, 3);
    const std::uint64_t before = state_hash(world);
    world.set(ids[0], Label{"selected"});
    world.set_resource(Label{"camera"});
    EXPECT_EQ(state_hash(world), before);
}

TEST_P(StateHash, UsesVarveHash) {
    world.component<Label>({.storage = GetParam()});
    const Entity entity = world.spawn(Label{long_text(1)});
    const std::uint64_t before = state_hash(world);
    world.set(entity, Label{long_text(2)});
    EXPECT_NE(state_hash(world), before);
    world.set(entity, Label{long_text(1)});
    EXPECT_EQ(state_hash(world), before);
}

TEST_P(StateHash, AsksForVarveHashWhereItIsNeeded) {
    const Entity entity = world.spawn(Position{}, Name{"ship"});
    EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::invalid_component, state_hash(world)),
                         {"Name", "varve_hash"}));
    EXPECT_ERROR(Errc::invalid_component, state_hash(snapshot(world)));
    world.remove<Name>(entity);
    EXPECT_EQ(state_hash(world), state_hash(snapshot(world)));
}

TEST_P(StateHash, TakesAllBytesOfADescribedTypeUnlessItHasAHashFunction) {
    const auto first_byte = [](const void* value, void*) -> std::uint64_t {
        return *static_cast<const unsigned char*>(value);
    };
    const ComponentId whole = world.component({.name = "Whole", .size = 2, .storage = GetParam()});
    const ComponentId half = world.component(
        {.name = "Half", .size = 2, .storage = GetParam(), .lifecycle = {.hash = first_byte}});
    const Entity entity = world.spawn();
    world.set(entity, whole, "ab");
    world.set(entity, half, "ab");
    const Snapshot before = snapshot(world);

    world.set(entity, half, "ax");
    EXPECT_EQ(state_hash(world), state_hash(before));
    world.set(entity, whole, "ax");
    EXPECT_NE(state_hash(world), state_hash(before));
    restore(world, before);
    EXPECT_EQ(state_hash(world), state_hash(fork(before)));
}

TEST(FixedWorld, HasOneHashForEveryCompilerAndLoop) {
    constexpr std::uint64_t expected = 0x42788f33417eaf09U;
    EXPECT_EQ(state_hash(fixed_world(Loop::vector)), expected);
    EXPECT_EQ(state_hash(fixed_world(Loop::scalar)), expected);
}

} // namespace
} // namespace varve::test
