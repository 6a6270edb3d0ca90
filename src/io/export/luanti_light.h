// Light as Luanti stores it. The engine never lights a block that it loads, so a world without
// this is black.
#ifndef TERRANE_IO_EXPORT_LUANTI_LIGHT_H
#define TERRANE_IO_EXPORT_LUANTI_LIGHT_H

#include <terrane/world.h>

enum { SUNLIGHT = 15 };

// How a block treats light.
struct node_optics {
    bool passes_light, passes_sun; // sunlight falls straight through without fading
    uint8_t glow;
};

struct node_optics node_optics_of(const trn_block_info *block);

// A brick is the box of nodes that is lit at one time. Arrays are indexed [y][z][x].
struct lit_brick {
    int width, height, depth;
    const trn_block *blocks;
    const struct node_optics *optics; // by block
    bool *is_sunlit;                  // [z][x]: at the brick's top before, and at its bottom after
    uint8_t *light;                   // the day's in the low four bits, the night's in the high
    int *queue;                       // scratch, one for each block
};

// Light spreads within the brick, and does not enter it from the sides.
void brick_light(const struct lit_brick *brick);

#endif
