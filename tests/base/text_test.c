#include "support/testing.h"

#include "base/text.h"

TEST(numbers_match_the_c_library) {
    const char *texts[] = {"0",    "12",     ".5",     "0.1",     "3.14159",
                           "1e-3", "2.5E+7", "14000.", "0.000123"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double value;
        assert_int_equal(text_read_number(texts[i], &value), strlen(texts[i]));
        expect(value == strtod(texts[i], NULL), "%s gave %.17g", texts[i], value);
    }
}

TEST(a_number_ends_where_its_digits_do) {
    double value;
    assert_int_equal(text_read_number("2east", &value), 1);
    assert_int_equal(text_read_number("0,5", &value), 1);
    assert_int_equal(text_read_number("1.2.3", &value), 3);
    assert_int_equal(text_read_number(".", &value), 0);
}

TEST(seeds_keep_all_64_bits_signed_or_not) {
    assert_true(trn_seed_from_text("0") == 0);
    assert_true(trn_seed_from_text("4294967297") == UINT64_C(4294967297));
    assert_true(trn_seed_from_text("-1") == UINT64_MAX);
    assert_true(trn_seed_from_text("18446744073709551615") == UINT64_MAX);
    assert_true(trn_seed_from_text("-9223372036854775808") == UINT64_C(1) << 63);
}

TEST(other_text_is_hashed_rather_than_cut) {
    const char *texts[] = {"0", "", "-", "12", "12a", "glacier", "Glacier", "18446744073709551616"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        for (size_t k = 0; k < i; k++) {
            assert_true(trn_seed_from_text(texts[i]) != trn_seed_from_text(texts[k]));
        }
    }
}

TEST(the_nearest_name_is_suggested) {
    const char *names[] = {"octaves", "wavelength", "amplitude"};
    struct suggestion suggestion;
    assert_int_equal(text_find_name("amplitude", names, 3, sizeof *names, &suggestion), 2);
    assert_int_equal(text_find_name("Wavelenght", names, 3, sizeof *names, &suggestion), -1);
    assert_string_equal(suggestion.hint, "; did you mean \"wavelength\"?");
}

TEST(a_place_is_found_in_folded_text_and_counts_characters) {
    struct source_text source = {"é + oops", ">\n  é\n    + oops\n", {"f", 3, 9}};
    struct place place = source_locate(&source, strlen("é + "));
    assert_int_equal(place.line, 5);
    assert_int_equal(place.column, 7);
    source = (struct source_text){"é + oops", "\"é + oops\"", {"f", 1, 10}};
    assert_int_equal(source_locate(&source, strlen("é + ")).column, 15);
}

TEST(a_long_message_is_cut_between_characters) {
    char name[3001] = "x";
    for (int i = 0; i < 1400; i++) {
        memcpy(name + 1 + 2 * i, "é", 3);
    }
    for (int skip = 0; skip < 2; skip++) {
        trn_error error;
        error_write(&error, TRN_NOT_FOUND, "%s", name + skip);
        assert_string_equal(error.message + strlen(error.message) - 2, "é");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_match_the_c_library),
        cmocka_unit_test(a_number_ends_where_its_digits_do),
        cmocka_unit_test(seeds_keep_all_64_bits_signed_or_not),
        cmocka_unit_test(other_text_is_hashed_rather_than_cut),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(a_place_is_found_in_folded_text_and_counts_characters),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
