// terrane world: making, filling, describing, checking and upgrading world files.
#include "cli/frame/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

// Flushing as it goes lets the chunks leave memory, and lets a run that is stopped go on later.
static int run_settle(struct call *call) {
    enum { TICKS_PER_FLUSH = 64 };
    int status;
    trn_world_file *file = open_operand(call, TRN_ACCESS_WRITE, &status);
    if (!file) {
        return status;
    }
    trn_flow_report report = {.size = sizeof report};
    uint64_t ticks = 0, changes = 0;
    trn_error error;
    for (uint64_t tick = 1; tick == 1 || report.pending_chunks > 0; tick++) {
        if (!trn_world_flow(trn_world_file_world(file), 0, &report, &error) ||
            ((tick % TICKS_PER_FLUSH == 0 || report.pending_chunks == 0) &&
             !trn_world_file_flush(file, &error))) {
            return call_fail(call, &error);
        }
        changes += report.changed_blocks;
        ticks = report.changed_blocks > 0 ? tick : ticks;
    }
    if (call_wants_json(call)) {
        return call_print_json(
            call, json_pack("{sI sI}", "ticks", (json_int_t)ticks, "changes", (json_int_t)changes));
    }
    call_notice(call, "%s is at rest, after %" PRIu64 " change%s in %" PRIu64 " tick%s",
                call_operand(call, 0), changes, changes == 1 ? "" : "s", ticks,
                ticks == 1 ? "" : "s");
    return EXIT_DONE;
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
    json_object_set_new(record, "record_chunks", json_integer((json_int_t)info.record_chunk_count));
    json_object_set_new(record, "named_records", json_integer((json_int_t)info.named_record_count));
    json_object_set_new(record, "flowing_chunks",
                        json_integer((json_int_t)info.flowing_chunk_count));
    json_object_set_new(record, "record_bytes", json_integer((json_int_t)info.record_bytes));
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

// Ends `text` at the first `mark` that is not within a state's brackets. Returns the rest, or NULL.
static char *split_at(char *text, char mark) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '[') - (*text == ']');
        if (*text == mark && depth == 0) {
            *text = '\0';
            return text + 1;
        }
    }
    return NULL;
}

// Cuts OLD=NEW,OLD=NEW up in place. False after a message.
static bool read_mappings(struct call *call, char *text, trn_block_mapping *mappings,
                          size_t *count) {
    for (char *rest; text && *text_trim(text); text = rest) {
        rest = split_at(text, ',');
        char *to = split_at(text, '=');
        if (!to) {
            call_misuse(call, "--map takes OLD=NEW, as in --map marble=stone,torch=air, not \"%s\"",
                        text);
            return false;
        }
        mappings[(*count)++] = (trn_block_mapping){text_trim(text), text_trim(to)};
    }
    return true;
}

static int upgrade_file(struct call *call, const trn_upgrade *upgrade) {
    const char *path = call_operand(call, 0), *recipe = call_value(call, "recipe")->text;
    trn_upgrade_result result = {.size = sizeof result};
    trn_error error;
    bool is_done = trn_world_file_upgrade(path, upgrade, &result, &error);
    if (result.notice[0]) {
        call_notice(call, "%s", result.notice);
    }
    if (!is_done) {
        int status = call_fail(call, &error);
        if (result.lacks_blocks) {
            call_notice(call, "say what such a block becomes with --map OLD=NEW, or --map OLD=air");
        }
        if (result.changes_land && !upgrade->allows_new_land) {
            call_notice(call, "--allow-new-land goes ahead: your edits stay where they are, and "
                              "the land changes around them");
        }
        return status;
    }
    if (!call_wants_json(call)) {
        call_notice(call, "upgraded %s to %s; %s", path, recipe,
                    result.changes_land ? "the land has changed"
                                        : "no change to the land was found");
        return EXIT_DONE;
    }
    return call_print_json(call,
                           json_pack("{so so sb sI}", "file", json_from_text(path), "recipe",
                                     json_from_text(recipe), "land_changed", result.changes_land,
                                     "rewritten_chunks", (json_int_t)result.rewritten_chunk_count));
}

static int run_upgrade(struct call *call) {
    if (call_value(call, "world")->given || call_value(call, "seed")->given) {
        return call_misuse(call,
                           "the world is FILE and keeps its seed, so leave out --world and --seed");
    }
    if (!call_value(call, "recipe")->given) {
        return call_misuse(call, "name the new recipe with --recipe");
    }
    trn_world_options options = call_world_options(call);
    struct name_hint hint;
    if (options.preset && !preset_named(options.preset, &hint)) {
        return call_fail_on_preset(call, options.preset);
    }
    const struct value *map = call_value(call, "map");
    char *text = strdup(map->given ? map->text : "");
    trn_block_mapping *mappings = text ? calloc(strlen(text) + 1, sizeof *mappings) : NULL;
    trn_upgrade upgrade = {.size = sizeof upgrade,
                           .options = &options,
                           .mappings = mappings,
                           .allows_new_land = call_value(call, "allow-new-land")->given,
                           .progress = call_progress(call, "Upgrading")};
    int status = !mappings ? call_fail_with(call, "out of memory")
                 : read_mappings(call, text, mappings, &upgrade.mapping_count)
                     ? upgrade_file(call, &upgrade)
                     : EXIT_USAGE;
    free(mappings);
    free(text);
    return status;
}

static const struct command_option upgrade_options[] = {
    {"map", "OLD=NEW,...", VALUE_TEXT, "what blocks of the old recipe become"},
    {"allow-new-land", NULL, VALUE_NONE, "go ahead though the land changes around the edits"},
    {0},
};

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
        .name = "world settle",
        .operands = "FILE",
        .summary = "let the liquids that edits have disturbed run to rest",
        .details = "It saves as it goes, so a run that is stopped can be taken up again.",
        .example = "home.terrane",
        .takes_world = true,
        .run = run_settle,
    },
    {
        .name = "world info",
        .operands = "FILE",
        .summary = "describe a world file: its recipe, seed, edits, records and player",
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
    {
        .name = "world upgrade",
        .operands = "FILE",
        .summary = "move a world file to a new recipe, with its edits",
        .details =
            "Blocks are matched by name and state, and parameters keep their values unless "
            "--set gives others. It is all or nothing. It refuses if an edited block has no "
            "counterpart, or if the land changes in an edited chunk or in a sample of the rest.",
        .example = "home.terrane --recipe game.yaml --map marble=stone",
        .options = upgrade_options,
        .takes_world = true,
        .run = run_upgrade,
    },
    {0},
};
