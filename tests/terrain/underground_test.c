// What must hold whatever a recipe asks for, tried on one that asks for too much of everything.
#include "terrain/underground_support.h"
#include "world/world.h"

static const char riddled[] =
    "terrane: 1\n"
    "fields: {height: '6 + fbm(perlin, wavelength=70, octaves=3, amplitude=70)'}\n"
    "sea: {block: water}\n"
    "blocks: {stone: {}, dirt: {}, turf: {}, red: {}, blue: {}, ore: {}, moss: {},\n"
    "  water: {class: liquid}, lava: {class: liquid}, fern: {class: plant}, spike: {class: "
    "clear}}\n"
    "biomes:\n"
    "  high: {where: elevation > 12, ground: stone}\n"
    "  low: {ground: [turf, {dirt: 2}, stone]}\n"
    "strata:\n"
    "  bands: {in: stone, blocks: [{red: 2}, blue, stone], fold: 40, depth: [0, 25], biomes: "
    "high}\n"
    "  deep: {in: stone, blocks: blue, y: [-999, -60]}\n"
    "ores: {ore: {block: ore, in: [stone, red, blue], veins: 20, size: [2, 90], y: [-90, 40]}}\n"
    "overhangs:\n"
    "  crags: {density: perlin3(20) - 0.2, where: perlin(60), to: elevation + 20}\n"
    "  isles: {density: perlin3(30) - 0.3, from: 40, to: 70, floats: true, step: 8,\n"
    "          ground: [turf, dirt, stone]}\n"
    "caves:\n"
    "  sheets: {kind: band, roof: 0, bands: {field: perlin3(30), between: [0.1, 0.2]}}\n"
    "  tubes: {kind: band, step: 2, y: [-70, 5], bands: [\n"
    "    {field: value3(20), between: [0, 0.2]}, {field: value3(25), between: [0, 0.2]}]}\n"
    "  halls: {kind: cavern, roof: 0, density: perlin3(40) + (elevation - y) / 900,\n"
    "          threshold: 0.3, y: [-120, 99], lake: {block: water, level: 8}}\n"
    "  vents: {kind: cavern, step: 8, density: perlin3(70), detail: value3(9) / 9 - 0.2,\n"
    " threshold: 0.1, y: [-64, -20],\n"
    "          lake: {block: lava, level: -31}}\n"
    "  worms: {kind: worm, spacing: 50, roof: 0, depth: [0, 80], length: 90, rooms: 2}\n"
    "  ravines: {kind: ravine, spacing: 70, length: 70}\n"
    "cave_regions:\n"
    "  mossy:\n"
    "    where: perlin3(50) + 0.2\n"
    "    floor: moss\n"
    "    wall: [moss, red]\n"
    "    ceiling: moss\n"
    "    pools: {block: water, share: 0.6}\n"
    "    standing: [{block: spike, radius: 2, length: [3, 24], chance: 0.5}, {block: fern}]\n"
    "    hanging: {block: fern, length: [1, 24], chance: 0.2, fill: 1}\n";

static const trn_box BOX = {-70, -100, -45, 115, 190, 110};

// Returns how many blocks of liquid there are.
static int expect_no_leak(const struct sample *sample) {
    int liquid = 0;
    for (int i = 0; i < sample->count; i++) {
        const trn_block_info *info = trn_world_block_info(sample->world, sample->blocks[i]);
        if (info->block_class != TRN_CLASS_LIQUID || info->is_falling) {
            continue;
        }
        liquid++;
        struct spot spot = spot_of(sample, i);
        for (int face = 0; face < 5; face++) {
            int index = step_from(sample, spot, FACES[face]);
            const trn_block_info *next =
                trn_world_block_info(sample->world, sample->blocks[index < 0 ? i : index]);
            expect(next->liquid || next->block_class == TRN_CLASS_SOLID ||
                       next->block_class == TRN_CLASS_CLEAR,
                   "%s is next to %s at %d,%d,%d in the box", next->name, info->name, spot.x,
                   spot.y, spot.z);
        }
    }
    return liquid;
}

TEST(no_air_lies_beside_or_under_the_sea_a_lake_or_a_pool) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct sample sample = sample_of(test_world(riddled, seed), BOX);
        expect(expect_no_leak(&sample) > 20000, "too little water to tell");
        expect(count_of(&sample, "lava") > 500, "too little lava to tell");
        sample_free(&sample);
    }
}

TEST(no_cave_drains_a_river_or_a_lake) {
    trn_world *world = test_world(
        "terrane: 1\nfields: {height: '60 + fbm(perlin, wavelength=2500, octaves=4, "
        "amplitude=150)'}\n"
        "blocks: {stone: {}, water: {class: liquid}, fall: {class: liquid, falling: true}}\n"
        "sea: {block: water}\nwater: {falling_block: fall, rain: 2}\n" TEST_BIOME
        "caves: {a: {kind: cavern, density: perlin3(20), roof: 0}}",
        1);
    trn_column *columns = test_columns(world, (trn_grid){0, 0, 0, 128, 1, 128, 8});
    int tried = 0;
    for (int i = 0; i < 128 * 128 && tried < 6; i++) {
        if (columns[i].has_water && columns[i].water_level > 4) {
            trn_box box = {i % 128 * 8 - 32, columns[i].y - 24, i / 128 * 8 - 32, 64, 48, 64};
            struct sample sample = {world, box, test_read(world, box), 64 * 48 * 64};
            tried += expect_no_leak(&sample) > 50;
            free(sample.blocks);
            i += 128 * 8;
        }
    }
    assert_int_equal(tried, 6);
    free(columns);
    trn_world_destroy(world);
}

TEST(no_tree_plant_or_building_hangs_over_a_mouth) {
    struct sample sample = sample_of(
        test_world(
            "terrane: 1\nfields: {height: 0}\n"
            "blocks: {stone: {}, log: {}, wall: {}, leaf: {class: clear}, herb: {class: plant}}\n"
            "trees: {tree: {wood: log, leaves: leaf, height: 8, lean: 0}}\nplants: {herb: {}}\n"
            "biomes: {land: {ground: stone, trees: {kinds: tree, density: 2}, plants: {herb: "
            "30}}}\n"
            "structures: {hut: {model: 'builtin:shrine', colors: {others: wall}, spacing: 24}}\n"
            "caves: {pits: {kind: cavern, roof: 0, density: perlin(24) - 0.25, y: [-20, 0]}}\n",
            1),
        (trn_box){-96, -1, -96, 192, 2, 192});
    int holes = 0;
    for (int i = 0; i < 192 * 192; i++) {
        holes += sample.blocks[i] == 0;
        expect(sample.blocks[i] || !sample.blocks[i + 192 * 192], "%s hangs at %d,%d",
               trn_world_block_info(sample.world, sample.blocks[i + 192 * 192])->name, i % 192 - 96,
               i / 192 - 96);
    }
    assert_true(holes > 4000 && count_of(&sample, "log") > 100 && count_of(&sample, "herb") > 1000);
    assert_true(count_of(&sample, "wall") > 100);
    sample_free(&sample);
}

TEST(caves_far_below_the_seas_level_are_dry) {
    struct sample sample = sample_of(test_world(riddled, 1), (trn_box){0, -300, 0, 64, 64, 64});
    expect(count_of(&sample, "air") > sample.count / 20, "the caves are flooded or missing");
    sample_free(&sample);
}

TEST(a_column_reports_the_highest_ground_block_of_its_chunks) {
    int lowered = 0, raised = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct sample sample = sample_of(test_world(riddled, seed), BOX);
        trn_grid grid = {BOX.x, 0, BOX.z, (int)BOX.width, 1, (int)BOX.depth, 1};
        int area = grid.width * grid.depth;
        trn_column *columns = test_columns(sample.world, grid);
        float *heights = calloc((size_t)area, sizeof *heights);
        assert_true(trn_world_field(sample.world, "height", &grid, heights, NULL));
        for (int i = 0; i < area; i++) {
            int y = (int)BOX.height - 1;
            while (y > 0 && class_at(&sample, y * area + i) != TRN_CLASS_SOLID) {
                y--;
            }
            if (y > 0) {
                assert_int_equal(columns[i].y, BOX.y + y + 1);
                assert_int_equal(columns[i].ground, sample.blocks[y * area + i]);
                expect(class_at(&sample, (y + 1) * area + i) != TRN_CLASS_PLANT,
                       "a cave's plant is out");
            }
            lowered += (float)columns[i].y < heights[i] - 1;
            raised += (float)columns[i].y > heights[i] + 1;
        }
        free(heights);
        free(columns);
        sample_free(&sample);
    }
    expect(lowered > 1000 && raised > 1000, "only %d lowered and %d raised", lowered, raised);
}

TEST(the_spawn_stands_on_the_true_surface) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        trn_world *world = test_world(riddled, seed);
        trn_position spawn;
        assert_true(trn_world_spawn(world, &spawn, NULL));
        struct sample sample = sample_of(world, (trn_box){spawn.x, spawn.y - 1, spawn.z, 1, 3, 1});
        assert_int_equal(class_at(&sample, 0), TRN_CLASS_SOLID);
        assert_int_equal(count_of(&sample, "air"), 2);
        sample_free(&sample);
    }
}

static uint64_t digest_of(const char *recipe, trn_world_options options, trn_box box, bool skips) {
    trn_world *world = test_world_with(recipe, options);
    world->generator.skips_nothing = !skips;
    uint64_t digest = test_digest(world, box);
    trn_world_destroy(world);
    return digest;
}

TEST(skipping_changes_no_block) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        trn_world_options options = {.seed = seed};
        trn_box box = {-70 + (int64_t)seed * 1000, -130, -45, 100, 260, 100};
        assert_true(digest_of(riddled, options, box, true) ==
                    digest_of(riddled, options, box, false));
    }
    const trn_box deep = {-32, -480, -32, 96, 800, 64};
    assert_true(digest_of("earth", (trn_world_options){0}, deep, true) ==
                digest_of("earth", (trn_world_options){0}, deep, false));
}

TEST(caches_threads_and_instruction_sets_change_no_block) {
    const trn_box box = {-(INT64_C(1) << 39) - 20, -70, -33, 50, 140, 40};
    uint64_t usual = digest_of(riddled, (trn_world_options){.threads = TRN_NO_THREADS}, box, true);
    assert_true(usual == digest_of(riddled, (trn_world_options){.threads = 3}, box, true));
    assert_true(usual == digest_of(riddled, (trn_world_options){.cache_bytes = 1}, box, true));
    setenv("TERRANE_SIMD", "generic", 1);
    uint64_t generic = digest_of(riddled, (trn_world_options){0}, box, true);
    unsetenv("TERRANE_SIMD");
    assert_true(usual == generic);
}

TEST(caves_along_a_coast_hold_no_water_though_they_lie_below_the_sea) {
    const trn_box box = {-70, -60, -45, 115, 60, 110};
    trn_world *world = test_world(
        "terrane: 1\n"
        "fields: {height: '6 + fbm(perlin, wavelength=70, octaves=3, amplitude=70)'}\n"
        "caves:\n"
        "  sheets: {kind: band, roof: 0, bands: {field: perlin3(30), between: [0, 0.2]}}\n"
        "  worms: {kind: worm, spacing: 50, roof: 0, depth: [0, 40], length: 90}\n" TEST_BLOCKS
            TEST_BIOME,
        1);
    trn_block water = test_block(world, "water"), *blocks = test_read(world, box);
    int area = (int)(box.width * box.depth), sea_count = 0, cave_count = 0;
    float *heights = malloc(sizeof *heights * area);
    trn_grid grid = {box.x, 0, box.z, (int32_t)box.width, 1, (int32_t)box.depth};
    assert_true(trn_world_field(world, "height", &grid, heights, NULL));
    for (int i = 0; i < area * box.height; i++) {
        bool is_buried = box.y + i / area < (int)floorf(heights[i % area]);
        assert_int_equal(blocks[i] == water, !is_buried);
        sea_count += !is_buried;
        cave_count += blocks[i] == 0;
    }
    assert_true(sea_count > 5000 && cave_count > 50000);
    free(heights);
    free(blocks);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_air_lies_beside_or_under_the_sea_a_lake_or_a_pool),
        cmocka_unit_test(no_cave_drains_a_river_or_a_lake),
        cmocka_unit_test(no_tree_plant_or_building_hangs_over_a_mouth),
        cmocka_unit_test(caves_far_below_the_seas_level_are_dry),
        cmocka_unit_test(a_column_reports_the_highest_ground_block_of_its_chunks),
        cmocka_unit_test(the_spawn_stands_on_the_true_surface),
        cmocka_unit_test(skipping_changes_no_block),
        cmocka_unit_test(caches_threads_and_instruction_sets_change_no_block),
        cmocka_unit_test(caves_along_a_coast_hold_no_water_though_they_lie_below_the_sea),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
