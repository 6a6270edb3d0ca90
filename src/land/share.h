// How much of a box is land.
#ifndef TERRANE_LAND_SHARE_H
#define TERRANE_LAND_SHARE_H

#include "recipe/recipe.h"

// Estimates the share of a box's footprint that stands above the sea before water shapes it.
// Which seeds are duds depends on every bit of this. False when out of memory. It leaves things in
// the scratch.
bool land_share(const struct recipe *recipe, trn_box box, float *share, struct arena *scratch);

#endif
