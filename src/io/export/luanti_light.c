#include "io/export/luanti_light.h"

#include <assert.h>

// A node has two light levels, called banks. DAY and NIGHT are the shifts that reach them.
enum { BRIGHTEST_LAMP = 14, DAY = 0, NIGHT = 4 };

struct node_optics node_optics_of(const trn_block_info *block) {
    bool is_open = block->block_class == TRN_CLASS_AIR || block->block_class == TRN_CLASS_PLANT;
    return (struct node_optics){.passes_light = block->block_class != TRN_CLASS_SOLID,
                                .passes_sun = is_open,
                                .glow = (uint8_t)(block->glow * BRIGHTEST_LAMP)};
}

// Lights one layer from above and within. False if it has no lamp and no shade for light to enter.
static bool place_sources(const struct lit_brick *brick, int y) {
    int area = brick->width * brick->depth;
    const struct node_optics *all_optics = brick->optics;
    const trn_block *restrict blocks = brick->blocks + y * area;
    uint8_t *restrict light = brick->light + y * area;
    bool *restrict is_sunlit = brick->is_sunlit;
    bool may_spread = false;
    for (int i = 0; i < area; i++) {
        struct node_optics optics = all_optics[blocks[i]];
        is_sunlit[i] &= optics.passes_sun;
        light[i] = (uint8_t)((is_sunlit[i] ? SUNLIGHT : optics.glow) | optics.glow << NIGHT);
        may_spread |= (optics.passes_light & !is_sunlit[i]) | (optics.glow > 0);
    }
    return may_spread;
}

// Writes the places of a block's neighbours within the brick, and returns how many there are.
static int find_neighbours(const struct lit_brick *brick, int place, int neighbours[6]) {
    int sizes[] = {brick->width, brick->depth, brick->height};
    int count = 0;
    for (int axis = 0, stride = 1, rest = place; axis < 3; stride *= sizes[axis++]) {
        int coordinate = rest % sizes[axis];
        rest /= sizes[axis];
        if (coordinate > 0) {
            neighbours[count++] = place - stride;
        }
        if (coordinate + 1 < sizes[axis]) {
            neighbours[count++] = place + stride;
        }
    }
    return count;
}

static int level_at(const struct lit_brick *brick, int place, int bank) {
    return brick->light[place] >> bank & SUNLIGHT;
}

// Gives a block this light if it has less and can take it.
static bool brighten(const struct lit_brick *brick, int place, int bank, int level) {
    int old = level_at(brick, place, bank);
    if (old >= level || !brick->optics[brick->blocks[place]].passes_light) {
        return false;
    }
    brick->light[place] += (uint8_t)((level - old) << bank);
    return true;
}

// Floods outward from a block. The search is breadth first, so it meets no block twice.
static void flood(const struct lit_brick *brick, int start, int bank) {
    brick->queue[0] = start;
    for (int next = 0, count = 1; next < count; next++) {
        int place = brick->queue[next], neighbours[6];
        int level = level_at(brick, place, bank) - 1;
        for (int i = level > 0 ? find_neighbours(brick, place, neighbours) : 0; i-- > 0;) {
            if (brighten(brick, neighbours[i], bank, level)) {
                assert(count < brick->width * brick->height * brick->depth);
                brick->queue[count++] = neighbours[i];
            }
        }
    }
}

static bool is_beside_sun(const struct lit_brick *brick, int place) {
    int neighbours[6];
    for (int i = find_neighbours(brick, place, neighbours); i-- > 0;) {
        if (level_at(brick, neighbours[i], DAY) == SUNLIGHT) {
            return true;
        }
    }
    return false;
}

static void light_shade_beside_sun(const struct lit_brick *brick, int first, int end) {
    const struct lit_brick own = *brick; // writes to the light cannot alias a copy
    for (int place = first; place < end; place++) {
        if (own.optics[own.blocks[place]].passes_light && level_at(&own, place, DAY) < SUNLIGHT &&
            is_beside_sun(&own, place)) {
            brighten(&own, place, DAY, SUNLIGHT - 1);
        }
    }
}

static void flood_from_sources(const struct lit_brick *brick, int first, int end) {
    const struct lit_brick own = *brick;
    for (int place = first; place < end; place++) {
        bool glows = own.optics[own.blocks[place]].glow > 0;
        if (glows || level_at(&own, place, DAY) == SUNLIGHT - 1) {
            flood(brick, place, DAY);
        }
        if (glows) {
            flood(brick, place, NIGHT);
        }
    }
}

// Most blocks are rock or sunlit air, so daylight is spread only from the shaded blocks that touch
// sunlight. All of those are lit first, so that each flood soon meets light as bright as its own.
void brick_light(const struct lit_brick *brick) {
    int area = brick->width * brick->depth, first = 0, end = 0;
    for (int y = brick->height - 1; y >= 0; y--) {
        if (place_sources(brick, y)) {
            first = y * area;
            end = end ? end : first + area;
        }
    }
    light_shade_beside_sun(brick, first, end);
    flood_from_sources(brick, first, end);
}
