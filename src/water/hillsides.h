// A square while its relief is being made. relief.c gathers the courses and stores the result,
// shores.c measures the way to the water, and hillsides.c erodes the land in between.
#ifndef TERRANE_WATER_HILLSIDES_H
#define TERRANE_WATER_HILLSIDES_H

#include "water/erosion.h"
#include "water/square.h"

// The square is solved with this much around it, so that its own edges hardly matter.
enum { WINDOW_MARGIN = 3 * NODE_SPACING, WINDOW_SIZE = SQUARE_SIZE + 2 * WINDOW_MARGIN };
enum { COARSE_SIZE = WINDOW_SIZE / NODE_SPACING + 1 };

// The water near a node. Distances are negative in the water, and at most FAR_FROM_WATER.
struct shore {
    float river_distance, river_level, discharge;
    float lake_distance, lake_level;
};

struct hillside_window {
    const struct basins *basins;
    int64_t x, z; // its corner, which places in it count from
    int spacing, size;
    struct stretch *stretches;
    int stretch_count;
    float coarse_heights[COARSE_SIZE * COARSE_SIZE]; // from the watersheds

    // A value for each node.
    float *land, *strength;
    struct shore *shores;
    float *ground, *drain;
};

// Fills in `shores`. These leave their results in the scratch, and fail only when out of memory.
bool shores_measure(struct hillside_window *window, struct arena *scratch);
// Fills in `ground` and `drain`.
bool hillsides_erode(struct hillside_window *window, struct arena *scratch);

#endif
