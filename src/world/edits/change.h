// Edits that the library makes by itself. The public ones are in blocks.h.
#ifndef TERRANE_WORLD_EDITS_CHANGE_H
#define TERRANE_WORLD_EDITS_CHANGE_H

#include "world/world.h"

// If there is a plant at this place, puts its liquid there instead.
bool world_remove_plant(trn_world *world, trn_position position, trn_error *error);

#endif
