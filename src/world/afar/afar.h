// Distant tiles with the world's edits in them.
//
// Blocks alone cannot tell a wall from a cliff, so an edited stack of chunks is compared with the
// generated one. That is slow and a tile may cover millions, so it takes the likeliest first, and
// gives up after many that show nothing. Which ones it takes never depends on what is cached.
#ifndef TERRANE_WORLD_AFAR_AFAR_H
#define TERRANE_WORLD_AFAR_AFAR_H

#include "mesh/distant/distant.h"
#include "world/world.h"

// For what has been found of each stack. NULL when out of memory.
struct cache *afar_cache_create(const trn_allocator *allocator, size_t bytes);

// As distant_tile_draft. Any number of threads may share the cache.
bool afar_draft(trn_world *world, struct cache *stacks, struct far_palette *palette,
                struct tile_place place, trn_mesh *draft, struct arena *scratch, trn_error *error);

#endif
