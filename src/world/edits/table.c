#include "world/edits/table.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/platform.h"

#include <assert.h>

// To find the edits of an area, chunks are listed by district: a square of 8 x 8 stacks. The lists
// form a grid that wraps around, so that adding to one never needs memory.
enum { DISTRICT_SHIFT = 3, DISTRICTS_ACROSS = 64 };

struct chunk_entry {
    struct hash_link link; // a tile's whole stack shares a hash, so that one walk finds its span
    trn_position position;
    struct packed_chunk *packed; // NULL while only the store has it
    uint64_t revision;
    bool is_edited, may_be_undone, is_unsaved;
    bool is_reserved;                  // a fill is about to replace it
    struct chunk_entry *older, *newer; // in one of the table's rings, while it has blocks

    int pin_count;
    struct packed_chunk *generated; // its blocks before any edit; kept only while it is pinned
    int light_pin_count;            // of its pins, those whose holders keep its light up to date
    struct chunk_light *light;      // kept only while it has any of those
    double lit_at;                  // when the work on `light` began

    uint64_t changed_at;                  // by the table's clock; 0 if it has never been edited
    struct chunk_entry *earlier, *later;  // in the ring of changes, unless `changed_at` is 0
    struct chunk_entry *next_in_district; // likewise
};

struct chunk_table {
    const trn_allocator *allocator;
    struct mutex mutex;
    struct hash_table entries;
    struct chunk_entry unsaved, pinned,
        droppable;                         // the rings' heads: `newer` is the least recently used
    struct chunk_entry changes;            // this ring's head: `later` was changed longest ago
    const struct chunk_entry *last_polled; // saves a search when the next poll goes on from it
    uint64_t clock;                        // counts changes
    size_t unsaved_count;
    bool has_edits;
    size_t droppable_bytes, budget_bytes;
    struct chunk_entry *districts[DISTRICTS_ACROSS][DISTRICTS_ACROSS];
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
    table->pinned.older = table->pinned.newer = &table->pinned;
    table->last_polled = table->changes.earlier = table->changes.later = &table->changes;
    mutex_init(&table->mutex);
    return table;
}

static void release_entry(void *context, void *item) {
    const struct chunk_table *table = context;
    struct chunk_entry *entry = item;
    packed_release(entry->packed);
    packed_release(entry->generated);
    memory_release(table->allocator, entry->light);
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

static struct chunk_entry *find_entry(struct chunk_table *table, trn_position position) {
    struct chunk_entry *entry =
        hash_table_first(&table->entries, hash_cell2(0, position.x, position.z));
    while (entry && (entry->position.y != position.y || entry->position.x != position.x ||
                     entry->position.z != position.z)) {
        entry = hash_table_next(&entry->link);
    }
    return entry;
}

static struct chunk_entry *find_or_add(struct chunk_table *table, trn_position position) {
    struct chunk_entry *entry = find_entry(table, position);
    if (entry) {
        return entry;
    }
    entry = MEMORY_NEW(table->allocator, struct chunk_entry, 1);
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
    struct chunk_entry *entry = find_entry(table, position);
    if (entry && !entry->packed && entry->changed_at == 0 && !entry->is_reserved &&
        entry->pin_count == 0) {
        hash_table_remove(&table->entries, &entry->link);
        memory_release(table->allocator, entry);
    }
}

static size_t entry_bytes(const struct chunk_entry *entry) {
    return sizeof *entry + packed_bytes(entry->packed);
}

static void leave_ring(struct chunk_table *table, struct chunk_entry *entry) {
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
    if (entry->is_unsaved) {
        table->unsaved_count--;
    } else if (entry->pin_count == 0) {
        table->droppable_bytes -= entry_bytes(entry);
    }
}

static void join_ring(struct chunk_table *table, struct chunk_entry *entry, bool is_unsaved) {
    struct chunk_entry *head = is_unsaved             ? &table->unsaved
                               : entry->pin_count > 0 ? &table->pinned
                                                      : &table->droppable;
    entry->is_unsaved = is_unsaved;
    entry->newer = head;
    entry->older = head->older;
    entry->older->newer = head->older = entry;
    if (is_unsaved) {
        table->unsaved_count++;
    } else if (entry->pin_count == 0) {
        table->droppable_bytes += entry_bytes(entry);
    }
}

static void keep_budget(struct chunk_table *table) {
    struct chunk_entry *oldest = table->droppable.newer;
    while (table->droppable_bytes > table->budget_bytes) {
        struct chunk_entry *next = oldest->newer;
        leave_ring(table, oldest);
        packed_release(oldest->packed);
        oldest->packed = NULL;
        remove_if_empty(table, oldest->position);
        oldest = next;
    }
}

static struct chunk_entry **district_at(struct chunk_table *table, int64_t x, int64_t z) {
    return &table->districts[z & (DISTRICTS_ACROSS - 1)][x & (DISTRICTS_ACROSS - 1)];
}

static void note_change(struct chunk_table *table, struct chunk_entry *entry) {
    if (entry->changed_at > 0) {
        entry->earlier->later = entry->later;
        entry->later->earlier = entry->earlier;
    } else {
        struct chunk_entry **district = district_at(table, entry->position.x >> DISTRICT_SHIFT,
                                                    entry->position.z >> DISTRICT_SHIFT);
        entry->next_in_district = *district;
        *district = entry;
    }
    entry->changed_at = ++table->clock;
    entry->later = &table->changes;
    entry->earlier = table->changes.earlier;
    entry->earlier->later = table->changes.earlier = entry;
}

static void note_edit(struct chunk_table *table, struct chunk_entry *entry) {
    note_change(table, entry);
    entry->revision++;
    entry->may_be_undone = entry->is_edited;
    entry->is_edited = true;
    table->has_edits = true;
}

bool table_add_stored(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_or_add(table, position);
    if (entry) {
        note_edit(table, entry);
    }
    mutex_unlock(&table->mutex);
    return entry != NULL;
}

bool table_note_change(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_or_add(table, position);
    if (entry) {
        note_change(table, entry);
    }
    mutex_unlock(&table->mutex);
    return entry != NULL;
}

struct table_answer table_find(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_entry(table, position);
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
    struct chunk_entry *entry = find_or_add(table, chunk.position);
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
    struct chunk_entry *entry = find_entry(table, position);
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
    const struct chunk_entry *entry = find_entry(table, position);
    bool is_unchanged = !entry || (entry->revision == revision && !entry->is_reserved);
    mutex_unlock(&table->mutex);
    return is_unchanged;
}

bool table_reserve(struct chunk_table *table, const struct held_chunk *chunks, size_t count) {
    mutex_lock(&table->mutex);
    size_t done = 0;
    for (struct chunk_entry *entry;
         done < count && (entry = find_or_add(table, chunks[done].position)); done++) {
        assert(!entry->is_reserved);
        entry->is_reserved = true;
    }
    mutex_unlock(&table->mutex);
    return done == count;
}

void table_replace(struct chunk_table *table, const struct held_chunk *chunks, size_t count) {
    mutex_lock(&table->mutex);
    for (size_t i = 0; i < count; i++) {
        struct chunk_entry *entry = find_entry(table, chunks[i].position);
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
        struct chunk_entry *entry = find_entry(table, chunks[i].position);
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
    const struct chunk_entry *entry = table->unsaved.newer;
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
    struct chunk_entry *entry = find_entry(table, chunk.position);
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

static bool list_district(const struct chunk_entry *entry, trn_box tiles,
                          struct edited_chunks *list, struct arena *scratch) {
    for (; entry; entry = entry->next_in_district) {
        int64_t x = entry->position.x - tiles.x, z = entry->position.z - tiles.z;
        if (!entry->is_edited || x < 0 || x >= tiles.width || z < 0 || z >= tiles.depth) {
            continue;
        }
        list->items = arena_reserve(scratch, list->items, &list->capacity, list->count + 1,
                                    sizeof *list->items);
        if (!list->items) {
            return false;
        }
        list->items[list->count++] = (struct edited_chunk){(int16_t)x, (int16_t)entry->position.y,
                                                           (int16_t)z, (uint32_t)entry->revision};
    }
    return true;
}

bool table_list_edited(struct chunk_table *table, trn_box tiles, struct edited_chunks *list,
                       struct arena *scratch) {
    assert(tiles.width <= INT16_MAX && tiles.depth <= INT16_MAX);
    *list = (struct edited_chunks){0};
    int64_t x = tiles.x >> DISTRICT_SHIFT, z = tiles.z >> DISTRICT_SHIFT;
    int64_t width =
        min_int64(((tiles.x + tiles.width - 1) >> DISTRICT_SHIFT) + 1 - x, DISTRICTS_ACROSS);
    int64_t depth =
        min_int64(((tiles.z + tiles.depth - 1) >> DISTRICT_SHIFT) + 1 - z, DISTRICTS_ACROSS);
    int64_t count = table_has_edits(table) ? width * depth : 0;
    bool is_listed = true;
    for (int64_t i = 0; is_listed && i < count; i++) {
        mutex_lock(&table->mutex);
        is_listed =
            list_district(*district_at(table, x + i % width, z + i / width), tiles, list, scratch);
        mutex_unlock(&table->mutex);
    }
    return is_listed;
}

void table_widen_span(struct chunk_table *table, int64_t tile_x, int64_t tile_z,
                      struct stack_span *span) {
    mutex_lock(&table->mutex);
    const struct chunk_entry *entry =
        hash_table_first(&table->entries, hash_cell2(0, tile_x, tile_z));
    for (; entry; entry = hash_table_next(&entry->link)) {
        if (entry->is_edited && entry->position.x == tile_x && entry->position.z == tile_z) {
            int bottom = (int)entry->position.y * CHUNK_SIZE;
            span->low = min_int(span->low, bottom);
            span->high = max_int(span->high, bottom + CHUNK_SIZE);
        }
    }
    mutex_unlock(&table->mutex);
}

// The count of pins decides which ring a saved chunk belongs in.
static void add_pins(struct chunk_table *table, struct chunk_entry *entry, int count) {
    if (entry->packed) {
        leave_ring(table, entry);
    }
    entry->pin_count += count;
    assert(entry->pin_count >= 0);
    if (entry->packed) {
        join_ring(table, entry, entry->is_unsaved);
    }
}

bool table_pin(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_or_add(table, position);
    if (entry) {
        add_pins(table, entry, 1);
    }
    mutex_unlock(&table->mutex);
    return entry != NULL;
}

void table_unpin(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_entry(table, position);
    assert(entry);
    add_pins(table, entry, -1);
    if (entry->pin_count == 0) {
        packed_release(entry->generated);
        assert(entry->light_pin_count == 0);
        entry->generated = NULL;
        remove_if_empty(table, position);
        keep_budget(table);
    }
    mutex_unlock(&table->mutex);
}

struct packed_chunk *table_find_generated(struct chunk_table *table, trn_position position) {
    mutex_lock(&table->mutex);
    const struct chunk_entry *entry = find_entry(table, position);
    struct packed_chunk *found = entry ? entry->generated : NULL;
    if (entry && !found && !entry->is_edited) {
        found = entry->packed;
    }
    if (found) {
        packed_hold(found);
    }
    mutex_unlock(&table->mutex);
    return found;
}

void table_offer_generated(struct chunk_table *table, trn_position position,
                           struct packed_chunk *packed) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_entry(table, position);
    if (entry && entry->pin_count > 0 && !entry->generated) {
        entry->generated = packed_hold(packed);
    }
    mutex_unlock(&table->mutex);
}

void table_add_light_pins(struct chunk_table *table, trn_position position, int count) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_entry(table, position);
    assert(entry && entry->pin_count > 0);
    entry->light_pin_count += count;
    if (entry->light_pin_count == 0) {
        memory_release(table->allocator, entry->light);
        entry->light = NULL;
    }
    mutex_unlock(&table->mutex);
}

void table_offer_light(struct chunk_table *table, trn_position position, struct chunk_light *light,
                       double begun_at) {
    mutex_lock(&table->mutex);
    struct chunk_entry *entry = find_entry(table, position);
    struct chunk_light *unwanted = light;
    if (entry && entry->light_pin_count > 0 && begun_at >= entry->lit_at) {
        unwanted = entry->light;
        entry->light = light;
        entry->lit_at = begun_at;
    }
    mutex_unlock(&table->mutex);
    memory_release(table->allocator, unwanted);
}

bool table_visit_light(struct chunk_table *table, trn_position position, light_visitor *visit,
                       void *context) {
    mutex_lock(&table->mutex);
    const struct chunk_entry *entry = find_entry(table, position);
    bool is_lit = entry && entry->light;
    if (is_lit) {
        visit(context, entry->light);
    }
    mutex_unlock(&table->mutex);
    return is_lit;
}

size_t table_poll_changes(struct chunk_table *table, uint64_t *since, trn_position *chunks,
                          size_t capacity) {
    mutex_lock(&table->mutex);
    const struct chunk_entry *entry = table->last_polled;
    if (entry->changed_at != *since) {
        // The ring's head has the time 0, so it ends this walk.
        for (entry = table->changes.earlier; entry->changed_at > *since;) {
            entry = entry->earlier;
        }
    }
    size_t count = 0;
    while (count < capacity && entry->later != &table->changes) {
        table->last_polled = entry = entry->later;
        chunks[count++] = entry->position;
        *since = entry->changed_at;
    }
    mutex_unlock(&table->mutex);
    return count;
}

struct chunk_listing {
    trn_box box;
    trn_position *chunks;
    size_t capacity, count;
};

static void list_if_within(struct chunk_listing *listing, const struct chunk_entry *entry) {
    trn_position at = entry->position;
    if (entry->changed_at > 0 &&
        !box_is_empty(box_overlap(listing->box, (trn_box){at.x, at.y, at.z, 1, 1, 1}))) {
        if (listing->count < listing->capacity) {
            listing->chunks[listing->count] = at;
        }
        listing->count++;
    }
}

static void list_stack(struct chunk_table *table, int64_t x, int64_t z,
                       struct chunk_listing *listing) {
    const struct chunk_entry *entry = hash_table_first(&table->entries, hash_cell2(0, x, z));
    for (; entry; entry = hash_table_next(&entry->link)) {
        if (entry->position.x == x && entry->position.z == z) {
            list_if_within(listing, entry);
        }
    }
}

size_t table_list_changed(struct chunk_table *table, trn_box box, trn_position *chunks,
                          size_t capacity) {
    struct chunk_listing listing = {box, chunks, capacity, 0};
    mutex_lock(&table->mutex);
    // Goes through the box's stacks or through all changes, whichever is likely to be less.
    if (box.width <= (int64_t)table->entries.count / box.depth) {
        for (int64_t i = 0; i < box.width * box.depth; i++) {
            list_stack(table, box.x + i % box.width, box.z + i / box.width, &listing);
        }
    } else {
        for (const struct chunk_entry *at = table->changes.later; at->changed_at > 0;
             at = at->later) {
            list_if_within(&listing, at);
        }
    }
    mutex_unlock(&table->mutex);
    return listing.count;
}
