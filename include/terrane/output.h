// Saving a host's own pictures and files as safely as the library saves its maps and exports. Any
// thread. This header belongs to libterrane-io.
#ifndef TERRANE_OUTPUT_H
#define TERRANE_OUTPUT_H

#include "world.h"

// Fails with TRN_FILE_ERROR if `path` is a world file, or the recipe or another file that `source`
// was read from. `source` may be NULL. Saving checks this too: call it to refuse before long work.
TRN_API bool trn_output_check(const char *path, const trn_world *source, trn_error *error);

// Replaces the file at `path` with these bytes, whole or not at all, and waits until they are on
// the disk. Fails with TRN_FILE_ERROR, as trn_output_check does or if the system refuses.
TRN_API bool trn_output_save(const char *path, const void *bytes, size_t byte_count,
                             const trn_world *source, trn_error *error);

// The caller's pixels, top row first, such as trn_map_draw fills.
typedef struct trn_picture {
    int32_t width, height;
    trn_color *pixels;
} trn_picture;

// Saves an 8-bit PNG, whole or not at all, which has alpha unless every pixel is opaque. Fails as
// trn_output_save does.
TRN_API bool trn_picture_save(const char *path, const trn_picture *picture, const trn_world *source,
                              trn_error *error);

// Blends one line of UTF-8 into a picture, in the font of the maps' legends, and returns its width.
// The line has its top left corner at x, y and is `height` pixels tall, up to 128. Each character
// is half as wide as that, rounded down. With a NULL picture it only measures.
TRN_API int32_t trn_picture_text(const trn_picture *picture, int32_t x, int32_t y, int32_t height,
                                 trn_color color, const char *text);

#endif
