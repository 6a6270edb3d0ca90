#include "mesh/column_shading.h"

#include "terrain/colors.h"
#include "terrain/surface.h"

enum { WINDOW = CHUNK_SIZE + 2 * DAYLIGHT_REACH };

// Copies the part of one tile that lies in the window around the middle one.
static void copy_floors(const struct tile *tile, int offset_x, int offset_z,
                        int32_t floors[WINDOW][WINDOW]) {
    int left = offset_x * CHUNK_SIZE + DAYLIGHT_REACH,
        near = offset_z * CHUNK_SIZE + DAYLIGHT_REACH;
    for (int z = max_int(near, 0); z < min_int(near + CHUNK_SIZE, WINDOW); z++) {
        for (int x = max_int(left, 0); x < min_int(left + CHUNK_SIZE, WINDOW); x++) {
            int index = tile_index(x - left, z - near);
            floors[z][x] = min_int(tile->columns->top[index], tile->surface.top[index]);
        }
    }
}

static void find_daylight_floor(int32_t floors[WINDOW][WINDOW], struct column_shading *shading) {
    int32_t along_x[WINDOW][CORNERS_ACROSS];
    for (int z = 0; z < WINDOW; z++) {
        for (int x = 0; x < CORNERS_ACROSS; x++) {
            int lowest = INT16_MAX;
            for (int i = 0; i < 2 * DAYLIGHT_REACH; i++) {
                lowest = min_int(lowest, floors[z][x + i]);
            }
            along_x[z][x] = lowest;
        }
    }
    shading->lowest_floor = INT16_MAX;
    shading->highest_floor = INT16_MIN;
    for (int z = 0; z < CORNERS_ACROSS; z++) {
        for (int x = 0; x < CORNERS_ACROSS; x++) {
            int lowest = INT16_MAX;
            for (int i = 0; i < 2 * DAYLIGHT_REACH; i++) {
                lowest = min_int(lowest, along_x[z + i][x]);
            }
            lowest = max_int(lowest, INT16_MIN);
            shading->daylight_floor[z][x] = (int16_t)lowest;
            shading->lowest_floor = min_int(shading->lowest_floor, lowest);
            shading->highest_floor = max_int(shading->highest_floor, lowest);
        }
    }
}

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
    if (!looks) {
        return false;
    }
    for (int index = 0; index < CHUNK_AREA; index++) {
        int x = index % CHUNK_SIZE, z = index / CHUNK_SIZE;
        bool is_wet = columns->water_top[index] != NO_WATER;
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
    bool succeeded = shading && sample_tints(generator, tile_x, tile_z, shading, scratch);
    int32_t floors[WINDOW][WINDOW];
    for (int i = 0; i < 9 && succeeded; i++) {
        int offset_x = i % 3 - 1, offset_z = i / 3 - 1;
        struct tile tile;
        succeeded = tile_get(generator, tile_x + offset_x, tile_z + offset_z, &tile, scratch) &&
                    (offset_x || offset_z || describe_water(tile.columns, shading, storage));
        if (succeeded) {
            copy_floors(&tile, offset_x, offset_z, floors);
        }
        tile_release(&tile);
    }
    if (!succeeded) {
        return NULL;
    }
    find_daylight_floor(floors, shading);
    return shading;
}
