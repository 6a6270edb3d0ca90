// Drawing on pictures in memory, and writing PNG files of any size.
#ifndef TERRANE_IO_PICTURE_PICTURE_H
#define TERRANE_IO_PICTURE_PICTURE_H

#include "io/output.h"

// Clips the rectangle to the picture, and blends by the colour's alpha.
void picture_fill(const trn_picture *picture, int x, int y, int width, int height, trn_color color);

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
