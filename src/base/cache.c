#include "base/cache.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/platform.h"

#include <assert.h>
#include <string.h>

// In units of work. The price of a value's bytes stands for filling them in.
enum { WORK_OF_LOOKUP = 20, WORK_OF_BYTE = 1 };

// A thread that waits for another's value looks this often whether its own budget has stopped.
static const double WAITING_SECONDS = 0.02;

struct cache_entry {
    struct hash_link link;
    struct cache *cache;
    trn_position key;
    const void *value; // NULL while it is being made
    struct arena storage;
    int holders;
    struct cache_entry *older, *newer; // in the ring of entries that nobody holds
};

struct cache {
    const trn_allocator *allocator;
    cache_maker *make;
    const struct cache_set *set; // NULL, as is the plan, unless it belongs to a stage
    const struct cache_plan *plan;
    size_t budget_bytes, used_bytes;
    struct mutex mutex;
    struct condition made;
    struct cache_entry idle; // the ring's head: `newer` is the least recently used
    struct hash_table entries;
};

enum patience { WAIT, UNLESS_BUSY, ONLY_READY };

struct lookup {
    trn_position key;
    void *context;
    struct meter *meter;
    enum patience patience;
};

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

static uint64_t hash_key(trn_position key) {
    return hash_cell3(0, key.x, key.y, key.z);
}

static struct cache_entry *find_entry(struct cache *cache, trn_position key) {
    struct cache_entry *entry = hash_table_first(&cache->entries, hash_key(key));
    while (entry && (entry->key.x != key.x || entry->key.y != key.y || entry->key.z != key.z)) {
        entry = hash_table_next(&entry->link);
    }
    return entry;
}

static size_t entry_bytes(const struct cache_entry *entry) {
    return sizeof *entry + entry->storage.reserved_bytes;
}

static void leave_ring(struct cache_entry *entry) {
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
}

static void discard(struct cache *cache, struct cache_entry *entry) {
    hash_table_remove(&cache->entries, &entry->link);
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

void cache_clear(struct cache *cache) {
    mutex_lock(&cache->mutex);
    shrink_to(cache, 0);
    mutex_unlock(&cache->mutex);
}

void cache_forget(struct cache *cache, trn_position key) {
    mutex_lock(&cache->mutex);
    struct cache_entry *entry = find_entry(cache, key);
    if (entry && entry->holders == 0) {
        cache->used_bytes -= entry_bytes(entry);
        leave_ring(entry);
        discard(cache, entry);
    }
    mutex_unlock(&cache->mutex);
}

void cache_destroy(struct cache *cache) {
    if (cache) {
        cache_clear(cache);
        hash_table_destroy(&cache->entries, NULL, NULL, cache->allocator);
        mutex_destroy(&cache->mutex);
        condition_destroy(&cache->made);
        memory_release(cache->allocator, cache);
    }
}

static struct stage_scope scope_of(const struct cache *cache, trn_position key) {
    int side = cache->plan->side, origin = cache->plan->origin;
    return (struct stage_scope){cache->set, key.x * side + origin, key.z * side + origin, side};
}

#ifndef NDEBUG
static bool spans_meet(int64_t a, int a_length, int64_t b, int b_length, int margin) {
    return a < b + b_length + margin && b < a + a_length + margin;
}

// Whether the table of stages lets the work in one scope read a value in another.
static bool may_read(struct stage_scope reader, struct stage_scope read) {
    if (!reader.stage || reader.stage == read.stage) {
        return true;
    }
    int reach = reader.stage->reaches[read.stage->index];
    return reach != UNREAD && (!reader.side || !read.side ||
                               (spans_meet(reader.x, reader.side, read.x, read.side, reach) &&
                                spans_meet(reader.z, reader.side, read.z, read.side, reach)));
}
#endif

// Runs the maker in its stage's scope. A stage that reads its own caches stays in the scope that it
// had, so that its reach counts from the square that was asked of it.
static const void *make_metered(struct cache_entry *entry, void *context, struct meter *meter) {
    const struct cache *cache = entry->cache;
    struct stage_scope outer_scope = meter->scope;
    bool was_open_ended = meter->is_open_ended;
    bool is_own_piece = cache->plan && cache->plan->is_own_piece;
    int64_t outer_work = is_own_piece ? atomic_exchange(&meter->piece_work, 0) : 0;
    if (cache->plan && cache->set != outer_scope.stage) {
        meter->scope = scope_of(cache, entry->key);
    }
    meter->is_open_ended = false;
    arena_set_meter(&entry->storage, meter);

    const void *value = cache->make(context, entry->key, &entry->storage);

    arena_set_meter(&entry->storage, NULL);
    // A maker may have cut its work short when the budget stopped, so such a value is never kept.
    int64_t work = WORK_OF_BYTE * (int64_t)entry->storage.reserved_bytes;
    bool is_whole = meter_spend(meter, work, (struct blame){0}) && meter_is_running(meter);
    meter->scope = outer_scope;
    meter->is_open_ended = was_open_ended;
    if (is_own_piece) {
        meter->piece_work = outer_work;
    }
    return is_whole ? value : NULL;
}

// Called with the lock held, which it lets go of while the value is made.
static struct cache_entry *make_entry(struct cache *cache, const struct lookup *lookup) {
    // Values that are held stay even when the cache is full, so they count as the piece's memory.
    if (cache->used_bytes > cache->budget_bytes &&
        !meter_allows_bytes(lookup->meter, cache->used_bytes - cache->budget_bytes,
                            (struct blame){0})) {
        return NULL;
    }
    struct cache_entry *entry = MEMORY_NEW(cache->allocator, struct cache_entry, 1);
    if (!entry) {
        return NULL;
    }
    trn_position key = lookup->key;
    *entry = (struct cache_entry){
        .cache = cache, .key = key, .storage = arena_make(cache->allocator, 0), .holders = 1};
    if (!hash_table_add(&cache->entries, &entry->link, hash_key(key), cache->allocator)) {
        memory_release(cache->allocator, entry);
        return NULL;
    }

    mutex_unlock(&cache->mutex);
    const void *value = lookup->meter ? make_metered(entry, lookup->context, lookup->meter)
                                      : cache->make(lookup->context, key, &entry->storage);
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

static struct cache_hold get(struct cache *cache, const struct lookup *lookup) {
    mutex_lock(&cache->mutex);
    struct cache_entry *entry = find_entry(cache, lookup->key);
    while (entry && !entry->value && lookup->patience == WAIT && meter_is_running(lookup->meter)) {
        condition_wait_until(&cache->made, &cache->mutex, platform_seconds() + WAITING_SECONDS);
        entry = find_entry(cache, lookup->key);
    }
    if (!entry) {
        entry = lookup->patience == ONLY_READY ? NULL : make_entry(cache, lookup);
    } else if (!entry->value) {
        entry = NULL;
    } else if (entry->holders++ == 0) {
        leave_ring(entry);
    }
    mutex_unlock(&cache->mutex);
    return (struct cache_hold){.value = entry ? entry->value : NULL, .entry = entry};
}

static struct cache_hold get_metered(struct cache *cache, const struct lookup *lookup) {
    struct meter *meter = lookup->meter;
    if (!meter) {
        return get(cache, lookup);
    }
    assert(!cache->plan || may_read(meter->scope, scope_of(cache, lookup->key)));
    bool is_running = meter->scope.stage ? meter_is_running(meter) : meter_next_piece(meter);
    return is_running && meter_spend(meter, WORK_OF_LOOKUP, (struct blame){0})
               ? get(cache, lookup)
               : (struct cache_hold){0};
}

struct cache_hold cache_get(struct cache *cache, trn_position key, void *context,
                            struct arena *scratch) {
    return get_metered(cache, &(struct lookup){key, context, scratch->meter, WAIT});
}

struct cache_hold cache_get_unless_busy(struct cache *cache, trn_position key, void *context,
                                        struct arena *scratch) {
    return get_metered(cache, &(struct lookup){key, context, scratch->meter, UNLESS_BUSY});
}

struct cache_hold cache_peek(struct cache *cache, trn_position key) {
    return get(cache, &(struct lookup){key, .patience = ONLY_READY});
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

struct cache *cache_set_open(struct cache_set *set, const char *name, cache_maker *make) {
    int index = 0;
    while (strcmp(set->plans[index].name, name) != 0) {
        index++;
        assert(index < CACHE_SET_LIMIT && set->plans[index].name && "not in the table of stages");
    }
    assert(!set->caches[index]);
    const struct cache_plan *plan = &set->plans[index];
    size_t bytes = plan->share ? (size_t)plan->share * set->share_bytes : SIZE_MAX;
    struct cache *cache = set->caches[index] = cache_create(set->allocator, bytes, make);
    if (cache) {
        cache->set = set;
        cache->plan = plan;
    }
    return cache;
}

void cache_set_destroy(struct cache_set *set) {
    for (int i = 0; i < CACHE_SET_LIMIT; i++) {
        cache_destroy(set->caches[i]);
    }
}
