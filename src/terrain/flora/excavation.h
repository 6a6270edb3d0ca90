// What a structure does to the ground and the water besides adding its own blocks. Its rooms are
// dug out, and water runs into whatever it has dug, so that no water is left beside air.
// Reads the ground within one block of the structure's box.
#ifndef TERRANE_TERRAIN_FLORA_EXCAVATION_H
#define TERRANE_TERRAIN_FLORA_EXCAVATION_H

#include "terrain/flora/structures.h"

// The blocks to stamp after the structure's own, unturned, from the lowest corner of its box. The
// shape lives in `storage`, and the scratch is not rewound. NULL when out of memory.
const struct shape *excavation_build(struct stage_work work, const struct structure *structure,
                                     struct arena *storage);

#endif
