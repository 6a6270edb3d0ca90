// The tables that change while a world is open: its edited chunks, its records and its player.
#ifndef TERRANE_IO_WORLD_FILE_STORE_H
#define TERRANE_IO_WORLD_FILE_STORE_H

#include "base/platform.h"
#include "io/world_file/codec.h"
#include "io/world_file/recovery.h"
#include "io/world_file/transaction.h"

#include <terrane/world_file.h>

// A connection and what goes with it. A writer has two, so that loading never waits for saving.
struct channel {
    struct mutex mutex; // guards the rest
    struct database database;
    sqlite3_stmt *chunk_statement;
    struct codec *codec;
};

struct file_store {
    const trn_allocator *allocator;
    struct arena arena;
    const struct disk_path *path;
    struct recovery recovery;
    int lock; // -1 for a reader

    struct channel reading, writing; // whoever locks both locks `writing` first
    struct transactions transactions;
    sqlite3_stmt *removal;
    bool is_saving; // `writing` is locked, and has begun a transaction

    // The lists of chunks and records, which are kept only while the world is being made.
    struct arena listed_records;
    trn_position *listed;
    size_t listed_count, listed_capacity;
};

// Give it a zeroed store, and close that even if this fails.
bool store_open(struct file_store *store, const struct disk_path *path, trn_file_access access,
                const trn_allocator *allocator, trn_error *error);
void store_close(struct file_store *store);

// The callbacks through which a world loads and saves chunks and records.
trn_edit_store store_callbacks(struct file_store *store);
// Readies them, once that world exists.
bool store_start(struct file_store *store, const trn_world *world, trn_error *error);

// Begins a transaction whose chunks are those of another recipe. End it through the callbacks'
// `commit` or `abandon`, even if this fails.
bool store_begin_saving_as(struct file_store *store, const trn_world *world, trn_error *error);

// Leaves `player` as it is if the file has none.
bool store_load_player(struct file_store *store, trn_player *player, trn_error *error);
bool store_save_player(struct file_store *store, const trn_player *player, trn_error *error);

// As trn_world_file_describe and trn_world_file_check.
bool store_describe(struct file_store *store, trn_world_file_info *info, trn_error *error);
bool store_check(struct file_store *store, trn_fault_listener *listener, void *context,
                 trn_error *error);

#endif
