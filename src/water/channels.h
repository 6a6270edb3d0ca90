// From the lattices to columns: the eroded ground, with beds and banks cut into it.
#ifndef TERRANE_WATER_CHANNELS_H
#define TERRANE_WATER_CHANNELS_H

#include "water/relief.h"
#include "water/water.h"

// Writes all but the depths and `still_top`, from the reliefs whose nodes are `spacing` apart.
bool channels_apply(const struct basins *basins, struct water_columns *columns, int spacing,
                    struct arena *scratch);

#endif
