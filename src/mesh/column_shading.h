// What a stack's meshes take from its columns rather than its blocks: tints, and the depth and flow
// of water.
#ifndef TERRANE_MESH_COLUMN_SHADING_H
#define TERRANE_MESH_COLUMN_SHADING_H

#include "base/coordinates.h"
#include "mesh/quad.h"
#include "terrain/generator.h"

struct column_shading {
    const uint32_t *water_looks; // packed, for each column; NULL where the tile is dry
    const int32_t *beds;         // with them: water below this y lies in a cave
    uint32_t water_joins_x[CHUNK_SIZE], water_joins_z[CHUNK_SIZE]; // see struct quad_job

    trn_color foliage_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES];
    trn_color water_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES];
    trn_color sky_color;
};

// The result lives in `storage`.
const struct column_shading *column_shading_create(const struct generator *generator,
                                                   int64_t tile_x, int64_t tile_z,
                                                   struct arena *storage, struct arena *scratch);

// Whole blocks in the shallows, and coarser steps further down, where nobody can tell.
int water_depth_rounded(int depth);

#endif
