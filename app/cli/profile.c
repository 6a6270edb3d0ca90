// terrane profile: the time that a recipe spends in each stage and each field.
#include "cli/frame/command.h"

#include <stdlib.h>
#include <terrane/tools_profile.h>
#include <terrane/tools_recipe.h>

enum { SIDE = 800, HEIGHT = 160 };

static const struct command_option options[] = {
    {"box", "X,Y,Z,W,H,D", VALUE_BOX,
     .help = "what to generate (default: 800 x 160 x 800 blocks around the spawn)"},
    {0},
};

static const char *const stages[PROFILE_STAGE_COUNT][2] = {
    [PROFILE_WATERSHEDS] = {"watersheds",
                            "erosion and the river network, once for kilometres around"},
    [PROFILE_COLUMNS] = {"columns", "height, channels, climate, biomes and grounds"},
    [PROFILE_SURFACE] = {"surface", "overhangs and cave mouths"},
    [PROFILE_PLACING] = {"placing", "where trees, plants and structures stand"},
    [PROFILE_GROUND] = {"ground", "rock, soil and water"},
    [PROFILE_UNDERGROUND] = {"underground", "strata, ores, caves and what is in them"},
    [PROFILE_STAMPING] = {"stamping", "trees, plants and structures into chunks"},
};

struct measured_field {
    const char *name;
    struct field_cost cost;
};

// The spawn is found in a world of its own, so that the profiled one starts cold.
static bool choose_box(struct call *call, trn_box *box) {
    *box = call_value(call, "box")->box;
    if (call_value(call, "box")->given) {
        return true;
    }
    trn_position spawn;
    trn_error error;
    if (!trn_world_spawn(call_world(call), &spawn, &error)) {
        call_fail(call, &error);
        return false;
    }
    const int64_t whole_chunks = -TRN_CHUNK_SIZE;
    *box = (trn_box){(spawn.x - SIDE / 2) & whole_chunks,
                     (spawn.y - HEIGHT / 2 + TRN_CHUNK_SIZE / 2) & whole_chunks,
                     (spawn.z - SIDE / 2) & whole_chunks,
                     SIDE,
                     HEIGHT,
                     SIDE};
    return true;
}

static trn_world *create_cold_twin(const trn_world *world, trn_error *error) {
    const trn_world_info *info = trn_world_describe(world);
    trn_world_options twin = {
        .size = sizeof twin,
        .seed = info->seed,
        .recipe = &info->recipe,
        .files = info->files,
        .file_count = info->file_count,
        .settings = info->settings,
        .setting_count = info->setting_count,
        .threads = TRN_NO_THREADS,
        .cache_bytes = PROFILE_CACHE_BYTES,
    };
    return trn_world_create(&twin, error);
}

static int compare_costs(const void *first, const void *second) {
    double a = ((const struct measured_field *)first)->cost.nanoseconds;
    double b = ((const struct measured_field *)second)->cost.nanoseconds;
    return (a < b) - (a > b);
}

// The dearest first. NULL when out of memory.
static struct measured_field *measure_fields(trn_world *world) {
    const trn_world_info *info = trn_world_describe(world);
    struct measured_field *fields = calloc(info->field_count, sizeof *fields);
    for (size_t i = 0; fields && i < info->field_count; i++) {
        fields[i].name = info->field_names[i];
        if (!field_measure(world, i, &fields[i].cost)) {
            free(fields);
            return NULL;
        }
    }
    if (fields) {
        qsort(fields, info->field_count, sizeof *fields, compare_costs);
    }
    return fields;
}

static int print_json(struct call *call, trn_box box, const double *seconds,
                      const struct measured_field *fields, size_t field_count) {
    json_t *by_stage = json_object();
    for (int stage = 0; stage < PROFILE_STAGE_COUNT; stage++) {
        json_object_set_new(by_stage, stages[stage][0], json_from_float((float)seconds[stage]));
    }
    json_t *by_field = json_array();
    for (size_t i = 0; i < field_count; i++) {
        json_array_append_new(by_field,
                              json_pack("{so si so}", "name", json_from_text(fields[i].name),
                                        "noises", fields[i].cost.noises, "nanoseconds",
                                        json_from_float((float)fields[i].cost.nanoseconds)));
    }
    return call_print_json(call, json_pack("{so so so}", "box", json_from_box(box), "seconds",
                                           by_stage, "fields", by_field));
}

static int print_tables(struct call *call, trn_box box, const double *seconds,
                        const struct measured_field *fields, size_t field_count) {
    double total = 0;
    for (int stage = 0; stage < PROFILE_STAGE_COUNT; stage++) {
        total += seconds[stage];
    }
    call_print(call, "%-12s %8s %6s\n", "stage", "ms", "share");
    for (int stage = 0; stage < PROFILE_STAGE_COUNT; stage++) {
        call_print(call, "%-12s %8.1f %5.0f%%  %s\n", stages[stage][0], seconds[stage] * 1e3,
                   100 * seconds[stage] / total, stages[stage][1]);
    }
    call_print(call, "%-12s %8.1f         %.0f million blocks a second on one thread\n\n", "all",
               total * 1e3, (double)(box.width * box.height * box.depth) / total / 1e6);
    call_print(call, "%10s %6s  %s\n", "ns a value", "noises", "field, with those that it uses");
    for (size_t i = 0; i < field_count; i++) {
        call_print(call, "%10.1f %6d  %s\n", fields[i].cost.nanoseconds, fields[i].cost.noises,
                   fields[i].name);
    }
    return EXIT_DONE;
}

static int run(struct call *call) {
    trn_box box;
    if (!call_world(call) || !choose_box(call, &box)) {
        return EXIT_FAILED;
    }
    trn_error error;
    double seconds[PROFILE_STAGE_COUNT];
    trn_world *twin = create_cold_twin(call_world(call), &error);
    bool timed = twin && profile_stages(twin, &box, call_progress(call, "Timing"), seconds, &error);
    trn_world_destroy(twin);
    if (!timed) {
        return call_fail(call, &error);
    }
    struct measured_field *fields = measure_fields(call_world(call));
    if (!fields) {
        return call_fail_with(call, "out of memory");
    }
    size_t field_count = trn_world_describe(call_world(call))->field_count;
    int status = (call_wants_json(call) ? print_json : print_tables)(call, box, seconds, fields,
                                                                     field_count);
    free(fields);
    return status;
}

const struct command profile_commands[] = {
    {
        .name = "profile",
        .summary = "time a recipe's stages and fields",
        .details = "It generates a box from cold on one thread, without its edits.",
        .example = "--recipe mine.yaml",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
