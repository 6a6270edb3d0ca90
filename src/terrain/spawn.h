// Finding where a player starts.
#ifndef TERRANE_TERRAIN_SPAWN_H
#define TERRANE_TERRAIN_SPAWN_H

#include "terrain/generator.h"

// The place for a player's feet. It may leave things in the scratch.
bool spawn_find(const struct generator *generator, trn_position *spawn, struct arena *scratch);

#endif
