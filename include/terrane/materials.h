// How blocks look: a texture for each side, and the shape of plants. Any thread.
#ifndef TERRANE_MATERIALS_H
#define TERRANE_MATERIALS_H

#include "mesh.h"

typedef enum trn_plant_shape {
    TRN_SHAPE_UPRIGHT, // crossed sheets that stand on the floor of the block
    TRN_SHAPE_HANGING, // the same, from its ceiling
    TRN_SHAPE_FLAT,    // one sheet that lies on its floor
} trn_plant_shape;

// How to draw a block. The library's own.
typedef struct trn_material {
    int32_t resolution; // pixels along an edge that show all the detail of its textures
    float sway;         // how much the wind moves it, from 0 to 1
    // For plants, whose picture is the texture of TRN_FACING_SIDEWAYS.
    trn_plant_shape shape;
    float width, height; // blocks
} trn_material;

// Lives as long as the world. NULL for an id that the recipe does not have.
TRN_API const trn_material *trn_world_material(const trn_world *world, trn_block block);

// Paints one side of a block into resolution * resolution pixels, top row first. They cover one
// block and repeat without a seam. Alpha is 0 in holes. `tinted`, unless NULL, gets as many bytes:
// 255 where the block's tint should multiply the pixel, and 0 elsewhere. Fails only on a bad
// argument, or with TRN_BEYOND_LIMIT unless the resolution is from 1 to 1,024.
TRN_API bool trn_world_texture(const trn_world *world, trn_block block, trn_facing facing,
                               int32_t resolution, trn_color *pixels, uint8_t *tinted,
                               trn_error *error);

#endif
