// Recipes whose keys are each within their limits, and whose work is not.
#include "recipe/limits_support.h"

TEST(earth_may_take_far_taller_trees) {
    const char *earth = trn_preset_at(0)->text, *at = strstr(earth, "height: [27, 40]");
    expect(at, "earth's tallest tree has changed");
    char *head = strndup(earth, (size_t)(at - earth));
    expect_pattern((struct pattern){head, "height: [90, 128", strchr(at, ']')}, 1,
                   (trn_world_options){0}, NULL);
    free(head);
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
        cmocka_unit_test(earth_may_take_far_taller_trees),
        cmocka_unit_test(the_surface_is_followed_down_sixteen_chunks),
        cmocka_unit_test(an_overhang_keeps_its_highest_chunks_over_a_cliff_that_is_too_tall),
        cmocka_unit_test(a_rival_structure_counts_even_if_it_gives_way_in_turn),
        cmocka_unit_test(no_preset_calls_its_first_seed_a_dud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
