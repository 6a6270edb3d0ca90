// What Unreal's Landscape, Unity's terrain and Godot's Terrain3D ask of a heightmap: its sizes, how
// its tiles meet, and the numbers that put it in its place.
#include "io/export/heightmap.h"

#include <inttypes.h>
#include <strings.h>

struct engine {
    const char *name;
    int sizes[9]; // rising, and ended by 0
    int usual_tile;
    bool is_square, needs_raw;
    bool tiles_adjoin; // they do not share their edge rows
};

static const struct engine engines[] = {
    [TRN_ENGINE_UNREAL] = {"Unreal",
                           {127, 253, 505, 1009, 2017, 4033, 8129},
                           .usual_tile = 2017,
                           .tiles_adjoin = true},
    [TRN_ENGINE_UNITY] = {"Unity",
                          {33, 65, 129, 257, 513, 1025, 2049, 4097},
                          .usual_tile = 2049,
                          .is_square = true,
                          .needs_raw = true},
    [TRN_ENGINE_GODOT] = {"Godot's Terrain3D",
                          {256, 512, 1024, 2048, 4096, 8192},
                          .usual_tile = 2048,
                          .needs_raw = true,
                          .tiles_adjoin = true},
};

// Unreal's largest size is made of components of 254 squares, where the others' have 126.
enum { UNREAL_LARGEST = 8129, UNREAL_LARGEST_COMPONENT = 254 };

// Terrain3D has 32 x 32 square regions about the origin. An import moves to the corner of its
// region, and fills the rest of its last one with flat ground. The importer takes positions within
// 8,192 of the origin, and the terrain's vertices may be up to 100 apart.
enum { REGIONS_ACROSS = 32, USUAL_REGION = 256, GODOT_PIXEL_LIMIT = 16384, GODOT_STEP_LIMIT = 100 };

static int64_t round_up(int64_t value, int64_t unit) {
    return (value + unit - 1) / unit * unit;
}

static int region_size_for(int64_t pixels) {
    return pixels <= REGIONS_ACROSS * USUAL_REGION ? USUAL_REGION : 2 * USUAL_REGION;
}

// Whether Terrain3D can hold a box at the x and z that it has in Terrane.
static bool godot_holds_in_place(trn_box box, int64_t step) {
    int64_t region = step * region_size_for(pixels_along(max_int64(box.width, box.depth), step));
    int64_t reach = region * REGIONS_ACROSS / 2;
    return box.x % region == 0 && box.z % region == 0 && min_int64(box.x, box.z) >= -reach &&
           max_int64(box.x + box.width, box.z + box.depth) <= reach;
}

// The smallest of an engine's sizes that holds so many pixels, or 0.
static int size_for(const struct engine *engine, int64_t pixels) {
    const int *size = engine->sizes;
    while (*size && *size < pixels) {
        size++;
    }
    return *size;
}

struct engine_fit {
    trn_box box;
    int tile; // pixels a side, or 0 for one file
};

// The pixels along an axis of one file, whose longer side has `longest` of them.
static int64_t fit_side(trn_engine which, int64_t pixels, int64_t longest) {
    const struct engine *engine = &engines[which];
    if (which == TRN_ENGINE_GODOT) {
        return round_up(pixels, USUAL_REGION);
    }
    if (size_for(engine, longest) == UNREAL_LARGEST) {
        return pixels == longest ? UNREAL_LARGEST
                                 : round_up(max_int64(pixels - 1, 1), UNREAL_LARGEST_COMPONENT) + 1;
    }
    return size_for(engine, engine->is_square ? longest : pixels);
}

// Grows a box to the east and the south.
static struct engine_fit lay_out(const trn_export_options *options, trn_box box) {
    const struct engine *engine = &engines[options->engine];
    int64_t step = options->step, longest = pixels_along(max_int64(box.width, box.depth), step);
    int tile = options->tile_size;
    if (options->engine != TRN_ENGINE_ANY) {
        tile = tile ? size_for(engine, tile) : size_for(engine, longest) ? 0 : engine->usual_tile;
    }
    if (options->engine == TRN_ENGINE_GODOT && tile) {
        tile = max_int(tile, region_size_for(longest));
    }
    int64_t *sides[] = {&box.width, &box.depth};
    for (int i = 0; i < 2; i++) {
        int64_t pixels = pixels_along(*sides[i], step);
        if (options->engine != TRN_ENGINE_ANY) {
            pixels =
                tile ? tile + round_up(max_int64(pixels - tile, 0), tile - !engine->tiles_adjoin)
                     : fit_side(options->engine, pixels, longest);
        }
        *sides[i] = (pixels - 1) * step + 1;
    }
    return (struct engine_fit){box, tile};
}

// Grows the box to the north and the west too, if that lets Terrain3D keep its coordinates.
static struct engine_fit lay_out_for_godot(const trn_export_options *options) {
    trn_box box = options->box;
    int64_t region = (int64_t)USUAL_REGION * options->step;
    int64_t west = floor_modulo(box.x, region), north = floor_modulo(box.z, region);
    struct engine_fit aligned =
        lay_out(options, (trn_box){box.x - west, box.y, box.z - north, box.width + west, box.height,
                                   box.depth + north});
    return godot_holds_in_place(aligned.box, options->step) ? aligned : lay_out(options, box);
}

static bool check_engine(struct export *export) {
    const trn_export_options *options = &export->options;
    const struct engine *engine = &engines[options->engine];
    const char *dot = strrchr(options->path, '.');
    bool is_raw = options->format == TRN_FORMAT_R16;
    bool is_named_raw = dot && (strcasecmp(dot, ".r16") == 0 || strcasecmp(dot, ".raw") == 0);
    if (engine->needs_raw && !is_raw) {
        return error_set(export->error, TRN_BAD_ARGUMENT,
                         "%s reads 16-bit heights only from raw files; write an .r16",
                         engine->name);
    }
    if (is_raw && !is_named_raw && options->engine != TRN_ENGINE_UNITY) {
        return error_set(export->error, TRN_BAD_ARGUMENT,
                         "%s knows a raw file by its extension; end the name in .r16 or .raw",
                         engine->name);
    }
    if (!size_for(engine, options->tile_size)) {
        return error_set(
            export->error, TRN_BAD_ARGUMENT,
            "a tile of %d pixels is more than %s takes; give a smaller --tile, such as %d",
            options->tile_size, engine->name, engine->usual_tile);
    }
    int64_t longest =
        pixels_along(max_int64(options->box.width, options->box.depth), options->step);
    return options->engine != TRN_ENGINE_GODOT ||
           (longest <= GODOT_PIXEL_LIMIT && options->step <= GODOT_STEP_LIMIT) ||
           error_set(export->error, TRN_BEYOND_LIMIT,
                     "%s imports at most %d pixels a side, at a step of at most %d, and this is "
                     "%" PRId64 " at %d",
                     engine->name, GODOT_PIXEL_LIMIT, GODOT_STEP_LIMIT, longest, options->step);
}

bool heightmap_fit_engine(struct export *export) {
    trn_export_options *options = &export->options;
    const struct engine *engine = &engines[options->engine];
    if (options->engine != TRN_ENGINE_ANY && !check_engine(export)) {
        return false;
    }
    bool for_godot = options->engine == TRN_ENGINE_GODOT;
    struct engine_fit layout =
        for_godot ? lay_out_for_godot(options) : lay_out(options, options->box);
    int64_t step = options->step;
    int64_t width = pixels_along(layout.box.width, step),
            depth = pixels_along(layout.box.depth, step);
    if (layout.tile != options->tile_size) {
        export_notice(export, "%s gets tiles of %d pixels a side", engine->name, layout.tile);
    }
    if (width != pixels_along(options->box.width, step) ||
        depth != pixels_along(options->box.depth, step)) {
        export_notice(export,
                      "the heightmap grows to %" PRId64 " x %" PRId64 " pixels from %" PRId64
                      ",%" PRId64 " to suit %s",
                      width, depth, layout.box.x, layout.box.z, engine->name);
    }
    if (for_godot && !godot_holds_in_place(layout.box, step)) {
        export_notice(export,
                      "%s does not reach this box, so godot.import_position puts it about "
                      "the origin, and godot.offset leads back",
                      engine->name);
    }
    options->box = layout.box;
    options->tile_size = layout.tile;
    if (layout.tile) {
        export->tile_span = (layout.tile - 1) * step + 1;
        export->tile_stride = (layout.tile - !engine->tiles_adjoin) * step;
    }
    return trn_box_check(&options->box, export->error);
}

// Unreal takes a pixel's value v as (v - 32768) / 128 of the scale, in centimetres. Its import
// panel asks for the middle of the whole landscape, and the actor's location is the corner.
static json_t *describe_unreal(const struct export *export, trn_box file, double unit) {
    const struct height_plan *plan = export->plan;
    trn_box job = export->options.box;
    int64_t step = export->options.step;
    int64_t middle_x = job.x + pixels_along(job.width, step) / 2 * step;
    int64_t middle_z = job.z + pixels_along(job.depth, step) / 2 * step;
    double level = (plan->low + unit * 32768) * 100;
    return json_pack("{s[fff] s[fff] s[fff]}", "scale", 100 * (double)step, 100 * (double)step,
                     unit * 128 * 100, "location", 100 * (double)file.x, 100 * (double)file.z,
                     level, "center", 100 * (double)middle_x, 100 * (double)middle_z, level);
}

// Unity takes v as v / 65536 of the terrain's height. Its z runs the other way.
static json_t *describe_unity(const struct export *export, trn_box file, double unit) {
    const struct height_plan *plan = export->plan;
    return json_pack("{s[fff] s[fff] sb}", "terrain_size", (double)file.width - 1, unit * 65536,
                     (double)file.depth - 1, "position", (double)file.x, plan->low,
                     (double)(1 - file.z - file.depth), "flip_vertically",
                     export->options.engine != TRN_ENGINE_UNITY);
}

static json_t *describe_godot(const struct export *export, trn_box file) {
    const struct height_plan *plan = export->plan;
    trn_box job = export->options.box;
    int64_t step = export->options.step;
    int64_t width = pixels_along(job.width, step), depth = pixels_along(job.depth, step);
    int region = region_size_for(max_int64(width, depth));
    // Where Godot's origin lies in Terrane's world.
    bool is_in_place = godot_holds_in_place(job, step);
    json_int_t offset_x = is_in_place ? 0 : job.x + round_up(width / 2, region) * step;
    json_int_t offset_z = is_in_place ? 0 : job.z + round_up(depth / 2, region) * step;
    json_int_t x = file.x - offset_x, z = file.z - offset_z;
    return json_pack("{s[ff] s[II] si s[II] sf s[ff] s[II]}", "r16_range", plan->low, plan->high,
                     "r16_size", (json_int_t)pixels_along(file.width, step),
                     (json_int_t)pixels_along(file.depth, step), "region_size", region,
                     "import_position", x / step, z / step, "vertex_spacing", (double)step,
                     "position", (double)x, (double)z, "offset", offset_x, offset_z);
}

// These make every engine arrive at low + value / 65535 * (high - low).
bool heightmap_describe_engines(struct export *export, trn_box file, json_t *description) {
    const struct height_plan *plan = export->plan;
    double unit = (plan->high - plan->low) / UINT16_MAX;
    json_t *numbers =
        json_pack("{so so so}", "unreal", describe_unreal(export, file, unit), "unity",
                  describe_unity(export, file, unit), "godot", describe_godot(export, file));
    return json_object_update_new(description, numbers) == 0 || error_out_of_memory(export->error);
}
