// The trees and structures of a tile, each reduced to a short pile of boxes for distant terrain.
#ifndef TERRANE_TERRAIN_FLORA_STANDING_H
#define TERRANE_TERRAIN_FLORA_STANDING_H

#include "terrain/generator.h"

enum { TIER_LIMIT = 3 };

// In blocks from the anchor's lowest corner.
struct tier {
    float low[3], high[3];
    trn_block block;
};

struct outline {
    trn_position anchor;
    struct tier stem;              // the bare trunk; its block is air if there is none
    struct tier tiers[TIER_LIMIT]; // from the bottom up
    int tier_count;
};

struct outlines {
    const struct outline *items;
    int count;
};

// Outlines all that is anchored in a tile, in tiers of about `tier_height` blocks or more. The list
// is left in the scratch.
bool flora_outline(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                   int tier_height, struct outlines *outlines, struct arena *scratch);

#endif
