#include <cstdint>
#include <memory>
#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Resources = WorldTest;

TEST_F(Resources, HoldOneValueOfAType) {
    world.set_resource(Mass{1});
    world.set_resource(Mass{2});
    world.resource_mut<Mass>().kg += 1;
    world.try_resource_mut<Mass>()->kg += 1;
    EXPECT_EQ(std::as_const(world).resource<Mass>().kg, 4);
}

TEST_F(Resources, AreNullToAskForAndAnErrorToNeedWhenAbsent) {
    EXPECT_FALSE(world.try_resource<Mass>() || world.try_resource_mut<Mass>());
    EXPECT_FALSE(world.remove_resource<Mass>());
    EXPECT_ERROR(Errc::missing_component, world.resource<Mass>());
    EXPECT_ERROR(Errc::missing_component, world.resource_mut<Mass>());
}

TEST_F(Resources, AreDestroyedWhenReplacedOrRemoved) {
    world.set_resource(Counted(1));
    world.emplace_resource<Counted>(2);
    EXPECT_EQ(Counted::live(), 1);
    EXPECT_TRUE(world.remove_resource<Counted>());
    EXPECT_EQ(Counted::live(), 0);
    EXPECT_EQ(world.try_resource<Counted>(), nullptr);
}

TEST_F(Resources, AreSeparateFromComponentsOfTheSameType) {
    world.set_resource(Mass{1});
    const Entity entity = world.spawn(Mass{2});
    EXPECT_EQ(matches(world.query<Mass>()), Ids{entity});
    world.clear<Mass>();
    EXPECT_EQ(world.resource<Mass>().kg, 1);
}

TEST_F(Resources, KeepTheirAddress) {
    world.set_resource(Name{"old"});
    const Name& name = world.resource<Name>();
    world.set_resource(Mass{});
    world.set_resource(Health{});
    world.set_resource(Name{long_text()});
    world.shrink();
    EXPECT_EQ(&world.resource<Name>(), &name);
    EXPECT_EQ(name.text, long_text());
}

TEST_F(Resources, CanBeMoveOnlyImmovableOverAlignedOrEmpty) {
    struct alignas(128) Wide {
        int value;
    };
    world.set_resource(Owned{std::make_unique<int>(1)});
    world.emplace_resource<Pinned>(2);
    world.emplace_resource<Pinned>(3);
    world.set_resource(Wide{4});
    world.set_resource(Frozen{});
    EXPECT_EQ(*world.resource<Owned>().value, 1);
    EXPECT_EQ(world.resource<Pinned>().value, 3);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(world.try_resource<Wide>()) % 128, 0U);
    EXPECT_NE(world.try_resource<Frozen>(), nullptr);
}

TEST_F(Resources, ByIdAreTheSameResources) {
    const ComponentId id = world.component<Mass>();
    EXPECT_EQ(world.try_resource(id), nullptr);
    const Mass mass{1};
    world.set_resource(id, &mass);
    static_cast<Mass*>(world.try_resource_mut(id))->kg += 1;
    EXPECT_EQ(world.resource<Mass>().kg, 2);
    EXPECT_TRUE(world.try_resource(id) == world.try_resource<Mass>());
    EXPECT_TRUE(world.remove_resource(id));
    EXPECT_FALSE(world.remove_resource(id));
}

} // namespace
} // namespace varve::test
