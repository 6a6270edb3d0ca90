#include "base/hash_table.h"

#include <assert.h>

enum { FIRST_BUCKET_COUNT = 64, GROWTH = 4 };

static struct hash_link **bucket_of(const struct hash_table *table, uint64_t hash) {
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void insert(struct hash_table *table, struct hash_link *link) {
    struct hash_link **bucket = bucket_of(table, link->hash);
    link->next = *bucket;
    *bucket = link;
    table->count++;
}

static size_t next_bucket_count(const struct hash_table *table) {
    return table->bucket_count ? table->bucket_count * GROWTH : FIRST_BUCKET_COUNT;
}

// Moves the items to zeroed `buckets`, of which there are next_bucket_count. Accepts NULL.
static bool grow_into(struct hash_table *table, struct hash_link **buckets) {
    if (!buckets) {
        return false;
    }
    struct hash_table larger = {buckets, next_bucket_count(table)};
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct hash_link *link = table->buckets[i], *next; link; link = next) {
            next = link->next;
            insert(&larger, link);
        }
    }
    *table = larger;
    return true;
}

bool hash_table_add(struct hash_table *table, struct hash_link *link, uint64_t hash,
                    const trn_allocator *allocator) {
    if (table->count == table->bucket_count) {
        struct hash_link **old = table->buckets;
        if (!grow_into(table,
                       MEMORY_NEW(allocator, struct hash_link *, next_bucket_count(table)))) {
            return false;
        }
        memory_release(allocator, old);
    }
    link->hash = hash;
    insert(table, link);
    return true;
}

void hash_table_remove(struct hash_table *table, struct hash_link *link) {
    struct hash_link **at = bucket_of(table, link->hash);
    for (; *at != link; at = &(*at)->next) {
        assert(*at); // the item is in the table
    }
    *at = link->next;
    table->count--;
}

void hash_table_destroy(struct hash_table *table, void (*release)(void *context, void *item),
                        void *context, const trn_allocator *allocator) {
    for (size_t i = 0; release && i < table->bucket_count; i++) {
        for (struct hash_link *link = table->buckets[i], *next; link; link = next) {
            next = link->next;
            release(context, link);
        }
    }
    memory_release(allocator, table->buckets);
    *table = (struct hash_table){0};
}

struct numbered_link {
    struct hash_link link;
    int32_t item;
};

int32_t hash_index_find(const struct hash_index *index, uint64_t hash, hash_index_match *matches,
                        const void *context) {
    const struct numbered_link *found = hash_table_first(&index->table, hash);
    while (found && !matches(context, found->item)) {
        found = hash_table_next(&found->link);
    }
    return found ? found->item : -1;
}

bool hash_index_add(struct hash_index *index, uint64_t hash, int32_t item, struct arena *arena) {
    struct hash_table *table = &index->table;
    struct numbered_link *numbered = ARENA_TAKE(arena, struct numbered_link, 1);
    if (!numbered ||
        (table->count == table->bucket_count &&
         !grow_into(table, ARENA_NEW(arena, struct hash_link *, next_bucket_count(table))))) {
        return false;
    }
    *numbered = (struct numbered_link){{.hash = hash}, item};
    insert(table, &numbered->link);
    return true;
}
