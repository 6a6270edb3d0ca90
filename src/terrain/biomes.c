#include "terrain/biomes.h"

#include "land/climate.h"
#include "land/regions.h"

#include <string.h>

enum { DEPTH_LIMIT = UINT8_MAX };

// One program computes every field that the rules read, each only once.
struct biome_rules {
    const struct recipe *recipe;
    const struct regions *regions;
    const struct field_program *program;
    field_id *fields; // in rising order, with no repeats
    size_t field_count, field_capacity;
    field_id *given;
    int given_count;
};

// The values of the rules' fields over some columns.
struct values {
    const struct biome_rules *rules;
    float **arrays;
};

// The place of a field in the list, or the place where it would go.
static size_t find_field(const struct biome_rules *rules, field_id field) {
    size_t low = 0;
    for (size_t high = rules->field_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (rules->fields[middle] < field) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static float *values_of(struct values values, field_id field) {
    return values.arrays[find_field(values.rules, field)];
}

static bool add_field(struct biome_rules *rules, field_id field, struct arena *arena) {
    size_t place = find_field(rules, field);
    if (place < rules->field_count && rules->fields[place] == field) {
        return true;
    }
    field_id *fields = arena_reserve(arena, rules->fields, &rules->field_capacity,
                                     rules->field_count + 1, sizeof *fields);
    if (!fields) {
        return false;
    }
    memmove(fields + place + 1, fields + place, (rules->field_count++ - place) * sizeof *fields);
    fields[place] = field;
    rules->fields = fields;
    return true;
}

static bool add_all_fields(struct biome_rules *rules, struct arena *arena) {
    const struct recipe *recipe = rules->recipe;
    bool added =
        add_field(rules, recipe->temperature, arena) && add_field(rules, recipe->moisture, arena);
    for (int i = 0; i < recipe->climate.axis_count; i++) {
        added = added && add_field(rules, recipe->climate.axes[i], arena);
    }
    for (int i = 0; i < recipe->cover_count; i++) {
        added = added && add_field(rules, recipe->covers[i].where, arena);
    }
    for (int i = 0; i < recipe->biome_count; i++) {
        const struct biome *biome = &recipe->biomes[i];
        added = added && add_field(rules, biome->where, arena);
        for (int k = 0; k < biome->cover_count; k++) {
            added = added && add_field(rules, biome->covers[k].where, arena);
        }
    }
    for (int i = 0; i < recipe->ground_count; i++) {
        for (int k = 0; k < recipe->grounds[i].layer_count; k++) {
            added = added && add_field(rules, recipe->grounds[i].layers[k].thickness, arena);
        }
    }
    return added;
}

const struct biome_rules *biome_rules_create(const struct recipe *recipe, struct arena *arena) {
    struct biome_rules *rules = ARENA_NEW(arena, struct biome_rules, 1);
    if (!rules) {
        return NULL;
    }
    rules->recipe = recipe;
    if (!add_all_fields(rules, arena) ||
        (recipe->climate.region_size > 0 && !(rules->regions = regions_create(recipe, arena)))) {
        return NULL;
    }
    int count = (int)rules->field_count;
    rules->given_count =
        field_parts_without_inputs(recipe->graph, rules->fields, count, arena, &rules->given);
    if (rules->given_count < 0) {
        return NULL;
    }
    struct field_plan plan = {rules->fields, count, rules->given, rules->given_count};
    rules->program = field_program_create(recipe->graph, plan, arena);
    return rules->program ? rules : NULL;
}

const field_id *biome_rules_given(const struct biome_rules *rules, int *count) {
    *count = rules->given_count;
    return rules->given;
}

static struct range range_of(struct values values, field_id field, size_t count) {
    struct field_facts facts = field_facts(values.rules->recipe->graph, field);
    return samples_range(values_of(values, field), facts.is_constant ? 1 : count);
}

// Leaves out the biomes that cannot win in any of the columns.
static struct biome_set find_candidates(struct values values, float *const *axes, size_t count) {
    const struct recipe *recipe = values.rules->recipe;
    struct climate_spread spread = climate_spread(recipe, axes, count);
    float least[BIOME_LIMIT];
    float best_at_most = INFINITY;
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        struct range where = range_of(values, recipe->biomes[biome].where, count);
        struct range squares = climate_distance_bounds(&recipe->biomes[biome], &spread);
        least[biome] = where.high > 0 ? squares.low : INFINITY;
        best_at_most = where.low > 0 ? min_float(best_at_most, squares.high) : best_at_most;
    }
    struct biome_set candidates = {0};
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (least[biome] <= best_at_most && least[biome] < INFINITY) {
            biome_set_add(&candidates, biome);
        }
    }
    return candidates;
}

// Of the biomes whose `where` holds, the one with the nearest climate wins, and the first listed
// breaks a tie. Where none holds, the last one does.
static bool choose_biomes(struct values values, float *const *axes, size_t count,
                          uint8_t *restrict chosen, struct arena *scratch) {
    const struct recipe *recipe = values.rules->recipe;
    float *restrict squares = ARENA_TAKE(scratch, float, count);
    float *restrict least = ARENA_TAKE(scratch, float, count);
    int32_t *restrict best = ARENA_TAKE(scratch, int32_t, count);
    if (!squares || !least || !best) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        least[i] = INFINITY;
        best[i] = recipe->biome_count - 1;
    }
    struct biome_set candidates = find_candidates(values, axes, count);
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (!biome_set_has(&candidates, biome)) {
            continue;
        }
        const float *where = values_of(values, recipe->biomes[biome].where);
        climate_distances(&recipe->biomes[biome], axes, count, squares);
        for (size_t i = 0; i < count; i++) {
            float square = where[i] > 0 ? squares[i] : INFINITY;
            best[i] += (biome - best[i]) & -(int32_t)(square < least[i]);
            least[i] = min_float(square, least[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        chosen[i] = (uint8_t)best[i];
    }
    return true;
}

// Lays covers over the columns of one biome, or of all where `biome` is -1. The last is laid
// first, so that the first that holds is left on top.
static void lay_covers(struct values values, const struct cover *covers, int cover_count, int biome,
                       struct columns *columns) {
    int count = columns->grid.width * columns->grid.depth;
    const uint8_t *restrict biomes = columns->biome;
    uint16_t *restrict grounds = columns->ground;
    for (int k = cover_count - 1; k >= 0; k--) {
        const float *where = values_of(values, covers[k].where);
        if (samples_range(where, (size_t)count).high <= 0) {
            continue;
        }
        uint16_t ground = (uint16_t)covers[k].ground;
        for (int i = 0; i < count; i++) {
            bool holds = (where[i] > 0) & ((biome < 0) | (biomes[i] == biome));
            grounds[i] = holds ? ground : grounds[i];
        }
    }
}

static void choose_grounds(struct values values, struct columns *columns) {
    const struct recipe *recipe = values.rules->recipe;
    bool occurs[BIOME_LIMIT] = {0};
    for (int i = 0; i < columns->grid.width * columns->grid.depth; i++) {
        columns->ground[i] = (uint16_t)recipe->biomes[columns->biome[i]].ground;
        occurs[columns->biome[i]] = true;
    }
    lay_covers(values, recipe->covers, recipe->cover_count, -1, columns);
    for (int id = 0; id < recipe->biome_count; id++) {
        if (occurs[id]) {
            biome_set_add(&columns->biomes, id);
            lay_covers(values, recipe->biomes[id].covers, recipe->biomes[id].cover_count, id,
                       columns);
        }
    }
}

static void measure_layers(struct values values, struct columns *columns) {
    const struct ground *grounds = values.rules->recipe->grounds;
    int count = columns->grid.width * columns->grid.depth;
    const struct ground *ground = NULL;
    const float *thickness[LAYER_LIMIT] = {0};
    int layer_count = 0;
    int32_t deepest = INT32_MAX;
    columns->common_rock = grounds[columns->ground[0]].rock;
    for (int i = 0; i < count; i++) {
        if (i == 0 || columns->ground[i] != columns->ground[i - 1]) {
            ground = &grounds[columns->ground[i]];
            for (layer_count = 0; layer_count < ground->layer_count; layer_count++) {
                thickness[layer_count] = values_of(values, ground->layers[layer_count].thickness);
            }
            columns->common_rock = ground->rock == columns->common_rock ? ground->rock : -1;
        }
        int depth = 0;
        for (int layer = 0; layer < layer_count; layer++) {
            depth += (int)(clamp_float(thickness[layer][i], 0, DEPTH_LIMIT) + 0.5f);
            depth = min_int(depth, DEPTH_LIMIT);
            columns->layer_depths[i][layer] = (uint8_t)depth;
        }
        deepest = min_int(deepest, columns->top[i] - depth);
    }
    columns->deepest_layer = deepest;
}

bool biome_rules_apply(const struct biome_rules *rules, float *const *given,
                       struct columns *columns, struct arena *scratch) {
    const struct recipe *recipe = rules->recipe;
    struct samples samples = samples_on_grid(&columns->grid);
    struct values values = {rules, samples_arrays(scratch, (int)rules->field_count, samples.count)};
    struct field_arrays arrays = {(const float *const *)columns->inputs,
                                  (const float *const *)given, values.arrays};
    if (!values.arrays || !samples_run(samples, rules->program, arrays, scratch)) {
        return false;
    }
    memcpy(columns->temperature, values_of(values, recipe->temperature),
           samples.count * sizeof(float));
    memcpy(columns->moisture, values_of(values, recipe->moisture), samples.count * sizeof(float));

    float *own_axes[AXIS_LIMIT];
    for (int axis = 0; axis < recipe->climate.axis_count; axis++) {
        own_axes[axis] = values_of(values, recipe->climate.axes[axis]);
    }
    float **axes = own_axes;
    if (rules->regions) {
        axes = samples_arrays(scratch, recipe->climate.axis_count, samples.count);
        if (!axes || !regions_sample(rules->regions, samples, axes, NULL, scratch)) {
            return false;
        }
    }
    if (!choose_biomes(values, axes, samples.count, columns->biome, scratch)) {
        return false;
    }
    choose_grounds(values, columns);
    measure_layers(values, columns);
    return true;
}
