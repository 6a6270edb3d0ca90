// The public handle on a world file: its world, its player, and the thread that saves them.
#ifndef TERRANE_IO_WORLD_FILE_FILE_H
#define TERRANE_IO_WORLD_FILE_FILE_H

#include "io/world_file/store.h"

struct trn_world_file {
    trn_allocator allocator;
    trn_file_access access;
    struct disk_path path;
    struct file_store store;
    trn_world *world;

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

// An edited chunk is saved whole. So one that was written without the game's decorator would lose
// the decorator's blocks for good, and a file remembers in this named record that it has one.
#define DECORATED_RECORD "terrane/decorated"

// For a writer of a file that has that record. Fails unless the options have a decorator.
bool file_demand_decorator(const trn_world_options *options, const char *path, trn_error *error);

#endif
