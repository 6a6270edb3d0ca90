// Worlds for tests. Each call fails the test, with the library's message, if it cannot be done.
#ifndef TERRANE_TESTS_WORLDS_H
#define TERRANE_TESTS_WORLDS_H

#include "support/testing.h"

// The end of a recipe with the blocks stone, dirt and water, a sea at 0, and one biome of stone.
#define TEST_BLOCKS "blocks: {stone: {}, dirt: {}, water: {class: liquid}}\nsea: {block: water}\n"
#define TEST_BIOME "biomes: {land: {ground: stone}}\n"

// `recipe` is a preset's name, or YAML if it holds a colon. It is named test.yaml in messages.
trn_world *test_world(const char *recipe, uint64_t seed);
trn_world *test_world_with(const char *recipe, trn_world_options options);
// Gives NULL, with the error, rather than fail.
trn_world *test_try_world(const char *recipe, trn_world_options options, trn_error *error);

// Expects a recipe to be refused at that line and column, with `part` in the message.
void expect_refused(const char *recipe, int line, int column, const char *part);

trn_block test_block(const trn_world *world, const char *name);
trn_column test_column(trn_world *world, int64_t x, int64_t z);

// Each result is for the caller to free.
trn_block *test_read(trn_world *world, trn_box box);
trn_column *test_columns(trn_world *world, trn_grid grid);

// A digest of a box's blocks.
uint64_t test_digest(trn_world *world, trn_box box);

#endif
