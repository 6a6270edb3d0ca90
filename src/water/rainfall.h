// The stepped rainfall model: rain runs over one rectangle, and what is left makes streams and
// ponds.
#ifndef TERRANE_WATER_RAINFALL_H
#define TERRANE_WATER_RAINFALL_H

#include "water/water.h"

struct rainfall;

// Simulates nothing until a column needs it. NULL when out of memory.
struct rainfall *rainfall_create(const struct recipe *recipe, struct cache_set *caches,
                                 struct arena *arena);

// Changes dry columns that lie in the rectangle or near it.
bool rainfall_apply(struct rainfall *rainfall, struct water_columns *columns,
                    struct arena *scratch);

#endif
