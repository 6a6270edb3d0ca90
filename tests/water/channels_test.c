#include "water/support.h"

static trn_box box_at(trn_vector place) {
    return (trn_box){
        (int64_t)place.x - 16, (int64_t)place.y - 20, (int64_t)place.z - 16, 32, 40, 32};
}

static bool is_near(trn_vector place, int64_t x, int64_t z, double radius) {
    return fabs(place.x - (double)x) < radius && fabs(place.z - (double)z) < radius;
}

// Around the middles and ends of reaches: confluences, mouths, and the shores of lakes.
TEST(water_is_held_in_and_stands_where_the_network_says) {
    struct water_count total = {0};
    int points = 0, off_level = 0;
    for (int seed = 0; seed < 6; seed++) {
        int64_t x = (seed % 3 - 1) * (FAR_AWAY / 2048 * 2048);
        trn_world *world =
            water_world(HILLS " + 40", seed < 5 ? WITH_SEA : "",
                        WATERSHEDS ", lakes: 6, bumps: 'perlin(wavelength=20, amplitude=4)'", seed);
        struct network network = network_in(world, box_around(x, 0, 950));
        for (size_t i = 0; i < network.count; i++) {
            const trn_reach *reach = &network.reaches[i];
            for (size_t p = reach->point_count - 1; p < reach->point_count; p -= 7) {
                trn_vector place = reach->points[p];
                if (!is_near(place, x, 0, 950)) {
                    continue;
                }
                trn_column column =
                    test_column(world, (int64_t)floor(place.x), (int64_t)floor(place.z));
                expect(column.has_water, "seed %d is dry at %.0f,%.0f", seed, place.x, place.z);
                off_level += fabs(column.water_level - floor(place.y)) > 1;
                points++;
                if (reach->point_count - p < 16) {
                    struct water_count count = expect_water_held(world, box_at(place));
                    total.still += count.still;
                    total.falling += count.falling;
                }
            }
        }
        network_free(network);
        trn_world_destroy(world);
    }
    // A column's middle is not the point itself, and at a waterfall that tells.
    expect(points > 300 && off_level < points / 50, "%d of %d points are off", off_level, points);
    expect(total.falling > 20 && total.still > 10 * total.falling, "%ld still, %ld falling",
           total.still, total.falling);
}

TEST(a_lowland_river_is_nearly_all_still_and_flows_toward_its_mouth) {
    trn_world *world = water_world("30 - distance() / 200", WITH_SEA, WATERSHEDS ", lakes: 0", 1);
    trn_river_place place = {.size = sizeof place};
    assert_true(trn_world_nearest_river(
        world, &(trn_search){sizeof(trn_search), 4000, 0, 5000, .least_discharge = 3}, &place,
        NULL));
    struct network network = network_in(world, box_around(place.position.x, place.position.z, 2));
    const trn_reach *reach = network_find(network, place.reach);
    expect(reach, "the nearest reach is not in the network");
    struct water_count total = {0};
    for (size_t p = 1; p + 1 < reach->point_count && reach->points[p].y > 1 && p < 80; p += 4) {
        trn_vector here = reach->points[p], next = reach->points[p + 1];
        struct water_count count = expect_water_held(world, box_at(here));
        total.still += count.still;
        total.falling += count.falling;
        trn_column column = test_column(world, (int64_t)floor(here.x), (int64_t)floor(here.z));
        assert_true(column.flow_x * (next.x - here.x) + column.flow_z * (next.z - here.z) > 0);
        expect_near(column.discharge, reach->discharge, reach->discharge / 2);
    }
    expect(total.still > 1000 && total.falling < total.still / 50, "%ld still, %ld falling",
           total.still, total.falling);
    network_free(network);
    trn_world_destroy(world);
}

TEST(the_blocks_do_not_depend_on_order_threads_or_cache) {
    struct recipe_text recipe = water_recipe(HILLS " + 90", WITH_SEA, WATERSHEDS);
    trn_world *plain =
        test_world_with(recipe.text, (trn_world_options){.seed = 5, .threads = TRN_NO_THREADS});
    trn_world *cramped = test_world_with(
        recipe.text, (trn_world_options){.seed = 5, .threads = 4, .cache_bytes = 1});
    // More squares than the least cache keeps, with the first place visited again at the end.
    enum { PLACES = 10 };
    trn_box boxes[PLACES];
    uint64_t digests[PLACES];
    for (int i = 0; i < PLACES; i++) {
        trn_river_place place = {.size = sizeof place};
        assert_true(trn_world_nearest_river(
            plain, &(trn_search){sizeof(trn_search), i % 3 * 2100, i % 9 / 3 * 2100, 9000}, &place,
            NULL));
        boxes[i] = (trn_box){
            place.position.x - 40, place.position.y - 8, place.position.z - 40, 80, 16, 80};
        digests[i] = test_digest(plain, boxes[i]);
    }
    for (int i = PLACES - 1; i >= 0; i--) {
        assert_int_equal(test_digest(cramped, boxes[i]), digests[i]);
    }
    trn_world_destroy(plain);
    trn_world_destroy(cramped);
}

enum { STRIP_LENGTH = 8000 };

// The largest change of a field between neighbouring columns, along a line over divides and seams.
static float largest_jump(trn_world *world, const char *field) {
    static float values[STRIP_LENGTH];
    trn_grid strip = {.x = -STRIP_LENGTH / 2, .z = 100, .width = STRIP_LENGTH, .depth = 1};
    assert_true(trn_world_field(world, field, &strip, values, NULL));
    float largest = 0;
    for (int i = 1; i < STRIP_LENGTH; i++) {
        largest = fmaxf(largest, fabsf(values[i] - values[i - 1]));
    }
    expect(largest > 0, "%s never changes", field);
    return largest;
}

TEST(the_ground_and_the_inputs_have_no_seams) {
    for (int seed = 0; seed < 2; seed++) {
        trn_world *world = water_world(HILLS " + 60", WITH_SEA, WATERSHEDS, seed);
        expect_near(largest_jump(world, "seen_erosion"), 0, 3);
        expect_near(largest_jump(world, "seen_above_water"), 0, 3);
        expect_near(largest_jump(world, "seen_water_distance"), 0, 3);
        expect_near(largest_jump(world, "seen_discharge"), 0, 2);
        trn_world_destroy(world);
    }
}

TEST(erosion_of_0_leaves_the_land_away_from_water_as_it_was) {
    trn_world *world = water_world("80 + perlin(wavelength=300, amplitude=60)", WITH_SEA,
                                   "rain: 0, erosion: 0", 1);
    enum { SIDE = 60 };
    trn_grid grid = {.x = -900, .z = -900, .width = SIDE, .depth = SIDE, .step = 30};
    float heights[SIDE * SIDE];
    assert_true(trn_world_field(world, "height", &grid, heights, NULL));
    trn_column *columns = test_columns(world, grid);
    int changed = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        changed += fabsf(columns[i].height - heights[i]) > 1;
    }
    expect(changed < SIDE * SIDE / 8, "%d columns changed", changed); // dry beds are still cut
    free(columns);
    trn_world_destroy(world);
}

TEST(rough_heights_resemble_the_exact_ones_far_more_than_the_uneroded_do) {
    enum { SIDE = 14, STEP = 128, FINE = 8 };
    trn_world *world = water_world(HILLS " + 200", WITH_SEA, WATERSHEDS, 2);
    trn_grid grid = {.x = -896, .z = -896, .width = SIDE, .depth = SIDE, .step = STEP};
    float uneroded[SIDE * SIDE];
    assert_true(trn_world_field(world, "height", &grid, uneroded, NULL));
    trn_column *rough = test_columns(world, grid);
    trn_column *exact = test_columns(
        world, (trn_grid){grid.x, 0, grid.z, SIDE * FINE, 1, SIDE * FINE, STEP / FINE});
    double rough_error = 0, erosion = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        float height = exact[(i / SIDE * SIDE * FINE + i % SIDE) * FINE].height;
        rough_error += fabsf(rough[i].height - height);
        erosion += fabsf(uneroded[i] - height);
    }
    expect(rough_error < erosion / 4, "off by %g, where erosion took %g", rough_error, erosion);
    free(rough);
    free(exact);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_is_held_in_and_stands_where_the_network_says),
        cmocka_unit_test(a_lowland_river_is_nearly_all_still_and_flows_toward_its_mouth),
        cmocka_unit_test(the_blocks_do_not_depend_on_order_threads_or_cache),
        cmocka_unit_test(the_ground_and_the_inputs_have_no_seams),
        cmocka_unit_test(erosion_of_0_leaves_the_land_away_from_water_as_it_was),
        cmocka_unit_test(rough_heights_resemble_the_exact_ones_far_more_than_the_uneroded_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
