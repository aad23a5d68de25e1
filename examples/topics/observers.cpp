// A guard who reacts to fire, to hits and to the loss of all health.
#include <cstdio>

#include <varve/varve.hpp>

namespace {

struct Health {
    int points;
};
struct Burning {};
struct Wet {};

struct Hit {
    int damage;
};

} // namespace

int main() {
    varve::World world;

    // Each observer lasts as long as its handle.
    const varve::Observer on_fire = world.on_enter<Burning, varve::Without<Wet>>(
        [](varve::Entity) { std::puts("  starts to smoke"); });
    const varve::Observer put_out = world.on_exit<Burning, varve::Without<Wet>>(
        [](varve::Entity) { std::puts("  stops smoking"); });

    // A callback may write values directly, and changes structure through its Commands.
    const varve::Observer hurt = world.on_event<Hit>([&](varve::Entity victim, const Hit& hit) {
        world.assign(victim, Health{world.get<Health>(victim).points - hit.damage});
    });
    const varve::Observer check = world.on_set<Health>(
        [](varve::Entity entity, const Health& health, varve::Commands& commands) {
            std::printf("  has %d health\n", health.points);
            if (health.points <= 0) {
                commands.destroy(entity);
            }
        });
    const varve::Observer mourn = world.on_remove<Health>(
        [](varve::Entity, const Health& last) { std::printf("  falls at %d\n", last.points); });

    std::puts("Spawned:");
    const varve::Entity guard = world.spawn(Health{10});

    std::puts("Set alight, then soaked:");
    world.add<Burning>(guard);
    world.add<Wet>(guard);

    std::puts("Hit twice:");
    world.emit(guard, Hit{4});
    world.emit(guard, Hit{7});
    std::printf("Entities left: %zu\n", world.size());
}
