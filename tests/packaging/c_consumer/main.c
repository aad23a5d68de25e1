#include <varve/varve.h>

#include <stdlib.h>

// The refused call throws and catches inside the library, which takes the C++ runtime.
int main(void) {
    VarveWorld* world;
    VarveEntity entity;
    const bool works = varve_world_create(NULL, &world) == VARVE_OK &&
                       varve_spawn(world, NULL, 0, &entity) == VARVE_OK &&
                       varve_attach(world, entity, entity) == VARVE_ERROR_CYCLE;
    varve_world_destroy(world);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
