#include "support/testing.h"

#include "base/coordinates.h"

TEST(sines_match_the_c_library) {
    for (int i = -2000; i <= 2000; i++) {
        float turns = (float)i * 0.00173f;
        expect_near(sin_turns(turns), sin(turns * 2 * M_PI), 1e-6);
        expect_near(cos_turns(turns), cos(turns * 2 * M_PI), 1e-6);
    }
}

TEST(powers_and_logarithms_match_the_c_library) {
    for (int i = 1; i <= 2000; i++) {
        float value = (float)i * 0.0173f;
        expect_near(exp2_float(value - 17) / exp2((double)(value - 17)), 1, 1e-6);
        expect_near(log2_float(value), log2((double)value), 1e-6);
        expect_near(power(value, 1.7f) / pow((double)value, (double)1.7f), 1, 3e-6);
    }
    assert_true(power(0, 2) == 0 && power(-3, 2) == 0);
}

TEST(negative_coordinates_round_down) {
    const int cases[][3] = {{0, 0, 0},    {31, 0, 31},  {32, 1, 0},
                            {-1, -1, 31}, {-32, -1, 0}, {-33, -2, 31}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(chunk_of(cases[i][0]) == cases[i][1]);
        assert_true(floor_divide(cases[i][0], 32) == cases[i][1]);
        assert_int_equal(within_chunk(cases[i][0]), cases[i][2]);
        assert_int_equal(floor_modulo(cases[i][0], 32), cases[i][2]);
    }
    assert_true(floor_to_int(-0.25f) == -1 && floor_to_int(-2) == -2 && floor_to_int(1.75f) == 1);
}

TEST(a_box_beyond_the_limits_is_refused_with_the_limit) {
    trn_error error;
    const int64_t edge = INT64_C(1) << 40;
    assert_true(trn_box_check(&(trn_box){edge - 1, -32768, -edge, 1, 65536, 1}, &error));
    assert_false(trn_box_check(&(trn_box){edge - 1, 0, 0, 2, 1, 1}, &error));
    expect_text(error.message, "x is limited to -1099511627776..1099511627775");
    assert_false(trn_box_check(&(trn_box){0, 1, 0, 1, INT64_MAX, 1}, &error));
    expect_text(error.message, "y is limited to -32768..32767");
    assert_false(trn_box_check(&(trn_box){0, 0, 0, 1, 1, 0}, &error));
    expect_text(error.message, "the size along z is 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_match_the_c_library),
        cmocka_unit_test(powers_and_logarithms_match_the_c_library),
        cmocka_unit_test(negative_coordinates_round_down),
        cmocka_unit_test(a_box_beyond_the_limits_is_refused_with_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
