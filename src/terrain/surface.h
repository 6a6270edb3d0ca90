// The surface: where the ground really ends, once overhangs are added and caves are cut.
#ifndef TERRANE_TERRAIN_SURFACE_H
#define TERRANE_TERRAIN_SURFACE_H

#include "terrain/columns.h"

enum surface_kind {
    SURFACE_PLAIN,      // the heightmap's own top
    SURFACE_RAISED,     // the top of an overhang or a floating island, with the column's topsoil
    SURFACE_CAVE_FLOOR, // seen through a cave's mouth
};

// An array for each, indexed as the columns are.
struct surface {
    const int32_t *top;    // one above the highest ground block
    const uint8_t *kind;   // enum surface_kind
    const int32_t *bottom; // of a raised top: the lowest y of the ground that it belongs to
    int32_t lowest_top, highest_top;
    const trn_block *soil; // of a raised top, before strata; NULL if there is no such top
};

struct surface_stage *surface_stage_create(struct cache_set *caches, struct arena *arena);

// A tile's columns and its surface, held together.
struct tile {
    const struct columns *columns;
    struct surface surface;
    struct cache_hold holds[2];
};

bool tile_get(const struct generator *generator, int64_t tile_x, int64_t tile_z, struct tile *tile,
              struct arena *scratch);
// Accepts a zeroed tile, and one that `tile_get` failed to fill.
void tile_release(struct tile *tile);

// The surface of any columns, uncached, for maps and distant terrain. It is left in the scratch.
// Above step 1 it may leave out what is small.
bool surface_sample(const struct generator *generator, const struct columns *columns,
                    struct surface *surface, struct arena *scratch);

// The highest ground block of a column.
trn_block surface_block(const struct generator *generator, const struct columns *columns,
                        const struct surface *surface, int index);

#endif
