// terrane world: making, filling, describing and checking world files.
#include "cli/frame/command.h"

#include <inttypes.h>

// NULL after a message, with the exit status in `status`.
static trn_world_file *open_operand(struct call *call, trn_file_access access, int *status) {
    if (call_value(call, "world")->given) {
        *status = call_misuse(call, "the world is FILE here, so leave out --world");
        return NULL;
    }
    *status = EXIT_FAILED;
    return call_open_world_file(call, call_operand(call, 0), access);
}

static json_t *describe_sources(const char *path, const trn_world *world) {
    const trn_world_info *info = trn_world_describe(world);
    json_t *files = json_array();
    for (size_t i = 0; i < info->file_count; i++) {
        json_array_append_new(files, json_from_text(info->files[i].name));
    }
    return json_pack("{so so so so so}", "file", json_from_text(path), "recipe",
                     json_from_text(info->recipe.name), "seed", json_from_seed(info->seed),
                     "params", json_from_parameters(world), "files", files);
}

static int run_new(struct call *call) {
    trn_world *world = call_world(call);
    if (!world) {
        return EXIT_FAILED;
    }
    const char *path = call_operand(call, 0);
    trn_error error;
    if (!trn_world_file_create(path, world, &error)) {
        return call_fail(call, &error);
    }
    json_t *record = describe_sources(path, world);
    if (call_wants_json(call)) {
        return call_print_json(call, record);
    }
    call_notice(call, "made %s from %s with seed %s", path, trn_world_describe(world)->recipe.name,
                json_string_value(json_object_get(record, "seed")));
    json_decref(record);
    return EXIT_DONE;
}

static int run_fill(struct call *call) {
    int status;
    trn_world_file *file = open_operand(call, TRN_ACCESS_WRITE, &status);
    if (!file) {
        return status;
    }
    trn_world *world = trn_world_file_world(file);
    trn_box box = call_value(call, "box")->box;
    trn_progress progress = call_progress(call, "Filling");
    trn_block block;
    trn_error error;
    if (!trn_world_block_named(world, call_operand(call, 1), &block, &error) ||
        !trn_world_fill(world, &box, block, &progress, &error) ||
        !trn_world_file_flush(file, &error)) {
        return call_fail(call, &error);
    }
    if (!call_wants_json(call)) {
        return EXIT_DONE;
    }
    return call_print_json(call, json_pack("{so so sI}", "box", json_from_box(box), "block",
                                           json_from_text(call_operand(call, 1)), "blocks",
                                           (json_int_t)(box.width * box.height * box.depth)));
}

static json_t *describe_player(trn_world_file *file) {
    trn_player player = {.size = sizeof player};
    if (!trn_world_file_player(file, &player)) {
        return json_null();
    }
    return json_pack("{sf sf sf sf sf sb}", "x", player.feet.x, "y", player.feet.y, "z",
                     player.feet.z, "yaw", player.yaw, "pitch", player.pitch, "flying",
                     player.is_flying);
}

static int run_info(struct call *call) {
    int status;
    trn_world_file *file = open_operand(call, TRN_ACCESS_READ, &status);
    if (!file) {
        return status;
    }
    trn_world_file_info info = {.size = sizeof info};
    trn_error error;
    if (!trn_world_file_describe(file, &info, &error)) {
        return call_fail(call, &error);
    }
    json_t *record = describe_sources(call_operand(call, 0), trn_world_file_world(file));
    json_object_set_new(record, "format_version", json_integer(info.format_version));
    json_object_set_new(record, "chunks", json_integer((json_int_t)info.chunk_count));
    json_object_set_new(record, "chunk_bytes", json_integer((json_int_t)info.chunk_bytes));
    json_object_set_new(record, "bounds",
                        info.chunk_count ? json_from_box(info.bounds) : json_null());
    json_object_set_new(record, "player", describe_player(file));
    return call_print_record(call, record);
}

struct faults {
    struct call *call;
    json_t *list;
};

static json_t *describe_fault(const trn_position *chunk, const char *message) {
    json_t *place = chunk ? json_from_position(*chunk) : json_null();
    return json_pack("{so so}", "chunk", place, "message", json_from_text(message));
}

static void note_fault(void *context, const trn_position *chunk, const char *message) {
    struct faults *faults = context;
    call_fail_with(faults->call, "%s", message);
    json_array_append_new(faults->list, describe_fault(chunk, message));
}

static int run_check(struct call *call) {
    int status;
    trn_world_file *file = open_operand(call, TRN_ACCESS_READ, &status);
    if (!file) {
        return status;
    }
    struct faults faults = {call, json_array()};
    trn_world_file_info info = {.size = sizeof info};
    trn_error error;
    bool is_sound = trn_world_file_check(file, note_fault, &faults, &error) &&
                    trn_world_file_describe(file, &info, &error);
    if (!is_sound && json_array_size(faults.list) == 0) {
        json_array_append_new(faults.list, describe_fault(NULL, error.message));
    }
    status = EXIT_DONE;
    if (call_wants_json(call)) {
        status =
            call_print_json(call, json_pack("{sb sO}", "valid", is_sound, "faults", faults.list));
    } else if (is_sound) {
        call_print(call, "%s: ok, with %" PRIu64 " edited chunk%s\n", call_operand(call, 0),
                   info.chunk_count, info.chunk_count == 1 ? "" : "s");
    }
    json_decref(faults.list);
    return is_sound ? status : call_fail(call, &error);
}

static const struct command_option fill_options[] = {OPTION_BOX, {0}};

const struct command world_commands[] = {
    {
        .name = "world new",
        .operands = "FILE",
        .summary = "make a world file from a recipe and a seed",
        .details = "The file carries the recipe and the files that it names. An existing file is "
                   "never overwritten. With --world, it takes that world's recipe and seed, but "
                   "not its edits.",
        .example = "home.terrane --recipe earth --seed 7",
        .takes_world = true,
        .run = run_new,
    },
    {
        .name = "world fill",
        .operands = "FILE BLOCK",
        .summary = "fill a box of a world file with one kind of block",
        .details =
            "A fill is all or nothing, and an exit status of 0 means that it is on the disk.",
        .example = "home.terrane --box -8,100,-8,16,1,16 stone",
        .options = fill_options,
        .takes_world = true,
        .cache_bytes = 64 << 20, // a fill passes over each place once
        .run = run_fill,
    },
    {
        .name = "world info",
        .operands = "FILE",
        .summary = "describe a world file: its recipe, seed, edits and player",
        .example = "home.terrane --json",
        .takes_world = true,
        .run = run_info,
    },
    {
        .name = "world check",
        .operands = "FILE",
        .summary = "read the whole of a world file and report any damage",
        .example = "home.terrane",
        .takes_world = true,
        .run = run_check,
    },
    {0},
};
