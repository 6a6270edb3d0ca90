// The work of fields, land and water, and the verdict.
#include "terrain/workload/workload.h"

#include "recipe/document.h"
#include "recipe/water.h"
#include "terrain/workload/ledger.h"

#include <string.h>

enum { TILE_SAMPLES = 36 * 36 }; // with the margin that slopes and water need

static void add_weight(struct field_weight *sum, struct field_weight weight) {
    sum->sample_time += weight.sample_time;
    sum->point_time += weight.point_time;
    sum->program_bytes += weight.program_bytes;
    sum->array_count += weight.array_count;
}

// Each biome's height is a program of its own, which is given the recipe's.
static void weigh_land(struct ledger *ledger) {
    const struct recipe *recipe = ledger->recipe;
    const struct climate *climate = &recipe->climate;
    struct cause cause = {"biomes", -1};
    field_id fields[3 + AXIS_LIMIT] = {recipe->height, climate->region_shift_x,
                                       climate->region_shift_z};
    struct field_weight height = ledger_add_program(ledger, cause, fields, 1);
    bool blends = false;
    for (int i = 0; i < recipe->biome_count; i++) {
        if (recipe->biomes[i].height != FIELD_NONE) {
            field_id both[] = {recipe->height, recipe->biomes[i].height};
            struct field_weight own = ledger_add_program(ledger, cause, both, 2);
            ledger->land.sample_time += own.sample_time - height.sample_time;
            ledger->land.point_time += own.point_time - height.point_time;
            ledger->land.program_bytes += own.program_bytes;
            blends = true;
        }
    }
    int count = 3;
    for (int axis = 0; axis < climate->axis_count && (blends || climate->region_size); axis++) {
        fields[count++] = climate->axes[axis];
    }
    add_weight(&ledger->land, ledger_add_program(ledger, cause, fields, count));
    ledger->land.array_count += blends ? recipe->biome_count : 0;
}

static int list_covers(const struct cover *covers, int count, field_id *fields) {
    for (int i = 0; i < count; i++) {
        fields[i] = covers[i].where;
    }
    return count;
}

// All that decides a column's biome and ground. Each cover has a ground of its own.
static int list_rules(const struct recipe *recipe, field_id *fields) {
    int count = 0;
    fields[count++] = recipe->temperature;
    fields[count++] = recipe->moisture;
    for (int i = 0; i < recipe->climate.axis_count; i++) {
        fields[count++] = recipe->climate.axes[i];
    }
    count += list_covers(recipe->covers, recipe->cover_count, fields + count);
    for (int i = 0; i < recipe->biome_count; i++) {
        const struct biome *biome = &recipe->biomes[i];
        fields[count++] = biome->where;
        count += list_covers(biome->covers, biome->cover_count, fields + count);
    }
    for (int i = 0; i < recipe->ground_count; i++) {
        for (int layer = 0; layer < recipe->grounds[i].layer_count; layer++) {
            fields[count++] = recipe->grounds[i].layers[layer].thickness;
        }
    }
    return count;
}

static void charge_columns(struct ledger *ledger) {
    enum { TIME_OF_TILE = 100000, SPAWN_BATCH = 49 * 49, SPAWN_STEP = 4096 };
    const struct recipe *recipe = ledger->recipe;
    field_id *rules = ARENA_TAKE(ledger->scratch, field_id,
                                 2 + AXIS_LIMIT + recipe->ground_count * (LAYER_LIMIT + 1));
    if (!rules) {
        ledger->is_out_of_memory = true;
        return;
    }
    // A tile's surface reads the columns of the eight around it.
    double tiles = squared(sqrt(ledger->tile_count) + 2);
    struct cause cause = {"fields", -1, "running the fields of the height and the biomes"};
    ledger_charge(ledger, cause, tiles * TIME_OF_TILE);
    ledger_charge_land(ledger, cause,
                       (struct land_use){rules, list_rules(recipe, rules), tiles * TILE_SAMPLES,
                                         4 * TILE_SAMPLES, 1});
    // So far apart, every sample is a batch of its own.
    struct field_weight spawn = ledger_add_program(ledger, cause, &recipe->spawn, 1);
    ledger_charge(ledger, cause, SPAWN_BATCH * (ledger->land.point_time + spawn.point_time));
    ledger_charge_land(
        ledger, cause,
        (struct land_use){&recipe->spawn, 1, 4 * SPAWN_BATCH, SPAWN_BATCH, SPAWN_STEP});
}

// A field that no stage reads can still be drawn and probed.
static void charge_named_fields(struct ledger *ledger) {
    const struct recipe *recipe = ledger->recipe;
    struct cause cause = {"fields", -1, "running all of the fields"};
    int count = (int)recipe->info.field_count;
    struct field_weight all = ledger_add_program(ledger, cause, recipe->fields, count);
    ledger_charge(ledger, cause, all.sample_time * 16 * TILE_SAMPLES);
    for (cause.member = 0; cause.member < count; cause.member++) {
        ledger_add_program(ledger, cause, &recipe->fields[cause.member], 1);
    }
}

// The counts are those of dry land, where watersheds are largest.
static void charge_watersheds(struct ledger *ledger, const struct water_recipe *water) {
    enum { DIVIDE_SAMPLES = 450000, DIVIDE_BATCH = 320 * 320, DIVIDE_STEP = 512 };
    enum { NODES = 200000, NODE_BATCH = 40000, NODE_STEP = 128, TIME_OF_SOLVING = 500000000 };
    struct cause cause = {"water", -1, "running the height, rain and erosion over watersheds"};
    field_id fields[] = {water->watersheds.erosion, water->rain, water->evaporation};
    ledger_charge(ledger, cause, TIME_OF_SOLVING);
    ledger_charge_land(ledger, cause,
                       (struct land_use){NULL, 0, DIVIDE_SAMPLES, DIVIDE_BATCH, DIVIDE_STEP});
    ledger_charge_land(ledger, cause, (struct land_use){fields, 3, NODES, NODE_BATCH, NODE_STEP});
    struct field_weight bumps = ledger_add_program(ledger, cause, &water->watersheds.bumps, 1);
    ledger_charge(ledger, cause,
                  bumps.sample_time * squared(sqrt(ledger->tile_count) + 2) * TILE_SAMPLES);
}

static void charge_rainfall(struct ledger *ledger, const struct water_recipe *water) {
    enum { TIME_OF_CELL_STEP = 8 };
    struct cause cause = {"water", -1,
                          "simulating rainfall; raise `cell_size` or take fewer steps"};
    const struct rainfall_recipe *model = &water->rainfall;
    double cells = (double)model->width * model->depth;
    field_id fields[] = {water->rain, water->evaporation};
    ledger_charge(ledger, cause, cells * model->steps * TIME_OF_CELL_STEP);
    ledger_charge_land(ledger, cause, (struct land_use){fields, 2, cells, cells, model->cell_size});
}

static double time_of_values(const struct node *node) {
    enum { TIME_OF_VALUE = 1000, TIME_OF_BYTE_READ = 150 };
    double time = TIME_OF_VALUE + TIME_OF_BYTE_READ * (double)strlen(node->source.text);
    for (int i = 0; i < node->child_count; i++) {
        time += time_of_values(node->children[i]);
    }
    return time;
}

// An expression is read again for each later field that it names.
static double time_of_seed(const struct ledger *ledger) {
    enum { TIME_OF_FILE_BYTE = 20, TIME_OF_FIELD = 100000, TIME_OF_TOTAL = 1000000000 };
    enum { SAMPLES = 233 };
    const struct recipe *recipe = ledger->recipe;
    double reading = (double)recipe->info.recipe.byte_count * TIME_OF_FILE_BYTE +
                     time_of_values(recipe->document) + recipe->share_of_totals * TIME_OF_TOTAL;
    double compiling = (double)recipe->info.field_count * TIME_OF_FIELD +
                       field_compiling_time(recipe->graph) + ledger->weighing_time;
    double points = recipe->climate.region_size > 0 ? 1 + 16 : 1;
    return reading + compiling + SAMPLES * points * ledger->land.point_time;
}

static bool refuse(const struct ledger *ledger, trn_error *error) {
    struct cause cause = ledger->greatest_cause;
    const struct node *node = node_find(ledger->recipe->document, cause.section);
    node = cause.member < 0 ? node : node->children[cause.member];
    return error_at(error, node->key->source.place,
                    "the first chunk, with the %.0f tiles that it reads, would take %.0f%% or more "
                    "of the limit on work; the largest part is %s",
                    ceil(ledger->tile_count), ceil(100 * ledger->total / WORKLOAD_LIMIT),
                    cause.activity);
}

bool workload_check(const struct recipe *recipe, struct workload *workload, struct arena *scratch,
                    trn_error *error) {
    struct arena_mark mark = arena_mark(scratch);
    struct ledger ledger = {recipe, scratch, .tile_count = 1};
    flora_count_tiles(&ledger);
    weigh_land(&ledger);
    charge_columns(&ledger);
    if (recipe->water) {
        bool is_rainfall = recipe->water->model == WATER_RAINFALL;
        (is_rainfall ? charge_rainfall : charge_watersheds)(&ledger, recipe->water);
    }
    underground_charge(&ledger);
    flora_charge(&ledger);
    charge_named_fields(&ledger);
    arena_rewind(scratch, mark);
    if (ledger.is_out_of_memory) {
        return error_out_of_memory(error);
    }
    *workload =
        (struct workload){ledger.total / WORKLOAD_LIMIT, time_of_seed(&ledger) / WORKLOAD_LIMIT};
    return ledger.total <= WORKLOAD_LIMIT || refuse(&ledger, error);
}
