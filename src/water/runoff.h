// The simulation behind the stepped rainfall model.
#ifndef TERRANE_WATER_RUNOFF_H
#define TERRANE_WATER_RUNOFF_H

#include "land/land.h"
#include "recipe/water.h"

// A cell after the last step.
struct puddle {
    float land;
    float wetness; // of a stream, in thresholds
    float pond;    // the level of the pond that covers it; -INFINITY for none
    // The nearest wet cell's.
    float distance, level, discharge;
};

// `land` samples the rain and the evaporation. The cells, indexed [z][x], are put in `storage`.
// NULL when out of memory.
struct puddle *runoff_simulate(const struct recipe *recipe, const struct land *land,
                               struct arena *storage, struct arena *scratch);

#endif
