// Recipes as text, for the tools that help people write them.
#ifndef TERRANE_RECIPE_H
#define TERRANE_RECIPE_H

#include "world.h"

// Hears what a call finds in a recipe, on the calling thread. Either function may be NULL, and what
// it is given lasts only until it returns.
typedef struct trn_recipe_listener {
    // A mistake, or with the status TRN_OK, something in an older recipe that has no effect as it
    // is written.
    void (*note)(void *context, const trn_error *note);
    void (*text)(void *context, const char *text); // UTF-8
    void *context;
} trn_recipe_listener;

// Gives the listener the text of the recipe that the options name, in the newest version of the
// format. It makes the same world, and all that need not change stays as it was written, comments
// included. The files that it names are not read. Fails as trn_world_create does. Any thread.
TRN_API bool trn_recipe_upgrade(const trn_world_options *options,
                                const trn_recipe_listener *listener, trn_error *error);

#endif
