// Textures from patterns and from PNG files, as a host sees them.
#include "base/limits.h"
#include "recipe/material.h"
#include "support/images.h"

#include <stdio.h>

enum { SIZE = 32, COUNT = SIZE * SIZE };

struct painted {
    trn_color pixels[COUNT];
    uint8_t tinted[COUNT];
};

// A world whose block 1, on line 3, has these keys. The recipe may name `file`.
static trn_world *world_with(const char *keys, const trn_file *file, trn_error *error) {
    char text[512];
    snprintf(text, sizeof text,
             "terrane: 1\nblocks:\n  it: {%s}\n  base: {color: 808080}\nfields: {height: 0}\n"
             "biomes: {land: {ground: base}}\n",
             keys);
    trn_file recipe = {"look.yaml", text, strlen(text)};
    trn_world_options options = {sizeof options, .recipe = &recipe, .files = file,
                                 .file_count = file != NULL, .threads = TRN_NO_THREADS};
    return trn_world_create(&options, error);
}

static struct painted paint(const char *keys, const trn_file *file, trn_facing facing, int size) {
    trn_error error;
    struct painted painted = {0};
    trn_world *world = world_with(keys, file, &error);
    expect(world &&
               trn_world_texture(world, 1, facing, size, painted.pixels, painted.tinted, &error),
           "%s", error.message);
    trn_world_destroy(world);
    return painted;
}

static void expect_refusal(const char *keys, const trn_file *file, const char *cause) {
    trn_error error;
    assert_null(world_with(keys, file, &error));
    expect_text(error.message, "look.yaml:3:");
    expect_text(error.message, cause);
}

static void expect_color(trn_color color, int red, int green, int blue, int alpha) {
    expect(color.red == red && color.green == green && color.blue == blue && color.alpha == alpha,
           "got %d %d %d %d, not %d %d %d %d", color.red, color.green, color.blue, color.alpha, red,
           green, blue, alpha);
}

TEST(every_pattern_averages_to_the_colour_that_maps_and_distant_terrain_show) {
#define AS_NAME(name, accent) #name,
    static const char *const names[] = {SURFACE_PATTERNS(AS_NAME) PLANT_PATTERNS(AS_NAME)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char keys[128];
        snprintf(keys, sizeof keys, "color: 808080, texture: {pattern: %s, accent: 808080}",
                 names[i]);
        struct painted painted = paint(keys, NULL, TRN_FACING_UP, SIZE);
        int sum = 0, covered = 0;
        for (int pixel = 0; pixel < COUNT; pixel++) {
            covered += painted.pixels[pixel].alpha > 0;
            sum += painted.pixels[pixel].alpha ? painted.pixels[pixel].green : 0;
        }
        expect(covered > COUNT / 12, "%s is all but empty", names[i]);
        expect(abs(sum / covered - 128) < 14, "%s averages %d", names[i], sum / covered);
    }
}

TEST(a_fringe_takes_the_tint_and_the_soil_under_it_does_not) {
    const char *keys = "color: e0e0e0, tint: foliage, side: {pattern: fringe, color: 7a5a3c}";
    struct painted top = paint(keys, NULL, TRN_FACING_UP, SIZE);
    struct painted side = paint(keys, NULL, TRN_FACING_SIDEWAYS, SIZE);
    struct painted bottom = paint(keys, NULL, TRN_FACING_DOWN, SIZE);
    for (int x = 0; x < SIZE; x++) {
        assert_int_equal(top.tinted[COUNT - 1 - x], 255);
        assert_int_equal(side.tinted[x], 255);
        assert_int_equal(side.tinted[COUNT - 1 - x], 0);
        assert_int_equal(bottom.tinted[x], 0);
        assert_true(bottom.pixels[x].red > bottom.pixels[x].blue + 30);
    }
}

TEST(leaves_have_holes_and_rock_has_none) {
    struct painted leaves = paint("class: clear, tint: foliage", NULL, TRN_FACING_UP, SIZE);
    struct painted rock = paint("texture: rock", NULL, TRN_FACING_UP, SIZE);
    int holes = 0;
    for (int i = 0; i < COUNT; i++) {
        holes += leaves.pixels[i].alpha == 0;
        assert_int_equal(rock.pixels[i].alpha, 255);
    }
    assert_in_range(holes, COUNT / 25, COUNT / 2);
}

TEST(an_image_keeps_its_colours_and_its_way_up_at_any_size) {
    trn_file file = test_four_colors();
    struct painted large = paint("side: my é.png", &file, TRN_FACING_SIDEWAYS, 4);
    expect_color(large.pixels[1], 255, 0, 0, 255);
    expect_color(large.pixels[2], 0, 255, 0, 255);
    expect_color(large.pixels[12], 0, 0, 255, 255);
    expect_color(paint("top: my é.png", &file, TRN_FACING_UP, 1).pixels[0], 89, 89, 89, 255);
    free((void *)file.bytes);
}

TEST(only_the_grey_pixels_of_an_image_take_the_tint_unless_it_says_otherwise) {
    trn_file file = test_four_colors();
    struct painted grey = paint("tint: foliage, top: my é.png", &file, TRN_FACING_UP, 2);
    struct painted all =
        paint("tint: foliage, top: {image: my é.png, tinted: all}", &file, TRN_FACING_UP, 2);
    assert_memory_equal(grey.tinted, "\0\0\0\xff", 4);
    assert_memory_equal(all.tinted, "\xff\xff\xff\xff", 4);
    free((void *)file.bytes);
}

TEST(grey_palette_and_16_bit_images_are_read) {
    const struct {
        uint8_t depth, type;
        const void *row;
        size_t byte_count;
        trn_color left, right;
    } cases[] = {
        {1, SPNG_COLOR_TYPE_GRAYSCALE, "\x40", 1, {0, 0, 0, 255}, {255, 255, 255, 255}},
        {8,
         SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
         "\x20\xff\x40\x80",
         4,
         {32, 32, 32, 255},
         {64, 64, 64, 128}},
        {16,
         SPNG_COLOR_TYPE_GRAYSCALE,
         (uint16_t[]){2570, 51400},
         4,
         {10, 10, 10, 255},
         {200, 200, 200, 255}},
        {8, SPNG_COLOR_TYPE_INDEXED, "\0\1", 2, {255, 0, 0, 255}, {0, 255, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trn_file file =
            test_png((struct spng_ihdr){2, 1, cases[i].depth, .color_type = cases[i].type},
                     cases[i].row, cases[i].byte_count);
        struct painted painted = paint("texture: my é.png", &file, TRN_FACING_UP, 2);
        assert_memory_equal(&painted.pixels[0], &cases[i].left, sizeof(trn_color));
        assert_memory_equal(&painted.pixels[1], &cases[i].right, sizeof(trn_color));
        free((void *)file.bytes);
    }
}

TEST(a_bad_image_is_refused_with_its_name_its_line_and_the_cause) {
    const char *keys = "texture: my é.png";
    trn_file file = test_four_colors();
    expect_refusal(keys, NULL, "my é.png");
    expect_refusal(keys,
                   &(trn_file){file.name, "GIF89a, and then enough bytes to fill a header", 46},
                   "not a PNG");
    for (size_t length = 0; length < file.byte_count - 24; length++) {
        expect_refusal(keys, &(trn_file){file.name, file.bytes, length}, "\"my é.png\"");
    }
    free((void *)file.bytes);

    static const uint8_t row[TEXTURE_LIMIT + 1];
    file = test_png((struct spng_ihdr){sizeof row, 1, .bit_depth = 8}, row, sizeof row);
    expect_refusal(keys, &file, "1025 x 1 pixels, and the limit is 1024 x 1024");
    free((void *)file.bytes);
}

TEST(a_mistaken_key_or_pattern_gets_the_nearest_name) {
    expect_refusal("texture: plank", NULL, "planks");
    expect_refusal("top: {patern: rock}", NULL, "\"pattern\"");
    expect_refusal("top: {pattern: rock, image: a.png}", NULL, "not both");
}

TEST(a_plant_has_the_shape_and_size_that_the_recipe_gives) {
    trn_world *world = world_with("class: plant, shape: hanging, height: 1.5, sway: 0", NULL, NULL);
    const trn_material *material = trn_world_material(world, 1);
    assert_int_equal(material->shape, TRN_SHAPE_HANGING);
    assert_true(material->height == 1.5f && material->width == 1 && material->sway == 0);
    trn_color pixel;
    assert_null(trn_world_material(world, 3));
    assert_false(trn_world_texture(world, 3, TRN_FACING_UP, 1, &pixel, NULL, NULL));
    assert_false(trn_world_texture(world, 1, TRN_FACING_UP, 0, &pixel, NULL, NULL));
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_averages_to_the_colour_that_maps_and_distant_terrain_show),
        cmocka_unit_test(a_fringe_takes_the_tint_and_the_soil_under_it_does_not),
        cmocka_unit_test(leaves_have_holes_and_rock_has_none),
        cmocka_unit_test(an_image_keeps_its_colours_and_its_way_up_at_any_size),
        cmocka_unit_test(only_the_grey_pixels_of_an_image_take_the_tint_unless_it_says_otherwise),
        cmocka_unit_test(grey_palette_and_16_bit_images_are_read),
        cmocka_unit_test(a_bad_image_is_refused_with_its_name_its_line_and_the_cause),
        cmocka_unit_test(a_mistaken_key_or_pattern_gets_the_nearest_name),
        cmocka_unit_test(a_plant_has_the_shape_and_size_that_the_recipe_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
