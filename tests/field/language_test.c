// What expressions mean.
#include "field/fixture.h"

#include <stdio.h>

struct example {
    const char *text;
    float p, q;
    double expected;
};

// Each example runs twice: with inputs, and with their values as constants, which are folded.
// The bits agree, but for powers: a constant whole exponent is multiplied out.
static void check(const struct example *examples, size_t count) {
    for (const struct example *example = examples; example < examples + count; example++) {
        struct fixture running, folding;
        fixture_open(&running);
        float value = fixture_value(&running, example->text, (trn_position){7, -3, 11}, example->p,
                                    example->q);
        expect(fabs(value - example->expected) <= 2e-6 * fmax(fabs(example->expected), 1),
               "%s is %.9g, not %.9g", example->text, value, example->expected);

        fixture_open_bare(&folding, 1, SIMD_GENERIC);
        struct place place = {0};
        assert_true(field_define_constant(folding.graph, "p", place, example->p, NULL));
        assert_true(field_define_constant(folding.graph, "q", place, example->q, NULL));
        float folded = fixture_at(&folding, example->text, 7, -3, 11);
        expect(folded == value ||
                   (strstr(example->text, "^ q") && fabsf(folded / value - 1) < 2e-6f),
               "%s folds to %.9g, not %.9g", example->text, folded, value);
        fixture_close(&running);
        fixture_close(&folding);
    }
}

#define CHECK(...)                                                                                 \
    do {                                                                                           \
        const struct example examples[] = {__VA_ARGS__};                                           \
        check(examples, COUNT_OF(examples));                                                       \
    } while (0)

TEST(operators_bind_as_in_school) {
    CHECK({"p + q * 4", 2, 3, 14}, {"(p + q) * 4", 2, 3, 20}, {"p - q - 1", 2, 3, -2},
          {"p / q / 2", 12, 3, 2}, {"-p ^ 2", 3, 0, -9}, {"p ^ q ^ 2", 2, 3, 512},
          {"p ^ -1 * 3", 2, 0, 1.5}, {"p * -q + +1", 2, 3, -5}, {"p ** 3", -2, 0, -8},
          {"1 + p % q * 2", 7, 4, 7}, {"p % q", -1, 16, 15}, {"p % q", 5, -4, -3},
          {"x * 100 + y * 10 + z", 0, 0, 681}, {"relief + .5 + 1e2", 0, 0, 520.5});
}

TEST(conditions_give_one_or_zero) {
    CHECK({"p < q", 1, 1, 0}, {"p <= q", 1, 1, 1}, {"p > q", 2, 1, 1}, {"p >= q", 0, 1, 0},
          {"p == q", 1, 1, 1}, {"p != q", 1, 1, 0}, {"p and q", 0.2f, 7, 1}, {"p and q", -1, -1, 0},
          {"p or q", -1, 0.1f, 1}, {"not p", -3, 0, 1}, {"not p > 5 and q", 1, 1, 1},
          {"p or q and 0", 1, 0, 1}, {"1 < p < 3", 2, 0, 1}, {"1 < p < 3", 5, 0, 0},
          {"1 < p < 3", 0, 0, 0}, {"select(p, 4, q)", 0, 9, 9}, {"select(p > 1, 4, q)", 2, 9, 4});
}

TEST(arithmetic_agrees_with_the_c_library) {
    CHECK({"min(p, q, 4)", 6, 5, 4}, {"max(p)", 6, 0, 6}, {"average(p, q, 9)", 1, 2, 4},
          {"abs(p) + sign(q)", -2, -5, 1}, {"floor(p)", -0.5f, 0, -1}, {"ceil(p)", 1.1f, 0, 2},
          {"floor(p)", 3e11f, 0, 3e11}, {"round(p)", 2.5f, 0, 3}, {"round(p)", 0.49999997f, 0, 0},
          {"round(p)", -1.6f, 0, -2}, {"sqrt(p)", 2, 0, M_SQRT2}, {"p ^ q", 5, 1.3f, pow(5, 1.3)},
          {"pow(p, 0.5)", 9, 0, 3}, {"exp(p)", -1.7f, 0, exp(-1.7)}, {"log(p)", 300, 0, log(300)},
          {"sin(p)", 1, 0, sin(1)}, {"sin(p)", -4, 0, sin(-4)}, {"cos(p * pi)", 1, 0, -1},
          {"length(p, q, 12)", 3, 4, 13});
}

TEST(a_whole_power_may_have_a_negative_base) {
    CHECK({"p ^ q", -2, 3, -8}, {"p ^ q", -2, -2, 0.25}, {"p ^ q", 0, 0, 1}, {"p ^ q", 0, 2, 0});
}

TEST(shaping_functions_follow_their_descriptions) {
    CHECK({"clamp(p)", 3, 0, 1}, {"clamp(p, high=q, low=-2)", -7, 5, -2},
          {"mix(10, 20, p)", 0.25f, 0, 12.5}, {"mix(10, q, p)", 2, 20, 30},
          {"smoothstep(2, 6, p)", 3, 0, 0.15625}, {"smoothstep(6, 2, p)", 3, 0, 0.84375},
          {"smoothstep(q, q, p)", 3, 2, 1}, {"remap(p, -1, 1)", 0.5f, 0, 0.75},
          {"remap(p, 0, 10, 5, q)", 20, 3, 1}, {"terrace(p, 10, 0.5)", 23, 0, 20},
          {"terrace(p, 10, 0.5)", -2, 0, -4}, {"terrace(p, 10, q)", 29, 1, 20},
          {"terrace(p, 10, q)", 23, 0, 23}, {"smooth_min(p, q, 4)", 3, 3, 2},
          {"smooth_max(p, q, 4)", 3, 8, 8}, {"smooth_min(p, q, 0)", 3, 3, 3});
}

TEST(curves_pass_through_their_points_and_are_flat_beyond) {
    CHECK({"shelf(p)", -5, 0, -90}, {"shelf(p)", -0.1f, 0, -8}, {"shelf(p)", 0.15f, 0, 20},
          {"shelf(p)", 1e12f, 0, 40}, {"shelf(p, smooth=1)", 0, 0, 0},
          {"shelf(p, smooth=1)", 0.6f, 0, 40});
}

TEST(a_smooth_curve_has_no_corners_and_never_turns_back) {
    struct fixture fixture;
    fixture_open(&fixture);
    trn_grid line = {-1200, 0, 0, 2400, 1, 1, 1};
    const float *values = fixture_grid(&fixture, "shelf(x / 1000, smooth=1)", line);
    for (int i = 2; i < line.width; i++) {
        expect(values[i] >= values[i - 1] - 1e-5f, "falls at %d", i);
        expect_near(values[i] - 2 * values[i - 1] + values[i - 2], 0, 0.005);
    }
    fixture_close(&fixture);
}

TEST(undefined_arithmetic_has_defined_results) {
    CHECK({"p / q", 1, 0, 1e30}, {"p / -q", -1, 0, -1e30}, {"p / q", 0, 0, 0}, {"p % q", 5, 0, 0},
          {"sqrt(p)", -4, 0, 0}, {"p ^ q", -4, 0.3f, 0}, {"p ^ 9", 1e12f, 0, 1e30},
          {"p ^ 9 - p ^ 9", 1e12f, 0, 0}, {"exp(p)", 500, 0, 1e30}, {"(1 / p) * q", 0, 0, 0},
          {"sin(1 / p)", 0, 0, 0}, {"log(p)", -1, 0, -126 * M_LN2});
}

TEST(positions_can_be_moved_and_measured) {
    CHECK({"warp(x * 100 + y * 10 + z, p, q, 1)", 1, 2, 793},
          {"warp(warp(x + z, dx=z), dz=p)", 5, 0, 39}, {"warp(p, 100)", 3, 0, 3},
          {"slope(3 * x - 4 * z)", 0, 0, 5}, {"slope(x * x, over=p)", 2, 0, 16},
          {"distance(x=4, z=7)", 0, 0, 5}, {"radial(p, 4, 7)", 20, 0, 0.75},
          {"radial(p, 4, 7)", 2, 0, 0});
}

TEST(distances_are_exact_about_far_centres) {
    struct fixture fixture;
    fixture_open(&fixture);
    assert_true(fixture_at(&fixture, "distance(x=far, z=-1e12 - 4)", FAR + 4, 0, -FAR) == 5);
    assert_true(fixture_at(&fixture, "x - far", FAR + 4, 0, 0) == 3);
    assert_true(fixture_at(&fixture, "z + 1e12", 0, 0, -FAR - 9) == -9);
    fixture_close(&fixture);
}

TEST(pasted_signs_and_spaces_work) {
    CHECK({"p\u00a0\u00d7\u00a0q \u2212 1", 2, 3, 5}, {"p\u2264q", 2, 3, 1},
          {"\tmin(\r\n p,\r\n q,\r\n)\r\n", 2, 3, 2});
}

TEST(a_recipes_names_may_be_in_any_script_or_be_those_of_functions) {
    static const struct curve_point doubling[] = {{0, 0}, {10, 20}};
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_define(&fixture, "h\u00f6he_\u5c71", "slope + slope(x) + round(4) + pi");
    fixture_define(&fixture, "slope", "100");
    fixture_define(&fixture, "pi", "1000");
    assert_true(field_define_curve(fixture.graph, "round", (struct place){0}, doubling, 2, NULL));
    assert_true(fixture_at(&fixture, "h\u00f6he_\u5c71", 0, 0, 0) == 1109);
    fixture_close(&fixture);
}

TEST(random_is_one_number_spread_evenly_over_seeds) {
    int counts[4] = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct fixture fixture;
        fixture_open_with(&fixture, seed, SIMD_GENERIC);
        struct field_facts facts =
            field_facts(fixture.graph, fixture_compile(&fixture, "random(10, 14)"));
        expect(facts.is_constant && facts.low >= 10 && facts.low < 14, "seed %d", (int)seed);
        counts[(int)facts.low - 10]++;
        fixture_close(&fixture);
    }
    for (int i = 0; i < 4; i++) {
        assert_in_range(counts[i], 70, 130);
    }
}

static void expect_alike(const char *one, const char *other, double tolerance) {
    struct fixture fixture;
    fixture_open(&fixture);
    // 0 near the origin, but not to the compiler.
    fixture_define(&fixture, "nothing", "x > 1e9");
    fixture_define(&fixture, "first", "perlin(64, salt=s)");
    fixture_define(&fixture, "second", "(fbm(perlin, 64, 2, salt=s) * 1.5 - first) * 2");
    trn_grid grid = {-200, 0, -200, 40, 2, 40, 11};
    const float *a = fixture_grid(&fixture, one, grid), *b = fixture_grid(&fixture, other, grid);
    for (size_t i = 0; i < grid_size(grid); i++) {
        expect(fabsf(a[i] - b[i]) <= tolerance, "%s is %g, but %s is %g", one, a[i], other, b[i]);
    }
    fixture_close(&fixture);
}

TEST(fractals_follow_their_formulas) {
    expect_alike("fbm(perlin, 64, 1, amplitude=-3, salt=s)", "-3 * first", 1e-5);
    expect_alike("fbm(perlin, 64, 2, 0.25, salt=s)", "(first + second / 4) / 1.25", 1e-5);
    expect_alike("fbm(perlin, 64, 1.5, salt=s)", "(first + second / 4) / 1.25", 1e-5);
    expect_alike("billow(perlin, 64, 2, salt=s)", "(abs(first) + abs(second) / 2) / 0.75 - 1",
                 1e-5);
    expect_alike("ridged(perlin, 64, 2, salt=s)",
                 "((1 - abs(first))^2 + (1 - abs(second))^2 * clamp(2 * (1 - abs(first))^2) / 2)"
                 " / 1.5",
                 1e-5);
    expect_alike("fbm(cellular, 64, 1, salt=s)", "2 * cellular(64, salt=s) - 1", 1e-5);
}

TEST(a_lacunarity_of_zero_makes_later_octaves_level) {
    expect_alike("slope(fbm(perlin, 64, 3, lacunarity=0, salt=s))", "slope(first) / 1.75", 1e-5);
    expect_alike("slope(fbm(perlin, 64, 3, lacunarity=0, salt=s, center_x=0))",
                 "slope(first) / 1.75", 1e-5);
}

TEST(fields_drive_fractals_as_numbers_do) {
    expect_alike("fbm(value3, 90, 3.5 + nothing, 0.4 + nothing, amplitude=2 + nothing)",
                 "fbm(value3, 90, 3.5, 0.4, amplitude=2)", 1e-5);
    expect_alike("ridged(simplex, 90 + nothing, 3, lacunarity=1.7 + nothing, center_z=0)",
                 "ridged(simplex, 90, 3, lacunarity=1.7)", 1e-4);
    expect_alike("perlin(1 / (nothing - 1 / 64), salt=s, center_x=0)", "first", 1e-5);
}

TEST(a_varying_wavelength_sets_the_scale_far_from_the_origin) {
    struct fixture fixture;
    fixture_open(&fixture);
    double slopes[2] = {0};
    for (int side = 0; side < 2; side++) {
        trn_grid grid = {side ? FAR : -FAR, 0, 0, 100, 1, 100, 101};
        const float *values = fixture_grid(&fixture, "slope(perlin(select(x, 40, 320)))", grid);
        for (size_t i = 0; i < grid_size(grid); i++) {
            slopes[side] += values[i];
        }
    }
    expect_near(slopes[1] / slopes[0], 8, 0.5);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_school),
        cmocka_unit_test(conditions_give_one_or_zero),
        cmocka_unit_test(arithmetic_agrees_with_the_c_library),
        cmocka_unit_test(a_whole_power_may_have_a_negative_base),
        cmocka_unit_test(shaping_functions_follow_their_descriptions),
        cmocka_unit_test(curves_pass_through_their_points_and_are_flat_beyond),
        cmocka_unit_test(a_smooth_curve_has_no_corners_and_never_turns_back),
        cmocka_unit_test(undefined_arithmetic_has_defined_results),
        cmocka_unit_test(positions_can_be_moved_and_measured),
        cmocka_unit_test(distances_are_exact_about_far_centres),
        cmocka_unit_test(pasted_signs_and_spaces_work),
        cmocka_unit_test(a_recipes_names_may_be_in_any_script_or_be_those_of_functions),
        cmocka_unit_test(random_is_one_number_spread_evenly_over_seeds),
        cmocka_unit_test(fractals_follow_their_formulas),
        cmocka_unit_test(a_lacunarity_of_zero_makes_later_octaves_level),
        cmocka_unit_test(fields_drive_fractals_as_numbers_do),
        cmocka_unit_test(a_varying_wavelength_sets_the_scale_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
