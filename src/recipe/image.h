// The PNG files that a recipe names.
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

// Decodes a PNG of at most `side_limit` pixels each way into the arena. The error gives the cause,
// and leaves naming the file to the caller.
bool image_decode(struct arena *arena, const trn_file *file, int side_limit, struct image *image,
                  trn_error *error);

// The image that an entry names. Its pixels are NULL when it is absent, or after a mistake.
struct image image_read_into(struct arena *arena, struct entry entry, int side_limit);

// The same, kept with the recipe.
static inline struct image image_read(struct entry entry, int side_limit) {
    return image_read_into(entry.reader->arena, entry, side_limit);
}

#endif
