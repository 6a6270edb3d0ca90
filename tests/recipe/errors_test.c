// A wrong recipe gives the line, the column, the cause and the nearest valid name.
#include "support/worlds.h"

// Lines 1 to 3, and lines 1 to 6.
#define HEAD "terrane: 1\n" TEST_BLOCKS
#define VALID HEAD TEST_BIOME "fields:\n  height: 5\n"
// Lines 1 to 5, for a biome to follow on line 6.
#define BIOMES HEAD "fields: {height: 5, damp: 1}\nbiomes:\n"

TEST(unknown_keys_get_the_nearest_name) {
    expect_refused(VALID "covers: []\n", 7, 1,
                   "test.yaml:7:1: unknown key \"covers\"; did you mean \"cover\"?");
    expect_refused(VALID "param: {a: 1}\n", 7, 1, "did you mean \"params\"?");
    expect_refused(BIOMES "  a: {ground: stone, colour: ffffff}", 6, 22, "did you mean \"color\"?");
    expect_refused(BIOMES "  a: {grond: stone}", 6, 7, "did you mean \"ground\"?");
    expect_refused(HEAD TEST_BIOME "fields: {hieght: 5}", 5, 10, "did you mean \"height\"?");
}

TEST(unknown_names_get_the_nearest_name) {
    expect_refused(BIOMES "  a: {ground: [drit, stone]}", 6, 16,
                   "unknown block \"drit\"; did you mean \"dirt\"?");
    expect_refused(BIOMES "  a: {ground: stone, climate: {dmap: 1}}", 6, 32,
                   "did you mean \"damp\"?");
    expect_refused(VALID "  höhe: 1 + simplx(wavelength=9)\n", 7, 13, "did you mean \"simplex\"?");
    expect_refused(VALID "  a: >\n    1 +\n    2 * heigth\n", 9, 9, "did you mean \"height\"?");
}

TEST(missing_parts_are_named) {
    expect_refused("# To do: write it\n", 1, 1, "the recipe is empty");
    expect_refused("- terrane: 1\n", 1, 1, "this is not a recipe");
    expect_refused(HEAD TEST_BIOME, 1, 1, "needs the key \"fields\"");
    expect_refused(BIOMES "  marsh: {color: 556644}", 6, 3, "marsh needs the key \"ground\"");
    expect_refused("terrane: 3\n", 1, 10, "reads up to version 2");
}

TEST(a_duplicate_key_names_both_lines) {
    expect_refused(VALID "  height: 6\n", 7, 3, "duplicate key \"height\"; it is also on line 6");
}

TEST(cycles_are_refused) {
    trn_error error;
    assert_null(test_try_world(VALID "  a: b + 1\n  b: a\n", (trn_world_options){0}, &error));
    expect_text(error.message, "a -> b -> a");
    expect_refused(HEAD TEST_BIOME "fields:\n  height: 2 * slope\n", 6, 11,
                   "a cycle: height uses slope");
    expect_refused(BIOMES "  a: {ground: stone, climate: {damp: 1}, height: elevation}", 6, 50,
                   "a cycle");
}

TEST(wrong_types_say_what_was_wanted) {
    expect_refused(VALID "params: [1, 2]\n", 7, 9, "params needs keys with values");
    expect_refused(VALID "params: {a: [1]}\n", 7, 13, "a needs a number, not a list");
    expect_refused(VALID "params: {a: {value: 9, max: 5}}\n", 7, 21,
                   "value is 9, and must be from");
    expect_refused(VALID "trample_plants: maybe\n", 7, 17, "needs true or false");
    expect_refused(VALID "  temperature: y\n", 7, 16, "cannot use y");
    expect_refused(VALID "curves: {c: [[1, 0], [0, 1]]}\n", 7, 22, "inputs must rise");
    expect_refused(BIOMES "  a: {ground: water}", 6, 15, "\"water\" is neither");
    expect_refused(BIOMES "  a: {ground: [{dirt: 3}]}", 6, 15, "ends with the block that goes");
}

TEST(slips_of_yaml_name_their_cause) {
    expect_refused(VALID "\tother: 1\n", 7, 1, "a tab cannot indent a line");
    expect_refused(VALID "   other: 1\n", 7, 9, "check the line's indentation");
    expect_refused(VALID "params: {a: {value: 0,5}}\n", 7, 21, "a decimal point, not a comma");
    expect_refused(BIOMES "  a: {ground: stone, where: max(1, 2)}", 6, 29, "put quotes around");
    expect_refused(BIOMES "  a:\n    ground: stone\n    color: #aabbcc\n", 8, 11,
                   "leave the # out");
    expect_refused(VALID "---\nterrane: 1\n", 8, 1, "a second document");
}

TEST(a_decimal_comma_is_named_wherever_it_stands) {
    expect_refused(VALID "  a: 0,5\n", 7, 7, "decimal point");
    expect_refused(VALID "  a: 2 * x + 0,5\n", 7, 15, "decimal point");
    expect_refused(VALID "params:\n  a: 0,5\n", 8, 7, "decimal point");
    expect_refused(VALID "params: {a: \"0,5\"}\n", 7, 15, "decimal point");
    expect_refused(VALID "curves: {c: [[0, 0,5], [1, 1]]}\n", 7, 14, "decimal points");
    expect_refused(BIOMES "  a: {ground: [{dirt: 2,5}, stone]}", 6, 23, "decimal point");
    expect_refused(BIOMES "  a: {ground: stone, climate: {damp: [0,5, 1]}}", 6, 38,
                   "decimal points");
}

TEST(a_backslash_in_double_quotes_is_named) {
    expect_refused(VALID "images: {a: {file: \"maps\\hills.png\"}}\n", 7, 25, "a backslash");
    expect_refused(VALID "images: {a: {file: \"maps\\uplands.png\"}}\n", 7, 27, "a backslash");
    expect_refused(VALID "images: {a: {file: \"maps\\north.png\"}}\n", 7, 20, "a backslash");
    expect_refused(VALID "images: {a: {file: \"maps\\rocks.png\"}}\n", 7, 20, "a backslash");
}

TEST(places_are_right_with_any_line_ends) {
    expect_refused("terrane: 1\rfields:\r  height: >\r    1 +\r    wrong\r", 5, 5, "unknown name");
    expect_refused("terrane: 1\r\nfields:\r\n  height: >\r\n    1 +\r\n    wrong\r\n", 5, 5,
                   "unknown name");
    expect_refused("terrane: 1\rfields: \x01", 2, 9, "not a text file");
}

// Names reach terminals, in messages and in listings.
TEST(control_characters_are_refused_however_they_are_written) {
    expect_refused(BIOMES "  \"\\e[2J\": {ground: stone}", 6, 3, "a control character");
    expect_refused(BIOMES "  \"\\x9b2J\": {ground: stone}", 6, 3, "a control character");
    expect_refused(BIOMES "  \"a\\0\": {ground: stone}", 6, 3, "a control character");
    expect_refused(BIOMES "  a: {ground: \"\\a\"}", 6, 15, "a control character");
    expect_refused(BIOMES "  \"a\\nb\": {ground: stone}", 6, 3, "no tab or line break");
    expect_refused(BIOMES "  \x1b[2J: {ground: stone}", 6, 3, "control characters");
}

TEST(a_wrong_setting_or_preset_names_the_right_one) {
    trn_error error;
    trn_setting setting = {"magnitud", 3};
    trn_world_options options = {.settings = &setting, .setting_count = 1};
    assert_null(test_try_world("meadow", options, &error));
    expect_text(error.message, "did you mean \"magnitude\"?");
    setting = (trn_setting){"magnitude", NAN};
    assert_null(test_try_world("meadow", options, &error));
    expect_text(error.message, "must be from 1 to 100");
    assert_null(test_try_world("eath", (trn_world_options){0}, &error));
    expect_text(error.message, "did you mean \"earth\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_keys_get_the_nearest_name),
        cmocka_unit_test(unknown_names_get_the_nearest_name),
        cmocka_unit_test(missing_parts_are_named),
        cmocka_unit_test(a_duplicate_key_names_both_lines),
        cmocka_unit_test(cycles_are_refused),
        cmocka_unit_test(wrong_types_say_what_was_wanted),
        cmocka_unit_test(slips_of_yaml_name_their_cause),
        cmocka_unit_test(a_decimal_comma_is_named_wherever_it_stands),
        cmocka_unit_test(a_backslash_in_double_quotes_is_named),
        cmocka_unit_test(places_are_right_with_any_line_ends),
        cmocka_unit_test(control_characters_are_refused_however_they_are_written),
        cmocka_unit_test(a_wrong_setting_or_preset_names_the_right_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
