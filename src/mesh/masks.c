// The kinds of a recipe's blocks, and which of a chunk's faces can be seen from which.
#include "mesh/masks.h"

#include <string.h>

static void fill_quick_table(struct block_kinds *kinds) {
    for (int block = 0; block < QUICK_BLOCK_LIMIT; block++) {
        kinds->quick_opaque[block % 16] |=
            (uint8_t)((kinds->bits[block] == 1 << TRN_PASS_OPAQUE) << block / 16);
    }
}

void block_kinds_init_opaque(struct block_kinds *kinds) {
    *kinds = (struct block_kinds){0};
    memset(kinds->bits + 1, 1 << TRN_PASS_OPAQUE, BLOCK_LIMIT - 1);
    fill_quick_table(kinds);
}

void block_kinds_init(struct block_kinds *kinds, const struct block *blocks, int count) {
    *kinds = (struct block_kinds){.blocks = blocks};
    for (int block = 0; block < count; block++) {
        const trn_block_info *info = &blocks[block].info;
        bool is_plant = info->block_class == TRN_CLASS_PLANT;
        bool is_wet = info->block_class == TRN_CLASS_LIQUID || (is_plant && info->liquid != AIR);
        int cube_pass = info->block_class == TRN_CLASS_SOLID ? TRN_PASS_OPAQUE : TRN_PASS_CUTOUT;
        kinds->bits[block] =
            (uint8_t)(info->is_cube << cube_pass | (blocks[block].shape != NULL) << KIND_SHAPED |
                      is_wet << TRN_PASS_LIQUID | is_plant << KIND_PLANT |
                      (info->level > 0) << KIND_RUNNING);
    }
    fill_quick_table(kinds);
}

void rim_fill(struct rim *rim, unsigned kind_bits) {
    rim->present = kind_bits;
    for (int pass = 0; pass < TRN_PASS_COUNT; pass++) {
        bool hides = kind_bits & (1 << TRN_PASS_OPAQUE | 1 << pass);
        memset(&rim->passes[pass], hides ? 0xff : 0, sizeof rim->passes[pass]);
    }
}

// Spreads each seed along its row, both ways, as far as the open blocks go.
static uint32_t spread(uint32_t seeds, uint32_t open) {
    seeds |= ((open + seeds) ^ open) & open;
    for (int shift = 1; shift < CHUNK_SIZE; shift *= 2) {
        seeds |= seeds >> shift & open;
        open &= open >> shift;
    }
    return seeds;
}

// A flood fill that takes whole runs of a row at a step.
struct flood {
    uint32_t open[CHUNK_AREA];  // not opaque, and not reached yet
    uint32_t seeds[CHUNK_AREA]; // reached, but not spread from; a row with any is in `rows`
    uint16_t rows[CHUNK_AREA];
    int row_count;
};

static inline void flood_reach(struct flood *flood, int row, uint32_t blocks) {
    blocks &= flood->open[row];
    if (blocks) {
        if (!flood->seeds[row]) {
            flood->rows[flood->row_count++] = (uint16_t)row;
        }
        flood->seeds[row] |= blocks;
    }
}

// Fills one open space, and returns a bit for each face that it touches.
static unsigned flood_space(struct flood *flood, int first_row, uint32_t seed) {
    unsigned faces = 0;
    flood_reach(flood, first_row, seed);
    while (flood->row_count > 0) {
        int row = flood->rows[--flood->row_count], y = row / CHUNK_SIZE, z = row % CHUNK_SIZE;
        uint32_t blocks = spread(flood->seeds[row], flood->open[row]);
        flood->seeds[row] = 0;
        flood->open[row] &= ~blocks;
        faces |= (blocks & 1) << TRN_FACE_NEGATIVE_X | blocks >> 31 << TRN_FACE_POSITIVE_X |
                 (y == 0) << TRN_FACE_NEGATIVE_Y | (y == CHUNK_SIZE - 1) << TRN_FACE_POSITIVE_Y |
                 (z == 0) << TRN_FACE_NEGATIVE_Z | (z == CHUNK_SIZE - 1) << TRN_FACE_POSITIVE_Z;
        // At the chunk's edge these reach for the row itself, which has just been closed there.
        flood_reach(flood, y > 0 ? row - CHUNK_SIZE : row, blocks);
        flood_reach(flood, y < CHUNK_SIZE - 1 ? row + CHUNK_SIZE : row, blocks);
        flood_reach(flood, z > 0 ? row - 1 : row, blocks);
        flood_reach(flood, z < CHUNK_SIZE - 1 ? row + 1 : row, blocks);
    }
    return faces;
}

void masks_find_sight(const struct masks *masks, uint8_t sight[TRN_FACE_COUNT]) {
    bool is_all_open = !(masks->present & 1 << TRN_PASS_OPAQUE);
    memset(sight, is_all_open ? (1 << TRN_FACE_COUNT) - 1 : 0, TRN_FACE_COUNT);
    if (is_all_open) {
        return;
    }
    struct flood flood = {0};
    for (int row = 0; row < CHUNK_AREA; row++) {
        flood.open[row] = ~masks->rows[TRN_PASS_OPAQUE][row];
    }
    for (int row = 0; row < CHUNK_AREA; row++) {
        while (flood.open[row]) {
            unsigned faces = flood_space(&flood, row, flood.open[row] & -flood.open[row]);
            for (int face = 0; face < TRN_FACE_COUNT; face++) {
                sight[face] |= (uint8_t)(faces >> face & 1 ? faces : 0);
            }
        }
    }
}
