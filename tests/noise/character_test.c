// What noise is like: even everywhere, smooth across anchors, and ruled by its seed and its salt.
#include "field/fixture.h"

#include <stdio.h>

static const char *const kinds[] = {"simplex",  "perlin",  "value",  "cellular",
                                    "simplex3", "perlin3", "value3", "cellular3"};

struct text {
    char text[120];
};

static struct text call_of(const char *kind, const char *arguments) {
    struct text call;
    snprintf(call.text, sizeof call.text, "%s(%s)", kind, arguments);
    return call;
}

struct statistics {
    double mean, deviation;
};

static struct statistics statistics_of(const float *values, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    double mean = sum / (double)count;
    return (struct statistics){mean, sqrt(squares / (double)count - mean * mean)};
}

static double correlation(const float *a, const float *b, size_t count) {
    struct statistics of_a = statistics_of(a, count), of_b = statistics_of(b, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (a[i] - of_a.mean) * (b[i] - of_b.mean);
    }
    return sum / (double)count / (of_a.deviation * of_b.deviation);
}

// The mean step from one sample of a row to the next.
static double roughness(struct fixture *fixture, const char *text, trn_grid grid) {
    const float *values = fixture_grid(fixture, text, grid);
    double sum = 0;
    for (size_t i = 1; i < grid_size(grid); i++) {
        sum += i % (size_t)grid.width ? fabsf(values[i] - values[i - 1]) : 0;
    }
    return sum / (double)grid_size(grid);
}

TEST(all_four_quadrants_and_the_far_corners_are_alike) {
    static const int64_t corners[][2] = {{-3000, 0}, {0, -3000},  {-3000, -3000},
                                         {FAR, FAR}, {-FAR, FAR}, {FAR, -FAR}};
    struct fixture fixture;
    fixture_open(&fixture);
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        struct text call = call_of(kinds[k], "10");
        trn_grid wide = {0, 5, 0, 160, 1, 160, 17}, close = {0, 5, 0, 3000, 1, 30, 1};
        struct statistics home = statistics_of(fixture_grid(&fixture, call.text, wide), 25600);
        double home_roughness = roughness(&fixture, call.text, close);
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            close.x = wide.x = corners[i][0];
            close.z = wide.z = corners[i][1];
            struct statistics away = statistics_of(fixture_grid(&fixture, call.text, wide), 25600);
            expect_near(away.mean, home.mean, 0.02);
            expect_near(away.deviation / home.deviation, 1, 0.03);
            expect_near(roughness(&fixture, call.text, close) / home_roughness, 1, 0.1);
        }
    }
    fixture_close(&fixture);
}

// A warp reaches across the border with the first anchor, so it must agree with the next one.
TEST(neighbouring_anchors_agree) {
    static const int64_t borders[] = {2048, -2048, FAR + 2048, -FAR - 2048};
    struct fixture fixture;
    fixture_open(&fixture);
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        struct text plain = call_of(kinds[k], "23.7");
        char warped[160];
        snprintf(warped, sizeof warped, "warp(%s, 5, 6, 7)", plain.text);
        for (size_t i = 0; i < COUNT_OF(borders); i++) {
            int64_t at = borders[i];
            expect_near(fixture_at(&fixture, warped, at - 1, 2047, -at - 1),
                        fixture_at(&fixture, plain.text, at + 4, 2054, -at + 5), 2e-4);
        }
    }
    fixture_close(&fixture);
}

TEST(noise_has_no_steps) {
    static const char *const fields[] = {
        "simplex(100)",
        "simplex3(100)",
        "perlin(100)",
        "perlin3(100)",
        "value3(100)",
        "cellular(100, returns=second)",
        "cellular3(100, returns=edge)",
        "perlin(wavelength=400 + 300 * simplex(3000))",
    };
    struct fixture fixture;
    fixture_open(&fixture);
    for (size_t k = 0; k < COUNT_OF(fields); k++) {
        trn_grid line = {FAR, 3, 77, 100000, 1, 1, 1};
        const float *values = fixture_grid(&fixture, fields[k], line);
        for (int i = 1; i < line.width; i++) {
            expect(fabsf(values[i] - values[i - 1]) < 0.1f, "%s steps at %d", fields[k], i);
        }
    }
    fixture_close(&fixture);
}

// Chance alone gives correlations of about 0.004 here.
static void expect_unrelated_samples(struct fixture *fixture, const char *text, int step) {
    const float *values = fixture_grid(fixture, text, (trn_grid){0, 0, 0, 256, 1, 264, step});
    for (int lag = 1; lag < 25; lag++) {
        expect_near(correlation(values, values + lag % 5 + lag / 5 * 256, 65536), 0, 0.02);
    }
}

TEST(lattice_points_are_unrelated_to_their_neighbours) {
    struct fixture fixture;
    fixture_open(&fixture);
    expect_unrelated_samples(&fixture, "scatter()", 1);
    expect_unrelated_samples(&fixture, "scatter3()", 1);
    expect_unrelated_samples(&fixture, "cellular(1, returns=value, jitter=0)", 1);
    // These blend each lattice point with the next, so their samples lie two apart.
    expect_unrelated_samples(&fixture, "value(1)", 2);
    expect_unrelated_samples(&fixture, "perlin3(1)", 2);
    fixture_close(&fixture);
}

TEST(every_bit_of_the_seed_matters_even_at_the_origin) {
    float values[65][COUNT_OF(kinds)];
    for (int bit = 0; bit <= 64; bit++) {
        struct fixture fixture;
        fixture_open_with(&fixture, bit < 64 ? UINT64_C(1) << bit : 0, SIMD_GENERIC);
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            values[bit][k] = fixture_at(&fixture, call_of(kinds[k], "64, salt=s").text, 0, 0, 0);
            for (int earlier = 0; earlier < bit; earlier++) {
                expect(values[bit][k] != values[earlier][k], "%s: bit %d", kinds[k], bit);
            }
        }
        fixture_close(&fixture);
    }
}

TEST(noises_differ_unless_they_share_a_salt) {
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_define(&fixture, "one", "perlin(5)");
    fixture_define(&fixture, "two", "perlin(5)");
    fixture_define(&fixture, "three", "value(9) * 0 + perlin(5, salt=shared)");
    trn_grid grid = {0, 0, 0, 128, 1, 128, 7};
    const float *one = fixture_grid(&fixture, "one", grid);
    expect_near(correlation(one, fixture_grid(&fixture, "two", grid), 16384), 0, 0.04);
    assert_int_equal(fixture_compile(&fixture, "three"),
                     fixture_compile(&fixture, "perlin(5, salt=shared)"));
    assert_int_equal(fixture_compile(&fixture, "perlin(5, salt=420)"),
                     fixture_compile(&fixture, "perlin(5, salt=(relief))"));
    assert_true(fixture_at(&fixture, "perlin(5) - perlin(5)", 1, 0, 2) != 0);
    assert_true(fixture_at(&fixture, "perlin(5, salt=1) - perlin(5, salt=2)", 1, 0, 2) != 0);
    fixture_close(&fixture);
}

TEST(a_field_is_the_same_whatever_else_the_recipe_holds) {
    struct fixture bare, full;
    fixture_open(&bare);
    fixture_open(&full);
    fixture_define(&full, "other", "simplex(40) + random()");
    fixture_compile(&full, "other");
    fixture_define(&bare, "hills", "simplex(40)");
    fixture_define(&full, "hills", "simplex(40)");
    assert_true(fixture_at(&bare, "hills", 5, 0, 6) == fixture_at(&full, "hills", 5, 0, 6));
    fixture_close(&bare);
    fixture_close(&full);
}

TEST(a_wavelength_is_the_distance_between_lattice_points) {
    struct fixture fixture;
    fixture_open(&fixture);
    const char *square = "cellular3(50, jitter=0, stretch=0.2)";
    float here = fixture_at(&fixture, square, 3, 4, 5);
    expect_near(fixture_at(&fixture, square, 53, 14, -45), here, 1e-4);
    assert_true(fabsf(fixture_at(&fixture, square, 3, 7, 5) - here) > 1e-3f);
    fixture_close(&fixture);
}

TEST(simplex_noise_is_as_rough_in_every_direction) {
    static const char *const differences[] = {
        "warp(simplex3(100, salt=s), dx=5) - simplex3(100, salt=s)",
        "warp(simplex3(100, salt=s), dx=3, dz=4) - simplex3(100, salt=s)",
        "warp(simplex3(100, salt=s), dy=5) - simplex3(100, salt=s)",
        "warp(simplex(100, salt=s), dx=5) - simplex(100, salt=s)",
        "warp(simplex(100, salt=s), dz=5) - simplex(100, salt=s)",
        "warp(simplex(100, salt=s), dx=3, dz=-4) - simplex(100, salt=s)",
    };
    struct fixture fixture;
    fixture_open(&fixture);
    double deviations[COUNT_OF(differences)];
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        trn_grid grid = {0, 0, 0, 80, 8, 80, 61};
        deviations[i] =
            statistics_of(fixture_grid(&fixture, differences[i], grid), 51200).deviation;
        expect_near(deviations[i] / deviations[i / 3 * 3], 1, 0.05);
    }
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_four_quadrants_and_the_far_corners_are_alike),
        cmocka_unit_test(neighbouring_anchors_agree),
        cmocka_unit_test(noise_has_no_steps),
        cmocka_unit_test(lattice_points_are_unrelated_to_their_neighbours),
        cmocka_unit_test(every_bit_of_the_seed_matters_even_at_the_origin),
        cmocka_unit_test(noises_differ_unless_they_share_a_salt),
        cmocka_unit_test(a_field_is_the_same_whatever_else_the_recipe_holds),
        cmocka_unit_test(a_wavelength_is_the_distance_between_lattice_points),
        cmocka_unit_test(simplex_noise_is_as_rough_in_every_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
