// Recipes as people save and type them give the same world.
#include "support/images.h"
#include "support/worlds.h"

#include <fenv.h>
#include <stdio.h>

#define FIELDS                                                                                     \
    "fields:\n  h\xc3\xb6he: 0.5 * size * perlin(wavelength=20.5)\n  height: h\xc3\xb6he + 3\n"
#define RECIPE "terrane: 1\nparams: {size: 17.5}\n" FIELDS TEST_BLOCKS TEST_BIOME

static uint64_t digest_of(const void *bytes, size_t byte_count) {
    trn_error error;
    trn_file file = {"saved.yaml", bytes, byte_count};
    trn_world *world = trn_world_create(
        &(trn_world_options){.size = sizeof(trn_world_options), .recipe = &file}, &error);
    expect(world, "%s", error.message);
    uint64_t digest = test_digest(world, (trn_box){-20, -10, -20, 40, 24, 40});
    trn_world_destroy(world);
    return digest;
}

static void expect_same_bytes(const void *bytes, size_t byte_count) {
    assert_true(digest_of(bytes, byte_count) == digest_of(RECIPE, strlen(RECIPE)));
}

static void expect_same(const char *text) {
    expect_same_bytes(text, strlen(text));
}

static size_t replace(char *result, const char *text, const char *old, const char *new_text) {
    size_t length = 0;
    while (*text) {
        bool matches = strncmp(text, old, strlen(old)) == 0;
        length += sprintf(result + length, "%.*s", matches ? (int)strlen(new_text) : 1,
                          matches ? new_text : text);
        text += matches ? strlen(old) : 1;
    }
    return length;
}

static void expect_same_with(const char *old, const char *new_text) {
    char text[1000];
    expect_same_bytes(text, replace(text, RECIPE, old, new_text));
}

TEST(the_digest_notices_a_real_change) {
    char text[1000];
    assert_true(digest_of(text, replace(text, RECIPE, "17.5", "17")) !=
                digest_of(RECIPE, strlen(RECIPE)));
}

TEST(line_ends_and_white_space_change_nothing) {
    expect_same_with("\n", "\r\n");
    expect_same_with("\n", "\r");
    expect_same_with("\n", "  \n\n");
    expect_same_with("\n  ", "\n\xc2\xa0\xc2\xa0");
    expect_same_with("height: ", "height:\t");
    expect_same("---\n" RECIPE "...\n");
    expect_same(RECIPE "---\n");
    expect_same_bytes(RECIPE, strlen(RECIPE) - 1);
}

static void expect_not_utf8(const void *bytes, size_t byte_count, int line) {
    trn_error error;
    trn_file file = {"saved.yaml", bytes, byte_count};
    assert_null(trn_world_create(
        &(trn_world_options){.size = sizeof(trn_world_options), .recipe = &file}, &error));
    assert_int_equal(error.line, line);
    expect_text(error.message, "save as UTF-8");
}

TEST(marked_encodings_change_nothing_and_others_are_refused) {
    expect_not_utf8("#\n\xf4\x90\x80\x80", 6, 2);
    expect_same("\xef\xbb\xbf" RECIPE);
    char latin1[1000];
    size_t length = replace(latin1, RECIPE, "\xc3\xb6", "\xf6");
    expect_not_utf8(latin1, length, 4);
    for (int big = 0; big < 2; big++) {
        unsigned char wide[2002] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
        for (size_t i = 0; i < length; i++) {
            wide[2 + 2 * i + big] = (unsigned char)latin1[i];
        }
        expect_same_bytes(wide, 2 + 2 * length);
        expect_not_utf8(wide + 2, 2 * length, 1);
        expect_not_utf8(wide, 2 + 2 * 12 + 1, 2);
    }
}

TEST(a_word_processors_quotes_and_signs_change_nothing) {
    expect_same_with("17.5", "“17.5”");
    expect_same_with("17.5", "„max(17.5, 0)“");
    expect_same_with("17.5", "‘min(17.5,\u00a020)’");
    expect_same_with("ground: stone", "“ground”: [‘stone’]");
    expect_same_with("17.5", "2 × 10 – 2.5");
}

TEST(curly_quotes_within_a_name_are_kept) {
    trn_world *world = test_world("terrane: 1\nfields: {height: 1}\n" TEST_BLOCKS
                                  "biomes:\n  Bob’s “big” rock-’n’-roll: {ground: stone}\n"
                                  "  ‘l’été’: {ground: stone}\n  \"a, “b” c\": {ground: stone}\n",
                                  1);
    assert_string_equal(trn_world_biome_info(world, 0)->name, "Bob’s “big” rock-’n’-roll");
    assert_string_equal(trn_world_biome_info(world, 1)->name, "l’été");
    assert_string_equal(trn_world_biome_info(world, 2)->name, "a, “b” c");
    trn_world_destroy(world);
}

// A noise takes its salt from its field's name, so the two forms must become the same bytes.
TEST(composed_and_decomposed_names_are_one_name) {
    static const char *const pairs[][2] = {{"h\u00f6he", "ho\u0308he"},
                                           {"\u0439\u043e\u0434", "\u0438\u0306\u043e\u0434"},
                                           {"\uc0b0", "\u1109\u1161\u11ab"},
                                           {"\u304c\u3051", "\u304b\u3099\u3051"},
                                           {"vi\u1ec7t", "vie\u0302\u0323t"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        char one[1000], other[1000];
        assert_true(digest_of(one, replace(one, RECIPE, "höhe", pairs[i][0])) ==
                    digest_of(other, replace(other, RECIPE, "höhe", pairs[i][1])));
    }
    expect_same_with("höhe + 3", "ho\u0308he + 3");
}

TEST(a_hosts_settings_and_files_may_be_named_in_either_form) {
    trn_file file = test_four_colors();
    file.name = "maps\\e\u0301.png";
    trn_setting setting = {"gro\u0308\u00dfe", 7};
    trn_world *world = test_world_with(
        "terrane: 1\nparams: {größe: 1}\nimages: {map: {file: maps/é.png}}\n"
        "fields: {height: größe}\n" TEST_BLOCKS TEST_BIOME,
        (trn_world_options){
            .files = &file, .file_count = 1, .settings = &setting, .setting_count = 1});
    assert_int_equal(test_column(world, 0, 0).y, 7);
    trn_world_destroy(world);
    free((void *)file.bytes);
}

TEST(other_spellings_of_a_value_change_nothing) {
    expect_same_with("17.5", "\"17.5\"");
    expect_same_with("17.5", "+1.75e1");
    expect_same_with("17.5", "35 / 2");
    expect_same_with("17.5", "{value: 17.5, min: 0, max: 20}");
    expect_same_with("ground: stone", "ground: [stone]");
    expect_same_with("{stone: {}, dirt: {}", "{stone: &plain {class: solid}, dirt: {<<: *plain}");
}

TEST(adding_and_reordering_fields_changes_no_noise) {
    expect_same_with("fields:\n", "fields:\n  other: simplex(wavelength=9)\n");
    expect_same_with(FIELDS, "fields:\n  height: h\xc3\xb6he + 3\n  h\xc3\xb6he: 0.5 * size * "
                             "perlin(wavelength=20.5)\n");
}

TEST(the_hosts_rounding_mode_changes_nothing_and_is_restored) {
    float heights[2][64];
    for (int pass = 0; pass < 2; pass++) {
        int mode = pass ? FE_UPWARD : FE_TONEAREST;
        fesetround(mode);
        trn_world *world = test_world(RECIPE, 1);
        assert_true(trn_world_field(world, "height", &(trn_grid){.width = 8, .depth = 8},
                                    heights[pass], NULL));
        assert_int_equal(fegetround(), mode);
        trn_world_destroy(world);
    }
    fesetround(FE_TONEAREST);
    assert_memory_equal(heights[0], heights[1], sizeof heights[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_digest_notices_a_real_change),
        cmocka_unit_test(line_ends_and_white_space_change_nothing),
        cmocka_unit_test(marked_encodings_change_nothing_and_others_are_refused),
        cmocka_unit_test(a_word_processors_quotes_and_signs_change_nothing),
        cmocka_unit_test(curly_quotes_within_a_name_are_kept),
        cmocka_unit_test(composed_and_decomposed_names_are_one_name),
        cmocka_unit_test(a_hosts_settings_and_files_may_be_named_in_either_form),
        cmocka_unit_test(other_spellings_of_a_value_change_nothing),
        cmocka_unit_test(adding_and_reordering_fields_changes_no_noise),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing_and_is_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
