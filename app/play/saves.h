// Where `play` keeps a world when no file is named.
#ifndef TERRANE_PLAY_SAVES_H
#define TERRANE_PLAY_SAVES_H

#include "platform.h"

#include <terrane/world.h>

struct save_place {
    char path[PATH_BYTES];
    bool is_new; // the file has yet to be made
};

// Hears what the player should be told, such as that another world of this name has buildings.
struct save_listener {
    void (*notice)(void *context, const char *text);
    void *context;
};

// Finds the saved world for this recipe, seed and settings, or a free name for one, and makes the
// folder. `options` are those that `world` was made with.
bool saves_find(const trn_world *world, const trn_world_options *options,
                struct save_listener listener, struct save_place *place, trn_error *error);

#endif
