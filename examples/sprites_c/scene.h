// Sprites that are uploaded when they have changed, and drawn every frame.
#ifndef SPRITES_SCENE_H
#define SPRITES_SCENE_H

#include <varve/varve.h>

typedef struct Layout {
    const char* name;
    VarveStorage placement; // For the flag and the transform.
    VarveStorage render;
    size_t streams; // One for everything, or one to upload and one to draw.
} Layout;

// Stands in for a graphics card. The sums do not depend on the order of the sprites.
typedef struct Screen {
    uint64_t uploads;
    uint64_t draws;
    uint64_t upload_sum;
    uint64_t pixels;
} Screen;

// Plays a few frames in a world of its own, and destroys all that it made, whatever happens.
VarveStatus play_scene(const Layout* layout, size_t sprites, VarveAllocator allocator,
                       Screen* screen);

#endif
