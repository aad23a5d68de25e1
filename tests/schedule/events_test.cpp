#include <cstdint>
#include <memory>
#include <numeric>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

Numbers damages(const EventReader<Hit>& hits) {
    Numbers all;
    for (const Hit& hit : hits) {
        all.push_back(hit.damage);
    }
    return all;
}

class Events : public ScheduleTest {
protected:
    // Sends 0, 1, 2 and so on.
    System add_writer(int per_tick = 1) {
        return schedule.add("write", [per_tick](EventWriter<Hit>& hits, Local<int> next) {
            for (int count = 0; count < per_tick; ++count) {
                hits.send({(*next)++});
            }
        });
    }

    System add_reader(const char* name, Numbers& heard) {
        return schedule.add(name, [this, &heard](EventReader<Hit> hits) {
            missed += hits.missed();
            for (const int damage : damages(hits)) {
                heard.push_back(damage);
            }
        });
    }

    void take_ticks(int count) {
        for (int taken = 0; taken < count; ++taken) {
            tick();
        }
    }

    Numbers first;
    Numbers second;
    std::uint64_t missed = 0;
};

TEST_F(Events, ReachLaterReadersInTheSameTickAndEarlierOnesInTheNext) {
    add_reader("early", first);
    add_writer();
    add_reader("late", second);
    take_ticks(3);
    EXPECT_EQ(first, (Numbers{0, 1}));
    EXPECT_EQ(second, (Numbers{0, 1, 2}));
}

TEST_F(Events, WaitForASlowOrDisabledReader) {
    add_writer();
    add_reader("slow", first).every(5);
    const System disabled = add_reader("disabled", second).disable();
    take_ticks(6);
    EXPECT_EQ(first, (Numbers{0, 1, 2, 3, 4}));
    disabled.enable();
    tick();
    EXPECT_EQ(second, (Numbers{0, 1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(missed, 0U);
}

TEST_F(Events, AreReadOnceByAFixedSystemHoweverManyStepsItTakes) {
    add_writer();
    add_reader("fixed", first).fixed(1);
    for (const float dt : {0.25F, 0.25F, 0.25F, 3.25F, 2.0F}) {
        tick(dt);
    }
    EXPECT_EQ(first, (Numbers{0, 1, 2, 3, 4}));
}

TEST_F(Events, PastTheLimitAreDroppedOldestFirstAndTheReaderIsTold) {
    schedule = Schedule(world, {.max_events = 10});
    add_writer(3);
    add_reader("slow", first).every(20);
    add_reader("quick", second);
    take_ticks(20);
    EXPECT_EQ(second.size(), 60U);
    EXPECT_LE(first.size(), 13U);
    EXPECT_EQ(first.size() + missed, 60U);
    EXPECT_EQ(first, Numbers(second.begin() + static_cast<int>(missed), second.end()));
}

TEST_F(Events, OfOneTickAreNotLimited) {
    schedule = Schedule(world, {.max_events = 10});
    add_writer(100);
    add_reader("read", first);
    take_ticks(2);
    EXPECT_EQ(first.size(), 200U);
    EXPECT_EQ(missed, 0U);
}

TEST_F(Events, AreSentAndReadFromOutsideATick) {
    EXPECT_TRUE(schedule.events<Hit>().empty());
    add_reader("read", first);
    add_writer();
    schedule.add("exclusive", [this](World&) { schedule.send(Hit{50}); });
    schedule.send(Hit{99});
    tick();
    EXPECT_EQ(first, Numbers{99});
    schedule.send(Hit{98});
    EXPECT_EQ(damages(schedule.events<Hit>()), (Numbers{0, 50, 98}));
    tick();
    EXPECT_EQ(first, (Numbers{99, 0, 50, 98}));
    EXPECT_EQ(schedule.events<Hit>()[0].damage, 1);
}

TEST_F(Events, ThatASystemSendsToItselfArriveInItsNextRun) {
    schedule.add("echo", [this](EventReader<Hit> in, EventWriter<Hit> out) {
        for (const Hit& hit : in) {
            out.send(hit);
            out.send(hit);
        }
        log += std::to_string(in.size());
    });
    schedule.send(Hit{});
    EXPECT_EQ(tick(), "1");
    EXPECT_EQ(tick(), "2");
    EXPECT_EQ(tick(), "4");
}

TEST_F(Events, CanBeEmptyMoveOnlyOrOverAligned) {
    struct alignas(128) Wide {
        int value = 0;
    };
    schedule.add("write",
                 [](EventWriter<Frozen> tags, EventWriter<Owned> owned, EventWriter<Wide> wide) {
                     for (int count = 0; count < 100; ++count) {
                         tags.send({});
                         owned.send({std::make_unique<int>(count)});
                         wide.send({count});
                     }
                 });
    tick();
    EXPECT_EQ(schedule.events<Frozen>().size(), 100U);
    EXPECT_EQ(*schedule.events<Owned>()[99].value, 99);
    EXPECT_EQ(schedule.events<Wide>()[99].value, 99);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(schedule.events<Wide>().begin()) % 128, 0U);
}

TEST_F(Events, AreDestroyedOnceNoReaderWaitsForThem) {
    schedule.add("write", [](EventWriter<Counted> out) { out.send(Counted(1)); });
    schedule.add("read", [](EventReader<Counted>) {}).disable();
    take_ticks(50);
    EXPECT_EQ(Counted::live(), 50);
    schedule.remove("read");
    take_ticks(50);
    EXPECT_LE(Counted::live(), 2);
}

TEST_F(Events, DoNotWaitForASystemThatHasHadItsOneRun) {
    schedule.add("write", [](EventWriter<Counted> out) { out.send(Counted(1)); });
    schedule.add("read", [](EventReader<Counted>) {}).once();
    schedule.add("ask", [] {}).once().run_if([](EventReader<Counted>) { return true; });
    take_ticks(50);
    EXPECT_LE(Counted::live(), 2);
}

TEST_F(Events, JoinTheQueueInTheOrderOfSystemsAndRowsOnAnyThreads) {
    schedule = Schedule(world, four_threads);
    spawn_living(world, many);
    for (const int offset : {0, many, 2 * many}) {
        const System system = schedule.add(std::to_string(offset),
                                           [offset](const Health& health, EventWriter<Hit> hits) {
                                               hits.send({health.hp + offset});
                                           });
        if (offset != many) {
            system.parallel();
        }
    }
    add_reader("read", first);
    tick();
    Numbers expected(std::size_t{3} * many);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(first, expected);
}

using Reductions = ThreadedTest;

TEST_F(Reductions, ReplaceTheResourceBeforeTheNextSystemReadsIt) {
    const Ids ids = spawn_living(world, many);
    schedule.add("sum", [](const Health& health, Reduce<Score> sum) { sum->points += health.hp; })
        .parallel();
    schedule.add("read", [this](Res<const Score> sum) { log += std::to_string(sum->points); });
    EXPECT_EQ(tick(), std::to_string(many * (many - 1) / 2));
    EXPECT_EQ(tick(), std::to_string(many * (many - 1) / 2));
    world.destroy_batch(ids);
    EXPECT_EQ(tick(), "0");
}

TEST_F(Reductions, FoldTheirPartsInRowOrder) {
    struct Visited {
        Ids ids;
    };
    struct Join {
        void operator()(Visited& total, const Visited& part) const {
            total.ids.insert(total.ids.end(), part.ids.begin(), part.ids.end());
        }
    };
    const Ids ids = spawn_living(world, many);
    const System system = schedule.add(
        "list", [](Entity entity, Reduce<Visited, Join> part) { append((*part).ids, entity); });
    tick();
    EXPECT_EQ(world.resource<Visited>().ids, ids);
    system.parallel();
    tick();
    EXPECT_EQ(world.resource<Visited>().ids, ids);
}

TEST_F(Events, WaitForAScheduleThatHasYetToTick) {
    Schedule display(world, {.name = "display"});
    Numbers heard;
    display.add("read", [&](EventReader<Hit> hits) { heard = damages(hits); });
    add_writer();
    take_ticks(3);
    display.tick(1);
    EXPECT_EQ(heard, (Numbers{0, 1, 2}));
}

TEST_F(Events, DoNotWaitForAReaderThatIsGoneAndItsNamesakeIsTold) {
    add_writer();
    for (const std::uint64_t expected : {0U, 2U}) {
        {
            Schedule menu(world, {.name = "menu"});
            menu.add("read", [&](EventReader<Hit> hits) { missed = hits.missed(); });
            menu.tick(1);
        }
        EXPECT_EQ(missed, expected);
        take_ticks(3);
    }
}

TEST_F(Events, AReaderThatRanOnceCanBeRunAgain) {
    Numbers heard;
    add_reader("read", heard).once();
    tick();
    schedule.send(Hit{5});
    schedule.run("read");
    EXPECT_EQ(heard, Numbers{5});
}

TEST_F(Events, AResetDeliversNoneTwice) {
    Numbers heard;
    add_writer();
    add_reader("read", heard);
    take_ticks(2);
    schedule.reset();
    tick();
    EXPECT_EQ(heard, (Numbers{0, 1, 0}));
}

} // namespace
} // namespace varve::test
