// Limits on single keys cannot keep a recipe quick, since they multiply: wide trees need many
// tiles, and each tile runs every noise. So the work of a first chunk is foreseen from the recipe
// alone, by counting what each stage would do at worst, and a recipe that needs too much is
// refused.
//
// A recipe that a release has accepted must always be accepted. No figure in this folder or in
// field/weight.c may rise, unless the limit rises with it.
#ifndef TERRANE_TERRAIN_WORKLOAD_WORKLOAD_H
#define TERRANE_TERRAIN_WORKLOAD_WORKLOAD_H

#include "recipe/recipe.h"

// Both are shares of the limit.
struct workload {
    double first_chunk;
    double seed; // to read the recipe again for another seed, and judge that by `require`
};

// The error has the place of what costs the most. Leaves the scratch as it was.
bool workload_check(const struct recipe *recipe, struct workload *workload, struct arena *scratch,
                    trn_error *error);

#endif
