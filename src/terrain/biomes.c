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
    int most_layers;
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
            field_id thickness = recipe->grounds[i].layers[k].thickness;
            added = added && (field_facts(recipe->graph, thickness).is_constant ||
                              add_field(rules, thickness, arena));
            rules->most_layers = max_int(rules->most_layers, k + 1);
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

int biome_rules_most_layers(const struct biome_rules *rules) {
    return rules->most_layers;
}

static struct range range_of(struct values values, field_id field, size_t count) {
    struct field_facts facts = field_facts(values.rules->recipe->graph, field);
    return samples_range(values_of(values, field), facts.is_constant ? 1 : count);
}

// The biomes that may win in some of the columns, in order.
struct candidates {
    uint8_t biomes[BIOME_LIMIT + 1];
    int count;
    bool cover_all; // one of them holds in every column
};

static struct candidates find_candidates(struct values values, float *const *axes, size_t count) {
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
    struct candidates candidates = {.cover_all = best_at_most < INFINITY};
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (least[biome] <= best_at_most && least[biome] < INFINITY) {
            candidates.biomes[candidates.count++] = (uint8_t)biome;
        }
    }
    return candidates;
}

// Of the biomes whose `where` holds, the one with the nearest climate wins, and the first listed
// breaks a tie. Where none holds, the last one does.
static bool choose_biomes(struct values values, float *const *axes, struct columns *columns,
                          struct arena *scratch) {
    const struct recipe *recipe = values.rules->recipe;
    size_t count = samples_on_grid(&columns->grid).count;
    uint8_t *restrict chosen = columns->biome;
    struct candidates candidates = find_candidates(values, axes, count);
    if (candidates.count == 1 && candidates.cover_all) {
        memset(chosen, candidates.biomes[0], count);
        biome_set_add(&columns->biomes, candidates.biomes[0]);
        return true;
    }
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
    for (int k = 0; k < candidates.count; k++) {
        int biome = candidates.biomes[k];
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
    candidates.biomes[candidates.count++] = (uint8_t)(recipe->biome_count - 1);
    for (int k = 0; k < candidates.count; k++) {
        if (memchr(chosen, candidates.biomes[k], count)) {
            biome_set_add(&columns->biomes, candidates.biomes[k]);
        }
    }
    return true;
}

// The grounds that have been laid on some column, though others may have covered them since.
struct laid {
    uint16_t grounds[GROUND_LIMIT];
    int count;
};

// Lays a ground where `where` is above 0, or everywhere if it is NULL, on the columns of one biome,
// or of all if `biome` is -1.
static void lay_ground(int ground, const float *where, int biome, struct columns *columns,
                       struct laid *laid) {
    int count = columns->grid.width * columns->grid.depth;
    const uint8_t *restrict biomes = columns->biome;
    uint16_t *restrict grounds = columns->ground, any = 0;
    for (int i = 0; i < count; i++) {
        bool holds = (!where || where[i] > 0) & ((biome < 0) | (biomes[i] == biome));
        grounds[i] = holds ? (uint16_t)ground : grounds[i];
        any |= holds;
    }
    for (int i = 0; i < laid->count; i++) {
        any &= laid->grounds[i] != ground;
    }
    if (any) {
        laid->grounds[laid->count++] = (uint16_t)ground;
    }
}

// The last is laid first, so that the first that holds is left on top.
static void lay_covers(struct values values, const struct cover *covers, int cover_count, int biome,
                       struct columns *columns, struct laid *laid) {
    for (int k = cover_count - 1; k >= 0; k--) {
        if (range_of(values, covers[k].where, samples_on_grid(&columns->grid).count).high > 0) {
            lay_ground(covers[k].ground, values_of(values, covers[k].where), biome, columns, laid);
        }
    }
}

static void choose_grounds(struct values values, struct columns *columns, struct laid *laid) {
    const struct recipe *recipe = values.rules->recipe;
    memset(columns->ground, 0, samples_on_grid(&columns->grid).count * sizeof *columns->ground);
    laid->count = 0;
    for (int id = 0; id < recipe->biome_count; id++) {
        if (biome_set_has(&columns->biomes, id)) {
            lay_ground(recipe->biomes[id].ground, NULL, id, columns, laid);
        }
    }
    lay_covers(values, recipe->covers, recipe->cover_count, -1, columns, laid);
    for (int id = 0; id < recipe->biome_count; id++) {
        const struct biome *biome = &recipe->biomes[id];
        if (biome_set_has(&columns->biomes, id)) {
            lay_covers(values, biome->covers, biome->cover_count, id, columns, laid);
        }
    }
}

static uint8_t whole_blocks(float thickness) {
    return (uint8_t)(int)(clamp_float(thickness, 0, DEPTH_LIMIT) + 0.5f);
}

// Sets the thickness in the columns that have that ground.
static void set_thickness(struct values values, uint16_t ground, field_id field,
                          const struct columns *columns, uint8_t *restrict thickness) {
    int count = columns->grid.width * columns->grid.depth;
    const uint16_t *grounds = columns->ground;
    struct field_facts facts = field_facts(values.rules->recipe->graph, field);
    const float *varying = facts.is_constant ? NULL : values_of(values, field);
    uint8_t constant = whole_blocks(facts.low);
    for (int i = 0; i < count; i++) {
        uint8_t own = varying ? whole_blocks(varying[i]) : constant;
        thickness[i] = grounds[i] == ground ? own : thickness[i];
    }
}

static void add_depths(uint8_t *restrict depths, const uint8_t *restrict above, int count) {
    for (int i = 0; i < count; i++) {
        uint8_t room = (uint8_t)(DEPTH_LIMIT - above[i]);
        depths[i] = (uint8_t)(above[i] + (depths[i] < room ? depths[i] : room));
    }
}

static void measure_layers(struct values values, const struct laid *laid, struct columns *columns) {
    const struct ground *grounds = values.rules->recipe->grounds;
    int count = columns->grid.width * columns->grid.depth;
    memset(columns->layer_depths, 0, (size_t)values.rules->most_layers * (size_t)count);
    columns->layer_count = 0;
    columns->common_rock = grounds[laid->grounds[0]].rock;
    for (int k = 0; k < laid->count; k++) {
        const struct ground *ground = &grounds[laid->grounds[k]];
        for (int layer = 0; layer < ground->layer_count; layer++) {
            set_thickness(values, laid->grounds[k], ground->layers[layer].thickness, columns,
                          columns->layer_depths + layer * count);
        }
        columns->layer_count = max_int(columns->layer_count, ground->layer_count);
        columns->common_rock = ground->rock == columns->common_rock ? ground->rock : -1;
    }
    uint8_t *depths = columns->layer_depths;
    for (int layer = 1; layer < columns->layer_count; layer++, depths += count) {
        add_depths(depths + count, depths, count);
    }
    int32_t deepest = columns->lowest_top;
    for (int i = 0; columns->layer_count && i < count; i++) {
        deepest = min_int(deepest, columns->top[i] - depths[i]);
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
    if (!choose_biomes(values, axes, columns, scratch)) {
        return false;
    }
    struct laid laid;
    choose_grounds(values, columns, &laid);
    measure_layers(values, &laid, columns);
    return true;
}
