// Files of format version 1, which every release must open. Never write them again.
#include <varve/schedule.hpp>

#include "io/checks.hpp"

namespace varve::test {
namespace {

const std::filesystem::path fixtures = VARVE_FIXTURES;

void add_harbour_systems(Schedule& schedule) {
    schedule.add<Changed<Spot>>("toll", [](const Spot&, EventWriter<Owes> tolls, Local<int> count) {
        tolls.send({++*count});
    });
    schedule
        .add("bank",
             [](EventReader<Owes> tolls, Res<Weather> weather) {
                 weather->wind += static_cast<float>(tolls.size());
             })
        .every(10);
}

// What the saves were made from.
World harbour() {
    World world = new_game();
    world.destroy(world.spawn());
    const Entity quay =
        world.spawn(Spot{1.5F, -2}, Vitals{true, -5'000'000'000, Mood::angry, Senses{5}});
    const Entity gone = world.spawn(Asleep{}, Fever{1});
    const Entity barge = world.spawn(Prefab{}, Armour{3});
    const Entity mast = world.spawn(Anchor{barge});
    world.hierarchy().attach(mast, barge);
    world.prefabs().add_slot(barge, mast);
    const Entity boat = world.prefabs().instantiate(barge);
    const Entity gull = world.spawn(Disabled{}, Fever{41});
    world.set(boat,
              Bag{"Möwe", {{1, 2}, {3, 4}}, {true, false}, quay, {{"gold", -7}}, {0.1, 1e300}});
    world.set(quay, Fever{2});
    world.destroy(gone);
    world.disable<Vitals>(quay);
    world.hierarchy().attach(gull, quay);
    world.hierarchy().attach(boat, quay);
    world.names().set(quay, "quay");
    world.names().set(boat, "no. 1");
    world.relations().add<Married>(gull, boat);
    world.relations().add<Knows>(gull, quay);
    world.relations().set(boat, quay, Owes{12});
    world.set_resource(Weather{"fog", 0});
    Schedule schedule(world);
    add_harbour_systems(schedule);
    schedule.tick(0.5F);
    world.set(boat, Spot{9, 9});
    return world;
}

// What the delta leads to.
void change_harbour(World& world) {
    const Entity quay = world.names().find("quay");
    const Entity boat = world.names().find_child(quay, "no. 1");
    world.spawn(Spot{}, Vitals{});
    world.destroy(world.relations().target<Married>(boat));
    world.remove<Fever>(quay);
    world.remove<Bag>(boat);
    world.relations().remove<Owes>(boat, quay);
    world.relations().add<Knows>(boat, quay);
    world.hierarchy().detach(boat);
    Schedule schedule(world);
    add_harbour_systems(schedule);
    schedule.tick(0.5F);
    world.remove_resource<Weather>();
}

TEST(VersionOne, SavesOpenWhole) {
    const Snapshot state = snapshot(harbour());
    for (const char* name : {"v1.varve", "v1-zstd.varve", "v1.json"}) {
        World world;
        LoadReport report;
        load(world, fixtures / name, {.report = &report}).value();
        EXPECT_TRUE(is_in_state(world, state)) << name;
        EXPECT_EQ(report.version, 1U);
    }
}

TEST(VersionOne, DeltasApply) {
    World wanted = harbour();
    change_harbour(wanted);
    World world;
    load(world, fixtures / "v1.varve").value();
    apply_delta(world, contents_of(fixtures / "v1.delta")).value();
    EXPECT_TRUE(is_in_state(world, snapshot(wanted)));
}

} // namespace
} // namespace varve::test
