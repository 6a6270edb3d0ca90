// Repeating noise for clouds, ripples and the grain of distant ground.
#ifndef TERRANE_VIEW_NOISE_TEXTURES_H
#define TERRANE_VIEW_NOISE_TEXTURES_H

#include "view/graphics.h"

struct noise_textures {
    // Red and alpha are two fractals. Green and blue are the slope of a third along x and y.
    GLuint flat;
    GLuint billows; // 3D: round lumps upon lumps
};

bool noise_textures_create(struct noise_textures *textures, trn_error *error);
void noise_textures_destroy(struct noise_textures *textures);

#endif
