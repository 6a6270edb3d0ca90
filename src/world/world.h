// What stands behind a trn_world.
#ifndef TERRANE_WORLD_WORLD_H
#define TERRANE_WORLD_WORLD_H

#include "terrain/generator.h"

// One handle on a world. All of a world's handles are copies of the first but for their budget and
// `never_waits`, so whatever can change lies behind a pointer.
struct trn_world {
    struct world_owner *owner;
    const trn_allocator *allocator;
    trn_world_info info;
    struct generator generator;
    size_t cache_bytes;
    struct edits *edits;
    struct lighting *lighting;
    struct flow *flow;
    struct jobs *edit_jobs; // one more worker, so that remeshing never waits behind generation
    struct field_programs *field_programs;
    bool never_waits; // what is not in memory fails with TRN_NOT_LOADED
};

// For tasks that may still run when the host destroys the handle. The world itself needs no hold,
// since it waits for all tasks before it goes.
void world_hold_handle(trn_world *world);
void world_release_handle(trn_world *world);

// Every block that there is.
static inline trn_box world_box(void) {
    const int64_t far = TRN_HORIZONTAL_LIMIT, up = TRN_VERTICAL_LIMIT;
    return (trn_box){-far, -up, -far, 2 * far, 2 * up, 2 * far};
}

// The chunks of the world that a box of blocks touches, which may be none. The box may reach beyond
// the world's limits. Fails if it has no size.
bool world_chunks_touched(const trn_box *box, trn_box *chunks, trn_error *error);

#endif
