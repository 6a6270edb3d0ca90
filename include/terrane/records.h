// Records: a host's own bytes, attached to a block or, under a name, to the world. They are saved
// in the same transaction as the edits. These calls are safe on any thread, and one that meets a
// stored record that cannot be read fails with the store's error.
//
// A block's record goes when another kind of block takes its place, by any edit. It stays when only
// the block's state changes, as when a door opens.
#ifndef TERRANE_RECORDS_H
#define TERRANE_RECORDS_H

#include "blocks.h"

enum {
    TRN_RECORD_LIMIT = 1 << 20,        // bytes in one record
    TRN_CHUNK_RECORDS_LIMIT = 4 << 20, // bytes in all those of one chunk, and 6 more for each
    TRN_RECORD_NAME_LIMIT = 255,       // bytes of UTF-8
};

typedef struct trn_record {
    const char *name;      // NULL for a block's record
    trn_position position; // of that block; ignored if there is a name
    const void *bytes;
    size_t byte_count; // 0 removes the record
} trn_record;

typedef struct trn_edit {
    size_t size;
    const trn_block_change *blocks; // made in turn, each as by trn_world_set
    size_t block_count;
    const trn_record *records; // set after the blocks; of two for one place or name, the last holds
    size_t record_count;
} trn_edit;

// Changes blocks and records as one: all or nothing, in memory and in the store. Fails with
// TRN_BEYOND_LIMIT beyond the limits above, and with TRN_BAD_ARGUMENT for a name that is empty or
// not UTF-8, or if the world's edit store saves chunks but not records.
TRN_API bool trn_world_edit(trn_world *world, const trn_edit *edit, trn_error *error);

// These two copy a record into `bytes`, which has room for `capacity`, and give its size, or 0 if
// there is none. With too little room they give the size, copy nothing and fail with
// TRN_BEYOND_LIMIT. `bytes` may be NULL, to ask only for the size.
TRN_API bool trn_world_block_record(trn_world *world, trn_position position, void *bytes,
                                    size_t capacity, size_t *byte_count, trn_error *error);
TRN_API bool trn_world_named_record(trn_world *world, const char *name, void *bytes,
                                    size_t capacity, size_t *byte_count, trn_error *error);

// The record is valid during the call, which may use and edit the world. Returns false to end the
// listing with TRN_CANCELLED.
typedef bool trn_record_visitor(void *context, const trn_record *record);

// Visits the records of the blocks in a box, of any size, chunk by chunk in a fixed order. With a
// NULL box it visits the named records, in strcmp's order. Generates nothing.
TRN_API bool trn_world_list_records(trn_world *world, const trn_box *box, trn_record_visitor *visit,
                                    void *context, trn_error *error);

#endif
