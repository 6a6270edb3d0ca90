#include "io/world_file/database.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Another process holds SQLite's locks only while it recovers or removes the log.
enum { BUSY_MILLISECONDS = 30000 };

// Places in SQLite's file header.
enum { HEADER_BYTES = 100, USER_VERSION_AT = 60, APPLICATION_ID_AT = 68 };

// Enough for any row but a source or a chunk, and for any SQL of our own.
enum { SHORT_BYTE_LIMIT = 1000 };

// A query's work is counted in steps of SQLite's virtual machine. A sound file needs less than one
// a byte.
enum { STEPS_PER_REPORT = 1000, STEPS_PER_BYTE = 2, SCHEMA_STEPS = 5000 };

bool database_fail_as_repeating(const struct database *database, trn_error *error) {
    return error_set(error, TRN_DAMAGED,
                     "%s: the world is damaged: its tables list more than the file can hold",
                     database->path->shown);
}

bool database_fail(const struct database *database, trn_error *error) {
    const char *name = database->path->shown, *message = sqlite3_errmsg(database->handle);
    int cause = sqlite3_system_errno(database->handle);
    switch (sqlite3_errcode(database->handle)) {
    case SQLITE_NOMEM:
        return error_out_of_memory(error);
    case SQLITE_INTERRUPT:
        return database_fail_as_repeating(database, error);
    case SQLITE_FULL:
        return error_set(error, TRN_FILE_ERROR, "%s: cannot write: the disk is full", name);
    case SQLITE_READONLY:
        return error_set(error, TRN_FILE_ERROR, "%s: cannot write: the file is read-only", name);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return error_set(error, TRN_BUSY, "%s: another program has locked this world", name);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return error_set(error, TRN_FILE_ERROR, "%s: %s: %s", name, message,
                         cause ? strerror(cause) : "the disk may be full or failing");
    default:
        return error_set(error, TRN_DAMAGED, "%s: the world is damaged: %s", name, message);
    }
}

int database_limit_rows(const struct database *database, int byte_limit) {
    return sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, byte_limit);
}

bool database_run(const struct database *database, const char *sql, trn_error *error) {
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database, error);
}

sqlite3_stmt *database_prepare(const struct database *database, const char *sql, trn_error *error) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL) != SQLITE_OK) {
        database_fail(database, error);
    }
    return statement;
}

bool database_write(const struct database *database, sqlite3_stmt *statement, trn_error *error) {
    bool is_done = sqlite3_step(statement) == SQLITE_DONE || database_fail(database, error);
    sqlite3_reset(statement);
    return is_done;
}

static bool visit_rows(const struct database *database, sqlite3_stmt *statement, row_visitor *visit,
                       void *context, trn_error *error) {
    int result;
    do {
        result = sqlite3_step(statement);
    } while (result == SQLITE_ROW && visit(context, statement, error));
    return result == SQLITE_DONE || (result != SQLITE_ROW && database_fail(database, error));
}

static int is_out_of_steps(void *steps_left) {
    return (*(int64_t *)steps_left -= STEPS_PER_REPORT) < 0;
}

bool database_each(const struct database *database, const char *sql, row_visitor *visit,
                   void *context, trn_error *error) {
    // Preparing is counted apart, since the first time it reads the schema.
    int64_t steps_left = SCHEMA_STEPS;
    sqlite3_progress_handler(database->handle, STEPS_PER_REPORT, is_out_of_steps, &steps_left);
    sqlite3_stmt *statement = database_prepare(database, sql, error);
    steps_left = SCHEMA_STEPS + STEPS_PER_BYTE * disk_world_bytes(database->path);
    bool is_done = statement && visit_rows(database, statement, visit, context, error);
    sqlite3_finalize(statement);
    sqlite3_progress_handler(database->handle, 0, NULL, NULL);
    return is_done;
}

static const struct {
    int32_t since; // the first version that has it
    const char *sql;
} tables[] = {
    {1,
     "CREATE TABLE world (seed INTEGER NOT NULL, recipe_name TEXT NOT NULL, recipe TEXT NOT NULL,"
     " checksum INTEGER NOT NULL)"},
    {1, "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT NOT NULL, bytes BLOB NOT NULL)"},
    {1, "CREATE TABLE settings (id INTEGER PRIMARY KEY, name TEXT NOT NULL, value NOT NULL)"},
    {1, "CREATE TABLE player (id INTEGER PRIMARY KEY, x REAL NOT NULL, y REAL NOT NULL,"
        " z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL, flying INTEGER NOT NULL)"},
    {1, "CREATE TABLE chunks (x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,"
        " checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (x, z, y))"},
    {FORMAT_WITH_RECORDS, "CREATE TABLE records (key TEXT NOT NULL PRIMARY KEY,"
                          " checksum INTEGER NOT NULL, data BLOB NOT NULL)"},
};

// SQLite makes this one at ANALYZE. Writers keep their stamp in it; see log.h.
static const char statistics[] = "CREATE TABLE sqlite_stat1(tbl,idx,stat)";

static bool take_version(void *version, sqlite3_stmt *row, trn_error *error) {
    (void)error;
    *(int32_t *)version = sqlite3_column_int(row, 0);
    return true;
}

bool database_version(const struct database *database, int32_t *version, trn_error *error) {
    *version = 0;
    return database_each(database, "PRAGMA user_version", take_version, version, error);
}

bool database_migrate(const struct database *database, trn_error *error) {
    int32_t version;
    if (!database_version(database, &version, error)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i].since > version && !database_run(database, tables[i].sql, error)) {
            return false;
        }
    }
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d", FORMAT_VERSION);
    return version >= FORMAT_VERSION || database_run(database, sql, error);
}

static bool is_same_but_for_spaces(const char *a, const char *b) {
    static const char spaces[] = " \t\r\n";
    for (;; a++, b++) {
        a += strspn(a, spaces);
        b += strspn(b, spaces);
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

static bool check_schema_row(void *context, sqlite3_stmt *row, trn_error *error) {
    const struct database *database = context;
    const char *sql = (const char *)sqlite3_column_text(row, 0);
    if (!sql) {
        return error_out_of_memory(error);
    }
    bool is_known = is_same_but_for_spaces(sql, statistics);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        is_known |= is_same_but_for_spaces(sql, tables[i].sql);
    }
    return is_known || error_set(error, TRN_DAMAGED,
                                 "%s: the world is damaged: it has a table, index, view or trigger "
                                 "that the format does not",
                                 database->path->shown);
}

// A computed column, a CHECK or an index on an expression is a stranger's code, which SQLite would
// run.
static bool check_schema(const struct database *database, trn_error *error) {
    return database_each(database, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL",
                         check_schema_row, (void *)database, error);
}

static bool check_version(const struct database *database, int64_t version, trn_error *error) {
    if (version > FORMAT_VERSION) {
        return error_set(error, TRN_FILE_ERROR,
                         "%s: has format version %" PRId64 ", and needs a newer Terrane than this "
                         "one, which reads version %d",
                         database->path->shown, version, FORMAT_VERSION);
    }
    return version > 0 || error_set(error, TRN_DAMAGED, "%s: the world is damaged: no version",
                                    database->path->shown);
}

static bool check_version_row(void *context, sqlite3_stmt *row, trn_error *error) {
    return check_version(context, sqlite3_column_int64(row, 0), error);
}

sqlite3_file *database_file(const struct database *database) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file && file->pMethods ? file : NULL;
}

// Reads the raw header, since the first query could already roll back another program's journal.
static bool check_header(const struct database *database, trn_error *error) {
    sqlite3_file *file = database_file(database);
    uint8_t header[HEADER_BYTES];
    if (!file || file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, "SQLite format 3", 16) != 0 ||
        read_big_endian(header + APPLICATION_ID_AT) != APPLICATION_ID) {
        return error_set(error, TRN_FILE_ERROR, "%s: is not a Terrane world",
                         database->path->shown);
    }
    return check_version(database, read_big_endian(header + USER_VERSION_AT), error);
}

static bool open_handle(struct database *database, const char *name, int flags, trn_error *error) {
    if (sqlite3_open_v2(name, &database->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        return database_fail(database, error);
    }
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    // A world may come from a stranger, and has no need to run code of its own or to use other
    // files.
    database_limit_rows(database, SHORT_BYTE_LIMIT);
    sqlite3_limit(database->handle, SQLITE_LIMIT_SQL_LENGTH, SHORT_BYTE_LIMIT);
    sqlite3_limit(database->handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    // Without this, a sync on macOS stops at the drive's cache. It reads nothing of the file.
    return database_run(database, "PRAGMA fullfsync = ON", error);
}

// Runs `setup`, and then the first query, which fixes a snapshot if `setup` began one.
static bool open_world(struct database *database, const char *name, int flags, const char *setup,
                       trn_error *error) {
    if (!open_handle(database, name, flags, error) || !check_header(database, error)) {
        return false;
    }
    // The log may hold a newer version than the header does, and then it is not ours to fold in.
    database_keep_log(database);
    if (!database_run(database, "PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY", error) ||
        !database_run(database, setup, error) ||
        !database_each(database, "PRAGMA user_version", check_version_row, database, error)) {
        return false;
    }
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    database->is_using_log = true;
    return check_schema(database, error);
}

// Reads the main file alone, with no locks and no files beside it.
static bool open_immutable(struct database *database, trn_error *error) {
    char uri[3 * PATH_BYTES + 32] = "file:";
    size_t length = strlen(uri);
    for (const char *at = database->path->real; *at; at++) {
        length += snprintf(uri + length, 4, "%%%02x", (unsigned char)*at);
    }
    snprintf(uri + length, sizeof uri - length, "?immutable=1");
    return open_world(database, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, "BEGIN", error);
}

// A reader asks for write access so that the last one to leave can fold the log in and remove it.
// SQLite also needs to make FILE-shm. Where it cannot, and there is no log, the main file is
// enough.
static bool open_snapshot(struct database *database, trn_error *error) {
    const struct disk_path *path = database->path;
    bool is_writable = disk_check_writable(path, NULL);
    if (is_writable || disk_has_log(path)) {
        int flags = is_writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
        if (open_world(database, path->real, flags, "PRAGMA query_only = ON; BEGIN", error)) {
            return true;
        }
        int code = sqlite3_errcode(database->handle);
        if (disk_has_log(path) || code == SQLITE_BUSY || code == SQLITE_NOMEM) {
            return false;
        }
        database_close(database);
    }
    return open_immutable(database, error);
}

bool database_open(struct database *database, const struct disk_path *path, enum database_use use,
                   trn_error *error) {
    *database = (struct database){.path = path};
    switch (use) {
    case DATABASE_SNAPSHOT:
        return open_snapshot(database, error);
    case DATABASE_WITHOUT_LOG:
        return open_immutable(database, error);
    case DATABASE_UNREAD:
        return open_handle(database, path->real, SQLITE_OPEN_READWRITE, error) &&
               check_header(database, error);
    case DATABASE_READ:
        return open_world(database, path->real, SQLITE_OPEN_READWRITE, "PRAGMA query_only = ON",
                          error);
    case DATABASE_WRITE:
        // Folding the log in after each commit keeps the main file whole for those who copy it.
        return open_world(database, path->real, SQLITE_OPEN_READWRITE, "", error) &&
               database_run(database,
                            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                            "PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 4194304",
                            error);
    default:
        return open_handle(database, disk_beside(path, DRAFT_SUFFIX).text,
                           SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    }
}

void database_keep_log(const struct database *database) {
    if (database->handle) {
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
}

void database_close(struct database *database) {
    // A backup may have been copied over the world while it was open.
    sqlite3_file *file = database->is_using_log ? database_file(database) : NULL;
    enum log_verdict verdict = file ? log_judge(database->path, file) : LOG_IS_EMPTY;
    if (verdict == LOG_IS_FOREIGN || verdict == LOG_IS_UNREADABLE) {
        database_keep_log(database);
    }
    sqlite3_stmt *statement;
    while (database->handle && (statement = sqlite3_next_stmt(database->handle, NULL))) {
        sqlite3_finalize(statement);
    }
    sqlite3_close(database->handle);
    *database = (struct database){.path = database->path};
}
