#include "base/cache.h"

#include "base/hash.h"
#include "base/platform.h"

enum { BUCKET_COUNT = 4096 };

struct cache_entry {
    struct cache *cache;
    trn_position key;
    const void *value; // NULL while it is being made
    struct arena storage;
    int holders;
    struct cache_entry *next_in_bucket;
    struct cache_entry *older, *newer; // in the ring of entries that nobody holds
};

struct cache {
    const trn_allocator *allocator;
    cache_maker *make;
    size_t budget_bytes, used_bytes;
    struct mutex mutex;
    struct condition made;
    struct cache_entry idle; // the ring's head: `newer` is the least recently used
    struct cache_entry *buckets[BUCKET_COUNT];
};

enum patience { WAIT, UNLESS_BUSY, ONLY_READY };

struct cache *cache_create(const trn_allocator *allocator, size_t budget_bytes, cache_maker *make) {
    struct cache *cache = MEMORY_NEW(allocator, struct cache, 1);
    if (!cache) {
        return NULL;
    }
    cache->allocator = allocator;
    cache->make = make;
    cache->budget_bytes = budget_bytes;
    cache->idle.older = cache->idle.newer = &cache->idle;
    mutex_init(&cache->mutex);
    condition_init(&cache->made);
    return cache;
}

// The link that leads to the key's entry, or the null link where it would go.
static struct cache_entry **find_link(struct cache *cache, trn_position key) {
    struct cache_entry **link = &cache->buckets[hash_cell3(0, key.x, key.y, key.z) % BUCKET_COUNT];
    while (*link &&
           ((*link)->key.x != key.x || (*link)->key.y != key.y || (*link)->key.z != key.z)) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static size_t entry_bytes(const struct cache_entry *entry) {
    return sizeof *entry + entry->storage.reserved_bytes;
}

static void leave_ring(struct cache_entry *entry) {
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
}

static void discard(struct cache *cache, struct cache_entry *entry) {
    *find_link(cache, entry->key) = entry->next_in_bucket;
    arena_destroy(&entry->storage);
    memory_release(cache->allocator, entry);
}

static void shrink_to(struct cache *cache, size_t bytes) {
    struct cache_entry *oldest = cache->idle.newer;
    while (cache->used_bytes > bytes && oldest != &cache->idle) {
        struct cache_entry *next = oldest->newer;
        cache->used_bytes -= entry_bytes(oldest);
        leave_ring(oldest);
        discard(cache, oldest);
        oldest = next;
    }
}

void cache_destroy(struct cache *cache) {
    if (cache) {
        shrink_to(cache, 0);
        mutex_destroy(&cache->mutex);
        condition_destroy(&cache->made);
        memory_release(cache->allocator, cache);
    }
}

// Called with the lock held, which it lets go of while the value is made.
static struct cache_entry *make_entry(struct cache *cache, trn_position key, void *context) {
    struct cache_entry *entry = MEMORY_NEW(cache->allocator, struct cache_entry, 1);
    if (!entry) {
        return NULL;
    }
    *entry = (struct cache_entry){
        .cache = cache, .key = key, .storage = arena_make(cache->allocator, 0), .holders = 1};
    *find_link(cache, key) = entry;

    mutex_unlock(&cache->mutex);
    const void *value = cache->make(context, key, &entry->storage);
    mutex_lock(&cache->mutex);

    condition_wake_all(&cache->made);
    if (!value) {
        discard(cache, entry);
        return NULL;
    }
    entry->value = value;
    cache->used_bytes += entry_bytes(entry);
    shrink_to(cache, cache->budget_bytes);
    return entry;
}

static struct cache_hold get(struct cache *cache, trn_position key, void *context,
                             enum patience patience) {
    mutex_lock(&cache->mutex);
    struct cache_entry *entry = *find_link(cache, key);
    while (entry && !entry->value && patience == WAIT) {
        condition_wait(&cache->made, &cache->mutex);
        entry = *find_link(cache, key);
    }
    if (!entry) {
        entry = patience == ONLY_READY ? NULL : make_entry(cache, key, context);
    } else if (!entry->value) {
        entry = NULL;
    } else if (entry->holders++ == 0) {
        leave_ring(entry);
    }
    mutex_unlock(&cache->mutex);
    return (struct cache_hold){.value = entry ? entry->value : NULL, .entry = entry};
}

struct cache_hold cache_get(struct cache *cache, trn_position key, void *context) {
    return get(cache, key, context, WAIT);
}

struct cache_hold cache_get_unless_busy(struct cache *cache, trn_position key, void *context) {
    return get(cache, key, context, UNLESS_BUSY);
}

struct cache_hold cache_peek(struct cache *cache, trn_position key) {
    return get(cache, key, NULL, ONLY_READY);
}

void cache_release(struct cache_hold hold) {
    struct cache_entry *entry = hold.entry;
    if (!entry) {
        return;
    }
    struct cache *cache = entry->cache;
    mutex_lock(&cache->mutex);
    if (--entry->holders == 0) {
        entry->newer = &cache->idle;
        entry->older = cache->idle.older;
        entry->older->newer = entry->newer->older = entry;
        shrink_to(cache, cache->budget_bytes);
    }
    mutex_unlock(&cache->mutex);
}
