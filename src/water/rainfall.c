// Carries the simulated cells to columns. Ponds fill the land as it is, and streams cut beds in it.
#include "water/rainfall.h"

#include "base/cache.h"
#include "water/lattice.h"
#include "water/runoff.h"

struct rainfall {
    const struct recipe *recipe;
    const struct land *land;
    struct cache *cache; // of the one simulation, which it never drops
};

struct rainfall_work {
    const struct rainfall *rainfall;
    struct arena *scratch;
};

static const void *simulate(void *context, trn_position key, struct arena *storage) {
    (void)key;
    const struct rainfall_work *work = context;
    struct arena_mark mark = arena_mark(work->scratch);
    const struct puddle *puddles =
        runoff_simulate(work->rainfall->recipe, work->rainfall->land, storage, work->scratch);
    arena_rewind(work->scratch, mark);
    return puddles;
}

struct rainfall *rainfall_create(const struct recipe *recipe, struct cache_set *caches,
                                 struct arena *arena) {
    field_id fields[] = {recipe->water->rain, recipe->water->evaporation};
    struct rainfall *rainfall = ARENA_NEW(arena, struct rainfall, 1);
    const struct land *land = land_create(recipe, fields, 2, arena);
    if (!rainfall || !land) {
        return NULL;
    }
    *rainfall = (struct rainfall){recipe, land, cache_set_open(caches, "rainfall", simulate)};
    return rainfall->cache ? rainfall : NULL;
}

// What the four cells around a column say of it.
struct cell_sample {
    struct puddle puddle; // interpolated, but for the highest pond
    float fall_x, fall_z;
};

// `x` and `z` count from the rectangle's corner, and may lie outside it.
static struct cell_sample read_cells(const struct rainfall_recipe *model,
                                     const struct puddle *puddles, int x, int z) {
    int size = model->cell_size;
    int inside_x = clamp_int(x, 0, (model->width - 1) * size),
        inside_z = clamp_int(z, 0, (model->depth - 1) * size);
    int column = min_int(inside_x / size, model->width - 2),
        row = min_int(inside_z / size, model->depth - 2);
    float across = (float)(inside_x - column * size) / (float)size,
          down = (float)(inside_z - row * size) / (float)size;
    struct cell_sample reading = {
        .puddle = {.pond = -INFINITY,
                   .distance = length_of((float)(x - inside_x), (float)(z - inside_z))}};
    struct puddle *sum = &reading.puddle;
    for (int corner = 0; corner < 4; corner++) {
        const struct puddle *cell =
            &puddles[(row + corner / 2) * model->width + column + corner % 2];
        float weight = (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down);
        sum->land += weight * cell->land;
        sum->wetness += weight * cell->wetness;
        sum->distance += weight * cell->distance;
        sum->level += weight * cell->level;
        sum->discharge += weight * cell->discharge;
        sum->pond = x == inside_x && z == inside_z ? max_float(sum->pond, cell->pond) : sum->pond;
        reading.fall_x += corner % 2 ? -cell->land : cell->land;
        reading.fall_z += corner / 2 ? -cell->land : cell->land;
    }
    return reading;
}

static void shape(const struct cell_sample *reading, struct water_columns *columns, int index) {
    const struct puddle *puddle = &reading->puddle;
    float *const *inputs = columns->inputs;
    float land = inputs[INPUT_ELEVATION][index], ground = land;
    if (floorf(puddle->pond) > land) {
        columns->water_top[index] = floor_to_int(puddle->pond);
    } else if (puddle->wetness > 1) {
        float level = max_float(puddle->land, puddle->pond);
        float fall = length_of(reading->fall_x, reading->fall_z) + 0.1f;
        columns->water_top[index] = floor_to_int(level);
        columns->flow_x[index] = reading->fall_x / fall;
        columns->flow_z[index] = reading->fall_z / fall;
        ground = floorf(level) - 0.4f * puddle->wetness;
    }
    float farness = smoothstep(WATER_DISTANCE_LIMIT / 2.0f, WATER_DISTANCE_LIMIT, puddle->distance);
    bool is_wet = columns->water_top[index] != NO_WATER;
    inputs[INPUT_ELEVATION][index] = ground;
    inputs[INPUT_EROSION][index] = max_float(land - ground, 0);
    inputs[INPUT_DISCHARGE][index] = puddle->discharge * (1 - farness);
    inputs[INPUT_WATER_DISTANCE][index] =
        is_wet ? 0 : min_float(puddle->distance, WATER_DISTANCE_LIMIT);
    float above_sea = inputs[INPUT_ABOVE_WATER][index];
    inputs[INPUT_ABOVE_WATER][index] =
        min_float(mix_float(max_float(ground - puddle->level, 0), above_sea, farness),
                  max_float(above_sea, 0));
}

bool rainfall_apply(struct rainfall *rainfall, struct water_columns *columns,
                    struct arena *scratch) {
    const struct rainfall_recipe *model = &rainfall->recipe->water->rainfall;
    const trn_grid *grid = &columns->grid;
    struct plot near = plot_grown((struct plot){model->x, model->z, model->width * model->cell_size,
                                                model->depth * model->cell_size},
                                  WATER_DISTANCE_LIMIT);
    struct cache_hold hold = {0};
    for (int i = 0; i < grid->width * grid->depth; i++) {
        trn_position place = samples_position(samples_on_grid(grid), (size_t)i);
        if (!plot_holds(near, place.x, place.z)) {
            continue;
        }
        if (!hold.value) {
            hold = cache_get(rainfall->cache, (trn_position){0},
                             &(struct rainfall_work){rainfall, scratch}, scratch);
        }
        if (!hold.value) {
            return false;
        }
        struct cell_sample reading =
            read_cells(model, hold.value, (int)(place.x - model->x), (int)(place.z - model->z));
        shape(&reading, columns, i);
    }
    cache_release(hold);
    return true;
}
