#include "io/export/textures.h"

#include <spng.h>

static bool is_tinted_all_over(const trn_color *pixels, const uint8_t *tinted, int count) {
    bool is_tinted = true;
    for (int i = 0; i < count; i++) {
        is_tinted &= tinted[i] == UINT8_MAX || pixels[i].alpha == 0;
    }
    return is_tinted;
}

static void paint_tint(trn_color *pixels, const uint8_t *tinted, int count, struct shade tint) {
    for (int i = 0; i < count; i++) {
        struct shade own = shade_of(pixels[i]);
        trn_color painted =
            shade_color(shade_mix(own, shade_multiply(own, tint), (float)tinted[i] / UINT8_MAX));
        painted.alpha = pixels[i].alpha;
        pixels[i] = painted;
    }
}

static bool encode(struct export *export, const trn_color *pixels, int size,
                   struct png_texture *texture) {
    struct spng_ihdr header = {(uint32_t)size, (uint32_t)size, .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    int status = !encoder || spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1) ||
                 spng_set_ihdr(encoder, &header) ||
                 spng_encode_image(encoder, pixels, sizeof *pixels * size * size, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE);
    void *png = status ? NULL : spng_get_png_buffer(encoder, &texture->byte_count, &status);
    void *copy = png ? EXPORT_NEW(export, char, texture->byte_count) : NULL;
    texture->bytes = copy ? memcpy(copy, png, texture->byte_count) : NULL;
    free(png);
    spng_ctx_free(encoder);
    return copy || error_out_of_memory(export->error);
}

bool png_texture_make(struct export *export, trn_block block, trn_facing facing,
                      const trn_column *column, bool has_vertex_colors,
                      struct png_texture *texture) {
    const trn_block_info *info = trn_world_block_info(export->world, block);
    int size = trn_world_material(export->world, block)->resolution;
    trn_color *pixels = EXPORT_NEW(export, trn_color, size * size);
    uint8_t *tinted = EXPORT_NEW(export, uint8_t, size * size);
    if (!pixels || !tinted ||
        !trn_world_texture(export->world, block, facing, size, pixels, tinted, export->error)) {
        return false;
    }
    texture->has_tint = info->tint != TRN_TINT_NONE &&
                        !(has_vertex_colors && is_tinted_all_over(pixels, tinted, size * size));
    if (texture->has_tint) {
        paint_tint(pixels, tinted, size * size, shade_of_tint(info, column));
    }
    return encode(export, pixels, size, texture);
}
