// Every tree that reaches into a tile, and the tile's own plants, worked out once for all the
// chunks stacked on it. Candidate trees are thinned by their spacing, and then give way to
// structures.
#ifndef TERRANE_TERRAIN_FLORA_TILE_FLORA_H
#define TERRANE_TERRAIN_FLORA_TILE_FLORA_H

#include "terrain/flora/plants.h"

struct placed_tree {
    struct placement placement;
    int32_t low, high; // it may change each y from low up to high
};

struct tile_flora {
    const struct placed_tree *trees; // in an order on which all tiles agree
    const struct plant *plants;
    int tree_count, plant_count;
    int32_t plants_low, plants_high;
    bool has_structures;
    int32_t structures_low; // their lowest y, which may be a cellar's
    int32_t high;           // one above all of it, and above the structures in the tile
};

// How far down a thick trunk goes to meet sloping ground.
enum { ROOT_DEPTH = 6 };

// Makes a `struct tile_flora` for a tile. The context is a `struct stage_work`.
const void *tile_flora_make(void *context, trn_position position, struct arena *storage);

#endif
