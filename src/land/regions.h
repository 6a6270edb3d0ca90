// Cellular regions in place of climate bands. The plane is cut into the Voronoi cells of jittered
// points and warped, and all of a cell has the climate of its point.
// Reads fields up to three cells, plus the warp, beyond the samples.
#ifndef TERRANE_LAND_REGIONS_H
#define TERRANE_LAND_REGIONS_H

#include "land/samples.h"
#include "recipe/recipe.h"

struct regions;

// For a recipe that has regions. The result lives in `arena`. NULL when out of memory.
const struct regions *regions_create(const struct recipe *recipe, struct arena *arena);

// Writes the climate of each sample's cell to `axes`, and to weights[biome] the share of each biome
// that shapes the land. Either may be NULL. False when out of memory.
bool regions_sample(const struct regions *regions, struct samples samples, float *const *axes,
                    float *const *weights, struct arena *scratch);

#endif
