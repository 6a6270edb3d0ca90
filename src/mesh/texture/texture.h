// Procedural patterns. A pattern says which ink each pixel has and how bright it is; texture.c
// gives it the block's colours.
#ifndef TERRANE_MESH_TEXTURE_H
#define TERRANE_MESH_TEXTURE_H

#include "base/hash.h"
#include "recipe/material.h"

enum mark_ink { INK_NONE, INK_MAIN, INK_ACCENT };

struct mark {
    enum mark_ink ink;
    float shade; // 1 is the ink's own brightness
};

struct canvas {
    struct mark marks[PATTERN_SIZE][PATTERN_SIZE]; // [row from the top][column]
    struct random random;
};

// As trn_world_texture, for a block that has a tint or has none.
void texture_paint(const struct texture *texture, bool has_tint, int size, trn_color *pixels,
                   uint8_t *tinted);

// Each returns false, and paints nothing, for a pattern of the other kind.
bool texture_paint_surface(struct canvas *canvas, enum pattern pattern);
bool texture_paint_plant(struct canvas *canvas, enum pattern pattern);

#endif
