// Making many changes as one. Nobody sees or saves a part of an edit, and one that fails leaves
// nothing behind.
#ifndef TERRANE_WORLD_EDITS_EDIT_H
#define TERRANE_WORLD_EDITS_EDIT_H

#include "world/edits/edits.h"

// All that one chunk has of one kind of record, which is not RECORD_NAMED.
struct chunk_record {
    enum record_kind kind;
    trn_position chunk;
    const void *bytes; // a bundle is checked, so it may come from a peer
    size_t byte_count; // 0 removes it
};

// Its parts are made in this order. Leave those that you do not need at zero.
struct edit {
    trn_box box;
    const trn_block *box_blocks; // [y][z][x] over `box`

    // Made in turn. They are quickest when those of one chunk are together.
    const trn_block_change *blocks;
    size_t block_count;

    const struct chunk_record *chunk_records;
    size_t chunk_record_count;

    const trn_record *records;
    size_t record_count;

    bool keeps_plants; // even those that lose their support, so that only the given blocks change
    bool is_flow;      // a tick of the liquids, which knows itself what must be looked at next
};

// Checks the edit and makes it. The watchers then hear once, of the box around all that changed.
// Where that box would be mostly untouched chunks, they hear of each changed chunk's part instead.
bool world_edit(trn_world *world, const struct edit *edit, trn_error *error);

// The same for a caller who holds the edits' `editing` lock, so that what it has read is still so.
bool world_edit_locked(trn_world *world, const struct edit *edit, trn_error *error);

// Fails for an id that the recipe does not have.
bool check_block(const trn_world *world, trn_block block, trn_error *error);

#endif
