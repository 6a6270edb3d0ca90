// Glowing blocks, gathered into the few point lights that a frame can afford.
#ifndef TERRANE_VIEW_GLOWS_H
#define TERRANE_VIEW_GLOWS_H

#include <terrane/mesh.h>

struct frame;
struct store;

// The glowing blocks in one eighth of a chunk, as a single light.
struct glow {
    float x, y, z; // from the mesh's origin
    float color[3];
    float strength; // 0 where there are none
};
enum { GLOWS_PER_CHUNK = 8 };

// GLOWS_PER_CHUNK lights for the caller to free. NULL if nothing glows, or without memory for
// them, when each block lights only itself.
struct glow *glows_of_chunk(const trn_world *world, const trn_mesh *mesh);

// Gives the frame those that matter most to the camera.
void glows_choose(struct frame *frame, const struct store *store, trn_vector eye);

#endif
