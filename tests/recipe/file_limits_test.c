// The limits of docs/limits.md on images and models, which can be far larger than their files.
#include "recipe/limits_support.h"
#include "support/images.h"
#include "support/vox_writer.h"

#define IMAGES WHOLE "images:\n", "  i$: {file: my é.png}\n", ""
#define TEXTURES LACKS_BLOCKS "blocks:\n  stone:\n", "  b$: {texture: my é.png}\n", ""
#define MODELS WHOLE "trees:\n", "  t$: {model: a.vox}\n", ""

static trn_world_options with(const trn_file *file) {
    return (trn_world_options){.files = file, .file_count = 1};
}

static trn_file black_png(uint32_t width, uint32_t height) {
    size_t byte_count = (size_t)(width + 7) / 8 * height;
    void *rows = calloc(byte_count, 1);
    trn_file file = test_png((struct spng_ihdr){width, height, .bit_depth = 1}, rows, byte_count);
    free(rows);
    return file;
}

static void expect_sides(struct pattern pattern, uint32_t most, const char *cause) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t side = most + i / 2;
        trn_file file = i % 2 ? black_png(side, 1) : black_png(1, side);
        expect_pattern(pattern, 1, with(&file), side > most ? cause : NULL);
        free((void *)file.bytes);
    }
}

TEST(an_image_and_a_texture_have_a_longest_side) {
    expect_sides((struct pattern){IMAGES}, 8193, "the limit is 8193 x 8193");
    expect_sides((struct pattern){TEXTURES}, 1024, "the limit is 1024 x 1024");
}

// Cutting the file short shows how far the reading got, and saves decoding it.
static void expect_pixel_total(struct pattern pattern, uint32_t side, int most, const char *cause) {
    trn_file file = black_png(side, side);
    file.byte_count = 50;
    expect_pattern(pattern, most, with(&file), "cut short");
    expect_pattern(pattern, most + 1, with(&file), cause);
    free((void *)file.bytes);
}

TEST(pixels_are_added_up_before_any_is_decoded) {
    expect_pixel_total((struct pattern){IMAGES}, 2000, 20, "limit of 80000000 pixels");
    expect_pixel_total((struct pattern){IMAGES}, 8193, 1, "limit of 80000000 pixels");
    expect_pixel_total((struct pattern){TEXTURES}, 1024, 16, "limit of 16777216 pixels");
}

TEST(images_and_files_are_counted) {
    trn_file file = black_png(1, 1), files[513];
    expect_limit_with((struct pattern){IMAGES}, 64, with(&file), "the limit is 64");

    char names[513][16];
    for (int i = 0; i < 513; i++) {
        snprintf(names[i], sizeof names[i], "%d.png", i);
        files[i] = (trn_file){names[i], file.bytes, file.byte_count};
    }
    struct pattern each = {LACKS_BLOCKS "blocks:\n  stone:\n", "  b$: {texture: $.png}\n", ""};
    expect_limit_with(each, 512, (trn_world_options){.files = files, .file_count = 513},
                      "limit of 512 files");
    free((void *)file.bytes);
}

TEST(a_files_bytes_count_at_each_use) {
    trn_file png = black_png(1, 1), file = {png.name, calloc(1 << 20, 1), 1 << 20};
    memcpy((void *)file.bytes, png.bytes, png.byte_count);
    expect_limit_with((struct pattern){TEXTURES}, 128, with(&file), "limit of 134217728 bytes");
    free((void *)file.bytes);
    free((void *)png.bytes);
}

// Notes may be compressed, and so cost far more than their bytes. libspng refuses a file with this
// many if it reads them.
TEST(the_notes_in_a_png_are_passed_over_unread) {
    enum { OPENING = 33, NOTE_COUNT = 2000 };
    static const char note[] = "\0\0\0\3tEXta\0b\xdc\x49\xa2\x3b";
    static char bytes[NOTE_COUNT * sizeof note + 100];
    trn_file png = black_png(1, 1);
    char *end = mempcpy(bytes, png.bytes, OPENING);
    for (int i = 0; i < NOTE_COUNT; i++) {
        end = mempcpy(end, note, sizeof note - 1);
    }
    end = mempcpy(end, (const char *)png.bytes + OPENING, png.byte_count - OPENING);
    trn_file file = {png.name, bytes, (size_t)(end - bytes)};
    expect_pattern((struct pattern){TEXTURES}, 1, with(&file), NULL);
    free((void *)png.bytes);
}

// A square of `side` voxels, `count` times, each `step` further along every axis.
static trn_file copies(struct vox_writer *writer, int side, int count, int step) {
    static struct vox_cell cells[128 * 128];
    int children[1024];
    for (int i = 0; i < side * side; i++) {
        cells[i] = (struct vox_cell){(uint8_t)(i % side), (uint8_t)(i / side), 0, 1};
    }
    vox_begin(writer);
    vox_add_model(writer, side, side, 1, cells, side * side);
    vox_add_shape(writer, 1, 0);
    for (int i = 0; i < count; i++) {
        char frame[64];
        snprintf(frame, sizeof frame, "_t=%d %d %d", i * step, i * step, i * step);
        children[i] = 2 + i;
        vox_add_transform(writer, children[i], "", 1, 0, frame);
    }
    vox_add_group(writer, 0, children, count);
    return vox_file(writer, "a.vox");
}

TEST(models_count_at_each_use_with_all_of_their_copies) {
    static struct vox_writer writer;
    // 63 x 128 x 128 voxels and 127 nodes are 1,032,319.
    trn_file file = copies(&writer, 128, 63, 0);
    expect_limit_with((struct pattern){MODELS}, 4, with(&file), "limit of 4194304 voxels");
    file = copies(&writer, 1, 2, 511);
    expect_limit_with((struct pattern){MODELS}, 2, with(&file), "limit of 268435456 cells");
    file = copies(&writer, 1, 2, 512);
    expect_pattern((struct pattern){MODELS}, 1, with(&file), "the limit is 512 a side");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_and_a_texture_have_a_longest_side),
        cmocka_unit_test(pixels_are_added_up_before_any_is_decoded),
        cmocka_unit_test(images_and_files_are_counted),
        cmocka_unit_test(a_files_bytes_count_at_each_use),
        cmocka_unit_test(the_notes_in_a_png_are_passed_over_unread),
        cmocka_unit_test(models_count_at_each_use_with_all_of_their_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
