// A chunk at rest: a palette, and the fewest bits a block that will index it.
//
// A packed chunk is shared by counting its holders, and changes only while it has one. So whoever
// holds a chunk may read it with no lock, and a save sees the world as it was at one moment.
#ifndef TERRANE_WORLD_EDITS_PACKED_H
#define TERRANE_WORLD_EDITS_PACKED_H

#include "terrain/chunk.h"

#include <stdatomic.h>

struct packed_chunk {
    const trn_allocator *allocator;
    atomic_int holders;
    int bits; // 0, 1, 2, 4 or 8; or 16, with no palette and the blocks themselves in `words`
    int palette_count;
    uint8_t *indices;
    trn_block words[]; // the palette, with room for 2^bits, and then the bytes of `indices`
};

// The caller is its one holder. NULL when out of memory.
struct packed_chunk *packed_create(const trn_allocator *allocator, const struct chunk *chunk);
struct packed_chunk *packed_copy(const struct packed_chunk *packed);
struct packed_chunk *packed_hold(struct packed_chunk *packed);
// Accepts NULL.
void packed_release(struct packed_chunk *packed);

size_t packed_bytes(const struct packed_chunk *packed);

// Sets all of the chunk but its position.
void packed_expand(const struct packed_chunk *packed, struct chunk *chunk);

// False, with nothing changed, if the chunk has other holders or its palette has no room.
bool packed_try_set(struct packed_chunk *packed, int index, trn_block block);

static inline trn_block packed_get(const struct packed_chunk *packed, int index) {
    if (packed->bits == 0 || packed->bits == 16) {
        return packed->words[packed->bits ? index : 0];
    }
    int bit = index * packed->bits;
    return packed->words[packed->indices[bit / 8] >> (bit % 8) & ((1 << packed->bits) - 1)];
}

#endif
