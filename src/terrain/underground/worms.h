// The paths of worms and ravines, as strings of overlapping beads.
#ifndef TERRANE_TERRAIN_UNDERGROUND_WORMS_H
#define TERRANE_TERRAIN_UNDERGROUND_WORMS_H

#include "terrain/underground/stage.h"

struct beads {
    const struct bead *items; // x and z count from the tile's corner
    int count;
    int high; // a worm's cut nothing above this y
};

// For each cave of the recipe, the beads that touch the ring of the tile with its corner at `x` and
// `z`. They live in `storage`, and the scratch is not rewound.
bool beads_gather(struct maker maker, int64_t x, int64_t z, struct beads *beads,
                  struct arena *storage);

// Makes the paths that start in one district. The key's y is the cave's index.
cache_maker paths_make;
// Gathers each cave's beads for one sector, which is a square of a few tiles.
cache_maker sector_make;

#endif
