// Passing over dud seeds.
#ifndef TERRANE_WORLD_SEEDS_H
#define TERRANE_WORLD_SEEDS_H

#include "recipe/recipe.h"

// As recipe_load, but tries other seeds until one meets the recipe's `require`. Writes what the
// world should say of itself to `info`.
const struct recipe *seeds_load_recipe(struct arena *arena, const trn_world_options *options,
                                       enum simd_set simd, trn_world_info *info, trn_error *error);

#endif
