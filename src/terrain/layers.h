// Choosing each column's ground, and measuring its layers.
#ifndef TERRANE_TERRAIN_LAYERS_H
#define TERRANE_TERRAIN_LAYERS_H

#include "terrain/columns.h"
#include "terrain/rule_values.h"

// The columns have their biomes, and their `layer_count` says how many layers there is room for.
void layers_choose(struct rule_values values, struct columns *columns);

// Of any ground in the recipe.
int layers_most(const struct recipe *recipe);

#endif
