// Chooses the meshes that a camera or the sun can see.
#ifndef TERRANE_VIEW_CULLING_H
#define TERRANE_VIEW_CULLING_H

#include "view/store.h"

#include <cglm/cglm.h>

struct visible_mesh {
    const struct held_mesh *mesh;
    float distance; // blocks from the camera to its nearest point
    unsigned faces; // a bit for each trn_face that may look toward the viewer
};

// Valid until the store changes.
struct selection {
    struct visible_mesh *meshes;
    size_t count, capacity;
    struct sight_cell *cells; // working memory
    size_t cell_capacity;
};

void selection_destroy(struct selection *selection);

// Both take a matrix from positions relative to `eye` to clip space, and fail for lack of memory.

// What lies in the frustum and is not shut away in a cave, nearest first.
bool select_for_camera(struct selection *selection, const struct store *store, trn_vector eye,
                       mat4 matrix);

// What can cast a shadow within the matrix's square.
bool select_for_sun(struct selection *selection, const struct store *store, trn_vector eye,
                    mat4 matrix, const vec3 toward_sun);

// From 0 in the open to 1 in a cave that is far from any daylight.
float cave_darkness(const struct store *store, trn_vector eye);

#endif
