// Reading the light that a chunk's mesh carries, smoothly, at the corners between its blocks.
#ifndef TERRANE_MESH_MESH_LIGHT_H
#define TERRANE_MESH_MESH_LIGHT_H

#include "mesh/quad.h"

enum { MESH_LIGHT_AREA = TRN_LIGHT_SAMPLES * TRN_LIGHT_SAMPLES };

// Levels from 0 to 15: the sky's, and block light's red, green and blue.
struct smooth_light {
    float levels[4];
};

struct smooth_light mesh_light_in_block(const trn_mesh *mesh, int x, int y, int z);
struct smooth_light mesh_light_on_panel(const trn_mesh *mesh, const trn_panel *panel);
// The mean of the open blocks that meet in front of the corner.
struct smooth_light mesh_light_at_corner(const trn_mesh *mesh,
                                         const struct face_rectangle *rectangle, int corner);

// Halves a quad until, in each piece, a blend of the four corners is near the light all over it.
struct even_pieces {
    struct face_rectangle waiting[11]; // each side is halved at most five times
    int count;
};

void even_pieces_begin(struct even_pieces *pieces, trn_quad quad);
// False when there are no more.
bool even_pieces_next(struct even_pieces *pieces, const trn_mesh *mesh,
                      struct face_rectangle *piece);

// Fills in the daylight of a draft's quads, plants and panels, from its sky light.
void mesh_light_write_daylight(trn_mesh *draft);

#endif
