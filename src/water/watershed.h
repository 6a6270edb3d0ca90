// One watershed, solved whole: the eroded height at its nodes, and the courses of its water.
#ifndef TERRANE_WATER_WATERSHED_H
#define TERRANE_WATER_WATERSHED_H

#include "water/course.h"
#include "water/divides.h"

#define NOT_IN_WATERSHED INFINITY

struct watershed {
    trn_position name;
    struct plot nodes; // the first of them is the origin
    const float *heights;
    struct courses courses;
};

cache_maker watershed_make;

// The watersheds around a place, held in their cache.
struct watershed_set {
    struct cache_hold *holds;
    int count;
};

// Holds the watersheds that may have water in a plot of blocks, solving them on all workers. The
// list lies in the scratch. Release the set even if this fails.
bool watersheds_hold(const struct basins *basins, struct plot blocks, struct watershed_set *set,
                     struct arena *scratch);
void watersheds_release(struct watershed_set set);

#endif
