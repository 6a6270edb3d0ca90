// Shadow maps in nested squares, from the grass underfoot to the mountains on the horizon. A map is
// kept from frame to frame until the camera, the sun or the terrain has changed enough.
#ifndef TERRANE_VIEW_SHADOWS_H
#define TERRANE_VIEW_SHADOWS_H

#include "view/frame.h"

struct shadow_plan {
    int count, resolution;
    float radii[CASCADE_LIMIT]; // blocks, smallest first
};

struct cascade {
    bool is_drawn;
    trn_vector middle;
    vec3 toward_light;
    uint64_t revision; // of the store
};

struct shadows {
    struct shadow_plan plan;
    GLuint maps, framebuffer;
    struct cascade cascades[CASCADE_LIMIT];
    int frame; // counts round, to give the outer cascades their turns
};

bool shadows_create(struct shadows *shadows, const struct shadow_plan *plan, trn_error *error);
void shadows_destroy(struct shadows *shadows);

// Decides which cascades to draw in this frame, and returns a bit for each. Writes the matrices
// that hold once they are drawn.
unsigned shadows_update(struct shadows *shadows, struct frame *frame, trn_vector eye,
                        uint64_t revision);

// Makes a cascade's map the target, and clears it.
void shadows_begin(const struct shadows *shadows, int cascade);

#endif
