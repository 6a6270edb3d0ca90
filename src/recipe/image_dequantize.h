// Recovers the smooth slopes that an image lost when its values were rounded to 8 bits.
#ifndef TERRANE_RECIPE_IMAGE_DEQUANTIZE_H
#define TERRANE_RECIPE_IMAGE_DEQUANTIZE_H

#include "base/memory.h"

// One level of an 8-bit image, in 16-bit values.
enum { IMAGE_LEVEL = 257 };

// Gives width * height values in `arena`, each within 3/4 of a level of its pixel. Cliffs and the
// level ground beside them keep their exact values. NULL when out of memory.
const uint16_t *image_dequantize(const uint16_t *pixels, int width, int height,
                                 struct arena *arena);

#endif
