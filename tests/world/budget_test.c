// Budgets: stopping a recipe that takes too much, and cancelling calls.
#include "recipe/limits_support.h"

#include "base/cache.h"
#include "base/jobs.h"

#include <pthread.h>
#include <sched.h>

#define NOISE " + fbm(cellular, 900, octaves=24)"
#define NOISE3 " + fbm(cellular3, 9, octaves=24)"
#define FALLS "blocks: {stone: {}, water: {class: liquid}, fall: {class: liquid, falling: true}}\n"
#define WATER "water: {block: water, falling_block: fall"
#define WOODS(stand) LACKS_BIOMES "biomes: {a: {ground: stone, trees: {" stand "}}}\ntrees:\n"

// A hundredth of a second, so that the tests are quick. Plain recipes take far less.
enum { SMALL_WORK = 10000000 };

static const trn_box CHUNK = {0, 0, 0, 32, 32, 32};

static trn_budget *create_budget(trn_budget_options options) {
    options.size = sizeof options;
    trn_budget *budget = trn_budget_create(&options, NULL);
    assert_non_null(budget);
    return budget;
}

static trn_world *limited_world(const char *recipe, trn_budget_options limits, int threads) {
    trn_budget *budget = create_budget(limits);
    trn_world *world = test_world_with(
        recipe, (trn_world_options){.seed = 1, .threads = threads, .budget = budget});
    trn_budget_destroy(budget);
    return world;
}

// ---- Each way into generation.

static bool read_blocks(trn_world *world, trn_error *error) {
    static trn_block blocks[64 * 32 * 64];
    return trn_world_read(world, &(trn_box){0, 0, 0, 64, 32, 64}, blocks, error);
}

static bool read_block(trn_world *world, trn_error *error) {
    trn_block block;
    return trn_world_get(world, (trn_position){0}, &block, error);
}

static bool read_column(trn_world *world, trn_error *error) {
    return trn_world_column(world, 0, 0, &(trn_column){sizeof(trn_column)}, error);
}

static bool read_coarse_columns(trn_world *world, trn_error *error) {
    static trn_column columns[40 * 40] = {{sizeof *columns}};
    return trn_world_columns(world, &(trn_grid){.width = 40, .depth = 40, .step = 16}, columns,
                             error);
}

static bool read_field(trn_world *world, trn_error *error) {
    static float values[64 * 64];
    return trn_world_field(world, "height", &(trn_grid){.width = 64, .depth = 64}, values, error);
}

static bool find_spawn(trn_world *world, trn_error *error) {
    return trn_world_spawn(world, &(trn_position){0}, error);
}

static bool find_biome(trn_world *world, trn_error *error) {
    return trn_world_nearest_biome(world, "land", NULL, &(trn_position){0}, error);
}

static bool make_mesh_of_level(trn_world *world, int level, trn_error *error) {
    trn_mesh *mesh = trn_mesh_create(
        world, &(trn_mesh_options){sizeof(trn_mesh_options), .level = level}, error);
    bool is_made = mesh;
    trn_mesh_destroy(mesh);
    return is_made;
}

static bool make_mesh(trn_world *world, trn_error *error) {
    return make_mesh_of_level(world, 0, error);
}

static bool make_distant_mesh(trn_world *world, trn_error *error) {
    return make_mesh_of_level(world, 3, error);
}

static bool run_stream(trn_world *world, trn_error *error) {
    trn_stream_options options = {sizeof options, .range = 32, .horizon = TRN_NO_HORIZON};
    trn_stream *stream = trn_stream_create(world, &options, NULL);
    trn_stream_move(stream, (trn_vector){0}, (trn_vector){0});
    while (trn_stream_wait(stream)) {
        trn_stream_poll(stream, &(trn_event){sizeof(trn_event)});
    }
    bool is_whole = trn_stream_check(stream, error);
    trn_stream_destroy(stream);
    return is_whole;
}

static bool profile(trn_world *world, trn_error *error) {
    return trn_world_profile(world, &CHUNK, (trn_progress){0}, NULL, 0, error);
}

static bool (*const requests[])(trn_world *, trn_error *) = {
    read_blocks, read_block, read_column,       read_coarse_columns, read_field, find_spawn,
    find_biome,  make_mesh,  make_distant_mesh, run_stream,          profile};

TEST(every_request_stops_at_the_limit_and_names_the_dearest_expression) {
    char *text =
        pattern_text((struct pattern){LACKS_FIELDS "fields:\n  cheap: perlin(90)\n  dear: 0", NOISE,
                                      "\n  height: cheap + dear\n"},
                     200);
    for (size_t i = 0; i < 2 * COUNT_OF(requests); i++) {
        trn_world *world = limited_world(text, (trn_budget_options){.piece_work = SMALL_WORK},
                                         i % 2 ? 3 : TRN_NO_THREADS);
        trn_error error = {0};
        expect(!requests[i / 2](world, &error), "request %zu succeeded", i / 2);
        expect(error.status == TRN_BEYOND_LIMIT, "request %zu: %s", i / 2, error.message);
        expect_text(error.message,
                    "test.yaml:7:9: running this expression passes the limit on work");
        trn_world_destroy(world);
    }
    free(text);
}

TEST(every_request_fails_as_cancelled_and_works_under_another_budget) {
    trn_world *world = test_world_with(WHOLE, (trn_world_options){.threads = 2});
    trn_budget *budget = create_budget((trn_budget_options){0});
    trn_world *cancelled = trn_world_with_budget(world, budget, NULL);
    assert_true(trn_budget_check(budget, NULL));
    trn_budget_cancel(budget);
    assert_false(trn_budget_check(budget, NULL));
    trn_budget_destroy(budget);
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        trn_error error = {0};
        expect(!requests[i](cancelled, &error), "request %zu succeeded", i);
        expect(error.status == TRN_CANCELLED, "request %zu: %s", i, error.message);
    }
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        trn_error error = {0};
        expect(requests[i](world, &error), "request %zu: %s", i, error.message);
    }
    trn_world_destroy(world);
    trn_world_destroy(cancelled);
}

// ---- Each kind of work.

static void expect_stopped(struct pattern pattern, int count, trn_budget_options limits, int line,
                           const char *cause) {
    char *text = pattern_text(pattern, count);
    trn_world *world = limited_world(text, limits, 2);
    trn_error error = {0};
    expect(!read_blocks(world, &error), "not stopped for \"%s\"", cause);
    expect_text(error.message, cause);
    assert_int_equal(error.status, TRN_BEYOND_LIMIT);
    expect(line == 0 ? error.line > 0 : error.line == line, "not line %d: %s", line, error.message);
    trn_world_destroy(world);
    free(text);
}

TEST(the_part_that_takes_the_work_is_named) {
    trn_budget_options small = {.piece_work = SMALL_WORK};
    expect_stopped(
        (struct pattern){LACKS_ALL FALLS TEST_BIOME WATER "}\nfields:\n  height: 50", NOISE, ""},
        20, small, 6, "running this expression");
    expect_stopped((struct pattern){LACKS_BLOCKS FALLS WATER
                                    ", model: rainfall, area: [0, 0, 400, 400], steps: 9000}",
                                    "", ""},
                   0, small, 5, "simulating rainfall");
    expect_stopped((struct pattern){WHOLE
                                    "overhangs:\n  o:\n    step: 1\n    to: 500\n    density: 0",
                                    NOISE3, ""},
                   4, small, 10, "running this expression");
    expect_stopped(
        (struct pattern){
            WOODS("kinds: t, density: 5") "  unused: {wood: stone, height: 5}\n  t: {wood: stone, "
                                          "leaves: dirt, height: [50, 70], branches: 64, clump: 1}",
            "", ""},
        0, small, 8, "growing this tree");
    expect_stopped((struct pattern){WHOLE "caves:\n",
                                    "  c$: {kind: ravine, spacing: 16, length: 300, radius: 24}\n",
                                    ""},
                   4, small, 0, "this cave");
    expect_stopped((struct pattern){WHOLE "structures:\n",
                                    "  s$: {model: builtin:boulder, spacing: 16, clearing: 64}\n",
                                    ""},
                   128, small, 0, "placing this structure");
}

TEST(memory_is_limited_too) {
    struct pattern worms = {WHOLE "caves:\n",
                            "  c$: {kind: ravine, spacing: 16, length: 300, radius: 24}\n", ""};
    expect_stopped(worms, 1, (trn_budget_options){.piece_bytes = 2 << 20}, 7,
                   "passes the limit on memory");
}

TEST(rainfall_that_cannot_end_in_time_is_refused_at_once) {
    struct pattern steps = {
        LACKS_BLOCKS FALLS WATER ", model: rainfall, area: [0, 0, 4096, 4096], steps: 1", "0", "}"};
    expect_pattern(steps, 3, (trn_world_options){0}, NULL);
    assert_int_equal(expect_pattern(steps, 4, (trn_world_options){0}, "fewer steps"), 5);
}

TEST(creating_a_world_is_limited_and_can_be_cancelled) {
    const char *duds =
        LACKS_FIELDS "fields: {height: \"9999" NOISE
                     "\"}\nrequire: {area: [0, 0, 99, 99], land: [0, 0.1], tries: 1000}";
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        trn_budget *budget = create_budget((trn_budget_options){.total_work = SMALL_WORK});
        if (is_cancelled) {
            trn_budget_cancel(budget);
        }
        trn_error error;
        assert_null(test_try_world(duds, (trn_world_options){.budget = budget}, &error));
        assert_int_equal(error.status, is_cancelled ? TRN_CANCELLED : TRN_BEYOND_LIMIT);
        trn_budget_destroy(budget);
    }
}

// ---- What must not stop.

TEST(a_request_is_not_refused_for_its_size) {
    enum { SIDE = 512 };
    trn_budget *budget = create_budget((trn_budget_options){.piece_work = SMALL_WORK / 4});
    trn_world *world =
        test_world_with(LACKS_FIELDS "fields: {height: \"9" NOISE "\"}",
                        (trn_world_options){.threads = TRN_NO_THREADS, .budget = budget});
    static float values[SIDE * SIDE];
    trn_error error;
    expect(
        trn_world_field(world, "height", &(trn_grid){.width = SIDE, .depth = SIDE}, values, &error),
        "%s", error.message);
    assert_true(trn_budget_spent(budget) > SMALL_WORK);
    free(test_read(world, (trn_box){0, 0, 0, SIDE, 1, SIDE}));
    free(test_columns(world, (trn_grid){.width = SIDE, .depth = SIDE, .step = 8}));
    assert_true(trn_budget_spent(budget) > 4 * (int64_t)SMALL_WORK);
    trn_world_destroy(world);
    trn_budget_destroy(budget);
}

TEST(earth_with_small_regions_needs_a_small_part_of_the_usual_budget) {
    char *text = pattern_text(
        (struct pattern){trn_preset_at(0)->text, "", "\nclimate: {regions: {size: 600}}\n"}, 0);
    trn_world *world =
        limited_world(text, (trn_budget_options){.piece_work = TRN_PIECE_WORK / 4}, TRN_NO_THREADS);
    free(test_read(world, CHUNK));
    trn_world_destroy(world);
    free(text);
}

static const char BUSY[] =
    WOODS("kinds: t, density: 2") "  t: {wood: stone, leaves: dirt, height: [6, 12]}\n"
                                  "caves: {c: {kind: worm, spacing: 60, y: [-30, 30], roof: 0}}\n"
                                  "overhangs: {o: {density: perlin3(19), to: 12}}\n"
                                  "structures: {s: {model: builtin:boulder, spacing: 24}}\n";
static const trn_box BUSY_BOX = {0, -32, 0, 32, 64, 32};

// A total that runs out stops the work at a different point each time, and is deterministic.
TEST(work_that_is_stopped_at_any_point_leaves_the_caches_right) {
    trn_world_options alone = {.seed = 1, .threads = TRN_NO_THREADS};
    trn_world *world = test_world_with(BUSY, alone);
    trn_budget *whole = create_budget((trn_budget_options){0});
    trn_world *counted = trn_world_with_budget(world, whole, NULL);
    uint64_t digest = test_digest(counted, BUSY_BOX);
    trn_world_destroy(counted);
    trn_world_destroy(world);

    enum { STOPS = 40 };
    static trn_block blocks[32 * 64 * 32];
    int stopped_count = 0;
    for (int stop = 1; stop <= STOPS; stop++) {
        world = test_world_with(BUSY, alone);
        trn_budget *budget = create_budget(
            (trn_budget_options){.total_work = trn_budget_spent(whole) * stop / STOPS});
        trn_world *limited = trn_world_with_budget(world, budget, NULL);
        bool is_read = trn_world_read(limited, &BUSY_BOX, blocks, NULL);
        stopped_count += !is_read;
        assert_true(is_read || stop < STOPS); // the same work counts the same
        assert_int_equal(test_digest(world, BUSY_BOX), digest);
        trn_world_destroy(limited);
        trn_budget_destroy(budget);
        trn_world_destroy(world);
    }
    assert_true(stopped_count > STOPS / 2);
    trn_budget_destroy(whole);
}

// ---- Two threads that want one value.

struct caller {
    struct jobs jobs;
    struct cache *cache;
    atomic_bool is_making, may_finish;
    const void *value;
    pthread_t thread;
};

static const void *make_when_told(void *context, trn_position key, struct arena *storage) {
    (void)key;
    (void)storage;
    struct caller *caller = context;
    caller->is_making = true;
    while (!caller->may_finish) {
        sched_yield();
    }
    return caller;
}

static void *call_cache(void *argument) {
    struct caller *caller = argument;
    struct arena *scratch = jobs_enter(&caller->jobs);
    struct cache_hold hold = cache_get(caller->cache, (trn_position){0}, caller, scratch);
    caller->value = hold.value;
    cache_release(hold);
    jobs_leave(&caller->jobs, scratch);
    return NULL;
}

TEST(cancelling_a_maker_or_a_waiter_strands_neither) {
    for (int cancels_maker = 0; cancels_maker < 2; cancels_maker++) {
        struct jobs *jobs = jobs_create(&memory_default, TRN_NO_THREADS, NULL);
        struct cache *cache = cache_create(&memory_default, 1 << 20, make_when_told);
        struct caller maker = {{jobs->pool, {create_budget((trn_budget_options){0}), 1}}, cache};
        struct caller waiter = {
            {jobs->pool, {create_budget((trn_budget_options){0}), 1}}, cache, .may_finish = true};
        pthread_create(&maker.thread, NULL, call_cache, &maker);
        while (!maker.is_making) {
            sched_yield();
        }
        pthread_create(&waiter.thread, NULL, call_cache, &waiter);
        nanosleep(&(struct timespec){.tv_nsec = 30000000},
                  NULL); // it passes whether or not the waiter has begun
        trn_budget_cancel((cancels_maker ? &maker : &waiter)->jobs.metering.budget);
        maker.may_finish = cancels_maker;
        pthread_join(waiter.thread, NULL);
        maker.may_finish = true;
        pthread_join(maker.thread, NULL);
        assert_ptr_equal(maker.value, cancels_maker ? NULL : &maker);
        assert_ptr_equal(waiter.value, cancels_maker ? &waiter : NULL);
        trn_budget_destroy(maker.jobs.metering.budget);
        trn_budget_destroy(waiter.jobs.metering.budget);
        cache_destroy(cache);
        jobs_destroy(jobs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_request_stops_at_the_limit_and_names_the_dearest_expression),
        cmocka_unit_test(every_request_fails_as_cancelled_and_works_under_another_budget),
        cmocka_unit_test(the_part_that_takes_the_work_is_named),
        cmocka_unit_test(memory_is_limited_too),
        cmocka_unit_test(rainfall_that_cannot_end_in_time_is_refused_at_once),
        cmocka_unit_test(creating_a_world_is_limited_and_can_be_cancelled),
        cmocka_unit_test(a_request_is_not_refused_for_its_size),
        cmocka_unit_test(earth_with_small_regions_needs_a_small_part_of_the_usual_budget),
        cmocka_unit_test(work_that_is_stopped_at_any_point_leaves_the_caches_right),
        cmocka_unit_test(cancelling_a_maker_or_a_waiter_strands_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
