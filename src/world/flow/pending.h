// What later ticks must look at. There is at most one entry for each chunk, and edits alone add
// only a box to it, so a world that is never ticked pays a few bytes for each chunk that it edits.
#ifndef TERRANE_WORLD_FLOW_PENDING_H
#define TERRANE_WORLD_FLOW_PENDING_H

#include "base/hash_table.h"
#include "world/flow/cell_set.h"

struct pending_chunk {
    struct hash_link link;
    trn_position position;
    uint64_t turn;           // the clock when it joined the queue
    uint8_t low[3], high[3]; // around the edited cells, with `high` beyond them; zero if none
    uint32_t awake_count;
    struct cell_set *awake; // may be NULL
    bool is_queued;
    bool is_unsaved, is_being_saved;
    struct pending_chunk *next_unsaved;
};

struct pending {
    const trn_allocator *allocator;
    bool is_saved; // the world has a store, so changes are listed for it
    struct hash_table by_position;
    // A binary heap by turn and then by position, an order that a reopened world can rebuild. It
    // has room for every entry.
    struct pending_chunk **queue;
    size_t queued_count, queue_capacity;
    // The latest turn in the queue, or 0. It stands still at rest, so it need not be saved itself.
    uint64_t clock;
    struct pending_chunk *first_unsaved;
};

void pending_destroy(struct pending *pending);

// Finds or adds an entry, so that the next two cannot fail. NULL when out of memory.
struct pending_chunk *pending_reserve(struct pending *pending, trn_position chunk, bool has_cells);
// `box` is in blocks, and lies within the chunk. An entry that is not queued joins at the clock.
void pending_stir(struct pending *pending, struct pending_chunk *entry, trn_box box);
void pending_wake(struct pending *pending, struct pending_chunk *entry,
                  const struct cell_set *cells);
// Empties an entry that has been taken.
void pending_clear(struct pending *pending, struct pending_chunk *entry);
// Frees the chunk's entry if neither the queue nor the store has any use for it.
void pending_drop_if_idle(struct pending *pending, trn_position chunk);

// Takes the first entry off the list of unsaved ones, and later says what became of it.
void pending_begin_saving(struct pending *pending);
void pending_end_saving(struct pending *pending, trn_position chunk, bool is_saved);

// Takes the first of the queue, which must not be empty, and puts one back.
struct pending_chunk *pending_take(struct pending *pending);
void pending_put_back(struct pending *pending, struct pending_chunk *entry);

// In blocks. It has no width if nothing is stirred.
trn_box pending_stirred_box(const struct pending_chunk *entry);

// An entry as docs/liquids.md gives it.
enum { PENDING_HEAD_BYTES = 14, PENDING_ROW_BYTES = 6 };
enum { PENDING_BYTE_LIMIT = PENDING_HEAD_BYTES + PENDING_ROW_BYTES * CHUNK_AREA };

// The PENDING_HEAD_BYTES of an entry that stirs all of its chunk. World files write it too, from
// another library, so it is inline.
static inline const uint8_t *pending_whole_chunk(void) {
    static const uint8_t bytes[PENDING_HEAD_BYTES] = {[11] = CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE};
    return bytes;
}

// Returns the count of bytes, which is 0 for an entry that is not queued.
size_t pending_encode(const struct pending_chunk *entry, uint8_t *bytes);
// Adds a saved entry, for a chunk that has none. What is pending follows from the blocks, so bytes
// that are damaged just stir the whole chunk. False when out of memory.
bool pending_decode(struct pending *pending, trn_position chunk, const uint8_t *bytes,
                    size_t count);

#endif
