// What a stack's meshes take from its columns rather than its blocks: daylight, tints, and the
// depth and flow of water. Reads the surface up to DAYLIGHT_REACH blocks into the tiles around.
#ifndef TERRANE_MESH_COLUMN_SHADING_H
#define TERRANE_MESH_COLUMN_SHADING_H

#include "base/coordinates.h"
#include "mesh/quad.h"
#include "terrain/generator.h"

enum { DAYLIGHT_REACH = 3, CORNERS_ACROSS = CHUNK_SIZE + 1 };

struct column_shading {
    // For each corner between columns, [z][x]: from this y up there is full daylight. It follows
    // the lowest ground nearby, so cliffs are lit, and so is the land under a tree or an island.
    int16_t daylight_floor[CORNERS_ACROSS][CORNERS_ACROSS];
    int lowest_floor, highest_floor;

    const uint32_t *water_looks; // packed, for each column; NULL where the tile is dry
    uint32_t water_joins_x[CHUNK_SIZE], water_joins_z[CHUNK_SIZE]; // see struct quad_job

    trn_color foliage_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES];
    trn_color water_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES];
    trn_color sky_color;
};

// The result lives in `storage`.
const struct column_shading *column_shading_create(const struct generator *generator,
                                                   int64_t tile_x, int64_t tile_z,
                                                   struct arena *storage, struct arena *scratch);

// It fades by a step for each block below the floor.
static inline int column_shading_daylight(const struct column_shading *shading, int x, int y,
                                          int z) {
    return clamp_int(FULL_DAYLIGHT + y - shading->daylight_floor[z][x], 0, FULL_DAYLIGHT);
}

// Whole blocks in the shallows, and coarser steps further down, where nobody can tell.
int water_depth_rounded(int depth);

#endif
