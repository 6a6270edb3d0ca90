// Released values that programs compile in, and that no library's description holds.
#include "support/testing.h"

TEST(macros_keep_their_values) {
    assert_int_equal(TRN_HORIZONTAL_LIMIT, INT64_C(1099511627776));
    assert_int_equal(TRN_VERTICAL_LIMIT, 32768);
    assert_int_equal(TRN_CHUNK_SIZE, 32);
    assert_int_equal(TRN_TINT_SAMPLES, 5);
    assert_int_equal(TRN_FACE_COUNT, 6);
    assert_int_equal(TRN_PASS_COUNT, 3);
    assert_int_equal(TRN_NO_THREADS, -1);
    assert_int_equal(TRN_NO_HORIZON, -1);
}

TEST(faces_keep_their_order) {
    const trn_face faces[] = {TRN_FACE_NEGATIVE_X, TRN_FACE_POSITIVE_X, TRN_FACE_NEGATIVE_Y,
                              TRN_FACE_POSITIVE_Y, TRN_FACE_NEGATIVE_Z, TRN_FACE_POSITIVE_Z};
    for (int i = 0; i < TRN_FACE_COUNT; i++) {
        assert_int_equal(faces[i], i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(macros_keep_their_values),
                                       cmocka_unit_test(faces_keep_their_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
