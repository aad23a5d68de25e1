#include "survivors/fixture.hpp"

namespace survivors {
namespace {

using varve::Entity;

// The built-in game without its waves.
class Arena : public testing::Test {
public:
    Arena() { world.destroy(find("waves")); }

    [[nodiscard]] Entity find(std::string_view path) const { return world.names().find(path); }
    [[nodiscard]] const survivors::Run& run() const { return world.resource<survivors::Run>(); }
    [[nodiscard]] Entity hero() const { return run().hero; }
    [[nodiscard]] float lost(Entity e) const { return world.get<Health>(e).lost; }
    [[nodiscard]] std::string text(std::string_view path) const {
        return world.get<Label>(find(path)).text;
    }

    Entity put(std::string_view prefab, Vec2 from_hero) {
        const Place place{world.get<Place>(hero()) + from_hero};
        return world[world.prefabs().instantiate(find(prefab))].set(place);
    }

    void disarm() { world.get_mut<Gun>(hero()).rate = 0; }

    Game game;
    varve::World& world = game.world;
};

TEST_F(Arena, BoltsKillTheNearestFoeWhichLeavesAGem) {
    const Entity far = put("foes.slime", {-130, 0});
    const Entity near = put("foes.slime", {90, 0});
    hold(game, {}, 45);
    EXPECT_EQ(lost(near), 10);
    EXPECT_EQ(lost(far), 0);
    EXPECT_EQ(world.count<Shot>(), 0U);

    hold(game, {}, 20);
    EXPECT_FALSE(world.alive(near));
    EXPECT_EQ(run().kills, 1);
    EXPECT_EQ(world.count<const Pickup>(), 1U);
    EXPECT_EQ(text("hud.top.kills"), "Kills 1");
}

TEST_F(Arena, AHitMakesTheHeroSafeForAWhile) {
    disarm();
    put("weapons.spit", {});
    put("weapons.spit", {});
    game.tick({});
    EXPECT_EQ(lost(hero()), 10);
    EXPECT_EQ(world.count<Shot>(), 0U);

    hold(game, {}, 40);
    put("foes.brute", {5, 0});
    game.tick({});
    EXPECT_EQ(lost(hero()), 30);
}

TEST_F(Arena, ADashGoesThroughFoesUnhurt) {
    disarm();
    const Entity brute = put("foes.brute", {20, 0});
    hold(game, {Key::right, Key::dash}, 20);
    EXPECT_GT(world.get<Place>(hero()).x, world.get<Place>(brute).x + 20);
    EXPECT_EQ(lost(hero()), 0);
}

TEST_F(Arena, NearPickupsFlyToTheHero) {
    world.get_mut<Health>(hero()).lost = 10;
    put("pickups.heart", {30, 0});
    put("pickups.gem", {0, 30});
    const Entity far = put("pickups.gem", {100, 0});
    hold(game, {}, 30);
    EXPECT_EQ(lost(hero()), 0);
    EXPECT_EQ(run().experience, 1);
    EXPECT_EQ(world.count<const Pickup>(), 1U);
    EXPECT_TRUE(world.alive(far));
}

TEST_F(Arena, ALevelStopsTheClockUntilAnUpgradeIsChosen) {
    hold(game, {}, 3);
    put("pickups.jewel", {});
    hold(game, {}, 10);
    ASSERT_EQ(run().stage, Stage::choosing);
    ASSERT_EQ(run().offer.size(), 3U);
    EXPECT_EQ(run().level, 2);
    EXPECT_EQ(run().ticks, 3);
    EXPECT_EQ(text("hud.choice.card_1.face.title"), world.get<Upgrade>(run().offer[1]).title);

    world.set(run().offer[1],
              Upgrade{.title = "", .text = "", .shots = 2, .part = find("weapons.blade")});
    game.tick({Key::two});
    EXPECT_EQ(run().stage, Stage::playing);
    EXPECT_EQ(world.get<Gun>(hero()).shots, 3);
    EXPECT_EQ((world.count<const Orbit, Attack>()), 1U);
}

TEST_F(Arena, AWaveSendsPacksBetweenItsTimes) {
    disarm();
    world.spawn(Wave{.foe = find("foes.slime"), .from = 1, .until = 2, .period = 0.5F, .pack = 3});
    hold(game, {}, 60);
    EXPECT_EQ(world.count<Hostile>(), 0U);
    game.tick({});
    EXPECT_EQ(world.count<Hostile>(), 3U);
    hold(game, {}, 120);
    EXPECT_EQ(world.count<Hostile>(), 9U);
}

TEST_F(Arena, TheHudFollowsItsParents) {
    world.get_mut<Health>(hero()).lost = 25;
    world.set(find("hud.top"), Offset{{100, 50}});
    hold(game, {Key::left, Key::up}, 30);

    const Place place = world.get<Place>(hero());
    const Entity bar = world.names().find(hero(), "health");
    EXPECT_LT(place.x, 220);
    EXPECT_EQ(world.get<Place>(bar).x, place.x);
    EXPECT_EQ(world.get<Place>(bar).y, place.y - 10);
    EXPECT_EQ(world.get<Box>(bar).full, 0.75F);
    EXPECT_EQ(world.get<Place>(find("hud.top.experience")).y, 58);
}

TEST_F(Arena, TheGameEndsWithTheHerosHealthAndCanStartAgain) {
    const std::size_t size = world.size();
    world.get_mut<Health>(hero()).lost = 95;
    put("foes.brute", {5, 0});
    hold(game, {}, 5);
    EXPECT_EQ(run().stage, Stage::lost);
    EXPECT_EQ(run().ticks, 1);

    game.tick({Key::restart});
    EXPECT_EQ(run().stage, Stage::playing);
    EXPECT_EQ(lost(hero()), 0);
    EXPECT_EQ(world.size(), size);
}

TEST_F(Arena, TheGameIsWonWhenTheClockRunsOut) {
    EXPECT_EQ(text("hud.top.clock"), "5:00");
    world.resource_mut<Rules>().seconds = 1;
    hold(game, {}, 59);
    EXPECT_EQ(run().stage, Stage::playing);
    game.tick({});
    EXPECT_EQ(run().stage, Stage::won);
    EXPECT_EQ(text("hud.top.clock"), "0:00");
}

} // namespace
} // namespace survivors
