// A siege in four systems: archers shoot, arrows fly and land, and the gate takes the damage.
#include <cstdio>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

namespace {

struct Archer {
    int range;
    int strength;
};
struct Arrow {
    int distance;
    int damage;
};

struct Gate {
    int health;
};

struct Hit {
    int damage;
};

// A module bundles what belongs together, and is imported once however often it is asked for.
struct Archery {
    Archery(varve::World& /*world*/, varve::Schedule& schedule) {
        schedule.add("shoot", shoot).every(2).parallel();
        schedule.add("fly", fly).parallel();
    }

    static void shoot(const Archer& archer, varve::Commands& commands) {
        commands.spawn(Arrow{archer.range, archer.strength});
    }

    static void fly(varve::Entity self, Arrow& arrow, varve::EventWriter<Hit> hits,
                    varve::Commands& commands) {
        if (--arrow.distance == 0) {
            hits.send({arrow.damage});
            commands.destroy(self);
        }
    }
};

void batter(varve::EventReader<Hit> hits, varve::Res<Gate> gate) {
    for (const Hit& hit : hits) {
        gate->health -= hit.damage;
    }
}

void report(varve::Time time, varve::Res<const Gate> gate, varve::Query<const Arrow>& arrows) {
    std::printf("  %g s: %zu in the air, gate at %d\n", time.elapsed, arrows.count(), gate->health);
}

void play(varve::Schedule& schedule, int seconds) {
    for (int second = 0; second < seconds; ++second) {
        schedule.tick(1);
    }
}

} // namespace

int main() {
    varve::World world;
    world.set_resource(Gate{20});
    world.spawn(Archer{.range = 1, .strength = 2});
    world.spawn(Archer{.range = 2, .strength = 5});

    varve::Schedule schedule(world, {.threads = 2});
    schedule.import_module<Archery>();
    schedule.add("batter", batter).after("fly");
    schedule.add("report", report).phase("render");

    std::puts("The siege begins:");
    play(schedule, 3);
    const varve::Snapshot midway = varve::snapshot(world);

    std::puts("It goes on:");
    play(schedule, 3);
    const auto outcome = varve::state_hash(world);

    // The clock and the archers' timer are part of the world, so they go back with it.
    std::puts("Rewound and played again:");
    varve::restore(world, midway);
    play(schedule, 3);
    std::puts(varve::state_hash(world) == outcome ? "The same outcome." : "Another outcome!");
}
