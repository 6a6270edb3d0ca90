// What a host draws and saves through terrane/output.h.
#include "io/world_file_support.h"

#include <spng.h>
#include <terrane/output.h>
#include <utf8proc.h>

enum { SIDE = 256 };

// Draws on a clear picture, and sums the alpha of the columns from `left` up to `right`.
static long ink_between(const char *text, int height, int left, int right) {
    static trn_color pixels[SIDE * SIDE];
    memset(pixels, 0, sizeof pixels);
    trn_picture_text(&(trn_picture){SIDE, SIDE, pixels}, 0, 0, height, (trn_color){.alpha = 255},
                     text);
    long ink = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        ink += i % SIDE >= left && i % SIDE < right ? pixels[i].alpha : 0;
    }
    return ink;
}

TEST(each_character_has_a_cell_half_as_wide_as_the_line_is_tall) {
    assert_int_equal(trn_picture_text(NULL, 0, 0, 14, (trn_color){0}, "e\u0301 \u0416\xff"), 28);
    assert_int_equal(ink_between(" H ", 20, 0, 10), 0);
    assert_true(ink_between(" H ", 20, 10, 20) > 0);
    assert_int_equal(ink_between(" H ", 20, 20, SIDE), 0);
    assert_true(ink_between("e\u0301", 20, 0, 10) > ink_between("e", 20, 0, 10));
    assert_true(ink_between("\xff", 20, 0, 10) > 0);
}

TEST(the_most_intricate_characters_can_be_drawn_at_the_greatest_height) {
    trn_color pixels[32 * 32];
    const trn_picture corner = {32, 32, pixels};
    for (int32_t character = 0x21; character < 0x2800; character += character < 0x2500 ? 7 : 1) {
        uint8_t text[5] = {0};
        utf8proc_encode_char(character, text);
        memset(pixels, 0, sizeof pixels);
        assert_in_range(
            trn_picture_text(&corner, -16, -48, 128, (trn_color){.alpha = 255}, (char *)text), 0,
            64);
    }
    assert_true(ink_between("\u2592", 128, 0, SIDE) > 0); // a chequered shade
    assert_true(ink_between("\u2603", 128, 0, SIDE) > 0); // a snowman
}

static void expect_saved(const trn_picture *picture, int color_type) {
    assert_true(trn_picture_save("a.png", picture, NULL, NULL));
    FILE *file = fopen("a.png", "rb");
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    trn_color read[2];
    assert_int_equal(spng_set_png_file(decoder, file) || spng_get_ihdr(decoder, &header), 0);
    assert_int_equal(header.color_type, color_type);
    assert_int_equal(spng_decode_image(decoder, read, sizeof read, SPNG_FMT_RGBA8, 0), 0);
    assert_memory_equal(read, picture->pixels, sizeof read);
    spng_ctx_free(decoder);
    fclose(file);
}

TEST(a_saved_picture_has_alpha_only_if_it_needs_it) {
    trn_color pixels[] = {{1, 2, 3, 255}, {4, 5, 6, 255}};
    expect_saved(&(trn_picture){2, 1, pixels}, SPNG_COLOR_TYPE_TRUECOLOR);
    pixels[1].alpha = 7;
    expect_saved(&(trn_picture){1, 2, pixels}, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
    assert_false(trn_picture_save("a.png", &(trn_picture){0, 1, pixels}, NULL, NULL));
}

TEST(saving_never_replaces_a_world_file_or_the_recipe_in_use) {
    static const char recipe[] = "terrane: 1\nblocks: {stone: {}}\nfields: {height: 0}\n"
                                 "biomes: {land: {ground: stone}}\n";
    assert_true(trn_output_save("a.yaml", recipe, strlen(recipe), NULL, NULL));
    trn_world *world = trn_world_create(
        &(trn_world_options){sizeof(trn_world_options), .recipe_path = "a.yaml"}, NULL);
    assert_true(world && trn_world_file_create(PATH, world, NULL));
    trn_error error;
    assert_false(trn_output_save("./a.yaml", "", 0, world, &error));
    expect_text(error.message, "input");
    assert_false(trn_output_save(PATH, "", 0, NULL, &error));
    expect_text(error.message, "is a world");
    assert_true(trn_output_check("a.yaml", NULL, NULL));
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_character_has_a_cell_half_as_wide_as_the_line_is_tall),
        cmocka_unit_test(the_most_intricate_characters_can_be_drawn_at_the_greatest_height),
        IN_FOLDER(a_saved_picture_has_alpha_only_if_it_needs_it),
        IN_FOLDER(saving_never_replaces_a_world_file_or_the_recipe_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
