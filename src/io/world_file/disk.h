// Every call that world files make to the file system, apart from SQLite's own.
#ifndef TERRANE_IO_WORLD_FILE_DISK_H
#define TERRANE_IO_WORLD_FILE_DISK_H

#include "io/platform.h"

// A file as its user named it, and its absolute path with links followed, which is the same for
// every process and which SQLite cannot mistake for a URI.
struct disk_path {
    char shown[PATH_BYTES];
    char real[PATH_BYTES];
};

// The path of a file that lies beside the world, such as "-wal".
struct disk_name {
    char text[PATH_BYTES + 32];
};
struct disk_name disk_beside(const struct disk_path *path, const char *suffix);

// Finds a regular file that exists, and has nothing beside it that is unsafe to open.
bool disk_find(struct disk_path *path, const char *name, trn_error *error);
// Finds the place for a file that does not.
bool disk_find_new(struct disk_path *path, const char *name, trn_error *error);

// SQLite writes both the file and its folder.
bool disk_check_writable(const struct disk_path *path, trn_error *error);
// Each hard link would get a lock and a log of its own, and be blind to those of the others.
bool disk_check_one_name(const struct disk_path *path, trn_error *error);
// NULL if the file beside the world cannot be read.
FILE *disk_read_beside(const struct disk_path *path, const char *suffix);
// Whether part of the world may be in a write-ahead log.
bool disk_has_log(const struct disk_path *path);
// The size of the file and its log together.
int64_t disk_world_bytes(const struct disk_path *path);

// Renames the log, never over another file, and gives its new suffix. Nothing may be using it.
struct disk_suffix {
    char text[32];
};
bool disk_set_log_aside(const struct disk_path *path, struct disk_suffix *suffix, trn_error *error);

// Takes the lock that only one writer can have, and that ends with its process. -1 on failure.
int disk_lock(const struct disk_path *path, trn_error *error);
// Accepts -1.
void disk_unlock(const struct disk_path *path, int lock);

// A new world is drafted under another name, with the lock held, and then published.
#define DRAFT_SUFFIX "-terrane-draft"
void disk_remove_draft(const struct disk_path *path);
bool disk_publish_draft(const struct disk_path *path, trn_error *error);

#endif
