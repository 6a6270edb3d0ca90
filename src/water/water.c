#include "water/water.h"

#include "base/scalar.h"

struct water {
    const struct recipe *recipe;
};

struct water *water_create(const struct recipe *recipe, struct jobs *jobs, struct arena *arena,
                           size_t cache_bytes) {
    (void)jobs;
    (void)cache_bytes;
    struct water *water = ARENA_NEW(arena, struct water, 1);
    if (water) {
        water->recipe = recipe;
    }
    return water;
}

void water_destroy(struct water *water) {
    (void)water;
}

bool water_apply(struct water *water, struct water_columns *columns, enum water_detail detail,
                 struct arena *scratch) {
    (void)detail;
    (void)scratch;
    const trn_world_info *info = &water->recipe->info;
    for (int i = 0; i < columns->grid.width * columns->grid.depth; i++) {
        float above = columns->inputs[INPUT_ELEVATION][i] - (float)info->sea_level;
        bool wet = info->has_sea && above < 0;
        columns->water_top[i] = columns->still_top[i] = wet ? info->sea_level : NO_WATER;
        columns->flow_x[i] = columns->flow_z[i] = 0;
        columns->inputs[INPUT_EROSION][i] = columns->inputs[INPUT_DISCHARGE][i] = 0;
        columns->inputs[INPUT_WATER_DISTANCE][i] = WATER_DISTANCE_LIMIT;
        columns->inputs[INPUT_WATER_DEPTH][i] = wet ? -above : 0;
        columns->inputs[INPUT_ABOVE_WATER][i] = above;
    }
    return true;
}

trn_block water_still_block(const struct water *water) {
    return water->recipe->sea_block;
}

trn_block water_falling_block(const struct water *water) {
    return water->recipe->sea_block;
}
