// Drawing rectangles and text on a picture in memory.
#include <terrane/tools_picture.h>

#include "base/scalar.h"

static uint8_t blend(uint8_t under, uint8_t over, int alpha) {
    return (uint8_t)((under * (255 - alpha) + over * alpha + 127) / 255);
}

void picture_fill(const struct picture *picture, int x, int y, int width, int height,
                  trn_color color) {
    int right = min_int(x + width, picture->width);
    int bottom = min_int(y + height, picture->height);
    for (int row = max_int(y, 0); row < bottom; row++) {
        for (int column = max_int(x, 0); column < right; column++) {
            trn_color *pixel = &picture->pixels[(size_t)row * picture->width + column];
            pixel->red = blend(pixel->red, color.red, color.alpha);
            pixel->green = blend(pixel->green, color.green, color.alpha);
            pixel->blue = blend(pixel->blue, color.blue, color.alpha);
            pixel->alpha = blend(pixel->alpha, 255, color.alpha);
        }
    }
}

void picture_text(const struct picture *picture, int x, int y, int scale, trn_color color,
                  const char *text) {
    while (*text) {
        struct glyph glyph = font_next_glyph(&text);
        for (int row = 0; row < FONT_HEIGHT; row++) {
            for (int column = 0; column < glyph.width; column++) {
                if (glyph.rows[row] >> column & 1) {
                    picture_fill(picture, x + column * scale, y + row * scale, scale, scale, color);
                }
            }
        }
        x += (glyph.width + 1) * scale;
    }
}
