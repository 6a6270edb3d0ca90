#include "io/world_file/transaction.h"

#include "base/error.h"

#include <assert.h>
#include <stdio.h>

static bool take_integer(void *value, sqlite3_stmt *row, trn_error *error) {
    (void)error;
    *(int64_t *)value = sqlite3_column_int64(row, 0);
    return true;
}

static bool read_integer(const struct database *database, const char *sql, int64_t *value,
                         trn_error *error) {
    return database_each(database, sql, take_integer, value, error);
}

// The stamp is the one row of sqlite_stat1, which every reader of format 1 allows and ignores.
static bool read_layout(struct transactions *transactions, trn_error *error) {
    const struct database *database = transactions->database;
    int64_t page = 0;
    if (!read_integer(database, "PRAGMA page_size", &transactions->page_bytes, error) ||
        !read_integer(database, "PRAGMA page_count", &transactions->page_count, error) ||
        !read_integer(database, "SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_stat1'",
                      &page, error)) {
        return false;
    }
    transactions->stamp.page = (uint32_t)page;
    return true;
}

static uint64_t id_in_file(const struct transactions *transactions) {
    return stamp_in_file(database_file(transactions->database), transactions->stamp.page,
                         transactions->page_bytes);
}

// Changes with every commit, whichever connection makes it.
static unsigned data_version(const struct transactions *transactions) {
    unsigned version = 0;
    sqlite3_file_control(transactions->database->handle, "main", SQLITE_FCNTL_DATA_VERSION,
                         &version);
    return version;
}

static void observe_file(struct transactions *transactions) {
    transactions->committed_id = transactions->stamp.id;
    transactions->id_in_file = id_in_file(transactions);
    transactions->data_version = data_version(transactions);
}

bool transactions_start(struct transactions *transactions, const struct database *database,
                        trn_error *error) {
    *transactions = (struct transactions){.database = database};
    if (!read_layout(transactions, error)) {
        return false;
    }
    observe_file(transactions);
    return true;
}

// The main file's stamp changes for two good reasons: another program has committed through SQLite,
// or has folded in a part of the log that was waiting.
static bool was_replaced(const struct transactions *transactions) {
    const struct database *database = transactions->database;
    if (id_in_file(transactions) == transactions->id_in_file ||
        data_version(transactions) != transactions->data_version) {
        return false;
    }
    return transactions->id_in_file == transactions->committed_id ||
           log_judge(database->path, database_file(database)) != LOG_BELONGS;
}

static bool check_in_place(const struct transactions *transactions, trn_error *error) {
    const struct database *database = transactions->database;
    int has_moved = 0;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return !(has_moved || was_replaced(transactions)) ||
           error_set(error, TRN_FILE_ERROR,
                     "%s: cannot write: the file was moved, removed or replaced while open",
                     database->path->shown);
}

// A table's first row lies at the very end of its page, where it can be read without SQLite.
static bool write_stamp(struct transactions *transactions, trn_error *error) {
    const struct database *database = transactions->database;
    struct stamp *stamp = &transactions->stamp;
    if (!read_layout(transactions, error) ||
        (stamp->page == 0 && !(database_run(database, "ANALYZE sqlite_schema", error) &&
                               read_layout(transactions, error)))) {
        return false;
    }
    sqlite3_randomness(sizeof stamp->id, &stamp->id);
    stamp->id |= 1;
    stamp->base = id_in_file(transactions);
    char sql[160];
    snprintf(sql, sizeof sql,
             "DELETE FROM sqlite_stat1; INSERT INTO sqlite_stat1 VALUES ('stamp', NULL, '%s')",
             stamp_format(*stamp).text);
    return database_run(database, sql, error);
}

bool transaction_stamp_draft(const struct database *database, trn_error *error) {
    return write_stamp(&(struct transactions){.database = database}, error);
}

// A file of an older format is migrated by the first transaction, so all or nothing.
static bool begin(struct transactions *transactions, trn_error *error) {
    return database_run(transactions->database, "BEGIN IMMEDIATE", error) &&
           check_in_place(transactions, error) && write_stamp(transactions, error) &&
           database_migrate(transactions->database, error);
}

// The main file gets a new stamp before the first edit goes to the log. Otherwise a backup of the
// closed world would look like the very file that the log continues.
static bool stamp_file(struct transactions *transactions, trn_error *error) {
    if (!begin(transactions, error) || !transaction_commit(transactions, error)) {
        return false;
    }
    // A reader can keep the log from being folded in. It has no use for the stamp, so those bytes
    // alone can go ahead.
    struct stamp stamp = transactions->stamp;
    if (stamp.base != 0 && transactions->id_in_file == stamp.base) {
        sqlite3_file *file = database_file(transactions->database);
        bool is_written = file->pMethods->xWrite(file, stamp_format(stamp).text, STAMP_BYTES,
                                                 stamp.page * transactions->page_bytes -
                                                     STAMP_BYTES) == SQLITE_OK &&
                          file->pMethods->xSync(file, SQLITE_SYNC_NORMAL) == SQLITE_OK;
        transactions->id_in_file = id_in_file(transactions);
        if (!is_written) {
            return error_set(error, TRN_FILE_ERROR, "%s: cannot write: the disk is full or failing",
                             transactions->database->path->shown);
        }
    }
    transactions->has_stamped_file = true;
    return true;
}

bool transaction_begin(struct transactions *transactions, trn_error *error) {
    assert(sqlite3_get_autocommit(transactions->database->handle));
    return (transactions->has_stamped_file || stamp_file(transactions, error)) &&
           begin(transactions, error);
}

bool transaction_commit(struct transactions *transactions, trn_error *error) {
    const struct database *database = transactions->database;
    assert(!sqlite3_get_autocommit(database->handle));
    int64_t page_count = 0;
    if (!read_integer(database, "PRAGMA page_count", &page_count, error)) {
        return false;
    }
    // With a chunk size, SQLite takes the hint as an order to allocate.
    int chunk_bytes = (int)transactions->page_bytes;
    sqlite3_int64 file_bytes = page_count * chunk_bytes;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk_bytes);
    bool is_committed = sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_SIZE_HINT,
                                             &file_bytes) == SQLITE_OK
                            ? database_run(database, "COMMIT", error)
                            : error_set(error, TRN_FILE_ERROR, "%s: cannot write: the disk is full",
                                        database->path->shown);
    if (is_committed) {
        observe_file(transactions);
    } else if (page_count > transactions->page_count) {
        sqlite3_file *file = database_file(database);
        file->pMethods->xTruncate(file, transactions->page_count * chunk_bytes);
    }
    return is_committed;
}

void transaction_roll_back(struct transactions *transactions) {
    // This fails, harmlessly, where SQLite has rolled back already.
    database_run(transactions->database, "ROLLBACK", NULL);
}
