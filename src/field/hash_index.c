// A hash table with open addressing, which is never more than half full.
#include "field/hash_index.h"

int32_t hash_index_find(const struct hash_index *index, uint64_t hash, hash_index_match *matches,
                        const void *context) {
    if (!index->slots) {
        return -1;
    }
    for (uint32_t at = (uint32_t)hash;; at++) {
        struct hash_slot slot = index->slots[at & (index->slot_count - 1)];
        if (!slot.item_after ||
            (slot.hash == (uint32_t)hash && matches(context, slot.item_after - 1))) {
            return slot.item_after - 1;
        }
    }
}

static void insert(struct hash_index *index, struct hash_slot slot) {
    uint32_t at = slot.hash;
    while (index->slots[at & (index->slot_count - 1)].item_after) {
        at++;
    }
    index->slots[at & (index->slot_count - 1)] = slot;
    index->item_count++;
}

bool hash_index_add(struct hash_index *index, uint64_t hash, int32_t item, struct arena *arena) {
    if (index->item_count >= index->slot_count / 2) {
        struct hash_index larger = {.slot_count = index->slot_count ? index->slot_count * 4 : 64};
        larger.slots = ARENA_NEW(arena, struct hash_slot, larger.slot_count);
        if (!larger.slots) {
            return false;
        }
        for (uint32_t i = 0; i < index->slot_count; i++) {
            if (index->slots[i].item_after) {
                insert(&larger, index->slots[i]);
            }
        }
        *index = larger;
    }
    insert(index, (struct hash_slot){(uint32_t)hash, item + 1});
    return true;
}
