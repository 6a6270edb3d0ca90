// Writing changed chunks and records to a world's edit store. Every call needs the edits'
// `flushing` lock.
#ifndef TERRANE_WORLD_EDITS_SAVING_H
#define TERRANE_WORLD_EDITS_SAVING_H

#include "world/edits/edits.h"

// One transaction of the store. Set `world` and leave the rest zero.
struct saving {
    trn_world *world;
    bool has_begun;
};

// Gives these chunks to the store, and sets `is_undone` in those that it is told to remove.
bool saving_add(struct saving *saving, struct held_chunk *chunks, size_t count, trn_error *error);

bool saving_add_records(struct saving *saving, const struct record_list *list, trn_error *error);

// Commits if `is_complete`, and otherwise abandons. Returns whether the store has all the chunks.
bool saving_end(struct saving *saving, bool is_complete, trn_error *error);

// Saves and commits every unsaved chunk and record, as they were at one moment.
bool saving_flush(trn_world *world, trn_error *error);

#endif
