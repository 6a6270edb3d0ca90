// Growing one tree from a form.
#ifndef TERRANE_TERRAIN_FLORA_GROWTH_H
#define TERRANE_TERRAIN_FLORA_GROWTH_H

#include "recipe/flora.h"
#include "terrain/flora/tree_grid.h"

// No cell of a tree of this height lies farther from its foot along x or z.
int growth_reach(const struct tree_form *form, int height);

// Draws a tree on a new grid, which is left in the scratch. False when out of memory.
bool growth_draw(const struct tree_form *form, int height, uint64_t salt, struct tree_grid *grid,
                 struct arena *scratch);

#endif
