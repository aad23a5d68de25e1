// Smallest useful program: spawn, iterate, print. Used to measure compile time.
#include <cstdio>

#include <varve/varve.hpp>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};

int main() {
    varve::World world;

    for (int i = 0; i < 10; ++i) {
        const auto e = world.spawn();
        world.set(e, Position{float(i), 0});
        if (i % 2 == 0) {
            world.set(e, Velocity{1, 2});
        }
    }

    float sum = 0;
    world.query<Position, const Velocity>().each([&](Position& p, const Velocity& v) {
        p.x += v.x;
        p.y += v.y;
        sum += p.x + p.y;
    });

    std::printf("%g\n", sum);
    return 0;
}
