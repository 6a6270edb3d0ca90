// Sky light and block light. Both run from 0 to 15, fall by one a block, and spread round corners
// and across chunks; docs/light.md gives the rules. Light follows from the blocks as they are now,
// so it is never saved, and no order of edits changes it. These calls generate what they need
// before they return, are safe on any thread, and fail as trn_world_read does.
#ifndef TERRANE_LIGHT_H
#define TERRANE_LIGHT_H

#include "world.h"

#define TRN_FULL_LIGHT 15

// The light in one block. A solid cube has none, unless it glows.
typedef struct trn_light {
    uint8_t sky;    // as at noon: the host dims it by its own clock
    uint8_t block;  // from blocks that glow: the highest of the three levels in `color`
    uint16_t color; // block light's levels of red, green and blue, as 0x0RGB
} trn_light;

// Reads one block's light. Recent chunks' light is kept, so reads near each other are quick.
TRN_API bool trn_world_light(trn_world *world, trn_position position, trn_light *light,
                             trn_error *error);

typedef struct trn_light_options {
    size_t size;
    trn_block *blocks; // also gets the box's blocks, which saves generating them twice; may be NULL
    const trn_box *clip; // light the world as if all outside this box were air; may be NULL
} trn_light_options;

// Fills `lights` with a box's width * height * depth values, indexed [y][z][x], on the world's
// workers and the calling thread. `options` may be NULL.
TRN_API bool trn_world_read_light(trn_world *world, const trn_box *box, trn_light *lights,
                                  const trn_light_options *options, trn_error *error);

#endif
