// Shapes each column from what its survey found: first the eroded ground and the sea, then any
// lake, then any river. A river keeps its banks above its level, but for where it meets water that
// is as high already.
#include "water/channels.h"

#include "water/survey.h"

enum { LAKE_RIM = 12, LAKE_BANK_WIDTH = 14, BUMP_LIMIT = 64 };

struct column {
    float ground;
    float level; // of the nearest water
    int32_t water_top;
    float distance, discharge;
    float flow_x, flow_z;
    bool in_bed;
};

// The ground is lowered ever more toward the lake's middle, so that the shore follows the land:
// spurs make points, and gullies make bays.
static void add_lake(struct column *column, float shore, float level) {
    int32_t top = floor_to_int(level);
    if (column->water_top > top) {
        return;
    }
    float outside = smoothstep(LAKE_RIM, LAKE_RIM + LAKE_BANK_WIDTH, shore);
    float inward = max_float(LAKE_RIM - shore, 0);
    float dip = min_float(inward * (0.08f + 0.001f * inward), 26);
    if (column->water_top < top) {
        column->ground = mix_float(max_float(column->ground, (float)top), column->ground, outside);
    }
    column->ground -= dip;
    column->level = mix_float((float)top, column->level, outside);
    column->water_top = inward > 0 && column->ground < (float)top ? top : column->water_top;
}

static float depth_of(const struct stretch *stretch) {
    return stretch->kind == COURSE_DRY_BED ? 1 : min_float(1.1f + 0.26f * stretch->half_width, 7);
}

static void set_flow(struct column *column, const struct stretch *stretch, float share) {
    float x = stretch->to_x - stretch->x, z = stretch->to_z - stretch->z;
    float length = length_of(x, z) + 1e-3f;

    float speed =
        min_float(0.4f + 5 * sqrtf(stretch->slope * depth_of(stretch)), 4) * (0.4f + 0.6f * share);
    column->flow_x = x / length * speed;
    column->flow_z = z / length * speed;
}

static void add_river(struct column *column, const struct bank *bank) {
    const struct stretch *stretch = &bank->stretch;
    float level = bank->weighted_level / bank->weight;
    int32_t top = floor_to_int(bank->level);
    bool is_drowned = column->water_top >= top;
    if (bank->edge < 0) {
        float inward = min_float(-bank->edge / stretch->half_width, 1);
        float share = inward * (2 - inward);
        float bed = min_float(bank->level - depth_of(stretch) * share, (float)top - 0.05f);
        column->ground = is_drowned ? min_float(column->ground, bed) : bed;
        column->in_bed = true;
        if (stretch->kind != COURSE_DRY_BED && !is_drowned) {
            column->water_top = top;
            set_flow(column, stretch, share);
        }
    } else if (!is_drowned) {
        column->ground = mix_float(level, column->ground, bank->wildness);
        column->water_top =
            (float)column->water_top > column->ground ? column->water_top : NO_WATER;
    }
    column->level = mix_float(level, column->level, bank->wildness);
    if (bank->river_weight > 0) {
        column->discharge = mix_float(bank->weighted_discharge / bank->river_weight,
                                      column->discharge, bank->river_wildness);
    }
}

static struct column shape(const struct basins *basins, const struct survey *survey, float land,
                           float bumps) {
    const float *relief = survey->relief.values;
    struct column column = {.ground = relief[RELIEF_OFFSET] + relief[RELIEF_DETAIL] * land +
                                      relief[RELIEF_BUMPS] * bumps,
                            .level = relief[RELIEF_DRAIN],
                            .water_top = NO_WATER,
                            .discharge = relief[RELIEF_DISCHARGE]};
    if (is_under_sea(basins, column.ground)) {
        column.water_top = (int32_t)basins->sea_level;
    }
    // Nodes know the distance to a river only roughly, so near one the exact distance takes over.
    float river = relief[RELIEF_DISTANCE];
    if (survey->bank) {
        river = mix_float(survey->bank->river_distance, river, survey->bank->river_wildness);
    }
    column.distance = clamp_float(min_float(river, relief[RELIEF_SHORE]), 0, WATER_DISTANCE_LIMIT);
    if (relief[RELIEF_SHORE] < LAKE_RIM + LAKE_BANK_WIDTH && survey->has_lake) {
        float ripple =
            clamp_float(4 * bumps, -8, 8) * smoothstep(LAKE_RIM, 0, relief[RELIEF_SHORE]);
        add_lake(&column, relief[RELIEF_SHORE] + ripple, survey->lake_level);
    }
    if (survey->bank) {
        add_river(&column, survey->bank);
    }
    return column;
}

bool channels_apply(const struct basins *basins, struct water_columns *columns, int spacing,
                    struct arena *scratch) {
    const struct survey *surveys = survey_grid(basins, &columns->grid, spacing, scratch);
    trn_grid grid = {columns->grid.x,     0, columns->grid.z,
                     columns->grid.width, 1, columns->grid.depth,
                     columns->grid.step};
    float *bumps = ARENA_TAKE(scratch, float, grid.width *grid.depth);
    if (!surveys || !bumps ||
        !field_run_grid(basins->bumps, &grid, (struct field_arrays){.outputs = &bumps}, scratch)) {
        return false;
    }
    float *const *inputs = columns->inputs;
    for (int i = 0; i < columns->grid.width * columns->grid.depth; i++) {
        float land = inputs[INPUT_ELEVATION][i];
        struct column column =
            shape(basins, &surveys[i], land, clamp_float(bumps[i], -BUMP_LIMIT, BUMP_LIMIT));
        float above = column.ground - column.level;
        inputs[INPUT_ELEVATION][i] = column.ground;
        inputs[INPUT_EROSION][i] = max_float(land - column.ground, 0);
        inputs[INPUT_DISCHARGE][i] = column.discharge;
        inputs[INPUT_WATER_DISTANCE][i] = column.distance;
        inputs[INPUT_ABOVE_WATER][i] = column.in_bed ? above : max_float(above, 0);
        columns->water_top[i] = column.water_top;
        columns->flow_x[i] = column.flow_x;
        columns->flow_z[i] = column.flow_z;
    }
    return true;
}
