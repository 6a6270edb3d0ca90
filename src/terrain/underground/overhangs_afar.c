// Overhangs as maps and distant terrain see them. Each column that an overhang may touch is probed
// at a few heights: downward from its ceiling for floating ground, and otherwise upward from the
// heightmap for as long as there is rock, since what hangs beside a pillar is too small to see.
#include "terrain/underground/overhangs.h"

enum { PROBE_LIMIT = 12 }; // heights to a column

struct probe {
    int index; // of its column
    int y, stride, last_y;
    int step;     // the last one taken; 0 at first
    float before; // the density less the threshold, at the height before
    bool is_inside;
    struct raised run;
};

struct survey {
    const struct columns *columns;
    const struct overhang *overhang;
    struct probe *probes;
    int count;
    trn_position *points;
    float *inputs[INPUT_COUNT], *outputs[2];
    struct raised *runs;
    struct arena *scratch;
};

static bool take_room(struct survey *survey, int count) {
    survey->probes = ARENA_TAKE(survey->scratch, struct probe, count);
    survey->points = ARENA_TAKE(survey->scratch, trn_position, count);
    float *values = ARENA_TAKE(survey->scratch, float, (INPUT_COUNT + 2) * count);
    if (!survey->probes || !survey->points || !values) {
        return false;
    }
    for (int i = 0; i < INPUT_COUNT; i++) {
        survey->inputs[i] = values + i * count;
    }
    survey->outputs[0] = values + INPUT_COUNT * count;
    survey->outputs[1] = survey->outputs[0] + count;
    return true;
}

static bool run_at_probes(struct survey *survey, const struct field_program *program) {
    trn_grid grid = survey->columns->grid;
    for (int i = 0; i < survey->count; i++) {
        int index = survey->probes[i].index;
        survey->points[i] =
            (trn_position){grid.x + (int64_t)(index % grid.width) * grid.step, survey->probes[i].y,
                           grid.z + (int64_t)(index / grid.width) * grid.step};
        for (int input = 0; input < INPUT_COUNT; input++) {
            survey->inputs[input][i] = survey->columns->inputs[input][index];
        }
    }
    struct field_arrays arrays = {.inputs = (const float *const *)survey->inputs,
                                  .outputs = survey->outputs};
    return field_run_points(program, survey->points, (size_t)survey->count, arrays,
                            survey->scratch);
}

// Drops the probes that have too little room to show at the grid's scale.
static void aim_probes(struct survey *survey, uint8_t overhang_index) {
    const struct columns *columns = survey->columns;
    bool floats = survey->overhang->floats;
    int kept = 0;
    for (int i = 0; i < survey->count; i++) {
        int index = survey->probes[i].index, top = columns->top[index];
        struct range heights = overhang_heights(survey->outputs[0][i], survey->outputs[1][i], top);
        int lowest = max_int(top, columns->water_top[index] + WATER_CLEARANCE);
        int low = max_int(floor_to_int(heights.low), lowest), high = floor_to_int(heights.high);
        if (floats ? high <= low : low > top || high - low <= columns->grid.step / 2) {
            continue;
        }
        int stride =
            max_int(1 << survey->overhang->volume.spacing_shift, (high - low) / PROBE_LIMIT);
        survey->probes[kept++] = (struct probe){
            .index = index,
            .y = floats ? high : low,
            .stride = floats ? -stride : stride,
            .last_y = floats ? low : high,
            .run = {low, low, overhang_index, !floats && survey->overhang->has_bare_edges}};
    }
    survey->count = kept;
}

// Takes in one density, less its threshold. False once the probe's run is known.
static bool advance(struct probe *probe, float value) {
    bool is_rock = value > 0, rises = probe->stride > 0;
    // How far back, on a straight line through the last two values, the density crosses 0.
    float change = value - probe->before;
    float back = change != 0 ? clamp_float(value / change * (float)probe->step, -1e3f, 1e3f) : 0;
    if (is_rock != probe->is_inside) {
        *(is_rock == rises ? &probe->run.bottom : &probe->run.top) = probe->y - floor_to_int(back);
    }
    if (!is_rock && (rises || probe->is_inside)) {
        return false;
    }
    probe->run.top = rises ? probe->y + 1 : probe->run.top;
    probe->is_inside = is_rock;
    probe->before = value;
    // Stepping just past where rock is expected finds the thin rim of an island.
    bool nears_rock = !is_rock && back > 0;
    probe->step = nears_rock ? max_int(-floor_to_int(back) - 1, probe->stride) : probe->stride;
    probe->y += probe->step;
    return rises ? probe->y <= probe->last_y : probe->y >= probe->last_y;
}

static bool probe_density(struct survey *survey, const struct field_program *density) {
    float threshold = survey->overhang->volume.bands[0].low;
    while (survey->count) {
        if (!run_at_probes(survey, density)) {
            return false;
        }
        int kept = 0;
        for (int i = 0; i < survey->count; i++) {
            struct probe probe = survey->probes[i];
            if (advance(&probe, clamp_float(survey->outputs[0][i] - threshold, -1e30f, 1e30f))) {
                survey->probes[kept++] = probe;
            } else if (probe.run.top > max_int(probe.run.bottom, survey->runs[probe.index].top)) {
                survey->runs[probe.index] = probe.run;
            }
        }
        survey->count = kept;
    }
    return true;
}

// Starts a probe in each column where the overhang may be.
static bool start_probes(struct survey *survey, const struct field_program *program) {
    const struct columns *columns = survey->columns;
    int area = columns->grid.width * columns->grid.depth, count = 0;
    float *where = ARENA_TAKE(survey->scratch, float, area);
    struct field_arrays arrays = {.inputs = (const float *const *)columns->inputs,
                                  .outputs = &where};
    if (!where || !field_run_grid(program, &columns->grid, arrays, survey->scratch)) {
        return false;
    }
    for (int i = 0; i < area; i++) {
        count += where[i] > 0;
    }
    if (count == 0 || !take_room(survey, count)) {
        return count == 0;
    }
    for (int i = 0; i < area; i++) {
        if (where[i] > 0 && biome_set_has(&survey->overhang->biomes, columns->biome[i])) {
            survey->probes[survey->count++] = (struct probe){.index = i};
        }
    }
    return true;
}

bool relief_estimate(const struct generator *generator, const struct columns *columns,
                     struct raised **runs, struct arena *scratch) {
    const struct underground *stage = generator->underground;
    int area = columns->grid.width * columns->grid.depth;
    *runs = NULL;
    for (int i = 0; i < stage->recipe->overhang_count; i++) {
        struct survey survey = {
            .columns = columns, .overhang = &stage->recipe->overhangs[i], .scratch = scratch};
        if (!biomes_overlap(&columns->biomes, &survey.overhang->biomes)) {
            continue;
        }
        if (!start_probes(&survey, stage->overhangs[i].where) ||
            (survey.count && !run_at_probes(&survey, stage->overhangs[i].heights))) {
            return false;
        }
        aim_probes(&survey, (uint8_t)i);
        if (survey.count && !*runs) {
            *runs = ARENA_TAKE(scratch, struct raised, area);
            for (int index = 0; *runs && index < area; index++) {
                (*runs)[index] = (struct raised){.top = INT32_MIN};
            }
        }
        survey.runs = *runs;
        if (survey.count &&
            (!survey.runs || !probe_density(&survey, stage->overhangs[i].volume.bands[0]))) {
            return false;
        }
    }
    return true;
}
