// What the edits of one stack of chunks look like from afar.
#ifndef TERRANE_WORLD_AFAR_STACK_H
#define TERRANE_WORLD_AFAR_STACK_H

#include "mesh/distant/edits.h"
#include "world/edits/edits.h"

struct stack_request {
    trn_world *world;
    int level;
    const struct edited_chunk *chunks; // the stack's, from the highest down
    size_t chunk_count;
    struct arena *scratch;
    trn_error *error; // for the store's failures; others leave it alone
};

// Makes a `struct stack_edits` for the key's x and z. The context is a `struct stack_request`.
cache_maker stack_edits_make;

#endif
