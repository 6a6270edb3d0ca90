// What a distant tile is drawn from: a grid of spots, each with its heights and its colours.
#ifndef TERRANE_MESH_DISTANT_SURVEY_H
#define TERRANE_MESH_DISTANT_SURVEY_H

#include "mesh/distant/distant.h"

enum {
    TILE_CELLS = TRN_CHUNK_SIZE,
    SURVEY_MARGIN = 2,
    SURVEY_ACROSS = TILE_CELLS + 1 + 2 * SURVEY_MARGIN,
    LAST_BLOCKY_LEVEL = 1,
    LAST_TREE_LEVEL = 2, // beyond it, forests are part of the ground
};

// The ground, or an island that floats above it.
struct mass {
    bool exists;
    float top, bottom;
    float foliage; // the share of it that is hidden by trees
    struct light top_color;
    struct light side_color; // of its top block
    struct light deep_color; // of what lies under that
};

enum { GROUND, ISLAND, MASS_COUNT };

struct spot {
    struct mass masses[MASS_COUNT];
    bool is_wet;
    float water_level;
    struct light water_color;
    struct column_colors tints;
};

// A blocky tile has a spot in the middle of each cell, and a smooth one at each corner.
struct survey {
    const struct generator *generator;
    struct far_palette *palette;
    int level, step;
    trn_position origin;
    struct spot *spots;
};

// Fills in the spots, which are left in the scratch. False when out of memory.
bool survey_take(struct survey *survey, struct arena *scratch);

// From -SURVEY_MARGIN to TILE_CELLS + SURVEY_MARGIN.
static inline const struct spot *survey_at(const struct survey *survey, int x, int z) {
    return &survey->spots[(z + SURVEY_MARGIN) * SURVEY_ACROSS + x + SURVEY_MARGIN];
}

// How far down a skirt at the tile's edge must hang to pass any neighbour's ground.
float survey_skirt_bottom(const struct survey *survey, int x, int z);

#endif
