// Reading records, and drafting the changes that an edit makes to them. To list those of one kind,
// such as the chunks with pending flow, use record_table_list on the edits' `records`.
#ifndef TERRANE_WORLD_EDITS_RECORDS_H
#define TERRANE_WORLD_EDITS_RECORDS_H

#include "world/edits/edit.h"

// Gives a record, held for the caller, or NULL if there is none. It may wait for the store, which
// record_table_find never does. Any thread.
bool world_hold_record(trn_world *world, struct record_key key, struct record_value **value,
                       trn_error *error);

// Whether any block of a chunk has a record.
bool world_has_bundle(trn_world *world, trn_position chunk);

// Brings the records of a chunk's blocks into memory, where they stay while it is pinned.
bool world_load_bundle(trn_world *world, trn_position chunk, trn_error *error);

// Tells a new world's table which records its store has.
bool records_list_stored(struct edits *edits, trn_error *error);

// The rest are for an edit that is under way.

// Drafts the removal of the records whose blocks are of another kind in `after`.
bool records_draft_replaced(trn_world *world, trn_position chunk, const struct packed_chunk *after,
                            trn_error *error);
// Drafts the removal of one block's record, if it has one. Call it after records_draft_replaced.
bool records_draft_removal(trn_world *world, trn_position position, trn_error *error);
// Checks and drafts those that the edit itself sets.
bool records_draft(trn_world *world, const struct edit *edit, trn_error *error);
// Tells the watchers of them.
void records_announce(trn_world *world, const struct edit *edit);

#endif
