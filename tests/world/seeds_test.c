// The share of land, and dud seeds.
#include "support/worlds.h"

#define LEVEL "terrane: 1\nfields: {height: x - 1000 * random()}\n" TEST_BLOCKS TEST_BIOME
#define REQUIRE LEVEL "require:\n  area: [0, 0, 1000, 10]\n"

static double mapped_share(trn_world *world, trn_box box) {
    enum { WIDTH = 100 };
    trn_column *columns =
        test_columns(world, (trn_grid){box.x, 0, box.z, WIDTH, 1, WIDTH, (int)box.width / WIDTH});
    int dry = 0;
    for (int i = 0; i < WIDTH * WIDTH; i++) {
        dry += columns[i].y >= trn_world_describe(world)->sea_level;
    }
    free(columns);
    return (double)dry / (WIDTH * WIDTH);
}

TEST(the_sampled_share_of_land_agrees_with_a_full_map) {
    const struct {
        const char *preset;
        int64_t width;
    } cases[] = {{"earth", 40000}, {"classic", 4000}, {"island", 3000}};
    for (int i = 0; i < 3; i++) {
        double worst = 0;
        for (uint64_t seed = 1; seed <= 5; seed++) {
            trn_world *world = test_world(cases[i].preset, seed);
            int64_t width = cases[i].width;
            trn_box box = {-width / 2, 0, -width / 2, width, 1, width};
            float share;
            assert_true(trn_world_land_share(world, &box, &share, NULL));
            worst = fmax(worst, fabs(share - mapped_share(world, box)));
            trn_world_destroy(world);
        }
        print_message("%s: off by at most %.3f\n", cases[i].preset, worst);
        assert_true(worst < 0.06);
    }
}

TEST(a_dud_is_replaced_by_a_seed_that_fits_and_a_good_seed_is_kept) {
    int duds = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        trn_world *world = test_world(REQUIRE "  land: [0.6, 0.8]\n", seed);
        const trn_world_info *info = trn_world_describe(world);
        assert_true(info->seed == seed);
        assert_true(test_column(world, 190, 0).y < 0 && test_column(world, 410, 0).y >= 0);
        duds += info->used_seed != seed;

        trn_world *plain = test_world(LEVEL, info->used_seed);
        assert_true(test_column(plain, 0, 0).height == test_column(world, 0, 0).height);
        trn_world_destroy(plain);
        trn_world_destroy(world);
    }
    assert_in_range(duds, 10, 19);
}

TEST(an_impossible_demand_ends_with_what_was_seen) {
    expect_refused("terrane: 1\nfields: {height: x - 500}\n" TEST_BLOCKS TEST_BIOME
                   "require:\n  area: [0, 0, 1000, 10]\n  land: [0.9, 1]\n  tries: 7\n",
                   8, 9, "none of 7 seeds has this share of land; they had from 50% to 50%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sampled_share_of_land_agrees_with_a_full_map),
        cmocka_unit_test(a_dud_is_replaced_by_a_seed_that_fits_and_a_good_seed_is_kept),
        cmocka_unit_test(an_impossible_demand_ends_with_what_was_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
