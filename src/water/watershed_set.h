// The watersheds around a place, held in their cache.
#ifndef TERRANE_WATER_WATERSHED_SET_H
#define TERRANE_WATER_WATERSHED_SET_H

#include "water/watershed.h"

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
