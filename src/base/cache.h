// Immutable values shared between threads, made once and kept within a budget. A cache only saves
// time: whatever it drops is made again, the same.
#ifndef TERRANE_BASE_CACHE_H
#define TERRANE_BASE_CACHE_H

#include "base/memory.h"

struct cache;

// Makes the value for a key, with all of its memory in `storage`. Returns NULL when out of memory.
// It runs with no lock held, and may use any cache for keys that do not lead back to its own.
typedef const void *cache_maker(void *context, trn_position key, struct arena *storage);

// Keeps a value alive until it is released. Held values may exceed the budget.
struct cache_hold {
    const void *value; // NULL when there is none
    struct cache_entry *entry;
};

struct cache *cache_create(const trn_allocator *allocator, size_t budget_bytes, cache_maker *make);
// Nothing may be held. Accepts NULL.
void cache_destroy(struct cache *cache);

// Finds the value, waits for the thread that is making it, or makes it. NULL: out of memory.
struct cache_hold cache_get(struct cache *cache, trn_position key, void *context);
// The same, but gives NULL rather than wait, so that a worker can make another value meanwhile.
struct cache_hold cache_get_unless_busy(struct cache *cache, trn_position key, void *context);
// Gives only a value that is ready.
struct cache_hold cache_peek(struct cache *cache, trn_position key);

// Accepts a hold with no value.
void cache_release(struct cache_hold hold);

#endif
