// The states of a block. Each combination of its properties' values is a block id, and the
// recipe's entry is the one with the first value of each.
#ifndef TERRANE_RECIPE_STATES_H
#define TERRANE_RECIPE_STATES_H

#include "recipe/entry.h"

enum {
    PROPERTY_LIMIT = 8,
    PROPERTY_VALUE_LIMIT = 64,
    STATE_WORD_LIMIT = 32,
    SHAPE_CASE_LIMIT = 64
};

// Gives a block all the states of these properties, as copies of it under new ids. Their `value`
// is not read, and their text must live with the recipe. False after a mistake.
bool states_add(struct entry cause, trn_block block, const trn_property *properties, int count);

// Gives each liquid its levels, for as long as there are ids to spare. This comes after all else,
// so that a recipe's other blocks have the same ids with and without them.
void states_add_levels(struct entry root);

// NULL if the block has no such property.
const char *state_value(const trn_block_info *info, const char *property);

// The state with one property changed. The block itself if it lacks that property or that value.
trn_block state_with(const struct recipe *recipe, trn_block block, const char *property,
                     const char *value);

// As trn_world_block_with and trn_world_block_named.
bool state_change(const struct recipe *recipe, trn_block block, const char *changes,
                  trn_block *changed, trn_error *error);
bool state_named(const struct recipe *recipe, const struct name_table *names, const char *name,
                 trn_block *block, trn_error *error);

// The state of a block in a model that stands with an `enum turn`.
trn_block state_turned(const struct recipe *recipe, trn_block block, int turn);

#endif
