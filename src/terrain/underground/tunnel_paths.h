// The paths of worms and ravines, as strings of overlapping spheres.
#ifndef TERRANE_TERRAIN_UNDERGROUND_TUNNEL_PATHS_H
#define TERRANE_TERRAIN_UNDERGROUND_TUNNEL_PATHS_H

#include "terrain/underground/stage.h"

#include <string.h>

enum { PATH_CELL_SIZE = 256 };

// Spheres are no further apart than this.
#define SPHERE_STEP 2.0f

struct path {
    int first, count;                   // of its spheres
    float low_x, high_x, low_z, high_z; // of their centres
    float reach;                        // the greatest of any sphere
};

// The paths of one cave that start in one square. Positions count from its corner.
struct path_cell {
    struct path *paths;
    struct tunnel_sphere *spheres;
    size_t path_count, path_capacity, sphere_count, sphere_capacity;
};

// The `prepare` of a kind of cave that follows paths.
bool paths_prepare(const struct generator *generator, struct underground *stage, int index,
                   struct arena *arena);

// Makes a `struct path_cell`. The key's y is the cave's index.
cache_maker path_cell_make;

// Copies a list out of the scratch. `items` is NULL for an empty one. NULL when out of memory.
static inline void *copy_items(struct arena *storage, const void *items, size_t count,
                               size_t item_bytes) {
    void *kept = arena_take(storage, count ? count : 1, item_bytes);
    return kept && items ? memcpy(kept, items, count * item_bytes) : kept;
}

#endif
