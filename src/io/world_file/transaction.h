// A writer's transactions. Each leaves a stamp (see log.h), and takes its room in the main file
// before it commits, so that a full disk cannot leave that file half updated.
#ifndef TERRANE_IO_WORLD_FILE_TRANSACTION_H
#define TERRANE_IO_WORLD_FILE_TRANSACTION_H

#include "io/world_file/database.h"

struct transactions {
    const struct database *database;
    int64_t page_bytes, page_count; // when the latest one began
    struct stamp stamp;             // of the latest one
    bool has_stamped_file;

    // What was seen after the latest commit, in order to notice a file that is copied over this
    // one.
    uint64_t committed_id, id_in_file;
    unsigned data_version;
};

bool transactions_start(struct transactions *transactions, const struct database *database,
                        trn_error *error);

// Fails if the file has been moved, removed or replaced, since what was written then would be lost.
// After either call has failed, roll back.
bool transaction_begin(struct transactions *transactions, trn_error *error);
bool transaction_commit(struct transactions *transactions, trn_error *error);
void transaction_roll_back(struct transactions *transactions);

// Gives a database that is being made its first stamp.
bool transaction_stamp_draft(const struct database *database, trn_error *error);

#endif
