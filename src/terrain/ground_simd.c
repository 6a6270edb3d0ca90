// Filling a chunk from its columns, a row along x at a time. The loops over a row have no branches,
// so compilers turn them into vector code.
#include "terrain/ground.h"

#include <string.h>

// Heights count from the chunk's bottom.
struct row {
    int16_t top[CHUNK_SIZE], water_top[CHUNK_SIZE];
    int16_t floors[LAYER_LIMIT][CHUNK_SIZE]; // where each layer begins
    trn_block layers[LAYER_LIMIT][CHUNK_SIZE], rock[CHUNK_SIZE];
    int low, high; // below the one there is only rock, and from the other up only air
};

static void look_up_blocks(const struct ground *grounds, const uint16_t *indices, int layer_count,
                           struct row *row) {
    for (int x = 0; x < CHUNK_SIZE; x++) {
        const struct ground *ground = &grounds[indices[x]];
        row->rock[x] = ground->rock;
        for (int layer = 0; layer < layer_count; layer++) {
            row->layers[layer][x] = layer < ground->layer_count ? ground->layers[layer].block : AIR;
        }
    }
}

static void measure(const struct columns *tile, int z, int bottom, struct row *restrict row) {
    const int32_t *top = tile->top + tile_index(0, z);
    const int32_t *water_top = tile->water_top + tile_index(0, z);
    int16_t low = CHUNK_SIZE, high = 0;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        row->top[x] = within_height(top[x], bottom);
        row->water_top[x] = within_height(water_top[x], bottom);
    }
    const int16_t *deepest = row->top;
    for (int layer = 0; layer < tile->layer_count; deepest = row->floors[layer++]) {
        const uint16_t *depths = tile->layer_depths + layer * CHUNK_AREA + tile_index(0, z);
        for (int x = 0; x < CHUNK_SIZE; x++) {
            row->floors[layer][x] = within_height(top[x] - depths[x], bottom);
        }
    }
#pragma GCC unroll 1
    for (int x = 0; x < CHUNK_SIZE; x++) {
        int16_t open = row->top[x] > row->water_top[x] ? row->top[x] : row->water_top[x];
        low = deepest[x] < low ? deepest[x] : low;
        high = open > high ? open : high;
    }
    row->low = low;
    row->high = high;
}

static void fill_level(const struct row *restrict row, int layer_count, int16_t y, trn_block water,
                       trn_block *restrict blocks) {
    memcpy(blocks, row->rock, sizeof row->rock);
    for (int layer = layer_count - 1; layer >= 0; layer--) {
        for (int x = 0; x < CHUNK_SIZE; x++) {
            trn_block own = row->layers[layer][x], under = blocks[x];
            blocks[x] = y >= row->floors[layer][x] ? own : under;
        }
    }
    for (int x = 0; x < CHUNK_SIZE; x++) {
        trn_block ground = blocks[x], above = y < row->water_top[x] ? water : AIR;
        blocks[x] = y < row->top[x] ? ground : above;
    }
}

void SIMD_NAME(ground_fill_rows)(const struct ground *grounds, const struct columns *tile,
                                 trn_block water, struct chunk *chunk) {
    struct row row;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const uint16_t *indices = tile->ground + tile_index(0, z);
        if (z == 0 || memcmp(indices, indices - CHUNK_SIZE, CHUNK_SIZE * sizeof *indices) != 0) {
            look_up_blocks(grounds, indices, tile->layer_count, &row);
        }
        measure(tile, z, (int)chunk->position.y * CHUNK_SIZE, &row);
        trn_block *blocks = chunk->blocks + chunk_index(0, 0, z);
        int y = 0;
        for (; y < row.low; y++) {
            memcpy(blocks + y * CHUNK_AREA, row.rock, sizeof row.rock);
        }
        for (; y < row.high; y++) {
            fill_level(&row, tile->layer_count, (int16_t)y, water, blocks + y * CHUNK_AREA);
        }
        for (; y < CHUNK_SIZE; y++) {
            memset(blocks + y * CHUNK_AREA, AIR, sizeof row.rock);
        }
    }
}
