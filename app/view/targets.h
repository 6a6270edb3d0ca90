// The pictures that a frame passes through on its way to the viewport.
#ifndef TERRANE_VIEW_TARGETS_H
#define TERRANE_VIEW_TARGETS_H

#include "view/graphics.h"

enum target_texture {
    TEXTURE_ALBEDO, // with TEXTURE_SURFACE, what shaders/surface.glsl packs
    TEXTURE_SURFACE,
    TEXTURE_BLOCK_LIGHT, // its levels of red, green and blue
    TEXTURE_DEPTH,
    TEXTURE_LIT,        // the lit scene without water; alpha is the distance ahead
    TEXTURE_WITH_WATER, // the same with water
    TEXTURE_COUNT
};

enum target {
    TARGET_SURFACES,
    TARGET_LIGHT, // TEXTURE_LIT alone, so that the depth can be read meanwhile
    TARGET_SKY,   // TEXTURE_LIT and the depth
    TARGET_WATER, // TEXTURE_WITH_WATER and the depth
    TARGET_SMALL, // TEXTURE_ALBEDO, used again for a finished picture that must be stretched
    TARGET_COUNT
};

struct targets {
    int width, height;
    GLuint textures[TEXTURE_COUNT], framebuffers[TARGET_COUNT];
};

// Does nothing if they have this size already. Zeroed targets have none.
bool targets_resize(struct targets *targets, int width, int height, trn_error *error);
void targets_destroy(struct targets *targets);

void targets_bind(const struct targets *targets, enum target target);

#endif
