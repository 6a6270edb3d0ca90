// Reads the squares' reliefs at the columns of a grid.
#ifndef TERRANE_WATER_RELIEF_SAMPLES_H
#define TERRANE_WATER_RELIEF_SAMPLES_H

#include "water/relief.h"

// What a column has from the beds whose banks reach it.
struct bank {
    float weight, weighted_level;
    float wildness;   // 0 at the edge of a bed, and 1 beyond every bank
    float raggedness; // from -1 to 1; moves the edges of beds
    float shelving;   // more for a beach, and less for a steep bank
    // Of those that have water.
    float river_weight, weighted_discharge;
    float river_wildness, river_distance;
    // The bed that the column is deepest in, or else nearest to.
    float edge; // the distance from its edge; negative in the bed
    float level;
    struct stretch stretch;
};

// An array for each, with a value for every column of the grid.
struct relief_samples {
    float *relief[RELIEF_COUNT];
    float *lake_levels;  // of the nearest lake, or NO_LAKE; NULL if no column has one
    struct bank **banks; // NULL for most columns; NULL itself if no column has one
};

#define NO_LAKE INFINITY

// The arrays are left in the scratch.
bool relief_sample(const struct basins *basins, const trn_grid *grid, int spacing,
                   struct relief_samples *samples, struct arena *scratch);

#endif
