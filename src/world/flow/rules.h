// What a cell holds next, given the cells around it.
//
// Liquid falls if it can. On a floor it heads for the nearest drop within its reach, by one way
// alone, and only where there is none does it spread to all sides. So a stream never branches,
// however far it runs down a mountain. A cell is fed only from above or from a lower level beside
// it, so there is one state of rest for any walls and sources, and every flow arrives at it.
#ifndef TERRANE_WORLD_FLOW_RULES_H
#define TERRANE_WORLD_FLOW_RULES_H

#include "world/flow/sites.h"

enum { REACH_LIMIT = TRN_LEVEL_FALLING - 1, SIDE_COUNT = 4, NO_FACE = -1 };
enum { BELOW = TRN_FACE_NEGATIVE_Y, ABOVE = TRN_FACE_POSITIVE_Y };

static inline int side_face(int side) {
    return side < 2 ? side : side + 2;
}

struct flow_verdict {
    trn_block block;
    trn_block liquid; // whose pace a change goes at
    int inlet_face;   // toward still liquid that may flood the cell, or NO_FACE
};

// For a passable cell.
struct flow_verdict rules_judge(struct sites *sites, struct flow_cell cell);

// The face by which liquid on a floor heads for a drop at most `reach` blocks away, or NO_FACE.
int rules_steer(struct sites *sites, struct flow_cell cell, int reach);

// Call this when walls or sources in a box change.
void rules_forget_steering(struct sites *sites, trn_box box);

// The still block that fills a cell: the one that was generated there, if it is of this kind.
trn_block rules_still_block(struct sites *sites, struct flow_cell cell, trn_block liquid);

#endif
