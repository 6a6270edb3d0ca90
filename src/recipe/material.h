// What a recipe says about a block's look. mesh/texture.c turns it into pixels.
#ifndef TERRANE_RECIPE_MATERIAL_H
#define TERRANE_RECIPE_MATERIAL_H

#include "recipe/image.h"

#include <terrane/materials.h>

// Each pattern's name, and the accent colour that it has unless the recipe gives one.
// clang-format off
#define SURFACE_PATTERNS(X) \
    X(plain, 0) X(grain, 0) X(rock, 0) X(layers, 0) X(cobbles, 0) X(pebbles, 0) \
    X(soil, 0) X(sand, 0) X(turf, 0) X(fringe, 0) X(bark, 0) X(dashes, 0x3a3632) \
    X(rings, 0) X(ribs, 0) X(planks, 0) X(bricks, 0x9c968c) X(flecks, 0x80807e) \
    X(leaves, 0) X(needles, 0) X(cracks, 0) X(molten, 0x5a1404) X(pane, 0)
#define PLANT_PATTERNS(X) \
    X(blades, 0) X(fronds, 0) X(blossoms, 0x4c7f32) X(spires, 0x4c7f32) X(bush, 0) \
    X(twigs, 0) X(stalks, 0x6b4a2c) X(ribbons, 0) X(branches, 0) X(caps, 0xe2d8c2) \
    X(crystals, 0) X(spikes, 0) X(pad, 0)

enum pattern {
#define AS_ENUMERATOR(name, accent) PATTERN_##name,
    SURFACE_PATTERNS(AS_ENUMERATOR)
    PLANT_PATTERNS(AS_ENUMERATOR)
#undef AS_ENUMERATOR
};
// clang-format on

// Pixels along the edge of a pattern.
enum { PATTERN_SIZE = 32 };

// One of a pattern's two colours. Only the block's own colour takes its tint.
struct ink {
    trn_color color;
    bool tinted;
};

enum tinted_pixels { TINTED_GREY, TINTED_ALL, TINTED_NONE };

struct texture {
    enum pattern pattern;
    struct ink main, accent;
    float contrast;
    struct image image; // takes the pattern's place if it has pixels
    enum tinted_pixels tinted_pixels;
};

struct material {
    trn_material info;
    struct texture sides[3]; // by trn_facing
};

// The look of a block for which the recipe gives only a class and a colour.
struct material material_default(const trn_block_info *block);

#endif
