#include "world/edits/table.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/platform.h"

#include <assert.h>

struct entry {
    struct hash_link link; // a tile's whole stack shares a hash, so that one walk finds its span
    trn_position position;
    struct packed_chunk *packed; // NULL while only the store has it
    uint64_t revision;
    bool is_edited, may_be_undone, is_unsaved;
    bool is_reserved;            // a fill is about to replace it
    struct entry *older, *newer; // in one of the table's rings, while it has blocks
};

struct chunk_table {
    const trn_allocator *allocator;
    struct mutex mutex;
    struct hash_table entries;
    struct entry unsaved, droppable; // the rings' heads: `newer` is the least recently used
    size_t unsaved_count;
    bool has_edits;
    size_t droppable_bytes, budget_bytes;
};

struct chunk_table *table_create(const trn_allocator *allocator, size_t budget_bytes) {
    struct chunk_table *table = MEMORY_NEW(allocator, struct chunk_table, 1);
    if (!table) {
        return NULL;
    }
    table->allocator = allocator;
    table->budget_bytes = budget_bytes;
    table->unsaved.older = table->unsaved.newer = &table->unsaved;
    table->droppable.older = table->droppable.newer = &table->droppable;
    mutex_init(&table->mutex);
    return table;
}

static void release_entry(void *context, void *item) {
    const struct chunk_table *table = context;
    struct entry *entry = item;
    packed_release(entry->packed);
    memory_release(table->allocator, entry);
}

void table_destroy(struct chunk_table *table) {
    if (!table) {
        return;
    }
    hash_table_destroy(&table->entries, release_entry, table, table->allocator);
    mutex_destroy(&table->mutex);
    memory_release(table->allocator, table);
}

static struct entry *find_entry(struct chunk_table *table, trn_position position) {
    struct entry *entry = hash_table_first(&table->entries, hash_cell2(0, position.x, position.z));
    while (entry && (entry->position.y != position.y || entry->position.x != position.x ||
                     entry->position.z != position.z)) {
        entry = hash_table_next(&entry->link);
    }
    return entry;
}

static struct entry *find_or_add(struct chunk_table *table, trn_position position) {
    struct entry *entry = find_entry(table, position);
    if (entry) {
        return entry;
    }
    entry = MEMORY_NEW(table->allocator, struct entry, 1);
    uint64_t hash = hash_cell2(0, position.x, position.z);
    if (!entry || !hash_table_add(&table->entries, &entry->link, hash, table->allocator)) {
        memory_release(table->allocator, entry);
        return NULL;
    }
    entry->position = position;
    return entry;
}

// An entry with no blocks and no edits says nothing.
static void remove_if_empty(struct chunk_table *table, trn_position position) {
    struct entry *entry = find_entry(table, position);
    if (entry && !entry->packed && entry->revision == 0 && !entry->is_reserved) {
        hash_table_remove(&table->entries, &entry->link);
        memory_release(table->allocator, entry);
    }
}

static size_t entry_bytes(const struct entry *entry) {
    return sizeof *entry + packed_bytes(entry->packed);
}

static void leave_ring(struct chunk_table *table, struct entry *entry) {
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
    if (entry->is_unsaved) {
        table->unsaved_count--;
    } else {
        table->droppable_bytes -= entry_bytes(entry);
    }
}

static void join_ring(struct chunk_table *table, struct entry *entry, bool is_unsaved) {
    struct entry *head = is_unsaved ? &table->unsaved : &table->droppable;
    entry->is_unsaved = is_unsaved;
    entry->newer = head;
    entry->older = head->older;
    entry->older->newer = head->older = entry;
    if (is_unsaved) {
        table->unsaved_count++;
    } else {
        table->droppable_bytes += entry_bytes(entry);
    }
}

static void keep_budget(struct chunk_table *table) {
    struct entry *oldest = table->droppable.newer;
    while (table->droppable_bytes > table->budget_bytes) {
        struct entry *next = oldest->newer;
        leave_ring(table, oldest);
        packed_release(oldest->packed);
        oldest->packed = NULL;
        remove_if_empty(table, oldest->position);
        oldest = next;
    }
}

static void note_edit(struct chunk_table *table, struct entry *entry) {
    entry->revision++;
    entry->may_be_undone = entry->is_edited;
    entry->is_edited = true;
    table->has_edits = true;
}

bool table_add_stored(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct entry *entry = find_or_add(table, position);
    if (entry) {
        note_edit(table, entry);
    }
    mutex_unlock(&table->mutex);
    return entry != NULL;
}

struct table_answer table_find(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct entry *entry = find_entry(table, position);
    struct table_answer answer = {.revision = entry ? entry->revision : 0,
                                  .is_edited = entry && entry->is_edited};
    if (entry && entry->packed) {
        answer.packed = packed_hold(entry->packed);
        if (!entry->is_unsaved) {
            leave_ring(table, entry);
            join_ring(table, entry, false);
        }
    }
    mutex_unlock(&table->mutex);
    return answer;
}

bool table_offer(struct chunk_table *table, struct held_chunk chunk, uint64_t revision) {
    mutex_lock(&table->mutex);
    struct entry *entry = find_or_add(table, chunk.position);
    bool is_current = !entry || entry->revision == revision;
    if (entry && is_current && !entry->packed) {
        entry->packed = packed_hold(chunk.packed);
        join_ring(table, entry, false);
        keep_budget(table);
    }
    mutex_unlock(&table->mutex);
    return is_current;
}

bool table_try_set(struct chunk_table *table, trn_position position, int index, trn_block block) {
    mutex_lock(&table->mutex);
    struct entry *entry = find_entry(table, position);
    bool is_set = entry && entry->packed && packed_try_set(entry->packed, index, block);
    if (is_set) {
        note_edit(table, entry);
        if (!entry->is_unsaved) {
            leave_ring(table, entry);
            join_ring(table, entry, true);
        }
    }
    mutex_unlock(&table->mutex);
    return is_set;
}

bool table_is_unchanged(struct chunk_table *table, trn_position position, uint64_t revision) {
    mutex_lock(&table->mutex);
    const struct entry *entry = find_entry(table, position);
    bool is_unchanged = !entry || (entry->revision == revision && !entry->is_reserved);
    mutex_unlock(&table->mutex);
    return is_unchanged;
}

bool table_reserve(struct chunk_table *table, const struct held_chunk *chunks, size_t count) {
    mutex_lock(&table->mutex);
    size_t done = 0;
    for (struct entry *entry; done < count && (entry = find_or_add(table, chunks[done].position));
         done++) {
        assert(!entry->is_reserved);
        entry->is_reserved = true;
    }
    mutex_unlock(&table->mutex);
    return done == count;
}

void table_replace(struct chunk_table *table, const struct held_chunk *chunks, size_t count) {
    mutex_lock(&table->mutex);
    for (size_t i = 0; i < count; i++) {
        struct entry *entry = find_entry(table, chunks[i].position);
        assert(entry && entry->is_reserved);
        entry->is_reserved = false;
        if (entry->packed) {
            leave_ring(table, entry);
            packed_release(entry->packed);
        }
        note_edit(table, entry);
        entry->is_edited = !chunks[i].is_undone;
        entry->is_unsaved = false;
        entry->packed = chunks[i].packed ? packed_hold(chunks[i].packed) : NULL;
        if (entry->packed) {
            join_ring(table, entry, true);
        }
    }
    mutex_unlock(&table->mutex);
}

void table_cancel(struct chunk_table *table, const struct held_chunk *chunks, size_t count) {
    mutex_lock(&table->mutex);
    for (size_t i = 0; i < count; i++) {
        struct entry *entry = find_entry(table, chunks[i].position);
        if (entry) {
            entry->is_reserved = false;
            remove_if_empty(table, chunks[i].position);
        }
    }
    mutex_unlock(&table->mutex);
}

bool table_hold_unsaved(struct chunk_table *table, struct held_chunk **chunks, size_t *count) {
    mutex_lock(&table->mutex);
    *count = table->unsaved_count;
    *chunks = *count ? MEMORY_NEW(table->allocator, struct held_chunk, *count) : NULL;
    const struct entry *entry = table->unsaved.newer;
    for (size_t i = 0; *chunks && i < *count; i++, entry = entry->newer) {
        (*chunks)[i] = (struct held_chunk){.position = entry->position,
                                           .packed = packed_hold(entry->packed),
                                           .may_be_undone = entry->may_be_undone};
    }
    mutex_unlock(&table->mutex);
    return *chunks || *count == 0;
}

void table_mark_saved(struct chunk_table *table, struct held_chunk chunk) {
    mutex_lock(&table->mutex);
    // The caller's hold has kept edits from changing these blocks in place.
    struct entry *entry = find_entry(table, chunk.position);
    if (entry && entry->packed == chunk.packed) {
        entry->is_edited = !chunk.is_undone;
        leave_ring(table, entry);
        join_ring(table, entry, false);
        keep_budget(table);
    }
    mutex_unlock(&table->mutex);
}

bool table_has_edits(struct chunk_table *table) {
    mutex_lock(&table->mutex);
    bool has_edits = table->has_edits;
    mutex_unlock(&table->mutex);
    return has_edits;
}

void table_widen_span(struct chunk_table *table, int64_t tile_x, int64_t tile_z,
                      struct stack_span *span) {
    mutex_lock(&table->mutex);
    const struct entry *entry = hash_table_first(&table->entries, hash_cell2(0, tile_x, tile_z));
    for (; entry; entry = hash_table_next(&entry->link)) {
        if (entry->is_edited && entry->position.x == tile_x && entry->position.z == tile_z) {
            int bottom = (int)entry->position.y * CHUNK_SIZE;
            span->low = min_int(span->low, bottom);
            span->high = max_int(span->high, bottom + CHUNK_SIZE);
        }
    }
    mutex_unlock(&table->mutex);
}
