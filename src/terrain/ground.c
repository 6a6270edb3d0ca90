#include "terrain/ground.h"

static int16_t within_height(int32_t y, int bottom) {
    return (int16_t)(clamp_int(y, bottom, bottom + CHUNK_SIZE) - bottom);
}

// The one block that fills the chunk, or -1.
static int find_uniform_block(const struct columns *tile, int bottom) {
    if (bottom >= max_int(tile->highest_top, tile->highest_water_top)) {
        return AIR;
    }
    return bottom + CHUNK_SIZE <= tile->deepest_layer ? tile->common_rock : -1;
}

// A whole level at a time with no branches, which compilers turn into vector code.
static void fill_rock_and_water(const struct generator *generator, const struct columns *tile,
                                int bottom, trn_block *restrict blocks) {
    int16_t top[CHUNK_AREA];
    int16_t water_top[CHUNK_AREA];
    trn_block rock[CHUNK_AREA];
    for (int i = 0; i < CHUNK_AREA; i++) {
        top[i] = within_height(tile->top[i], bottom);
        water_top[i] = within_height(tile->water_top[i], bottom);
    }
    for (int i = 0; i < CHUNK_AREA; i++) {
        rock[i] = generator->recipe->grounds[tile->ground[i]].rock;
    }
    trn_block water = water_still_block(generator->water);
    for (int level = 0; level < CHUNK_SIZE; level++, blocks += CHUNK_AREA) {
        int16_t y = (int16_t)level;
        for (int i = 0; i < CHUNK_AREA; i++) {
            trn_block ground = rock[i];
            trn_block above = y < water_top[i] ? water : AIR;
            blocks[i] = y < top[i] ? ground : above;
        }
    }
}

static void fill_column(trn_block *column, int bottom, int32_t from, int32_t to, trn_block block) {
    for (int y = within_height(from, bottom), end = within_height(to, bottom); y < end; y++) {
        column[y * CHUNK_AREA] = block;
    }
}

static void fill_layers(const struct recipe *recipe, const struct columns *tile, int bottom,
                        trn_block *blocks) {
    for (int i = 0; i < CHUNK_AREA; i++) {
        const struct ground *ground = &recipe->grounds[tile->ground[i]];
        int32_t above = tile->top[i];
        for (int layer = 0; layer < ground->layer_count && above > bottom; layer++) {
            int32_t below = tile->top[i] - tile->layer_depths[i][layer];
            fill_column(blocks + i, bottom, below, above, ground->layers[layer].block);
            above = below;
        }
    }
}

static void fill_falling_water(const struct generator *generator, const struct columns *tile,
                               int bottom, trn_block *blocks) {
    trn_block falling = water_falling_block(generator->water);
    for (int i = 0; i < CHUNK_AREA; i++) {
        if (tile->still_top[i] < tile->water_top[i]) {
            fill_column(blocks + i, bottom, max_int(tile->still_top[i], tile->top[i]),
                        tile->water_top[i], falling);
        }
    }
}

void ground_fill(const struct generator *generator, const struct columns *tile,
                 struct chunk *chunk) {
    int bottom = (int)chunk->position.y * CHUNK_SIZE;
    int uniform = generator->skips_nothing ? -1 : find_uniform_block(tile, bottom);
    chunk->is_uniform = uniform >= 0;
    if (chunk->is_uniform) {
        chunk->fill = (trn_block)uniform;
        return;
    }
    fill_rock_and_water(generator, tile, bottom, chunk->blocks);
    if (bottom < tile->highest_top && bottom + CHUNK_SIZE > tile->deepest_layer) {
        fill_layers(generator->recipe, tile, bottom, chunk->blocks);
    }
    if (bottom < tile->highest_water_top) {
        fill_falling_water(generator, tile, bottom, chunk->blocks);
    }
}
