// The first step of a chunk: the heightmap's rock, its layers of soil, and the water on it.
#ifndef TERRANE_TERRAIN_GROUND_H
#define TERRANE_TERRAIN_GROUND_H

#include "terrain/chunk.h"
#include "terrain/columns.h"

// Writes every block of the chunk, or makes it uniform.
void ground_fill(const struct generator *generator, const struct columns *tile,
                 struct chunk *chunk);

// ---- Shared with the inner loop.

static inline int16_t within_height(int32_t y, int bottom) {
    return (int16_t)(clamp_int(y, bottom, bottom + CHUNK_SIZE) - bottom);
}

// Writes every block: rock, layers, still water and air.
typedef void ground_kernel(const struct ground *grounds, const struct columns *tile,
                           trn_block water, struct chunk *chunk);
SIMD_DECLARE(ground_kernel, ground_fill_rows);

#endif
