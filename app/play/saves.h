// Where `play` keeps a world when no file is named.
#ifndef TERRANE_PLAY_SAVES_H
#define TERRANE_PLAY_SAVES_H

#include <terrane/world.h>

// Writes the path of the one file for this recipe and seed, and makes its folder. `options` are
// those that the world was made with.
bool saves_find_path(const trn_world *world, const trn_world_options *options, char *path,
                     size_t capacity, trn_error *error);

#endif
