// Recipes and checks that the tests of water share.
#ifndef TERRANE_TESTS_WATER_SUPPORT_H
#define TERRANE_TESTS_WATER_SUPPORT_H

#include "support/worlds.h"

#include <stdio.h>

#define FAR_AWAY (TRN_HORIZONTAL_LIMIT - 9000)

#define HILLS "50 + fbm(perlin, wavelength=9000, octaves=7, amplitude=520)"
#define WITH_SEA "sea: {block: water}\n"
#define WATERSHEDS "model: watersheds, rain: 1.2"

struct recipe_text {
    char text[1024];
};

// `water` holds keys of the water section. Each input is also a field, with `seen_` before its
// name.
static inline struct recipe_text water_recipe(const char *height, const char *sea,
                                              const char *water) {
    struct recipe_text recipe;
    snprintf(recipe.text, sizeof recipe.text,
             "terrane: 1\n"
             "water: {block: water, falling_block: fall, %s}\n"
             "blocks: {stone: {}, water: {class: liquid}, fall: {class: liquid, falling: true}}\n"
             "%s" TEST_BIOME "fields:\n"
             "  height: %s\n"
             "  seen_erosion: erosion\n"
             "  seen_discharge: discharge\n"
             "  seen_water_distance: water_distance\n"
             "  seen_above_water: above_water\n",
             water, sea, height);
    return recipe;
}

static inline trn_world *water_world(const char *height, const char *sea, const char *water,
                                     uint64_t seed) {
    return test_world(water_recipe(height, sea, water).text, seed);
}

static inline trn_box box_around(int64_t x, int64_t z, int64_t radius) {
    return (trn_box){x - radius, 0, z - radius, 2 * radius, 1, 2 * radius};
}

// ---- The network, copied.

struct network {
    trn_reach *reaches;
    size_t count;
};

static inline bool keep_reach(void *context, const trn_reach *reach) {
    struct network *network = context;
    trn_reach *reaches = realloc(network->reaches, (network->count + 1) * sizeof *reach);
    trn_vector *points = malloc(reach->point_count * sizeof *points);
    expect(reaches && points, "out of memory");
    reaches[network->count] = *reach;
    reaches[network->count++].points =
        memcpy(points, reach->points, reach->point_count * sizeof *points);
    network->reaches = reaches;
    return true;
}

static inline struct network network_in(trn_world *world, trn_box box) {
    struct network network = {0};
    trn_error error;
    expect(trn_world_rivers(world, &box, keep_reach, &network, &error), "%s", error.message);
    return network;
}

static inline void network_free(struct network network) {
    for (size_t i = 0; i < network.count; i++) {
        free((void *)network.reaches[i].points);
    }
    free(network.reaches);
}

static inline const trn_reach *network_find(struct network network, uint64_t id) {
    for (size_t i = 0; i < network.count; i++) {
        if (network.reaches[i].id == id) {
            return &network.reaches[i];
        }
    }
    return NULL;
}

static inline trn_vector reach_end(const trn_reach *reach) {
    return reach->points[reach->point_count - 1];
}

// ---- Blocks.

struct water_count {
    long still, falling;
};

// Checks the water of a box, but for its outer layer. Still water has no air beside or under it.
// Falling water rests on something, and the air beside it lies over water.
static inline struct water_count expect_water_held(trn_world *world, trn_box box) {
    trn_block *blocks = test_read(world, box);
    ptrdiff_t row = box.width, layer = box.width * box.depth;
    struct water_count count = {0};
    for (ptrdiff_t i = layer; i < layer * box.height; i++) {
        int64_t x = i % row, z = i % layer / row;
        const trn_block_info *info = blocks[i] ? trn_world_block_info(world, blocks[i]) : NULL;
        if (!info || info->block_class != TRN_CLASS_LIQUID || x == 0 || z == 0 ||
            x == box.width - 1 || z == box.depth - 1) {
            continue;
        }
        long long at[] = {box.x + x, box.y + i / layer, box.z + z};
        *(info->is_falling ? &count.falling : &count.still) += 1;
        expect(blocks[i - layer] != 0, "air under water at %lld,%lld,%lld", at[0], at[1], at[2]);
        ptrdiff_t sides[] = {i - 1, i + 1, i - row, i + row};
        for (int side = 0; side < 4; side++) {
            ptrdiff_t landing = sides[side];
            while (landing >= 0 && blocks[landing] == 0) {
                landing -= layer;
            }
            expect(landing == sides[side] ||
                       (info->is_falling &&
                        (landing < 0 || trn_world_block_info(world, blocks[landing])->block_class ==
                                            TRN_CLASS_LIQUID)),
                   "water spills at %lld,%lld,%lld", at[0], at[1], at[2]);
        }
    }
    free(blocks);
    return count;
}

#endif
