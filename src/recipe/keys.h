// Finding the description of a value in the table of keys.
#ifndef TERRANE_RECIPE_KEYS_H
#define TERRANE_RECIPE_KEYS_H

#include "recipe/document.h"

#include <terrane/recipe.h>

// The description that fits the way in which a value is written. Either may be NULL.
const trn_key *key_as_written(const trn_key *key, const struct node *node);

// Calls `visit` for each of a mapping's keys, with groups opened, until it returns false. Given a
// `mapping`, it leaves out the groups that do not apply to it.
typedef bool key_visitor(void *context, const trn_key *key);
void key_visit(const trn_key *owner, const struct node *mapping, key_visitor *visit, void *context);

// The first such key that has this name, or NULL.
const trn_key *key_find(const trn_key *owner, const struct node *mapping, const char *name);

// The description of an item or a member. NULL if the recipe has no use for it.
const trn_key *key_of_child(const trn_key *owner, const struct node *child);

// Whether a value that is text is read as an expression.
bool key_takes_expression(const trn_key *key, const struct node *node);

// The group that keeps a key from applying to a mapping, or NULL if there is no such key at all.
const trn_key *key_obstacle(const trn_key *owner, const struct node *mapping, const char *name);

#endif
