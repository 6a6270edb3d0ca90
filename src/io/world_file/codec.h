// A chunk as a world file holds it: block names and an index for each block, under zstd.
#ifndef TERRANE_IO_WORLD_FILE_CODEC_H
#define TERRANE_IO_WORLD_FILE_CODEC_H

#include "base/memory.h"

#include <terrane/world.h>

// For one thread at a time.
struct codec;

struct stored_chunk {
    trn_position position; // in chunks
    int64_t checksum;
    const void *data;
    size_t byte_count;
};

// The name under which a file holds a block. It spells out even a default state, so that it means
// the same whatever a later release makes the default. NULL when the arena is out of memory.
const char *codec_saved_name(const trn_world *world, trn_block block, struct arena *arena);

// Its buffers are in the arena. NULL when out of memory.
struct codec *codec_create(const trn_world *world, struct arena *arena);
// Accepts NULL.
void codec_destroy(struct codec *codec);

// The most that a chunk's data can take.
size_t codec_byte_limit(const struct codec *codec);

// Set `stored->position` first. The data lasts until the next call. False when out of memory.
bool codec_encode(struct codec *codec, const trn_block *blocks, struct stored_chunk *stored);

// Returns NULL, or what is wrong with the chunk.
const char *codec_decode(struct codec *codec, const struct stored_chunk *stored, trn_block *blocks);

#endif
