// Recipes whose keys are each within their limits, and whose work is not.
#include "recipe/limits_support.h"

#define TOO_MUCH "of the limit on work"
#define FALLS "blocks: {stone: {}, water: {class: liquid}, fall: {class: liquid, falling: true}}\n"
#define WATER "water: {block: water, falling_block: fall"
#define NOISE " + fbm(cellular, 900, octaves=24)"

static void expect_too_much(struct pattern pattern, int count, int line, const char *activity) {
    trn_world_options options = {0};
    assert_int_equal(expect_pattern(pattern, count, options, TOO_MUCH), line);
    expect_pattern(pattern, count, options, activity);
}

// A few items are accepted, and many refused.
static void expect_bounded(struct pattern pattern, int few, int many, int line,
                           const char *activity) {
    expect_pattern(pattern, few, (trn_world_options){0}, NULL);
    expect_too_much(pattern, many, line, activity);
}

TEST(noises_are_charged_for_how_often_they_run) {
    struct pattern dry = {LACKS_ALL FALLS TEST_BIOME "fields:\n  height: 0", NOISE, "\n"};
    expect_pattern(dry, 200, (trn_world_options){0}, NULL);
    struct pattern wet = {dry.head, NOISE, "\n" WATER "}"};
    expect_bounded(wet, 20, 200, 6, "over watersheds");
    struct pattern rain = {LACKS_BLOCKS FALLS WATER
                           ", model: rainfall, area: [0, 0, 4000, 4000], steps: 1, rain: \"0",
                           NOISE, "\"}"};
    expect_bounded(rain, 20, 200, 5, "simulating rainfall");
    struct pattern rock = {WHOLE "overhangs:\n  o:\n    step: 1\n    to: 500\n    density: 0",
                           " + fbm(cellular3, 9, octaves=24)", ""};
    expect_bounded(rock, 1, 20, 7, "sampling this overhang");
    struct pattern cave = {
        WHOLE "caves:\n  c:\n    kind: cavern\n    step: 1\n    roof: 0\n    density: 0", rock.item,
        ""};
    expect_bounded(cave, 1, 100, 7, "cutting this cave");
}

TEST(regions_are_charged_for_shifts_that_scatter_their_samples) {
    struct pattern shifted = {LACKS_ALL FALLS TEST_BIOME WATER
                              "}\nfields:\n  height: 0" NOISE NOISE
                              "\nclimate: {regions: {size: 4000, shift_x: perlin(1)",
                              " * 10", "}}"};
    expect_bounded(shifted, 2, 6, 4, "over watersheds");
}

TEST(rainfall_is_charged_for_its_steps) {
    struct pattern steps = {
        LACKS_BLOCKS FALLS WATER ", model: rainfall, area: [0, 0, 4096, 4096], steps: 1", "0", "}"};
    expect_bounded(steps, 3, 4, 5, "fewer steps");
}

#define WOODS(stand) LACKS_BIOMES "biomes: {a: {ground: stone, trees: {" stand "}}}\ntrees:\n"

TEST(trees_are_charged_for_growing_and_for_the_tiles_that_they_reach) {
    struct pattern wild = {
        WOODS("kinds: t, density: 1") "  t: {wood: stone, leaves: dirt, height: [2, 128]",
        ", width: 3, trunk: 0.5, lean: 0.6, branches: 64, clump: 1, flat: 3", "}"};
    expect_bounded(wild, 0, 1, 7, "growing this tree");
    struct pattern spaced = {
        WOODS("kinds: t, density: 7, spacing: 4") "  t: {wood: stone, height: 64, width: 3}\n",
        "overhangs: {o: {density: perlin3(9), step: 2, to: 500}}", ""};
    expect_bounded(spaced, 0, 1, 8, "tiles that it reads");
}

TEST(structures_and_worms_are_charged_for_crowding) {
    struct pattern crowd = {WHOLE "structures:\n",
                            "  s$: {model: builtin:boulder, spacing: 16, clearing: 64}\n", ""};
    expect_pattern(crowd, 2, (trn_world_options){0}, NULL);
    expect_pattern(crowd, 128, (trn_world_options){0}, "placing this structure");
    struct pattern worms = {WOODS("kinds: t, density: 1") "  t: {wood: stone, height: 9}\ncaves:\n",
                            "  c$: {kind: ravine, spacing: 16, length: 300, radius: 24}\n", ""};
    expect_bounded(worms, 1, 32, 9, "cutting this cave");
}

TEST(earth_may_take_far_taller_trees) {
    const char *earth = trn_preset_at(0)->text, *at = strstr(earth, "height: [27, 40]");
    expect(at, "earth's tallest tree has changed");
    char *head = strndup(earth, (size_t)(at - earth));
    expect_pattern((struct pattern){head, "height: [90, 128", strchr(at, ']')}, 1,
                   (trn_world_options){0}, NULL);
    free(head);
}

TEST(require_gives_up_sooner_on_a_heavy_recipe) {
#define DUDS "\nrequire: {area: [0, 0, 99, 99], land: [0, 0.1], tries: 100}"
    struct pattern light = {LACKS_FIELDS "fields:\n  height: 9999", NOISE, DUDS};
    expect_pattern(light, 1, (trn_world_options){0}, "none of 100 seeds");
    expect_pattern(light, 200, (trn_world_options){0}, "more would pass the limit on work");
}

// Only beyond 3,000 blocks is there ground to stand on, which is the twentieth place to be tried.
TEST(the_spawn_gives_up_sooner_on_a_heavy_recipe) {
    struct pattern pit = {
        LACKS_FIELDS "caves: {c: {kind: cavern, roof: 0, y: [0, 99], density: 3000 - distance()}}\n"
                     "fields:\n  height: 20\n  unused: 0",
        "+fbm(cellular3,9,octaves=24)", ""};
    for (int is_heavy = 0; is_heavy < 2; is_heavy++) {
        char *text = pattern_text(pit, is_heavy ? 285 : 0);
        trn_world *world = test_world(text, 1);
        trn_position spawn;
        assert_true(trn_world_spawn(world, &spawn, NULL));
        assert_int_equal(spawn.x == 0 && spawn.z == 0, is_heavy);
        trn_world_destroy(world);
        free(text);
    }
}

// Where the recipe cannot tell how far the work would go, it stops.
TEST(the_surface_is_followed_down_sixteen_chunks) {
#define PIT LACKS_FIELDS "fields: {height: 0}\ncaves: {c: {kind: cavern, roof: 0, density: 1, y: "
    trn_world *deep = test_world(PIT "[-500, 0]}}", 1),
              *bottomless = test_world(PIT "[-32768, 0]}}", 1);
    assert_int_equal(test_column(deep, 5, 5).y, -500);
    assert_int_equal(test_column(bottomless, 5, 5).y, -16 * 32);
    trn_world_destroy(deep);
    trn_world_destroy(bottomless);
}

TEST(an_overhang_keeps_its_highest_chunks_over_a_cliff_that_is_too_tall) {
    trn_world *world = test_world(
        LACKS_FIELDS "fields: {height: 10 + 9000 * (x > 15)}\n"
                     "overhangs: {o: {density: 1, floats: true, to: 9100, from: 9050 * (x > 15)}}",
        1);
    trn_block stone = test_block(world, "stone"),
              *blocks = test_read(world, (trn_box){24, 0, 8, 1, 9200, 1});
    assert_int_equal(blocks[9075], stone);
    free(blocks);
    blocks = test_read(world, (trn_box){4, 0, 8, 1, 200, 1});
    assert_int_not_equal(blocks[100], stone);
    free(blocks);
    trn_world_destroy(world);
}

// If it did not, a site would depend on a chain of rivals of any length.
TEST(a_rival_structure_counts_even_if_it_gives_way_in_turn) {
#define ROCKS(name, block, spacing)                                                                \
    "  " name ": {model: builtin:boulder, colors: {others: " block "}, spacing: " spacing "}\n"
#define TWO_KINDS WHOLE "structures:\n" ROCKS("least", "dirt", "24") ROCKS("middle", "stone", "26")
    trn_world *two = test_world(TWO_KINDS, 1),
              *three = test_world(TWO_KINDS ROCKS("greatest", "stone", "28"), 1);
    trn_box box = {0, 1, 0, 500, 1, 500};
    trn_block dirt = test_block(two, "dirt"), *before = test_read(two, box),
              *after = test_read(three, box);
    int gained = 0, lost = 0;
    for (int i = 0; i < box.width * box.depth; i++) {
        gained += after[i] == dirt && before[i] != dirt;
        lost += after[i] != dirt && before[i] == dirt;
    }
    assert_int_equal(gained, 0);
    assert_true(lost > 0);
    free(before);
    free(after);
    trn_world_destroy(two);
    trn_world_destroy(three);
}

TEST(no_preset_calls_its_first_seed_a_dud) {
    for (size_t i = 0; trn_preset_at(i); i++) {
        trn_world *world = test_world(trn_preset_at(i)->name, 1);
        assert_int_equal(trn_world_describe(world)->used_seed, 1);
        trn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noises_are_charged_for_how_often_they_run),
        cmocka_unit_test(regions_are_charged_for_shifts_that_scatter_their_samples),
        cmocka_unit_test(rainfall_is_charged_for_its_steps),
        cmocka_unit_test(trees_are_charged_for_growing_and_for_the_tiles_that_they_reach),
        cmocka_unit_test(structures_and_worms_are_charged_for_crowding),
        cmocka_unit_test(earth_may_take_far_taller_trees),
        cmocka_unit_test(require_gives_up_sooner_on_a_heavy_recipe),
        cmocka_unit_test(the_spawn_gives_up_sooner_on_a_heavy_recipe),
        cmocka_unit_test(the_surface_is_followed_down_sixteen_chunks),
        cmocka_unit_test(an_overhang_keeps_its_highest_chunks_over_a_cliff_that_is_too_tall),
        cmocka_unit_test(a_rival_structure_counts_even_if_it_gives_way_in_turn),
        cmocka_unit_test(no_preset_calls_its_first_seed_a_dud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
