// Judging a seed. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_SEEDS_H
#define TERRANE_TOOLS_SEEDS_H

#include "world.h"

// Estimates the share of a box's footprint that stands above the sea, from 0 to 1, from 233 samples
// of the land before erosion.
bool world_land_share(trn_world *world, const trn_box *box, float *share, trn_error *error);

#endif
