// Mistakes in a recipe's trees, plants and structures, and in the models that it names.
#include "support/vox_writer.h"
#include "support/worlds.h"

#include <stdio.h>

// Three lines, so that each case begins on line 4.
#define HEAD                                                                                       \
    "terrane: 1\nfields: {height: 0}\n"                                                            \
    "blocks: {stone: {}, water: {class: liquid}, fern: {class: plant}, "                           \
    "kelp: {class: plant, liquid: water}}\n"
#define OAK "trees: {oak: {wood: stone, height: 9}}\n"

TEST(mistakes_in_kinds_name_their_place) {
    expect_refused(HEAD "trees: {oak: {wood: stome, height: 9}}\n" TEST_BIOME, 4, 21, "\"stone\"");
    expect_refused(HEAD "trees: {oak: {wood: water, height: 9}}\n" TEST_BIOME, 4, 21,
                   "solid or clear");
    expect_refused(HEAD "trees: {oak: {wood: stone, height: 900}}\n" TEST_BIOME, 4, 36, "128");
    expect_refused(HEAD "trees: {oak: {wood: stone, height: 9, widht: 1}}\n" TEST_BIOME, 4, 39,
                   "\"width\"");
    expect_refused(HEAD
                   "trees: {oak: {crown: tiers, wood: stone, height: 9, clump: 1}}\n" TEST_BIOME,
                   4, 53, "clump");
    expect_refused(HEAD "plants: {stone: {}}\n" TEST_BIOME, 4, 10, "class: plant");
    expect_refused(HEAD "plants: {kelp: {tip: fern}}\n" TEST_BIOME, 4, 22, "same `liquid`");
    expect_refused(HEAD "plants: {fern: {biomes: land}}\n" TEST_BIOME, 4, 17, "density");
    expect_refused(HEAD "structures: {hut: {model: builtin:great_tree, spacing: 20}}\n" TEST_BIOME,
                   4, 56, "at least");
    expect_refused(HEAD
                   "structures: {hut: {models: [{model: builtin:cabin, weight: 0}]}}\n" TEST_BIOME,
                   4, 28, "weight above 0");
}

TEST(mistakes_in_biomes_name_their_place) {
    expect_refused(HEAD OAK "biomes: {land: {ground: stone, trees: {kinds: oka, density: 1}}}\n", 5,
                   47, "\"oak\"");
    expect_refused(HEAD OAK "biomes: {land: {ground: stone, trees: {kinds: [], density: 1}}}\n", 5,
                   47, "at least one");
    expect_refused(HEAD OAK "biomes: {land: {ground: stone, plants: {fern: 1}}}\n", 5, 41, "fern");
    expect_refused(HEAD OAK "biomes: {land: {ground: stone, leaves: {stone: {fern: 0}}}}\n", 5, 48,
                   "weight above 0");
}

TEST(mistakes_in_colors_name_their_place) {
    static const char *const keys[] = {"0", "256", "9-3", "1.5", "3-", "green"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        char recipe[512];
        snprintf(recipe, sizeof recipe,
                 HEAD "trees: {t: {model: builtin:rocks, colors: {%s: stone}}}\n" TEST_BIOME,
                 keys[i]);
        expect_refused(recipe, 4, 44, "is not a colour");
    }
    expect_refused(HEAD "trees: {t: {model: builtin:rocks, colors: {123456: stone}}}\n" TEST_BIOME,
                   4, 44, "no colour 123456");
}

static void expect_model_refused(const struct vox_writer *writer, const char *cause) {
    trn_file file = vox_file(writer, "old pine.vox");
    trn_error error;
    assert_null(test_try_world(HEAD "trees: {t: {model: old pine.vox}}\n" TEST_BIOME,
                               (trn_world_options){.files = &file, .file_count = 1}, &error));
    assert_int_equal(error.status, TRN_BAD_RECIPE);
    expect_text(error.message, "test.yaml:4:20: old pine.vox: ");
    expect_text(error.message, cause);
}

TEST(a_bad_model_names_the_file_and_the_recipes_line) {
    expect_refused(HEAD "trees: {t: {model: gone.vox}}\n" TEST_BIOME, 4, 20, "gone.vox");
    expect_refused(HEAD "trees: {t: {model: builtin:cabbin}}\n" TEST_BIOME, 4, 20, "cabin");

    static struct vox_writer writer;
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, 1, &(struct vox_cell){0, 0, 0, 1}, 1);
    struct vox_writer *copy = memcpy(malloc(sizeof writer), &writer, sizeof writer);
    copy->count--;
    expect_model_refused(copy, "truncated");

    *copy = writer;
    vox_add_transform(copy, 0, "", 0, -1, "");
    expect_model_refused(copy, "cycle");

    *copy = writer;
    vox_add_transform(copy, 0, "_hidden=1", 1, -1, "");
    vox_add_shape(copy, 1, 0);
    expect_model_refused(copy, "no visible voxels");

    vox_add_group(&writer, 0, (int[]){1, 2}, 2);
    vox_add_transform(&writer, 1, "", 2, -1, "_t=0 0 600");
    vox_add_shape(&writer, 2, 0);
    expect_model_refused(&writer, "1 x 601 x 1 voxels, and the limit is 512");
    free(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_kinds_name_their_place),
        cmocka_unit_test(mistakes_in_biomes_name_their_place),
        cmocka_unit_test(mistakes_in_colors_name_their_place),
        cmocka_unit_test(a_bad_model_names_the_file_and_the_recipes_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
