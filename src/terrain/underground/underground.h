// The third dimension: strata, ores, overhangs, caves and what is in them.
#ifndef TERRANE_TERRAIN_UNDERGROUND_H
#define TERRANE_TERRAIN_UNDERGROUND_H

#include "recipe/model_shape.h"
#include "terrain/chunk.h"
#include "terrain/surface.h"

struct underground *underground_create(const struct generator *generator, struct cache_set *caches,
                                       struct arena *arena);

// Changes a chunk that holds the heightmap's ground and water.
bool underground_apply(const struct generator *generator, const struct tile *tile,
                       struct chunk *chunk, struct arena *scratch);

// A structure in its place in a cave.
struct cave_placement {
    const struct cave_structure *kind;
    struct pose pose;
};

struct cave_placements {
    struct cave_placement *items;
    size_t count, capacity;
};

// Lists the structures in the caves under a tile, from the highest chunk down, and makes no chunk.
// It has at least those that reach the heights of `box` and, unless `name` is NULL, have that name.
// The list is left in the scratch.
bool underground_structures(const struct generator *generator, trn_position tile, trn_box box,
                            const char *name, struct cave_placements *list, struct arena *scratch);

#endif
