// How near columns are to each biome's home climate. `axes` has an array for each of the recipe's
// climate axes.
#ifndef TERRANE_LAND_CLIMATE_H
#define TERRANE_LAND_CLIMATE_H

#include "base/scalar.h"
#include "recipe/recipe.h"

// Squared distances from the biome's home. All zero for a biome with no climate.
void climate_distances(const struct biome *biome, float *const *axes, size_t count,
                       float *restrict squares);

// The weight of a candidate that is `excess` further off than the nearest: 1 for the nearest
// itself, falling smoothly to 0 where the excess reaches `blend`.
static inline float climate_weight(float excess, float blend) {
    float share = max_float(1 - excess * (1 / blend), 0);
    return share * share * (3 - 2 * share);
}

// Writes weights[biome] for the biomes that shape the land. False when out of memory.
bool climate_weights(const struct recipe *recipe, float *const *axes, size_t count,
                     float *const *weights, struct arena *scratch);

#endif
