// Reading and editing a world's blocks. These calls generate what they need before they return, and
// are safe on any thread, beside each other and beside a stream. One that meets a stored chunk that
// cannot be read fails with the store's error.
#ifndef TERRANE_BLOCKS_H
#define TERRANE_BLOCKS_H

#include "terrain.h"

// Fails with TRN_BAD_ARGUMENT if a box has no size, and with TRN_BEYOND_LIMIT if it leaves the
// world.
TRN_API bool trn_box_check(const trn_box *box, trn_error *error);

// Fills `blocks` with a box's width * height * depth blocks, edits included, on the world's workers
// and the calling thread.
TRN_API bool trn_world_read(trn_world *world, const trn_box *box, trn_block *blocks,
                            trn_error *error);

// The part of one chunk that lies within a batch's box. The library's own.
typedef struct trn_piece {
    trn_box box;
    const trn_block *blocks; // [y][z][x] over `box`; valid during the callback
    bool is_uniform;         // if set, all of them are the same
} trn_piece;

typedef struct trn_batch {
    size_t size;
    trn_box box;
    // Called once for each piece, in no fixed order and from several threads at once. Returns
    // false to end the batch with TRN_CANCELLED.
    bool (*receive)(void *context, const trn_piece *piece);
    void *context;
    trn_progress progress;
} trn_batch;

// Generates a box of any size in bounded memory, edits included, and returns when it is complete.
TRN_API bool trn_world_generate(trn_world *world, const trn_batch *batch, trn_error *error);

// Reads one block. Recent chunks are kept, so reads near each other are quick.
TRN_API bool trn_world_get(trn_world *world, trn_position position, trn_block *block,
                           trn_error *error);

// As trn_world_columns, but where a column has been edited its `y`, `height`, `ground` and water
// follow the edits. Solid and clear blocks that were placed count as ground.
TRN_API bool trn_world_edited_columns(trn_world *world, const trn_grid *grid, trn_column *columns,
                                      trn_error *error);

// Changes one block. When air or liquid takes the place of what a plant stood on or hung from, the
// plant goes too, and leaves its `liquid`. Fails, and changes nothing, for an id that the recipe
// does not have.
TRN_API bool trn_world_set(trn_world *world, trn_position position, trn_block block,
                           trn_error *error);

// Changes every block of a box, with plants as in trn_world_set. It is all or nothing, in memory
// and in the store. `progress` may be NULL, and must not edit or flush the world. Fails with
// TRN_BEYOND_LIMIT for a box that touches more than 262,144 chunks. A large fill goes straight to a
// world file, or to a store that `takes_large_fills`, and so may fail with the store's error.
TRN_API bool trn_world_fill(trn_world *world, const trn_box *box, trn_block block,
                            const trn_progress *progress, trn_error *error);

// Changes a box's width * height * depth blocks to those of an array indexed [y][z][x], all or
// nothing. Plants above and below the box are as in trn_world_set.
TRN_API bool trn_world_write(trn_world *world, const trn_box *box, const trn_block *blocks,
                             trn_error *error);

typedef struct trn_block_change {
    trn_position position;
    trn_block block;
} trn_block_change;

// Writes to the world's edit store, on this thread, every edit made before the call. Others may
// edit meanwhile. After a failure the edits stay in memory, and the next flush tries them again.
// Does nothing in a world with no store. trn_world_destroy does not flush.
TRN_API bool trn_world_flush(trn_world *world, trn_error *error);

// A value in an edit store, such as all the records of one chunk.
typedef struct trn_stored_record {
    const char *key; // UTF-8, of at most 261 bytes
    size_t byte_count;
} trn_stored_record;

// Where a host keeps edited chunks. Positions count chunks, and `blocks` is a whole chunk indexed
// [y][z][x]. A function that fails fills in `error`, which is never NULL. None may edit or flush
// the world. Chunks that the store holds are dropped from memory when they have not been used.
struct trn_edit_store {
    size_t size;
    void *context;

    // Gives every stored chunk's position, once, during trn_world_create. The world has copied the
    // array by the time that call returns.
    bool (*list)(void *context, const trn_position **chunks, size_t *count, trn_error *error);

    // Reads a chunk that was listed or committed. Called from several threads, and during a flush.
    bool (*load)(void *context, trn_position chunk, trn_block *blocks, trn_error *error);

    // A flush calls `save` for each changed chunk and then `commit`, which must make them durable,
    // all or none. If either fails it calls `abandon`. Flushes never overlap. `commit` and
    // `abandon` may be NULL; so may `save`, and then a flush with edits to write fails.
    bool (*save)(void *context, trn_position chunk, const trn_block *blocks, trn_error *error);
    bool (*commit)(void *context, trn_error *error);
    void (*abandon)(void *context);

    // Called in place of `save` for a chunk whose edits have all been undone, which the store may
    // not hold. If NULL, such a chunk is saved like any other.
    bool (*remove)(void *context, trn_position chunk, trn_error *error);

    // Lets a fill whose chunks pass 32 MiB flush as it goes, on its caller's thread, and commit at
    // its end. Until then `load` must give what was last committed.
    bool takes_large_fills;

    // Records (see records.h) and pending flow are values of up to 4 MiB under text keys, which a
    // store need not understand. Without these three it keeps neither. `list_records` and
    // `load_record` are called as `list` and `load` are, and a load must fail unless the value has
    // exactly `byte_count` bytes. `save_record` is called as `save` is, before the same `commit`;
    // a `byte_count` of 0 removes the key, which the store may not hold.
    bool (*list_records)(void *context, const trn_stored_record **records, size_t *count,
                         trn_error *error);
    bool (*load_record)(void *context, const char *key, void *bytes, size_t byte_count,
                        trn_error *error);
    bool (*save_record)(void *context, const char *key, const void *bytes, size_t byte_count,
                        trn_error *error);
};

#endif
