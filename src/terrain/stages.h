// The table of stages. The generator, the caches' shares, the profiler and docs/architecture.md
// all follow it.
#ifndef TERRANE_TERRAIN_STAGES_H
#define TERRANE_TERRAIN_STAGES_H

#include "terrain/chunk.h"
#include "terrain/surface.h"

#include <terrane/profile.h>

// An earlier stage whose caches a stage reads. The caches assert that it keeps to this.
struct stage_input {
    const char *stage;
    int reach; // in blocks along x and z, beyond the tile that is being worked on
    // Stands in for `reach` where that depends on the recipe. Called once all stages are created.
    int (*find_reach)(const struct generator *generator);
};

// What a stage's functions are given.
struct stage_call {
    const struct generator *generator;
    const void *state; // what its `create` returned
    struct arena *scratch;
};

enum { STAGE_INPUT_LIMIT = 4 };

// Any function may be NULL.
struct stage {
    trn_stage_info info;
    const char *folder;
    struct stage_input inputs[STAGE_INPUT_LIMIT];
    struct cache_plan caches[CACHE_SET_LIMIT];
    size_t least_cache_bytes; // a smaller cache_bytes counts as this, for the stage's shares

    // Returns the stage's state, or NULL on failure. The arena and the caches are freed for it.
    void *(*create)(struct generator *generator, struct cache_set *caches, struct arena *arena);
    // Frees anything else.
    void (*destroy)(void *state);
    // Fills the caches for a tile. Generation fills them on demand, but the profiler runs this.
    bool (*prepare)(struct stage_call call, int64_t tile_x, int64_t tile_z);
    // Changes a chunk, as the earlier stages have left it.
    bool (*paint)(struct stage_call call, const struct tile *tile, struct chunk *chunk);
};

// In the order that data flows.
extern const struct stage stages[];
extern const int stage_count;

// Runs one stage's `paint`, if it has one.
bool stage_paint(const struct generator *generator, int index, const struct tile *tile,
                 struct chunk *chunk, struct arena *scratch);

#endif
