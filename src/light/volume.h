// The light that goes with a chunk's mesh: that of the chunk and of one block around it.
#ifndef TERRANE_LIGHT_VOLUME_H
#define TERRANE_LIGHT_VOLUME_H

#include "light/field.h"

// Gives a draft the layers of light that its bounds touch, which are left in the scratch, and its
// quads and plants their daylight. False when out of memory.
bool volume_attach(const struct light_field *field, trn_mesh *draft, struct arena *scratch);

// Tells whether a chunk's mesh would get other light than it has. Never 0.
uint64_t volume_hash(const struct light_field *field);

#endif
