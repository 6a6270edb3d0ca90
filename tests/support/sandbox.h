// A flat world whose every block is known without generating it, for tests that edit.
//
// Land has grass at y = -1, dirt at -2 and -3, and stone below. From z = SHORE_Z on, the same
// ground lies SEA_DEPTH lower, with water up to y = -1.
#ifndef TERRANE_TESTS_SANDBOX_H
#define TERRANE_TESTS_SANDBOX_H

#include "support/testing.h"

// In the recipe's order.
enum sandbox_block { NOTHING, STONE, DIRT, GRASS, GLASS, WATER, FLOWER, KELP, SANDBOX_BLOCK_COUNT };
enum { SHORE_Z = 100, SEA_DEPTH = 10 };

extern const trn_file sandbox_recipe;

// With `more` after the recipe's text, which ends within `blocks`. Sets the options' size and
// recipe.
trn_world *sandbox_create_with(trn_world_options options, const char *more);
trn_world *sandbox_create(void);

// What the recipe generates.
trn_block sandbox_block_at(int64_t y, int64_t z);

// These fail the test if the call fails.
trn_block sandbox_get(trn_world *world, int64_t x, int64_t y, int64_t z);
void sandbox_set(trn_world *world, int64_t x, int64_t y, int64_t z, trn_block block);
void sandbox_fill(trn_world *world, trn_box box, trn_block block);

#endif
