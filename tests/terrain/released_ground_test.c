// Version 1 recipes keep the ground that 0.1.0 gave them, apart from the blocks that were wrong.
// Each digest was printed by this file when linked with 0.1.0, so none may ever be rewritten.
#include "support/worlds.h"

#include <inttypes.h>
#include <stdio.h>

#define BLOCKS                                                                                     \
    "terrane: 1\nblocks: {stone: {}, turf: {}, built: {}, wood: {}, leaves: {class: clear},\n"     \
    "  water: {class: liquid}}\n"
enum { AIR, STONE, TURF, BUILT };

#define HILLS "fields: {height: 'perlin(wavelength=90, amplitude=30)'}\n"
#define LAND "biomes: {land: {ground: [turf, stone]}}\n"

struct record {
    const char *subject, *recipe;
    trn_box box;
    uint64_t digest;
    // What may differ from 0.1.0. The digest leaves it out.
    enum { NOTHING, AROUND_THE_HUTS_OWN_BLOCKS, CAVE_MODELS, DEPTH_OF_TURF_UNDER_255 } mended;
};

static const struct record records[] = {
    {"huts on a coast",
     BLOCKS HILLS LAND
     "sea: {block: water}\nstructures: {hut: {model: builtin:cabin, spacing: 64,\n"
     "  colors: {8: air, others: built}, water_depth: [0, 9], sink: 2, steepest_slope: 2}}\n",
     {-128, -32, -128, 256, 72, 256},
     UINT64_C(0x0e71fe2dae831d0f),
     AROUND_THE_HUTS_OWN_BLOCKS},
    {"mushrooms by a lake",
     BLOCKS HILLS LAND
     "caves: {a: {kind: cavern, density: 'y + 64 - 12 * perlin(50)', y: [-99, -40],\n"
     "  lake: {block: water, level: -64}}}\n"
     "cave_regions: {b: {structures: {model: builtin:giant_mushroom, tries: 9, colors: {others: "
     "built}}}}\n",
     {-64, -80, -64, 128, 48, 128},
     UINT64_C(0xcd3e4f09558dadb1),
     CAVE_MODELS},
    {"a thick layer",
     BLOCKS "fields: {height: 0}\nbiomes: {land: {ground: [{turf: 400}, stone]}}\n",
     {0, -500, 0, 4, 510, 4},
     UINT64_C(0x72c28f237ea89535),
     DEPTH_OF_TURF_UNDER_255},
    {"an overhang more than 512 tall",
     BLOCKS HILLS LAND "overhangs: {a: {density: 'perlin3(60)', to: 700, floats: true}}\n",
     {0, -32, 0, 32, 800, 32},
     UINT64_C(0x564e0f8011de6177),
     NOTHING},
    {"worms and ravines that end within a segment",
     BLOCKS HILLS LAND
     "caves:\n  a: {kind: worm, spacing: 30, length: [10, 70], segment: 30, depth: 30}\n"
     "  b: {kind: ravine, spacing: 50, length: [20, 60], segment: 25}\n",
     {-64, -80, -64, 128, 110, 128},
     UINT64_C(0x72c02c344662926f),
     NOTHING},
    {"trees between two steps of height, and beyond every limit",
     BLOCKS HILLS "trees: {a: {wood: wood, leaves: leaves, height: 20},\n"
                  "  b: {wood: wood, height: 70, trunk: 0.4, width: 0.2, branches: 0}}\n"
                  "biomes: {land: {ground: turf, trees: [{kinds: a, density: 9, spacing: 1},\n"
                  "  {kinds: b, size: 3, density: 0.03}]}}\n",
     {-64, -30, -64, 128, 190, 128},
     UINT64_C(0x8d627f788e578da1),
     NOTHING},
};

static void blank_out_huts(trn_world *world, trn_box box, trn_block *blocks) {
    for (int64_t z = box.z + 32; z < box.z + box.depth; z += 64) {
        for (int64_t x = box.x + 32; x < box.x + box.width; x += 64) {
            trn_box hut;
            assert_true(trn_world_nearest_structure(
                world, "hut", &(trn_search){sizeof(trn_search), x, z, .radius = 0}, &hut, NULL));
            for (int64_t i = 0; i < hut.width * hut.height * hut.depth; i++) {
                int64_t east = hut.x + i % hut.width - box.x;
                int64_t south = hut.z + i / hut.width % hut.depth - box.z;
                int64_t up = hut.y + i / hut.width / hut.depth - box.y;
                if (east >= 0 && east < box.width && south >= 0 && south < box.depth && up >= 0 &&
                    up < box.height) {
                    trn_block *block = &blocks[(up * box.depth + south) * box.width + east];
                    *block = *block == BUILT ? BUILT : AIR;
                }
            }
        }
    }
}

static uint64_t digest_of(const struct record *record) {
    trn_box box = record->box;
    trn_world *world = test_world(record->recipe, 11);
    trn_block *blocks = test_read(world, box);
    if (record->mended == AROUND_THE_HUTS_OWN_BLOCKS) {
        blank_out_huts(world, box, blocks);
    }
    uint64_t digest = UINT64_C(0xcbf29ce484222325); // FNV-1a
    for (int64_t i = 0; i < box.width * box.height * box.depth; i++) {
        trn_block block = blocks[i];
        bool is_deep = box.y + i / (box.width * box.depth) < -255;
        block = record->mended == CAVE_MODELS && block == BUILT ? AIR : block;
        block =
            record->mended == DEPTH_OF_TURF_UNDER_255 && is_deep && block == TURF ? STONE : block;
        digest = (digest ^ block) * UINT64_C(0x100000001b3);
    }
    free(blocks);
    trn_world_destroy(world);
    return digest;
}

TEST(version_1_recipes_keep_every_block_that_was_not_wrong) {
    int changes = 0;
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        uint64_t digest = digest_of(&records[i]);
        if (digest != records[i].digest) {
            print_error("%s: 0x%016" PRIx64 "\n", records[i].subject, digest);
            changes++;
        }
    }
    assert_int_equal(changes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_recipes_keep_every_block_that_was_not_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
