#include "support/every_stage.h"
#include "support/worlds.h"

static trn_position spawn_of(const char *recipe) {
    trn_world *world = test_world(recipe, 1);
    trn_position spawn;
    assert_true(trn_world_spawn(world, &spawn, NULL));
    trn_world_destroy(world);
    return spawn;
}

// On some other seeds meadow is all water.
static void expect_room_at_spawn(trn_world *world, const char *name, int headroom) {
    trn_position spawn;
    assert_true(trn_world_spawn(world, &spawn, NULL));
    trn_block *blocks =
        test_read(world, (trn_box){spawn.x, spawn.y - 1, spawn.z, 1, 1 + headroom, 1});
    for (int y = 0; y <= headroom; y++) {
        const trn_block_info *info = trn_world_block_info(world, blocks[y]);
        bool is_open = !info->liquid &&
                       (info->block_class == TRN_CLASS_AIR || info->block_class == TRN_CLASS_PLANT);
        expect(y == 0 ? info->block_class == TRN_CLASS_SOLID : is_open, "%s, seed %d: %s at %d",
               name, (int)trn_world_describe(world)->seed, info->name, y);
    }
    free(blocks);
}

TEST(every_preset_starts_on_ground_under_open_sky) {
    const trn_preset *preset;
    for (size_t i = 0; (preset = trn_preset_at(i)); i++) {
        for (uint64_t seed = 1; seed <= 2; seed++) {
            trn_world *world = test_world(preset->name, seed);
            expect_room_at_spawn(world, preset->name, 29);
            trn_world_destroy(world);
        }
    }
}

TEST(distant_land_is_found) {
    trn_position spawn = spawn_of(
        "terrane: 1\nfields:\n  height: select(x < -40000, 7, -9)\n" TEST_BLOCKS TEST_BIOME);
    assert_true(spawn.x < -40000 && spawn.y == 7);
}

TEST(with_no_land_the_player_starts_on_the_water) {
    trn_position spawn = spawn_of("terrane: 1\nfields: {height: -30}\n" TEST_BLOCKS TEST_BIOME);
    assert_true(spawn.x == 0 && spawn.y == 0 && spawn.z == 0);
}

TEST(the_recipes_wish_is_heeded_where_it_can_be) {
    assert_true(
        spawn_of("terrane: 1\nfields: {height: 4, spawn: z > 3000}\n" TEST_BLOCKS TEST_BIOME).z >
        2968);
    assert_int_equal(
        spawn_of("terrane: 1\nfields: {height: 4, spawn: 0}\n" TEST_BLOCKS TEST_BIOME).y, 4);
}

TEST(among_trees_rocks_overhangs_and_caves_the_spawn_is_dry_and_has_headroom) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        trn_world_options options = every_stage_options(seed % 2 ? WITH_RAINFALL : ONLY_SEA);
        options.seed = seed;
        trn_world *world = trn_world_create(&options, NULL);
        expect_room_at_spawn(world, "every_stage", 29);
        trn_world_destroy(world);
    }
}

TEST(a_small_wish_or_islet_between_the_coarse_samples_is_found) {
    trn_position spawn =
        spawn_of("terrane: 1\nfields:\n  height: 4\n  spawn: abs(x - 1030) < 20 and abs(z + 250) < "
                 "20\n" TEST_BLOCKS TEST_BIOME);
    assert_true(llabs(spawn.x - 1030) < 20 && llabs(spawn.z + 250) < 20);
    spawn = spawn_of("terrane: 1\nfields:\n  height: select(abs(x - 48) < 6 and abs(z - 16) < 6, "
                     "3, -9)\n" TEST_BLOCKS TEST_BIOME);
    assert_int_equal(spawn.y, 3);
}

// No column of these woods sees the sky.
#define WOODS(height, tree)                                                                        \
    "terrane: 1\nfields:\n  height: " height "\nsea: {block: water}\n"                             \
    "blocks: {turf: {}, log: {}, leaves: {class: clear}, water: {class: liquid}}\n"                \
    "trees: {oak: {wood: log, leaves: leaves, height: 15, width: 1.6, " tree "}}\n"                \
    "biomes: {woods: {ground: turf, trees: {kinds: oak, density: 6}}}\n"

TEST(under_a_closed_canopy_the_spawn_is_on_the_nearest_land_with_headroom) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        trn_world *world = test_world(WOODS("clamp((x - 90) / 3, -8, 5)", "trunk: 0.12"), seed);
        expect_room_at_spawn(world, "woods", 2);
        trn_position spawn;
        assert_true(trn_world_spawn(world, &spawn, NULL));
        assert_true(spawn.x >= 90 && spawn.x < 200);
        trn_world_destroy(world);
    }
}

TEST(with_no_land_the_player_does_not_start_in_a_wading_tree) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        trn_world *world = test_world(WOODS("-2", "trunk: 0.4, wades: 3"), seed);
        trn_position spawn;
        assert_true(trn_world_spawn(world, &spawn, NULL));
        trn_block *body = test_read(world, (trn_box){spawn.x, spawn.y - 1, spawn.z, 1, 3, 1});
        assert_true(body[0] != 0 && body[1] == 0 && body[2] == 0);
        free(body);
        trn_world_destroy(world);
    }
}

// The place is the one that 0.1.0 gave.
TEST(a_released_recipe_keeps_a_spawn_that_was_sound) {
    trn_world_options options = {sizeof options, 1,
                                 .recipe_path = SOURCE_FOLDER "/tests/frozen/recipes/island.yaml"};
    trn_world *world = trn_world_create(&options, NULL);
    trn_position spawn;
    expect(world && trn_world_spawn(world, &spawn, NULL), "no spawn");
    assert_true(spawn.x == 15 && spawn.y == 19 && spawn.z == -541);
    trn_world_destroy(world);
}

TEST(the_field_spawn_holds_at_the_very_column) {
    trn_position spawn =
        spawn_of("terrane: 2\nfields: {height: 10 + x / 4, spawn: x < 8}\n" TEST_BLOCKS TEST_BIOME);
    assert_in_range(spawn.x, 0, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_starts_on_ground_under_open_sky),
        cmocka_unit_test(distant_land_is_found),
        cmocka_unit_test(with_no_land_the_player_starts_on_the_water),
        cmocka_unit_test(the_recipes_wish_is_heeded_where_it_can_be),
        cmocka_unit_test(among_trees_rocks_overhangs_and_caves_the_spawn_is_dry_and_has_headroom),
        cmocka_unit_test(a_small_wish_or_islet_between_the_coarse_samples_is_found),
        cmocka_unit_test(under_a_closed_canopy_the_spawn_is_on_the_nearest_land_with_headroom),
        cmocka_unit_test(with_no_land_the_player_does_not_start_in_a_wading_tree),
        cmocka_unit_test(a_released_recipe_keeps_a_spawn_that_was_sound),
        cmocka_unit_test(the_field_spawn_holds_at_the_very_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
