// Finding the nearest biome and structure.
#include "support/worlds.h"

// A small island of `moor` 500 blocks to the west, and a large one 5,000 to the north.
static const char recipe[] =
    "terrane: 1\nfields: {height: 7}\nblocks: {stone: {}, mark: {}}\n"
    "structures:\n"
    "  cairn: {model: builtin:rocks, colors: {others: mark}, spacing: 16, chance: 0.004}\n"
    "  lost: {model: builtin:rocks, biomes: nowhere}\n"
    "biomes:\n"
    "  moor:\n"
    "    where: distance(x=-500, z=0) < 40 or distance(x=0, z=-5000) < 800\n"
    "    ground: stone\n"
    "  nowhere: {where: x > 10000000, ground: stone}\n"
    "  land: {ground: stone}\n";

TEST(the_nearest_biome_is_found_to_within_the_samples_step) {
    trn_world *world = test_world(recipe, 1);
    trn_position found;
    assert_true(trn_world_nearest_biome(world, "land", NULL, &found, NULL));
    assert_true(found.x == 0 && found.y == 7 && found.z == 0);
    assert_true(trn_world_nearest_biome(world, "moor", NULL, &found, NULL));
    assert_int_equal(test_column(world, found.x, found.z).biome, 0);
    expect_near(hypot((double)found.x, (double)found.z), 460, 460 / 30.0);

    trn_search search = {.size = sizeof search, .margin = 200};
    assert_true(trn_world_nearest_biome(world, "moor", &search, &found, NULL));
    expect_near(hypot((double)found.x, (double)found.z + 5000), 600, 130);
    trn_world_destroy(world);
}

static double distance_to(trn_box box, int64_t x, int64_t z) {
    return hypot((double)(box.x - x) + (double)box.width / 2,
                 (double)(box.z - z) + (double)box.depth / 2);
}

TEST(no_structure_in_the_blocks_is_nearer_than_the_one_found) {
    enum { REACH = 640, SIDE = 2 * REACH };
    trn_world *world = test_world(recipe, 1);
    trn_block *blocks = test_read(world, (trn_box){-REACH, 7, -REACH, SIDE, 1, SIDE});
    trn_block mark = test_block(world, "mark");
    for (int start = 0; start < 25; start++) {
        trn_search search = {sizeof search, start % 5 * 131 - 270, start / 5 * 127 - 250,
                             .radius = 0};
        double nearest = INFINITY;
        for (int i = 0; i < SIDE * SIDE; i++) {
            if (blocks[i] == mark) {
                nearest = fmin(
                    nearest, distance_to((trn_box){i % SIDE - REACH, 7, i / SIDE - REACH, 1, 1, 1},
                                         search.x, search.z));
            }
        }
        trn_box found;
        assert_true(trn_world_nearest_structure(world, "cairn", &search, &found, NULL));
        expect_near(distance_to(found, search.x, search.z), nearest, 6);
        assert_int_equal(found.y, 7);
    }
    free(blocks);
    trn_world_destroy(world);
}

static bool give_up(void *context, double done) {
    (void)context;
    return done < 0.3;
}

static void expect_failure(trn_world *world, const char *biome, const char *structure,
                           trn_search search, trn_status status, const char *part) {
    trn_error errors[2];
    search.size = sizeof search;
    assert_false(trn_world_nearest_biome(world, biome, &search, &(trn_position){0}, &errors[0]));
    assert_false(trn_world_nearest_structure(world, structure, &search, &(trn_box){0}, &errors[1]));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(errors[i].status, status);
        expect_text(errors[i].message, part);
    }
}

TEST(a_search_that_cannot_succeed_says_why) {
    trn_world *world = test_world(recipe, 1);
    expect_failure(world, "nowhere", "lost", (trn_search){.radius = 2000}, TRN_NOT_FOUND,
                   "within 2000");
    expect_failure(world, "moor", "cairn", (trn_search){.radius = 3}, TRN_NOT_FOUND, "within 3");
    expect_failure(world, "moore", "carin", (trn_search){0}, TRN_BAD_ARGUMENT, "did you mean");
    expect_failure(world, "moor", "cairn", (trn_search){.radius = -1}, TRN_BEYOND_LIMIT, "radius");
    expect_failure(world, "moor", "cairn", (trn_search){.x = INT64_MIN}, TRN_BEYOND_LIMIT,
                   "origin");
    expect_failure(world, "nowhere", "lost", (trn_search){.radius = 2000, .progress = {give_up}},
                   TRN_CANCELLED, "cancelled");
    assert_string_equal(trn_world_structure_name(world, 1), "lost");
    assert_null(trn_world_structure_name(world, 2));
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_biome_is_found_to_within_the_samples_step),
        cmocka_unit_test(no_structure_in_the_blocks_is_nearer_than_the_one_found),
        cmocka_unit_test(a_search_that_cannot_succeed_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
