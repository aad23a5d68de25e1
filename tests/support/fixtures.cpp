#include "support/fixtures.hpp"

#include <cstddef>

namespace varve::test {

WorldTest::WorldTest() = default;

WorldTest::~WorldTest() {
    Counted::never_fail();
    EXPECT_TRUE(is_valid(world));
    world = World();
    EXPECT_EQ(Counted::live(), 0);
}

StorageTest::StorageTest() {
    register_components(world, GetParam());
}

void register_components(World& world, Storage storage) {
    world.component<Position>({.name = "Position", .storage = storage});
    world.component<Health>({.name = "Health", .storage = storage});
    world.component<Mass>({.name = "Mass", .storage = storage});
    world.component<Name>({.name = "Name", .storage = storage});
    world.component<Owned>({.name = "Owned", .storage = storage});
    world.component<Counted>({.name = "Counted", .storage = storage});
    world.component<Frozen>({.name = "Frozen", .storage = storage});
}

std::string storage_name(const testing::TestParamInfo<Storage>& info) {
    constexpr const char* names[] = {"table", "interleaved", "sparse", "stable"};
    return names[static_cast<std::size_t>(info.param)];
}

} // namespace varve::test
