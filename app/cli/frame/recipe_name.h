// What a word on the command line names: a preset, or the file of a recipe.
#ifndef TERRANE_CLI_RECIPE_NAME_H
#define TERRANE_CLI_RECIPE_NAME_H

#include "cli/frame/hint.h"

#include <terrane/world.h>

// NULL if there is none. The hint then has the nearest name.
const trn_preset *preset_named(const char *name, struct name_hint *hint);

// Whether a word that was given for something else is a preset's name or a YAML file's.
bool looks_like_recipe(const char *word);

// Points the options at a preset or a file, as --recipe does.
void world_options_name_recipe(trn_world_options *options, const char *recipe);

#endif
