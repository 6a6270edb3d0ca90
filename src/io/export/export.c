// Checks an export, describes it, and runs it.
#include "io/export/exporter.h"

#include "base/hash.h"
#include "base/sized.h"
#include "io/world_file/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <terrane/tools_limits.h>

enum { ARENA_PAGE_BYTES = 1 << 20, STEP_LIMIT = 65536, USUAL_LAYERS = 8, SMALLEST_TILE = 16 };

static const struct exporter *const exporters[] = {
    [TRN_FORMAT_NPY] = &npy_exporter,     [TRN_FORMAT_PNG] = &png_exporter,
    [TRN_FORMAT_R16] = &r16_exporter,     [TRN_FORMAT_GEOJSON] = &geojson_exporter,
    [TRN_FORMAT_GLB] = &glb_exporter,     [TRN_FORMAT_VOX] = &vox_exporter,
    [TRN_FORMAT_SCHEM] = &schem_exporter, [TRN_FORMAT_LUANTI] = &luanti_exporter,
};

bool export_report(struct export *export, double done) {
    const trn_progress *progress = &export->options.progress;
    return !progress->report ||
           progress->report(progress->context,
                            export->progress_start + export->progress_span * done) ||
           error_set(export->error, TRN_CANCELLED, "cancelled");
}

void export_notice(struct export *export, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (export->options.notice) {
        export->options.notice(export->options.notice_context, message);
    }
}

void *export_take(struct export *export, size_t count, size_t item_bytes) {
    void *memory = arena_take_zeroed(&export->arena, count, item_bytes);
    if (!memory) {
        error_out_of_memory(export->error);
    }
    return memory;
}

trn_box export_largest_box(const struct export *export) {
    trn_box box = export->options.box;
    if (export->tile_span > 0) {
        box.width = min_int64(box.width, export->tile_span);
        box.depth = min_int64(box.depth, export->tile_span);
    }
    return box;
}

bool export_limit_volume(struct export *export, double limit, const char *advice) {
    double volume = box_volume(export_largest_box(export));
    return volume <= limit ||
           error_set(export->error, TRN_BEYOND_LIMIT,
                     "the limit for one .%s file is %.0f blocks, and this would hold %.0f; %s",
                     export->exporter->name, limit, volume, advice);
}

const trn_column *export_read_columns(struct export *export, trn_grid grid, trn_column *columns) {
    columns = columns ? columns : EXPORT_NEW(export, trn_column, grid.width * grid.depth);
    if (!columns) {
        return NULL;
    }
    columns[0].size = sizeof *columns;
    return trn_world_edited_columns(export->world, &grid, columns, export->error) ? columns : NULL;
}

const trn_column *export_middle_column(struct export *export) {
    trn_box box = export->options.box;
    return export_read_columns(
        export, (trn_grid){box.x + box.width / 2, 0, box.z + box.depth / 2, 1, 1, 1, 1}, NULL);
}

const trn_color *export_block_colors(struct export *export) {
    const trn_column *middle = export_middle_column(export);
    size_t count = trn_world_describe(export->world)->block_count;
    trn_color *colors = middle ? EXPORT_NEW(export, trn_color, count) : NULL;
    for (size_t i = 0; colors && i < count; i++) {
        const trn_block_info *block = trn_world_block_info(export->world, (trn_block)i);
        colors[i] = shade_color(shade_of_block(block, middle));
    }
    return colors;
}

const char *export_path(struct export *export, const char *path, const char *insert,
                        bool keeps_extension) {
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : path + strlen(path);
    size_t bytes = strlen(path) + strlen(insert) + 1;
    char *joined = EXPORT_NEW(export, char, bytes);
    if (joined) {
        snprintf(joined, bytes, "%.*s%s%s", (int)(extension - path), path, insert,
                 keeps_extension ? extension : "");
    }
    return joined;
}

static int write_json_part(const char *bytes, size_t count, void *output) {
    return output_write(output, bytes, count) ? 0 : -1;
}

bool export_write_json(struct output *output, const json_t *value) {
    size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(15);
    return json_dump_callback(value, write_json_part, output, flags) == 0
               ? output_write(output, "\n", 1)
               : output_fail(output, ENOMEM);
}

struct output *export_open(struct export *export, const char *path) {
    return output_open_guarded(path, export->guard, export->error);
}

struct output *export_open_description(struct export *export, const char *path) {
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s.json", path);
    return export_open(export, name);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = hash_combine(hash, ((const uint8_t *)bytes)[i]);
    }
    return hash_combine(hash, count);
}

// Of what the recipe says, and not of where it was kept.
static uint64_t recipe_digest(const trn_world_info *info) {
    uint64_t hash = hash_bytes(0, info->recipe.bytes, info->recipe.byte_count);
    for (size_t i = 0; i < info->file_count; i++) {
        hash = hash_bytes(hash, info->files[i].bytes, info->files[i].byte_count);
    }
    for (size_t i = 0; i < info->setting_count; i++) {
        hash = hash_bytes(hash, &info->settings[i].value, sizeof info->settings[i].value);
    }
    return hash;
}

bool export_describe(struct export *export, const char *name, json_t *value) {
    return json_object_set_new(export->description, name, value) == 0 ||
           error_out_of_memory(export->error);
}

json_t *json_with_member(json_t *object, const char *name, json_t *value) {
    if (json_object_set_new(object, name, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *json_with_item(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *json_triple(int64_t x, int64_t y, int64_t z) {
    return json_pack("[III]", (json_int_t)x, (json_int_t)y, (json_int_t)z);
}

static bool describe_box(struct export *export) {
    trn_box box = export->options.box;
    return export_describe(export, "origin", json_triple(box.x, box.y, box.z)) &&
           export_describe(export, "size", json_triple(box.width, box.height, box.depth));
}

static bool describe_edits(struct export *export) {
    trn_world_file *file = export->options.world_file;
    trn_world_file_info info = {.size = sizeof info};
    if (file && !trn_world_file_describe(file, &info, export->error)) {
        return false;
    }
    return info.chunk_count == 0 ||
           export_describe(export, "edits", json_sprintf("%016" PRIx64, info.digest));
}

static bool prepare(struct export *export) {
    const trn_world_info *info = trn_world_describe(export->world);
    const trn_export_options *options = &export->options;
    export->tile_span = export->tile_stride = options->tile_size;
    export->description = json_object();
    return export_describe(export, "format", json_string(export->exporter->name)) &&
           export_describe(export, "seed", json_sprintf("%" PRId64, (int64_t)info->seed)) &&
           export_describe(export, "recipe", json_sprintf("%016" PRIx64, recipe_digest(info))) &&
           describe_edits(export) && describe_box(export) &&
           (!export->exporter->prepare || export->exporter->prepare(export)) &&
           describe_box(export);
}

static const char *find_mistake(const trn_export_options *options) {
    if (!options->path || options->format >= COUNT_OF(exporters) ||
        options->engine > TRN_ENGINE_GODOT || options->weights > TRN_WEIGHTS_BIOME) {
        return "an export needs a path, and a format, an engine and weights that exist";
    }
    if (options->step < 1 || options->step > STEP_LIMIT) {
        return "the step must be from 1 to 65536";
    }
    if (options->layer_limit < 1 || options->layer_limit > WEIGHT_LAYER_LIMIT) {
        return "there may be from 1 to 32 weight maps";
    }
    if (options->schematic_version != 2 && options->schematic_version != 3) {
        return "a schematic's version is 2 or 3";
    }
    if (!(options->low <= options->high) || !isfinite(options->high - options->low)) {
        return "the range of heights must begin with its lower end";
    }
    if (options->tile_size != 0 && options->tile_size < SMALLEST_TILE) {
        return "a tile must be at least 16 across";
    }
    if (options->shard < 0 || options->shard >= options->shard_count) {
        return "of N shards, the first is 0 and the last N - 1";
    }
    return options->overwrite && options->shard_count > 1
               ? "a shard cannot overwrite, since it would remove the others' tiles"
               : NULL;
}

static bool read_options(struct export *export, const trn_export_options *theirs) {
    trn_export_options *options = &export->options;
    if (!memory_copy_sized(options, sizeof *options, theirs, "trn_export_options", export->error)) {
        return false;
    }
    options->step += options->step == 0;
    options->shard_count += options->shard_count == 0;
    options->layer_limit = options->layer_limit ? options->layer_limit : USUAL_LAYERS;
    options->schematic_version = options->schematic_version ? options->schematic_version : 2;
    const char *mistake = find_mistake(options);
    if (mistake) {
        return error_set(export->error, TRN_BAD_ARGUMENT, "%s", mistake);
    }
    export->guard = (struct output_guard){
        export->world, options->world_file ? options->world_file->path.real : NULL,
        .may_replace_world = options->overwrite};
    export->exporter = exporters[options->format];
    if (options->tile_size && !export->exporter->can_tile) {
        return error_set(export->error, TRN_BAD_ARGUMENT, "a %s export cannot be tiled",
                         export->exporter->name);
    }
    return trn_box_check(&options->box, export->error);
}

static bool export_whole(struct export *export) {
    const trn_export_options *options = &export->options;
    if (options->shard_count > 1 || options->check_only) {
        return error_set(export->error, TRN_BAD_ARGUMENT,
                         "only a tiled job can be sharded or checked; give a tile size");
    }
    struct stat old;
    bool exists = stat(options->path, &old) == 0;
    if (!output_check(options->path, export->guard, export->error)) {
        return false;
    }
    // Nothing belongs beside a pipe or a device.
    export->is_streamed = exists && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode);
    if (export->is_streamed && export->side_file_count > 0) {
        return error_set(export->error, TRN_FILE_ERROR,
                         "%s is no file, so weight and water maps cannot lie beside it",
                         options->path);
    }
    return export_file(export, options->box, options->path,
                       export->exporter->is_described && !export->is_streamed ? export->description
                                                                              : NULL);
}

bool export_file(struct export *export, trn_box box, const char *path, const json_t *description) {
    struct output *beside = NULL;
    if (description) {
        beside = export_open_description(export, path);
        // A fault that the file itself has too, such as a missing folder, is reported as its own.
        if (!beside) {
            output_finish(export_open(export, path), false, NULL);
            return false;
        }
    }
    struct arena_mark mark = arena_mark(&export->arena);
    bool written = (!beside || export_write_json(beside, description)) &&
                   export->exporter->write(export, box, path);
    arena_rewind(&export->arena, mark);
    return beside ? output_finish(beside, written, export->error) : written;
}

bool trn_export(trn_world *world, const trn_export_options *options, trn_export_result *result,
                trn_error *error) {
    if (result && !sized_check(result, "trn_export_result", error)) {
        return false;
    }
    struct export export = {.world = world,
                            .error = error,
                            .arena = arena_make(&memory_default, ARENA_PAGE_BYTES),
                            .progress_span = 1};
    bool done = read_options(&export, options) && prepare(&export) &&
                (export.tile_span ? export_tiles(&export) : export_whole(&export));
    if (done && export.exporter->conclude) {
        export.exporter->conclude(&export);
    }
    if (result) {
        export.result.box = export.options.box;
        sized_return(result, &export.result, sizeof export.result);
    }
    json_decref(export.description);
    arena_destroy(&export.arena);
    return done;
}
