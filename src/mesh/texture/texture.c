// Turns a material into pixels of any size: a pattern in the block's colours, or the user's image.
#include "mesh/texture/texture.h"

#include "base/scalar.h"
#include "mesh/texture/patterns.h"

#include <stdlib.h>

// A texture at its own size. It has a canvas or an image.
struct texture_source {
    const struct texture *texture;
    struct pattern_canvas canvas;
    int width, height;
    bool has_tint;
};

struct texel {
    float red, green, blue, alpha, tinted; // from 0 to 255
};

static void source_prepare(struct texture_source *source, const struct texture *texture,
                           bool has_tint) {
    *source = (struct texture_source){.texture = texture, .has_tint = has_tint};
    if (texture->image.pixels) {
        source->width = texture->image.width;
        source->height = texture->image.height;
        return;
    }
    source->width = source->height = PATTERN_SIZE;
    source->canvas.random.state = hash_mix((uint64_t)texture->pattern + 1);
    if (!pattern_paint_surface(&source->canvas, texture->pattern)) {
        pattern_paint_plant(&source->canvas, texture->pattern);
    }
    for (int y = 0; y < PATTERN_SIZE; y++) {
        for (int x = 0; x < PATTERN_SIZE; x++) {
            struct mark *mark = &source->canvas.marks[y][x];
            mark->shade = max_float(0, 1 + (mark->shade - 1) * texture->contrast);
        }
    }
}

static struct texel pattern_texel(const struct texture_source *source, int x, int y) {
    struct mark mark = source->canvas.marks[y][x];
    struct ink ink = mark.ink == INK_ACCENT ? source->texture->accent : source->texture->main;
    float shade = mark.ink == INK_NONE ? 1 : mark.shade;
    return (struct texel){shade * (float)ink.color.red, shade * (float)ink.color.green,
                          shade * (float)ink.color.blue, mark.ink == INK_NONE ? 0 : 255,
                          ink.tinted ? 255 : 0};
}

static struct texel image_texel(const struct texture_source *source, int x, int y) {
    enum { GREY_TOLERANCE = 4 * 257 };
    const struct texture *texture = source->texture;
    struct image_pixel pixel = texture->image.pixels[y * source->width + x];
    bool grey = abs(pixel.red - pixel.green) <= GREY_TOLERANCE &&
                abs(pixel.blue - pixel.green) <= GREY_TOLERANCE;
    bool tinted =
        texture->tinted_pixels == TINTED_ALL || (texture->tinted_pixels == TINTED_GREY && grey);
    return (struct texel){(float)pixel.red / 257, (float)pixel.green / 257, (float)pixel.blue / 257,
                          (float)pixel.alpha / 257, tinted && source->has_tint ? 255 : 0};
}

// The mean of the source's texels under pixel (x, y) of a picture `size` across. The colour of a
// hole counts for next to nothing.
static struct texel resample(const struct texture_source *source, int x, int y, int size) {
    int left = x * source->width / size, top = y * source->height / size;
    int right = max_int(left + 1, (x + 1) * source->width / size);
    int bottom = max_int(top + 1, (y + 1) * source->height / size);
    struct texel sum = {0};
    float weights = 0;
    for (int row = top; row < bottom; row++) {
        for (int column = left; column < right; column++) {
            struct texel texel = source->texture->image.pixels ? image_texel(source, column, row)
                                                               : pattern_texel(source, column, row);
            float weight = texel.alpha + 0.01f;
            sum = (struct texel){sum.red + weight * texel.red, sum.green + weight * texel.green,
                                 sum.blue + weight * texel.blue, sum.alpha + texel.alpha,
                                 sum.tinted + weight * texel.tinted};
            weights += weight;
        }
    }
    float count = (float)((right - left) * (bottom - top));
    return (struct texel){sum.red / weights, sum.green / weights, sum.blue / weights,
                          sum.alpha / count, sum.tinted / weights};
}

static uint8_t to_byte(float value) {
    return (uint8_t)round_to_int(clamp_float(value, 0, 255));
}

void texture_paint(const struct texture *texture, bool has_tint, int size, trn_color *pixels,
                   uint8_t *tinted) {
    struct texture_source source;
    source_prepare(&source, texture, has_tint);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            struct texel texel = resample(&source, x, y, size);
            pixels[y * size + x] = (trn_color){to_byte(texel.red), to_byte(texel.green),
                                               to_byte(texel.blue), to_byte(texel.alpha)};
            if (tinted) {
                tinted[y * size + x] = to_byte(texel.tinted);
            }
        }
    }
}
