// What every test file includes: cmocka, and the headers that it expects before it.
#ifndef TERRANE_TESTS_TESTING_H
#define TERRANE_TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <terrane/terrane.h>

// Defines a test. List it with cmocka_unit_test in the file's main.
#define TEST(name) static void name(void **state __attribute__((unused)))

// Fails with a message unless the condition holds. Analysers can see that it does not return.
#define expect(condition, ...)                                                                     \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort()))

#define expect_near(actual, expected, tolerance)                                                   \
    expect(fabs((double)(actual) - (double)(expected)) <= (tolerance), "%s is %.9g, not %.9g",     \
           #actual, (double)(actual), (double)(expected))

#define expect_text(text, part) expect(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

// An allocator that counts, and fails its nth call.
struct test_allocator {
    trn_allocator allocator;
    _Atomic long calls, live;
    long failing_call; // from 1; 0 for none
};

void test_allocator_init(struct test_allocator *allocator, long failing_call);

#endif
