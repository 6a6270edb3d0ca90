// Drawing rectangles on a picture in memory.

#include "io/picture/picture.h"
#include "base/scalar.h"

static uint8_t blend(uint8_t under, uint8_t over, int alpha) {
    return (uint8_t)((under * (255 - alpha) + over * alpha + 127) / 255);
}

void picture_fill(const trn_picture *picture, int x, int y, int width, int height,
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
