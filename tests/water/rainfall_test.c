#include "water/support.h"

#define RAINFALL                                                                                   \
    "model: rainfall, rain_per_step: 0.001, rain: 1, rain_doubles_at: 1e9, area: [-128, -128, "    \
    "256, 256]"

TEST(streams_and_ponds_are_held_in_and_stay_inside_the_rectangle) {
    struct water_count total = {0};
    for (int seed = 0; seed < 4; seed++) {
        trn_world *world = water_world("14 + fbm(perlin, wavelength=170, amplitude=30)",
                                       seed % 2 ? "" : WITH_SEA, RAINFALL, seed);
        struct water_count count = expect_water_held(world, (trn_box){-132, 0, -132, 264, 32, 264});
        total.still += count.still;
        total.falling += count.falling;
        count = expect_water_held(world, (trn_box){129, 0, -132, 40, 32, 264});
        assert_int_equal(count.still + count.falling, 0);
        trn_world_destroy(world);
    }
    expect(total.falling > 0 && total.still > 10 * total.falling, "%ld still, %ld falling",
           total.still, total.falling);
}

TEST(a_bowl_holds_a_level_pond_with_the_volume_of_the_rain) {
    // 500 steps leave half a block of rain on a cone of radius 100. All of it makes a pond of depth
    // h where pi * (5 h)^2 * h / 3 = pi * 100^2 / 2, so h = 8.4; a little is still on its way.
    trn_world *world = water_world("30.2 - abs(distance() - 100) / 5", "", RAINFALL, 1);
    trn_column middle = test_column(world, 0, 0);
    assert_true(middle.has_water);
    expect_near(middle.water_depth, 8, 1);
    assert_int_equal(test_column(world, 25, -20).water_level, middle.water_level);
    assert_false(test_column(world, 0, 90).has_water);
    trn_world_destroy(world);
}

TEST(strong_evaporation_leaves_the_land_dry) {
    trn_world *world =
        water_world("30.2 - abs(distance() - 100) / 5", "", RAINFALL ", evaporation: 40", 1);
    assert_false(test_column(world, 0, 0).has_water);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_and_ponds_are_held_in_and_stay_inside_the_rectangle),
        cmocka_unit_test(a_bowl_holds_a_level_pond_with_the_volume_of_the_rain),
        cmocka_unit_test(strong_evaporation_leaves_the_land_dry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
