#include "water/support.h"

static void expect_flows_on(struct network network, const trn_reach *reach, bool evaporates) {
    for (size_t i = 1; i < reach->point_count; i++) {
        expect(reach->points[i].y <= reach->points[i - 1].y, "a river rises at %.0f,%.0f",
               reach->points[i].x, reach->points[i].z);
    }
    expect(reach->id != 0 && reach->point_count >= 2 && reach->discharge > 0, "an empty reach");
    expect(reach->ends != TRN_END_RIVER || reach->next != 0, "a river leads nowhere");
    expect(reach->ends <= TRN_END_LAKE || reach->next == 0, "a river goes on from its end");
    expect(evaporates || reach->ends != TRN_END_DRY, "a river dries up in the rain");
    const trn_reach *next = network_find(network, reach->next);
    if (next) {
        trn_vector end = reach_end(reach), start = next->points[0];
        expect(start.y <= end.y, "the level rises from one reach to the next");
        expect(reach->ends == TRN_END_LAKE || (start.x == end.x && start.z == end.z),
               "a gap between reaches");
    }
    float inflow = 0;
    for (size_t i = 0; i < network.count; i++) {
        inflow += network.reaches[i].next == reach->id ? network.reaches[i].discharge : 0;
    }
    expect(evaporates || reach->discharge >= inflow * 0.9999f, "%g flows in and %g out", inflow,
           reach->discharge);
}

// Checks the reaches around a place, and adds up how they end.
static void survey_rivers(trn_world *world, trn_box box, bool evaporates, int endings[4]) {
    struct network network = network_in(world, box);
    for (size_t i = 0; i < network.count; i++) {
        const trn_reach *reach = &network.reaches[i];
        expect_flows_on(network, reach, evaporates);
        expect(network_find(network, reach->id) == reach, "a reach comes twice");
        trn_vector end = reach_end(reach);
        bool ends_inside = end.x > (double)box.x && end.x < (double)(box.x + box.width) &&
                           end.z > (double)box.z && end.z < (double)(box.z + box.depth);
        expect(!ends_inside || reach->ends != TRN_END_RIVER || network_find(network, reach->next),
               "the next reach is missing");
        expect(reach->ends != TRN_END_SEA || end.y == 0, "a mouth at level %g", end.y);
        endings[reach->ends]++;
    }
    network_free(network);
    trn_world_destroy(world);
}

TEST(rivers_run_downhill_and_grow_until_the_sea_or_a_lake_near_and_far) {
    int endings[4] = {0};
    for (int seed = 0; seed < 12; seed++) {
        int64_t x = (seed % 3 - 1) * FAR_AWAY, z = (seed % 2) * -FAR_AWAY;
        survey_rivers(water_world(HILLS, WITH_SEA, WATERSHEDS, seed), box_around(x, z, 5000), false,
                      endings);
    }
    expect(endings[TRN_END_RIVER] > 500 && endings[TRN_END_SEA] > 50 && endings[TRN_END_LAKE] > 20,
           "too few rivers: %d, %d and %d", endings[0], endings[1], endings[2]);
}

TEST(with_no_sea_every_river_ends_in_a_lake) {
    int endings[4] = {0};
    for (int seed = 0; seed < 3; seed++) {
        survey_rivers(water_world(HILLS, "", WATERSHEDS ", lakes: 0", seed),
                      box_around(seed * FAR_AWAY / 2, 0, 8000), false, endings);
    }
    assert_int_equal(endings[TRN_END_SEA], 0);
    assert_true(endings[TRN_END_LAKE] > 0);
}

TEST(with_no_land_there_are_no_rivers_and_the_sea_bed_is_untouched) {
    trn_world *world = water_world("-40.5", WITH_SEA, WATERSHEDS, 1);
    assert_int_equal(network_in(world, box_around(0, 0, 5000)).count, 0);
    trn_column column = test_column(world, 1020, -1030);
    expect_near(column.height, -40.5, 1e-3);
    assert_int_equal(column.water_level, 0);
    trn_world_destroy(world);
}

TEST(flat_towering_and_jagged_lands_still_drain) {
    static const char *const heights[] = {"10", "1e30", "perlin(wavelength=3000, amplitude=1e9)",
                                          "scatter() * 900 - 5", "-x / 10"};
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++) {
        int endings[4] = {0};
        trn_world *world = water_world(heights[i], WITH_SEA, "rain: 1, rain_doubles_at: 1e9", i);
        expect(isfinite(test_column(world, -700, 0).height), "%s has no height", heights[i]);
        survey_rivers(world, box_around(0, 0, 3000), false, endings);
        expect(endings[0] + endings[1] + endings[2] > 0, "%s has no rivers", heights[i]);
    }
}

TEST(a_rain_of_1_yields_a_cubic_metre_a_second_from_each_square_kilometre) {
    // A round island of radius 2 km, all of which drains to the sea. Streams too small to be rivers
    // carry the rest.
    trn_world *world = water_world("200 - distance() / 10", WITH_SEA,
                                   "rain: 1, rain_doubles_at: 1e9, spring_discharge: 0.05", 1);
    struct network network = network_in(world, box_around(0, 0, 3000));
    double total = 0, area = 3.14159 * 2 * 2;
    for (size_t i = 0; i < network.count; i++) {
        total += network.reaches[i].ends == TRN_END_SEA ? network.reaches[i].discharge : 0;
    }
    expect(total > 0.6 * area && total < 1.02 * area, "%g flows from %g square kilometres", total,
           area);
    network_free(network);
    trn_world_destroy(world);
}

TEST(rivers_from_wet_hills_dry_up_in_a_desert_where_none_begin) {
    trn_world *world =
        water_world("200 - distance() / 40", WITH_SEA,
                    "rain: distance() < 2000, evaporation: 2 * (distance() > 2000), lakes: 0", 1);
    struct network desert = network_in(world, box_around(6500, 0, 1000));
    assert_int_equal(desert.count, 0);
    int endings[4] = {0};
    survey_rivers(world, box_around(0, 0, 8000), true, endings);
    assert_true(endings[TRN_END_DRY] > 0);
    assert_int_equal(endings[TRN_END_SEA], 0);
}

TEST(a_box_gets_exactly_the_reaches_that_touch_it_whole) {
    trn_world *world = water_world(HILLS, WITH_SEA, WATERSHEDS, 3);
    struct network all = network_in(world, box_around(0, 0, 9000));
    struct network some = network_in(world, box_around(-700, 300, 2500));
    assert_true(some.count > 5);
    for (size_t i = 0; i < all.count; i++) {
        const trn_reach *reach = &all.reaches[i], *twin = network_find(some, reach->id);
        double nearest = INFINITY;
        for (size_t p = 0; p < reach->point_count; p++) {
            nearest =
                fmin(nearest, fmax(fabs(reach->points[p].x + 700), fabs(reach->points[p].z - 300)));
        }
        expect(twin ? nearest < 2530 : nearest > 2500, "a reach %g away is wrongly in or out",
               nearest);
        if (twin) {
            assert_int_equal(twin->point_count, reach->point_count);
            assert_memory_equal(twin->points, reach->points,
                                reach->point_count * sizeof *reach->points);
        }
    }
    network_free(all);
    network_free(some);
    trn_world_destroy(world);
}

TEST(the_nearest_river_is_as_near_as_any_point_of_the_network) {
    trn_world *world = water_world(HILLS, WITH_SEA, WATERSHEDS, 3);
    struct network network = network_in(world, box_around(0, 0, 9000));
    for (int i = 0; i < 4; i++) {
        int64_t x = i * 700 - 1000, z = 900 - i * 500;
        double nearest = INFINITY;
        for (size_t r = 0; r < network.count; r++) {
            for (size_t p = 0;
                 p < network.reaches[r].point_count && network.reaches[r].discharge >= (float)i;
                 p++) {
                trn_vector point = network.reaches[r].points[p];
                nearest = fmin(nearest, hypot(point.x - (double)x, point.z - (double)z));
            }
        }
        trn_river_place place = {.size = sizeof place};
        trn_error error;
        assert_true(trn_world_nearest_river(
            world, &(trn_search){sizeof(trn_search), x, z, 20000, .least_discharge = (float)i},
            &place, &error));
        expect_near(hypot((double)(place.position.x - x), (double)(place.position.z - z)), nearest,
                    5);
        assert_true(test_column(world, place.position.x, place.position.z).has_water);
        assert_false(
            trn_world_nearest_river(world,
                                    &(trn_search){sizeof(trn_search), x, z, (int64_t)nearest / 2,
                                                  .least_discharge = (float)i},
                                    &place, &error));
        assert_int_equal(error.status, TRN_NOT_FOUND);
    }
    network_free(network);
    trn_world_destroy(world);
}

static bool refuse_reach(void *context, const trn_reach *reach) {
    (void)reach;
    ++*(int *)context;
    return false;
}

TEST(a_walk_can_be_ended_and_bad_boxes_are_refused) {
    trn_world *world = water_world(HILLS, WITH_SEA, WATERSHEDS, 3);
    static const struct {
        trn_box box;
        trn_status status;
    } cases[] = {{{0, 0, 0, 5000, 0, 5000}, TRN_CANCELLED},
                 {{0, 0, 0, -1, 1, 1}, TRN_BAD_ARGUMENT},
                 {{0, 0, 0, TRN_SEARCH_LIMIT + 1, 1, 1}, TRN_BEYOND_LIMIT},
                 {{INT64_MAX, 0, 0, 5, 1, 1}, TRN_BEYOND_LIMIT}};
    int visits = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trn_error error;
        assert_false(trn_world_rivers(world, &cases[i].box, refuse_reach, &visits, &error));
        assert_int_equal(error.status, cases[i].status);
    }
    assert_int_equal(visits, 1);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivers_run_downhill_and_grow_until_the_sea_or_a_lake_near_and_far),
        cmocka_unit_test(with_no_sea_every_river_ends_in_a_lake),
        cmocka_unit_test(with_no_land_there_are_no_rivers_and_the_sea_bed_is_untouched),
        cmocka_unit_test(flat_towering_and_jagged_lands_still_drain),
        cmocka_unit_test(a_rain_of_1_yields_a_cubic_metre_a_second_from_each_square_kilometre),
        cmocka_unit_test(rivers_from_wet_hills_dry_up_in_a_desert_where_none_begin),
        cmocka_unit_test(a_box_gets_exactly_the_reaches_that_touch_it_whole),
        cmocka_unit_test(the_nearest_river_is_as_near_as_any_point_of_the_network),
        cmocka_unit_test(a_walk_can_be_ended_and_bad_boxes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
