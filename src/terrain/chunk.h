// Generating one chunk: ground and water, then what lies under the ground, then what stands on it.
#ifndef TERRANE_TERRAIN_CHUNK_H
#define TERRANE_TERRAIN_CHUNK_H

#include "base/coordinates.h"
#include "terrain/generator.h"

// A chunk of one block costs nothing until somebody needs its array.
struct chunk {
    trn_position position; // in chunks
    bool is_uniform;       // then every block is `fill`, and `blocks` holds nothing
    trn_block fill;
    trn_block *blocks; // the caller's CHUNK_VOLUME, indexed by chunk_index
};

// The chunk's array, filled in first if it was uniform.
trn_block *chunk_blocks(struct chunk *chunk);

// Set `position` and `blocks` first. Chunks above the world's limits are air.
bool chunk_generate(const struct generator *generator, struct chunk *chunk, struct arena *scratch);
// The same without the host's decorator.
bool chunk_paint(const struct generator *generator, struct chunk *chunk, struct arena *scratch);

// Where a tile's stack of chunks meets the sky.
struct stack_span {
    int32_t low;  // below this y there is only ground and its caves
    int32_t high; // from this y up there is only air
};

bool chunk_stack_span(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                      struct stack_span *span, struct arena *scratch);

#endif
