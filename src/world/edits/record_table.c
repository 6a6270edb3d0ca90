#include "world/edits/record_table.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/platform.h"

#include <assert.h>

enum { LIST_PAGE_BYTES = 4096 };

struct record_entry {
    struct hash_link link;
    struct record_key key;
    size_t byte_count;          // 0 if it has been removed, or is only drafted so far
    struct record_value *value; // NULL while only the store has it
    uint64_t revision;
    bool is_unsaved, is_drafted;
    int pin_count;
    struct record_entry *older,
        *newer; // in one of the table's rings, while it is unsaved or droppable
    struct record_value *draft;
    struct record_entry *next_drafted;
};

struct record_table {
    const trn_allocator *allocator;
    bool is_saved;
    struct mutex mutex;
    struct hash_table entries;
    struct record_entry unsaved, droppable; // the rings' heads: `newer` is the least recently used
    size_t droppable_bytes, budget_bytes;
    uint64_t latest_revision;
    struct record_entry *drafted;
    bool is_committing_drafts; // so the store may be ahead of the table
};

struct record_value *record_value_create(const trn_allocator *allocator, const void *bytes,
                                         size_t byte_count) {
    assert(byte_count > 0);
    struct record_value *value = memory_allocate(allocator, 1, sizeof *value + byte_count);
    if (value) {
        value->allocator = allocator;
        atomic_init(&value->holders, 1);
        value->byte_count = byte_count;
        if (bytes) {
            memcpy(value->bytes, bytes, byte_count);
        }
    }
    return value;
}

static struct record_value *hold(struct record_value *value) {
    if (value) {
        value->holders++;
    }
    return value;
}

void record_value_release(struct record_value *value) {
    if (value && --value->holders == 0) {
        memory_release(value->allocator, value);
    }
}

struct record_table *record_table_create(const trn_allocator *allocator, size_t budget_bytes,
                                         bool is_saved) {
    struct record_table *table = MEMORY_NEW(allocator, struct record_table, 1);
    if (!table) {
        return NULL;
    }
    table->allocator = allocator;
    table->is_saved = is_saved;
    table->budget_bytes = budget_bytes;
    table->unsaved.older = table->unsaved.newer = &table->unsaved;
    table->droppable.older = table->droppable.newer = &table->droppable;
    mutex_init(&table->mutex);
    return table;
}

static void release_entry(void *context, void *item) {
    const struct record_table *table = context;
    struct record_entry *entry = item;
    assert(!entry->is_drafted);
    record_value_release(entry->value);
    memory_release(table->allocator, entry);
}

void record_table_destroy(struct record_table *table) {
    if (table) {
        hash_table_destroy(&table->entries, release_entry, table, table->allocator);
        mutex_destroy(&table->mutex);
        memory_release(table->allocator, table);
    }
}

static int compare_integers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_keys(const struct record_key *a, const struct record_key *b) {
    int order = compare_integers(a->kind, b->kind);
    order = order ? order : compare_integers(a->chunk.x, b->chunk.x);
    order = order ? order : compare_integers(a->chunk.z, b->chunk.z);
    order = order ? order : compare_integers(a->chunk.y, b->chunk.y);
    return order || !a->name || !b->name ? order : strcmp(a->name, b->name);
}

static uint64_t hash_key(struct record_key key) {
    assert((key.kind == RECORD_NAMED) == (key.name != NULL));
    return key.name ? hash_text(0, key.name)
                    : hash_cell3(key.kind, key.chunk.x, key.chunk.y, key.chunk.z);
}

static struct record_entry *find_entry(struct record_table *table, struct record_key key) {
    struct record_entry *entry = hash_table_first(&table->entries, hash_key(key));
    while (entry && compare_keys(&entry->key, &key) != 0) {
        entry = hash_table_next(&entry->link);
    }
    return entry;
}

static struct record_entry *find_or_add(struct record_table *table, struct record_key key) {
    struct record_entry *entry = find_entry(table, key);
    if (entry) {
        return entry;
    }
    size_t name_bytes = key.name ? strlen(key.name) + 1 : 0;
    entry = memory_allocate(table->allocator, 1, sizeof *entry + name_bytes);
    if (!entry || !hash_table_add(&table->entries, &entry->link, hash_key(key), table->allocator)) {
        memory_release(table->allocator, entry);
        return NULL;
    }
    entry->key = key;
    entry->key.name = key.name ? memcpy(entry + 1, key.name, name_bytes) : NULL;
    return entry;
}

static void remove_if_empty(struct record_table *table, struct record_entry *entry) {
    if (entry->byte_count == 0 && !entry->is_unsaved && !entry->is_drafted &&
        entry->pin_count == 0) {
        assert(!entry->newer);
        hash_table_remove(&table->entries, &entry->link);
        memory_release(table->allocator, entry);
    }
}

static void leave_ring(struct record_table *table, struct record_entry *entry) {
    if (entry->newer) {
        entry->older->newer = entry->newer;
        entry->newer->older = entry->older;
        entry->older = entry->newer = NULL;
        table->droppable_bytes -= entry->is_unsaved ? 0 : sizeof *entry + entry->byte_count;
    }
    entry->is_unsaved = false;
}

static void join_ring(struct record_table *table, struct record_entry *entry, bool is_unsaved) {
    struct record_entry *head = is_unsaved ? &table->unsaved : &table->droppable;
    entry->is_unsaved = is_unsaved;
    entry->newer = head;
    entry->older = head->older;
    entry->older->newer = head->older = entry;
    table->droppable_bytes += is_unsaved ? 0 : sizeof *entry + entry->byte_count;
}

// Marks a value that the store has as the latest to be used, and drops the oldest ones.
static void touch(struct record_table *table, struct record_entry *entry) {
    leave_ring(table, entry);
    if (entry->pin_count == 0) {
        join_ring(table, entry, false);
    }
    while (table->droppable_bytes > table->budget_bytes) {
        struct record_entry *oldest = table->droppable.newer;
        leave_ring(table, oldest);
        record_value_release(oldest->value);
        oldest->value = NULL;
    }
}

bool record_table_add_stored(struct record_table *table, struct record_key key, size_t byte_count) {
    assert(byte_count > 0);
    mutex_lock(&table->mutex);
    struct record_entry *entry = find_or_add(table, key);
    if (entry) {
        entry->byte_count = byte_count;
    }
    mutex_unlock(&table->mutex);
    return entry != NULL;
}

static void add_pins(struct record_table *table, struct record_entry *entry, int count) {
    entry->pin_count += count;
    assert(entry->pin_count >= 0);
    if (table->is_saved && entry->value && !entry->is_unsaved) {
        touch(table, entry);
    }
    remove_if_empty(table, entry);
}

bool record_table_pin(struct record_table *table, struct record_key key) {
    mutex_lock(&table->mutex);
    struct record_entry *entry = find_or_add(table, key);
    bool is_pinned = entry != NULL;
    if (is_pinned) {
        add_pins(table, entry, 1);
    }
    mutex_unlock(&table->mutex);
    return is_pinned;
}

void record_table_unpin(struct record_table *table, struct record_key key) {
    mutex_lock(&table->mutex);
    struct record_entry *entry = find_entry(table, key);
    assert(entry);
    add_pins(table, entry, -1);
    mutex_unlock(&table->mutex);
}

struct record_answer record_table_find(struct record_table *table, struct record_key key,
                                       bool sees_drafts) {
    mutex_lock(&table->mutex);
    struct record_entry *entry = find_entry(table, key);
    struct record_answer answer = {0};
    if (entry && entry->is_drafted && sees_drafts) {
        answer.value = hold(entry->draft);
        answer.byte_count = entry->draft ? entry->draft->byte_count : 0;
    } else if (entry) {
        answer = (struct record_answer){entry->byte_count, hold(entry->value), entry->revision};
        if (entry->newer && !entry->is_unsaved) {
            touch(table, entry);
        }
    }
    mutex_unlock(&table->mutex);
    return answer;
}

bool record_table_offer(struct record_table *table, struct record_key key, uint64_t revision,
                        struct record_value *value) {
    mutex_lock(&table->mutex);
    struct record_entry *entry = find_entry(table, key);
    // An entry that was removed and made again, as a pin does, is back at revision 0.
    bool is_current = entry && entry->byte_count > 0 && entry->revision == revision &&
                      (value || !entry->is_drafted || !table->is_committing_drafts);
    if (is_current && value && !entry->value) {
        entry->value = hold(value);
        touch(table, entry);
    }
    mutex_unlock(&table->mutex);
    return is_current;
}

bool record_table_draft(struct record_table *table, struct record_key key,
                        struct record_value *value) {
    mutex_lock(&table->mutex);
    struct record_entry *entry = value ? find_or_add(table, key) : find_entry(table, key);
    bool is_done = entry || !value;
    if (entry && !entry->is_drafted) {
        entry->is_drafted = true;
        entry->next_drafted = table->drafted;
        table->drafted = entry;
    }
    record_value_release(entry ? entry->draft : value);
    if (entry) {
        entry->draft = value;
    }
    mutex_unlock(&table->mutex);
    return is_done;
}

static void publish(struct record_table *table, struct record_entry *entry) {
    leave_ring(table, entry);
    record_value_release(entry->value);
    entry->value = hold(entry->draft);
    entry->byte_count = entry->value ? entry->value->byte_count : 0;
    entry->revision = ++table->latest_revision;
    if (table->is_saved) {
        join_ring(table, entry, true);
    }
}

void record_table_end_drafts(struct record_table *table, bool is_published) {
    mutex_lock(&table->mutex);
    while (table->drafted) {
        struct record_entry *entry = table->drafted;
        table->drafted = entry->next_drafted;
        if (is_published) {
            publish(table, entry);
        }
        record_value_release(entry->draft);
        entry->draft = NULL;
        entry->is_drafted = false;
        remove_if_empty(table, entry);
    }
    table->is_committing_drafts = false;
    mutex_unlock(&table->mutex);
}

static void start_list(struct record_table *table, struct record_list *list) {
    *list = (struct record_list){.arena = arena_make(table->allocator, LIST_PAGE_BYTES)};
    mutex_lock(&table->mutex);
}

static bool add_to_list(struct record_list *list, const struct record_entry *entry,
                        struct record_value *value) {
    struct listed_record *items =
        arena_reserve(&list->arena, list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items) {
        return false;
    }
    list->items = items;
    struct record_key key = entry->key;
    if (key.name && !(key.name = arena_copy_text(&list->arena, key.name, strlen(key.name)))) {
        return false;
    }
    items[list->count++] = (struct listed_record){key, hold(value), entry->revision};
    return true;
}

static int compare_listed(const void *a, const void *b) {
    return compare_keys(&((const struct listed_record *)a)->key,
                        &((const struct listed_record *)b)->key);
}

static bool end_list(struct record_table *table, struct record_list *list, bool is_whole) {
    mutex_unlock(&table->mutex);
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare_listed);
    }
    return is_whole;
}

static bool list_by_chunk(struct record_table *table, enum record_kind kind, trn_box chunks,
                          struct record_list *list) {
    for (int64_t i = 0; i < chunks.width * chunks.height * chunks.depth; i++) {
        int64_t stack = i / chunks.height;
        trn_position chunk = {chunks.x + stack % chunks.width, chunks.y + i % chunks.height,
                              chunks.z + stack / chunks.width};
        const struct record_entry *entry = find_entry(table, (struct record_key){kind, chunk});
        if (entry && entry->byte_count > 0 && !add_to_list(list, entry, NULL)) {
            return false;
        }
    }
    return true;
}

static bool list_by_entry(struct record_table *table, enum record_kind kind, const trn_box *chunks,
                          struct record_list *list) {
    for (size_t i = 0; i < table->entries.bucket_count; i++) {
        for (const struct hash_link *link = table->entries.buckets[i]; link; link = link->next) {
            const struct record_entry *entry = (const struct record_entry *)link;
            trn_box own = {entry->key.chunk.x, entry->key.chunk.y, entry->key.chunk.z, 1, 1, 1};
            if (entry->key.kind == kind && entry->byte_count > 0 &&
                !(chunks && box_is_empty(box_overlap(*chunks, own))) &&
                !add_to_list(list, entry, NULL)) {
                return false;
            }
        }
    }
    return true;
}

bool record_table_list(struct record_table *table, enum record_kind kind, const trn_box *chunks,
                       struct record_list *list) {
    start_list(table, list);
    bool is_box_small =
        chunks && chunks->width * chunks->height <= (int64_t)table->entries.count / chunks->depth;
    return end_list(table, list,
                    is_box_small ? list_by_chunk(table, kind, *chunks, list)
                                 : list_by_entry(table, kind, chunks, list));
}

bool record_table_list_unsaved(struct record_table *table, struct record_list *list) {
    start_list(table, list);
    const struct record_entry *entry = table->unsaved.newer;
    while (entry != &table->unsaved && add_to_list(list, entry, entry->value)) {
        entry = entry->newer;
    }
    return end_list(table, list, entry == &table->unsaved);
}

bool record_table_list_drafts(struct record_table *table, struct record_list *list) {
    start_list(table, list);
    table->is_committing_drafts = true;
    const struct record_entry *entry = table->is_saved ? table->drafted : NULL;
    while (entry && add_to_list(list, entry, entry->draft)) {
        entry = entry->next_drafted;
    }
    return end_list(table, list, !entry);
}

void record_list_release(struct record_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        record_value_release(list->items[i].value);
    }
    arena_destroy(&list->arena);
}

void record_table_mark_saved(struct record_table *table, const struct record_list *list) {
    mutex_lock(&table->mutex);
    for (size_t i = 0; i < list->count; i++) {
        struct record_entry *entry = find_entry(table, list->items[i].key);
        assert(entry && entry->is_unsaved);
        if (entry->revision == list->items[i].revision && entry->value) {
            touch(table, entry);
        } else if (entry->revision == list->items[i].revision) {
            leave_ring(table, entry);
            remove_if_empty(table, entry);
        }
    }
    mutex_unlock(&table->mutex);
}
