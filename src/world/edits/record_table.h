// The key of every record that a world has, and the values that are unsaved or were used lately.
// Each call takes the table's lock for a moment.
#ifndef TERRANE_WORLD_EDITS_RECORD_TABLE_H
#define TERRANE_WORLD_EDITS_RECORD_TABLE_H

#include "base/memory.h"
#include "world/edits/record_format.h"

#include <stdatomic.h>

// Shared by counting its holders, and never changed once the table has it. NULL is no record.
struct record_value {
    const trn_allocator *allocator;
    atomic_int holders;
    size_t byte_count;
    uint8_t bytes[];
};

// Copies `bytes` unless that is NULL. The caller is its one holder. NULL when out of memory.
struct record_value *record_value_create(const trn_allocator *allocator, const void *bytes,
                                         size_t byte_count);
// Accepts NULL.
void record_value_release(struct record_value *value);

struct record_table;

// With `is_saved` a removal is remembered until a flush has told the store.
struct record_table *record_table_create(const trn_allocator *allocator, size_t budget_bytes,
                                         bool is_saved);
// Accepts NULL.
void record_table_destroy(struct record_table *table);

// Notes a record that only the store has. False when out of memory.
bool record_table_add_stored(struct record_table *table, struct record_key key, size_t byte_count);

// Keeps a record's value, whenever it has one, until it has been unpinned as often. False when out
// of memory.
bool record_table_pin(struct record_table *table, struct record_key key);
void record_table_unpin(struct record_table *table, struct record_key key);

struct record_answer {
    size_t byte_count;          // 0 if there is no such record
    struct record_value *value; // held for the caller; NULL if it is not in memory
    uint64_t revision;
};

// The editing thread may ask to see its drafts.
struct record_answer record_table_find(struct record_table *table, struct record_key key,
                                       bool sees_drafts);

// Offers what a load gave, or NULL if it failed, when the record was at `revision`. False if that
// may be out of date, so that the caller should ask again.
bool record_table_offer(struct record_table *table, struct record_key key, uint64_t revision,
                        struct record_value *value);

// Sets what a record will be if the edit under way is published, and takes over the caller's hold.
// False when out of memory.
bool record_table_draft(struct record_table *table, struct record_key key,
                        struct record_value *value);
// Publishes all of the drafts, or else forgets them.
void record_table_end_drafts(struct record_table *table, bool is_published);

// Some of the table's records at one moment, in the order of their keys.
struct record_list {
    struct listed_record {
        struct record_key key;
        struct record_value *value; // only in a list of changes, where NULL is a removal
        uint64_t revision;
    } * items;
    size_t count, capacity;
    struct arena arena;
};

// These three are false when out of memory. Release the list either way.
// `chunks` counts chunks, and is NULL for all of that kind.
bool record_table_list(struct record_table *table, enum record_kind kind, const trn_box *chunks,
                       struct record_list *list);
bool record_table_list_unsaved(struct record_table *table, struct record_list *list);
// For an edit that commits its drafts to the store before it publishes them.
bool record_table_list_drafts(struct record_table *table, struct record_list *list);
// Accepts one that is zeroed.
void record_list_release(struct record_list *list);

// Notes that the store has these. A record that has changed since stays unsaved.
void record_table_mark_saved(struct record_table *table, const struct record_list *list);

#endif
