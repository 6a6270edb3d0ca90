// A world's moving liquids, as the edits and the saving see them. The public call is in flow.h.
#ifndef TERRANE_WORLD_FLOW_FLOW_H
#define TERRANE_WORLD_FLOW_FLOW_H

#include "world/edits/edits.h"

struct flow;

// Call this once the world has its edits. NULL on failure.
struct flow *flow_create(trn_world *world, trn_error *error);
// Call this before the edits are destroyed. Accepts NULL.
void flow_destroy(struct flow *flow);

// Has the next tick look at the part of a box that lies in a chunk. Call this with the `editing`
// lock, before the edit is published: then no save can have the edit without it, and looking at
// blocks that did not change after all does no harm. Fails only when out of memory.
bool flow_stir(struct flow *flow, trn_position chunk, trn_box box, trn_error *error);

// Saving, with the `flushing` lock. From flow_begin_saving until flow_resume nothing is stirred and
// no tick runs, so the list covers any chunks that are taken between them. It is false when out of
// memory. Either way, give the list to flow_end_saving, which releases it.
bool flow_begin_saving(struct flow *flow, struct record_list *list);
void flow_resume(struct flow *flow);
void flow_end_saving(struct flow *flow, struct record_list *list, bool is_saved);

#endif
