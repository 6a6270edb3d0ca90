#include "support/worlds.h"

static trn_position spawn_of(const char *recipe) {
    trn_world *world = test_world(recipe, 1);
    trn_position spawn;
    assert_true(trn_world_spawn(world, &spawn, NULL));
    trn_world_destroy(world);
    return spawn;
}

// On some other seeds meadow is all water.
TEST(every_preset_starts_on_ground_under_open_sky) {
    enum { HEADROOM = 30 };
    const trn_preset *preset;
    for (size_t i = 0; (preset = trn_preset_at(i)); i++) {
        for (uint64_t seed = 1; seed <= 2; seed++) {
            trn_world *world = test_world(preset->name, seed);
            trn_position spawn;
            assert_true(trn_world_spawn(world, &spawn, NULL));
            trn_block *blocks =
                test_read(world, (trn_box){spawn.x, spawn.y - 1, spawn.z, 1, HEADROOM, 1});
            for (int y = 0; y < HEADROOM; y++) {
                const trn_block_info *info = trn_world_block_info(world, blocks[y]);
                bool is_open = !info->liquid && (info->block_class == TRN_CLASS_AIR ||
                                                 info->block_class == TRN_CLASS_PLANT);
                expect(y == 0 ? info->block_class == TRN_CLASS_SOLID : is_open,
                       "%s, seed %d: %s at %d", preset->name, (int)seed, info->name, y);
            }
            free(blocks);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_starts_on_ground_under_open_sky),
        cmocka_unit_test(distant_land_is_found),
        cmocka_unit_test(with_no_land_the_player_starts_on_the_water),
        cmocka_unit_test(the_recipes_wish_is_heeded_where_it_can_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
