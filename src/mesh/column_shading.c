#include "mesh/column_shading.h"

#include "terrain/colors.h"
#include "terrain/columns.h"

int water_depth_rounded(int depth) {
    depth = clamp_int(depth, 1, UINT8_MAX);
    int dropped_bits = max_int(29 - __builtin_clz((unsigned)depth), 0);
    return depth >> dropped_bits << dropped_bits;
}

static int flow_steps(float blocks_per_second) {
    float steps = blocks_per_second * FLOW_STEPS_A_BLOCK;
    return round_to_int(clamp_float(steps, -FLOW_STEP_LIMIT, FLOW_STEP_LIMIT));
}

static bool describe_water(const struct columns *columns, struct column_shading *shading,
                           struct arena *storage) {
    for (int z = 0; z < CHUNK_SIZE; z++) {
        shading->water_joins_x[z] = shading->water_joins_z[z] = UINT32_MAX;
    }
    if (columns->highest_water_top == NO_WATER) {
        return true;
    }
    uint32_t *looks = ARENA_TAKE(storage, uint32_t, CHUNK_AREA);
    int32_t *beds = ARENA_TAKE(storage, int32_t, CHUNK_AREA);
    if (!looks || !beds) {
        return false;
    }
    for (int index = 0; index < CHUNK_AREA; index++) {
        int x = index % CHUNK_SIZE, z = index / CHUNK_SIZE;
        bool is_wet = columns->water_top[index] != NO_WATER;
        beds[index] = columns->top[index];
        looks[index] = water_look_pack((struct water_look){
            water_depth_rounded(is_wet ? columns->water_top[index] - columns->top[index] : 1),
            flow_steps(is_wet ? columns->flow_x[index] : 0),
            flow_steps(is_wet ? columns->flow_z[index] : 0)});
        if (x > 0 && looks[index] != looks[index - 1]) {
            shading->water_joins_x[z] &= ~(1u << x);
        }
        if (z > 0 && looks[index] != looks[index - CHUNK_SIZE]) {
            shading->water_joins_z[z] &= ~(1u << x);
        }
    }
    shading->water_looks = looks;
    shading->beds = beds;
    return true;
}

static bool sample_tints(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                         struct column_shading *shading, struct arena *scratch) {
    trn_grid grid = {.x = tile_x * CHUNK_SIZE,
                     .z = tile_z * CHUNK_SIZE,
                     .width = TRN_TINT_SAMPLES,
                     .height = 1,
                     .depth = TRN_TINT_SAMPLES,
                     .step = CHUNK_SIZE / (TRN_TINT_SAMPLES - 1)};
    struct column_colors colors[TRN_TINT_SAMPLES * TRN_TINT_SAMPLES];
    struct arena_mark mark = arena_mark(scratch);
    const struct columns *columns = columns_sample(generator, grid, WATER_ROUGH, scratch);
    bool succeeded = columns && colors_of_columns(generator, columns, colors, scratch);
    arena_rewind(scratch, mark);
    if (!succeeded) {
        return false;
    }
    for (int i = 0; i < (int)COUNT_OF(colors); i++) {
        shading->foliage_colors[i / TRN_TINT_SAMPLES][i % TRN_TINT_SAMPLES] = colors[i].foliage;
        shading->water_colors[i / TRN_TINT_SAMPLES][i % TRN_TINT_SAMPLES] = colors[i].water;
    }
    shading->sky_color = colors[COUNT_OF(colors) / 2].sky;
    return true;
}

const struct column_shading *column_shading_create(const struct generator *generator,
                                                   int64_t tile_x, int64_t tile_z,
                                                   struct arena *storage, struct arena *scratch) {
    struct column_shading *shading = ARENA_NEW(storage, struct column_shading, 1);
    if (!shading || !sample_tints(generator, tile_x, tile_z, shading, scratch)) {
        return NULL;
    }
    struct cache_hold columns = columns_of_tile(generator, tile_x, tile_z, scratch);
    bool succeeded = columns.value && describe_water(columns.value, shading, storage);
    cache_release(columns);
    return succeeded ? shading : NULL;
}
