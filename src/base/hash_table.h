// The library's hash table. It chains items by their hashes and never looks at a key, so the caller
// compares the keys of the few items that share a hash. A zeroed table is empty.
#ifndef TERRANE_BASE_HASH_TABLE_H
#define TERRANE_BASE_HASH_TABLE_H

#include "base/memory.h"

// The first member of an item. The caller owns the item, and must not move it while it is listed.
struct hash_link {
    struct hash_link *next;
    uint64_t hash;
};

struct hash_table {
    struct hash_link **buckets;
    size_t bucket_count, count;
};

static inline void *hash_chain_find(struct hash_link *link, uint64_t hash) {
    while (link && link->hash != hash) {
        link = link->next;
    }
    return link;
}

// These two go through the items that have a hash, and then give NULL.
static inline void *hash_table_first(const struct hash_table *table, uint64_t hash) {
    return table->count ? hash_chain_find(table->buckets[hash & (table->bucket_count - 1)], hash)
                        : NULL;
}

static inline void *hash_table_next(const struct hash_link *link) {
    return hash_chain_find(link->next, link->hash);
}

// False, with nothing changed, if there is no memory. Give a table the same allocator each time.
bool hash_table_add(struct hash_table *table, struct hash_link *link, uint64_t hash,
                    const trn_allocator *allocator);
void hash_table_remove(struct hash_table *table, struct hash_link *link);
// Passes each item to `release`, unless that is NULL, and leaves the table empty.
void hash_table_destroy(struct hash_table *table, void (*release)(void *context, void *item),
                        void *context, const trn_allocator *allocator);

// A table that lives in an arena and holds numbers, for items in an array that moves as it grows.
struct hash_index {
    struct hash_table table;
};

typedef bool hash_index_match(const void *context, int32_t item);
// -1 if there is none.
int32_t hash_index_find(const struct hash_index *index, uint64_t hash, hash_index_match *matches,
                        const void *context);
bool hash_index_add(struct hash_index *index, uint64_t hash, int32_t item, struct arena *arena);

#endif
