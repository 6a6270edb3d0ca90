// Daylight in the pits that players dig, which the columns know nothing of.
#ifndef TERRANE_WORLD_MESHING_PITS_H
#define TERRANE_WORLD_MESHING_PITS_H

#include "mesh/chunk_mesh.h"
#include "world/world.h"

// Lowers the daylight floor wherever edited chunks are open straight down from it, as far
// as matters to the chunk at `position`.
bool pits_let_daylight_in(trn_world *world, const struct block_kinds *kinds, trn_position position,
                          struct column_shading *shading, trn_error *error);

#endif
