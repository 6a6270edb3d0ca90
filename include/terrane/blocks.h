// Reading and editing a world's blocks.
#ifndef TERRANE_BLOCKS_H
#define TERRANE_BLOCKS_H

#include "world.h"

// Checks that a box has a size and lies within the world. The error names the limit.
TRN_API bool trn_box_check(const trn_box *box, trn_error *error);

// Fills `blocks` with a box's width * height * depth blocks, edits included, on the world's workers
// and the calling thread.
TRN_API bool trn_world_read(trn_world *world, const trn_box *box, trn_block *blocks,
                            trn_error *error);

// The part of one chunk that lies within a batch's box.
typedef struct trn_piece {
    trn_box box;
    const trn_block *blocks; // [y][z][x] over `box`; valid during the callback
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

#endif
