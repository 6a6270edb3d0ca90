// The map around the player, drawn on a thread of its own so that no frame waits for it.
#ifndef TERRANE_PLAY_ATLAS_H
#define TERRANE_PLAY_ATLAS_H

#include "view/overlay.h"

enum { ATLAS_PIXELS = 512, ATLAS_FINEST_SCALE = 1, ATLAS_COARSEST_SCALE = 64 };

struct atlas;

// Which square a map shows.
struct atlas_view {
    int64_t x, z;         // its middle
    int blocks_per_pixel; // 0 for no map yet
};

// NULL when out of memory.
struct atlas *atlas_create(trn_world *world);
// Cancels any drawing. Accepts NULL.
void atlas_destroy(struct atlas *atlas);

// Call each frame while the map is open. Makes a finished map the overlay's image, and begins
// another if that one no longer suits.
bool atlas_update(struct atlas *atlas, struct overlay *overlay, trn_vector player,
                  int blocks_per_pixel, trn_error *error);

// What the overlay's image shows.
struct atlas_view atlas_shown(const struct atlas *atlas);
bool atlas_is_drawing(const struct atlas *atlas);

#endif
