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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_starts_on_ground_under_open_sky),
        cmocka_unit_test(distant_land_is_found),
        cmocka_unit_test(with_no_land_the_player_starts_on_the_water),
        cmocka_unit_test(the_recipes_wish_is_heeded_where_it_can_be),
        cmocka_unit_test(among_trees_rocks_overhangs_and_caves_the_spawn_is_dry_and_has_headroom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
