// Anchors, and the handle that never waits.
#include "support/job_queue.h"
#include "support/sandbox.h"
#include "world/stream_host.h"

#include <stdatomic.h>
#include <stdio.h>
#include <terrane/anchors.h>
#include <terrane/sync.h>

enum { LAMP = SANDBOX_BLOCK_COUNT };

// 4 x 2 x 4 chunks, with the ground in their middle.
static const trn_box home = {-64, -32, -64, 128, 64, 128};

struct server {
    trn_world *world, *loaded;
    trn_anchors *anchors;
};

static struct server start(trn_world_options world_options, trn_anchors_options options) {
    struct server server = {.world = sandbox_create_with(world_options, "  lamp: {glow: 1}\n")};
    options.size = sizeof options;
    server.loaded = trn_world_without_waiting(server.world, NULL);
    server.anchors = trn_anchors_create(server.loaded, &options, NULL);
    assert_non_null(server.anchors);
    return server;
}

static struct server start_plain(void) {
    return start((trn_world_options){.threads = 2}, (trn_anchors_options){0});
}

static void stop(struct server server) {
    trn_anchors_destroy(server.anchors);
    trn_world_destroy(server.loaded);
    trn_world_destroy(server.world);
}

static void place(struct server server, uint64_t id, trn_box box) {
    trn_error error;
    expect(trn_anchors_place(server.anchors, id, &box, &error), "%s", error.message);
}

static void finish(struct server server) {
    trn_error error;
    expect(trn_anchors_wait(server.anchors, &error), "%s", error.message);
}

static trn_anchors_statistics measure(struct server server) {
    trn_anchors_statistics statistics = {.size = sizeof statistics};
    trn_anchors_measure(server.anchors, &statistics);
    return statistics;
}

static bool is_loaded(trn_world *loaded, int64_t x, int64_t y, int64_t z) {
    trn_block block;
    trn_error error;
    bool is_read = trn_world_get(loaded, (trn_position){x, y, z}, &block, &error);
    expect(is_read || error.status == TRN_NOT_LOADED, "%s", error.message);
    return is_read;
}

static trn_light light_at(trn_world *world, int64_t x, int64_t y, int64_t z) {
    trn_light light;
    trn_error error;
    expect(trn_world_light(world, (trn_position){x, y, z}, &light, &error), "%s", error.message);
    return light;
}

// Reads far more chunks than a world keeps for having been used lately.
static void wander(trn_world *world) {
    for (int i = 0; i < 2200; i++) {
        sandbox_get(world, 5000 + 32 * i, -1, 0);
    }
}

#define expect_not_loaded(call)                                                                    \
    (error.status = TRN_OK, expect(!(call) && error.status == TRN_NOT_LOADED, "%s", #call))

TEST(calls_on_ground_that_is_not_loaded_say_so_and_generate_nothing) {
    trn_budget *budget = trn_budget_create(NULL, NULL);
    struct server server =
        start((trn_world_options){.threads = 2, .budget = budget}, (trn_anchors_options){0});
    trn_world *loaded = server.loaded;
    int64_t spent = trn_budget_spent(budget);
    trn_error error;
    trn_position at = {40, -1, -1};
    trn_box box = {40, -1, -1, 1, 1, 1};
    trn_block block = STONE;
    trn_light light;
    size_t count;
    trn_body body = {sizeof body, {40, 0, 0}, 0.6, 1.8};
    trn_ray ray = {sizeof ray, {40, 2, 0}, {0, -1, 0}, 8};
    trn_hit hit = {.size = sizeof hit};
    expect_not_loaded(trn_world_get(loaded, at, &(trn_block){0}, &error));
    expect_text(error.message, "the chunk 1,-1,-1 is not loaded");
    expect_not_loaded(trn_world_read(loaded, &box, &(trn_block){0}, &error));
    expect_not_loaded(trn_world_light(loaded, at, &light, &error));
    expect_not_loaded(trn_world_read_light(loaded, &box, &light, NULL, &error));
    expect_not_loaded(trn_world_move(loaded, &body, (trn_vector){1, -1, 0}, &error));
    expect_not_loaded(trn_world_raycast(loaded, &ray, &hit, &error));
    expect_not_loaded(trn_world_collision_boxes(loaded, &box, NULL, 0, &count, &error));
    expect_not_loaded(trn_world_set(loaded, at, STONE, &error));
    expect_not_loaded(trn_world_fill(loaded, &box, STONE, NULL, &error));
    expect_not_loaded(trn_world_write(loaded, &box, &block, &error));
    assert_true(body.feet.x == 40 && body.feet.y == 0);
    expect(trn_budget_spent(budget) - spent < 10000, "something was generated");
    assert_int_equal(sandbox_get(server.world, at.x, at.y, at.z), GRASS);
    stop(server);
    trn_budget_destroy(budget);
}

static void expect_home_is_usable(struct server server) {
    assert_true(trn_anchors_has_ground(server.anchors, 7));
    for (int y = -32; y < 32; y++) {
        assert_int_equal(sandbox_get(server.loaded, 2 * y, y, -2 * y - 1), sandbox_block_at(y, 0));
        assert_int_equal(light_at(server.loaded, 2 * y, y, -2 * y - 1).sky, y >= 0 ? 15 : 0);
    }
    trn_body body = {sizeof body, {0, 9, 0}, 0.6, 1.8};
    assert_true(trn_world_move(server.loaded, &body, (trn_vector){50, -20, 0}, NULL));
    assert_true(body.is_on_ground && body.feet.x == 50 && body.feet.y == 0);
    sandbox_fill(server.loaded, (trn_box){-3, -3, -3, 6, 6, 6}, GLASS);
    assert_int_equal(sandbox_get(server.world, -3, -3, -3), GLASS);
    assert_false(is_loaded(server.loaded, 900, 0, 0));
}

TEST(anchored_ground_loads_on_the_worlds_threads_and_stays) {
    struct server server = start_plain();
    place(server, 7, home);
    while (measure(server).queued_chunks > 0) {
        assert_true(trn_anchors_update(server.anchors, NULL));
    }
    wander(server.world);
    expect_home_is_usable(server);
    stop(server);
}

TEST(without_threads_each_update_does_a_little_and_the_middle_comes_first) {
    struct server server = start((trn_world_options){.threads = TRN_NO_THREADS},
                                 (trn_anchors_options){.work_seconds = 1e-12});
    place(server, 8, (trn_box){3200, 0, 0, 160, 160, 160});
    assert_true(trn_anchors_update(server.anchors, NULL));
    assert_true(is_loaded(server.loaded, 3280, 80, 80));
    assert_false(trn_anchors_has_ground(server.anchors, 8));
    trn_anchors_remove(server.anchors, 8);
    place(server, 7, home);
    while (measure(server).queued_chunks > 0) {
        assert_true(trn_anchors_update(server.anchors, NULL));
    }
    expect_home_is_usable(server);
    stop(server);
}

TEST(a_hosts_job_system_does_all_the_work_and_may_run_late) {
    static struct job_queue queue;
    job_queue_init(&queue);
    struct server server = start((trn_world_options){.threads = 2, .job_system = &queue.system},
                                 (trn_anchors_options){0});
    place(server, 7, home);
    assert_true(trn_anchors_update(server.anchors, NULL));
    assert_false(is_loaded(server.loaded, 0, 0, 0));
    assert_int_equal(measure(server).queued_chunks, 32);
    job_queue_run_all(&queue);
    expect_home_is_usable(server);

    place(server, 8, (trn_box){999, 0, 0, 1, 1, 1});
    finish(server); // though nobody runs the host's jobs
    assert_true(is_loaded(server.loaded, 999, 0, 0));
    trn_anchors_destroy(server.anchors);
    server.anchors = NULL;
    assert_true(job_queue_run_all(&queue) > 0);
    stop(server);
}

TEST(anchors_that_overlap_share_chunks_until_the_last_one_leaves) {
    struct server server = start_plain();
    place(server, 0, home);
    place(server, UINT64_MAX, (trn_box){32, -32, -64, 64, 64, 128});
    assert_int_equal(measure(server).chunk_count, 5 * 2 * 4);
    finish(server);
    trn_anchors_remove(server.anchors, 0);
    trn_anchors_remove(server.anchors, 12345);
    assert_int_equal(measure(server).anchor_count, 1);
    assert_int_equal(measure(server).chunk_count, 2 * 2 * 4);
    assert_false(trn_anchors_has_ground(server.anchors, 0));
    wander(server.world);
    assert_true(is_loaded(server.loaded, 32, -1, 0));
    assert_false(is_loaded(server.loaded, 31, -1, 0));
    stop(server);
}

TEST(the_limit_refuses_a_place_and_leaves_the_anchor_where_it_was) {
    struct server server =
        start((trn_world_options){.threads = 2}, (trn_anchors_options){.chunk_limit = 32});
    trn_box away = {1024, -32, 0, 128, 64, 128};
    place(server, 7, away);
    place(server, 7, home); // the old chunks make room for the new
    place(server, 8, home);
    trn_error error;
    assert_false(trn_anchors_place(server.anchors, 7, &away, &error));
    assert_int_equal(error.status, TRN_BEYOND_LIMIT);
    expect_text(error.message, "`chunk_limit` of 32");
    assert_false(trn_anchors_place(server.anchors, 9, &away, NULL));
    trn_box all = {INT64_MIN / 2, INT64_MIN / 2, INT64_MIN / 2, INT64_MAX, INT64_MAX, INT64_MAX};
    assert_false(trn_anchors_place(server.anchors, 9, &all, NULL));
    assert_false(trn_anchors_place(server.anchors, 9, &(trn_box){0}, &error));
    assert_int_equal(error.status, TRN_BAD_ARGUMENT);
    assert_int_equal(measure(server).anchor_count, 2);
    assert_int_equal(measure(server).chunk_count, 32);
    finish(server);
    expect_home_is_usable(server);
    stop(server);
}

TEST(an_anchor_at_the_worlds_corner_holds_what_lies_within) {
    struct server server = start_plain();
    const int64_t far = TRN_HORIZONTAL_LIMIT;
    place(server, 1, (trn_box){far - 32, TRN_VERTICAL_LIMIT - 32, -far - 32, 64, 64, 64});
    place(server, 2, (trn_box){INT64_MAX, INT64_MIN, 0, INT64_MAX, 1, 1});
    finish(server);
    assert_int_equal(measure(server).chunk_count, 1);
    assert_int_equal(light_at(server.loaded, far - 1, TRN_VERTICAL_LIMIT - 1, -far).sky, 15);
    stop(server);
}

TEST(light_follows_edits_across_chunks_and_from_beyond_the_anchor) {
    struct server server = start_plain();
    place(server, 7, home);
    finish(server);
    sandbox_set(server.loaded, 30, 0, 0, LAMP);
    sandbox_set(server.world, 66, 0, 0, LAMP);
    sandbox_fill(server.world, (trn_box){-60, 33, -60, 41, 1, 41}, STONE);
    sandbox_fill(server.loaded, (trn_box){9, -30, 9, 1, 30, 1}, NOTHING);
    finish(server);
    assert_int_equal(light_at(server.loaded, 34, 0, -1).block, 10);
    assert_int_equal(light_at(server.loaded, 63, 0, 0).block, 12);
    assert_int_equal(light_at(server.loaded, 9, -30, 9).sky, 15);

    static trn_light kept[128 * 64 * 128], fresh[128 * 64 * 128];
    assert_true(trn_world_read_light(server.loaded, &home, kept, NULL, NULL));
    assert_true(trn_world_read_light(server.world, &home, fresh, NULL, NULL));
    assert_true(memcmp(kept, fresh, sizeof kept) == 0);
    stop(server);
}

// A store with one chunk of glass, at the origin, which can be made unreadable.
struct one_chunk_store {
    atomic_bool is_damaged;
    atomic_int load_count;
};

static bool list_one(void *context, const trn_position **chunks, size_t *count, trn_error *error) {
    (void)context, (void)error;
    static const trn_position origin = {0};
    *chunks = &origin;
    *count = 1;
    return true;
}

static bool load_one(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)chunk;
    struct one_chunk_store *store = context;
    store->load_count++;
    for (int i = 0; i < 32 * 32 * 32; i++) {
        blocks[i] = GLASS;
    }
    *error = (trn_error){TRN_DAMAGED, .message = "torn"};
    return !store->is_damaged;
}

TEST(a_chunk_that_fails_is_reported_and_tried_again_and_then_needs_no_disk) {
    struct one_chunk_store one = {.is_damaged = true};
    trn_edit_store store = {sizeof store, &one, list_one, load_one};
    struct server server =
        start((trn_world_options){.threads = 2, .edit_store = &store}, (trn_anchors_options){0});
    place(server, 7, home);
    trn_error error;
    assert_false(trn_anchors_wait(server.anchors, &error));
    assert_int_equal(error.status, TRN_DAMAGED);
    assert_false(trn_anchors_has_ground(server.anchors, 7));
    assert_true(is_loaded(server.loaded, -1, 0, 0));

    one.is_damaged = false;
    finish(server);
    assert_true(trn_anchors_has_ground(server.anchors, 7));
    wander(server.world);
    int load_count = one.load_count;
    sandbox_set(server.loaded, 5, 5, 5, STONE);
    size_t byte_count;
    assert_true(
        trn_world_encode_edits(server.loaded, (trn_position){0}, true, NULL, 0, &byte_count, NULL));
    assert_int_equal(one.load_count, load_count);
    stop(server);
}

static bool save_nothing(void *context, trn_position chunk, const trn_block *blocks,
                         trn_error *error) {
    (void)context, (void)chunk, (void)blocks, (void)error;
    return true;
}

TEST(chunks_that_a_large_fill_left_in_the_store_are_loaded_again) {
    trn_edit_store store = {sizeof store, &(struct one_chunk_store){0}, list_one, load_one,
                            save_nothing, .takes_large_fills = true};
    struct server server = start((trn_world_options){.threads = 2, .edit_store = &store},
                                 (trn_anchors_options){.no_light = true});
    place(server, 7, home);
    finish(server);
    sandbox_fill(server.world, (trn_box){0, -1, -32 * 66, 32 * 66, 1, 32 * 66}, GLASS);
    assert_false(trn_anchors_has_ground(server.anchors, 7));
    finish(server);
    assert_int_equal(sandbox_get(server.loaded, 1, -1, -1), GLASS);
    stop(server);
}

// Twenty chunks in a row along x, with a record of 1 MiB each, which is more than a world keeps.
enum { BUNDLE_COUNT = 20, BUNDLE_BYTES = 6 + (1 << 20) };

static bool list_bundles(void *context, const trn_stored_record **records, size_t *count,
                         trn_error *error) {
    (void)context, (void)error;
    static char keys[BUNDLE_COUNT][32];
    static trn_stored_record list[BUNDLE_COUNT];
    for (int i = 0; i < BUNDLE_COUNT; i++) {
        snprintf(keys[i], sizeof keys[i], "blocks/%d,0,0", i);
        list[i] = (trn_stored_record){keys[i], BUNDLE_BYTES};
    }
    *records = list;
    *count = BUNDLE_COUNT;
    return true;
}

static bool load_bundle(void *context, const char *key, void *bytes, size_t byte_count,
                        trn_error *error) {
    (void)context, (void)key, (void)error;
    memset(bytes, 0, byte_count);
    ((uint8_t *)bytes)[4] = 0x10; // the first block's record has 0x100000 bytes
    return true;
}

TEST(an_anchor_keeps_its_blocks_records_in_memory) {
    trn_edit_store store = {sizeof store, &(struct one_chunk_store){0}, list_one,
                            load_one,     .list_records = list_bundles, .load_record = load_bundle};
    struct server server =
        start((trn_world_options){.threads = 2, .edit_store = &store}, (trn_anchors_options){0});
    size_t count;
    trn_error error;
    const trn_position chest = {32, 0, 0};
    assert_true(trn_world_edited_chunks(server.loaded, &home, NULL, 0, &count, NULL));
    assert_int_equal(count, 2);
    expect_not_loaded(trn_world_block_record(server.loaded, chest, NULL, 0, &count, &error));
    for (int is_anchored = 1; is_anchored >= 0; is_anchored--) {
        place(server, 7, (trn_box){is_anchored ? 32 : -32, 0, 0, 1, 1, 1});
        finish(server);
        for (trn_position at = {64, 0, 0}; at.x < 32 * BUNDLE_COUNT; at.x += 32) {
            assert_true(trn_world_block_record(server.world, at, NULL, 0, &count, NULL));
        }
        assert_int_equal(trn_world_block_record(server.loaded, chest, NULL, 0, &count, NULL),
                         is_anchored);
    }
    stop(server);
}

TEST(where_a_stream_has_ground_its_viewers_blocks_are_in_memory) {
    for (int threads = TRN_NO_THREADS; threads <= 2; threads += 3) {
        trn_world *world = sandbox_create_with((trn_world_options){.threads = threads}, "");
        trn_world *loaded = trn_world_without_waiting(world, NULL);
        struct host *host =
            host_create(world, (trn_stream_options){.range = 32, .horizon = TRN_NO_HORIZON});
        for (int x = 0; x < 200; x += 90) {
            trn_vector viewer = {x, 0, 0};
            do {
                trn_stream_move(host->stream, viewer, (trn_vector){0});
                host_poll(host);
            } while (!trn_stream_has_ground(host->stream, viewer));
            trn_box near = {x - 16, -16, -16, 33, 33, 33};
            free(test_read(loaded, near));
            sandbox_set(loaded, near.x, -1, 16, NOTHING);
        }
        trn_world_destroy(loaded);
        host_destroy(host);
    }
}

TEST(light_goes_with_the_last_anchor_that_keeps_it_though_the_blocks_stay) {
    struct server server = start_plain();
    const trn_box spot = {5, 5, 5, 1, 1, 1};
    trn_anchors *unlit = trn_anchors_create(
        server.world, &(trn_anchors_options){sizeof(trn_anchors_options), .no_light = true}, NULL);
    assert_true(trn_anchors_place(unlit, 1, &spot, NULL));
    place(server, 1, spot);
    finish(server);
    assert_int_equal(light_at(server.loaded, 5, 5, 5).block, 0);
    trn_anchors_remove(server.anchors, 1);
    sandbox_set(server.loaded, 6, 5, 5, LAMP);
    trn_light light;
    trn_error error;
    assert_false(trn_world_light(server.loaded, (trn_position){5, 5, 5}, &light, &error));
    assert_int_equal(error.status, TRN_NOT_LOADED);
    trn_anchors_destroy(unlit);
    stop(server);
}

struct walker {
    trn_anchors *anchors;
    int step_count;
};

// A decorator, so that the anchor moves twice while its first chunk is being loaded.
static bool walk_on(void *context, trn_world *world, const trn_box *box, trn_block *blocks,
                    trn_error *error) {
    (void)world, (void)box, (void)blocks, (void)error;
    struct walker *walker = context;
    for (int x = 32; walker->anchors && x <= 64; x += 32) {
        walker->step_count +=
            trn_anchors_place(walker->anchors, 1, &(trn_box){x, -1, 0, 1, 1, 1}, NULL);
    }
    walker->anchors = NULL;
    return true;
}

TEST(a_chunk_that_was_left_while_it_loaded_does_not_count_against_the_limit) {
    struct walker walker = {0};
    trn_decorator decorator = {sizeof decorator, &walker, walk_on};
    struct server server =
        start((trn_world_options){.threads = TRN_NO_THREADS, .decorator = &decorator},
              (trn_anchors_options){.chunk_limit = 1, .no_light = true});
    place(server, 1, (trn_box){0, -1, 0, 1, 1, 1});
    walker.anchors = server.anchors;
    finish(server);
    assert_int_equal(walker.step_count, 2);
    stop(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_on_ground_that_is_not_loaded_say_so_and_generate_nothing),
        cmocka_unit_test(anchored_ground_loads_on_the_worlds_threads_and_stays),
        cmocka_unit_test(without_threads_each_update_does_a_little_and_the_middle_comes_first),
        cmocka_unit_test(a_hosts_job_system_does_all_the_work_and_may_run_late),
        cmocka_unit_test(anchors_that_overlap_share_chunks_until_the_last_one_leaves),
        cmocka_unit_test(the_limit_refuses_a_place_and_leaves_the_anchor_where_it_was),
        cmocka_unit_test(an_anchor_at_the_worlds_corner_holds_what_lies_within),
        cmocka_unit_test(light_follows_edits_across_chunks_and_from_beyond_the_anchor),
        cmocka_unit_test(a_chunk_that_fails_is_reported_and_tried_again_and_then_needs_no_disk),
        cmocka_unit_test(chunks_that_a_large_fill_left_in_the_store_are_loaded_again),
        cmocka_unit_test(an_anchor_keeps_its_blocks_records_in_memory),
        cmocka_unit_test(where_a_stream_has_ground_its_viewers_blocks_are_in_memory),
        cmocka_unit_test(light_goes_with_the_last_anchor_that_keeps_it_though_the_blocks_stay),
        cmocka_unit_test(a_chunk_that_was_left_while_it_loaded_does_not_count_against_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
