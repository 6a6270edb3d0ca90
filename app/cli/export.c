// terrane export: a box of the world, in another program's format.
#include "cli/exports/shard.h"
#include "cli/frame/command.h"

#include <stdio.h>
#include <string.h>
#include <terrane/export.h>

// What the help says of a format: its extensions, its summary and the options that it takes.
static bool format_at(int index, struct option_word *choice) {
    const trn_format_info *format = trn_format_describe((trn_format)index);
    if (!format) {
        return false;
    }
    choice->word = format->name;
    char *text = choice->meaning;
    size_t room = sizeof choice->meaning;
    snprintf(text, room, "%s%s%s", format->summary, format->alias ? ", also named ." : "",
             format->alias ? format->alias : "");
    for (int i = 0; format->options[i]; i++) {
        size_t used = strlen(text);
        snprintf(text + used, room - used, "%s %s", i == 0 ? "; takes" : "", format->options[i]);
    }
    return true;
}

static const struct command_option options[] = {
    OPTION_BOX,
    OPTION_OUTPUT("FILE", "what to write; its extension picks the format"),
    {"format", "NAME", VALUE_CHOICE, "write this format whatever the extension",
     .choice_at = format_at},
    {"step", "BLOCKS", VALUE_INTEGERS,
     "between a heightmap's pixels; above 1, a .glb is a coarse, smooth mesh", .fallback = "1",
     .least = 1, .most = 65536},
    {"approximate", .help = "with --step, estimate the ground, which is far quicker; above 16 a "
                            "height may be off by tens of blocks"},
    {"for", "unreal|unity|godot", VALUE_CHOICE,
     .help = "grow a heightmap to a size that this engine takes, and add weight and water maps"},
    {"range", "LOW,HIGH", VALUE_RANGE,
     "the heights that a heightmap's 0 and 65535 stand for (default: the box's bottom and top, "
     "widened if the ground passes them)",
     .least = -1e6, .most = 1e6},
    {"weights", "none|ground|biome", VALUE_CHOICE,
     .help = "add to a heightmap an 8-bit weight map for each kind of ground, or each biome"},
    {"layers", "N", VALUE_INTEGERS, "the most weight maps", .fallback = "8", .least = 1,
     .most = TRN_WEIGHT_LAYER_LIMIT},
    {"water", .help = "add to a heightmap a map of the water's surface"},
    {"no-plants", .help = "leave plants out"},
    {"schem-version", "2|3", VALUE_CHOICE, "of the Sponge schematic format", .fallback = "2"},
    {"minecraft-height", "BLOCKS", VALUE_INTEGERS,
     "of the world that a .schem must fit, where a data pack makes it taller", .fallback = "384",
     .least = 384, .most = 4064},
    {"tile", "SIZE", VALUE_INTEGERS,
     "split the job into files of this many pixels or blocks a side; run it again to resume",
     .least = 16, .most = 65536},
    {"shard", "I/N", VALUE_TEXT,
     .help =
         "write only every Nth tile, from the Ith, counting from 0; auto takes I and N from MPI "
         "or Slurm"},
    {"check", .help = "write nothing, and fail unless every tile of the job is whole"},
    {"overwrite", .help = "replace a world file, a Luanti export's map, or another job's tiles"},
    {0},
};

static bool choose_format(struct call *call, trn_export_options *export) {
    const struct value *chosen = call_value(call, "format");
    if (chosen->given) {
        export->format = (trn_format)chosen->choice;
        return true;
    }
    const char *dot = strrchr(export->path, '.');
    char known[256] = "";
    const trn_format_info *format;
    for (export->format = 0; (format = trn_format_describe(export->format)); export->format++) {
        if (dot && (strcasecmp(dot + 1, format->name) == 0 ||
                    (format->alias && strcasecmp(dot + 1, format->alias) == 0))) {
            return true;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, ".%s, ", format->name);
    }
    call_misuse(call, "the extension of \"%s\" names no format; use %sor --format", export->path,
                known);
    return false;
}

static void pass_notice(void *call, const char *message) {
    call_notice(call, "%s", message);
}

static bool read_options(struct call *call, trn_export_options *export) {
    const struct value *engine = call_value(call, "for"), *weights = call_value(call, "weights");
    const struct value *range = call_value(call, "range");
    bool wants_weights = engine->given || call_value(call, "layers")->given;
    *export = (trn_export_options){
        .size = sizeof *export,
        .box = call_value(call, "box")->box,
        .path = call_value(call, "output")->text,
        .overwrite = call_value(call, "overwrite")->given,
        .step = (int32_t)call_value(call, "step")->integers[0],
        .no_plants = call_value(call, "no-plants")->given,
        .schematic_version = 2 + call_value(call, "schem-version")->choice,
        .minecraft_height = call_value(call, "minecraft-height")->integers[0],
        .engine = engine->given ? (trn_engine)(TRN_ENGINE_UNREAL + engine->choice) : TRN_ENGINE_ANY,
        .low = range->numbers[0],
        .high = range->numbers[1],
        .weights =
            !weights->given && wants_weights ? TRN_WEIGHTS_GROUND : (trn_weights)weights->choice,
        .layer_limit = (int32_t)call_value(call, "layers")->integers[0],
        .add_water_map = engine->given || call_value(call, "water")->given,
        .tile_size = (int32_t)call_value(call, "tile")->integers[0],
        .check_only = call_value(call, "check")->given,
        .notice = pass_notice,
        .notice_context = call,
        .approximate = call_value(call, "approximate")->given,
    };
    return choose_format(call, export) && shard_read(call, export);
}

static int print_result(struct call *call, const trn_export_options *export,
                        const trn_export_result *result) {
    if (export->check_only) {
        call_notice(call, "all %d tiles are whole", result->tile_count);
    } else if (result->tiles_kept > 0) {
        call_notice(call, "tiles: %d written, %d there already", result->tiles_written,
                    result->tiles_kept);
    }
    if (!call_wants_json(call)) {
        if (export->engine != TRN_ENGINE_ANY && !export->check_only) {
            call_notice(call, "%s.json names the files, and has the scale and the place to type in",
                        export->path);
        }
        return EXIT_DONE;
    }
    return call_print_json(
        call, json_pack("{so so so si si si}", "file", json_from_text(export->path), "seed",
                        json_from_seed(trn_world_describe(call_world(call))->seed), "box",
                        json_from_box(result->box), "tiles", result->tile_count, "tiles_written",
                        result->tiles_written, "tiles_kept", result->tiles_kept));
}

static int run(struct call *call) {
    trn_export_options export;
    if (!read_options(call, &export)) {
        return EXIT_USAGE;
    }
    trn_world *world = call_world(call);
    if (!world) {
        return EXIT_FAILED;
    }
    trn_error error;
    export.world_file = call_world_file(call);
    export.progress = call_progress(call, "Exporting");
    trn_export_result result = {.size = sizeof result};
    if (!trn_export(world, &export, &result, &error)) {
        return error.status == TRN_BAD_ARGUMENT ? call_misuse(call, "%s", error.message)
                                                : call_fail(call, &error);
    }
    return print_result(call, &export, &result);
}

const struct command export_commands[] = {
    {
        .name = "export",
        .summary = "write a box of the world for another program",
        .example = "--box -500,-64,-500,1009,512,1009 --for unreal -o land.png",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
