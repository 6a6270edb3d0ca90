// A river network is split into stems, each of which becomes one smooth curve. A stem runs upstream
// from an outlet or a confluence, always by the largest branch.
#ifndef TERRANE_WATER_STEMS_H
#define TERRANE_WATER_STEMS_H

#include "water/drainage.h"

enum { WET_POINTS_PER_EDGE = 16, DRY_POINTS_PER_EDGE = 4 };

// A course that drains this many square kilometres has a bed even where it has no water.
#define BED_AREA 0.7f

// A node of the lattice, as a control point of the spline through a stem.
struct knot {
    bool on_course;
    int32_t upstream; // its largest branch, or NO_NODE
    int32_t point;    // where the curve passes it
    float x, z;
    float gain; // its own, and that of the hillsides that drain straight to it
};

struct tracer {
    const struct drainage *drainage;
    const struct watersheds_recipe *recipe;
    const struct erosion_node *nodes;
    struct knot *knots;
    struct course_point *points;
    float *floods; // at each point
    int point_count;
};

// Width goes with the root of discharge, as Leopold and Maddock (1953) found.
static inline float half_width_of(const struct tracer *tracer, float discharge) {
    return min_float(2.7f * sqrtf(discharge) * tracer->recipe->river_width, 32);
}

// The discharge that shapes a bed. Even a desert has its floods.
static inline float flood_at(const struct tracer *tracer, int node) {
    return max_float(tracer->drainage->parcels[node].discharge, tracer->nodes[node].area / 6);
}

static inline bool may_be_wet(const struct tracer *tracer, int node) {
    return tracer->drainage->parcels[node].discharge > 0.2f * tracer->recipe->spring_discharge ||
           tracer->nodes[node].area > BED_AREA;
}

// Adds the points of the stem whose lowest node is `start`. Its river must have been traced.
void stem_trace(struct tracer *tracer, int start);

#endif
