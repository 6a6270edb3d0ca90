// Visiting every chunk of a box on all workers, with progress, cancellation and one error.
#ifndef TERRANE_WORLD_SWEEP_H
#define TERRANE_WORLD_SWEEP_H

#include "world/edits/edits.h"

// A rank is a few chunks side by side along x, which are visited together.
enum { RANK_LIMIT = 4 };

struct sweep_step {
    trn_box part;       // the blocks that the chunk and the box share
    struct chunk chunk; // as it is now; the visitor may change this copy
    struct arena *scratch;
    void *memo; // the visitor's own, for as long as what it takes from `scratch` lasts; begins NULL
    const struct sweep_step *next; // in its rank, or NULL
};

// Called from several threads at once. `error` is not NULL.
typedef bool sweep_visitor(void *context, struct sweep_step *step, trn_error *error);

struct sweep_plan {
    trn_box box; // checked already
    sweep_visitor *visit;
    void *context;
    trn_progress progress; // `report` may be NULL
    int rank_width;        // 0 counts as 1
};

bool sweep_box(trn_world *world, struct sweep_plan plan, trn_error *error);

#endif
