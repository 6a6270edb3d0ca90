// The third dimension: strata, ores, overhangs, caves and what is in them.
#ifndef TERRANE_TERRAIN_UNDERGROUND_H
#define TERRANE_TERRAIN_UNDERGROUND_H

#include "terrain/chunk.h"
#include "terrain/surface.h"

struct underground *underground_create(const struct generator *generator, struct cache_set *caches,
                                       struct arena *arena);

// Changes a chunk that holds the heightmap's ground and water.
bool underground_apply(const struct generator *generator, const struct tile *tile,
                       struct chunk *chunk, struct arena *scratch);

#endif
