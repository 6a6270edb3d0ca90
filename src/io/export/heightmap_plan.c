// Plans a heightmap: a size that its engine takes, one range of heights, the weight layers, and the
// scales that the engine's user must type in.
#include "io/export/heightmap.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PIXEL_LIMIT = 65536, SURVEY_SAMPLES = 256, RANGE_UNIT = 16 };

struct engine {
    const char *name;
    int sizes[9]; // rising, and ended by 0
    int usual_tile;
    bool is_square, needs_raw;
    bool tiles_adjoin; // they do not share their edge rows
};

static const struct engine engines[] = {
    [TRN_ENGINE_UNREAL] = {"Unreal", {127, 253, 505, 1009, 2017, 4033, 8129}, .usual_tile = 2017},
    [TRN_ENGINE_UNITY] = {"Unity",
                          {33, 65, 129, 257, 513, 1025, 2049, 4097},
                          .usual_tile = 2049,
                          .is_square = true,
                          .needs_raw = true},
    [TRN_ENGINE_GODOT] = {"Godot's Terrain3D",
                          {64, 128, 256, 512, 1024, 2048, 4096, 8192},
                          .usual_tile = 2048,
                          .needs_raw = true,
                          .tiles_adjoin = true},
};

// The smallest of an engine's sizes that holds so many pixels, or 0.
static int size_for(const struct engine *engine, int64_t pixels) {
    const int *size = engine->sizes;
    while (*size && *size < pixels) {
        size++;
    }
    return *size;
}

static bool fit_engine(struct export *export, int64_t pixels[2]) {
    trn_export_options *options = &export->options;
    const struct engine *engine = &engines[options->engine];
    if (engine->needs_raw && options->format != TRN_FORMAT_R16) {
        return error_set(export->error, TRN_BAD_ARGUMENT,
                         "%s reads 16-bit heights only from raw files; write an .r16",
                         engine->name);
    }
    int whole = size_for(engine, max_int64(pixels[0], pixels[1]));
    if (options->tile_size || !whole) {
        int tile = options->tile_size ? size_for(engine, options->tile_size) : 0;
        tile = tile ? tile : engine->usual_tile;
        if (tile != options->tile_size) {
            export_notice(export, "%s gets tiles of %d pixels a side", engine->name, tile);
        }
        options->tile_size = tile;
    }
    for (int i = 0; i < 2; i++) {
        int tile = options->tile_size, stride = tile - !engine->tiles_adjoin;
        if (tile) {
            pixels[i] = tile + (max_int64(pixels[i] - tile, 0) + stride - 1) / stride * stride;
        } else {
            pixels[i] = engine->is_square ? whole : size_for(engine, pixels[i]);
        }
    }
    return true;
}

static bool plan_size(struct export *export) {
    trn_export_options *options = &export->options;
    int64_t step = options->step;
    int64_t asked[] = {pixels_along(options->box.width, options->step),
                       pixels_along(options->box.depth, options->step)};
    int64_t pixels[] = {asked[0], asked[1]};
    if (options->engine != TRN_ENGINE_ANY && !fit_engine(export, pixels)) {
        return false;
    }
    if (pixels[0] != asked[0] || pixels[1] != asked[1]) {
        export_notice(export, "the heightmap grows to %" PRId64 " x %" PRId64 " pixels to suit %s",
                      pixels[0], pixels[1], engines[options->engine].name);
    }
    options->box.width = (pixels[0] - 1) * step + 1;
    options->box.depth = (pixels[1] - 1) * step + 1;
    if (options->tile_size) {
        export->tile_span = (options->tile_size - 1) * step + 1;
        export->tile_stride = (options->tile_size - !engines[options->engine].tiles_adjoin) * step;
    }
    trn_box largest = export_largest_box(export);
    if (pixels_along(max_int64(largest.width, largest.depth), options->step) > PIXEL_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the limit for one heightmap is %d pixels a side; use --tile or --step",
                         PIXEL_LIMIT);
    }
    return trn_box_check(&options->box, export->error) &&
           export_describe(export, "pixels",
                           json_pack("[II]", (json_int_t)pixels[0], (json_int_t)pixels[1])) &&
           export_describe(export, "blocks_per_pixel", json_integer(step));
}

// A coarse look at the whole job.
struct survey {
    const trn_column *columns;
    int count;
    int64_t step;
};

static bool take_survey(struct export *export, struct survey *survey) {
    trn_box box = export->options.box;
    int64_t step = export->options.step;
    step *= pixels_along(pixels_along(max_int64(box.width, box.depth), (int)step), SURVEY_SAMPLES);
    if (step > INT32_MAX) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the limit for a heightmap job is 2^38 blocks a side");
    }
    trn_grid grid = {box.x,
                     0,
                     box.z,
                     (int32_t)pixels_along(box.width, (int)step),
                     1,
                     (int32_t)pixels_along(box.depth, (int)step),
                     (int32_t)step};
    *survey =
        (struct survey){export_read_columns(export, grid, NULL), grid.width * grid.depth, step};
    return survey->columns;
}

static void widen_range(struct export *export, struct height_plan *plan,
                        const struct survey *survey) {
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < survey->count; i++) {
        const trn_column *column = &survey->columns[i];
        bool has_water = export->options.add_water_map && column->has_water;
        lowest = fmin(lowest, column->height);
        highest = fmax(highest, has_water ? column->water_level : (double)column->height);
    }
    if (lowest >= plan->low && highest <= plan->high) {
        return;
    }
    // Peaks and pits lie between the survey's samples.
    double spare = survey->step > export->options.step ? (highest - lowest) / 8 + RANGE_UNIT : 0;
    plan->low = fmin(plan->low, floor((lowest - spare) / RANGE_UNIT) * RANGE_UNIT);
    plan->high = fmax(plan->high, ceil((highest + spare) / RANGE_UNIT) * RANGE_UNIT);
    export_notice(export,
                  "the ground passes the box's top or bottom, so heights run from %.0f to %.0f; "
                  "--range fixes them",
                  plan->low, plan->high);
}

// A ground block or a biome.
struct kind {
    int id, count;
    const char *name;
    trn_color color;
};

static int compare_kinds(const void *first, const void *second) {
    const struct kind *a = first, *b = second;
    return a->count != b->count ? b->count - a->count : a->id - b->id;
}

// Names the layer's file. A name in a recipe may hold anything, and a file's may not.
static bool add_layer(struct export *export, const struct kind *kind, json_t *layers) {
    enum { NAME_BYTES = 96 };
    char *ending = EXPORT_NEW(export, char, NAME_BYTES);
    if (!ending) {
        return false;
    }
    int start = snprintf(ending, NAME_BYTES, ".weight%d-", export->side_file_count);
    int length = snprintf(ending + start, NAME_BYTES - start, "%.60s.png", kind->name);
    for (char *at = ending + start; at < ending + start + length - 4; at++) {
        *at = (*at & 0x80) == 0 && isalnum((unsigned char)*at) ? *at : '_';
    }
    export->side_files[export->side_file_count++] = ending;
    json_t *layer = json_pack(
        "{ss ss so}", "name", kind->name, "file_ending", ending, "color",
        json_sprintf("#%02x%02x%02x", kind->color.red, kind->color.green, kind->color.blue));
    return json_array_append_new(layers, layer) == 0 || error_out_of_memory(export->error);
}

// The commonest kinds get a layer each, and every other joins the one nearest in colour.
static bool plan_layers(struct export *export, struct height_plan *plan,
                        const struct survey *survey) {
    const trn_world_info *info = trn_world_describe(export->world);
    bool by_biome = export->options.weights == TRN_WEIGHTS_BIOME;
    int count = (int)(by_biome ? info->biome_count : info->block_count);
    const trn_color *block_colors = export_block_colors(export);
    struct kind *kinds = EXPORT_NEW(export, struct kind, count);
    plan->layer_of = EXPORT_NEW(export, uint8_t, count);
    if (!block_colors || !kinds || !plan->layer_of) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        const trn_biome_info *biome = by_biome ? trn_world_biome_info(export->world, i) : NULL;
        kinds[i] =
            biome ? (struct kind){i, 0, biome->name, biome->color}
                  : (struct kind){i, 0, trn_world_block_info(export->world, (trn_block)i)->name,
                                  block_colors[i]};
    }
    for (int i = 0; i < survey->count; i++) {
        kinds[weight_kind(export, &survey->columns[i])].count++;
    }
    qsort(kinds, (size_t)count, sizeof *kinds, compare_kinds);
    json_t *layers = json_array();
    bool named = export_describe(export, "weights", layers);
    for (int i = 0; named && i < count; i++) {
        int layer = 0;
        if (i < export->options.layer_limit && kinds[i].count > 0) {
            layer = plan->layer_count++;
            named = add_layer(export, &kinds[i], layers);
        }
        for (int other = 0; other < plan->layer_count; other++) {
            if (color_distance(kinds[i].color, kinds[other].color) <
                color_distance(kinds[i].color, kinds[layer].color)) {
                layer = other;
            }
        }
        plan->layer_of[kinds[i].id] = (uint8_t)layer;
    }
    return named;
}

// Each engine turns a pixel's value into a height in its own way. These numbers make all of them
// arrive at low + value / 65535 * (high - low), and put the first tile where it is in the world.
static bool describe_scales(struct export *export, const struct height_plan *plan) {
    trn_box file = export_largest_box(export);
    double x = (double)file.x, z = (double)file.z, depth = (double)file.depth - 1;
    double step = export->options.step, unit = (plan->high - plan->low) / UINT16_MAX;
    const trn_world_info *info = trn_world_describe(export->world);
    bool for_unity = export->options.engine == TRN_ENGINE_UNITY;
    return export_describe(export, "range", json_pack("[ff]", plan->low, plan->high)) &&
           export_describe(export, "sea_level",
                           info->has_sea ? json_integer(info->sea_level) : json_null()) &&
           export_describe(export, "first_row",
                           json_string(for_unity ? "greatest z" : "least z")) &&
           export_describe(export, "unreal",
                           json_pack("{s[fff] s[fff]}", "scale", 100 * step, 100 * step,
                                     unit * 128 * 100, "location", 100 * x, 100 * z,
                                     (plan->low + unit * 32768) * 100)) &&
           export_describe(export, "unity",
                           json_pack("{s[fff] s[fff] sb}", "terrain_size", (double)file.width - 1,
                                     unit * 65536, depth, "position", x, plan->low, -z - depth,
                                     "flip_vertically", !for_unity)) &&
           export_describe(export, "godot",
                           json_pack("{s[ff] sf s[ff]}", "r16_range", plan->low, plan->high,
                                     "vertex_spacing", step, "position", x, z));
}

bool heightmap_prepare(struct export *export) {
    const trn_export_options *options = &export->options;
    struct height_plan *plan = export->plan = EXPORT_NEW(export, struct height_plan, 1);
    if (!plan || !plan_size(export)) {
        return false;
    }
    bool is_fixed = options->low < options->high;
    plan->low = is_fixed ? options->low : (double)options->box.y;
    plan->high = is_fixed ? options->high : (double)(options->box.y + options->box.height);
    struct survey survey = {0};
    if ((!is_fixed || options->weights) && !take_survey(export, &survey)) {
        return false;
    }
    if (!is_fixed) {
        widen_range(export, plan, &survey);
    }
    if (!describe_scales(export, plan) ||
        (options->weights && !plan_layers(export, plan, &survey))) {
        return false;
    }
    if (options->add_water_map) {
        export->side_files[export->side_file_count++] = ".water.png";
        return export_describe(export, "water", json_pack("{ss}", "file_ending", ".water.png"));
    }
    return true;
}
