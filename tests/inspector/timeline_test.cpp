#include <chrono>
#include <memory>
#include <thread>

#include "fixture.hpp"

namespace varve::inspector_test {
namespace {

struct Keepsake {
    std::shared_ptr<int> token;
};

class Timeline : public Inspected {
protected:
    Timeline() {
        schedule.add("move", [](Position& position) { position.x += 10; });
    }

    void run(int ticks) {
        for (int tick = 0; tick != ticks; ++tick) {
            schedule.tick(1);
            publish();
        }
    }

    Entity ship = world.spawn(Position{});
    std::string id = to_string(ship);
};

TEST_F(Timeline, ShowsAnEntityAsItWasWithinItsBound) {
    options.timeline_records = 3;
    run(4);
    EXPECT_THAT(read("status"), HasSubstr("'timeline':[2,3,4]"));
    EXPECT_THAT(read("entity?tick=2&entity=" + id), HasSubstr("'x':20"));
    EXPECT_EQ(read("series?field=Position.x&entity=" + id), "{'points':[[2,20],[3,30],[4,40]]}");
    EXPECT_THAT(get("/api/entity?tick=1&entity=" + id), is_refused(404, "missing_tick"));
}

TEST_F(Timeline, KeepsToItsBoundInBytes) {
    options.timeline_bytes = 1;
    run(3);
    EXPECT_THAT(read("status"), HasSubstr("'timeline':[3]"));
}

TEST_F(Timeline, ListsWhatChangedBetweenTwoTicks) {
    run(1);
    const std::string shot = to_string(world.spawn(Likes{7}));
    run(1);
    EXPECT_THAT(read("diff?from=1&to=2"),
                AllOf(HasSubstr("'kind':'spawned'"),
                      HasSubstr("'fields':[{'path':'x','before':'10','after':'20'}]")));
    EXPECT_THAT(read("diff?from=1&entity=" + id),
                AllOf(Not(HasSubstr("spawned")), HasSubstr("'total':1,")));
    EXPECT_EQ(read("series?field=Likes.much&entity=" + shot), "{'points':[[1,null],[2,7]]}");
}

TEST_F(Timeline, ListsTheSameForOneEntityAsForTheWorld) {
    world.add<Frozen>(ship);
    run(1);
    world.add<Likes>(ship);
    world.disable<Frozen>(ship);
    world.names().set(ship, "ship");
    run(1);
    for (const std::string ticks : {"diff?from=1&to=2", "diff?from=2&to=1"}) {
        const std::string forth = ticks.ends_with('2') ? "'added'" : "'removed'";
        const auto is_complete = AllOf(
            HasSubstr(forth + ",'component':'Likes'"), HasSubstr("abled','component':'Frozen'"),
            HasSubstr("'changed','component':'Position'"), HasSubstr("'name_changed'"));
        EXPECT_THAT(read(ticks), is_complete);
        EXPECT_THAT(read(ticks + "&entity=" + id), AllOf(is_complete, HasSubstr("'total':4,")));
    }
}

TEST_F(Timeline, ListsTheProgramsResourcesButNotTheSchedulesClock) {
    world.destroy(ship);
    run(2);
    EXPECT_THAT(read("diff?from=1"), HasSubstr("'changes':[]"));
    world.set_resource(Likes{});
    run(1);
    EXPECT_THAT(read("diff?from=1"),
                HasSubstr("'changes':[{'entity':null,'kind':'added','component':'Likes'}]"));
}

TEST_F(Timeline, CountsOnlySoFarPastThePageWhenEverythingMoves) {
    std::vector<Entity> ids(20'000);
    world.spawn_batch(ids, Position{});
    run(2);
    EXPECT_THAT(read("diff?from=1&limit=1"), AllOf(HasSubstr(id), HasSubstr("'exact':false")));
    EXPECT_THAT(read("diff?from=1&offset=20000"),
                AllOf(HasSubstr(to_string(ids.back())),
                      HasSubstr("'more':false,'total':20001,'exact':true")));
}

TEST_F(Timeline, RewindsToTheVeryStateAndDropsTheFuture) {
    run(2);
    const auto hash = state_hash(world);
    run(2);
    edit("rewind", "{'tick': 2}");
    EXPECT_EQ(state_hash(world), hash);
    EXPECT_TRUE(was_changed);
    EXPECT_THAT(read("status"), AllOf(HasSubstr("'tick':2,"), HasSubstr("'timeline':[1,2]")));
    EXPECT_THAT(post("rewind", "{'tick': 4}"), is_refused(404, "missing_tick"));
}

TEST_F(Timeline, ARewindUndoesAnEditMadeAtThatTick) {
    run(1);
    edit("destroy", "{'entity': '" + id + "'}");
    EXPECT_THAT(read("diff?from=1"), HasSubstr("'kind':'destroyed'"));
    edit("rewind", "{'tick': 1}");
    EXPECT_TRUE(world.alive(ship));
}

TEST_F(Timeline, RefusesAMisspeltTickAndDoesNotShowThePresent) {
    run(1);
    EXPECT_THAT(get("/api/entity?tik=1&entity=" + id), is_refused(400, "bad_request"));
}

TEST_F(Timeline, LetsGoOfALentHistorysTicksOnceNoPageAsks) {
    options.history = &history;
    const auto token = std::make_shared<int>();
    world.set(ship, Keepsake{token});
    history.record(0);
    world.remove<Keepsake>(ship);
    run(1);
    history.clear();
    EXPECT_GT(token.use_count(), 1);
    for (int turn = 0; turn != 1000 && token.use_count() > 1; ++turn) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        inspector->update();
    }
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Timeline, UsesALentHistoryAndNeverRecordsInIt) {
    options.history = &history;
    history.record(100);
    run(1);
    history.record(200);
    run(1);
    EXPECT_THAT(read("status"), HasSubstr("'timeline':[100,200]"));
    EXPECT_THAT(read("entity?tick=200&entity=" + id), HasSubstr("'x':10"));
    edit("rewind", "{'tick': 100}");
    EXPECT_EQ(world.get<Position>(ship).x, 0);
    EXPECT_EQ(history.ticks(), std::vector<std::uint64_t>{100});
}

} // namespace
} // namespace varve::inspector_test
