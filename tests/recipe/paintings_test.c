// Painted maps: PNG files that fields read.
#include "support/worlds.h"

#include <spng.h>
#include <stdio.h>

struct png {
    int width, height, bit_depth, color_type;
    const void *pixels;
    size_t byte_count;
};

static trn_file encode(struct png png) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &(struct spng_ihdr){(uint32_t)png.width, (uint32_t)png.height,
                                               (uint8_t)png.bit_depth, (uint8_t)png.color_type});
    if (png.color_type == SPNG_COLOR_TYPE_INDEXED) {
        spng_set_plte(encoder, &(struct spng_plte){2, {{51, 51, 51}, {255, 0, 0}}});
    }
    assert_int_equal(
        spng_encode_image(encoder, png.pixels, png.byte_count, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE),
        0);
    trn_file file = {.name = "map.png"};
    int status;
    file.bytes = spng_get_png_buffer(encoder, &file.byte_count, &status);
    spng_ctx_free(encoder);
    return file;
}

static trn_world *painted_world(struct png png, const char *keys, const char *rest) {
    char recipe[1000];
    snprintf(recipe, sizeof recipe,
             "terrane: 1\nimages:\n  map: {file: map.png, %s}\n" TEST_BIOME "fields:\n  height: %s",
             keys, rest);
    trn_file file = encode(png);
    trn_world *world =
        test_world_with(recipe, (trn_world_options){.files = &file, .file_count = 1});
    free((void *)file.bytes);
    return world;
}

static float height_at(trn_world *world, int64_t x, int64_t z) {
    float height;
    assert_true(trn_world_field_at(world, "height", &(trn_position){x, 0, z}, 1, &height, NULL));
    return height;
}

#define REST "\n" TEST_BLOCKS

TEST(pixels_land_unmirrored_at_their_scale_with_all_sixteen_bits_however_far_out) {
    const uint16_t pixels[2][3] = {{1, 2, 65535}, {30000, 0, 257}};
    const int64_t far = INT64_C(-1000000000000);
    trn_world *world =
        painted_world((struct png){3, 2, 16, SPNG_COLOR_TYPE_GRAYSCALE, pixels, sizeof pixels},
                      "center: [-1e12, 40], scale: 10", "map(-7, high=65535)" REST);
    for (int z = 0; z < 2; z++) {
        for (int x = 0; x < 3; x++) {
            expect_near(height_at(world, far + 10 * (x - 1), 40 + 10 * (z - 1)), pixels[z][x],
                        0.01);
        }
    }
    expect_near(height_at(world, far + 16, 40), -7, 0);
    expect_near(height_at(world, 0, 40), -7, 0);
    trn_world_destroy(world);
}

TEST(colour_palette_and_alpha_are_read) {
    const uint8_t colours[] = {255, 0, 0, 255, 0, 255, 0, 51};
    struct png colour = {2, 1, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, colours, sizeof colours};
    struct png palette = {2, 1, 8, SPNG_COLOR_TYPE_INDEXED, (uint8_t[]){0, 1}, 2};
    const struct {
        struct png png;
        const char *channel;
        double left, right;
    } cases[] = {
        {colour, "channel: gray", 21.26, 0.2 * 71.52 + 0.8 * 1000},
        {colour, "channel: red", 100, 0.8 * 1000},
        {colour, "channel: alpha", 100, 20},
        {palette, "channel: red", 20, 100},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trn_world *world =
            painted_world(cases[i].png, cases[i].channel, "map(1000, high=100)" REST);
        expect_near(height_at(world, -1, 0), cases[i].left, 0.02);
        expect_near(height_at(world, 0, 0), cases[i].right, 0.02);
        trn_world_destroy(world);
    }
}

TEST(a_half_clear_image_never_passes_its_high_between_pixels) {
    const uint8_t pixels[4][2] = {{0, 255}, {255, 128}, {255, 128}, {0, 255}};
    trn_world *world =
        painted_world((struct png){4, 1, 8, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, pixels, sizeof pixels},
                      "scale: 10", "map(outside=100, high=100)" REST);
    expect_near(height_at(world, -5, 0), 100, 0.01);
    trn_world_destroy(world);
}

TEST(the_edge_fades_into_the_terrain_around_it_and_a_mask_stays_sharp) {
    const uint8_t pixels[4] = {255, 255, 255, 255};
    trn_world *world = painted_world((struct png){2, 2, 8, 0, pixels, 4}, "scale: 100, fade: 50",
                                     "map(10, high=60)" REST);
    expect_near(height_at(world, -150, -50), 10, 0);
    expect_near(height_at(world, -125, -50), 35, 1e-3);
    expect_near(height_at(world, -100, -50), 60, 1e-3);
    trn_world_destroy(world);

    world = painted_world((struct png){2, 1, 8, 0, (uint8_t[]){0, 255}, 2}, "scale: 100",
                          "map(smooth=0)" REST);
    assert_true(height_at(world, -51, 0) == 0 && height_at(world, -49, 0) == 1);
    trn_world_destroy(world);
}

TEST(a_river_forms_in_a_painted_valley) {
    enum { SIZE = 65 };
    static uint8_t pixels[SIZE][SIZE];
    for (int i = 0; i < SIZE * SIZE; i++) {
        int across = abs(i % SIZE - 20), along = SIZE - 1 - i / SIZE;
        pixels[i / SIZE][i % SIZE] = (uint8_t)(3 * across + along);
    }
    trn_world *world = painted_world(
        (struct png){SIZE, SIZE, 8, 0, pixels, sizeof pixels}, "scale: 40, fade: 100",
        "map(-30, low=0, high=400)\nsea: {block: water}\nwater: {falling_block: fall, rain: 3}\n"
        "blocks: {stone: {}, water: {class: liquid}, fall: {class: liquid, falling: true}}\n");
    trn_river_place place = {.size = sizeof place};
    const int valley_x = (20 - SIZE / 2) * 40;
    assert_true(trn_world_nearest_river(
        world, &(trn_search){sizeof(trn_search), valley_x, 700, 120, .least_discharge = 1}, &place,
        NULL));
    trn_world_destroy(world);
}

TEST(a_missing_or_broken_image_names_the_file_and_the_line) {
    const char *recipe =
        "terrane: 1\nimages:\n  map: {file: map.png}\nfields: {height: map()}\n" TEST_BLOCKS
            TEST_BIOME;
    expect_refused(recipe, 3, 15, "map.png");
    trn_error error;
    trn_file broken = {"map.png", "\x89PNG\r\n\x1a\n", 8};
    assert_null(
        test_try_world(recipe, (trn_world_options){.files = &broken, .file_count = 1}, &error));
    expect_text(error.message, "test.yaml:3:15: cannot use the image \"map.png\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            pixels_land_unmirrored_at_their_scale_with_all_sixteen_bits_however_far_out),
        cmocka_unit_test(colour_palette_and_alpha_are_read),
        cmocka_unit_test(a_half_clear_image_never_passes_its_high_between_pixels),
        cmocka_unit_test(the_edge_fades_into_the_terrain_around_it_and_a_mask_stays_sharp),
        cmocka_unit_test(a_river_forms_in_a_painted_valley),
        cmocka_unit_test(a_missing_or_broken_image_names_the_file_and_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
