// The chunks that a world knows of: every edited one, and the ones that were used lately.
//
// Unsaved and pinned chunks stay in memory. The others can be loaded or generated again, so the
// least recently used are dropped to keep within a budget. Each call takes the table's lock for a
// moment.
#ifndef TERRANE_WORLD_EDITS_TABLE_H
#define TERRANE_WORLD_EDITS_TABLE_H

#include "world/edits/packed.h"

struct chunk_light;
struct chunk_table;

// A chunk's blocks at one moment.
struct held_chunk {
    trn_position position;
    struct packed_chunk *packed;
    bool
        may_be_undone; // it had been edited before its latest edit, so it may be as generated again
    bool is_undone;    // it is, and the store has been told to remove it
};

struct table_answer {
    struct packed_chunk *packed; // held for the caller; NULL if it is not in memory
    uint64_t revision;           // goes up with each edit
    bool is_edited;              // otherwise the generator gives its blocks
};

struct chunk_table *table_create(const trn_allocator *allocator, size_t budget_bytes);
// Accepts NULL.
void table_destroy(struct chunk_table *table);

// Notes a chunk that only the store has. False when out of memory.
bool table_add_stored(struct chunk_table *table, trn_position position);

struct table_answer table_find(struct chunk_table *table, trn_position position);

// Offers blocks that were loaded or generated when the chunk was at `revision`. False if it has
// been edited since, so that they are out of date.
bool table_offer(struct chunk_table *table, struct held_chunk chunk, uint64_t revision);

// Changes one block in place if that can be done with no allocation.
bool table_try_set(struct chunk_table *table, trn_position position, int index, trn_block block);

// Whether a chunk is still at `revision`, and is not about to be replaced.
bool table_is_unchanged(struct chunk_table *table, trn_position position, uint64_t revision);

// Makes room for these chunks. False when out of memory. Either way, replace or cancel them next.
bool table_reserve(struct chunk_table *table, const struct held_chunk *chunks, size_t count);
// Puts in all of these chunks at once, and takes its own holds. Those with no blocks are ones that
// the store has committed.
void table_replace(struct chunk_table *table, const struct held_chunk *chunks, size_t count);
// Accepts chunks that were never reserved.
void table_cancel(struct chunk_table *table, const struct held_chunk *chunks, size_t count);

// Holds every unsaved chunk, in an array from the allocator. False when out of memory.
bool table_hold_unsaved(struct chunk_table *table, struct held_chunk **chunks, size_t *count);

// Notes that the store has these blocks. A chunk that has changed since stays unsaved.
void table_mark_saved(struct chunk_table *table, struct held_chunk chunk);

bool table_has_edits(struct chunk_table *table);

struct edited_chunk {
    int16_t x, y, z; // x and z count from the corner of the tiles that were asked for
    uint32_t revision;
};

struct edited_chunks {
    struct edited_chunk *items;
    size_t count, capacity;
};

// Lists the edited chunks of a box of tiles in the scratch, in no order. False when out of memory.
bool table_list_edited(struct chunk_table *table, trn_box tiles, struct edited_chunks *list,
                       struct arena *scratch);

// Widens a span to hold a tile's edited chunks.
void table_widen_span(struct chunk_table *table, int64_t tile_x, int64_t tile_z,
                      struct stack_span *span);

// Keeps a chunk's blocks, once they have been offered, until it has been unpinned as often. False
// when out of memory.
bool table_pin(struct chunk_table *table, trn_position position);
void table_unpin(struct chunk_table *table, trn_position position);

// A chunk's blocks as they were generated, held for the caller. NULL if they are not in memory.
struct packed_chunk *table_find_generated(struct chunk_table *table, trn_position position);
// Keeps such blocks if their chunk is pinned.
void table_offer_generated(struct chunk_table *table, trn_position position,
                           struct packed_chunk *packed);

// Counts, by 1 or -1, those who have pinned a chunk and light it again after each edit. Its light
// goes with the last of them, since it would grow stale.
void table_add_light_pins(struct chunk_table *table, trn_position position, int count);
// Takes over a chunk's light, which is from the table's allocator. Keeps it if the chunk has such a
// pin and has none that was begun later, by platform_seconds.
void table_offer_light(struct chunk_table *table, trn_position position, struct chunk_light *light,
                       double begun_at);
// Shows such light to `visit`, with the table's lock held. False if there is none.
typedef void light_visitor(void *context, const struct chunk_light *light);
bool table_visit_light(struct chunk_table *table, trn_position position, light_visitor *visit,
                       void *context);

// Counts a chunk as changed for the two calls below, though its blocks have not. False when out of
// memory, which it can be only the first time for a chunk.
bool table_note_change(struct chunk_table *table, trn_position position);

// Writes up to `capacity` chunks that have changed after `*since`, oldest change first. Returns how
// many, and moves `*since` past them.
size_t table_poll_changes(struct chunk_table *table, uint64_t *since, trn_position *chunks,
                          size_t capacity);
// Lists the chunks that have ever been edited, up to `capacity`, and returns how many there are.
// The box counts chunks.
size_t table_list_changed(struct chunk_table *table, trn_box box, trn_position *chunks,
                          size_t capacity);

#endif
