// Mistakes get their place and their cause, and limits are refused.
#include "field/fixture.h"

#include <stdio.h>

static void expect_refusal(struct fixture *fixture, const char *text, int column,
                           const char *part) {
    field_id field;
    trn_error *error = &fixture->error;
    expect(!field_compile(fixture->graph, "test", source_of(text), &field, error), "%.60s compiles",
           text);
    assert_int_equal(error->status, TRN_BAD_RECIPE);
    expect_text(error->message, part);
    expect(!column || error->column == column, "not at column %d: %s", column, error->message);
}

static void expect_mistake(const char *text, int column, const char *part) {
    struct fixture fixture;
    fixture_open(&fixture);
    expect_refusal(&fixture, text, column, part);
    fixture_close(&fixture);
}

TEST(a_wrong_name_gets_the_nearest_right_one) {
    expect_mistake("2 * releif", 5, "unknown name \"releif\"; did you mean \"relief\"?");
    expect_mistake("X + 1", 1, "did you mean \"x\"?");
    expect_mistake("1 + simplx(40)", 5, "unknown function \"simplx\"; did you mean \"simplex\"?");
    expect_mistake("shelv(1)", 1, "did you mean \"shelf\"?");
    expect_mistake("fbm(perlin, 9, octave=3)", 16, "did you mean \"octaves\"?");
    expect_mistake("perlin(frequency=3)", 8, "did you mean \"wavelength\"?");
    expect_mistake("fbm(pearlin, 9)", 5, "did you mean \"perlin\"?");
    expect_mistake("cellular(9, returns=edges)", 21, "did you mean \"edge\"?");
}

TEST(a_name_of_the_wrong_kind_is_explained) {
    expect_mistake("shelf * 2", 1, "is a curve; call it as shelf(...)");
    expect_mistake("1 + perlin", 5, "is a function; call it as perlin(...)");
    expect_mistake("relief(2)", 1, "to multiply, write *");
    expect_mistake("fbm(perlin(9), 9)", 11, "write only the word \"perlin\"");
}

TEST(broken_syntax_is_placed) {
    expect_mistake("", 1, "the expression ends here");
    expect_mistake("1 +", 3, "the expression ends here");
    expect_mistake("2 * (1 + abs(3)", 5, "never closed");
    expect_mistake("abs(3", 4, "never closed");
    expect_mistake("1 + 2)", 6, "closes nothing");
    expect_mistake("2 x", 3, "expected an operator");
    expect_mistake("min(1 2)", 7, "a comma or an operator is missing");
    expect_mistake("min(1,, 2)", 7, "expected a number");
    expect_mistake("p = 1", 3, "write == to compare");
    expect_mistake("p && q", 3, "write \"and\"");
    expect_mistake("perlin(9, salt=\"a\")", 16, "no quotes");
    expect_mistake("\u2212\u2212 $", 4, "not \"$\"");
    expect_mistake("1 \x1b", 3, "control character 27");
    expect_mistake("1e31", 1, "limit of 1e30");
}

TEST(a_decimal_comma_is_recognised) {
    expect_mistake("p * 0,5", 6, "decimal point");
    expect_mistake("(1,000)", 3, "decimal point");
    expect_mistake("abs(0,5)", 6, "decimal point");
    expect_mistake("perlin(wavelength=0,5)", 20, "decimal point");
    expect_mistake("fbm(perlin, 9, persistence=0,5, octaves=2)", 29, "decimal point");
    expect_mistake("max(p, 0,5)", 9, "decimal point");
    expect_mistake("min(p * 0,5, q)", 10, "put a space after the comma");
    expect_mistake("max(p,0,5)", 8, "decimal point");
    expect_mistake("perlin(1,500)", 9, "nothing between thousands");
    expect_mistake("clamp(p, -1,5)", 12, "decimal point");
}

TEST(a_comma_that_cannot_be_within_a_number_parts_two_arguments) {
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_define(&fixture, "a1", "1");
    const char *const fives[] = {"mix(0,5,1)", "max(p, 0.5,5)", "max(p, a1,5)"};
    for (size_t i = 0; i < COUNT_OF(fives); i++) {
        expect_near(fixture_at(&fixture, fives[i], 0, 0, 0), 5, 0);
    }
    fixture_close(&fixture);
}

TEST(arguments_are_checked_against_the_table) {
    expect_mistake("1 + perlin()", 5, "perlin needs its argument \"wavelength\"");
    expect_mistake("min()", 1, "needs its argument");
    expect_mistake("abs(1, 2)", 8, "one argument too many; abs takes: value");
    expect_mistake("clamp(low=1, 2)", 14, "needs a name too");
    expect_mistake("perlin(9, wavelength=3)", 11, "wavelength is given twice");
    expect_mistake("perlin(-9)", 8, "wavelength is -9, but must be at least 0.01");
    expect_mistake("fbm(perlin, 9, 1e9)", 16, "must be at most 24");
    expect_mistake("perlin3(9, stretch=p)", 20, "must be the same everywhere");
    expect_mistake("perlin(9, salt=x + 1)", 16, "not a field");
    expect_mistake("fbm(perlin, 9, stretch=2)", 24, "for 3D noises");
    expect_mistake("fbm(perlin, 9, jitter=1)", 23, "for cellular noise");
}

TEST(a_mistake_is_placed_on_its_own_line_of_the_field_that_holds_it) {
    struct fixture fixture;
    fixture_open(&fixture);
    struct source_text folded = {"1 + oops", "1 +\n      oops\n", {"w.yaml", 12, 5}};
    assert_true(field_define(fixture.graph, "inner", folded.place, folded, NULL));
    expect_refusal(&fixture, "2 * inner", 7, "w.yaml:13:7: unknown name");
    fixture_close(&fixture);
}

TEST(a_cycle_prints_its_path) {
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_define(&fixture, "entry", "a");
    fixture_define(&fixture, "a", "b + 1");
    fixture_define(&fixture, "b", "abs(c)");
    fixture_define(&fixture, "c", "2 * a");
    fixture_define(&fixture, "self", "self");
    expect_refusal(&fixture, "entry", 5, "\"a\" depends on itself: a -> b -> c -> a");
    expect_refusal(&fixture, "self", 1, "self -> self");
    fixture_close(&fixture);
}

TEST(names_that_expressions_could_not_use_are_refused) {
    static const char *const cases[][2] = {
        {"sea-level", "only letters, digits and _"},
        {"2nd", "does not begin with a digit"},
        {"", "only letters"},
        {"y", "a meaning of its own"},
        {"or", "a meaning of its own"},
        {"shelf", "already defined on line 7"},
        {"p", "the engine supplies"},
    };
    struct fixture fixture;
    fixture_open(&fixture);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct source_text one = source_of("1");
        assert_false(field_define(fixture.graph, cases[i][0], one.place, one, &fixture.error));
        expect_text(fixture.error.message, cases[i][1]);
    }
    fixture_close(&fixture);
}

// `count` times `before`, then 1, then `count` times `after`.
static const char *nest(struct fixture *fixture, const char *before, const char *after, int count) {
    size_t length = strlen(before) + strlen(after);
    char *text = ARENA_NEW(&fixture->arena, char, (size_t)count *length + 2), *end = text;
    expect(text, "no memory");
    for (int i = 0; i <= 2 * count; i++) {
        end = stpcpy(end, i < count ? before : i == count ? "1" : after);
    }
    return text;
}

TEST(deep_nesting_is_refused_and_long_sums_are_not) {
    static const char *const nests[][2] = {{"(", ")"}, {"-", ""}, {"abs(", ")"}, {"1^", ""}};
    struct fixture fixture;
    fixture_open(&fixture);
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        fixture_compile(&fixture, nest(&fixture, nests[i][0], nests[i][1], 150));
        expect_refusal(&fixture, nest(&fixture, nests[i][0], nests[i][1], 100000), 0,
                       "limit of 200");
    }
    assert_true(fixture_at(&fixture, nest(&fixture, "x + ", "", 20000), 2, 0, 0) == 40001);
    fixture_close(&fixture);
}

// Defines f0 to f(count), each but the first from a pattern in which # is the one before.
static void define_chain(struct fixture *fixture, const char *first, const char *pattern,
                         int count) {
    for (int i = 0; i <= count; i++) {
        char name[16], text[200] = "";
        snprintf(name, sizeof name, "f%d", i);
        for (const char *at = i ? pattern : first; *at; at++) {
            size_t used = strlen(text);
            *at == '#' ? snprintf(text + used, sizeof text - used, "f%d", i - 1)
                       : snprintf(text + used, sizeof text - used, "%c", *at);
        }
        fixture_define(fixture, arena_copy_text(&fixture->arena, name, strlen(name)),
                       arena_copy_text(&fixture->arena, text, strlen(text)));
    }
}

TEST(shared_fields_are_compiled_once) {
    struct fixture fixture;
    fixture_open(&fixture);
    define_chain(&fixture, "x", "# + #", 80);
    assert_true(fixture_at(&fixture, "f80", 1, 0, 0) == 0x1p80f);
    fixture_close(&fixture);
}

TEST(a_field_may_rest_on_thousands_of_later_ones) {
    struct fixture fixture;
    fixture_open(&fixture);
    define_chain(&fixture, "x", "max(# + 1, 0)", 3000);
    assert_true(fixture_at(&fixture, "f3000", 5, 0, 0) == 3005);
    fixture_close(&fixture);
}

TEST(a_long_cycle_is_cut_short_in_its_message) {
    struct fixture fixture;
    fixture_open(&fixture);
    define_chain(&fixture, "f3000", "#", 3000);
    expect_refusal(&fixture, "f3000", 1, "depends on itself: f3000 -> f2999 -> ");
    expect_text(fixture.error.message, "... -> f3000");
    fixture_close(&fixture);
}

TEST(warps_that_multiply_are_refused) {
    struct fixture fixture;
    fixture_open(&fixture);
    define_chain(&fixture, "perlin(9)", "warp(#, 1) + warp(#, 2)", 60);
    expect_refusal(&fixture, "f60", 0, "limit of 100000 steps");
    fixture_close(&fixture);
}

static bool build_and_run(struct arena *arena, trn_error *error) {
    static const struct curve_point points[] = {{0, 0}, {1, 2}};
    struct source_text text = source_of("c(warp(ridged(perlin, 9 + x % 30), simplex3(7))) + k");
    struct field_graph *graph = field_graph_create(arena, 1, SIMD_GENERIC);
    if (!graph) {
        return error_out_of_memory(error);
    }
    field_id field;
    if (!field_define_curve(graph, "c", text.place, points, 2, error) ||
        !field_define_constant(graph, "k", text.place, 3, error) ||
        !field_define(graph, "f", text.place, text, error) ||
        !field_named(graph, "f", text.place, &field, error)) {
        return false;
    }
    const struct field_program *program =
        field_program_create(graph, (struct field_plan){&field, 1, NULL, 0}, arena);
    float values[64], *output = values;
    struct field_arrays arrays = {.outputs = &output};
    return (program && field_run_grid(program, &(trn_grid){0, 0, 0, 4, 4, 4, 1}, arrays, arena)) ||
           error_out_of_memory(error);
}

TEST(any_allocation_may_fail) {
    for (long failing = 1;; failing++) {
        struct test_allocator allocator;
        test_allocator_init(&allocator, failing);
        struct arena arena = arena_make(&allocator.allocator, 16);
        trn_error error = {0};
        bool succeeded = build_and_run(&arena, &error);
        arena_destroy(&arena);
        assert_int_equal(allocator.live, 0);
        if (allocator.calls < failing) {
            assert_true(succeeded && failing > 10);
            break;
        }
        assert_false(succeeded);
        assert_int_equal(error.status, TRN_OUT_OF_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_name_gets_the_nearest_right_one),
        cmocka_unit_test(a_name_of_the_wrong_kind_is_explained),
        cmocka_unit_test(broken_syntax_is_placed),
        cmocka_unit_test(a_decimal_comma_is_recognised),
        cmocka_unit_test(a_comma_that_cannot_be_within_a_number_parts_two_arguments),
        cmocka_unit_test(arguments_are_checked_against_the_table),
        cmocka_unit_test(a_mistake_is_placed_on_its_own_line_of_the_field_that_holds_it),
        cmocka_unit_test(a_cycle_prints_its_path),
        cmocka_unit_test(names_that_expressions_could_not_use_are_refused),
        cmocka_unit_test(deep_nesting_is_refused_and_long_sums_are_not),
        cmocka_unit_test(shared_fields_are_compiled_once),
        cmocka_unit_test(a_field_may_rest_on_thousands_of_later_ones),
        cmocka_unit_test(a_long_cycle_is_cut_short_in_its_message),
        cmocka_unit_test(warps_that_multiply_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
