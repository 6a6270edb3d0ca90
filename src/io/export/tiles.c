// Tiled jobs. The job's description is written before any tile and every tile appears whole, so
// the files alone say what has been done. That is all that resuming and sharding need.
#include "io/export/exporter.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TILE_LIMIT = 1000000, MISSING_NAMED = 10 };

static int64_t tiles_along(const struct export *export, int64_t length) {
    int64_t beyond_first = max_int64(length - export->tile_span, 0);
    return 1 + (beyond_first + export->tile_stride - 1) / export->tile_stride;
}

// A job's files, as its description gives them.
struct tile_set {
    int across, count;
    const json_t *side_files;
};

static struct tile_set tile_set_of(const json_t *description) {
    const json_t *tiles = json_object_get(description, "tiles");
    const json_t *count = json_object_get(tiles, "count");
    json_int_t across = json_integer_value(json_array_get(count, 0));
    json_int_t down = json_integer_value(json_array_get(count, 1));
    bool is_sound = min_int64(across, down) > 0 && (double)across * (double)down <= TILE_LIMIT;
    return (struct tile_set){is_sound ? (int)across : 1, is_sound ? (int)(across * down) : 0,
                             json_object_get(tiles, "beside")};
}

// Unreal finds the rest of a tiled landscape by names of this form.
static const char *tile_path(struct export *export, const struct tile_set *set, int tile) {
    char place[32];
    snprintf(place, sizeof place, "_x%d_y%d", tile % set->across, tile / set->across);
    return export_path(export, export->options.path, place, true);
}

// Calls `act` with the path of each of a tile's files, and counts the times that it returns true.
// Returns -1 when out of memory.
static int count_files(struct export *export, const struct tile_set *set, int tile,
                       bool (*act)(struct export *export, const char *path)) {
    struct arena_mark mark = arena_mark(&export->arena);
    const char *path = tile_path(export, set, tile);
    int count = path ? act(export, path) : -1;
    for (size_t i = 0; count >= 0 && i < json_array_size(set->side_files); i++) {
        const char *ending = json_string_value(json_array_get(set->side_files, i));
        if (ending && !strchr(ending, '/')) {
            const char *side = export_path(export, path, ending, false);
            count = side ? count + act(export, side) : -1;
        }
    }
    arena_rewind(&export->arena, mark);
    return count;
}

static bool is_there(struct export *export, const char *path) {
    (void)export;
    return access(path, F_OK) == 0;
}

static bool is_guarded(struct export *export, const char *path) {
    return !output_check(path, export->guard, export->error);
}

static bool remove_file(struct export *export, const char *path) {
    (void)export;
    return unlink(path) == 0;
}

static bool is_complete(struct export *export, const struct tile_set *set, int tile) {
    return count_files(export, set, tile, is_there) == 1 + (int)json_array_size(set->side_files);
}

static bool describe_tiles(struct export *export) {
    trn_box box = export->options.box;
    int64_t across = tiles_along(export, box.width), down = tiles_along(export, box.depth);
    if ((double)across * (double)down > TILE_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the job has %" PRId64 " x %" PRId64
                         " tiles, and the limit is %d; use larger ones",
                         across, down, TILE_LIMIT);
    }
    json_t *beside = json_array();
    for (int i = 0; i < export->side_file_count; i++) {
        beside = json_with_item(beside, json_string(export->side_files[i]));
    }
    if (export->exporter->is_tile_described) {
        const char *path = export->options.path;
        const char *stem = export_path(export, path, "", false);
        beside = json_with_item(beside, stem ? json_sprintf("%s.json", path + strlen(stem)) : NULL);
    }
    return export_describe(export, "tiles",
                           json_pack("{s[II] si sI so}", "count", (json_int_t)across,
                                     (json_int_t)down, "size", export->options.tile_size,
                                     "blocks_apart", (json_int_t) export->tile_stride, "beside",
                                     beside));
}

// Numbers are compared as they were written, and not as they are held.
static bool read_the_same(const json_t *a, const json_t *b) {
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    char *first = json_dumps(a, flags), *second = json_dumps(b, flags);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

// The name of a member in which two descriptions differ, or NULL.
static const char *find_difference(json_t *a, json_t *b) {
    for (int pass = 0; pass < 2; pass++) {
        const char *name;
        json_t *value;
        json_object_foreach(pass ? b : a, name, value) {
            if (!read_the_same(value, json_object_get(pass ? a : b, name))) {
                return name;
            }
        }
    }
    return NULL;
}

static bool may_remove_tiles(struct export *export, const struct tile_set *set) {
    for (int tile = 0; tile < set->count; tile++) {
        if (count_files(export, set, tile, is_guarded) != 0) {
            return false;
        }
    }
    return true;
}

static void remove_tiles(struct export *export, const struct tile_set *set) {
    for (int tile = 0; tile < set->count; tile++) {
        count_files(export, set, tile, remove_file);
    }
}

// Tiles with no description beside them could have come from anything.
static bool refuse_strays(struct export *export, const struct tile_set *set, const char *name) {
    for (int tile = 0; tile < set->count && !is_there(export, name); tile++) {
        int count = count_files(export, set, tile, is_there);
        if (count < 0) {
            return false;
        }
        // Another shard may have written the description, and then this tile, just now.
        if (count > 0 && !is_there(export, name)) {
            const char *path = tile_path(export, set, tile);
            return path && error_set(export->error, TRN_FILE_ERROR,
                                     "%s is a tile of an unknown job, since %s is missing; choose "
                                     "another name, or start again with --overwrite",
                                     path, name);
        }
    }
    return true;
}

static bool write_description(struct export *export) {
    struct output *output = export_open_description(export, export->options.path);
    if (output) {
        output_yield(output);
    }
    return output &&
           output_finish(output, export_write_json(output, export->description), export->error);
}

// Removes the job that `name` describes, and whatever has the names of this one's tiles.
static bool clear_name(struct export *export, const struct tile_set *set, const char *name) {
    json_t *old = json_load_file(name, 0, NULL);
    struct tile_set old_set = tile_set_of(old);
    bool is_allowed = may_remove_tiles(export, &old_set) && may_remove_tiles(export, set);
    if (is_allowed) {
        remove_tiles(export, &old_set);
        remove_tiles(export, set);
        unlink(name);
    }
    json_decref(old);
    return is_allowed;
}

// Sees that the files of this name belong to this job.
static bool claim_name(struct export *export, const struct tile_set *set) {
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s.json", export->options.path);
    if (is_guarded(export, name) || (export->options.overwrite && !export->options.check_only &&
                                     !clear_name(export, set, name))) {
        return false;
    }
    if (!export->options.check_only && !is_there(export, name) &&
        !(refuse_strays(export, set, name) && write_description(export))) {
        return false;
    }
    if (!is_there(export, name)) {
        return error_set(export->error, TRN_NOT_FOUND, "%s: %s", name, strerror(errno));
    }
    json_t *found = json_load_file(name, 0, NULL);
    errno = 0;
    const char *difference = find_difference(export->description, found);
    if (difference && errno == ENOMEM) {
        error_out_of_memory(export->error);
    } else if (difference) {
        error_write(export->error, TRN_FILE_ERROR,
                    "%s describes another job (its \"%s\" differs), and tiles must not mix; choose "
                    "another name, or start again with --overwrite",
                    name, difference);
    }
    json_decref(found);
    return !difference;
}

static bool write_tile(struct export *export, const struct tile_set *set, int tile) {
    trn_box whole = export->options.box, box = whole;
    box.x += tile % set->across * export->tile_stride;
    box.z += tile / set->across * export->tile_stride;
    box.width = box.depth = export->tile_span;
    box = box_overlap(box, whole);
    json_t *own = NULL;
    if (export->exporter->is_tile_described) {
        own = json_object(); // json_copy would leave out what it has no memory for
        if (json_object_update(own, export->description) || json_object_del(own, "tiles") ||
            json_object_set_new(own, "origin", json_triple(box.x, box.y, box.z)) ||
            json_object_set_new(own, "size", json_triple(box.width, box.height, box.depth))) {
            json_decref(own);
            return error_out_of_memory(export->error);
        }
    }
    struct arena_mark mark = arena_mark(&export->arena);
    const char *path = tile_path(export, set, tile);
    bool written = path && export_file(export, box, path, own);
    arena_rewind(&export->arena, mark);
    json_decref(own);
    return written;
}

static bool report_missing(struct export *export, const struct tile_set *set) {
    int missing = 0;
    for (int tile = 0; tile < set->count; tile++) {
        if (!is_complete(export, set, tile) && missing++ < MISSING_NAMED) {
            const char *path = tile_path(export, set, tile);
            export_notice(export, "%s, or a file beside it, is missing", path ? path : "a tile");
        }
    }
    export->result.tiles_kept = set->count - missing;
    return missing == 0 || error_set(export->error, TRN_NOT_FOUND,
                                     "tiles are missing: %d of %d; run the job again to write them",
                                     missing, set->count);
}

bool export_tiles(struct export *export) {
    const trn_export_options *options = &export->options;
    if (!describe_tiles(export)) {
        return false;
    }
    struct tile_set set = tile_set_of(export->description);
    export->result.tile_count = set.count;
    if (!claim_name(export, &set)) {
        return false;
    }
    if (options->check_only) {
        return report_missing(export, &set);
    }
    int *wanted = EXPORT_NEW(export, int, set.count), count = 0;
    for (int64_t tile = options->shard; wanted && tile < set.count; tile += options->shard_count) {
        if (is_complete(export, &set, (int)tile)) {
            export->result.tiles_kept++;
        } else {
            wanted[count++] = (int)tile;
        }
    }
    for (int i = 0; i < count; i++) {
        export->progress_span = 1.0 / count;
        export->progress_start = (double)i / count;
        if (!write_tile(export, &set, wanted[i])) {
            return false;
        }
        export->result.tiles_written++;
    }
    return wanted;
}
