// Biomes' own heights blend with no wall or step at a border.
#include "support/worlds.h"

#define BIOMES                                                                                     \
    "biomes:\n"                                                                                    \
    "  low: {climate: {east: -1}, ground: stone}\n"                                                \
    "  high: {climate: {east: 1}, height: height + 40, ground: dirt}\n"
#define BANDS                                                                                      \
    "terrane: 1\nfields: {height: 10, east: x / 100}\nclimate: {blend: 1}\n" TEST_BLOCKS BIOMES
#define REGIONS                                                                                    \
    "terrane: 1\nfields:\n  height: 10\n  east: perlin(wavelength=70)\n"                           \
    "climate:\n  blend: 0.4\n  regions:\n    size: 120\n"                                          \
    "    shift_x: perlin(wavelength=90, amplitude=15)\n" TEST_BLOCKS BIOMES

enum { WIDTH = 400 };

TEST(each_biome_has_its_own_height_at_home_and_half_at_the_border) {
    trn_world *world = test_world(BANDS, 1);
    expect_near(test_column(world, -60, 0).height, 10, 0);
    expect_near(test_column(world, 0, 0).height, 30, 1e-4);
    expect_near(test_column(world, 60, 0).height, 50, 0);
    assert_int_equal(test_column(world, -1, 0).biome, 0);
    assert_int_equal(test_column(world, 1, 0).biome, 1);
    trn_world_destroy(world);
}

static void expect_smooth_with_both_biomes(const char *recipe, int64_t x) {
    trn_world *world = test_world(recipe, 3);
    trn_column *columns =
        test_columns(world, (trn_grid){.x = x, .z = -77, .width = WIDTH, .depth = WIDTH});
    int at_home[2] = {0};
    for (int i = WIDTH + 1; i < WIDTH * WIDTH; i++) {
        float step = fabsf(columns[i].height - columns[i - WIDTH].height);
        step = i % WIDTH ? fmaxf(step, fabsf(columns[i].height - columns[i - 1].height)) : step;
        expect(step < 2.5f, "a step of %g blocks", step);
        at_home[columns[i].biome] += columns[i].height == (columns[i].biome ? 50 : 10);
    }
    assert_true(at_home[0] > 2000 && at_home[1] > 2000);
    free(columns);
    trn_world_destroy(world);
}

TEST(a_difference_of_forty_blocks_makes_no_step) {
    expect_smooth_with_both_biomes(BANDS, -WIDTH / 2);
    expect_smooth_with_both_biomes(REGIONS, -WIDTH / 2);
    expect_smooth_with_both_biomes(REGIONS, INT64_C(-1000000000000));
}

// Against the rule worked out plainly for every biome, with none ruled out beforehand.
TEST(many_biomes_are_chosen_and_weighted_as_the_manual_says) {
    enum { BIOME_COUNT = 5, SIZE = 160 };
    const double homes[BIOME_COUNT][2] = {
        {-0.4, -0.3}, {0.4, -0.4}, {0, 0}, {-0.3, 0.4}, {0.3, 0.3}};
    const double heights[BIOME_COUNT] = {10, 30, 10, 10, 70};
    trn_world *world = test_world(
        "terrane: 1\nfields: {height: 10, a: perlin(wavelength=170), b: perlin(wavelength=130)}\n"
        "climate: {blend: 0.15}\n" TEST_BLOCKS "biomes:\n"
        "  p: {climate: {a: -0.4, b: -0.3}, ground: stone}\n"
        "  q: {climate: {a: 0.4, b: -0.4}, ground: stone, height: 30}\n"
        "  r: {climate: {a: 0, b: 0}, ground: stone}\n"
        "  s: {climate: {a: -0.3, b: 0.4}, ground: stone}\n"
        "  t: {climate: {a: 0.3, b: 0.3}, ground: stone, height: 70}\n",
        2);
    trn_grid grid = {.x = -300, .width = SIZE * 4, .depth = SIZE / 4};
    static float a[SIZE * SIZE], b[SIZE * SIZE];
    assert_true(trn_world_field(world, "a", &grid, a, NULL) &&
                trn_world_field(world, "b", &grid, b, NULL));
    trn_column *columns = test_columns(world, grid);
    for (int i = 0; i < SIZE * SIZE; i++) {
        double distances[BIOME_COUNT], nearest = INFINITY, total = 0, sum = 0;
        for (int k = 0; k < BIOME_COUNT; k++) {
            distances[k] = hypot(a[i] - homes[k][0], b[i] - homes[k][1]);
            nearest = fmin(nearest, distances[k]);
        }
        for (int k = 0; k < BIOME_COUNT; k++) {
            double share = fmax(1 - (distances[k] - nearest) / 0.15, 0);
            total += share * share * (3 - 2 * share);
            sum += share * share * (3 - 2 * share) * heights[k];
        }
        expect_near(distances[columns[i].biome], nearest, 1e-6);
        expect_near(columns[i].height, sum / total, 1e-3);
    }
    free(columns);
    trn_world_destroy(world);
}

TEST(regions_have_one_biome_a_cell_though_the_climate_is_finer) {
    trn_world *world = test_world("terrane: 1\nfields: {height: 1, east: scatter() - 0.5}\n"
                                  "climate: {regions: {size: 200}}\n" TEST_BLOCKS BIOMES,
                                  5);
    trn_column *row = test_columns(world, (trn_grid){.x = -2000, .width = 4000, .depth = 1});
    int borders = 0;
    for (int i = 1; i < 4000; i++) {
        borders += row[i].biome != row[i - 1].biome;
    }
    assert_in_range(borders, 3, 30);
    free(row);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_biome_has_its_own_height_at_home_and_half_at_the_border),
        cmocka_unit_test(a_difference_of_forty_blocks_makes_no_step),
        cmocka_unit_test(many_biomes_are_chosen_and_weighted_as_the_manual_says),
        cmocka_unit_test(regions_have_one_biome_a_cell_though_the_climate_is_finer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
