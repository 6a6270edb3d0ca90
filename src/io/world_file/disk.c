#include "io/world_file/disk.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fail_with_errno(const char *name, const char *action, trn_error *error) {
    return error_set(error, errno == ENOENT ? TRN_NOT_FOUND : TRN_FILE_ERROR, "%s: cannot %s: %s",
                     name, action, strerror(errno));
}

static bool fail_as_existing(const char *name, trn_error *error) {
    return error_set(error, TRN_FILE_ERROR,
                     "%s: already exists, and a new world never takes the place of a file", name);
}

struct disk_name disk_beside(const struct disk_path *path, const char *suffix) {
    struct disk_name name;
    snprintf(name.text, sizeof name.text, "%s%s", path->real, suffix);
    return name;
}

static struct disk_name folder_of(const char *path) {
    struct disk_name folder = {"."};
    int length = (int)(platform_last_part(path) - path);
    if (length > 0) {
        snprintf(folder.text, sizeof folder.text, "%.*s", length, path);
    }
    return folder;
}

static void sync_folder(const struct disk_path *path) {
    platform_sync_folder(folder_of(path->real).text);
}

FILE *disk_read_beside(const struct disk_path *path, const char *suffix) {
    return platform_open_stream(disk_beside(path, suffix).text);
}

// A journal that ends with this mark names another file, which SQLite would read and then remove.
static bool journal_names_another_file(const struct disk_path *path) {
    static const uint8_t mark[] = {0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7};
    uint8_t end[sizeof mark];
    FILE *stream = disk_read_beside(path, "-journal");
    if (!stream) {
        return false;
    }
    bool has_end =
        fseek(stream, -(long)sizeof end, SEEK_END) == 0 && fread(end, sizeof end, 1, stream) == 1;
    fclose(stream);
    return has_end && memcmp(end, mark, sizeof mark) == 0;
}

// An archive may bring a link or a pipe under these names, and opening a pipe waits for ever.
static bool check_beside(const struct disk_path *path, trn_error *error) {
    const char *const suffixes[] = {"-wal", "-shm", "-journal", "-lock"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        struct file_status status;
        if (platform_name_status(disk_beside(path, suffixes[i]).text, &status) &&
            status.kind != FILE_KIND_ORDINARY) {
            return error_set(error, TRN_FILE_ERROR, "%s%s: is not an ordinary file; remove it",
                             path->real, suffixes[i]);
        }
    }
    return !journal_names_another_file(path) ||
           error_set(error, TRN_FILE_ERROR, "%s-journal: is not a world's journal; remove it",
                     path->real);
}

bool disk_find(struct disk_path *path, const char *name, trn_error *error) {
    snprintf(path->shown, sizeof path->shown, "%s", name);
    struct file_status status;
    if (!platform_real_path(name, path->real) || !platform_file_status(path->real, &status) ||
        !platform_may_read(path->real)) {
        return fail_with_errno(name, "open the world", error);
    }
    if (status.kind != FILE_KIND_ORDINARY) {
        return error_set(error, TRN_FILE_ERROR, "%s: is %s, not a Terrane world", name,
                         status.kind == FILE_KIND_FOLDER ? "a folder" : "a device or a pipe");
    }
    return check_beside(path, error);
}

bool disk_find_new(struct disk_path *path, const char *name, trn_error *error) {
    snprintf(path->shown, sizeof path->shown, "%s", name);
    struct file_status status;
    if (platform_name_status(name, &status)) {
        return fail_as_existing(name, error);
    }
    const char *last_part = platform_last_part(name);
    if (errno != ENOENT || !*last_part || !platform_real_path(folder_of(name).text, path->real)) {
        return fail_with_errno(name, "make the world", error);
    }
    size_t length = strlen(path->real), room = sizeof path->real - length;
    const char *slash = path->real[length - 1] == '/' ? "" : "/";
    if ((size_t)snprintf(path->real + length, room, "%s%s", slash, last_part) >= room) {
        errno = ENAMETOOLONG;
        return fail_with_errno(name, "make the world", error);
    }
    return check_beside(path, error);
}

bool disk_check_writable(const struct disk_path *path, trn_error *error) {
    // The superuser may write anything, but a file that nobody may write is meant to be kept.
    struct file_status status;
    if (!platform_may_write(path->real) || !platform_file_status(path->real, &status) ||
        status.is_read_only) {
        return error_set(error, TRN_FILE_ERROR, "%s: cannot write: the file is read-only",
                         path->shown);
    }
    if (!platform_may_write(folder_of(path->real).text)) {
        return error_set(error, TRN_FILE_ERROR, "%s: cannot write: its folder is read-only",
                         path->shown);
    }
    return true;
}

bool disk_check_one_name(const struct disk_path *path, trn_error *error) {
    struct file_status status;
    return !platform_file_status(path->real, &status) || status.name_count <= 1 ||
           error_set(error, TRN_BUSY,
                     "%s: cannot write: the file has another name (a hard link), under which its "
                     "lock and its log would be missed; remove that name, or write to a copy",
                     path->shown);
}

static int64_t size_of(const char *name) {
    struct file_status status;
    return platform_file_status(name, &status) ? (int64_t)status.bytes : 0;
}

bool disk_has_log(const struct disk_path *path) {
    return size_of(disk_beside(path, "-wal").text) > 0;
}

int64_t disk_world_bytes(const struct disk_path *path) {
    return size_of(path->real) + size_of(disk_beside(path, "-wal").text);
}

bool disk_set_log_aside(const struct disk_path *path, struct disk_suffix *suffix,
                        trn_error *error) {
    struct file_status status;
    int number = 0;
    do {
        snprintf(suffix->text, sizeof suffix->text, "-wal-foreign-%d", ++number);
    } while (platform_name_status(disk_beside(path, suffix->text).text, &status));
    if (!platform_replace(disk_beside(path, "-wal").text, disk_beside(path, suffix->text).text)) {
        return fail_with_errno(path->shown, "set aside the log of another world", error);
    }
    platform_remove(disk_beside(path, "-shm").text);
    sync_folder(path);
    return true;
}

// The lock is on a file of its own: closing any descriptor of the database would drop the POSIX
// locks that SQLite holds on it in this process.
int disk_lock(const struct disk_path *path, trn_error *error) {
    int lock = platform_lock(disk_beside(path, "-lock").text);
    if (lock < 0 && errno == EBUSY) {
        error_write(error, TRN_BUSY, "%s: another writer has this world open", path->shown);
    } else if (lock < 0) {
        fail_with_errno(path->shown, errno == ENOLCK ? "lock the world" : "write", error);
    }
    return lock;
}

void disk_unlock(const struct disk_path *path, int lock) {
    if (lock >= 0) {
        platform_unlock(disk_beside(path, "-lock").text, lock);
    }
}

// SQLite would replay a log that it found under a new database's name.
static void remove_logs(const char *database) {
    const char *const suffixes[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char name[sizeof(struct disk_name) + 16];
        snprintf(name, sizeof name, "%s%s", database, suffixes[i]);
        platform_remove(name);
    }
}

void disk_remove_draft(const struct disk_path *path) {
    struct disk_name draft = disk_beside(path, DRAFT_SUFFIX);
    platform_remove(draft.text);
    remove_logs(draft.text);
}

bool disk_publish_draft(const struct disk_path *path, trn_error *error) {
    struct file_status status;
    if (platform_name_status(path->real, &status)) {
        return fail_as_existing(path->shown, error);
    }
    // The log of a world that was moved away may hold the only copy of its latest edits.
    struct disk_suffix suffix;
    if (disk_has_log(path) && !disk_set_log_aside(path, &suffix, error)) {
        return false;
    }
    remove_logs(path->real);
    if (!platform_move(disk_beside(path, DRAFT_SUFFIX).text, path->real)) {
        return errno == EEXIST ? fail_as_existing(path->shown, error)
                               : fail_with_errno(path->shown, "make the world", error);
    }
    sync_folder(path);
    return true;
}
