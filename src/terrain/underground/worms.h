// The paths of worms and ravines, as strings of overlapping beads.
#ifndef TERRANE_TERRAIN_UNDERGROUND_WORMS_H
#define TERRANE_TERRAIN_UNDERGROUND_WORMS_H

#include "terrain/underground/stage.h"

struct beads {
    const struct bead *items; // x and z count from the tile's corner
    int count;
    int high; // a worm's cut nothing above this y
};

// The beads of one cave of the recipe that touch the ring of the tile with its corner at `x` and
// `z`. They live in `storage`, and the scratch is not rewound.
bool beads_gather(const struct maker *maker, int cave_index, int64_t x, int64_t z,
                  struct beads *beads, struct arena *storage);

// Makes the paths that start in one district. The key's y is the cave's index.
cache_maker paths_make;

#endif
