// Furnishing caves: each region's linings, pools, formations and structures.
#ifndef TERRANE_TERRAIN_UNDERGROUND_REGIONS_H
#define TERRANE_TERRAIN_UNDERGROUND_REGIONS_H

#include "terrain/surface.h"
#include "terrain/underground/hollow.h"

// A chunk with its caves cut, and the hollows below it, in it and above it. Positions count from
// the chunk's corner, and y runs from -32 to 63.
struct interior {
    const struct underground *stage;
    const struct recipe *recipe;
    const struct tile *tile;
    const struct site *site;
    const struct hollow *hollows[3];
    struct chunk *chunk;
    int y; // of the chunk's lowest block
};

// Whether each of the 32 blocks from `y` up is open. Beyond the hollows none is.
static inline uint32_t open_from(const struct interior *interior, int x, int y, int z) {
    int slab = (int)chunk_of(y) + 1, index = ring_index(x, z);
    uint64_t low = slab >= 0 ? interior->hollows[slab]->open[index] : 0;
    uint64_t high = slab < 2 ? interior->hollows[slab + 1]->open[index] : 0;
    return (uint32_t)((high << CHUNK_SIZE | low) >> within_chunk(y));
}

// The liquid of the lake at an open block, or air.
trn_block lake_at(const struct interior *interior, int x, int y, int z);

// The region of an open block, or NULL.
const struct region *region_at(const struct interior *interior, int x, int y, int z);

// Whether the floor under an open block lies in one of a region's patches of pools.
bool is_in_pool_patch(const struct interior *interior, const struct region *region, int x, int y,
                      int z);

// Whether an open block has a floor under it and ground somewhere over it. A floor that sees the
// sky is part of the surface, and is left as it is.
static inline bool is_sheltered(const struct interior *interior, int x, int y, int z) {
    return interior->y + y != interior->tile->surface.top[tile_index(x, z)];
}

void regions_line(const struct interior *interior);
void structures_stamp(const struct interior *interior);
void formations_grow(const struct interior *interior);

#endif
