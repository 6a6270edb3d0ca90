// Meshes running liquid, whose surface slopes. Each of its faces is a quad of one block, and the
// mesh says how far each corner lies below its place. Still liquid stays flat and merged, and the
// corners that touch it stay at full height, so the two meet with no gap.
#ifndef TERRANE_MESH_LIQUID_H
#define TERRANE_MESH_LIQUID_H

#include "mesh/panels.h"

// Puts such quads in place of the draft's plain ones for the same blocks, with no daylight. Leaves
// them in the scratch. False when out of memory.
bool liquid_add_running(const struct block *kinds, const trn_block *blocks,
                        struct surroundings around, trn_mesh *draft, struct arena *scratch);

// How far a quad's corner is lowered, in blocks. `quad` points into the mesh's array.
static inline float liquid_sag(const trn_mesh *mesh, const trn_quad *quad, int corner) {
    ptrdiff_t index = quad - (mesh->quads + mesh->quad_spans[TRN_PASS_LIQUID][0].first);
    int steps = mesh->liquid_sags && index >= 0 ? mesh->liquid_sags[index] >> 4 * corner & 15 : 0;
    return (float)steps / TRN_SHAPE_STEPS;
}

#endif
