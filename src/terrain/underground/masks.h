// The inner loops of the underground, one set for each instruction set.
#ifndef TERRANE_TERRAIN_UNDERGROUND_MASKS_H
#define TERRANE_TERRAIN_UNDERGROUND_MASKS_H

#include "base/coordinates.h"
#include "base/simd.h"

// A rock may lie this many steps from a column that stands on the ground, and no further.
enum { SUPPORT_REACH = 12, SUPPORT_SIZE = CHUNK_SIZE + 2 * SUPPORT_REACH };

// The lattice under a square of columns that is centred on a tile.
struct lattice {
    int shift;  // its points are 1 << shift apart
    int size;   // columns along each side of the square
    int offset; // from the first point to the first column
    int points; // along x and along z
    int layers; // of points in a chunk's height, both ends included
};

// A field on a lattice, and the band of its values to keep.
struct band_test {
    struct lattice lattice;
    const float *values; // [layer][z][x]
    float low, high;
    bool skips_nothing;
    struct profile *profiles; // room for one at each x and z of the lattice
};

// A lattice column's values, spread over a chunk's height.
struct profile {
    float values[CHUNK_SIZE];
    uint32_t above_low, within_high; // a bit for each value
};

// The blocks of one layer that a stratum replaces.
struct layer_paint {
    const int16_t *folds;           // of each column
    const int16_t *from, *to;       // each column's part of the stratum, as y in the chunk
    int16_t y, low_fold, high_fold; // only columns with a fold in this range change
    trn_block host, block;
};

struct mask_kernels {
    // Clears the bits at which the interpolated field is outside the band. False if none is left.
    bool (*keep_band)(const struct band_test *test, uint32_t *masks);
    // Spreads `held` by one step through `rock`, into `grown`. All are SUPPORT_SIZE squared, with a
    // row of room on either side. False if nothing changed.
    bool (*spread)(const uint32_t *rock, const uint32_t *held, const uint32_t *below,
                   const uint32_t *above, uint32_t *grown);
    // Writes a block at each set bit of a chunk's masks, whose rows are `stride` apart.
    void (*paint)(const uint32_t *masks, int stride, trn_block block, trn_block *blocks);
    void (*paint_layer)(const struct layer_paint *paint, trn_block *layer);
};

SIMD_DECLARE(const struct mask_kernels, mask_kernels);

#endif
