// What a word on the command line names, or was meant to.
#ifndef TERRANE_CLI_NAMES_H
#define TERRANE_CLI_NAMES_H

#include <terrane/world.h>

// Finds what a wrong name was meant to be. Offer it every valid name, then print its text.
struct name_hint {
    const char *wrong;
    char nearest[101]; // so far
    char text[128];    // `; did you mean "NAME"?`, or empty if no name was near
};

struct name_hint name_hint_for(const char *wrong);
void name_hint_offer(struct name_hint *hint, const char *name);

// NULL if there is none. The hint then has the nearest name.
const trn_preset *preset_named(const char *name, struct name_hint *hint);

// Whether a word that was given for something else is a preset's name or a YAML file's.
bool looks_like_recipe(const char *word);

// Points the options at a preset or a file, as --recipe does.
void world_options_name_recipe(trn_world_options *options, const char *recipe);

#endif
