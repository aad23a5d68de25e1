#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include <varve/schedule.hpp>

#include "command.hpp"

namespace varve::command_test {
namespace {

enum class Sides : std::uint8_t { top = 1, left = 2 };
VARVE_REFLECT_BITMASK(Sides, "Sides", top, left);

struct Medley {
    bool flag = true;
    char letter = 0;
    std::uint64_t big = ~std::uint64_t{0};
    std::array<float, 4> floats{0.1F, 3, 1e20F, std::numeric_limits<float>::infinity()};
    double whole = 0x1p53;
    std::string text = "\"caf\xc3\xa9\"\xff";
    Mood mood = Mood::angry;
    std::vector<Sides> sides{Sides{0}, Sides{3}};
    std::optional<Position> none;
    std::map<std::string, Owes> debts{{"bob", {2}}};
    std::map<std::int32_t, Entity> ranks{{1, {}}};
};
VARVE_REFLECT(Medley, "Medley", flag, letter, big, floats, whole, text, mood, sides, none, debts,
              ranks);

class Dump : public Command {
protected:
    std::string dump() {
        save_as("a.varve");
        return output_of("dump a.varve");
    }

    std::vector<std::string> dumped_paths() {
        const std::string text = dump();
        const std::string key = R"({"path":")";
        std::vector<std::string> paths;
        for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at)) {
            at += key.size();
            paths.push_back(text.substr(at, text.find('"', at) - at));
        }
        return paths;
    }
};

TEST_F(Dump, OfAnEmptyWorldIsAnEmptyList) {
    EXPECT_EQ(dump(), "{\"entities\":[\n]}\n");
}

TEST_F(Dump, ListsTagsPairsAndValuesByPath) {
    world.component<Enemy>({.storage = Storage::sparse});
    world.component<Target>({.storage = Storage::stable});
    world.relations().define<Likes>({.symmetric = true});
    const Entity bob = named("bob");
    const Entity ann = named("ann");
    const Entity pet = named("", ann);
    const Entity gone = named("gone");
    world.set(named("#1.5", pet), Target{gone});
    world.destroy(gone);
    world.set(bob, Target{pet});
    world.set(bob, Position{1, 2});
    world.add<Enemy>(bob);
    world.add<Disabled>(bob);
    world.relations().add<Likes>(bob, pet);
    world.relations().add<Likes>(bob, ann);
    world.relations().set(ann, bob, Owes{3});

    EXPECT_EQ(dump(), R"json({"entities":[
{"path":"ann","tags":[],"pairs":[["Likes","bob"]],"components":{"(Owes,bob)":{"coins":3}}},
{"path":"ann.#","tags":[],"pairs":[["Likes","bob"]],"components":{}},
{"path":"ann.#.\\#1\\.5","tags":[],"pairs":[],"components":{"Target":{"who":""}}},
{"path":"bob","tags":["Disabled","Enemy"],"pairs":[["Likes","ann"],["Likes","ann.#"]],)json"
                      R"("components":{"Target":{"who":"ann.#"},"game.Position":{"x":1,"y":2}}}
]}
)");
}

TEST_F(Dump, ShowsPrefabsSlotsAndOnlyWhatAnInstanceOwns) {
    world.component<Target>({.on_instantiate = OnInstantiate::share});
    const Entity tank = named("Tank");
    world.add<Prefab>(tank);
    world.set(tank, Target{});
    const Entity gun = named("gun", tank);
    world.add<Enemy>(gun);
    world.prefabs().add_slot(tank, gun);
    world.names().set(world.prefabs().instantiate(tank), "t");

    EXPECT_EQ(dump(), R"({"entities":[
{"path":"Tank","prefab":true,"tags":[],"pairs":[],"components":{"Target":{"who":""}}},
{"path":"Tank.gun","prefab":true,"tags":["Enemy"],"pairs":[["SlotOf","Tank"]],"components":{}},
{"path":"t","tags":[],"pairs":[["IsA","Tank"],["Tank.gun","t.gun"]],"components":{}},
{"path":"t.gun","tags":["Enemy"],"pairs":[],"components":{}}
]}
)");
}

TEST_F(Dump, ShowsResourcesAsSingletonsButNotTheStateOfSchedules) {
    Schedule schedule(world);
    schedule.add("send", [](EventWriter<Owes> debts, Local<Target>) { debts.send({1}); });
    schedule.tick(1);
    world.set_resource(Position{1, 2});
    world.set_resource(Weather{});
    world.set_resource(Enemy{});
    world.set_resource(1.5F);
    world.add<Enemy>(named("Weather"));

    EXPECT_EQ(dump(), R"({"entities":[
{"path":"Enemy","tags":["Enemy"],"pairs":[],"components":{}},
{"path":"Weather","tags":["Enemy"],"pairs":[],"components":{"Weather":{"mood":"calm"}}},
{"path":"game.Position","tags":[],"pairs":[],"components":{"game.Position":{"x":1,"y":2}}},
{"path":"varve.f32","tags":[],"pairs":[],"components":{"varve.f32":1.5}}
]}
)");
}

TEST_F(Dump, WritesEveryKindOfValue) {
    world.spawn(Medley{});
    EXPECT_THAT(dump(), HasSubstr(R"({"flag":true,"letter":"","big":18446744073709551615,)"
                                  R"("floats":[0.1,3,1e+20,"Infinity"],"whole":9007199254740992,)"
                                  "\"text\":\"\\\"caf\xc3\xa9\\\"\\ufffd\","
                                  R"("mood":"angry","sides":["0","left|top"],"none":null,)"
                                  R"("debts":{"bob":{"coins":2}},"ranks":[[1,""]]})"));
}

TEST_F(Dump, SortsAnyForestByTheBytesOfItsPaths) {
    const std::string names[] = {"", "", "a", "a-b", "a!", "ab", "a/", "!", "\xc3\xa9"};
    std::minstd_rand random(1);
    std::vector<Entity> entities{Entity{}};
    std::vector<std::string> paths{""};
    while (entities.size() != 500) {
        const std::size_t parent = random() % entities.size() / 4;
        const std::string& name = names[random() % std::size(names)];
        if (name.empty() || !world.names().find_child(entities[parent], name)) {
            entities.push_back(named(name, entities[parent]));
            paths.push_back(paths[parent] + (parent != 0 ? "." : "") + (name.empty() ? "#" : name));
        }
    }
    paths.erase(paths.begin());
    std::ranges::sort(paths);

    EXPECT_EQ(dumped_paths(), paths);
}

TEST_F(Dump, FollowsADeepChain) {
    Entity last;
    for (int depth = 0; depth != 2000; ++depth) {
        last = named("", last);
    }
    const std::vector<std::string> paths = dumped_paths();
    ASSERT_EQ(paths.size(), 2000U);
    EXPECT_EQ(paths.back().size(), 3999U);
}

} // namespace
} // namespace varve::command_test
