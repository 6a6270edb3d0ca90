// A block's states are ids of their own, which follow the recipe's other ids.
#include "support/worlds.h"

#include <stdio.h>

#define START "terrane: 2\nfields: {height: 0}\n"

static const trn_block_info *info_named(const trn_world *world, const char *name) {
    return trn_world_block_info(world, test_block(world, name));
}

TEST(a_liquid_has_levels_after_the_listed_blocks) {
    trn_world *world = test_world(START TEST_BLOCKS TEST_BIOME, 1);
    assert_int_equal(trn_world_describe(world)->block_count, 4 + 8);
    assert_int_equal(test_block(world, "water"), 3);
    assert_int_equal(test_block(world, "water[level=0]"), 3);
    const trn_block_info *water = info_named(world, "water");
    assert_int_equal(water->state_count, 9);
    for (int level = 1; level <= TRN_LEVEL_FALLING; level++) {
        char name[32];
        snprintf(name, sizeof name, "water[level=%d]", level);
        const trn_block_info *info = info_named(world, name);
        assert_int_equal(test_block(world, name), 3 + level);
        assert_int_equal(water->states[level], 3 + level);
        assert_string_equal(info->name, name);
        assert_true(info->level == level && info->default_state == 3 && info->is_falling);
    }
    assert_int_equal(info_named(world, "stone")->closed_faces, 63);
    assert_int_equal(water->closed_faces, 0);
    trn_world_destroy(world);
}

TEST(a_wrong_state_is_explained) {
    static const char *const cases[][2] = {{"water[levle=1]", "did you mean \"level\""},
                                           {"water[level=9]", "cannot be \"9\""},
                                           {"water[level=1", "write states as"},
                                           {"water[level]", "write states as"},
                                           {"water[level=1]x", "write states as"},
                                           {"stone[level=1]", "has no state \"level\""},
                                           {"watr[level=1]", "unknown block"}};
    trn_world *world = test_world(START TEST_BLOCKS TEST_BIOME, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trn_block block;
        trn_error error;
        assert_false(trn_world_block_named(world, cases[i][0], &block, &error));
        expect_text(error.message, cases[i][1]);
    }
    assert_int_equal(test_block(world, "water[ level = 2 ]"), test_block(world, "water[level=2]"));
    trn_world_destroy(world);
}

TEST(a_block_that_is_named_like_a_level_keeps_its_name) {
    trn_world *world = test_world(
        START "blocks: {stone: {}, water: {class: liquid}, 'water[level=1]': {}}\n" TEST_BIOME, 1);
    assert_int_equal(test_block(world, "water[level=1]"), 3);
    assert_int_equal(info_named(world, "water")->state_count, 0);
    trn_world_destroy(world);
}

TEST(a_recipe_with_no_ids_to_spare_loads_without_levels) {
    static char text[1 << 16];
    int used = snprintf(text, sizeof text,
                        START TEST_BIOME "blocks:\n  stone: {}\n  water: {class: liquid}\n");
    for (int id = 3; id < 4096; id++) {
        used += snprintf(text + used, sizeof text - (size_t)used, "  b%d: {}\n", id);
    }
    trn_world *world = test_world(text, 1);
    assert_int_equal(trn_world_describe(world)->block_count, 4096);
    assert_int_equal(info_named(world, "water")->state_count, 0);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_liquid_has_levels_after_the_listed_blocks),
        cmocka_unit_test(a_wrong_state_is_explained),
        cmocka_unit_test(a_block_that_is_named_like_a_level_keeps_its_name),
        cmocka_unit_test(a_recipe_with_no_ids_to_spare_loads_without_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
