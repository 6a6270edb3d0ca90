// A tree or a structure, reduced to a short pile of boxes.
#ifndef TERRANE_MESH_DISTANT_OUTLINE_H
#define TERRANE_MESH_DISTANT_OUTLINE_H

#include "terrain/flora/standing.h"

enum { TIER_LIMIT = 2 };

// In blocks from the anchor's lowest corner.
struct tier {
    float low[3], high[3];
    float waist; // the mean y of its cells
    trn_block block;
};

struct outline {
    trn_position anchor;
    struct tier stem;              // the bare trunk; its block is air if there is none
    struct tier tiers[TIER_LIMIT]; // from the bottom up
    int tier_count;
};

struct outline outline_of(const struct placement *placement);

#endif
