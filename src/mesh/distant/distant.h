// Distant terrain: tiles of 32 x 32 cells, each cell 2^level blocks across, made from columns and
// the surface and never from chunks. Edits are laid over them.
//
// The nearest levels are blocky, like the chunks beside them, and the rest are smooth. A tile knows
// nothing of its neighbours' levels: skirts that hang from its edges hide the cracks.
#ifndef TERRANE_MESH_DISTANT_DISTANT_H
#define TERRANE_MESH_DISTANT_DISTANT_H

#include "mesh/distant/edits.h"
#include "mesh/distant/palette.h"
#include "terrain/generator.h"

struct tile_place {
    int level;
    int64_t x, z; // in tiles of that level
};

// Leaves the mesh's arrays in the scratch. False when out of memory.
bool distant_tile_draft(const struct generator *generator, struct far_palette *palette,
                        struct tile_place place, struct edit_finder finder, trn_mesh *draft,
                        struct arena *scratch);

#endif
