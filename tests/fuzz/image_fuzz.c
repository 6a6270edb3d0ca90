// A PNG file, used as a painted height and as a texture.
//
// Checksums would stop nearly every changed file at the door. So one that begins as a PNG has its
// CRCs mended, and any other input is taken as a size, a format and pixels, and is encoded.
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "support/images.h"

#include <zlib.h>

enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12, TEXTURE_SIZE = 8, SAMPLES_A_SIDE = 8 };

static const char recipe[] = "terrane: 2\n"
                             "images: {painted: {file: it.png, scale: 0.7, fade: 2,\n"
                             "                   encoding: brightness}}\n"
                             "fields: {height: 'painted(low=-5, high=9)'}\n"
                             "blocks: {stone: {texture: it.png, tint: foliage}}\n"
                             "biomes: {land: {ground: stone}}\n";

static trn_file with_right_checksums(const uint8_t *bytes, size_t count) {
    uint8_t *mended = (uint8_t *)fuzz_text(bytes, count);
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= count;) {
        size_t length = 0;
        for (int i = 0; i < 4; i++) {
            length = length << 8 | mended[at + i];
        }
        if (length > count - at - CHUNK_FRAME_BYTES) {
            break;
        }
        uLong checksum = crc32_z(0, mended + at + 4, length + 4);
        at += length + CHUNK_FRAME_BYTES;
        for (int i = 0; i < 4; i++) {
            mended[at - 1 - i] = (uint8_t)(checksum >> 8 * i);
        }
    }
    return (trn_file){.bytes = mended, .byte_count = count};
}

// The pixels repeat the input.
static trn_file encoded(const uint8_t *bytes, size_t count) {
    static const struct {
        uint8_t color_type, bit_depth, channels;
    } formats[] = {
        {SPNG_COLOR_TYPE_GRAYSCALE, 1, 1},        {SPNG_COLOR_TYPE_GRAYSCALE, 4, 1},
        {SPNG_COLOR_TYPE_GRAYSCALE, 16, 1},       {SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 8, 2},
        {SPNG_COLOR_TYPE_INDEXED, 1, 1},          {SPNG_COLOR_TYPE_INDEXED, 8, 1},
        {SPNG_COLOR_TYPE_TRUECOLOR, 8, 3},        {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, 4},
        {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 16, 4},
    };
    size_t format = bytes[2] % COUNT_OF(formats);
    struct spng_ihdr header = {bytes[0] % 40 + 1, bytes[1] % 40 + 1, formats[format].bit_depth,
                               formats[format].color_type, .interlace_method = bytes[3] & 1};
    size_t row_bytes = (header.width * header.bit_depth * formats[format].channels + 7) / 8;
    size_t byte_count = row_bytes * header.height;
    uint8_t *rows = malloc(byte_count);
    for (size_t i = 0; i < byte_count; i++) {
        rows[i] = bytes[(i + 4) % count];
    }
    trn_file file = test_png(header, rows, byte_count);
    free(rows);
    return file;
}

static void use(trn_world *world) {
    float heights[SAMPLES_A_SIDE * SAMPLES_A_SIDE];
    trn_grid grid = {-15, 0, -15, SAMPLES_A_SIDE, 1, SAMPLES_A_SIDE, 4};
    trn_error error;
    expect(trn_world_field(world, "height", &grid, heights, &error), "%s", error.message);
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        expect(heights[i] > -5.001f && heights[i] < 9.001f, "a height is %g", heights[i]);
    }
    trn_color pixels[TEXTURE_SIZE * TEXTURE_SIZE];
    uint8_t tinted[TEXTURE_SIZE * TEXTURE_SIZE];
    expect(trn_world_texture(world, 1, TRN_FACING_SIDEWAYS, TEXTURE_SIZE, pixels, tinted, &error),
           "%s", error.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    bool is_file = count < 4 || memcmp(bytes, "\x89PNG", 4) == 0;
    trn_file file = is_file ? with_right_checksums(bytes, count) : encoded(bytes, count);
    file.name = "it.png";
    trn_world *world = fuzz_world((trn_file){"fuzz.yaml", recipe, sizeof recipe - 1}, &file, 1);
    expect(world || is_file, "a sound image was refused");
    if (world) {
        use(world);
    }
    trn_world_destroy(world);
    free((void *)file.bytes);
    return 0;
}
