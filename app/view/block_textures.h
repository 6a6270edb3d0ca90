// Every block's textures and properties, where shaders/materials.glsl can read them.
#ifndef TERRANE_VIEW_BLOCK_TEXTURES_H
#define TERRANE_VIEW_BLOCK_TEXTURES_H

#include "view/graphics.h"

struct block_textures {
    GLuint table; // a row for each block
    // Two arrays whose sum is the texture, once the second is multiplied by the tint. Kept apart,
    // they mipmap correctly where tinted and untinted pixels meet.
    GLuint plain, tinted;
};

bool block_textures_create(struct block_textures *textures, const trn_world *world,
                           trn_error *error);
void block_textures_destroy(struct block_textures *textures);
void block_textures_bind(const struct block_textures *textures);

#endif
