#include "io/world_file/recovery.h"

#include "base/error.h"
#include "io/world_file/checksum.h"
#include "io/world_file/records.h"

#include <string.h>

// Other processes that open the world, or that fold its log in, get in the way only for a moment.
enum { PAUSE_MILLISECONDS = 2, FEW_TRIES = 10, MANY_TRIES = 500 };
enum { COPY_PIECE_BYTES = 16 << 10 };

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

static bool stop_at_damage(void *context, const trn_position *chunk, const trn_error *damage) {
    (void)context, (void)chunk, (void)damage;
    return false;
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
                                 expect_checksum, NULL, &error) &&
                   record_rows_check(&database, stop_at_damage, NULL, &error);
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

// The first piece goes last, so that a copy that is cut short is not taken for a world.
static bool copy_file(sqlite3_file *from, sqlite3_file *to) {
    uint8_t piece[COPY_PIECE_BYTES];
    sqlite3_int64 end = 0;
    bool is_copied = from->pMethods->xFileSize(from, &end) == SQLITE_OK;
    while (is_copied && end > 0) {
        int64_t start = (end - 1) / COPY_PIECE_BYTES * COPY_PIECE_BYTES;
        is_copied = from->pMethods->xRead(from, piece, (int)(end - start), start) == SQLITE_OK &&
                    to->pMethods->xWrite(to, piece, (int)(end - start), start) == SQLITE_OK;
        end = start;
    }
    return is_copied && to->pMethods->xSync(to, SQLITE_SYNC_NORMAL) == SQLITE_OK;
}

// SQLite gives a journal, whose name is the world's with one more dash, the world's own
// permissions, and syncs its folder. So the copy is made as one.
static int copy_as_journal(sqlite3_vfs *vfs, const struct disk_path *path, sqlite3_file *file,
                           const char *name) {
    enum {
        FLAGS = SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                SQLITE_OPEN_EXCLUSIVE
    };
    const char *names = sqlite3_create_filename(path->real, name, "", 0, NULL);
    sqlite3_file *copy = names ? sqlite3_malloc(vfs->szOsFile) : NULL;
    int result = SQLITE_NOMEM, granted = 0;
    if (copy) {
        copy->pMethods = NULL;
        result = vfs->xOpen(vfs, sqlite3_filename_journal(names), copy, FLAGS, &granted);
    }
    if (result == SQLITE_OK && !(granted & SQLITE_OPEN_READWRITE && copy_file(file, copy))) {
        result = SQLITE_IOERR;
    }
    if (copy && copy->pMethods) {
        copy->pMethods->xClose(copy);
    }
    if (result == SQLITE_IOERR) {
        vfs->xDelete(vfs, name, false);
    }
    sqlite3_free(copy);
    sqlite3_free_filename((char *)names);
    return result;
}

static bool copy_aside(struct recovery *recovery, const struct disk_path *path, sqlite3_file *file,
                       trn_error *error) {
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    struct disk_name name;
    for (int number = 1, is_taken = true; is_taken; number++) {
        struct disk_suffix suffix;
        snprintf(suffix.text, sizeof suffix.text, "-before_log_%d", number);
        name = disk_beside(path, suffix.text);
        is_taken = false;
        vfs->xAccess(vfs, name.text, SQLITE_ACCESS_EXISTS, &is_taken);
    }
    int result = copy_as_journal(vfs, path, file, name.text);
    if (result != SQLITE_OK) {
        return result == SQLITE_NOMEM
                   ? error_out_of_memory(error)
                   : error_set(error, TRN_FILE_ERROR,
                               "%s: cannot write %s, to keep the world as it is before its log is "
                               "replayed: the disk may be full",
                               path->shown, name.text);
    }
    error_write(&recovery->notice, TRN_OK,
                "%s: a log from an older Terrane or a database tool has been replayed. If you had "
                "just restored a backup, that is kept as %s; otherwise you may remove that file",
                path->shown, name.text);
    return true;
}

// A log holds only new pages, and nothing of those that it replaces. So one with no stamps that
// fits a sound file may equally have been written for it or for a later state of it. It is
// replayed, for it may hold acknowledged edits, and the file is kept too, for it may be a restored
// backup.
static bool keep_both(struct recovery *recovery, const struct disk_path *path, sqlite3_file *file,
                      trn_error *error) {
    bool is_in_doubt = log_compare(path, file, UINT32_MAX) != LOG_MATCHES &&
                       examine(path, DATABASE_WITHOUT_LOG) != TRN_DAMAGED;
    bool is_kept = !is_in_doubt || !lock_alone(file) || copy_aside(recovery, path, file, error);
    file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    return is_kept;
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
                return !is_alone || keep_both(recovery, path, file, error);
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
