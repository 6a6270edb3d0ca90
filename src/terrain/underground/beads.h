// The beads of worms and ravines that touch a tile.
#ifndef TERRANE_TERRAIN_UNDERGROUND_BEADS_H
#define TERRANE_TERRAIN_UNDERGROUND_BEADS_H

#include "terrain/underground/stage.h"

struct beads {
    const struct bead *items; // x and z count from the tile's corner
    int count;
    int high; // if they are a worm's, they cut nothing above this y
};

// For each cave of the recipe, the beads that touch the ring of the tile with its corner at `x` and
// `z`. They live in `storage`, and the scratch is not rewound.
bool beads_gather(struct stage_work work, int64_t x, int64_t z, struct beads *beads,
                  struct arena *storage);

// Gathers each cave's beads for one sector, which is a square of a few tiles.
cache_maker sector_make;

#endif
