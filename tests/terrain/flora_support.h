// A box of a world's blocks, for the tests of trees, plants and structures.
#ifndef TERRANE_TESTS_FLORA_SUPPORT_H
#define TERRANE_TESTS_FLORA_SUPPORT_H

#include "base/hash.h"
#include "support/worlds.h"

// The blocks' ids follow the order of this list.
#define FLORA_BLOCKS                                                                               \
    "terrane: 1\n"                                                                                 \
    "blocks: {stone: {}, turf: {}, water: {class: liquid}, wood: {}, leaves: {class: clear},\n"    \
    "         red_leaves: {class: clear}, brick: {}, footing: {}, grass: {class: plant},\n"        \
    "         flower: {class: plant}, kelp: {class: plant, liquid: water},\n"                      \
    "         fall: {class: liquid, falling: true}}\n"
enum {
    NOTHING,
    STONE,
    TURF,
    WATER,
    WOOD,
    LEAVES,
    RED_LEAVES,
    BRICK,
    FOOTING,
    GRASS,
    FLOWER,
    KELP,
    FALL
};

// Small streams that fall at every step.
#define STREAMS                                                                                    \
    "fields: {height: 'x / 3 + perlin(wavelength=25, amplitude=5)'}\n"                             \
    "water: {model: rainfall, area: [-64, -64, 128, 128], rain: 1, rain_per_step: 0.01, steps: "   \
    "100,\n"                                                                                       \
    "        block: water, falling_block: fall}\n"

struct plot {
    trn_box box;
    int width, height, depth, volume;
    trn_block *blocks;
};

// Within a plot, from its lowest corner.
struct spot {
    int x, y, z;
};

static inline struct plot plot_read(trn_world *world, trn_box box) {
    return (struct plot){box,
                         (int)box.width,
                         (int)box.height,
                         (int)box.depth,
                         (int)(box.width * box.height * box.depth),
                         test_read(world, box)};
}

static inline struct plot plot_of_recipe(const char *recipe, trn_box box) {
    trn_world *world = test_world(recipe, 5);
    struct plot plot = plot_read(world, box);
    trn_world_destroy(world);
    return plot;
}

static inline struct spot plot_spot(const struct plot *plot, int index) {
    return (struct spot){index % plot->width, index / plot->width / plot->depth,
                         index / plot->width % plot->depth};
}

// -1 outside it.
static inline int plot_index(const struct plot *plot, int x, int y, int z) {
    bool is_inside =
        x >= 0 && y >= 0 && z >= 0 && x < plot->width && y < plot->height && z < plot->depth;
    return is_inside ? (y * plot->depth + z) * plot->width + x : -1;
}

static inline trn_block plot_at(const struct plot *plot, int x, int y, int z) {
    int index = plot_index(plot, x, y, z);
    return index < 0 ? NOTHING : plot->blocks[index];
}

static inline int plot_count(const struct plot *plot, trn_block block) {
    int count = 0;
    for (int i = 0; i < plot->volume; i++) {
        count += plot->blocks[i] == block;
    }
    return count;
}

// How many of one block lie straight on another.
static inline int plot_count_on(const struct plot *plot, trn_block upper, trn_block lower) {
    int layer = plot->width * plot->depth, count = 0;
    for (int i = layer; i < plot->volume; i++) {
        count += plot->blocks[i] == upper && plot->blocks[i - layer] == lower;
    }
    return count;
}

#endif
