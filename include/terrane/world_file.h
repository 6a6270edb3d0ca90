// World files: a recipe, a seed, a player, the edited chunks and the records in one SQLite
// database, as docs/world-format.md describes it. This header belongs to libterrane-io.
//
// Every function may be called from any thread, though none beside trn_world_file_close. Any that
// uses the disk may fail with TRN_FILE_ERROR or TRN_DAMAGED.
#ifndef TERRANE_WORLD_FILE_H
#define TERRANE_WORLD_FILE_H

#include "records.h"

typedef struct trn_world_file trn_world_file;

typedef enum trn_file_access {
    // Sees the file as it was when opened, whatever a writer does meanwhile.
    TRN_ACCESS_READ,
    // Saves edits on a thread of its own, within a second; with TRN_NO_THREADS, only at a flush. A
    // second writer gets TRN_BUSY, and so does one whose file has a hard link.
    TRN_ACCESS_WRITE,
} trn_file_access;

// Makes a file with a world's recipe, the files that it names, its settings and its seed, and with
// no edits. The file appears whole or not at all, and never takes the place of another.
TRN_API bool trn_world_file_create(const char *path, const trn_world *world, trn_error *error);

// Opens a file and makes its world. Of `options`, which may be NULL, only the threads, the cache,
// the allocator, the job system and the decorator are used. A missing file gives TRN_NOT_FOUND. A
// file that is not a world, or is of a newer version, is refused and left untouched. Free the
// result with trn_world_file_close.
TRN_API trn_world_file *trn_world_file_open(const char *path, trn_file_access access,
                                            const trn_world_options *options, trn_error *error);

// What the user should be told about opening the file, or NULL: that a log beside it was, or may
// have been, written for another copy of the world, and what has been kept aside. The text lives
// until the file is closed.
TRN_API const char *trn_world_file_notice(const trn_world_file *file);

// The file's world, which lives until the file is closed. Do not destroy it.
TRN_API trn_world *trn_world_file_world(const trn_world_file *file);

// Once this returns true, the player and every edit made before the call are on the disk. After a
// failure the saved world is as it was, and the edits stay in memory for the next try.
TRN_API bool trn_world_file_flush(trn_world_file *file, trn_error *error);

// False, with the cause, while the latest attempt to save has failed. Never waits for the disk.
TRN_API bool trn_world_file_can_save(trn_world_file *file, trn_error *error);

// Flushes a writer, then frees the file and its world whether or not that succeeded. Destroy the
// world's streams first. Accepts NULL.
TRN_API bool trn_world_file_close(trn_world_file *file, trn_error *error);

typedef struct trn_player {
    size_t size;
    trn_vector feet;
    double yaw, pitch; // degrees
    bool is_flying;
} trn_player;

// False if the file has no player yet. Set `player->size` first.
TRN_API bool trn_world_file_player(trn_world_file *file, trn_player *player);

// A writer saves the player along with the edits. Never waits for the disk. Ignores a player who is
// outside the world.
TRN_API void trn_world_file_set_player(trn_world_file *file, const trn_player *player);

typedef struct trn_world_file_info {
    size_t size;
    int32_t format_version;
    uint64_t chunk_count; // saved chunks
    uint64_t chunk_bytes; // what they take in the file
    trn_box bounds;       // in blocks, around them all; zero if there are none
    uint64_t digest;      // of them all, to tell whether a world has been edited since

    uint64_t record_chunk_count; // chunks in which blocks have records
    uint64_t named_record_count;
    uint64_t flowing_chunk_count; // chunks with pending flow
    uint64_t record_bytes;        // what all three take in the file
} trn_world_file_info;

// Sums up the saved chunks and records. Set `info->size` first.
TRN_API bool trn_world_file_describe(trn_world_file *file, trn_world_file_info *info,
                                     trn_error *error);

// Hears of a fault. `chunk` counts chunks, and is NULL for a fault that lies in no chunk.
typedef void trn_fault_listener(void *context, const trn_position *chunk, const char *message);

// Reads the whole file and every saved chunk and record. Tells `listener`, which may be NULL and
// must not use the file or its world, of each fault, and fails with TRN_DAMAGED if there was any.
// It also folds the write-ahead log in, and fails with TRN_FILE_ERROR or TRN_BUSY if it cannot. So
// true means that this one file is the world.
TRN_API bool trn_world_file_check(trn_world_file *file, trn_fault_listener *listener, void *context,
                                  trn_error *error);

// `from` names a block of the old recipe, with all its states, or one state. `to` names one of the
// new recipe. Unless that is one state, each block keeps what it can of its own.
typedef struct trn_block_mapping {
    const char *from, *to;
} trn_block_mapping;

typedef struct trn_upgrade {
    size_t size;
    // Names the new recipe. The seed and the edit store are ignored. A parameter that has no
    // setting here keeps the value that it has in the file.
    const trn_world_options *options;
    const trn_block_mapping *mappings; // other blocks are matched by name and state
    size_t mapping_count;
    // Goes ahead though the land changes. The edited blocks, and those with records, stay where
    // they are, and all others follow the new recipe.
    bool allows_new_land;
    trn_progress progress;
} trn_upgrade;

typedef struct trn_upgrade_result {
    size_t size;
    bool lacks_blocks; // an edited block has no counterpart in the new recipe
    bool changes_land; // in an edited chunk, or in a sample of the rest: see docs/upgrading.md
    trn_position changed_place; // a block where it does
    uint64_t rewritten_chunk_count;
    char notice[1012]; // as trn_world_file_notice, or empty
} trn_upgrade_result;

// Moves a world that no writer has open to a new recipe, all or nothing, with its edits, records,
// pending flow and player. Refuses with TRN_BAD_RECIPE, and the cause and its place, if it
// `lacks_blocks`, or `changes_land` without leave. It also fails as trn_world_file_open and
// trn_world_create do. `result` may be NULL, and is filled in after a refusal too.
TRN_API bool trn_world_file_upgrade(const char *path, const trn_upgrade *upgrade,
                                    trn_upgrade_result *result, trn_error *error);

#endif
