// Each step adds rain to every cell, moves a share of its water to lower neighbours, and evaporates
// some. Water that reaches the sea or the rectangle's edge is gone.
#include "water/runoff.h"

#include "recipe/places.h"
#include "water/heap.h"

struct runoff {
    const struct rainfall_recipe *model;
    int width, depth;
    float *land, *rain, *evaporation;
    float *water;
    float *surface;
    float *share; // of its water that a cell sends, for each unit of a neighbour's pull
};

// Squaring the drop favours the steepest way, which gathers a sheet of water into streams.
static inline float pull(float drop) {
    drop = max_float(drop, 0);
    return drop * drop;
}

static inline float pulls_on(const float *surface, int width) {
    return pull(*surface - surface[-1]) + pull(*surface - surface[1]) +
           pull(*surface - surface[-width]) + pull(*surface - surface[width]);
}

static void send_row(const struct runoff *runoff, const float *restrict surface,
                     float *restrict water, float *restrict share) {
    int width = runoff->width;
    float flow = runoff->model->flow;
    for (int x = 1; x < width - 1; x++) {
        float pulls = pulls_on(surface + x, width);
        // Sending more than this would overshoot the neighbours, and a pond would slosh.
        float sent = min_float(flow * water[x], 0.25f * sqrtf(pulls));
        water[x] -= sent;
        share[x] = sent / (pulls + 1e-30f);
    }
}

static void receive_row(int width, const float *restrict surface, const float *restrict share,
                        const float *restrict evaporation, float *restrict water) {
    for (int x = 1; x < width - 1; x++) {
        float here = surface[x];
        float received = share[x - 1] * pull(surface[x - 1] - here) +
                         share[x + 1] * pull(surface[x + 1] - here) +
                         share[x - width] * pull(surface[x - width] - here) +
                         share[x + width] * pull(surface[x + width] - here);
        water[x] = max_float(water[x] + received - evaporation[x], 0);
    }
}

static void step(const struct runoff *runoff) {
    int width = runoff->width;
    for (int i = 0; i < width * runoff->depth; i++) {
        runoff->water[i] += runoff->rain[i];
        runoff->surface[i] = runoff->land[i] + runoff->water[i];
    }
    for (int row = width; row < width * (runoff->depth - 1); row += width) {
        send_row(runoff, runoff->surface + row, runoff->water + row, runoff->share + row);
    }
    for (int row = width; row < width * (runoff->depth - 1); row += width) {
        receive_row(width, runoff->surface + row, runoff->share + row, runoff->evaporation + row,
                    runoff->water + row);
    }
}

// After the last step, turns each share into the depth of water that was on the move.
static void measure_streams(const struct runoff *runoff) {
    for (int i = runoff->width; i < runoff->width * (runoff->depth - 1); i++) {
        runoff->share[i] *= pulls_on(runoff->surface + i, runoff->width) / runoff->model->flow;
    }
}

static bool is_inner(const struct runoff *runoff, int cell) {
    int x = cell % runoff->width, z = cell / runoff->width;
    return x > 0 && z > 0 && x < runoff->width - 1 && z < runoff->depth - 1;
}

static void set_weather(const struct recipe *recipe, const struct runoff *runoff) {
    float sea_level = (float)recipe->info.sea_level, unit = runoff->model->rain_per_step;
    for (int i = 0; i < runoff->width * runoff->depth; i++) {
        bool is_sea = recipe->info.has_sea && runoff->land[i] < sea_level;
        float rain = water_rain(recipe->water, runoff->rain[i], runoff->land[i] - sea_level);
        runoff->rain[i] = is_inner(runoff, i) && !is_sea ? unit * rain : 0;
        runoff->evaporation[i] =
            is_sea ? INFINITY : unit * clamp_float(runoff->evaporation[i], 0, WEATHER_LIMIT);
        runoff->water[i] = runoff->share[i] = 0;
    }
}

// Lowers the surface until no water could run off any cell, which leaves ponds that are level.
static bool level_ponds(const struct runoff *runoff, struct arena *scratch) {
    int count = runoff->width * runoff->depth;
    float *surface = runoff->surface;
    // A cell is queued once at first, and at most once more, by its lowest neighbour.
    struct heap heap = {.keys = ARENA_TAKE(scratch, uint64_t, 2 * count)};
    if (!heap.keys) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        surface[i] = runoff->land[i] + runoff->water[i];
        heap_push(&heap, surface[i], i);
    }
    while (heap.count > 0) {
        int cell = heap_pop(&heap);
        int neighbors[] = {cell - 1, cell + 1, cell - runoff->width, cell + runoff->width};
        for (int side = 0; side < 4; side++) {
            int other = neighbors[side];
            if (other > 0 && is_inner(runoff, other) &&
                max_float(runoff->land[other], surface[cell]) < surface[other]) {
                surface[other] = max_float(runoff->land[other], surface[cell]);
                heap_push(&heap, surface[other], other);
            }
        }
    }
    return true;
}

// The simulation spreads a stream over several cells. This keeps its strongest thread.
static float wetness_at(const struct runoff *runoff, int cell) {
    if (!is_inner(runoff, cell)) {
        return 0;
    }
    const float *running = runoff->share + cell;
    float across_x = max_float(running[-1], running[1]);
    float across_z = max_float(running[-runoff->width], running[runoff->width]);
    float share = *running / (max_float(*running, max_float(across_x, across_z)) + 1e-20f);
    return min_float(*running / runoff->model->threshold, 4) * share * share * share;
}

static struct puddle puddle_at(const struct runoff *runoff, int cell) {
    const struct rainfall_recipe *model = runoff->model;
    float land = runoff->land[cell], surface = runoff->surface[cell];
    bool is_pond = surface - land > model->threshold;
    struct puddle puddle = {.land = land,
                            .wetness = wetness_at(runoff, cell),
                            .pond = is_pond ? surface : -INFINITY,
                            .distance = 2 * WATER_DISTANCE_LIMIT,
                            .level = surface};
    if (puddle.wetness > 1 || is_pond) {
        // As in a watershed, a square kilometre under a rain of 1 yields a cubic metre a second.
        float cells = model->flow * runoff->share[cell] / (model->rain_per_step + 1e-9f);
        puddle.discharge = cells * (float)(model->cell_size * model->cell_size) * 1e-6f;
        puddle.distance = 0;
    }
    return puddle;
}

// One sweep of a chamfer transform, forward or backward.
static void spread_nearest(const struct runoff *runoff, struct puddle *puddles, int way) {
    static const int behind[4][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int count = runoff->width * runoff->depth;
    for (int i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way) {
        for (int side = 0; side < 4; side++) {
            int x = i % runoff->width + way * behind[side][0],
                z = i / runoff->width + way * behind[side][1];
            if (x < 0 || z < 0 || x >= runoff->width || z >= runoff->depth) {
                continue;
            }
            const struct puddle *other = &puddles[z * runoff->width + x];
            float distance =
                other->distance + (float)runoff->model->cell_size * (side % 2 ? 1.414f : 1);
            if (distance < puddles[i].distance) {
                puddles[i].distance = distance;
                puddles[i].level = other->level;
                puddles[i].discharge = other->discharge;
            }
        }
    }
}

struct puddle *runoff_simulate(const struct recipe *recipe, const struct land *land,
                               struct arena *storage, struct arena *scratch) {
    const struct rainfall_recipe *model = &recipe->water->rainfall;
    trn_grid grid = {model->x, 0, model->z, model->width, 1, model->depth, model->cell_size};
    struct samples samples = samples_on_grid(&grid);
    struct puddle *puddles = ARENA_NEW(storage, struct puddle, samples.count);
    float **arrays = samples_arrays(scratch, 6, samples.count);
    if (!puddles || !arrays || !land_sample(land, samples, arrays[0], arrays + 1, scratch)) {
        return NULL;
    }
    struct runoff runoff = {model,     model->width, model->depth, arrays[0], arrays[1],
                            arrays[2], arrays[3],    arrays[4],    arrays[5]};
    set_weather(recipe, &runoff);
    for (int i = 0; i < model->steps; i++) {
        struct recipe_part part = {"water", WHOLE_SECTION, "simulating rainfall"};
        if (!recipe_spend(recipe, part, RAINFALL_CELL_WORK * (int64_t)samples.count, scratch)) {
            return NULL;
        }
        step(&runoff);
    }
    measure_streams(&runoff);
    if (!level_ponds(&runoff, scratch)) {
        return NULL;
    }
    for (int i = 0; i < (int)samples.count; i++) {
        puddles[i] = puddle_at(&runoff, i);
    }
    spread_nearest(&runoff, puddles, 1);
    spread_nearest(&runoff, puddles, -1);
    return puddles;
}
