// Procedural patterns. A pattern says which ink each pixel has and how bright it is; texture.c
// gives it the block's colours.
#ifndef TERRANE_MESH_TEXTURE_PATTERNS_H
#define TERRANE_MESH_TEXTURE_PATTERNS_H

#include "base/hash.h"
#include "recipe/material.h"

enum mark_ink { INK_NONE, INK_MAIN, INK_ACCENT };

struct mark {
    enum mark_ink ink;
    float shade; // 1 is the ink's own brightness
};

struct pattern_canvas {
    struct mark marks[PATTERN_SIZE][PATTERN_SIZE]; // [row from the top][column]
    struct random random;
};

// Each returns false, and paints nothing, for a pattern of the other kind.
bool pattern_paint_surface(struct pattern_canvas *canvas, enum pattern pattern);
bool pattern_paint_plant(struct pattern_canvas *canvas, enum pattern pattern);

#endif
