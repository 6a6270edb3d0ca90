// Brings a stream's tree as near to what the viewer needs as the meshes at hand allow, and ranks
// the nodes that still need work.
#ifndef TERRANE_WORLD_STREAM_PLAN_H
#define TERRANE_WORLD_STREAM_PLAN_H

#include "base/limits.h"
#include "world/stream/tree.h"

// Rank 0 is for edits. The others are steps of about a tenth in distance.
enum { RANK_COUNT = 160, URGENT_RANK = 0 };

struct viewpoint {
    trn_vector position;
    double heading_x, heading_z; // of length 1 when looking level, and 0 when looking up or down
};

// The ground that the viewer has lately paced over, along x and z.
struct haunt {
    double low[2], high[2];
    bool exists;
};

// Distances are measured from a haunt, so that pacing to and fro costs nothing. Unlike a margin
// kept for each node, this never leaves a coarse mesh between the viewer and a finer one, through
// whose open edge the sky would show.
struct haunts {
    struct haunt for_reach, for_splitting[LEVEL_LIMIT + 1];
};

struct plan {
    struct haunts haunts; // from the last plan
    struct viewpoint viewer;
    double range, horizon, detail; // there are no tiles unless the horizon lies beyond the range
    bool is_still;     // all of those, but for the heading, are as they were in the last plan
    bool seeks_caves;  // the viewer or the chunks have changed
    bool retries;      // give what has failed another try
    bool only_shrinks; // memory is short: rank only edits, and work that frees some

    struct stream_node *ranks[RANK_COUNT]; // nodes with no task under way, linked by `next_in_rank`
    size_t waiting_stacks, waiting_tiles;  // that need work, whether or not they are ranked
    size_t shrinking_count;                // of those, how many will free memory
    bool lacks_memory;                     // an allocation failed
};

void plan_make(struct plan *plan, struct tree *tree);

// Adds parts for the chunks under the ground that the viewer is near or may see. False when out of
// memory.
bool caves_discover(struct tree *tree, trn_vector viewer);
// Removes the parts under the ground that the viewer has left well behind.
void caves_forget(struct tree *tree, struct stream_node *stack, trn_vector viewer);

#endif
