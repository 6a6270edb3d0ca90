// The game: a window on a world file, until the player leaves.
#ifndef TERRANE_PLAY_PLAY_H
#define TERRANE_PLAY_PLAY_H

#include "play/game.h"

// Returns when the player quits. Fails if the game cannot go on, or if its edits are not all saved.
bool play(struct window *window, trn_world_file *file, const struct play_options *options,
          trn_error *error);

#endif
