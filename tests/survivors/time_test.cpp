// Replays, pausing, rewinding, saving and loading.
#include <cstdint>

#include <varve/io.hpp>

#include "survivors/fixture.hpp"

namespace survivors {
namespace {

using testing::HasSubstr;

// Runs in a square, and dashes. The keys depend only on the number of the tick.
void run_about(Game& game, int from, int to) {
    constexpr Key ways[] = {Key::left, Key::up, Key::right, Key::down};
    for (int tick = from; tick < to; ++tick) {
        game.tick({ways[tick / 40 % 4], tick % 2 == 0 ? Key::dash : Key::one});
    }
}

std::uint64_t hash_of(Game& game) {
    return varve::state_hash(game.world);
}

TEST(Replay, GivesTheSameHashOnOneThreadAndOnTwo) {
    const Recording demo = parse_recording(shipped("demo.replay"), "demo").value();
    Game one({.seed = demo.seed});
    Game two({.seed = demo.seed, .schedule = {.threads = 2, .always_use_threads = true}});
    for (std::size_t tick = 0; tick < 1300; ++tick) {
        one.tick(demo.ticks.at(tick));
        two.tick(demo.ticks.at(tick));
    }
    EXPECT_GT(one.world.resource<survivors::Run>().kills, 5);
    EXPECT_EQ(hash_of(one), hash_of(two));
}

// Enough rows for the parallel systems to be cut into several tasks.
TEST(Replay, GivesTheSameHashInACrowd) {
    const auto play = [](unsigned threads) {
        Game game({.schedule = {.threads = threads, .always_use_threads = true}});
        const varve::Entity bat = game.world.names().find("foes.bat");
        for (int y = 0; y < 270; y += 9) {
            for (int x = 0; x < 480; x += 9) {
                const Place place{{static_cast<float>(x), static_cast<float>(y)}};
                game.world.set(game.world.prefabs().instantiate(bat), place);
            }
        }
        hold(game, {Key::left}, 30);
        EXPECT_GT(game.world.resource<survivors::Run>().kills, 0);
        return hash_of(game);
    };
    EXPECT_EQ(play(1), play(2));
}

TEST(Replay, AnotherSeedSendsFoesFromElsewhere) {
    const auto first_foe = [](std::uint64_t seed) {
        Game game({.seed = seed});
        game.tick({});
        float x = 0;
        game.world.each<Hostile>([&](const Place& place) { x = place.x; });
        return x;
    };
    EXPECT_NE(first_foe(1), first_foe(2));
}

TEST(Rewind, ThenTheSameKeysGiveTheSameHash) {
    Game game;
    run_about(game, 0, 200);
    const std::uint64_t past = hash_of(game);
    const int kills = game.world.resource<survivors::Run>().kills;
    run_about(game, 200, 500);
    const std::uint64_t future = hash_of(game);
    ASSERT_GT(game.world.resource<survivors::Run>().kills, kills);

    hold(game, {Key::rewind}, 150);
    EXPECT_EQ(hash_of(game), past);
    run_about(game, 200, 500);
    EXPECT_EQ(hash_of(game), future);
}

TEST(Rewind, StopsAtTheStart) {
    Game game;
    const std::uint64_t start = hash_of(game);
    run_about(game, 0, 5);
    hold(game, {Key::rewind}, 20);
    EXPECT_EQ(hash_of(game), start);
}

TEST(Pause, ChangesNothingUntilItIsPressedAgain) {
    Game paused;
    run_about(paused, 0, 20);
    const std::uint64_t before = hash_of(paused);
    hold(paused, {Key::pause}, 4);
    run_about(paused, 0, 20);
    EXPECT_EQ(hash_of(paused), before);

    paused.tick({Key::pause});
    Game plain;
    run_about(plain, 0, 20);
    plain.tick({});
    EXPECT_EQ(hash_of(paused), hash_of(plain));
}

TEST(Save, AFreshGameThatLoadsItHasTheSameFuture) {
    const TemporaryFile file;
    Game first({.seed = 5, .save_file = file.path});
    run_about(first, 0, 300);
    first.tick({Key::save, Key::pause});
    ASSERT_EQ(first.notice(), "Saved");

    Game second({.seed = 6, .save_file = file.path});
    second.tick({Key::load, Key::pause});
    ASSERT_EQ(second.notice(), "Loaded");
    EXPECT_EQ(hash_of(second), hash_of(first));

    for (Game* game : {&first, &second}) {
        game->schedule.resume();
        run_about(*game, 300, 500);
    }
    EXPECT_EQ(hash_of(second), hash_of(first));
}

TEST(Save, WithoutAFileTheLastOneIsKeptInMemory) {
    Game game;
    game.tick({Key::load});
    EXPECT_EQ(game.notice(), "Nothing is saved yet");
    game.tick({Key::save});
    run_about(game, 0, 10);
    const std::uint64_t saved = hash_of(game);
    game.tick({Key::save});
    run_about(game, 10, 20);
    game.tick({Key::load});
    EXPECT_EQ(hash_of(game), saved);
    game.tick({Key::rewind});
    EXPECT_EQ(hash_of(game), saved);
}

TEST(Save, ABadFileLeavesTheGameAsItWas) {
    const TemporaryFile file;
    Game game({.save_file = file.path});
    const auto complaint = [&] {
        game.tick({});
        const std::uint64_t before = hash_of(game);
        game.tick({Key::load});
        EXPECT_EQ(hash_of(game), before);
        return game.notice();
    };
    EXPECT_THAT(complaint(), HasSubstr("No such file"));
    file.write("not a save");
    EXPECT_THAT(complaint(), HasSubstr(file.path));
    varve::save(varve::World(), file.path).value();
    EXPECT_EQ(complaint(), "this is not a game of survivors");
}

} // namespace
} // namespace survivors
