// The trees and structures of a tile, for those who draw them without making chunks.
#ifndef TERRANE_TERRAIN_FLORA_STANDING_H
#define TERRANE_TERRAIN_FLORA_STANDING_H

#include "terrain/flora/stage.h"

struct placements {
    trn_position tile;
    const struct placement *items;
    int count, tree_count; // the trees come first
};

// Lists all that reaches into a tile. The list is left in the scratch.
bool flora_standing(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                    struct placements *placements, struct arena *scratch);

#endif
