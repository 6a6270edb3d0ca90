// A Luanti world's folder. It is built under another name, and moved into place when complete.
#include "io/export/luanti.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The world ends at 31,007, and the last whole cube of the generator's a little before.
enum { EDGE = 30912, SIDE_LIMIT = 2 * EDGE - 2 * CHUNK_SIZE, SPAWN_SAMPLES = 33 };

static const char *luanti_name(const trn_block_info *block) {
    return block->luanti_name;
}

static const struct game luanti = {.title = "Luanti",
                                   .key = "luanti",
                                   .prefix = "",
                                   .leaf_state = "",
                                   .air = "air",
                                   .last_resort = "default:stone",
                                   .name_of = luanti_name};

// Coordinates are kept where Luanti has them. Otherwise the box moves to the middle of its world.
static int64_t shift_along(int64_t start, int64_t length) {
    bool fits = start >= -EDGE && start + length <= EDGE;
    return fits ? 0 : -chunk_of(start + length / 2) * CHUNK_SIZE;
}

static trn_position shift_of(trn_box box) {
    return (trn_position){shift_along(box.x, box.width), shift_along(box.y, box.height),
                          shift_along(box.z, box.depth)};
}

static bool prepare(struct export *export) {
    trn_box box = export->options.box;
    if (max_int64(box.height, max_int64(box.width, box.depth)) > SIDE_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the limit for a Luanti world is %d blocks a side", SIDE_LIMIT);
    }
    trn_position shift = shift_of(box);
    if (shift.x || shift.y || shift.z) {
        export_notice(export,
                      "Luanti's world ends at 31,007, so the box is moved by %" PRId64 ",%" PRId64
                      ",%" PRId64,
                      shift.x, shift.y, shift.z);
    }
    export->plan = game_names_create(export, &luanti);
    return export->plan && export_describe(export, "shift", json_triple(shift.x, shift.y, shift.z));
}

// Dry ground within the box, near its middle, or else its top.
static bool find_start(struct export *export, trn_position *start) {
    trn_box box = export->options.box;
    int step = (int)(max_int64(box.width, box.depth) / SPAWN_SAMPLES + 1);
    trn_grid grid = {box.x, 0,
                     box.z, (int32_t)((box.width - 1) / step + 1),
                     1,     (int32_t)((box.depth - 1) / step + 1),
                     step};
    const trn_column *columns = export_read_columns(export, grid, NULL);
    *start = (trn_position){box.x + box.width / 2, box.y + box.height, box.z + box.depth / 2};
    int least = INT_MAX;
    for (int i = 0; columns && i < grid.width * grid.depth; i++) {
        int x = i % grid.width, z = i / grid.width;
        int distance = abs(x - grid.width / 2) + abs(z - grid.depth / 2);
        if (!columns[i].has_water && columns[i].y > box.y && columns[i].y <= box.y + box.height &&
            distance < least) {
            least = distance;
            *start = (trn_position){box.x + x * step, columns[i].y, box.z + z * step};
        }
    }
    return columns;
}

static const char *path_within(struct export *export, const char *folder, const char *name) {
    size_t bytes = strlen(folder) + strlen(name) + 2;
    char *path = EXPORT_NEW(export, char, bytes);
    if (path) {
        snprintf(path, bytes, "%s/%s", folder, name);
    }
    return path;
}

static bool refuse(struct export *export) {
    return error_set(export->error, error_file_status(errno), "%s: cannot write: %s",
                     export->options.path, strerror(errno));
}

static bool make_folder(struct export *export, const char *folder, const char *name) {
    const char *path = path_within(export, folder, name);
    return path && (mkdir(path, 0777) == 0 || errno == EEXIST || refuse(export));
}

// Writes the text, or else the job's description.
static bool write_file(struct export *export, const char *folder, const char *name,
                       const char *text) {
    const char *path = path_within(export, folder, name);
    struct output *output = path ? export_open(export, path) : NULL;
    return output && output_finish(output,
                                   text ? output_write(output, text, strlen(text))
                                        : export_write_json(output, export->description),
                                   export->error);
}

static bool write_start_mod(struct export *export, const char *folder, trn_position shift) {
    trn_position start;
    if (!find_start(export, &start)) {
        return false;
    }
    char script[1024];
    snprintf(
        script, sizeof script,
        "-- The generator makes only air, so players must start on the exported land.\n"
        "local function place(player)\n"
        "    local start = {x = %d, y = %d, z = %d}\n"
        "    minetest.load_area(start, vector.add(start, {x = 0, y = 64, z = 0}))\n"
        "    local function is_solid(rise)\n"
        "        local node = minetest.get_node({x = start.x, y = start.y + rise, z = start.z})\n"
        "        return (minetest.registered_nodes[node.name] or {}).walkable\n"
        "    end\n"
        "    while is_solid(0) or is_solid(1) do start.y = start.y + 1 end\n"
        "    player:set_pos(start)\n"
        "    return true\n"
        "end\n"
        "minetest.register_on_newplayer(place)\n"
        "minetest.register_on_respawnplayer(place)\n",
        (int)(start.x + shift.x), (int)(start.y + shift.y), (int)(-1 - start.z - shift.z));
    return make_folder(export, folder, "worldmods") &&
           make_folder(export, folder, "worldmods/terrane") &&
           write_file(export, folder, "worldmods/terrane/mod.conf", "name = terrane\n") &&
           write_file(export, folder, "worldmods/terrane/init.lua", script);
}

static bool fill_folder(struct export *export, const char *folder) {
    trn_position shift = shift_of(export->options.box);
    const char *map = path_within(export, folder, "map.sqlite");
    return map &&
           write_file(export, folder, "world.mt",
                      "gameid = minetest\nbackend = sqlite3\nplayer_backend = sqlite3\n"
                      "auth_backend = sqlite3\nmod_storage_backend = sqlite3\n") &&
           write_file(export, folder, "map_meta.txt",
                      "mg_name = singlenode\nchunksize = 5\nwater_level = -31000\nseed = 0\n"
                      "[end_of_params]\n") &&
           write_file(export, folder, "terrane.json", NULL) &&
           write_start_mod(export, folder, shift) && luanti_write_map(export, shift, map);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool holds(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

// Only an empty folder gives way, or an earlier export when that was asked for.
static bool check_target(struct export *export, const char *path, bool *holds_world) {
    *holds_world = holds(path, "world.mt");
    if (*holds_world && !holds(path, "terrane.json")) {
        return error_set(export->error, TRN_FILE_ERROR,
                         "%s is a world that Terrane did not export, and is never replaced", path);
    }
    if (*holds_world) {
        return export->options.overwrite ||
               error_set(export->error, TRN_FILE_ERROR,
                         "%s is a world already, whose map only --overwrite replaces", path);
    }
    DIR *folder = opendir(path);
    if (!folder && errno == ENOMEM) {
        return refuse(export);
    }
    bool is_free = folder || errno == ENOENT;
    for (const struct dirent *entry; is_free && folder && (entry = readdir(folder));) {
        is_free = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    }
    if (folder) {
        closedir(folder);
    }
    return is_free ||
           error_set(export->error, TRN_FILE_ERROR,
                     "%s exists and is neither an empty folder nor a Luanti world", path);
}

// Takes the place of the map and of what describes it. The players, the mods, the settings in
// world.mt and whatever else the user keeps there all stay.
static bool replace_map(struct export *export, const char *fresh, const char *target) {
    static const char *const names[] = {"map.sqlite", "map_meta.txt", "terrane.json",
                                        "worldmods/terrane/mod.conf", "worldmods/terrane/init.lua"};
    // SQLite would apply the old map's journal to the new one.
    if (holds(target, "map.sqlite-journal") || holds(target, "map.sqlite-wal")) {
        return error_set(export->error, TRN_BUSY, "%s is open in Luanti, or was not closed cleanly",
                         export->options.path);
    }
    if (!make_folder(export, target, "worldmods") ||
        !make_folder(export, target, "worldmods/terrane")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *from = path_within(export, fresh, names[i]);
        const char *to = path_within(export, target, names[i]);
        if (!from || !to || !output_check(to, export->guard, export->error)) {
            return false;
        }
        if (rename(from, to) != 0) {
            return refuse(export);
        }
    }
    return true;
}

static bool put_in_place(struct export *export, const char *staging, const char *target,
                         bool holds_world) {
    const char *fresh = path_within(export, staging, "new");
    if (!fresh || !make_folder(export, staging, "new") || !fill_folder(export, fresh)) {
        return false;
    }
    return holds_world ? replace_map(export, fresh, target)
                       : rename(fresh, target) == 0 || refuse(export);
}

static bool write_world(struct export *export, trn_box box, const char *path) {
    (void)box;
    char target[PATH_MAX], staging[PATH_MAX + 32];
    if (!realpath(path, target) && snprintf(target, sizeof target, "%s", path) >= PATH_MAX) {
        return refuse(export);
    }
    for (size_t length = strlen(target); length > 1 && target[length - 1] == '/';) {
        target[--length] = '\0';
    }
    bool holds_world;
    if (!check_target(export, path, &holds_world)) {
        return false;
    }
    // SQLite would take a relative path that begins with "file:" for a URI.
    snprintf(staging, sizeof staging, "%s%s.partial-XXXXXX", target[0] == '/' ? "" : "./", target);
    if (!mkdtemp(staging)) {
        return refuse(export);
    }
    bool written = put_in_place(export, staging, target, holds_world);
    if (rmdir(staging) != 0) {
        nftw(staging, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
    return written;
}

const struct exporter luanti_exporter = {
    .format = {.name = "luanti", .summary = "a Luanti world's folder", .options = TAKES(NULL)},
    .prepare = prepare,
    .write = write_world,
    .conclude = game_names_report,
};
