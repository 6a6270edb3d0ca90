// Finds items by their hashes. The items are kept elsewhere, and known here by their numbers.
#ifndef TERRANE_FIELD_HASH_INDEX_H
#define TERRANE_FIELD_HASH_INDEX_H

#include "base/memory.h"

struct hash_index {
    struct hash_slot {
        uint32_t hash;
        int32_t item_after; // one more than the item's number; 0 for an empty slot
    } * slots;
    uint32_t slot_count, item_count;
};

typedef bool hash_index_match(const void *context, int32_t item);
// -1 if there is none.
int32_t hash_index_find(const struct hash_index *index, uint64_t hash, hash_index_match *matches,
                        const void *context);
bool hash_index_add(struct hash_index *index, uint64_t hash, int32_t item, struct arena *arena);

#endif
