#include <varve/io.hpp>

#include <cstdlib>

struct Health {
    int points;
};
VARVE_REFLECT(Health, "Health", points);

// Saves to the file that its argument names. Compression makes it use all that the module links.
int main(int argc, char** argv) {
    varve::World world;
    const varve::Entity entity = world.spawn(Health{7});
    varve::World loaded;
    const bool works = argc == 2 &&
                       varve::save(world, argv[1], {.compression = varve::Compression::fast}) &&
                       varve::load(loaded, argv[1]) && loaded.get<Health>(entity).points == 7;
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
