#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Runs a function of the test's choosing from its constructor.
struct Meddler {
    template <class F>
    Meddler(int /*unused*/, const F& meddle) : value(meddle()) {}

    int value;
};

STORAGE_SUITE(Reentry);

TEST_P(Reentry, AConstructorMayReadTheWorld) {
    world.component<Meddler>({.storage = GetParam()});
    const Entity entity = world.spawn(Health{5});
    world.emplace<Meddler>(entity, 0, [&] { return world.get<Health>(entity).hp; });
    EXPECT_EQ(world.get<Meddler>(entity).value, 5);
}

TEST_P(Reentry, AConstructorCannotChangeTheStructure) {
    world.component<Meddler>({.storage = GetParam()});
    const Entity entity = world.spawn(Health{5});
    Commands commands(world);
    commands.add<Enemy>(entity);
    Ids ids(2);
    world.emplace<Meddler>(entity, 0, [&] {
        EXPECT_ERROR(Errc::reentered, world.spawn(Health{}));
        EXPECT_ERROR(Errc::reentered, world.spawn_batch(ids));
        EXPECT_ERROR(Errc::reentered, world.destroy(entity));
        EXPECT_ERROR(Errc::reentered, world.add<Mass>(entity));
        EXPECT_ERROR(Errc::reentered, world.remove<Health>(entity));
        EXPECT_ERROR(Errc::reentered, world.clear<Health>());
        EXPECT_ERROR(Errc::reentered, world.shrink());
        EXPECT_ERROR(Errc::reentered, commands.apply());
        return 1;
    });
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.components(entity).size(), 2U);
}

TEST_P(Reentry, AnErrorThatLeavesTheConstructorUndoesTheOuterCall) {
    world.component<Meddler>({.storage = GetParam()});
    const Entity entity = world.spawn(Health{5});
    const auto destroy = [&] { return static_cast<int>(world.destroy(entity)); };
    EXPECT_REFUSED(world, Errc::reentered, world.emplace<Meddler>(entity, 0, destroy));
    EXPECT_TRUE(world.destroy(entity));
}

TEST_P(Reentry, AnUpdateCallbackMayReadTheWorldButNotChangeItsStructure) {
    const Entity entity = world.spawn(Health{5}, Mass{1});
    Commands commands(world);
    commands.update<Mass>(entity, [&](Mass& mass) {
        EXPECT_ERROR(Errc::reentered, world.spawn(Health{}, Mass{}));
        EXPECT_ERROR(Errc::reentered, world.destroy(entity));
        EXPECT_ERROR(Errc::reentered, world.remove<Mass>(entity));
        EXPECT_ERROR(Errc::reentered, commands.apply());
        mass.kg += world.get<Health>(entity).hp;
    });
    commands.apply();
    EXPECT_EQ(world.get<Mass>(entity).kg, 6);
}

} // namespace
} // namespace varve::test
