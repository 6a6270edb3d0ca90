#include "support/testing.h"

#include "base/memory.h"

TEST(work_that_repeats_stops_calling_the_allocator) {
    struct test_allocator counter;
    test_allocator_init(&counter, 0);
    struct arena arena = arena_make(&counter.allocator, 1000);
    long calls_when_warm = 0;
    for (int round = 0; round < 5; round++) {
        calls_when_warm = round == 2 ? counter.calls : calls_when_warm;
        struct arena_mark mark = arena_mark(&arena);
        for (size_t bytes = 1; bytes < 9000; bytes *= 3) {
            assert_non_null(arena_take_zeroed(&arena, bytes, 1));
        }
        arena_rewind(&arena, mark);
    }
    assert_int_equal(counter.calls, calls_when_warm);
    arena_destroy(&arena);
    assert_int_equal(counter.live, 0);
}

TEST(rewinding_keeps_what_came_before_the_mark) {
    struct arena arena = arena_make(&memory_default, 64);
    const char *kept = arena_copy_text(&arena, "granite", 5);
    struct arena_mark mark = arena_mark(&arena);
    arena_take_zeroed(&arena, 500, 1);
    arena_rewind(&arena, mark);
    assert_int_equal((uintptr_t)arena_take_zeroed(&arena, 4000, 1) % 64, 0);
    assert_string_equal(kept, "grani");
    arena_destroy(&arena);
}

TEST(a_size_that_overflows_is_refused) {
    struct arena arena = arena_make(&memory_default, 64);
    assert_null(arena_take(&arena, SIZE_MAX / 2 + 2, 2));
    assert_null(memory_allocate(&memory_default, SIZE_MAX / 8 + 2, 8));
}

TEST(an_older_callers_struct_is_padded_with_zeros) {
    struct options {
        size_t size, first, second;
    } ours, theirs = {2 * sizeof(size_t), 7, 9};
    assert_true(memory_copy_sized(&ours, sizeof ours, &theirs, "options", NULL));
    assert_true(ours.first == 7 && ours.second == 0);
    trn_error error;
    assert_false(memory_copy_sized(&ours, sizeof ours, &(struct options){0}, "options", &error));
    expect_text(error.message, "sizeof(options)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_that_repeats_stops_calling_the_allocator),
        cmocka_unit_test(rewinding_keeps_what_came_before_the_mark),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(an_older_callers_struct_is_padded_with_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
