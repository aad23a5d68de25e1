#include "fixture.hpp"

namespace varve::inspector_test {
namespace {

class Edits : public Inspected {
protected:
    [[nodiscard]] std::string aim(const std::string& component,
                                  const std::string& more = "") const {
        return "{'entity': '" + to_string(entity) + "', 'component': '" + component + "'" + more +
               '}';
    }

    Entity entity = world.spawn(Position{1, 2}, Bag{.unlisted = 9});
};

TEST_F(Edits, SetsOneFieldTellsObserversAndShowsAtOnce) {
    int sets = 0;
    const Observer observer = world.on_set<Position>([&](Entity, const Position&) { ++sets; });
    edit("set", aim("Position", ", 'path': ['y'], 'value': 0.1"));
    EXPECT_EQ(sets, 1);
    EXPECT_TRUE(was_changed);
    EXPECT_THAT(read("entity?entity=" + to_string(entity)), HasSubstr("{'x':1,'y':0.1}"));
}

TEST_F(Edits, SetsEveryKindOfValueExactly) {
    edit("set", aim("Bag", ", 'value': {'big': '18446744073709551615', 'low': -9007199254740993,"
                           "'label': 'é', 'mood': 'angry', 'skills': 'flies|swims', 'owner': '3v2',"
                           "'bits': [true, false], 'maybe': [4], 'stock': [['rope', 2]]}"));
    edit("set", aim("Bag", ", 'path': ['corners', 1, 'x'], 'value': '-2.5'"));
    edit("set", aim("Bag", ", 'path': ['bits', 1], 'value': true"));

    const Bag& bag = world.get<Bag>(entity);
    EXPECT_EQ(bag.big, ~std::uint64_t{0});
    EXPECT_EQ(bag.low, -9007199254740993);
    EXPECT_EQ(bag.label, "é");
    EXPECT_EQ(bag.mood, Mood::angry);
    EXPECT_EQ(static_cast<int>(bag.skills), 3);
    EXPECT_EQ(to_string(bag.owner), "3v2");
    EXPECT_EQ(bag.corners[1].x, -2.5F);
    EXPECT_EQ(bag.bits, (std::vector{true, true}));
    EXPECT_EQ(bag.maybe, 4);
    EXPECT_EQ(bag.stock.at("rope"), 2);
    EXPECT_EQ(bag.unlisted, 9);
    EXPECT_THAT(read("entity?entity=" + to_string(entity)),
                HasSubstr("'bits':[true,true],'maybe':[4],'stock':[['rope',2]]"));
}

TEST_F(Edits, AValueThatIsWrongHalfwayChangesNothing) {
    const auto before = state_hash(world);
    for (const std::string wrong :
         {"'small': 256", "'small': 1.5", "'big': -1", "'big': '1x'", "'mood': 'sad'",
          "'mood': 300", "'owner': 5", "'corners': []", "'corners': [{'x': 1e39}, {}]",
          "'maybe': [1, 2]", "'stock': [['a']]", "'bits': [0]", "'nope': 1"}) {
        EXPECT_THAT(post("set", aim("Bag", ", 'value': {'label': 'new', " + wrong + '}')),
                    is_refused(400, "bad_request"))
            << wrong;
    }
    for (const std::string path : {"['corners', 2]", "['small', 0]", "[-1]", "'small'"}) {
        EXPECT_THAT(post("set", aim("Bag", ", 'value': 1, 'path': " + path)),
                    is_refused(400, "bad_request"))
            << path;
    }
    EXPECT_EQ(state_hash(world), before);
    EXPECT_FALSE(was_changed);
}

TEST_F(Edits, RefusesABodyThatIsNotWhatTheRouteTakes) {
    for (const std::string& body : std::vector<std::string>{
             "", "[]", "{", "{}", "{'entity': 1}", aim("Bag"), std::string(100'000, '[')}) {
        EXPECT_THAT(post("destroy", body), is_refused(400, "bad_request")) << body.substr(0, 60);
    }
    EXPECT_THAT(post("add", aim("Nope")), is_refused(404, "not_found"));
    EXPECT_TRUE(world.alive(entity));
}

TEST_F(Edits, AddsTogglesAndRemoves) {
    world.component<Frozen>();
    edit("add", aim("Frozen"));
    EXPECT_TRUE(world.enabled<Frozen>(entity));
    edit("disable", aim("Frozen"));
    EXPECT_FALSE(world.enabled<Frozen>(entity));
    edit("enable", aim("Frozen"));
    EXPECT_TRUE(world.enabled<Frozen>(entity));
    edit("remove", aim("Frozen"));
    EXPECT_FALSE(world.has<Frozen>(entity));
    EXPECT_THAT(post("enable", aim("Frozen")), is_refused(409, "edit_failed"));
}

TEST_F(Edits, SpawnsRenamesAndDestroys) {
    const Entity prefab = world.spawn(Prefab{}, Position{5, 5});
    const Reply reply = post("spawn", "{'prefab': '" + to_string(prefab) + "', 'parent': '" +
                                          to_string(entity) + "'}");
    const Entity child = world.hierarchy().children(entity).front();
    EXPECT_EQ(reply.body, R"({"entity":")" + to_string(child) + "\"}");
    EXPECT_EQ(world.get<Position>(child).x, 5);

    edit("rename", "{'entity': '" + to_string(child) + "', 'name': 'gun'}");
    EXPECT_EQ(world.names().get(child), "gun");
    edit("destroy", "{'entity': '" + to_string(entity) + "'}");
    EXPECT_FALSE(world.alive(child));
}

TEST_F(Edits, AttachesAndDetachesButMakesNoCycle) {
    const Entity child = world.spawn();
    const auto link = [](Entity lower, Entity upper) {
        return "{'entity': '" + to_string(lower) + "', 'parent': '" + to_string(upper) + "'}";
    };
    edit("attach", link(child, entity));
    EXPECT_EQ(world.hierarchy().parent(child), entity);
    EXPECT_THAT(post("attach", link(entity, child)), is_refused(409, "edit_failed"));
    edit("attach", "{'entity': '" + to_string(child) + "', 'parent': null}");
    EXPECT_FALSE(world.hierarchy().parent(child));
}

TEST_F(Edits, AnObserverOfASpawnSeesItsParent) {
    const Entity prefab = world.spawn(Prefab{}, Likes{});
    Entity seen;
    const Observer observer = world.on_add<Likes>(
        [&](Entity made, const Likes&) { seen = world.hierarchy().parent(made); });
    edit("spawn", "{'prefab': '" + to_string(prefab) + "', 'parent': '" + to_string(entity) + "'}");
    EXPECT_EQ(seen, entity);
}

TEST_F(Edits, AddsSetsAndRemovesAPair) {
    world.component<Likes>();
    const Entity other = world.spawn();
    const std::string target = ", 'target': '" + to_string(other) + "'";
    edit("add", aim("Likes", target));
    EXPECT_EQ(world.relations().get<Likes>(entity, other).much, 0);
    edit("set", aim("Likes", target + ", 'path': ['much'], 'value': 4"));
    EXPECT_EQ(world.relations().get<Likes>(entity, other).much, 4);
    edit("remove", aim("Likes", target));
    EXPECT_FALSE(world.relations().has<Likes>(entity, other));
    EXPECT_THAT(post("add", aim("Likes", ", 'target': null")), is_refused(404, "not_found"));
    EXPECT_FALSE(world.has<Likes>(entity));
}

TEST_F(Edits, SetsAResourceWithoutRegisteringItsType) {
    world.set_resource(Likes{1});
    const Likes* const address = &world.resource<Likes>();
    edit("set_resource", "{'resource': 'Likes', 'path': ['much'], 'value': 2}");
    EXPECT_EQ(address->much, 2);
    EXPECT_THAT(read("resources"), HasSubstr("{'much':2}"));
    EXPECT_FALSE(world.find_component("Likes"));
    EXPECT_THAT(post("set_resource", "{'resource': 'Likes', 'value': {'much': 'x'}}"),
                is_refused(400, "bad_request"));
    EXPECT_THAT(post("set_resource", "{'resource': 'Bag', 'value': {}}"),
                is_refused(404, "not_found"));
}

TEST_F(Edits, KeepsWhateverAnObserverThrowsFromTheProgram) {
    const Observer observer = world.on_set<Position>([](Entity, const Position&) { throw 7; });
    EXPECT_THAT(post("set", aim("Position", ", 'value': {}")), is_refused(409, "edit_failed"));
}

TEST_F(Edits, WritesAndReadsNumbersThatJsonLacks) {
    edit("set", aim("Position", ", 'value': {'x': 'NaN', 'y': '-Infinity'}"));
    EXPECT_THAT(read("entity?entity=" + to_string(entity)),
                HasSubstr("{'x':'NaN','y':'-Infinity'}"));
    EXPECT_THAT(read("map?x=Position.x&y=Position.y"), HasSubstr("'points':[]"));
}

TEST_F(Edits, SettingASharedValueLeavesThePrefabAlone) {
    world.component<Likes>({.on_instantiate = OnInstantiate::share});
    const Entity prefab = world.spawn(Prefab{}, Likes{1});
    entity = world.prefabs().instantiate(prefab);
    EXPECT_THAT(read("entity?entity=" + to_string(entity)), HasSubstr("'shared':true"));
    edit("set", aim("Likes", ", 'value': {'much': 2}"));
    EXPECT_EQ(world.get<Likes>(entity).much, 2);
    EXPECT_EQ(world.get<Likes>(prefab).much, 1);
}

TEST_F(Edits, OneThatTimesOutIsNeverApplied) {
    options.timeout = std::chrono::milliseconds(200);
    start();
    const Socket socket(inspector->port());
    socket.send(post_request("/api/spawn", "{}"));
    EXPECT_THAT(socket.receive(), is_refused(503, "no_update"));
    EXPECT_FALSE(inspector->update());
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Edits, PausesStepsAndTogglesSystems) {
    const System move = schedule.add("move", [](Position& position) { position.x += 1; });
    edit("pause");
    EXPECT_TRUE(schedule.paused());
    edit("step");
    edit("step");
    for (int frame = 0; frame != 4; ++frame) {
        schedule.tick(1);
        inspector->update();
    }
    EXPECT_EQ(world.get<Position>(entity).x, 3);
    edit("resume");
    EXPECT_FALSE(schedule.paused());

    edit("disable_system", "{'system': 'move'}");
    EXPECT_FALSE(move.enabled());
    EXPECT_THAT(read("systems"), HasSubstr("'name':'move','phase':'update','enabled':false"));
    edit("enable_system", "{'system': 'move'}");
    EXPECT_TRUE(move.enabled());
    EXPECT_THAT(post("enable_system", "{'system': 'fly'}"), is_refused(404, "not_found"));
    EXPECT_FALSE(was_changed);
}

TEST_F(Edits, PausingNeedsASchedule) {
    options.schedule = nullptr;
    EXPECT_THAT(post("pause"), is_refused(409, "no_schedule"));
}

} // namespace
} // namespace varve::inspector_test
