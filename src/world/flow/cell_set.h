// A set of the cells of one chunk. A cell is the place of one block, named by its chunk_index.
#ifndef TERRANE_WORLD_FLOW_CELL_SET_H
#define TERRANE_WORLD_FLOW_CELL_SET_H

#include "base/coordinates.h"

#include <string.h>

// A zeroed set is empty.
struct cell_set {
    uint32_t layers;           // bit y is set if that layer may have members
    uint32_t rows[CHUNK_AREA]; // [y][z], with a bit for each x
};

static inline void cell_set_add(struct cell_set *set, int index) {
    set->layers |= UINT32_C(1) << (index >> 10);
    set->rows[index >> 5] |= UINT32_C(1) << (index & 31);
}

static inline void cell_set_remove(struct cell_set *set, int index) {
    set->rows[index >> 5] &= ~(UINT32_C(1) << (index & 31));
}

static inline bool cell_set_has(const struct cell_set *set, int index) {
    return set->rows[index >> 5] >> (index & 31) & 1;
}

static inline void cell_set_clear(struct cell_set *set) {
    for (int y = 0; set->layers; y++, set->layers >>= 1) {
        if (set->layers & 1) {
            memset(set->rows + y * CHUNK_SIZE, 0, CHUNK_SIZE * sizeof *set->rows);
        }
    }
}

// Returns how many of them are new.
static inline uint32_t cell_set_add_all(struct cell_set *set, const struct cell_set *more) {
    uint32_t count = 0;
    for (uint32_t layers = more->layers; layers; layers &= layers - 1) {
        int first = __builtin_ctz(layers) * CHUNK_SIZE;
        for (int row = first; row < first + CHUNK_SIZE; row++) {
            for (uint32_t bits = more->rows[row] & ~set->rows[row]; bits; bits &= bits - 1) {
                count++;
            }
            set->rows[row] |= more->rows[row];
        }
    }
    set->layers |= more->layers;
    return count;
}

#endif
