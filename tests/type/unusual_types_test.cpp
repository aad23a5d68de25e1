#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

struct alignas(128) Wide {
    int value;
};

struct Tiny {
    char value;
};

struct Huge {
    std::array<char, std::size_t{1} << 20U> bytes;
};

struct LoudTag {
    LoudTag() { ADD_FAILURE() << "a tag was constructed"; }
    ~LoudTag() { ADD_FAILURE() << "a tag was destroyed"; }
};

// Its copy constructor is declared, but does not compile.
struct Inventory {
    std::vector<std::unique_ptr<int>> items;
};

struct Tree {
    std::vector<Tree> children;
};

static_assert(copyable<Position> && copyable<Name> && copyable<Tree>);
static_assert(!copyable<Owned> && !copyable<Pinned> && !copyable<Inventory>);
static_assert(!copyable<std::map<int, Inventory>> && !copyable<std::optional<Inventory>>);
static_assert(!copyable<std::variant<int, Inventory>>);

STORAGE_SUITE(UnusualTypes);

TEST_P(UnusualTypes, OverAlignedValuesAreAlignedEverywhere) {
    world.component<Tiny>({.storage = GetParam()});
    world.component<Wide>({.storage = GetParam()});
    Ids ids(100);
    world.spawn_batch(ids, Tiny{}, Wide{1});
    Commands commands(world);
    for (int i = 0; i < 100; ++i) {
        ids.push_back(world.spawn(Wide{1}, Tiny{}, Position{}));
        ids.push_back(commands.spawn(Tiny{}, Wide{0}));
        commands.update<Wide>(ids.back(), [](Wide& wide) {
            wide.value = reinterpret_cast<std::uintptr_t>(&wide) % 128 == 0;
        });
    }
    commands.apply();
    world.set_batch(every_nth(ids, 2), Enemy{});
    for (const Entity entity : ids) {
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(world.try_get<Wide>(entity)) % 128, 0U);
        ASSERT_EQ(world.get<Wide>(entity).value, 1);
    }
}

TEST_P(UnusualTypes, MoveOnlyValuesSurviveEveryMove) {
    const Entity first = world.spawn(Owned{std::make_unique<int>(1)});
    const Entity second = world.spawn(Owned{std::make_unique<int>(2)});
    world.set(first, Owned{std::make_unique<int>(3)});
    world.add<Enemy>(first);
    world.set_batch(Ids{first, second}, Velocity{});
    world.shrink();
    EXPECT_EQ(*world.get<Owned>(first).value, 3);
    EXPECT_EQ(*world.get<Owned>(second).value, 2);
}

TEST_P(UnusualTypes, AStructAroundAMoveOnlyContainerNeedsNoHelp) {
    world.component<Inventory>({.storage = GetParam()});
    const Entity entity = world.spawn(Inventory{});
    world.get_mut<Inventory>(entity).items.push_back(std::make_unique<int>(4));
    world.add<Enemy>(entity);
    EXPECT_EQ(*world.get<Inventory>(entity).items[0], 4);
}

TEST_P(UnusualTypes, AValueNeedsNoAssignmentOperator) {
    struct Fixed {
        const int value;
    };
    world.component<Fixed>({.storage = GetParam()});
    const Entity entity = world.spawn(Fixed{1});
    world.set(entity, Fixed{2});
    world.assign(entity, Fixed{3});
    EXPECT_EQ(world.get<Fixed>(entity).value, 3);
}

TEST_P(UnusualTypes, SelfReferentialValuesGetOneDestructorForEachConstructor) {
    Ids ids(many);
    world.spawn_batch(ids, Counted(1));
    EXPECT_EQ(Counted::live(), many);
    world.set(ids[0], Counted(2));
    world.set_batch(shuffled(every_nth(ids, 2)), Enemy{});
    world.add<Velocity>(ids[1]);
    EXPECT_EQ(Counted::live(), many);
    world.remove<Counted>(ids[2]);
    world.destroy(ids[3]);
    world.destroy_batch({&ids[1000], 8000});
    world.shrink();
    EXPECT_EQ(Counted::live(), many - 8002);
    EXPECT_EQ(world.get<Counted>(ids[0]).value(), 2);
    world.clear<Counted>();
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(UnusualTypes, MebibyteValuesWorkAndReserveLittleMoreThanTheyUse) {
    world.component<Huge>({.storage = GetParam()});
    const Ids ids = spawn_movers(world, 10);
    for (const Entity entity : ids) {
        world.add<Huge>(entity);
        world.get_mut<Huge>(entity).bytes.back() = static_cast<char>(entity.index());
    }
    EXPECT_LT(world.memory().reserved, 40 * sizeof(Huge));
    world.add<Enemy>(ids[0]);
    world.destroy(ids[1]);
    Commands commands(world);
    commands.set(ids[2], world.get<Huge>(ids[2]));
    commands.apply();
    int intact = 0;
    world.each([&](Entity entity, const Huge& huge) {
        intact += huge.bytes[0] == 0 && huge.bytes.back() == static_cast<char>(entity.index());
    });
    EXPECT_EQ(intact, 9);
}

TEST_P(UnusualTypes, TagsAreNeverConstructed) {
    const ComponentId id = world.component<LoudTag>({.storage = GetParam()});
    const Ids ids = spawn_movers(world, 4);
    world.add<LoudTag>(ids[0]);
    world.add(ids[1], id);
    world.emplace<LoudTag>(ids[2]);
    Commands commands(world);
    commands.emplace<LoudTag>(ids[3]);
    commands.apply();
    world.spawn<Archetype<LoudTag>>();
    world.add<Enemy>(ids[0]);
    EXPECT_EQ(world.clear<LoudTag>(), 5U);
}

TEST_P(UnusualTypes, AMemberMayBeVolatile) {
    struct Port {
        volatile int value;
    };
    world.component<Port>({.storage = GetParam()});
    const Ids ids = {world.spawn(), world.spawn(Port{1})};
    world.add<Port>(ids[0]);
    world.set(ids[1], Port{2});
    world.set_batch(ids, Enemy{});
    EXPECT_EQ(+world.get<Port>(ids[0]).value, 0);
    EXPECT_EQ(+world.get<Port>(ids[1]).value, 2);
}

} // namespace
} // namespace varve::test
