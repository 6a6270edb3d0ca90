// Dealing with the write-ahead log that a crash, a full disk or another program leaves beside a
// world.
#ifndef TERRANE_IO_WORLD_FILE_RECOVERY_H
#define TERRANE_IO_WORLD_FILE_RECOVERY_H

#include "io/world_file/disk.h"

struct recovery {
    trn_error notice;   // its message is empty unless a log was, or may be, foreign
    bool must_skip_log; // the log is foreign, but the world is read-only, so it is still there
};

// Sets aside a log that was written for another file of this name. Call it before the world is
// opened, since SQLite would replay that log.
bool recovery_start(struct recovery *recovery, const struct disk_path *path, trn_error *error);

// Copies the log into the main file. Fails unless that file alone is then the world.
bool recovery_fold_log(const struct disk_path *path, trn_error *error);

#endif
