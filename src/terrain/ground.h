// The first step of a chunk: the heightmap's rock, its layers of soil, and the water on it.
#ifndef TERRANE_TERRAIN_GROUND_H
#define TERRANE_TERRAIN_GROUND_H

#include "terrain/chunk.h"
#include "terrain/columns.h"

// Writes every block of the chunk, or makes it uniform.
void ground_fill(const struct generator *generator, const struct columns *tile,
                 struct chunk *chunk);

#endif
