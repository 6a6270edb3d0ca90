// A tree or a structure, reduced to a short pile of boxes.
#ifndef TERRANE_MESH_DISTANT_PROXY_H
#define TERRANE_MESH_DISTANT_PROXY_H

#include "terrain/flora/standing.h"

enum { PROXY_BOX_LIMIT = 2 };

// In blocks from the anchor's lowest corner.
struct proxy_box {
    float low[3], high[3];
    float waist; // the mean y of its cells
    trn_block block;
};

struct proxy {
    trn_position anchor;
    struct proxy_box stem;                   // the bare trunk; its block is air if there is none
    struct proxy_box boxes[PROXY_BOX_LIMIT]; // from the bottom up
    int box_count;
};

struct proxy proxy_of(const struct placement *placement);

#endif
