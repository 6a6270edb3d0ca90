// PNG files in memory, for recipes to name.
#ifndef TERRANE_TESTS_IMAGES_H
#define TERRANE_TESTS_IMAGES_H

#include "support/testing.h"

#include <spng.h>

// The file is named "my é.png". Free its bytes. A palette has red, then a transparent green.
static inline trn_file test_png(struct spng_ihdr header, const void *rows, size_t byte_count) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    assert_int_equal(spng_set_ihdr(encoder, &header), 0);
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        spng_set_plte(encoder, &(struct spng_plte){2, {{255, 0, 0, 0}, {0, 255, 0, 0}}});
        spng_set_trns(encoder, &(struct spng_trns){.n_type3_entries = 2, .type3_alpha = {255, 0}});
    }
    assert_int_equal(
        spng_encode_image(encoder, rows, byte_count, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    trn_file file = {.name = "my é.png"};
    int code;
    file.bytes = spng_get_png_buffer(encoder, &file.byte_count, &code);
    spng_ctx_free(encoder);
    return file;
}

// Red and green above blue and grey.
static inline trn_file test_four_colors(void) {
    static const uint8_t rows[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 100, 100, 100};
    return test_png((struct spng_ihdr){2, 2, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR}, rows,
                    sizeof rows);
}

#endif
