// Decodes the image files that a recipe names. Nothing outside image.c knows their format.
#ifndef TERRANE_RECIPE_IMAGE_H
#define TERRANE_RECIPE_IMAGE_H

#include "recipe/entry.h"

// Every kind of PNG becomes 16-bit RGBA.
struct image_pixel {
    uint16_t red, green, blue, alpha;
};

struct image {
    int width, height;
    const struct image_pixel *pixels; // top row first
};

// A PNG file whose header has been read.
struct image_file {
    struct entry entry;
    const trn_file *file;
    int width, height;
};

// Finds the file that an entry names, and adds its pixels to a total before any is decoded. The
// result has no file when the entry is absent, or after a mistake.
struct image_file image_open(struct entry entry, int side_limit, enum total total);

// Some pixels of one row, `step` apart from `x` on. Interlacing gives a row in several parts.
struct image_run {
    const struct image_pixel *pixels;
    int count;
    int x, y, step;
};

// Hands over each pixel once, and stops at a mistake.
void image_decode(struct image_file image, void (*take)(void *context, struct image_run run),
                  void *context);

// A whole texture, kept with the recipe. It has no pixels when absent, or after a mistake.
struct image image_read_texture(struct entry entry);
// Fills in all textures' pixels. It runs after the whole recipe has been read, so that a recipe
// with too many pixels is refused before any time is spent on them.
void image_decode_textures(struct reader *reader);

#endif
