// Chains so long that recursion would overflow the stack, and a quadratic walk would never end.
#include <cstddef>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

constexpr std::size_t million = 1'000'000;

TEST(DeepChain, BuiltFromTheRootItIsPropagatedDisabledAndDestroyed) {
    World world;
    Ids e(million);
    world.spawn_batch(e, Health{0});
    for (std::size_t i = 1; i < million; ++i) {
        world.hierarchy().attach(e[i], e[i - 1]);
    }
    EXPECT_ERROR(Errc::cycle, world.hierarchy().attach(e.front(), e.back()));

    // No ancestor has a Mass, so each search for one could go all the way up.
    world.query<Health, FromParent<const Health>, FromParent<const Mass>>().parents_first().each(
        [](Health& own, const Health* above, const Mass* none) {
            own.hp = above != nullptr && none == nullptr ? above->hp + 1 : 1;
        });
    EXPECT_EQ(world.get<Health>(e.back()).hp, 1'000'000);

    world.hierarchy().disable_subtree(e[1]);
    EXPECT_EQ(world.count<Health>(), 1U);
    world.destroy(e.front());
    EXPECT_EQ(world.size(), 0U);
}

TEST(DeepChain, BuiltFromTheLeafItIsInstantiated) {
    World world;
    Ids e(million);
    world.spawn_batch(e);
    for (std::size_t i = million - 1; i > 0; --i) {
        world.hierarchy().attach(e[i], e[i - 1]);
    }
    world.add<Enemy>(e.back());
    world.add<Prefab>(e.front());
    const Entity instance = world.prefabs().instantiate(e.front());
    const Ids leaves = visited(world.query<Enemy>());
    ASSERT_EQ(leaves.size(), 1U);
    EXPECT_EQ(world.hierarchy().depth(leaves[0]), million - 1);
    EXPECT_EQ(world.hierarchy().root(leaves[0]), instance);
}

TEST(DeepChain, OfPairsIsFollowedAndCascades) {
    World world;
    world.relations().define<Likes>(
        {.transitive = true, .on_target_destroyed = OnTargetDestroyed::cascade});
    Ids e(million / 5);
    world.spawn_batch(e);
    world.relations().add_batch<Likes>(std::span(e).subspan(1), std::span(e).first(e.size() - 1));
    EXPECT_TRUE(world.relations().has<Likes>(e.back(), e.front()));
    world.destroy(e.front());
    EXPECT_EQ(world.size(), 0U);
}

} // namespace
} // namespace varve::test
