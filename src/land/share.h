// How much of a box is land.
#ifndef TERRANE_LAND_SHARE_H
#define TERRANE_LAND_SHARE_H

#include "recipe/recipe.h"

// Estimates the share of a box's footprint that stands above the sea before water shapes it. A
// recipe's `require` passes over seeds by this figure, so no bit of it may ever change. False when
// out of memory. The caller rewinds the scratch.
bool land_share(const struct recipe *recipe, trn_box box, float *share, struct arena *scratch);

#endif
