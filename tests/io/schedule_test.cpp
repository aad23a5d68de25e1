#include <varve/schedule.hpp>

#include "io/checks.hpp"

namespace varve::test {
namespace {

struct Unlisted {
    int value = 0;
};

struct Sprout {
    int height = 0;
};

VARVE_DECLARE(Sprout, "io.Sprout") {
    type.former_name("io.Seedling").field("height", &Sprout::height);
}

// The same save as JSON, with another name for a type.
Bytes respelled(const World& world, std::string_view from, std::string_view to) {
    const Bytes bytes = saved(world, {.format = SaveFormat::json});
    std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
        text.replace(at, from.size(), to);
    }
    const std::span<const std::byte> changed = std::as_bytes(std::span(text));
    return {changed.begin(), changed.end()};
}

// Each kind of state that a schedule keeps has an effect on the world.
void add_systems(Schedule& schedule) {
    schedule.add("spawn", [](Commands& commands, Local<int> count, Local<Weather> weather) {
        weather->sky += '.';
        commands.spawn(Spot{static_cast<float>(++*count), static_cast<float>(weather->sky.size())});
    });
    schedule
        .add<Changed<Spot>>(
            "notice",
            [](const Spot& spot, EventWriter<Owes> debts, EventWriter<Asleep> yawns) {
                debts.send({static_cast<int>(spot.x)});
                yawns.send({});
            })
        .every(0.25F);
    schedule
        .add("collect",
             [](EventReader<Owes> debts, EventReader<Asleep> yawns, Commands& commands) {
                 for (const Owes& debt : debts) {
                     commands.spawn(Fever{debt.amount + static_cast<int>(yawns.size())});
                 }
             })
        .every(0.7F);
}

void run_ticks(Schedule& schedule, int count) {
    for (; count != 0; --count) {
        schedule.tick(0.1F);
    }
}

TEST(SavedSchedules, GoOnAsIfTheyHadNotStopped) {
    World whole;
    Schedule schedule(whole);
    add_systems(schedule);
    run_ticks(schedule, 12);
    const Snapshot halfway = snapshot(whole);
    run_ticks(schedule, 20);

    for (const SaveFormat format : {SaveFormat::binary, SaveFormat::json}) {
        for (const int earlier_ticks : {0, 3}) {
            World world;
            Schedule resumed(world);
            add_systems(resumed);
            run_ticks(resumed, earlier_ticks);
            load(world, saved(halfway, {.format = format})).value();
            EXPECT_EQ(state_hash(world), state_hash(halfway));
            run_ticks(resumed, 20);
            EXPECT_EQ(state_hash(world), state_hash(whole));
        }
    }
}

TEST(SavedSchedules, FollowDeltas) {
    World sender;
    World receiver;
    Schedule schedules[2] = {Schedule(sender), Schedule(receiver)};
    add_systems(schedules[0]);
    add_systems(schedules[1]);
    Snapshot sent = snapshot(sender);
    for (int tick = 0; tick != 12; ++tick) {
        run_ticks(schedules[0], 1);
        const Snapshot before = std::exchange(sent, snapshot(sender));
        apply_delta(receiver, make_delta(before, sent).value()).value();
    }
    run_ticks(schedules[0], 20);
    run_ticks(schedules[1], 20);
    EXPECT_EQ(state_hash(receiver), state_hash(sender));
}

TEST(SavedSchedules, NameAnEventOrALocalThatIsNotDeclared) {
    const auto failure_with = [](auto system) {
        World world;
        Schedule schedule(world);
        schedule.add("busy", system);
        schedule.tick(1);
        Bytes bytes;
        return save(world, bytes).error();
    };
    EXPECT_TRUE(fails_with(failure_with([](EventWriter<Unlisted> events) { events.send({}); }),
                           Errc::invalid_component, {"event", "Unlisted"}));
    EXPECT_TRUE(fails_with(failure_with([](Local<Unlisted>) {}), Errc::invalid_component,
                           {"busy", "Local", "Unlisted"}));
}

TEST(SavedSchedules, DoNotSeeARenamedComponentAsAddedAgain) {
    int greeted = 0;
    World worlds[2];
    Schedule schedules[2] = {Schedule(worlds[0]), Schedule(worlds[1])};
    for (Schedule& schedule : schedules) {
        schedule.add<Added<Sprout>>("greet", [&greeted](const Sprout&) { ++greeted; });
    }
    worlds[0].spawn(Sprout{});
    schedules[0].tick(1);
    worlds[0].spawn(Sprout{});

    load(worlds[1], respelled(worlds[0], "io.Sprout", "io.Seedling")).value();
    schedules[1].tick(1);
    EXPECT_EQ(greeted, 2);
}

TEST(SavedSchedules, PassUnchangedThroughAProgramWithoutTheirTypes) {
    World world;
    world.component<Spot>({.name = "Place"});
    world.component<Fever>({.storage = Storage::sparse});
    world.spawn(Spot{});
    Schedule schedule(world);
    schedule.add("count", [](Local<Weather>, Local<Owes>, Local<int>, EventWriter<Owes> debts) {
        debts.send({1});
    });
    schedule.add<Added<Spot>>("greet", [](const Spot&) {});
    schedule.add<Changed<Fever>>("nurse", [](const Fever&) {});
    schedule.tick(1);

    const Bytes foreign = respelled(world, "io.", "ip.");
    World stranger;
    load(stranger, foreign).value();
    EXPECT_EQ(saved(stranger, {.format = SaveFormat::json}), foreign);
}

TEST(SavedSchedules, AreRefusedIfTheNextTickCouldNotRun) {
    World world;
    Schedule schedule(world);
    schedule.add("idle", [] {});
    schedule.tick(1);
    const auto failure_with = [&](std::string_view from, std::string_view to) {
        return load_snapshot(respelled(world, from, to)).error();
    };
    EXPECT_TRUE(
        fails_with(failure_with(R"("spawned": 0)", R"("spawned": 1e9)"), Errc::limit_reached));
    EXPECT_TRUE(fails_with(failure_with(R"("banked": 0)", R"("banked": "NaN")"), Errc::corrupt,
                           {"idle", "finite"}));
}

} // namespace
} // namespace varve::test
