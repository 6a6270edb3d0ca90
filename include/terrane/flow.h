// Liquids that run, drain and flood after an edit, as docs/liquids.md describes. Nothing moves
// unless the host ticks, and what was generated stays as it is until an edit opens a way for it.
#ifndef TERRANE_FLOW_H
#define TERRANE_FLOW_H

#include "world.h"

// The pace that recipes are written for: water then runs 5 blocks a second.
#define TRN_FLOW_TICKS_A_SECOND 5

typedef struct trn_flow_report {
    size_t size;
    uint64_t changed_blocks; // by this tick
    uint64_t pending_chunks; // that later ticks must look at; 0 once all liquid is at rest
} trn_flow_report;

// Runs one tick, as one edit. It looks at about `work_limit` blocks, or 65,536 if that is 0, and
// what is left goes first in the next tick. The same edits, ticks and limits always give the same
// blocks, even with a save and a reopening between them. `report` may be NULL; otherwise set its
// `size` first. Safe on any thread.
//
// A tick that fails has not happened. On a handle from trn_world_without_waiting, one that needs
// chunks that are not in memory has the workers fetch them and fails with TRN_NOT_LOADED: try again
// later. In a world with no workers it fetches them itself.
TRN_API bool trn_world_flow(trn_world *world, uint32_t work_limit, trn_flow_report *report,
                            trn_error *error);

#endif
