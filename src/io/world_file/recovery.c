#include "io/world_file/recovery.h"

#include "base/error.h"
#include "io/world_file/checksum.h"
#include "io/world_file/database.h"

#include <string.h>

// Other processes that open the world, or that fold its log in, get in the way only for a moment.
enum { PAUSE_MILLISECONDS = 2, FEW_TRIES = 10, MANY_TRIES = 500 };

static bool expect_ok(void *context, sqlite3_stmt *row, trn_error *error) {
    (void)context;
    const char *finding = (const char *)sqlite3_column_text(row, 0);
    return !finding || strcmp(finding, "ok") == 0 || error_set(error, TRN_DAMAGED, "%s", finding);
}

static bool expect_checksum(void *context, sqlite3_stmt *row, trn_error *error) {
    (void)context;
    trn_position position = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                             sqlite3_column_int64(row, 2)};
    const void *data = sqlite3_column_blob(row, 4);
    size_t byte_count = data ? (size_t)sqlite3_column_bytes(row, 4) : 0;
    return sqlite3_column_int64(row, 3) == checksum_chunk(position, data, byte_count) ||
           error_set(error, TRN_DAMAGED, "a checksum is wrong");
}

// Reads the whole world, and changes nothing.
static trn_status examine(const struct disk_path *path, enum database_use use) {
    struct database database;
    trn_error error;
    bool is_sound = database_open(&database, path, use, &error);
    if (is_sound) {
        database_limit_rows(&database, SOURCE_ROW_LIMIT);
        is_sound = database_each(&database, "PRAGMA integrity_check(1)", expect_ok, NULL, &error) &&
                   database_each(&database, "SELECT x, y, z, checksum, data FROM chunks",
                                 expect_checksum, NULL, &error);
    }
    database_keep_log(&database);
    database_close(&database);
    return is_sound ? TRN_OK : error.status;
}

// The last resort for a log with no stamps: one that belongs never damages a sound file.
static bool log_would_damage(const struct disk_path *path) {
    return examine(path, DATABASE_SNAPSHOT) == TRN_DAMAGED &&
           examine(path, DATABASE_WITHOUT_LOG) == TRN_OK;
}

// Every connection that uses the log holds a shared lock on the main file, so this lock proves that
// there is none, and keeps new ones waiting.
static bool lock_alone(sqlite3_file *file) {
    return file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_OK &&
           file->pMethods->xLock(file, SQLITE_LOCK_EXCLUSIVE) == SQLITE_OK;
}

static bool set_aside(struct recovery *recovery, const struct disk_path *path, trn_error *error) {
    struct disk_suffix suffix;
    if (!disk_set_log_aside(path, &suffix, error)) {
        return false;
    }
    error_write(&recovery->notice, TRN_OK,
                "%s: its log was written for another copy of the world, as after restoring a "
                "backup, and has been set aside as %s%s",
                path->shown, path->real, suffix.text);
    return true;
}

static bool settle_log(struct recovery *recovery, const struct disk_path *path, sqlite3_file *file,
                       trn_error *error) {
    bool is_writable = disk_check_writable(path, NULL), would_damage = false;
    enum log_verdict verdict = LOG_IS_EMPTY;
    for (int try = 0; try < (is_writable ? MANY_TRIES : 2 * FEW_TRIES); try++) {
        bool is_alone = is_writable && lock_alone(file);
        verdict = log_judge(path, file);
        bool is_foreign =
            verdict == LOG_IS_FOREIGN || (verdict == LOG_IS_UNSTAMPED && would_damage) ||
            (is_alone && log_compare(path, file, log_folded_frames(path)) == LOG_DIFFERS);
        bool is_set_aside = is_foreign && is_alone && set_aside(recovery, path, error);
        file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
        if (is_foreign && is_alone) {
            return is_set_aside;
        }
        if (!is_foreign && (verdict == LOG_IS_EMPTY || verdict == LOG_BELONGS)) {
            return true;
        }
        if (!is_foreign && verdict == LOG_IS_UNSTAMPED && (is_alone || try >= FEW_TRIES)) {
            would_damage = log_would_damage(path);
            if (!would_damage) {
                return true;
            }
        }
        sqlite3_sleep(PAUSE_MILLISECONDS);
    }
    if (verdict == LOG_IS_UNREADABLE) {
        return error_set(error, TRN_FILE_ERROR, "%s-wal: cannot read the world's log", path->real);
    }
    if (is_writable) {
        return error_set(error, TRN_BUSY,
                         "%s: was replaced while another program had it open; close that program",
                         path->shown);
    }
    recovery->must_skip_log = true;
    error_write(&recovery->notice, TRN_OK,
                "%s: its log was written for another copy of the world, and is not read",
                path->shown);
    return true;
}

bool recovery_start(struct recovery *recovery, const struct disk_path *path, trn_error *error) {
    *recovery = (struct recovery){0};
    if (!disk_has_log(path)) {
        return true;
    }
    struct database database;
    bool is_settled = database_open(&database, path, DATABASE_UNREAD, error) &&
                      settle_log(recovery, path, database_file(&database), error);
    database_close(&database);
    return is_settled;
}

static bool fold(const struct database *database, trn_error *error) {
    if (log_judge(database->path, database_file(database)) == LOG_IS_FOREIGN) {
        return error_set(error, TRN_BUSY, "%s: has changed since it was opened",
                         database->path->shown);
    }
    int frame_count = 0, folded_count = 0, result = SQLITE_BUSY;
    for (int try = 0; try < MANY_TRIES && result == SQLITE_BUSY; try++) {
        sqlite3_sleep(try ? PAUSE_MILLISECONDS : 0);
        result = sqlite3_wal_checkpoint_v2(database->handle, NULL, SQLITE_CHECKPOINT_PASSIVE,
                                           &frame_count, &folded_count);
    }
    if (result != SQLITE_OK) {
        return database_fail(database, error);
    }
    return folded_count == frame_count ||
           error_set(error, TRN_BUSY, "%s: another program has it open", database->path->shown);
}

bool recovery_fold_log(const struct disk_path *path, trn_error *error) {
    if (!disk_has_log(path)) {
        return true;
    }
    trn_error cause;
    struct database database;
    bool is_writable = disk_check_writable(path, &cause);
    bool is_whole =
        database_open(&database, path, is_writable ? DATABASE_READ : DATABASE_UNREAD, &cause) &&
        (is_writable ? fold(&database, &cause)
                     : log_compare(path, database_file(&database), UINT32_MAX) == LOG_MATCHES);
    database_close(&database);
    return is_whole || error_set(error, cause.status,
                                 "%s, so part of the world is still in %s-wal: keep the two files "
                                 "together until a check passes",
                                 cause.message, path->real);
}
