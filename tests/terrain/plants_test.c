// Plants: as dense as asked, on the ground, and in their own element.
#include "terrain/flora_support.h"

TEST(each_plant_takes_its_share_of_the_columns) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS "fields: {height: -33}\n"
                     "plants: {grass: {density: 90}, flower: {density: 5}, weed: {block: grass}}\n"
                     "biomes: {land: {ground: turf, plants: {weed: -50, grass: 30}}}\n",
        (trn_box){-100, -33, -100, 200, 2, 200});
    expect_near(plot_count(&plot, GRASS), 12000, 370); // four standard deviations
    expect_near(plot_count(&plot, FLOWER), 2000, 175);
    free(plot.blocks);
}

TEST(none_floats_and_none_under_water_leaves_air) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS
        "fields: {height: 'fbm(perlin, wavelength=60, octaves=2, amplitude=50)'}\n"
        "sea: {block: water}\n"
        "cover: {where: slope > 0.9, ground: stone}\n"
        "caves: {holes: {kind: worm, spacing: 32, roof: 0, depth: 0, radius: [3, 4]}}\n"
        "plants: {grass: {soil: turf, height: [1, 3], tip: flower}, kelp: {soil: "
        "turf, height: [2, 40]}}\n"
        "biomes: {land: {ground: [turf, stone], plants: {grass: 50, kelp: 50}}}\n",
        (trn_box){-70, -50, -70, 140, 100, 140});
    assert_true(plot_count(&plot, GRASS) > 1000 && plot_count(&plot, KELP) > 1000);
    for (int i = 0; i < plot.volume; i++) {
        struct spot at = plot_spot(&plot, i);
        trn_block below = plot_at(&plot, at.x, at.y - 1, at.z);
        trn_block above = plot_at(&plot, at.x, at.y + 1, at.z);
        if (plot.blocks[i] == KELP) {
            assert_true(below == TURF || below == KELP);
            assert_true(above == WATER || above == KELP);
        } else if (plot.blocks[i] == GRASS || plot.blocks[i] == FLOWER) {
            assert_true(below == TURF || below == GRASS);
            assert_int_equal(above == NOTHING, plot.blocks[i] == FLOWER);
            assert_true(at.y + plot.box.y >= 0);
        }
    }
    free(plot.blocks);
}

// The border lies on a chunk border, where straying has to read the next tile.
TEST(plants_stray_a_little_over_a_biomes_border) {
    struct plot plot =
        plot_of_recipe(FLORA_BLOCKS "fields: {height: 0}\n"
                                    "plants: {grass: {}, flower: {density: 100, biomes: east}}\n"
                                    "biomes: {west: {where: x < -32, ground: turf, plants: {grass: "
                                    "100}}, east: {ground: turf}}\n",
                       (trn_box){-48, 0, 0, 32, 1, 1000});
    int flowers[32] = {0};
    for (int i = 0; i < plot.volume; i++) {
        flowers[i % 32] += plot.blocks[i] == FLOWER;
    }
    assert_int_equal(plot_count(&plot, NOTHING), 0);
    assert_int_equal(flowers[8], 0);
    assert_in_range(flowers[12], 50, 300);
    assert_in_range(flowers[15], 350, 520);
    assert_in_range(flowers[19], 700, 950);
    assert_int_equal(flowers[23], 1000);
    free(plot.blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plant_takes_its_share_of_the_columns),
        cmocka_unit_test(none_floats_and_none_under_water_leaves_air),
        cmocka_unit_test(plants_stray_a_little_over_a_biomes_border),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
