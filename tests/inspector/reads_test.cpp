#include <memory>
#include <utility>

#include "fixture.hpp"

namespace varve::inspector_test {
namespace {

using Reads = Inspected;

std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

TEST_F(Reads, TakesNoSnapshotUntilAPageAsks) {
    world.spawn(Position{});
    start();
    const std::size_t before = world.memory().history.reserved;
    EXPECT_FALSE(inspector->update());
    EXPECT_EQ(world.memory().history.reserved, before);
    EXPECT_THAT(read("status"), HasSubstr("'entities':1,"));
    EXPECT_GT(world.memory().history.reserved, before);
}

TEST_F(Reads, PagesTheRootsWithNamedOnesFirst) {
    const Entity plain = world.spawn(Position{});
    const Entity ship = world.spawn();
    const Entity turret = world.spawn();
    world.names().set(ship, "ship");
    world.hierarchy().attach(turret, ship);

    EXPECT_EQ(read("entities?limit=1"),
              "{'entities':[{'id':'" + to_string(ship) +
                  "','name':'ship','hint':'','children':1}],'more':true}");
    EXPECT_EQ(read("entities?offset=1"),
              "{'entities':[{'id':'" + to_string(plain) +
                  "','name':'','hint':'Position','children':0}],'more':false}");
    EXPECT_THAT(read("entities?parent=" + to_string(ship)), HasSubstr(to_string(turret)));
    EXPECT_EQ(read("entities?offset=18446744073709551615"), "{'entities':[],'more':false}");
}

TEST_F(Reads, SearchesNamesIdsPrefabsAndComponents) {
    const Entity prefab = world.spawn(Prefab{});
    world.names().set(prefab, "Lorry");
    const Entity instance = world.prefabs().instantiate(prefab);
    const Entity frozen = world.spawn(Frozen{});

    EXPECT_THAT(read("entities?search=lorr"),
                AllOf(HasSubstr(to_string(prefab)), HasSubstr(to_string(instance)),
                      Not(HasSubstr(to_string(frozen)))));
    for (const std::string& text : {std::string("froz"), to_string(frozen)}) {
        EXPECT_THAT(read("entities?search=" + text),
                    AllOf(HasSubstr(to_string(frozen)), Not(HasSubstr(to_string(instance)))));
    }
    EXPECT_EQ(read("entities?search=nothing"), "{'entities':[],'more':false}");
}

TEST_F(Reads, PutsTheMatchOfAnIdOrAPathFirst) {
    const Entity fleet = world.spawn();
    const Entity scout = world.spawn();
    world.hierarchy().attach(scout, fleet);
    world.names().set(scout, "scout");
    const std::string slot = std::to_string(scout.index());
    world.names().set(fleet, "fleet" + slot);
    for (const std::string& text : {slot, "%23" + to_string(scout), "fleet" + slot + ".scout"}) {
        const std::string body = read("entities?search=" + text);
        EXPECT_THAT(body, testing::StartsWith("{'entities':[{'id':'" + to_string(scout))) << text;
        EXPECT_EQ(occurrences(body, "'scout'"), 1U);
    }
}

TEST_F(Reads, GivesNoPathAtTheEndOfADeepChain) {
    Entity last = world.spawn();
    for (int depth = 0; depth != 300; ++depth) {
        const Entity parent = std::exchange(last, world.spawn());
        world.hierarchy().attach(last, parent);
    }
    EXPECT_THAT(read("entity?entity=" + to_string(last)), HasSubstr("'path':null"));
}

TEST_F(Reads, KeepsTheSpansOfTheLastTickWhilePaused) {
    schedule.add("idle", [] {});
    schedule.tick(1);
    edit("pause");
    schedule.tick(1);
    publish();
    EXPECT_THAT(read("systems"), HasSubstr("'spans':[{'system':0,'thread':0,'begin':"));
}

TEST_F(Reads, GivesAnEntityWithExactValuesAndItsLinks) {
    const Entity bob = world.spawn();
    const Entity ada = world.spawn(Bag{.big = ~std::uint64_t{0}, .label = "<b>\n", .owner = bob});
    world.relations().add<Likes>(ada, bob, {3});
    world.disable<Bag>(ada);

    EXPECT_THAT(read("entity?entity=" + to_string(ada)),
                AllOf(HasSubstr("'name':'Bag','enabled':false,'shared':false,'value':{"
                                "'big':'18446744073709551615','low':'0','small':0,'label':'<b>\\n',"
                                "'mood':'calm','skills':'0','owner':'" +
                                to_string(bob)),
                      HasSubstr("'targets':[{'relation':'Likes','total':1"),
                      HasSubstr("'value':{'much':3}")));
    EXPECT_THAT(read("entity?entity=" + to_string(bob)),
                HasSubstr("'sources':[{'relation':'Likes'"));
    EXPECT_THAT(get("/api/entity?entity=4000000000v7"), is_refused(404, "not_found"));
}

TEST_F(Reads, CutsAValueThatIsTooLarge) {
    const Entity entity = world.spawn(Bag{.bits = std::vector<bool>(100'000)});
    const std::string body = read("entity?entity=" + to_string(entity));
    EXPECT_THAT(body, HasSubstr("'cut':true"));
    EXPECT_LT(body.size(), 10'000U);
}

TEST_F(Reads, ShowsAnUndeclaredTypeWithoutAValue) {
    struct Secret {
        int number = 0;
    };
    world.component<Secret>({.name = "Secret"});
    const std::string id = to_string(world.spawn(Secret{}));
    world.set_resource(Secret{});
    world.set_resource(Position{1, 2});

    EXPECT_THAT(read("entity?entity=" + id),
                HasSubstr("{'name':'Secret','enabled':true,'shared':false}"));
    EXPECT_THAT(read("resources"), AllOf(HasSubstr("{'name':'Secret','size':4,'type':null}"),
                                         HasSubstr("'value':{'x':1,'y':2}")));
    EXPECT_THAT(post("set", "{'entity': '" + id + "', 'component': 'Secret', 'value': 1}"),
                is_refused(409, "no_fields"));
}

struct Handle {
    std::unique_ptr<int> resource;
};

TEST_F(Reads, ExplainsAWorldThatCannotBeCopiedUntilItCan) {
    world.component<Handle>({.name = "Handle"});
    const Entity entity = world.spawn(Handle{});
    schedule.add("idle", [] {});

    EXPECT_THAT(read("status"), testing::ContainsRegex("'problem':'.*Handle.*transient"));
    EXPECT_THAT(get("/api/entities"), is_refused(409, "no_snapshot"));
    EXPECT_THAT(read("systems"), HasSubstr("'name':'idle'"));
    EXPECT_THAT(read("memory"), HasSubstr("'tables':[]"));

    edit("destroy", "{'entity': '" + to_string(entity) + "'}");
    EXPECT_THAT(read("status"), HasSubstr("'problem':null"));
}

TEST_F(Reads, LeavesATransientComponentOut) {
    world.component<Handle>({.name = "Handle", .transient = true});
    const Entity entity = world.spawn(Handle{}, Position{});
    EXPECT_THAT(read("entity?entity=" + to_string(entity)),
                AllOf(HasSubstr("Position"), Not(HasSubstr("Handle"))));
    EXPECT_THAT(read("components"), HasSubstr("'transient':true"));
}

TEST_F(Reads, CountsMemoryByTableAndByComponent) {
    std::vector<Entity> ids(10);
    world.spawn_batch(ids, Position{});
    world.add<Frozen>(ids[0]);
    EXPECT_THAT(
        read("memory"),
        HasSubstr("'tables':[{'components':['Position'],'sparse':false,'rows':9,'bytes':144}"));
    EXPECT_THAT(read("components"),
                AllOf(HasSubstr("'name':'Position','size':8,'storage':'table','transient':false,"
                                "'entities':10"),
                      HasSubstr("'numbers':['Position.x','Position.y']")));
}

TEST_F(Reads, PagesAQuery) {
    for (int x = 0; x != 5; ++x) {
        world.spawn(Position{static_cast<float>(x), 0});
    }
    const std::string body = read("query?text=Position&offset=2&limit=2");
    EXPECT_EQ(occurrences(body, "'value'"), 2U);
    EXPECT_THAT(body, AllOf(HasSubstr("'x':2"), HasSubstr("'x':3"),
                            HasSubstr("'more':true,'total':5,'exact':true")));
}

TEST_F(Reads, TakesAQueryWithBareEqualsSigns) {
    EXPECT_THAT(get("/api/status?%"), is_refused(400, "bad_request"));
    world.names().set(world.spawn(Position{}), "one");
    world.spawn(Position{});
    EXPECT_THAT(read("query?&text=Position%2c+$this==one"),
                AllOf(HasSubstr("'terms':['Position',"), HasSubstr("'total':1,")));
}

TEST_F(Reads, SaysWhereAQueryIsWrong) {
    world.spawn(Position{}, Frozen{});
    const Reply reply = get("/api/query?text=Frozen,%20Positon");
    EXPECT_THAT(reply, is_refused(400, "invalid_query"));
    EXPECT_THAT(reply.body, HasSubstr(R"("offset":8,"size":7,"suggestion":"Position")"));
}

TEST_F(Reads, StopsARunawayQueryWhileTheGameGoesOn) {
    options.timeout = std::chrono::seconds(1);
    std::vector<Entity> ids(300);
    world.spawn_batch(ids, Position{});
    EXPECT_THAT(get("/api/query?offset=999999999999&text=Position,Position($a),Position($b),"
                    "Position($c)"),
                is_refused(422, "limit_reached"));
}

TEST_F(Reads, SamplesTheMapAndShowsAllOfASmallWindow) {
    for (int x = 0; x != 2000; ++x) {
        const Entity entity = world.spawn(Position{static_cast<float>(x), 7});
        if (x == 5) {
            world.add<Frozen>(entity);
        }
    }
    const std::string map = "map?x=Position.x&y=Position.y";
    const std::string sample = read(map + "&limit=100");
    EXPECT_THAT(sample, HasSubstr("'sampled':true"));
    EXPECT_EQ(occurrences(sample, ",7]"), 100U);

    const std::string window = read(map + "&limit=100&min_x=10&max_x=59.5");
    EXPECT_THAT(window, HasSubstr("'total':50,'sampled':false"));
    EXPECT_EQ(occurrences(window, ",7]"), 50U);
    EXPECT_THAT(read(map + "&where=Frozen"), AllOf(HasSubstr("'total':1,"), HasSubstr(",5,7]")));
    EXPECT_EQ(read(map + "&min_y=8"), "{'total':0,'sampled':false,'points':[]}");
    const std::string last = to_string(world.spawn(Position{-1, -2}));
    publish();
    EXPECT_THAT(read(map + "&limit=0&entity=" + last),
                HasSubstr("'points':[],'entity':['" + last + "',-1,-2]"));
    EXPECT_THAT(get("/api/map?x=Position.z&y=Position.y"), is_refused(404, "not_found"));
}

TEST_F(Reads, PlotsComputedFieldsAndReportsOneThatThrows) {
    options.computed_fields = {{"Twice", [](const Snapshot& at, Entity entity) {
                                    return 2 * at.get<Position>(entity).x;
                                }}};
    world.spawn(Position{4, 0});
    EXPECT_THAT(read("map?x=Twice&y=Twice"), HasSubstr(",8,8]"));
    world.spawn();
    publish();
    EXPECT_THAT(get("/api/map?x=Twice&y=Twice"), is_refused(500, "failed"));
}

TEST_F(Reads, RefusesBadParameters) {
    for (const std::string target :
         {"entity", "entity?entity=7", "entities?limit=1001", "entities?offset=-1",
          "entities?tick=x", "entities?parent=1v1&search=a", "query", "diff", "map?y=a"}) {
        EXPECT_THAT(get("/api/" + target), is_refused(400, "bad_request")) << target;
    }
}

} // namespace
} // namespace varve::inspector_test
