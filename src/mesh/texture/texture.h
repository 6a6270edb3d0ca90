// The pixels of a block's texture.
#ifndef TERRANE_MESH_TEXTURE_H
#define TERRANE_MESH_TEXTURE_H

#include "recipe/material.h"

// As trn_world_texture, for a block that has a tint or has none.
void texture_paint(const struct texture *texture, bool has_tint, int size, trn_color *pixels,
                   uint8_t *tinted);

#endif
