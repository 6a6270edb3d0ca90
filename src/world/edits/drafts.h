// The chunks that one edit has changed, which nobody else sees until they are all published. When
// they grow too large for memory they go to the store, in a transaction that publishing commits.
#ifndef TERRANE_WORLD_EDITS_DRAFTS_H
#define TERRANE_WORLD_EDITS_DRAFTS_H

#include "world/edits/saving.h"

struct drafts {
    struct saving saving;
    bool is_spilling; // then it holds the edits' `flushing` lock
    trn_box stirred;  // liquids must look at the drafts' blocks within it; empty unless it is set

    struct mutex mutex; // guards the rest during drafts_add
    struct held_chunk *chunks;
    size_t count, capacity;
    size_t spilled_count; // the first ones, whose blocks only the store has
    size_t held_bytes;    // of the others
};

// All but drafts_add are for the one thread that holds the edits' `editing` lock.
void drafts_start(struct drafts *drafts, trn_world *world);
// Any thread, once for each position.
bool drafts_add(struct drafts *drafts, const struct chunk *chunk, trn_error *error);
// The same for packed blocks. It takes over the caller's hold, even if it fails.
bool drafts_take(struct drafts *drafts, trn_position position, struct packed_chunk *packed,
                 trn_error *error);
// Moves the drafts to the store if they are large and it takes large fills.
bool drafts_keep_budget(struct drafts *drafts, trn_error *error);
// Publishes all of the drafts, those of records too, if `is_complete`, and frees them. False if
// none was published.
bool drafts_end(struct drafts *drafts, bool is_complete, trn_error *error);

#endif
