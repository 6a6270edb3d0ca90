// What world files ask of the file system beside SQLite: a writer's lock, and a name for a new
// file.
#ifndef TERRANE_IO_WORLD_FILE_DISK_H
#define TERRANE_IO_WORLD_FILE_DISK_H

#include <limits.h>
#include <terrane/base.h>

// A file as its user named it, and its absolute path with links followed, which is the same for
// every process and which SQLite cannot mistake for a URI.
struct disk_path {
    char shown[PATH_MAX];
    char real[PATH_MAX];
};

// The path of a file that lies beside the world, such as "-wal".
struct disk_name {
    char text[PATH_MAX + 16];
};
struct disk_name disk_beside(const struct disk_path *path, const char *suffix);

// Finds a regular file that exists, and has nothing beside it that is unsafe to open.
bool disk_find(struct disk_path *path, const char *name, trn_error *error);
// Finds the place for a file that does not.
bool disk_find_new(struct disk_path *path, const char *name, trn_error *error);

// SQLite writes both the file and its folder.
bool disk_check_writable(const struct disk_path *path, trn_error *error);
// Whether part of the world may be in a write-ahead log.
bool disk_has_log(const struct disk_path *path);
// The size of the file and its log together.
int64_t disk_world_bytes(const struct disk_path *path);

// Takes the lock that only one writer can have, and that ends with its process. -1 on failure.
int disk_lock(const struct disk_path *path, trn_error *error);
// Accepts -1.
void disk_unlock(const struct disk_path *path, int lock);

// A new world is drafted under another name, with the lock held, and then published.
#define DRAFT_SUFFIX "-terrane-draft"
void disk_remove_draft(const struct disk_path *path);
bool disk_publish_draft(const struct disk_path *path, trn_error *error);

#endif
