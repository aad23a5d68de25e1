#include <varve/varve.h>

#include <stdlib.h>

// The refused call throws and catches inside the library, which takes the C++ runtime. The save
// takes the libraries under varve::io.
int main(void) {
    VarveWorld* world;
    VarveBuffer* buffer = NULL;
    VarveEntity entity;
    const bool works = varve_world_create(NULL, &world) == VARVE_OK &&
                       varve_spawn(world, NULL, 0, &entity) == VARVE_OK &&
                       varve_attach(world, entity, entity) == VARVE_ERROR_CYCLE &&
                       varve_buffer_create(&buffer) == VARVE_OK &&
                       varve_save_memory(world, buffer, NULL) == VARVE_OK;
    varve_buffer_destroy(buffer);
    varve_world_destroy(world);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
