// Visiting every chunk of a box on all workers, with progress, cancellation and one error.
#ifndef TERRANE_WORLD_SWEEP_H
#define TERRANE_WORLD_SWEEP_H

#include "world/edits.h"

struct sweep_step {
    trn_box part;       // the blocks that the chunk and the box share
    struct chunk chunk; // as it is now; the visitor may change this copy
    struct arena *scratch;
    void *memo; // the visitor's own, for as long as what it takes from `scratch` lasts; begins NULL
};

// Called from several threads at once. `error` is not NULL.
typedef bool sweep_visitor(void *context, struct sweep_step *step, trn_error *error);

// The box has been checked. `progress.report` may be NULL.
bool sweep_box(trn_world *world, trn_box box, sweep_visitor *visit, void *context,
               trn_progress progress, trn_error *error);

#endif
