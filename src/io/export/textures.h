// One side of a block as a PNG image, for the formats that carry textures.
#ifndef TERRANE_IO_EXPORT_TEXTURES_H
#define TERRANE_IO_EXPORT_TEXTURES_H

#include "io/export/exporter.h"

enum { FACING_COUNT = TRN_FACING_DOWN + 1 };

struct png_texture {
    const void *bytes; // in the job's arena
    size_t byte_count;
    bool has_tint; // the tint is painted into the pixels
};

// Paints in the tint that the block has in `column`. A format whose vertices can tint a whole face
// sets `has_vertex_colors`, and then only a texture that is tinted in part gets it painted in.
bool png_texture_make(struct export *export, trn_block block, trn_facing facing,
                      const trn_column *column, bool has_vertex_colors,
                      struct png_texture *texture);

#endif
