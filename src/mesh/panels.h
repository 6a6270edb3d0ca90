// Meshes the blocks that are not plain cubes. The recipe has each state's surface ready, so this
// only joins arms, leaves out what neighbours hide, and shades the rest.
#ifndef TERRANE_MESH_PANELS_H
#define TERRANE_MESH_PANELS_H

#include "mesh/quad.h"
#include "recipe/recipe.h"

// Gives a block of the chunks around, at a place that counts from the middle one's corner.
struct surroundings {
    trn_block (*read)(void *context, int x, int y, int z);
    void *context;
};

// Adds a chunk's panels to its draft, with no daylight, and takes out the quads of the same blocks.
// Leaves the panels in the scratch. False when out of memory.
bool panels_add(const struct block *kinds, const trn_block *blocks, struct surroundings around,
                bool has_occlusion, trn_mesh *draft, struct arena *scratch);

// Where one of a panel's four corners lies in the chunk, in blocks.
static inline void panel_corner(const trn_panel *panel, int corner, float at[3]) {
    const int block[3] = {panel->x, panel->y, panel->z};
    for (int axis = 0; axis < 3; axis++) {
        bool is_high = axis == face_u_axis(panel->face) ? corner & 1 : corner >> 1;
        int step = (is_high ? panel->box.high : panel->box.low)[axis];
        at[axis] = (float)block[axis] + (float)step / TRN_SHAPE_STEPS;
    }
}

#endif
