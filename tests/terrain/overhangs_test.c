// Ground that is added above the heightmap.
#include "terrain/underground_support.h"

#include <stdio.h>

#define HILLS                                                                                      \
    "terrane: 1\nfields: {height: '10 + perlin(wavelength=60, amplitude=40)'}\nsea: {block: "      \
    "water}\n"                                                                                     \
    "blocks: {stone: {}, dirt: {}, turf: {}, water: {class: liquid}}\n"                            \
    "biomes: {land: {ground: [turf, {dirt: 2}, stone]}}\n"
#define CRAGS "overhangs: {crags: {density: perlin3(17) - 0.15, to: elevation + 45, floats: "

static const trn_box BOX = {-70, -30, -60, 128, 128, 128};

static int count_undersides(const struct sample *sample) {
    int count = 0, layer = (int)(sample->box.width * sample->box.depth);
    for (int i = layer; i < sample->count; i++) {
        count += sample->blocks[i] && !sample->blocks[i - layer];
    }
    return count;
}

TEST(no_overhang_floats_unless_the_recipe_lets_it) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        struct sample held = sample_of(test_world(HILLS CRAGS "false}}", seed), BOX);
        assert_true(count_undersides(&held) > 2000);
        assert_int_equal(inner_pieces(&held, false, NULL, 0), 0);
        sample_free(&held);
    }
    struct sample loose = sample_of(test_world(HILLS CRAGS "true}}", 1), BOX);
    assert_true(inner_pieces(&loose, false, NULL, 0) > 5);
    sample_free(&loose);
}

// A roof at y = 10 and 11 on a pillar at x = 30 and z = -2, next to a corner of four tiles.
TEST(an_overhang_reaches_sixteen_blocks_from_its_pillar_in_every_tile) {
    struct sample sample =
        sample_of(test_world(FLAT_RECIPE "overhangs: {table: {step: 1, to: 11,\n"
                                         "  density: y >= 10 or (x == 30 and z == -2)}}",
                             1),
                  (trn_box){10, 10, -22, 41, 1, 41});
    for (int i = 0; i < sample.count; i++) {
        struct spot spot = spot_of(&sample, i);
        assert_int_equal(sample.blocks[i] != 0, abs(spot.x - 20) + abs(spot.z - 20) <= 16);
    }
    sample_free(&sample);
}

TEST(overhangs_only_add_and_leave_water_alone) {
    struct sample bare = sample_of(test_world(HILLS, 1), BOX);
    struct sample built = sample_of(test_world(HILLS CRAGS "true}}", 1), BOX);
    trn_block water = test_block(bare.world, "water");
    for (int i = 0; i < bare.count; i++) {
        expect(!bare.blocks[i] || built.blocks[i], "block %d was taken away", i);
        expect((bare.blocks[i] == water) == (built.blocks[i] == water), "water changed at %d", i);
    }
    assert_true(count_of(&bare, "water") > 1000);
    sample_free(&bare);
    sample_free(&built);
}

TEST(every_top_has_turf_and_none_is_buried) {
    struct sample sample = sample_of(test_world(HILLS CRAGS "true}}", 2), BOX);
    trn_block turf = test_block(sample.world, "turf");
    int layer = 128 * 128;
    for (int i = 0; i < sample.count - layer; i++) {
        bool is_top = class_at(&sample, i) == TRN_CLASS_SOLID &&
                      class_at(&sample, i + layer) != TRN_CLASS_SOLID;
        assert_int_equal(sample.blocks[i] == turf, is_top);
    }
    sample_free(&sample);
}

// A stepped pyramid on a plinth four blocks high.
TEST(bare_edges_keep_soil_from_drops_but_not_from_steps) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE
                   "overhangs: {a: {step: 1, to: 20, bare_edges: true, ground: [green, blue],\n"
                   "  density: abs(x) <= 3 and y <= 6 - abs(x)}}",
                   1),
        (trn_box){-3, 0, 0, 7, 7, 1});
    assert_int_equal(count_of(&sample, "green"), 5);
    assert_int_equal(sample.blocks[3 * 7], test_block(sample.world, "blue"));
    sample_free(&sample);
}

TEST(an_island_may_have_a_ground_of_its_own) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE "overhangs: {slab: {density: 4.5 - abs(y - 64), from: 40, to: 90,\n"
                               "  floats: true, step: 1, ground: [green, {red: 5}, blue]}}",
                   1),
        (trn_box){-1, 59, -33, 1, 11, 1});
    const char *const expected[] = {"air", "blue", "blue", "blue",  "red", "red",
                                    "red", "red",  "red",  "green", "air"};
    for (int y = 0; y < 11; y++) {
        assert_string_equal(trn_world_block_info(sample.world, sample.blocks[y])->name,
                            expected[y]);
    }
    sample_free(&sample);
}

TEST(maps_show_islands_and_pillars_about_where_they_are) {
    const char *const recipes[] = {
        FLAT_RECIPE "overhangs: {a: {density: perlin(90) * 30 - abs(y - 100), from: 60, to: 140,\n"
                    "  floats: true}}",
        FLAT_RECIPE "overhangs: {a: {density: perlin(90) * 40 - y, to: 40}}"};
    for (int kind = 0; kind < 2; kind++) {
        trn_world *world = test_world(recipes[kind], 1);
        trn_column *near = test_columns(world, (trn_grid){-128, 0, -128, 256, 1, 256, 1});
        trn_column *far = test_columns(world, (trn_grid){-128, 0, -128, 32, 1, 32, 8});
        int raised = 0, wrong = 0;
        for (int i = 0; i < 32 * 32; i++) {
            int exact = near[i / 32 * 8 * 256 + i % 32 * 8].y;
            raised += exact > 0;
            wrong += abs(far[i].y - exact) > 2;
        }
        expect(raised > 300 && wrong < raised / 6, "%d of %d are wrong", wrong, raised);
        free(near);
        free(far);
        trn_world_destroy(world);
    }
}

TEST(an_overhang_is_whole_at_the_foot_of_a_cliff_of_any_height) {
    trn_world *world =
        test_world("terrane: 1\nfields:\n  height: select(x < 16, 0, 2000)\n" TEST_BLOCKS TEST_BIOME
                   "overhangs: {lid: {density: 1, to: elevation + 20, floats: true}}\n",
                   1);
    assert_int_equal(test_column(world, 4, 0).y, test_column(world, -100, 0).y);
    assert_true(test_column(world, 4, 0).y >= 20);
    trn_world_destroy(world);
}

TEST(an_overhang_may_be_of_any_height_unless_the_recipe_holds_it) {
    static const char *const keys[] = {"", "tallest: 512,"};
    for (int is_held = 0; is_held < 2; is_held++) {
        char recipe[400];
        snprintf(recipe, sizeof recipe,
                 "terrane: 2\nfields: {height: 0}\n" TEST_BLOCKS TEST_BIOME
                 "overhangs: {slab: {%s density: 10 - abs(y - 1610), to: 1640, floats: true}}\n",
                 keys[is_held]);
        trn_world *world = test_world(recipe, 1);
        assert_int_equal(test_column(world, 0, 0).y, is_held ? 0 : 1620);
        trn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_overhang_floats_unless_the_recipe_lets_it),
        cmocka_unit_test(an_overhang_reaches_sixteen_blocks_from_its_pillar_in_every_tile),
        cmocka_unit_test(overhangs_only_add_and_leave_water_alone),
        cmocka_unit_test(every_top_has_turf_and_none_is_buried),
        cmocka_unit_test(bare_edges_keep_soil_from_drops_but_not_from_steps),
        cmocka_unit_test(an_island_may_have_a_ground_of_its_own),
        cmocka_unit_test(maps_show_islands_and_pillars_about_where_they_are),
        cmocka_unit_test(an_overhang_is_whole_at_the_foot_of_a_cliff_of_any_height),
        cmocka_unit_test(an_overhang_may_be_of_any_height_unless_the_recipe_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
