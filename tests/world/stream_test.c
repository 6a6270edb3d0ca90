#include "stream_host.h"
#include "support/job_queue.h"
#include "support/vox_writer.h"

#include "world/world.h"

#include <unistd.h>

enum { STONE = 1 };

static const trn_stream_options chunks_only = {.range = 64, .horizon = TRN_NO_HORIZON};
static const trn_vector home = {5, 40, -7};

static struct host *start(int threads, trn_stream_options options) {
    return host_create(test_world_with(rolling_land, (trn_world_options){.threads = threads}),
                       options);
}

// For every chunk near the place.
static void expect_current(const struct host *host, trn_position middle, int reach) {
    int across = 2 * reach + 1;
    for (int i = 0; i < across * across * 5; i++) {
        trn_position at = {middle.x + 32 * (i % across - reach), 32 * (i / (across * across) - 2),
                           middle.z + 32 * (i / across % across - reach)};
        host_expect_current(host, at);
    }
}

TEST(the_same_meshes_come_with_any_threads_and_at_any_distance) {
    const int threads[] = {TRN_NO_THREADS, 1, 3};
    const double places[] = {0, -1e12, 1e12};
    for (int i = 0; i < 3; i++) {
        struct host *host = start(threads[i], chunks_only);
        host_go(host, (trn_vector){places[i], 40, -places[i]});
        expect_current(host, (trn_position){(int64_t)places[i], 0, (int64_t)-places[i]}, 1);
        assert_int_equal(host_measure(host).chunk_count, host->count);
        host_destroy(host);
    }
}

TEST(nothing_happens_before_the_first_move_or_while_the_viewer_paces_about) {
    struct host *host = start(2, (trn_stream_options){.range = 64, .horizon = 600, .detail = 0.5f});
    assert_false(trn_stream_wait(host->stream));
    assert_false(trn_stream_has_ground(host->stream, home));
    trn_vector aside = {home.x + 12, home.y, home.z + 6};
    host_go(host, home);
    host_go(host, aside);
    assert_true(trn_stream_has_ground(host->stream, home));
    int event_count = host->event_count;
    uint64_t meshes_built = host_measure(host).meshes_built;
    for (int i = 0; i < 6; i++) {
        host_go(host, i % 2 ? aside : home);
    }
    assert_int_equal(host->event_count, event_count);
    assert_int_equal(host_measure(host).meshes_built, meshes_built);
    host_destroy(host);
}

// One task a round makes the order plain to see.
static const trn_stream_options step_by_step = {
    .range = 160, .horizon = TRN_NO_HORIZON, .work_seconds = 1e-9};

TEST(the_ground_underfoot_comes_first_and_then_what_lies_ahead) {
    struct host *host = start(TRN_NO_THREADS, step_by_step);
    trn_stream_move(host->stream, (trn_vector){16, 40, 16}, (trn_vector){0, 0, -1});
    host_poll(host);
    assert_true(host_levels_over(host, 16, 16));
    while (!host_levels_over(host, 16, -112)) {
        host_poll(host);
    }
    assert_true(host_levels_over(host, 16, -80));
    assert_false(host_levels_over(host, 16, 112));
    host_destroy(host);
}

TEST(requests_that_the_viewer_has_left_behind_are_dropped) {
    struct host *host = start(TRN_NO_THREADS, step_by_step);
    for (int i = 0; i < 20; i++) {
        trn_stream_move(host->stream, (trn_vector){1000.0 * i, 40, 0}, (trn_vector){0});
        host_poll(host);
    }
    assert_true(trn_stream_configure(
        host->stream,
        &(trn_stream_options){sizeof(trn_stream_options), .range = 1, .horizon = TRN_NO_HORIZON},
        NULL));
    host_go(host, (trn_vector){-1008, 40, 16});
    assert_in_range(host_measure(host).meshes_built, 20, 20 * 5);
    assert_in_range(host->count, 1, 3);
    host_destroy(host);
}

static void expect_covered_once(struct host *host) {
    struct random *random = host->context;
    for (int i = 0; i < 40; i++) {
        int x = random_below(random, 700) - 100, z = random_below(random, 400) - 200;
        assert_int_equal(__builtin_popcount(host_levels_over(host, x, z)), 1);
    }
}

TEST(ground_stays_covered_exactly_once_while_levels_swap) {
    trn_stream_options options = {sizeof options, .range = 40, .horizon = 2000, .detail = 0.25f};
    struct host *host = start(2, options);
    host_go(host, home);
    struct random random = {1};
    host->context = &random;
    host->after_group = expect_covered_once;
    for (int leap = 0; leap < 12; leap++) {
        trn_vector place = {random_between(&random, 0, 500), 40, 0};
        options.range = 20 + random_below(&random, 80);
        assert_true(trn_stream_configure(host->stream, &options, NULL));
        trn_stream_move(host->stream, place, (trn_vector){0, 0, 1});
        for (int round = random_below(&random, 30); round > 0 && trn_stream_wait(host->stream);
             round--) {
            host_poll(host);
        }
    }
    host_go(host, home);
    assert_int_equal(host_levels_over(host, 5, -7), 1);
    host_destroy(host);
}

TEST(each_doubling_of_the_horizon_adds_about_as_many_tiles) {
    trn_stream_options options = {sizeof options, .range = 1, .detail = 0.25f};
    struct host *host = start(2, options);
    size_t counts[3];
    for (int i = 0; i < 3; i++) {
        options.horizon = 1024 << 3 * i;
        assert_true(trn_stream_configure(host->stream, &options, NULL));
        host_go(host, home);
        assert_true(host_levels_over(host, 0, options.horizon - 20));
        counts[i] = host_measure(host).tile_count;
    }
    expect_near(counts[2] - counts[1], counts[1] - counts[0], 12);
    host_destroy(host);
}

static void count_group(struct host *host) {
    ++*(int *)host->context;
}

TEST(an_edit_remeshes_just_the_chunks_that_it_touches_in_one_group) {
    struct host *host = start(2, chunks_only);
    assert_true(trn_world_fill(host->world, &(trn_box){-8, -8, -8, 32, 24, 32}, 0, NULL, NULL));
    host_go(host, (trn_vector){5, 4, 5});
    const trn_position places[] = {{9, 9, 9}, {-1, 9, 9}, {0, 9, -1}, {-1, -1, -1}};
    int group_count = 0;
    host->context = &group_count;
    host->after_group = count_group;
    for (int i = 0; i < 4; i++) {
        uint64_t before = host_measure(host).meshes_built;
        assert_true(trn_world_set(host->world, places[i], STONE, NULL));
        assert_false(host_measure(host).is_loaded);
        host_load(host);
        assert_int_equal(host_measure(host).meshes_built - before, 1 << i);
        assert_int_equal(group_count, i + 1);
    }
    expect_current(host, (trn_position){0}, 1);

    trn_position aloft = {3, 700, 3};
    assert_true(trn_world_set(host->world, aloft, STONE, NULL));
    host_load(host);
    assert_int_equal(host_chunk_at(host, aloft)->quad_count, 6);
    assert_true(trn_world_set(host->world, aloft, 0, NULL));
    host_load(host);
    assert_null(host_chunk_at(host, aloft));
    host_destroy(host);
}

TEST(an_edit_goes_ahead_of_all_other_work) {
    struct host *host = start(TRN_NO_THREADS, step_by_step);
    trn_stream_move(host->stream, (trn_vector){16, 40, 16}, (trn_vector){0});
    host_poll(host);
    trn_position aloft = {16, 112, 16};
    assert_true(trn_world_set(host->world, aloft, STONE, NULL));
    host_poll(host);
    assert_non_null(host_chunk_at(host, aloft));
    assert_true(host_measure(host).queued_chunks > 50);
    host_destroy(host);
}

TEST(edits_made_while_workers_stream_all_reach_the_meshes) {
    struct host *host = start(3, chunks_only);
    struct random random = {2};
    trn_stream_move(host->stream, (trn_vector){16, 0, 16}, (trn_vector){0});
    for (int i = 0; i < 1500; i++) {
        trn_position at = {.x = random_below(&random, 96) - 32};
        at.y = random_below(&random, 120) - 30;
        at.z = random_below(&random, 96) - 32;
        assert_true(trn_world_set(host->world, at, (trn_block)random_below(&random, 2), NULL));
        if (i < 1000 && i % 10 == 0) {
            host_poll(host);
        }
    }
    host_load(host);
    expect_current(host, (trn_position){0}, 1);
    host_destroy(host);
}

TEST(buried_chunks_are_meshed_only_where_they_can_be_seen) {
    struct host *host = start(2, chunks_only);
    trn_position sealed = {40, -140, 8}, shaft = {8, -140, 8};
    assert_true(trn_world_fill(host->world, &(trn_box){38, -142, 6, 5, 5, 5}, 0, NULL, NULL));
    assert_true(trn_world_fill(host->world, &(trn_box){6, -400, 6, 5, 500, 5}, 0, NULL, NULL));
    host_go(host, (trn_vector){8, 40, 8});
    assert_non_null(host_chunk_at(host, shaft));
    assert_null(host_chunk_at(host, sealed));
    assert_false(trn_stream_has_ground(host->stream, (trn_vector){40, -140, 8}));

    host_go(host, (trn_vector){40, -140, 8});
    assert_non_null(host_chunk_at(host, sealed));
    assert_true(trn_stream_has_ground(host->stream, (trn_vector){40, -140, 8}));
    host_go(host, (trn_vector){8, 400, 8});
    assert_null(host_chunk_at(host, sealed));
    host_destroy(host);
}

static void expect_within_budget(struct host *host) {
    trn_stream_statistics statistics = host_measure(host);
    assert_true(statistics.mesh_bytes + statistics.working_bytes <= 16 << 20);
}

TEST(a_small_budget_draws_the_range_in_and_leaves_no_hole) {
    struct host *host = start(2, (trn_stream_options){.horizon = 4000, .memory_bytes = 16 << 20});
    host->after_group = expect_within_budget;
    host_go(host, home);
    assert_in_range(host_measure(host).range, 32, 255);
    for (int x = -3900; x < 3900; x += 50) {
        assert_int_equal(__builtin_popcount(host_levels_over(host, x, 0)), 1);
    }
    host_destroy(host);
}

TEST(a_hosts_job_system_does_all_the_work_and_may_outlive_the_stream) {
    struct job_queue jobs;
    job_queue_init(&jobs);
    trn_world_options options = {.threads = 2, .job_system = &jobs.system};
    struct host *host = host_create(test_world_with(rolling_land, options), chunks_only);
    trn_stream_move(host->stream, home, (trn_vector){0});
    host_poll(host);
    host_poll(host);
    assert_int_equal(host_measure(host).meshes_built, 0);
    while (job_queue_run_one(&jobs)) {
        host_poll(host);
    }
    assert_true(host_measure(host).is_loaded);
    expect_current(host, (trn_position){5, 0, -7}, 1);

    trn_stream_move(host->stream, (trn_vector){900, 40, 0}, (trn_vector){0});
    host_poll(host);
    trn_stream_destroy(host->stream);
    host->stream = NULL;
    assert_true(job_queue_run_all(&jobs) > 0);
    host_destroy(host);
}

static bool list_one(void *context, const trn_position **chunks, size_t *count, trn_error *error) {
    (void)error;
    *chunks = context;
    *count = 1;
    return true;
}

static bool fail_to_load(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)context, (void)chunk, (void)blocks;
    *error = (trn_error){.status = TRN_DAMAGED, .message = "torn page"};
    return false;
}

TEST(a_damaged_chunk_is_reported_and_the_rest_loads) {
    trn_edit_store store = {sizeof store, &(trn_position){2, 0, 0}, .list = list_one,
                            .load = fail_to_load};
    struct host *host = host_create(
        test_world_with(rolling_land, (trn_world_options){.edit_store = &store}), chunks_only);
    trn_stream_move(host->stream, home, (trn_vector){0});
    host_load(host);
    trn_error error;
    assert_false(trn_stream_check(host->stream, &error));
    expect_text(error.message, "torn page");
    assert_true(trn_stream_check(host->stream, &error));
    assert_false(trn_stream_has_ground(host->stream, (trn_vector){80, 10, 16}));
    assert_true(trn_stream_has_ground(host->stream, home));
    host_destroy(host);
}

TEST(options_beyond_the_limits_are_refused_by_name) {
    struct host *host = start(TRN_NO_THREADS, chunks_only);
    const size_t size = sizeof(trn_stream_options);
    const struct {
        trn_stream_options options;
        const char *message;
    } cases[] = {{{size, .range = 2049}, "2048"},         {{size, .horizon = -5}, "262144"},
                 {{size, .detail = NAN}, "0.25 to 4"},    {{size, .memory_bytes = 1000}, "16 MiB"},
                 {{size, .work_seconds = -1}, "above 0"}, {{.range = 64}, "sizeof"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trn_error error;
        assert_false(trn_stream_configure(host->stream, &cases[i].options, &error));
        expect_text(error.message, cases[i].message);
    }
    host_go(host, (trn_vector){INFINITY, NAN, -INFINITY});
    assert_true(host_levels_over(host, TRN_HORIZONTAL_LIMIT - 1, -TRN_HORIZONTAL_LIMIT));
    assert_false(host_levels_over(host, TRN_HORIZONTAL_LIMIT, -TRN_HORIZONTAL_LIMIT));
    host_destroy(host);
}

static void wait_for_release(void *mutex) {
    mutex_lock(mutex);
    mutex_unlock(mutex);
}

TEST(an_edit_is_remeshed_while_every_worker_is_busy) {
    struct host *host = start(1, chunks_only);
    host_go(host, home);
    struct mutex gate;
    mutex_init(&gate);
    mutex_lock(&gate);
    assert_true(jobs_submit(host->world->generator.jobs, wait_for_release, &gate));

    trn_position in_the_sky = {5, 200, -7};
    assert_true(trn_world_set(host->world, in_the_sky, STONE, NULL));
    for (int tries = 0; tries < 100000 && !host_chunk_at(host, in_the_sky); tries++) {
        usleep(1000);
        host_poll(host);
    }
    assert_non_null(host_chunk_at(host, in_the_sky));
    mutex_unlock(&gate);
    host_destroy(host);
}

TEST(a_structures_deep_cellar_is_meshed_from_afar) {
    enum { DEPTH = 100 };
    static struct vox_writer writer;
    struct vox_cell shaft[DEPTH];
    for (int i = 0; i < DEPTH; i++) {
        shaft[i] = (struct vox_cell){.z = (uint8_t)i, .color = 1};
    }
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, DEPTH, shaft, DEPTH);
    trn_file model = vox_file(&writer, "shaft.vox");
    trn_world *world = test_world_with(
        "terrane: 1\nfields: {height: 0}\n" TEST_BLOCKS TEST_BIOME
        "structures: {well: {model: shaft.vox, colors: {1: air}, sink: 100, spacing: 64}}\n",
        (trn_world_options){.files = &model, .file_count = 1});
    trn_box well;
    assert_true(
        trn_world_nearest_structure(world, "well", &(trn_search){sizeof(trn_search)}, &well, NULL));
    assert_int_equal(well.y, -DEPTH);

    struct host *host = host_create(world, chunks_only);
    host_go(host, (trn_vector){(double)well.x, 400, (double)well.z});
    assert_non_null(host_chunk_at(host, (trn_position){well.x, well.y, well.z}));
    host_destroy(host);
}

TEST(a_fill_of_thousands_of_chunks_shows_in_the_meshes_beside_it) {
    struct host *host = start(2, chunks_only);
    host_go(host, home);
    assert_true(
        trn_world_fill(host->world, &(trn_box){-4000, -600, 0, 8000, 700, 1}, 0, NULL, NULL));
    host_go(host, home);
    for (int x = -32; x <= 32; x += 32) {
        host_expect_current(host, (trn_position){x, test_column(host->world, x, -1).y - 1, -1});
    }
    host_destroy(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_meshes_come_with_any_threads_and_at_any_distance),
        cmocka_unit_test(nothing_happens_before_the_first_move_or_while_the_viewer_paces_about),
        cmocka_unit_test(the_ground_underfoot_comes_first_and_then_what_lies_ahead),
        cmocka_unit_test(requests_that_the_viewer_has_left_behind_are_dropped),
        cmocka_unit_test(ground_stays_covered_exactly_once_while_levels_swap),
        cmocka_unit_test(each_doubling_of_the_horizon_adds_about_as_many_tiles),
        cmocka_unit_test(an_edit_remeshes_just_the_chunks_that_it_touches_in_one_group),
        cmocka_unit_test(an_edit_goes_ahead_of_all_other_work),
        cmocka_unit_test(edits_made_while_workers_stream_all_reach_the_meshes),
        cmocka_unit_test(buried_chunks_are_meshed_only_where_they_can_be_seen),
        cmocka_unit_test(a_small_budget_draws_the_range_in_and_leaves_no_hole),
        cmocka_unit_test(a_hosts_job_system_does_all_the_work_and_may_outlive_the_stream),
        cmocka_unit_test(a_damaged_chunk_is_reported_and_the_rest_loads),
        cmocka_unit_test(options_beyond_the_limits_are_refused_by_name),
        cmocka_unit_test(an_edit_is_remeshed_while_every_worker_is_busy),
        cmocka_unit_test(a_structures_deep_cellar_is_meshed_from_afar),
        cmocka_unit_test(a_fill_of_thousands_of_chunks_shows_in_the_meshes_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
