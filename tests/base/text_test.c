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

TEST(a_name_is_suggested_only_when_it_is_near) {
    const char *names[] = {"x", "sand", "stone", "oak_log"};
    assert_ptr_equal(trn_nearest_name("Snad", names, 4), names[1]);
    assert_ptr_equal(trn_nearest_name("stoen", names, 4), names[2]);
    assert_ptr_equal(trn_nearest_name("oak", names, 4), names[3]);
    assert_null(trn_nearest_name("glacier", names, 4));
    assert_null(trn_nearest_name("q", names, 4));
    assert_null(trn_nearest_name("sand", names, 0));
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
        cmocka_unit_test(a_name_is_suggested_only_when_it_is_near),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(a_place_is_found_in_folded_text_and_counts_characters),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
