// What random operations seldom reach: an equal value whose padding differs.
#include <cstdint>
#include <cstring>
#include <vector>

#include <gtest/gtest.h>

#include <varve/history.hpp>

namespace varve::model {
namespace {

struct Padded {
    std::uint8_t narrow;
    std::uint32_t wide;
};

void fill(Padded& value, int padding, std::uint32_t wide) {
    std::memset(&value, padding, sizeof value);
    value.narrow = 1;
    value.wide = wide;
}

TEST(Restore, DoesNotCountPaddingAsAChange) {
    World world;
    const Entity same = world.spawn(Padded{});
    const Entity other = world.spawn(Padded{});
    fill(world.get_mut<Padded>(same), 0x00, 2);
    const Snapshot before = snapshot(world);

    fill(world.get_mut<Padded>(same), 0xff, 2);
    fill(world.get_mut<Padded>(other), 0xff, 3);
    auto changed = world.query<Changed<Padded>>();
    changed.each([](Entity) {});
    restore(world, before);

    std::vector<Entity> reported;
    changed.each([&](Entity entity) { reported.push_back(entity); });
    EXPECT_EQ(reported, std::vector{other});
}

} // namespace
} // namespace varve::model
