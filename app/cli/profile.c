// terrane profile: the time that a recipe spends in each stage and each field.
#include "cli/frame/command.h"

#include <stdlib.h>
#include <terrane/profile.h>

enum { SIDE = 800, HEIGHT = 160 };

static const struct command_option options[] = {
    {"box", "X,Y,Z,W,H,D", VALUE_BOX,
     .help = "what to generate (default: 800 x 160 x 800 blocks around the spawn)"},
    {0},
};

struct measured_field {
    const char *name;
    trn_field_profile cost;
};

struct timings {
    trn_box box;
    double *seconds; // by stage
    size_t stage_count;
    struct measured_field *fields; // the dearest first
    size_t field_count;
};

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

static int compare_costs(const void *first, const void *second) {
    double a = ((const struct measured_field *)first)->cost.nanoseconds;
    double b = ((const struct measured_field *)second)->cost.nanoseconds;
    return (a < b) - (a > b);
}

static bool measure(struct call *call, struct timings *timings, trn_error *error) {
    trn_world *world = call_world(call);
    if (!trn_world_profile(world, &timings->box, call_progress(call, "Timing"), timings->seconds,
                           timings->stage_count, error)) {
        return false;
    }
    for (size_t i = 0; i < timings->field_count; i++) {
        timings->fields[i].name = trn_world_describe(world)->field_names[i];
        if (!trn_world_profile_field(world, i, &timings->fields[i].cost, error)) {
            return false;
        }
    }
    qsort(timings->fields, timings->field_count, sizeof *timings->fields, compare_costs);
    return true;
}

static int print_json(struct call *call, const struct timings *timings) {
    json_t *by_stage = json_object();
    for (size_t i = 0; i < timings->stage_count; i++) {
        json_object_set_new(by_stage, trn_stage_at(i)->name,
                            json_from_float((float)timings->seconds[i]));
    }
    json_t *by_field = json_array();
    const struct measured_field *fields = timings->fields;
    for (size_t i = 0; i < timings->field_count; i++) {
        json_array_append_new(by_field,
                              json_pack("{so si so}", "name", json_from_text(fields[i].name),
                                        "noises", fields[i].cost.noises, "nanoseconds",
                                        json_from_float((float)fields[i].cost.nanoseconds)));
    }
    return call_print_json(call, json_pack("{so so so}", "box", json_from_box(timings->box),
                                           "seconds", by_stage, "fields", by_field));
}

static int print_tables(struct call *call, const struct timings *timings) {
    const double *seconds = timings->seconds;
    double total = 0;
    for (size_t i = 0; i < timings->stage_count; i++) {
        total += seconds[i];
    }
    call_print(call, "%-12s %8s %6s\n", "stage", "ms", "share");
    for (size_t i = 0; i < timings->stage_count; i++) {
        call_print(call, "%-12s %8.1f %5.0f%%  %s\n", trn_stage_at(i)->name, seconds[i] * 1e3,
                   100 * seconds[i] / total, trn_stage_at(i)->summary);
    }
    trn_box box = timings->box;
    call_print(call, "%-12s %8.1f         %.0f million blocks a second on one thread\n\n", "all",
               total * 1e3, (double)(box.width * box.height * box.depth) / total / 1e6);
    call_print(call, "%10s %6s  %s\n", "ns a value", "noises", "field, with those that it uses");
    const struct measured_field *fields = timings->fields;
    for (size_t i = 0; i < timings->field_count; i++) {
        call_print(call, "%10.1f %6d  %s\n", fields[i].cost.nanoseconds, fields[i].cost.noises,
                   fields[i].name);
    }
    return EXIT_DONE;
}

static int run(struct call *call) {
    struct timings timings = {0};
    if (!call_world(call) || !choose_box(call, &timings.box)) {
        return EXIT_FAILED;
    }
    do {
        timings.stage_count++;
    } while (trn_stage_at(timings.stage_count));
    timings.field_count = trn_world_describe(call_world(call))->field_count;
    timings.seconds = calloc(timings.stage_count, sizeof *timings.seconds);
    timings.fields = calloc(timings.field_count, sizeof *timings.fields);
    trn_error error = {TRN_OUT_OF_MEMORY, .message = "out of memory"};
    int status = timings.seconds && timings.fields && measure(call, &timings, &error)
                     ? (call_wants_json(call) ? print_json : print_tables)(call, &timings)
                     : call_fail(call, &error);
    free(timings.fields);
    free(timings.seconds);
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
