// Recordings and scripts, good and bad.
#include "survivors/fixture.hpp"

namespace survivors {
namespace {

TEST(Recording, ReadsBackWhatItWrites) {
    const Recording recording{7, {{}, {}, {Key::up, Key::dash}, {Key::restart}, {Key::restart}}};
    const std::string text = to_text(recording);
    EXPECT_EQ(text, "survivors seed 7\n2\n1 up dash\n2 restart\n");
    EXPECT_EQ(parse_recording(text, "r").value().ticks, recording.ticks);
}

TEST(Recording, TakesAMarkCarriageReturnsAndComments) {
    const Recording read =
        parse_recording("\xEF\xBB\xBF# mine\r\nsurvivors seed 9\r\n\r\n 2\tleft # go\r\n1 save",
                        "r")
            .value();
    EXPECT_EQ(read.seed, 9U);
    EXPECT_THAT(read.ticks,
                testing::ElementsAre(Keys{Key::left}, Keys{Key::left}, Keys{Key::save}));
}

TEST(Recording, AMistakeIsToldWithItsLine) {
    const char* const cases[][2] = {
        {"", "r:1: the recording is empty"},
        {"\n3 left", "r:2: a recording begins with 'survivors seed'"},
        {"survivors seed -1", "r:1: a recording begins"},
        {"survivors seed 1 2", "r:1: a recording begins"},
        {"survivors seed 1\n\nleft",
         "r:3: a line begins with a number of ticks from 1, not 'left'"},
        {"survivors seed 1\n0 left", "r:2: a line begins with a number"},
        {"survivors seed 1\r\n1\r\n1 lfet\r\n",
         "r:3: there is no key 'lfet'. The keys are left right"},
        {"survivors seed 1\n1 \x1B[2J", "r:2: there is no key '?[2J'"},
        {"survivors seed 1\n1\n18446744073709551615", "r:3: a recording lasts a day at most"},
    };
    for (const auto& [text, message] : cases) {
        const varve::Result<Recording> read = parse_recording(text, "r");
        ASSERT_FALSE(read) << text;
        EXPECT_THAT(read.error().message, testing::StartsWith(message));
    }
}

std::string script_with(std::string_view old, std::string_view edit) {
    std::string script = shipped("survivors.flecs");
    return script.replace(script.find(old), old.size(), edit);
}

TEST(Script, OneThatTheSystemsCannotRunIsRefused) {
    const char* const cases[][3] = {
        {"Chase: {28}", "Chaes: {28}", "Did you mean 'Chase'?"},
        {"hero: hero", "hero: moving", "Rules.hero must be a prefab with"},
        {"foe: slime", "foe: weapons", "waves.scouts: Wave.foe must be a prefab"},
        {"shot: weapons.bolt", "shot: pickups.gem", "hero: Gun.shot must be"},
        {"usual: pickups.gem,", "", "Loot.usual"},
        {"part: weapons.blade", "part: waves", "upgrades.blade: Upgrade.part"},
    };
    const TemporaryFile file;
    for (const auto& [old, edit, message] : cases) {
        file.write(script_with(old, edit));
        EXPECT_THAT([&] { const Game game({.script = file.path}); },
                    testing::ThrowsMessage<varve::Error>(testing::HasSubstr(message)));
    }
}

TEST(Script, AGoodEditReachesLivingFoesAndABadOneChangesNothing) {
    const TemporaryFile file;
    file.write(shipped("survivors.flecs"));
    Game game({.script = file.path});
    const auto edit = [&](std::string_view old, std::string_view with) {
        file.write(script_with(old, with));
        game.follow_script();
        game.follow_script();
    };
    hold(game, {Key::save}, 5);
    game.tick({Key::load});

    const auto before = varve::state_hash(game.world);
    edit("foe: slime", "foe: weapons");
    EXPECT_THAT(game.notice(), testing::HasSubstr("Wave.foe"));
    EXPECT_EQ(varve::state_hash(game.world), before);
    hold(game, {}, 5);

    edit("Chase: {28}", "Chase: {99}");
    EXPECT_EQ(game.notice(), "Script reloaded");
    game.tick({Key::rewind});
    std::vector<float> speeds;
    game.world.each([&](const Chase& chase) { speeds.push_back(chase.speed); });
    EXPECT_THAT(speeds, testing::ElementsAre(99, 99));
    EXPECT_EQ(game.world.get<Place>(game.world.names().find("hud.top.clock")).x, 240);
}

TEST(Script, RenamingAPrefabEndsItsInstancesAndKeepsTheGunLoaded) {
    const TemporaryFile file;
    file.write(shipped("survivors.flecs"));
    Game game({.script = file.path});
    hold(game, {}, 5);
    ASSERT_EQ(game.world.count<Hostile>(), 2U);

    std::string text = shipped("survivors.flecs");
    for (const std::string name : {"slime", "bolt"}) {
        for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 5)) {
            text.insert(at, "new_");
        }
    }
    file.write(text);
    game.follow_script();
    game.follow_script();
    EXPECT_EQ(game.notice(), "Script reloaded");
    EXPECT_EQ(game.world.count<Hostile>(), 0U);
    EXPECT_EQ(game.world.get<Gun>(game.world.resource<survivors::Run>().hero).shot,
              game.world.names().find("weapons.new_bolt"));
}

TEST(Script, AnEditOutlastsTheLoadOfAnEarlierSave) {
    const TemporaryFile file;
    file.write(shipped("survivors.flecs"));
    Game game({.script = file.path});
    game.tick({Key::save});
    file.write(script_with("Chase: {28}", ""));
    game.follow_script();
    game.follow_script();

    game.tick({Key::load});
    EXPECT_EQ(game.notice(), "Loaded");
    EXPECT_FALSE(game.world.has<Chase>(game.world.names().find("foes.slime")));
}

TEST(Script, AReloadLeavesTheHeroAsItIs) {
    const TemporaryFile file;
    file.write(shipped("survivors.flecs"));
    Game game({.script = file.path});
    const varve::Entity hero = game.world.resource<survivors::Run>().hero;
    game.world.get_mut<Health>(hero).lost = 30;
    file.write(script_with("seconds: 300", "seconds: 100"));
    game.follow_script();
    game.follow_script();
    EXPECT_EQ(game.world.resource<Rules>().seconds, 100);
    EXPECT_EQ(game.world.get<Health>(hero).lost, 30);
    EXPECT_EQ(game.world.hierarchy().children(hero).size(), 2U);
}

} // namespace
} // namespace survivors
