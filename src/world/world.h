// What stands behind a trn_world.
#ifndef TERRANE_WORLD_WORLD_H
#define TERRANE_WORLD_WORLD_H

#include "terrain/generator.h"

struct trn_world {
    trn_allocator allocator;
    struct arena arena; // the recipe and all else that is fixed at creation
    trn_world_info info;
    struct generator generator;
    size_t cache_bytes;
    struct edits *edits;
    struct jobs *edit_jobs; // one more worker, so that remeshing never waits behind generation
    struct field_programs *field_programs;
};

// Every block that there is.
static inline trn_box world_box(void) {
    const int64_t far = TRN_HORIZONTAL_LIMIT, up = TRN_VERTICAL_LIMIT;
    return (trn_box){-far, -up, -far, 2 * far, 2 * up, 2 * far};
}

#endif
