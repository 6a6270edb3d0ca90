// Overhangs as maps and distant terrain see them. Each column that an overhang may touch is probed
// at a few heights: downward from its ceiling for floating ground, and otherwise upward from the
// heightmap for as long as there is rock, since what hangs beside a pillar is too small to see.
#include "terrain/underground/overhangs.h"

enum { PROBE_LIMIT = 12 }; // heights to a column

struct density_probe {
    int index; // of its column
    int y, stride, last_y;
    int step;     // the last one taken; 0 at first
    float before; // the density less the threshold, at the height before
    bool is_inside;
    struct raised run;
};

struct probing {
    const struct columns *columns;
    const struct overhang *overhang;
    struct density_probe *probes;
    int count;
    trn_position *points;
    float *inputs[INPUT_COUNT], *outputs[2];
    struct raised *runs;
    struct arena *scratch;
};

static bool take_room(struct probing *probing, int count) {
    probing->probes = ARENA_TAKE(probing->scratch, struct density_probe, count);
    probing->points = ARENA_TAKE(probing->scratch, trn_position, count);
    float *values = ARENA_TAKE(probing->scratch, float, (INPUT_COUNT + 2) * count);
    if (!probing->probes || !probing->points || !values) {
        return false;
    }
    for (int i = 0; i < INPUT_COUNT; i++) {
        probing->inputs[i] = values + i * count;
    }
    probing->outputs[0] = values + INPUT_COUNT * count;
    probing->outputs[1] = probing->outputs[0] + count;
    return true;
}

static bool run_at_probes(struct probing *probing, const struct field_program *program) {
    trn_grid grid = probing->columns->grid;
    for (int i = 0; i < probing->count; i++) {
        int index = probing->probes[i].index;
        probing->points[i] =
            (trn_position){grid.x + (int64_t)(index % grid.width) * grid.step, probing->probes[i].y,
                           grid.z + (int64_t)(index / grid.width) * grid.step};
        for (int input = 0; input < INPUT_COUNT; input++) {
            probing->inputs[input][i] = probing->columns->inputs[input][index];
        }
    }
    struct field_arrays arrays = {.inputs = (const float *const *)probing->inputs,
                                  .outputs = probing->outputs};
    return field_run_points(program, probing->points, (size_t)probing->count, arrays,
                            probing->scratch);
}

// Drops the probes that have too little room to show at the grid's scale.
static void aim_probes(struct probing *probing, uint8_t overhang_index) {
    const struct columns *columns = probing->columns;
    bool floats = probing->overhang->floats;
    int kept = 0;
    for (int i = 0; i < probing->count; i++) {
        int index = probing->probes[i].index, top = columns->top[index];
        struct range heights = overhang_heights(probing->overhang, probing->outputs[0][i],
                                                probing->outputs[1][i], top);
        int lowest = max_int(top, columns->water_top[index] + WATER_CLEARANCE);
        int low = max_int(floor_to_int(heights.low), lowest), high = floor_to_int(heights.high);
        if (floats ? high <= low : low > top || high - low <= columns->grid.step / 2) {
            continue;
        }
        int stride = max_int(1 << probing->overhang->volume.step_shift, (high - low) / PROBE_LIMIT);
        probing->probes[kept++] = (struct density_probe){
            .index = index,
            .y = floats ? high : low,
            .stride = floats ? -stride : stride,
            .last_y = floats ? low : high,
            .run = {low, low, overhang_index, !floats && probing->overhang->has_bare_edges}};
    }
    probing->count = kept;
}

// Takes in one density, less its threshold. False once the probe's run is known.
static bool advance(struct density_probe *probe, float value) {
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

static bool probe_density(struct probing *probing, const struct field_program *density) {
    float threshold = probing->overhang->volume.bands[0].low;
    while (probing->count) {
        if (!run_at_probes(probing, density)) {
            return false;
        }
        int kept = 0;
        for (int i = 0; i < probing->count; i++) {
            struct density_probe probe = probing->probes[i];
            if (advance(&probe, clamp_float(probing->outputs[0][i] - threshold, -1e30f, 1e30f))) {
                probing->probes[kept++] = probe;
            } else if (probe.run.top > max_int(probe.run.bottom, probing->runs[probe.index].top)) {
                probing->runs[probe.index] = probe.run;
            }
        }
        probing->count = kept;
    }
    return true;
}

// Starts a probe in each column where the overhang may be.
static bool start_probes(struct probing *probing, const struct field_program *program) {
    const struct columns *columns = probing->columns;
    int area = columns->grid.width * columns->grid.depth, count = 0;
    float *where = ARENA_TAKE(probing->scratch, float, area);
    struct field_arrays arrays = {.inputs = (const float *const *)columns->inputs,
                                  .outputs = &where};
    if (!where || !field_run_grid(program, &columns->grid, arrays, probing->scratch)) {
        return false;
    }
    for (int i = 0; i < area; i++) {
        count += where[i] > 0;
    }
    if (count == 0 || !take_room(probing, count)) {
        return count == 0;
    }
    for (int i = 0; i < area; i++) {
        if (where[i] > 0 && biome_set_has(&probing->overhang->biomes, columns->biome[i])) {
            probing->probes[probing->count++] = (struct density_probe){.index = i};
        }
    }
    return true;
}

bool overhangs_estimate(const struct generator *generator, const struct columns *columns,
                        struct raised **runs, struct arena *scratch) {
    const struct underground *stage = generator->underground;
    int area = columns->grid.width * columns->grid.depth;
    *runs = NULL;
    for (int i = 0; i < stage->recipe->overhang_count; i++) {
        struct probing probing = {
            .columns = columns, .overhang = &stage->recipe->overhangs[i], .scratch = scratch};
        if (!biomes_overlap(&columns->biomes, &probing.overhang->biomes)) {
            continue;
        }
        if (!start_probes(&probing, stage->overhangs[i].where) ||
            (probing.count && !run_at_probes(&probing, stage->overhangs[i].heights))) {
            return false;
        }
        aim_probes(&probing, (uint8_t)i);
        if (probing.count && !*runs) {
            *runs = ARENA_TAKE(scratch, struct raised, area);
            for (int index = 0; *runs && index < area; index++) {
                (*runs)[index] = (struct raised){.top = INT32_MIN};
            }
        }
        probing.runs = *runs;
        if (probing.count &&
            (!probing.runs || !probe_density(&probing, stage->overhangs[i].volume.bands[0]))) {
            return false;
        }
    }
    return true;
}
