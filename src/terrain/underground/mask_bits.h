// Lists the set bits of a chunk's masks in rounds: the lowest of every column, then the next, and
// so on. A loop over each column's own bits would be slower, as its end is mispredicted every time.
#ifndef TERRANE_TERRAIN_UNDERGROUND_MASK_BITS_H
#define TERRANE_TERRAIN_UNDERGROUND_MASK_BITS_H

#include "base/coordinates.h"

// Begin with `left_count` at 0.
struct mask_bits {
    // The columns that have bits left.
    int left_count;
    uint16_t columns[CHUNK_AREA];
    uint32_t masks[CHUNK_AREA];
    // The latest round, as indices into the chunk.
    int count;
    uint16_t indices[CHUNK_AREA];
};

static inline void mask_bits_add_row(struct mask_bits *restrict bits, int z,
                                     const uint32_t masks[CHUNK_SIZE]) {
    uint32_t any = 0;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        any |= masks[x];
    }
    int count = bits->left_count;
    for (int x = 0; any && x < CHUNK_SIZE; x++) {
        bits->columns[count] = (uint16_t)tile_index(x, z);
        bits->masks[count] = masks[x];
        count += masks[x] != 0;
    }
    bits->left_count = count;
}

// False once there are none.
static inline bool mask_bits_next_round(struct mask_bits *bits) {
    int count = bits->left_count, kept = 0;
    for (int i = 0; i < count; i++) {
        uint32_t mask = bits->masks[i], rest = mask & (mask - 1);
        uint16_t column = bits->columns[i];
        bits->indices[i] = (uint16_t)(__builtin_ctz(mask) * CHUNK_AREA + column);
        bits->columns[kept] = column;
        bits->masks[kept] = rest;
        kept += rest != 0;
    }
    bits->count = count;
    bits->left_count = kept;
    return count;
}

#endif
