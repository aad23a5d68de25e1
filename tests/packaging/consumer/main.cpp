#include <varve/varve.hpp>

#include <cstdlib>

namespace {

struct Health {
    int points;
};

} // namespace

int main() {
    varve::World world;
    const varve::Entity entity = world.spawn(Health{1});
    world.assign(entity, Health{2});
    return world.get<Health>(entity).points == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
