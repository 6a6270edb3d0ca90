// terrane sheet: many labelled maps in one picture, over seeds or over a parameter's values.
#include "cli/frame/command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/map.h>
#include <terrane/output.h>

enum { MAP_LIMIT = 1024, PIXEL_LIMIT = 1 << 26, GAP = 4, LINE_HEIGHT = 14 };

static const trn_color paper = {30, 33, 39, 255};
static const trn_color ink = {232, 234, 238, 255};

static const struct command_option options[] = {
    {"seeds", "A..B", VALUE_INTEGERS, .help = "a map for each of these seeds"},
    {"sweep", "PARAM=A..B:STEP", VALUE_TEXT,
     .help = "a map for each of a parameter's values; with --seeds, a row for each seed"},
    {"against", "PARAM=A..B:STEP", VALUE_TEXT,
     .help = "with --sweep, a row for each value of a second parameter"},
    {"center", "X,Z", VALUE_INTEGERS, "the block in the middle of each map", .fallback = "0,0",
     WITHIN_THE_WORLD},
    {"size", "WxH", VALUE_INTEGERS, "of each map, in pixels", .fallback = "200x200", .least = 16,
     .most = 4096},
    {"scale", "BLOCKS_PER_PIXEL", VALUE_NUMBERS, "may be a fraction", .fallback = "16",
     .least = TRN_MAP_FINEST_SCALE, .most = TRN_MAP_COARSEST_SCALE},
    {"layer", "L", VALUE_TEXT, .help = "as for map"},
    {"range", "LOW,HIGH", VALUE_RANGE,
     "one colour scale for heights and fields (default: each map's own)", .least = -1e30,
     .most = 1e30},
    {"columns", "N", VALUE_INTEGERS, "maps in a row, when only one thing varies", .least = 1,
     .most = MAP_LIMIT},
    OPTION_PNG_OUTPUT,
    {0},
};

// ---- What varies from map to map.

// The seed, or a parameter.
struct axis {
    char parameter[128]; // empty for seeds
    int64_t first_seed;
    double first, step;
    int count;
};

struct sheet_axes {
    struct axis items[2]; // the first varies the fastest
    int count;
};

// Reads the number before `end`, and moves past both.
static bool read_number_until(const char **text, const char *end, double *number) {
    const char *stop = *end ? strstr(*text, end) : *text + strlen(*text);
    if (!stop || !number_from_text(*text, (size_t)(stop - *text), number)) {
        return false;
    }
    *text = stop + strlen(end);
    return true;
}

static bool is_set_already(const struct call *call, const struct sheet_axes *axes,
                           const char *name) {
    trn_world_options world = call_world_options(call);
    for (size_t i = 0; i < world.setting_count; i++) {
        if (strcmp(world.settings[i].name, name) == 0) {
            return true;
        }
    }
    return axes->count == 2 && strcmp(axes->items[0].parameter, name) == 0;
}

static int add_sweep(struct call *call, const char *option, struct sheet_axes *axes) {
    const char *text = call_value(call, option)->text;
    struct axis *axis = &axes->items[axes->count++];
    size_t name_length = strcspn(text, "=");
    const char *rest = text + name_length + (text[name_length] == '=');
    double last;
    if (name_length == 0 || !read_number_until(&rest, "..", &axis->first) ||
        !read_number_until(&rest, ":", &last) || !read_number_until(&rest, "", &axis->step) ||
        axis->step == 0) {
        return call_misuse(call,
                           "--%s needs PARAM=A..B:STEP, such as lacunarity=0..2.5:0.1, not \"%s\"",
                           option, text);
    }
    char name[sizeof axis->parameter];
    snprintf(name, sizeof name, "%.*s", (int)name_length, text);
    snprintf(axis->parameter, sizeof axis->parameter, "%s", text_trim(name));
    if (is_set_already(call, axes, axis->parameter)) {
        return call_misuse(call, "--%s varies %s, so no other option may set it", option,
                           axis->parameter);
    }
    axis->step = copysign(axis->step, last - axis->first);
    // The slack keeps B in, though a step such as 0.1 is not exact.
    axis->count = (int)fmin((last - axis->first) / axis->step + 1e-6, MAP_LIMIT) + 1;
    return EXIT_DONE;
}

static int add_seeds(struct call *call, struct sheet_axes *axes) {
    const int64_t *seeds = call_value(call, "seeds")->integers;
    if (seeds[0] > seeds[1]) {
        return call_misuse(call, "--seeds needs the lower seed first");
    }
    uint64_t span = (uint64_t)seeds[1] - (uint64_t)seeds[0];
    axes->items[axes->count++] = (struct axis){
        .first_seed = seeds[0], .count = (span < MAP_LIMIT ? (int)span : MAP_LIMIT) + 1};
    return EXIT_DONE;
}

// Returns an exit status.
static int read_axes(struct call *call, struct sheet_axes *axes) {
    bool seeds = call_value(call, "seeds")->given;
    bool sweep = call_value(call, "sweep")->given;
    bool against = call_value(call, "against")->given;
    if (against ? !sweep || seeds : !sweep && !seeds) {
        return call_misuse(call, "give --seeds, --sweep, both, or --sweep with --against");
    }
    if (seeds && call_value(call, "seed")->given) {
        return call_misuse(call, "give --seed or --seeds, not both");
    }
    if (sweep && (seeds || against) && call_value(call, "columns")->given) {
        return call_misuse(call,
                           "there is a column for each value of --sweep; leave out --columns");
    }
    if (call_value(call, "world")->given) {
        return call_misuse(call, "a world file is one world; use --recipe in place of --world");
    }
    int status = sweep ? add_sweep(call, "sweep", axes) : EXIT_DONE;
    if (status == EXIT_DONE && (against || seeds)) {
        status = against ? add_sweep(call, "against", axes) : add_seeds(call, axes);
    }
    return status;
}

// ---- The picture.

struct sheet {
    struct sheet_axes axes;
    int map_count, columns;
    int cell_width, cell_height;
    trn_map_options map;
    trn_color *map_pixels;
    trn_setting *settings; // room for the caller's and one for each axis
    trn_picture picture;
};

static int lay_out(struct call *call, struct sheet *sheet) {
    const int64_t *size = call_value(call, "size")->integers;
    sheet->map = (trn_map_options){
        .size = sizeof sheet->map,
        .center = {call_value(call, "center")->integers[0], 0,
                   call_value(call, "center")->integers[1]},
        .width = (int32_t)size[0],
        .height = (int32_t)size[1],
        .blocks_per_pixel = call_value(call, "scale")->numbers[0],
        .layer = call_value(call, "layer")->text,
        .low = call_value(call, "range")->numbers[0],
        .high = call_value(call, "range")->numbers[1],
        .no_legend = true,
    };
    sheet->map_count = sheet->columns = sheet->axes.items[0].count;
    if (sheet->axes.count == 2) {
        sheet->map_count *= sheet->axes.items[1].count;
    } else if (call_value(call, "columns")->given) {
        sheet->columns = (int)call_value(call, "columns")->integers[0];
    } else if (sheet->map_count > 5) {
        sheet->columns = (int)lround(sqrt(1.6 * sheet->map_count));
    }
    // read_axes succeeds only with an axis, but the analyser cannot see that call_misuse fails.
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero)
    int rows = (sheet->map_count + sheet->columns - 1) / sheet->columns;
    sheet->cell_width = sheet->map.width + GAP;
    sheet->cell_height = sheet->map.height + sheet->axes.count * LINE_HEIGHT + 2 * GAP;
    sheet->picture.width = sheet->columns * sheet->cell_width + GAP;
    sheet->picture.height = rows * sheet->cell_height + GAP;
    if (sheet->map_count > MAP_LIMIT ||
        (int64_t)sheet->picture.width * sheet->picture.height > PIXEL_LIMIT) {
        return call_fail_with(call, "a sheet is limited to %d maps and %d pixels", MAP_LIMIT,
                              PIXEL_LIMIT);
    }
    return EXIT_DONE;
}

// Makes the world for one map, and writes a line about it for each axis.
static trn_world *create_world(struct call *call, const struct sheet *sheet, int index,
                               char labels[2][160], trn_error *error) {
    trn_world_options world = call_world_options(call);
    for (size_t i = 0; i < world.setting_count; i++) {
        sheet->settings[i] = world.settings[i];
    }
    world.settings = sheet->settings;
    for (int i = 0; i < sheet->axes.count; i++) {
        const struct axis *axis = &sheet->axes.items[i];
        int place = i == 0 ? index % axis->count : index / sheet->axes.items[0].count;
        if (axis->parameter[0]) {
            double value = axis->first + place * axis->step;
            value = fabs(value) < 1e-9 * fabs(axis->step) ? 0 : value;
            sheet->settings[world.setting_count++] = (trn_setting){axis->parameter, value};
            snprintf(labels[i], sizeof labels[i], "%s = %.6g", axis->parameter, value);
        } else {
            world.seed = (uint64_t)(axis->first_seed + place);
            snprintf(labels[i], sizeof labels[i], "seed %" PRId64, (int64_t)world.seed);
        }
    }
    return trn_world_create(&world, error);
}

static bool draw_cell(struct call *call, const struct sheet *sheet, int index, trn_error *error) {
    char labels[2][160];
    trn_world *world = create_world(call, sheet, index, labels, error);
    const char *path = call_value(call, "output")->text;
    bool drawn = world && trn_output_check(path, world, error) &&
                 trn_map_draw(world, &sheet->map, sheet->map_pixels, error);
    bool was_dud = world && trn_world_describe(world)->used_seed != trn_world_describe(world)->seed;
    trn_world_destroy(world);
    if (!drawn) {
        return false;
    }
    const trn_picture *picture = &sheet->picture;
    int left = GAP + index % sheet->columns * sheet->cell_width;
    int top = GAP + index / sheet->columns * sheet->cell_height;
    for (int y = 0; y < sheet->map.height; y++) {
        memcpy(picture->pixels + (size_t)(top + y) * picture->width + left,
               sheet->map_pixels + (size_t)y * sheet->map.width,
               sheet->map.width * sizeof(trn_color));
    }
    for (int i = 0; i < sheet->axes.count; i++) {
        trn_picture_text(picture, left, top + sheet->map.height + GAP / 2 + i * LINE_HEIGHT,
                         LINE_HEIGHT, ink, labels[i]);
    }
    if (was_dud) {
        trn_picture_text(picture, left + GAP, top + GAP, LINE_HEIGHT, ink, "dud, retried");
    }
    return true;
}

static int draw_sheet(struct call *call, const struct sheet *sheet, const char *path) {
    for (size_t i = 0; i < (size_t)sheet->picture.width * sheet->picture.height; i++) {
        sheet->picture.pixels[i] = paper;
    }
    trn_progress progress = call_progress(call, "Drawing");
    trn_error error;
    for (int i = 0; i < sheet->map_count; i++) {
        if (!progress_report(progress, (double)i / sheet->map_count, &error) ||
            !draw_cell(call, sheet, i, &error)) {
            return call_fail(call, &error);
        }
    }
    if (!trn_picture_save(path, &sheet->picture, NULL, &error)) {
        return call_fail(call, &error);
    }
    if (!call_wants_json(call)) {
        return EXIT_DONE;
    }
    return call_print_json(call, json_pack("{so si si s[ii]}", "file", json_from_text(path), "maps",
                                           sheet->map_count, "columns", sheet->columns, "size",
                                           sheet->picture.width, sheet->picture.height));
}

static int run(struct call *call) {
    struct sheet sheet = {0};
    const char *path = call_png_path(call);
    int status = path && call_check_map_range(call) ? read_axes(call, &sheet.axes) : EXIT_USAGE;
    if (status != EXIT_DONE || (status = lay_out(call, &sheet)) != EXIT_DONE) {
        return status;
    }
    sheet.settings = calloc(call_world_options(call).setting_count + 2, sizeof(trn_setting));
    sheet.map_pixels = calloc((size_t)sheet.map.width * sheet.map.height, sizeof(trn_color));
    sheet.picture.pixels =
        calloc((size_t)sheet.picture.width * sheet.picture.height, sizeof(trn_color));
    status = sheet.settings && sheet.map_pixels && sheet.picture.pixels
                 ? draw_sheet(call, &sheet, path)
                 : call_fail_with(call, "out of memory");
    free(sheet.settings);
    free(sheet.map_pixels);
    free(sheet.picture.pixels);
    return status;
}

const struct command sheet_commands[] = {
    {
        .name = "sheet",
        .summary = "draw many labelled maps in one picture, over seeds or parameters",
        .example = "--recipe island --sweep lacunarity=0..2.5:0.1 -o sheet.png",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
