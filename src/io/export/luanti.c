// A Luanti world's folder. It is built under another name, and moved into place when complete.
#include "io/export/luanti.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Luanti's world ends at 31,007. It generates cubes of 80 nodes, and the last whole one ends here.
enum { EDGE = 30912, SIDE_LIMIT = 2 * EDGE - 2 * CHUNK_SIZE };

#define MOD_FOLDER "worldmods/terrane"

// A box keeps its coordinates if they lie within Luanti's world, and otherwise moves to its middle.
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
    return luanti_check_names(export) &&
           export_describe(export, "shift", json_triple(shift.x, shift.y, shift.z));
}

const char *luanti_path(struct export *export, const char *folder, const char *name) {
    size_t bytes = strlen(folder) + strlen(name) + 2;
    char *path = EXPORT_NEW(export, char, bytes);
    if (path) {
        snprintf(path, bytes, "%s/%s", folder, name);
    }
    return path;
}

bool luanti_write_file(struct export *export, const char *folder, const char *name,
                       const void *bytes, size_t count, const json_t *json) {
    const char *path = luanti_path(export, folder, name);
    struct output *output = path ? export_open(export, path) : NULL;
    return output && output_finish(output,
                                   json ? export_write_json(output, json)
                                        : output_write(output, bytes, count),
                                   export->error);
}

static bool write_text(struct export *export, const char *folder, const char *name,
                       const char *text) {
    return luanti_write_file(export, folder, name, text, strlen(text), NULL);
}

static bool refuse(struct export *export) {
    return error_set(export->error, error_file_status(errno), "%s: cannot write: %s",
                     export->options.path, strerror(errno));
}

static bool make_folder(struct export *export, const char *folder, const char *name) {
    const char *path = luanti_path(export, folder, name);
    const char *parent = path ? luanti_path(export, path, "..") : NULL;
    return parent && (((mkdir(path, 0777) == 0 || errno == EEXIST) && output_sync_folder(parent)) ||
                      refuse(export));
}

static bool make_mod_folders(struct export *export, const char *folder) {
    return make_folder(export, folder, "worldmods") && make_folder(export, folder, MOD_FOLDER) &&
           make_folder(export, folder, MOD_FOLDER "/textures");
}

// The files that belong to the export, and that a later one replaces.
static bool write_land(struct export *export, const char *folder) {
    struct luanti_world *world = EXPORT_NEW(export, struct luanti_world, 1);
    const char *map = luanti_path(export, folder, "map.sqlite");
    const char *mod = luanti_path(export, folder, MOD_FOLDER);
    if (!world || !map || !mod) {
        return false;
    }
    world->export = export;
    world->shift = shift_of(export->options.box);
    world->block_count = (int)trn_world_describe(export->world)->block_count;
    return luanti_write_map(world, map) && make_mod_folders(export, folder) &&
           luanti_write_mod(world, mod) &&
           luanti_write_file(export, folder, "terrane.json", NULL, 0, export->description);
}

// The files that are the player's to change. Luanti prefers a game in the world's own folder to
// the one that `gameid` names, so this empty one lets the world open with no game installed.
static bool write_settings(struct export *export, const char *folder) {
    return write_text(export, folder, "world.mt",
                      "gameid = minetest\nbackend = sqlite3\nplayer_backend = sqlite3\n"
                      "auth_backend = sqlite3\nmod_storage_backend = sqlite3\n") &&
           write_text(export, folder, "map_meta.txt",
                      "mg_name = singlenode\nchunksize = 5\nwater_level = -31000\nseed = 0\n"
                      "[end_of_params]\n") &&
           make_folder(export, folder, "game") &&
           write_text(export, folder, "game/game.conf", "title = Terrane\n");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool holds(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

// An idle server holds no lock, but it does keep its databases open, and the kernel grants a write
// lease only on a file that nobody else has open. Returns 0, or errno, which is then EAGAIN.
static int try_lease(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    // Were the file opened during the lease, the usual SIGIO would end the host. SIGURG is ignored.
    bool is_granted =
        fcntl(descriptor, F_SETSIG, SIGURG) == 0 && fcntl(descriptor, F_SETLEASE, F_WRLCK) == 0;
    int cause = is_granted ? 0 : errno;
    close(descriptor);
    return cause;
}

static bool check_closed(struct export *export, const char *folder) {
    // The server opens the first when it starts, but the map only when it needs a block.
    static const char *const databases[] = {"mod_storage.sqlite", "map.sqlite"};
    for (size_t i = 0; i < COUNT_OF(databases); i++) {
        const char *path = luanti_path(export, folder, databases[i]);
        if (!path) {
            return false;
        }
        int cause = try_lease(path);
        if (cause == EAGAIN) {
            return error_set(export->error, TRN_BUSY,
                             "%s is open in Luanti or another program; close that first", path);
        }
        if (cause) {
            return error_set(
                export->error, error_file_status(cause),
                "%s: cannot tell whether Luanti has it open (%s); export to a new folder", path,
                strerror(cause));
        }
    }
    // SQLite would apply the old map's journal to the new one.
    return (!holds(folder, "map.sqlite-journal") && !holds(folder, "map.sqlite-wal")) ||
           error_set(export->error, TRN_BUSY,
                     "%s was not closed cleanly; open it in Luanti once, and close it", folder);
}

// A world that was migrated to another kind of database would ignore the new map.sqlite.
static bool check_backend(struct export *export, const char *folder) {
    const char *path = luanti_path(export, folder, "world.mt");
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file) {
        return path && refuse(export);
    }
    char line[256], backend[32] = "sqlite3";
    while (fgets(line, sizeof line, file)) {
        sscanf(line, " backend = %31s", backend);
    }
    fclose(file);
    return strcmp(backend, "sqlite3") == 0 ||
           error_set(export->error, TRN_FILE_ERROR,
                     "%s keeps the map in %s, and only one in sqlite3 can be replaced", path,
                     backend);
}

// The export may take the place of an empty folder or, with `overwrite`, of an earlier export.
static bool check_target(struct export *export, const char *path, bool *holds_world) {
    *holds_world = holds(path, "world.mt");
    if (*holds_world && !holds(path, "terrane.json")) {
        return error_set(export->error, TRN_FILE_ERROR,
                         "%s is a world that Terrane did not export, and is never replaced", path);
    }
    if (*holds_world) {
        return export->options.overwrite
                   ? check_backend(export, path) && check_closed(export, path)
                   : error_set(export->error, TRN_FILE_ERROR,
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

// Moves the files that lie directly in one folder of `fresh` to the same place in `target`.
static bool move_files(struct export *export, const char *fresh, const char *target,
                       const char *within) {
    const char *from = luanti_path(export, fresh, within),
               *to = luanti_path(export, target, within);
    DIR *folder = from && to ? opendir(from) : NULL;
    if (!folder) {
        return from && to && refuse(export);
    }
    bool moved = true;
    for (const struct dirent *entry; moved && (entry = readdir(folder));) {
        struct stat status;
        const char *path = luanti_path(export, to, entry->d_name);
        moved = path && (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 || refuse(export));
        if (moved && S_ISREG(status.st_mode)) {
            moved = output_check(path, export->guard, export->error) &&
                    (renameat(dirfd(folder), entry->d_name, AT_FDCWD, path) == 0 || refuse(export));
        }
    }
    closedir(folder);
    return moved && (output_sync_folder(to) || refuse(export));
}

// Files are replaced one by one, so that whatever else the player keeps in the folders stays. The
// server may have been started while the land was written, so that is checked again.
static bool replace_land(struct export *export, const char *fresh, const char *target) {
    return check_closed(export, target) && make_mod_folders(export, target) &&
           move_files(export, fresh, target, MOD_FOLDER "/textures") &&
           move_files(export, fresh, target, MOD_FOLDER) && move_files(export, fresh, target, ".");
}

static bool put_in_place(struct export *export, const char *staging, const char *target,
                         bool holds_world) {
    const char *fresh = luanti_path(export, staging, "new");
    if (!fresh || !make_folder(export, staging, "new") || !write_land(export, fresh)) {
        return false;
    }
    if (holds_world) {
        return replace_land(export, fresh, target);
    }
    const char *parent = luanti_path(export, staging, "..");
    return parent && write_settings(export, fresh) &&
           ((rename(fresh, target) == 0 && output_sync_folder(parent)) || refuse(export));
}

static bool write_world(struct export *export, trn_box box, const char *path) {
    (void)box;
    char target[PATH_MAX], staging[PATH_MAX + 32];
    if (!realpath(path, target) && snprintf(target, sizeof target, "%s", path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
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
};
