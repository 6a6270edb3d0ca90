// Passing over dud seeds.
#ifndef TERRANE_WORLD_SEEDS_H
#define TERRANE_WORLD_SEEDS_H

#include "terrain/generator.h"

// As recipe_load, for a generator whose `simd` is set, but tries other seeds until one meets the
// recipe's `require`. Sets the generator's recipe, and writes what the world should say of itself
// to `info`.
bool seeds_load_recipe(struct arena *arena, const trn_world_options *options,
                       struct generator *generator, trn_world_info *info, trn_error *error);

#endif
