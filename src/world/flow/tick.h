// Works out one tick from the blocks as they were before it, and changes nothing in the world.
#ifndef TERRANE_WORLD_FLOW_TICK_H
#define TERRANE_WORLD_FLOW_TICK_H

#include "world/flow/hollows.h"
#include "world/flow/pending.h"

struct inlet {
    struct flow_cell cell;
    int face;
};

// Zero it once. Its arrays are kept from tick to tick.
struct tick {
    struct sites *sites;
    uint64_t number; // one more than the clock

    // What comes of it, along with each site's `woken` and `stirred`.
    trn_block_change *changes;
    size_t change_count, change_capacity;

    struct site *first_awake, *last_awake;
    struct inlet *inlets;
    size_t inlet_count, inlet_capacity;
    struct hollows hollows;
};

void tick_begin(struct tick *tick, struct sites *sites, uint64_t number);
// Wakes an entry's cells, and returns what that counts for against the limit on work.
uint64_t tick_add(struct tick *tick, const struct pending_chunk *entry);
// Afterwards, the sites say whether it has failed.
void tick_run(struct tick *tick, uint64_t work_limit);
void tick_release(struct tick *tick, const trn_allocator *allocator);

#endif
