// Pictures in memory, a small font and PNG files. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_PICTURE_H
#define TERRANE_TOOLS_PICTURE_H

#include "tools_output.h"

// The caller's pixels, top row first. Drawing is clipped to them, and blends by the colour's alpha.
struct picture {
    int width, height;
    trn_color *pixels;
};

void picture_fill(const struct picture *picture, int x, int y, int width, int height,
                  trn_color color);

// Draws a line of UTF-8 from its top left corner, `scale` pixels to each of the font's.
void picture_text(const struct picture *picture, int x, int y, int scale, trn_color color,
                  const char *text);

// Writes an 8-bit PNG without the alpha, whole or not at all, and never over a world file.
bool picture_save(const struct picture *picture, const char *path, trn_error *error);

// Capitals fill the first FONT_ASCENT rows. Leave a pixel between glyphs, and two between lines.
enum { FONT_HEIGHT = 9, FONT_ASCENT = 7, FONT_WIDEST = 5 };

struct glyph {
    int width;
    uint8_t rows[FONT_HEIGHT]; // top first; bit 0 is the leftmost pixel
};

// The glyph for the character at *text, which is moved past it. The font has printable ASCII. An
// accented Latin letter loses its accent, and anything else is a box.
struct glyph font_next_glyph(const char **text);

// In the font's pixels.
int font_text_width(const char *text);

enum png_pixel {
    PNG_GREY_8,
    PNG_GREY_16,     // uint16_t, in the machine's own byte order
    PNG_COLOR,       // trn_color; the alpha is dropped
    PNG_COLOR_ALPHA, // trn_color, whole
};

// Encodes a PNG of any size a few rows at a time, top first.
struct png_stream;
struct png_stream *png_stream_open(const char *path, struct output_guard guard, int width,
                                   int height, enum png_pixel pixel, trn_error *error);
bool png_stream_write(struct png_stream *stream, const void *rows, int row_count);
// As output_finish.
bool png_stream_finish(struct png_stream *stream, bool succeeded, trn_error *error);

#endif
