// Running and flooding, in cases whose blocks can be counted by hand.
#include "support/job_queue.h"
#include "support/liquids.h"
#include "support/sandbox.h"

#include <terrane/anchors.h>

static trn_world *create(const char *more) {
    return sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, more);
}

static int level_at(trn_world *world, int64_t x, int64_t y, int64_t z) {
    const trn_block_info *info = trn_world_block_info(world, sandbox_get(world, x, y, z));
    return info->block_class == TRN_CLASS_LIQUID ? info->level : -1;
}

static const trn_box plain = {-20, 0, -20, 41, 4, 41};

TEST(a_source_spreads_a_block_a_tick_and_drains_when_it_is_removed) {
    trn_world *world = create("");
    assert_int_equal(test_tick(world, 0).pending_chunks, 0);
    sandbox_set(world, 0, 0, 0, WATER);
    for (int distance = 1; distance <= 7; distance++) {
        assert_int_equal(test_tick(world, 0).changed_blocks, 4 * distance);
        assert_int_equal(level_at(world, -distance, 0, 0), distance);
    }
    assert_int_equal(test_settle(world), 0);
    sandbox_set(world, 0, 0, 0, NOTHING);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, plain, true), 0);
    trn_world_destroy(world);
}

static bool list_one_chunk(void *context, const trn_position **chunks, size_t *count,
                           trn_error *error) {
    (void)error;
    *chunks = context;
    *count = 1;
    return true;
}

static bool load_damaged(void *context, trn_position chunk,
                         trn_block *blocks, // NOLINT(readability-non-const-parameter)
                         trn_error *error) {
    (void)context, (void)chunk, (void)blocks;
    *error = (trn_error){.status = TRN_DAMAGED, .message = "lost"};
    return false;
}

TEST(a_damaged_chunk_is_a_wall_and_stops_no_other_liquid) {
    for (int waits = 0; waits < 2; waits++) {
        trn_edit_store store = {sizeof store, &(trn_position){1, 0, 0}, list_one_chunk,
                                load_damaged};
        trn_world *world =
            sandbox_create_with((trn_world_options){.threads = 1, .edit_store = &store}, "");
        trn_world *ticker = waits ? world : trn_world_without_waiting(world, NULL);
        sandbox_set(world, 29, 0, 16, WATER);
        trn_flow_report report = {.size = sizeof report, .pending_chunks = 1};
        while (report.pending_chunks > 0) {
            trn_error error;
            expect(trn_world_flow(ticker, 0, &report, &error) || error.status == TRN_NOT_LOADED,
                   "%s", error.message);
        }
        assert_int_equal(level_at(world, 31, 0, 16), 2);
        assert_int_equal(level_at(world, 22, 0, 16), 7);
        trn_world_destroy(waits ? NULL : ticker);
        trn_world_destroy(world);
    }
}

TEST(the_recipe_sets_reach_and_pace_and_a_glowing_liquid_is_slow_by_default) {
    const struct {
        const char *name;
        int pace, levels[8];
    } cases[] = {{"lava", 6, {2, 4, 6}}, {"oil", 2, {1, 2, 4, 5, 6}}, {"tar", 1, {0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trn_world *world = create(SANDBOX_LIQUIDS "  tar: {class: liquid, reach: 0}\n");
        sandbox_set(world, 0, 0, 0, test_block(world, cases[i].name));
        int distance = 1;
        for (; cases[i].levels[distance - 1]; distance++) {
            for (int tick = 0; tick < cases[i].pace; tick++) {
                assert_int_equal(level_at(world, distance, 0, 0), -1);
                test_tick(world, 0);
            }
            assert_int_equal(level_at(world, distance, 0, 0), cases[i].levels[distance - 1]);
        }
        test_settle(world);
        assert_int_equal(level_at(world, distance, 0, 0), -1);
        trn_world_destroy(world);
    }
}

TEST(a_hole_beside_the_sea_fills_to_its_level_and_no_higher) {
    trn_world *world = create("");
    const trn_box pit = {-6, -20, SHORE_Z - 15, 12, 20, 12};
    sandbox_fill(world, pit, NOTHING);
    assert_int_equal(test_settle(world), 0);
    sandbox_fill(world, (trn_box){0, -5, SHORE_Z - 3, 1, 1, 3}, NOTHING);
    for (int tick = 0; tick < 40; tick++) {
        test_tick(world, 0);
    }
    assert_int_equal(sandbox_get(world, -6, -20, SHORE_Z - 15), WATER);
    assert_int_equal(sandbox_get(world, -6, -6, SHORE_Z - 15), NOTHING);
    test_settle(world);
    const trn_box land = {-30, -30, SHORE_Z - 40, 60, 40, 40};
    assert_int_equal(test_count_liquid(world, land, false), 12 * 20 * 12 + 3);
    assert_int_equal(test_count_liquid(world, land, true), 0);
    trn_world_destroy(world);
}

TEST(a_cellar_under_the_sea_fills_to_its_ceiling_and_up_its_far_shaft) {
    trn_world *world = create("");
    const trn_box cellar = {-20, -24, SHORE_Z - 20, 40, 4, 40};
    const trn_box shaft = {-20, -20, SHORE_Z - 20, 1, 20, 1};
    sandbox_fill(world, cellar, NOTHING);
    sandbox_fill(world, shaft, NOTHING);
    sandbox_fill(world, (trn_box){5, -20, SHORE_Z + 9, 1, 10, 1}, NOTHING);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, cellar, false), 40 * 4 * 40);
    assert_int_equal(test_count_liquid(world, shaft, false), 20);
    assert_int_equal(sandbox_get(world, -20, 0, SHORE_Z - 20), NOTHING);
    trn_world_destroy(world);
}

TEST(a_long_canal_fills_and_a_gap_in_the_sea_closes) {
    trn_world *world = create("");
    const trn_box canal = {0, -2, SHORE_Z - 300, 2, 2, 300}, sea = {30, -9, SHORE_Z + 5, 40, 9, 40};
    sandbox_fill(world, canal, NOTHING);
    sandbox_fill(world, sea, NOTHING);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, canal, false), 2 * 2 * 300);
    assert_int_equal(test_count_liquid(world, sea, false), 40 * 9 * 40);
    trn_world_destroy(world);
}

TEST(a_bucket_makes_a_puddle_in_a_cellar_and_does_not_flood_it) {
    trn_world *world = create("");
    const trn_box cellar = {-10, -8, -10, 21, 4, 21};
    sandbox_fill(world, cellar, NOTHING);
    sandbox_set(world, 0, -8, 0, WATER);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, cellar, false), 1);
    assert_int_equal(test_count_liquid(world, cellar, true), 4 * (1 + 2 + 3 + 4 + 5 + 6 + 7));
    trn_world_destroy(world);
}

TEST(a_tank_that_leaks_fills_once_the_leak_is_closed) {
    trn_world *world = create("");
    const trn_box tank = {1, 1, 1, 4, 14, 4}, pool = {-4, 14, 1, 4, 2, 4};
    sandbox_fill(world, (trn_box){-5, 0, 0, 11, 17, 6}, STONE);
    sandbox_fill(world, tank, NOTHING);
    sandbox_fill(world, pool, WATER);
    sandbox_set(world, 5, 1, 2, NOTHING);
    sandbox_set(world, 0, 14, 2, NOTHING);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, tank, false), 0);
    assert_true(level_at(world, 6, 0, 2) > 0);
    sandbox_set(world, 5, 1, 2, GLASS);
    test_settle(world);
    assert_int_equal(test_count_liquid(world, (trn_box){1, 1, 1, 4, 13, 4}, false), 4 * 13 * 4);
    assert_int_equal(level_at(world, 6, 0, 2), -1);
    trn_world_destroy(world);
}

TEST(water_washes_away_what_does_not_collide_and_any_other_shape_holds_it) {
    trn_world *world = create("  slab: {shape: slab}\n  door: {shape: door}\n"
                              "  torch: {shape: torch}\n");
    const trn_block blocks[] = {FLOWER, test_block(world, "torch"), test_block(world, "slab"),
                                test_block(world, "door"), GLASS};
    for (int i = 0; i < 5; i++) {
        sandbox_fill(world, (trn_box){0, -3, 3 * i, 4, 1, 1}, NOTHING);
        sandbox_set(world, 0, -3, 3 * i, WATER);
        sandbox_set(world, 2, -3, 3 * i, blocks[i]);
    }
    test_settle(world);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(level_at(world, 3, -3, 3 * i), i < 2 ? 3 : -1);
        assert_int_equal(sandbox_get(world, 2, -3, 3 * i) == blocks[i], i >= 2);
    }
    trn_world_destroy(world);
}

TEST(a_fall_into_the_void_ends) {
    trn_world *world = create("");
    sandbox_fill(world, (trn_box){-1, 2000, -1, 3, 1, 3}, STONE);
    sandbox_set(world, 0, 2000, 0, WATER);
    test_settle(world);
    assert_int_equal(level_at(world, 0, 1500, 0), TRN_LEVEL_FALLING);
    assert_int_equal(level_at(world, 0, 1400, 0), -1);
    trn_world_destroy(world);
}

TEST(liquid_stops_at_the_limits_of_the_world) {
    trn_world *world = create("");
    const int64_t edge = TRN_HORIZONTAL_LIMIT - 1;
    sandbox_set(world, edge, 0, 0, WATER);
    assert_int_equal(test_settle(world), 63);
    sandbox_fill(world, (trn_box){0, -TRN_VERTICAL_LIMIT, 0, 3, 1, 1}, NOTHING);
    sandbox_set(world, 0, -TRN_VERTICAL_LIMIT, 0, WATER);
    assert_int_equal(test_settle(world), 2);
    trn_world_destroy(world);
}

TEST(a_tick_keeps_to_its_limit_on_work_and_leaves_no_chunk_out) {
    trn_world *world = create("");
    for (int i = 0; i < 20; i++) {
        sandbox_set(world, 64 * i + 16, 0, 16, WATER);
    }
    for (int i = 0; i < 20; i++) {
        assert_int_equal(test_tick(world, 1).changed_blocks, 4);
    }
    assert_int_equal(test_count_liquid(world, (trn_box){0, 0, 0, 64 * 20, 1, 32}, true), 4 * 20);
    trn_world_destroy(world);
}

TEST(a_body_is_wet_only_below_the_surface_of_running_water) {
    trn_world *world = create("");
    sandbox_set(world, 0, 0, 0, WATER);
    test_settle(world);
    for (int x = 1; x <= 7; x += 6) {
        trn_body body = {
            sizeof body, {x + 0.5, 0, 0.5}, .width = 0.6, .height = 0.9, .eye_height = 0.5};
        assert_true(trn_world_move(world, &body, (trn_vector){0}, NULL));
        assert_true(body.has_feet_in_liquid);
        assert_int_equal(body.has_eyes_in_liquid, x == 1);
    }
    trn_world_destroy(world);
}

TEST(a_mesh_of_running_water_slopes_and_flows_away_from_its_source_under_a_ceiling_too) {
    trn_world *world = create("");
    sandbox_fill(world, (trn_box){28, -5, 4, 10, 1, 1}, NOTHING);
    sandbox_set(world, 28, -5, 4, WATER);
    test_settle(world);
    int corner_count = 0;
    for (int x = 0; x <= 32; x += 32) {
        trn_mesh_options options = {.size = sizeof options, .at = {x, -5, 4}};
        trn_mesh *mesh = trn_mesh_create(world, &options, NULL);
        trn_geometry *geometry = trn_geometry_create(world, mesh, NULL, NULL);
        const trn_section *water = &geometry->sections[geometry->section_count - 1];
        assert_int_equal(water->pass, TRN_PASS_LIQUID);
        for (size_t i = 0; i < water->vertex_count; i++) {
            double along = geometry->origin.x + water->positions[3 * i] - 29;
            double height = geometry->origin.y + water->positions[3 * i + 1] + 5;
            if (water->normals[3 * i + 1] > 0.5f && along < 7) {
                // Each corner lies half way between the levels on its two sides.
                expect_near(height, along == 0 ? 1 : 1 - (along + 0.5) / 8, 1e-6);
                assert_true(along == 6 || water->water[3 * i] > 0);
                corner_count++;
            }
        }
        trn_geometry_destroy(geometry);
        trn_mesh_destroy(mesh);
    }
    assert_int_equal(corner_count, 6 * 4 + 2);
    trn_world_destroy(world);
}

TEST(a_tick_that_would_wait_has_not_happened_and_has_its_chunks_fetched) {
    struct job_queue queue;
    job_queue_init(&queue);
    trn_world *world = sandbox_create_with((trn_world_options){.job_system = &queue.system}, "");
    trn_world *quick = trn_world_without_waiting(world, NULL), *twin = create("");
    const trn_box shaft = {0, -70, SHORE_Z - 1, 1, 70, 1};
    sandbox_fill(world, shaft, NOTHING);
    sandbox_fill(twin, shaft, NOTHING);
    int refusals = 0;
    for (trn_flow_report report = {sizeof report, .pending_chunks = 1}; report.pending_chunks;) {
        trn_error error;
        if (trn_world_flow(quick, 0, &report, &error)) {
            assert_int_equal(report.changed_blocks, test_tick(twin, 0).changed_blocks);
        } else {
            assert_int_equal(error.status, TRN_NOT_LOADED);
            assert_true(++refusals < 100);
            job_queue_run_all(&queue);
        }
    }
    assert_true(refusals > 0);
    assert_int_equal(test_count_liquid(world, shaft, false), 70);
    job_queue_run_all(&queue);
    trn_world_destroy(quick);
    trn_world_destroy(world);
    trn_world_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_spreads_a_block_a_tick_and_drains_when_it_is_removed),
        cmocka_unit_test(a_damaged_chunk_is_a_wall_and_stops_no_other_liquid),
        cmocka_unit_test(the_recipe_sets_reach_and_pace_and_a_glowing_liquid_is_slow_by_default),
        cmocka_unit_test(a_hole_beside_the_sea_fills_to_its_level_and_no_higher),
        cmocka_unit_test(a_cellar_under_the_sea_fills_to_its_ceiling_and_up_its_far_shaft),
        cmocka_unit_test(a_long_canal_fills_and_a_gap_in_the_sea_closes),
        cmocka_unit_test(a_bucket_makes_a_puddle_in_a_cellar_and_does_not_flood_it),
        cmocka_unit_test(a_tank_that_leaks_fills_once_the_leak_is_closed),
        cmocka_unit_test(water_washes_away_what_does_not_collide_and_any_other_shape_holds_it),
        cmocka_unit_test(a_fall_into_the_void_ends),
        cmocka_unit_test(liquid_stops_at_the_limits_of_the_world),
        cmocka_unit_test(a_tick_keeps_to_its_limit_on_work_and_leaves_no_chunk_out),
        cmocka_unit_test(a_body_is_wet_only_below_the_surface_of_running_water),
        cmocka_unit_test(
            a_mesh_of_running_water_slopes_and_flows_away_from_its_source_under_a_ceiling_too),
        cmocka_unit_test(a_tick_that_would_wait_has_not_happened_and_has_its_chunks_fetched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
