// Keys and the mouse. Keys are bound by their place, so that the same four walk on any layout.
#ifndef TERRANE_PLAY_INPUT_H
#define TERRANE_PLAY_INPUT_H

#include "play/game.h"

// Handles the events that have come, and returns what the keys ask of the player's body.
struct controls input_read(struct game *game, double frame_seconds);
void input_grab_mouse(struct game *game, bool has_mouse);

#endif
