#include "support/job_queue.h"

#include "base/cache.h"
#include "base/jobs.h"

enum { STEPS = 300 };

struct tally {
    struct jobs *jobs;
    struct cache *cache;
    _Atomic int runs[STEPS];
    _Atomic int made;
};

static bool count_step(void *context, size_t index, struct arena *scratch) {
    ((struct tally *)context)->runs[index]++;
    return arena_take(scratch, 100, 1);
}

static bool nested_step(void *context, size_t index, struct arena *scratch) {
    (void)index, (void)scratch;
    return jobs_for(((struct tally *)context)->jobs, STEPS, count_step, context);
}

TEST(nested_loops_run_every_step_once_on_any_number_of_threads) {
    const int thread_counts[] = {TRN_NO_THREADS, 1, 2, 7};
    for (int i = 0; i < 4; i++) {
        struct tally tally = {.jobs = jobs_create(&memory_default, thread_counts[i], NULL)};
        assert_true(jobs_for(tally.jobs, 9, nested_step, &tally));
        jobs_destroy(tally.jobs);
        for (int step = 0; step < STEPS; step++) {
            assert_int_equal(tally.runs[step], 9);
        }
    }
}

static bool failing_step(void *context, size_t index, struct arena *scratch) {
    return count_step(context, index, scratch) && index != 10;
}

TEST(a_failed_step_ends_its_loop) {
    struct jobs *jobs = jobs_create(&memory_default, 1, NULL);
    struct tally tally = {0};
    assert_false(jobs_for(jobs, STEPS, failing_step, &tally));
    assert_true(tally.runs[10] == 1 && tally.runs[11] == 0);
    jobs_destroy(jobs);
}

TEST(a_loop_does_not_wait_for_a_host_that_is_busy) {
    struct job_queue host;
    job_queue_init(&host);
    struct jobs *jobs = jobs_create(&memory_default, 4, &host.system);
    struct tally tally = {0};
    assert_true(jobs_for(jobs, STEPS, count_step, &tally));
    assert_int_equal(job_queue_run_all(&host), 3);
    jobs_destroy(jobs);
    assert_int_equal(tally.runs[STEPS - 1], 1);
}

enum { VALUE_BYTES = 10000 };

static const void *make_square(void *context, trn_position key, struct arena *storage) {
    ((struct tally *)context)->made++;
    int64_t *value = key.y ? NULL : arena_take(storage, VALUE_BYTES, 1);
    if (value) {
        *value = key.x * key.x;
    }
    return value;
}

static bool read_square(void *context, size_t index, struct arena *scratch) {
    (void)scratch;
    int64_t x = (int64_t)index / 30 - 5;
    struct cache_hold hold = cache_get(((struct tally *)context)->cache, (trn_position){.x = x},
                                       context, &(struct arena){0});
    bool is_right = hold.value && *(const int64_t *)hold.value == x * x;
    cache_release(hold);
    return is_right;
}

TEST(threads_that_want_one_value_make_it_once) {
    struct jobs *jobs = jobs_create(&memory_default, 6, NULL);
    struct tally tally = {.cache = cache_create(&memory_default, 1 << 20, make_square)};
    assert_true(jobs_for(jobs, STEPS, read_square, &tally));
    assert_int_equal(tally.made, STEPS / 30);
    jobs_destroy(jobs);
    cache_destroy(tally.cache);
}

static bool is_cached(struct cache *cache, int64_t x) {
    struct cache_hold hold = cache_peek(cache, (trn_position){.x = x});
    cache_release(hold);
    return hold.value;
}

TEST(a_full_cache_drops_the_least_recently_used_and_never_a_held_value) {
    struct test_allocator counter;
    test_allocator_init(&counter, 0);
    struct tally tally = {0};
    struct cache *cache = cache_create(&counter.allocator, VALUE_BYTES * 7 / 2, make_square);
    struct cache_hold held = cache_get(cache, (trn_position){.x = 1}, &tally, &(struct arena){0});
    const int uses[] = {2, 3, 2, 4};
    for (int i = 0; i < 4; i++) {
        cache_release(cache_get(cache, (trn_position){.x = uses[i]}, &tally, &(struct arena){0}));
    }
    assert_true(is_cached(cache, 1) && is_cached(cache, 2) && is_cached(cache, 4));
    assert_false(is_cached(cache, 3));
    assert_null(cache_get(cache, (trn_position){.y = 1}, &tally, &(struct arena){0}).value);
    cache_release(held);
    cache_destroy(cache);
    assert_int_equal(counter.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_every_step_once_on_any_number_of_threads),
        cmocka_unit_test(a_failed_step_ends_its_loop),
        cmocka_unit_test(a_loop_does_not_wait_for_a_host_that_is_busy),
        cmocka_unit_test(threads_that_want_one_value_make_it_once),
        cmocka_unit_test(a_full_cache_drops_the_least_recently_used_and_never_a_held_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
