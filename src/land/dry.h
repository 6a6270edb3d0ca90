// What inputs such as `slope` and `erosion` are before the water stage has run: those of flat,
// uneroded land with no rivers.
#ifndef TERRANE_LAND_DRY_H
#define TERRANE_LAND_DRY_H

#include "recipe/recipe.h"

// An array for each input, in the scratch, for land of these heights. NULL when out of memory.
const float *const *dry_inputs(const struct recipe *recipe, const float *height, size_t count,
                               struct arena *scratch);

#endif
