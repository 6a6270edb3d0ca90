// What stands behind a trn_world_file.
#ifndef TERRANE_IO_WORLD_FILE_FILE_H
#define TERRANE_IO_WORLD_FILE_FILE_H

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

struct trn_world_file {
    trn_allocator allocator;
    struct arena arena;
    struct disk_path path;
    trn_file_access access;
    int lock;
    struct recovery recovery;
    trn_world *world;

    struct channel reading, writing;
    struct transactions transactions; // on `writing`
    sqlite3_stmt *removal;
    bool is_saving_chunks; // a flush holds `writing`, and has begun a transaction
    trn_position *listed;  // kept only while the world is being made
    size_t listed_count, listed_capacity;

    struct mutex flushing; // held through trn_world_file_flush
    struct thread saver;
    bool has_saver;

    struct mutex mutex; // guards the rest, and is never held while using the disk
    struct condition closing;
    bool is_closing;
    trn_player player; // its size is 0 if there is none
    bool is_player_unsaved;
    trn_error last_failure; // its status is TRN_OK after a flush that succeeded
};

// The callbacks through which the file's world loads and saves chunks.
trn_edit_store store_for(trn_world_file *file);
// Readies them, once the world exists.
bool store_start(trn_world_file *file, trn_error *error);

bool player_load(trn_world_file *file, trn_error *error);
bool player_save(trn_world_file *file, trn_error *error);

#endif
