// A cave mask marks the blocks that caves take out of one chunk and of the columns next to it, and
// says which of the recipe's `cave_regions` they lie in.
#ifndef TERRANE_TERRAIN_UNDERGROUND_CAVE_MASK_H
#define TERRANE_TERRAIN_UNDERGROUND_CAVE_MASK_H

#include "terrain/underground/site.h"

enum {
    // The regions' lattice has a point before the tile, for the ring.
    REGION_POINTS = (CHUNK_SIZE >> REGION_STEP_SHIFT) + 2,
    REGION_LAYERS = (CHUNK_SIZE >> REGION_STEP_SHIFT) + 1,
};

struct lake {
    trn_block block;
    uint32_t masks[RING_AREA];
    struct lake *next;
};

struct cave_mask {
    bool is_empty;
    uint32_t present_regions; // a bit for each
    // Air and lakes. In the ring it may also hold blocks that the next tile keeps as a dam.
    uint32_t open[RING_AREA];
    struct lake *lakes;
    uint8_t regions[REGION_LAYERS][REGION_POINTS][REGION_POINTS]; // from 1; 0 for none
};

// The `struct cave_mask` of a chunk in a site's stack. Release it as any value from a cache.
struct cache_hold cave_mask_of_chunk(const struct generator *generator,
                                     const struct underground_site *site, int64_t chunk_y,
                                     struct arena *scratch);

cache_maker cave_mask_make;

// Sets the regions of the cave mask whose lowest block is at `y`.
bool cave_mask_choose_regions(const struct underground *stage, const struct underground_site *site,
                              int y, struct cave_mask *caves, struct arena *scratch);

#endif
