#include "io/world_file/records.h"

#include "base/error.h"
#include "io/world_file/checksum.h"
#include "world/edits/record_format.h"

// The key counts, so that a value that has strayed to another is noticed.
static uint32_t checksum_record(const char *key, const void *bytes, size_t byte_count) {
    return checksum_bytes(checksum_name(0, key), bytes, byte_count);
}

// As database_each, but a file of format 1 has no rows.
static bool each_record(const struct database *database, const char *sql, row_visitor *visit,
                        void *context, trn_error *error) {
    int32_t version;
    return database_version(database, &version, error) &&
           (version < FORMAT_WITH_RECORDS || database_each(database, sql, visit, context, error));
}

// A damaged tree can list one row without end, so a scan may read only as much as the file holds.
struct scan {
    const struct database *database;
    int64_t read_bytes, file_bytes;
};

static bool scan_count(struct scan *scan, size_t bytes, trn_error *error) {
    scan->read_bytes += (int64_t)bytes;
    if (scan->read_bytes > scan->file_bytes) {
        scan->file_bytes = disk_world_bytes(scan->database->path);
    }
    return scan->read_bytes <= scan->file_bytes ||
           database_fail_as_repeating(scan->database, error);
}

// The key in a row's first column. NULL when out of memory.
static const char *key_in(sqlite3_stmt *row) {
    return sqlite3_column_type(row, 0) == SQLITE_NULL ? ""
                                                      : (const char *)sqlite3_column_text(row, 0);
}

struct lister {
    struct scan scan;
    struct arena *arena;
    trn_stored_record *records;
    size_t count, capacity;
};

static bool list_row(void *context, sqlite3_stmt *row, trn_error *error) {
    struct lister *lister = context;
    const char *text = key_in(row);
    if (!text) {
        return error_out_of_memory(error);
    }
    // Nobody can ask for a malformed key, so only a check reports it.
    struct record_key key;
    if (!record_key_parse(text, &key)) {
        return true;
    }
    lister->records = arena_reserve(lister->arena, lister->records, &lister->capacity,
                                    lister->count + 1, sizeof *lister->records);
    const char *copy = lister->records ? arena_copy_text(lister->arena, text, strlen(text)) : NULL;
    if (!copy) {
        return error_out_of_memory(error);
    }
    lister->records[lister->count++] =
        (trn_stored_record){copy, (size_t)sqlite3_column_int64(row, 1)};
    return scan_count(&lister->scan, strlen(text), error);
}

// Both the index and the rows are asked, so that a record that one of them has lost is reported
// when it is needed, and not taken to be absent. The index knows no sizes.
bool record_rows_list(const struct database *database, struct arena *arena,
                      const trn_stored_record **records, size_t *count, trn_error *error) {
    static const char rows[] = "SELECT key, max(length(data), 1) FROM records NOT INDEXED";
    struct lister lister = {{database}, arena};
    database_limit_rows(database, RECORD_ROW_LIMIT);
    bool is_listed =
        each_record(database, "SELECT key, 1 FROM records ORDER BY key", list_row, &lister,
                    error) &&
        (each_record(database, rows, list_row, &lister, error) || error->status == TRN_DAMAGED);
    *records = lister.records;
    *count = lister.count;
    return is_listed;
}

static bool fail_as_damaged(const struct database *database, const char *key, const char *fault,
                            trn_error *error) {
    return error_set(error, TRN_DAMAGED, "%s: the record \"%.300s\" is damaged: %s",
                     database->path->shown, key, fault);
}

// Checks a row of a key, a checksum and data, and gives the data.
static bool read_row(const struct database *database, sqlite3_stmt *row, trn_file *value,
                     trn_error *error) {
    *value = (trn_file){.name = key_in(row)};
    value->bytes = sqlite3_column_blob(row, 2);
    value->byte_count = value->bytes ? (size_t)sqlite3_column_bytes(row, 2) : 0;
    if (!value->name || sqlite3_errcode(database->handle) == SQLITE_NOMEM) {
        return error_out_of_memory(error);
    }
    if (sqlite3_column_int64(row, 1) !=
        checksum_record(value->name, value->bytes, value->byte_count)) {
        return fail_as_damaged(database, value->name, "its checksum is wrong", error);
    }
    struct record_key key;
    return (value->bytes && record_key_parse(value->name, &key) &&
            record_is_valid(key.kind, value->bytes, value->byte_count)) ||
           fail_as_damaged(database, value->name, "it is malformed", error);
}

bool record_rows_load(const struct database *database, const char *key, void *bytes,
                      size_t byte_count, trn_error *error) {
    sqlite3_stmt *row =
        database_prepare(database, "SELECT ?1, checksum, data FROM records WHERE key = ?1", error);
    if (!row) {
        return false;
    }
    sqlite3_bind_text(row, 1, key, -1, SQLITE_STATIC);
    int result = sqlite3_step(row);
    trn_file value = {0};
    bool is_loaded = false;
    if (result == SQLITE_ROW) {
        is_loaded = read_row(database, row, &value, error) &&
                    (value.byte_count == byte_count ||
                     fail_as_damaged(database, key, "its size has changed", error));
    } else if (result == SQLITE_DONE || result == SQLITE_CORRUPT || result == SQLITE_TOOBIG) {
        fail_as_damaged(database, key, "its row is missing or cannot be read", error);
    } else {
        database_fail(database, error);
    }
    if (is_loaded) {
        memcpy(bytes, value.bytes, byte_count);
    }
    sqlite3_finalize(row);
    return is_loaded;
}

bool record_rows_save(const struct database *database, const char *key, const void *bytes,
                      size_t byte_count, trn_error *error) {
    static const char save[] = "INSERT INTO records (key, checksum, data) VALUES (?1, ?2, ?3)"
                               " ON CONFLICT (key) DO UPDATE SET checksum = ?2, data = ?3";
    sqlite3_stmt *statement =
        database_prepare(database, byte_count ? save : "DELETE FROM records WHERE key = ?", error);
    if (!statement) {
        return false;
    }
    sqlite3_bind_text(statement, 1, key, -1, SQLITE_STATIC);
    if (byte_count > 0) {
        sqlite3_bind_int64(statement, 2, checksum_record(key, bytes, byte_count));
        sqlite3_bind_blob64(statement, 3, bytes, byte_count, SQLITE_STATIC);
    }
    bool is_saved = database_write(database, statement, error);
    sqlite3_finalize(statement);
    return is_saved;
}

static bool describe_row(void *context, sqlite3_stmt *row, trn_error *error) {
    trn_world_file_info *info = context;
    const char *text = key_in(row);
    struct record_key key;
    if (text && record_key_parse(text, &key)) {
        info->record_chunk_count += key.kind == RECORD_BLOCKS;
        info->flowing_chunk_count += key.kind == RECORD_FLOW;
        info->named_record_count += key.kind == RECORD_NAMED;
        info->record_bytes += (uint64_t)sqlite3_column_int64(row, 1);
    }
    return text || error_out_of_memory(error);
}

bool record_rows_describe(const struct database *database, trn_world_file_info *info,
                          trn_error *error) {
    return each_record(database, "SELECT key, length(data) FROM records", describe_row, info,
                       error);
}

struct record_checker {
    struct scan scan;
    damage_listener *note;
    void *context;
};

static bool check_row(void *context, sqlite3_stmt *row, trn_error *error) {
    struct record_checker *checker = context;
    trn_file value;
    if (!read_row(checker->scan.database, row, &value, error)) {
        struct record_key key;
        bool has_chunk = value.name && record_key_parse(value.name, &key) && !key.name;
        if (!checker->note(checker->context, has_chunk ? &key.chunk : NULL, error)) {
            return false;
        }
    }
    return scan_count(&checker->scan, value.byte_count + strlen(value.name ? value.name : ""),
                      error);
}

bool record_rows_check(const struct database *database, damage_listener *note, void *context,
                       trn_error *error) {
    return each_record(database, "SELECT key, checksum, data FROM records", check_row,
                       &(struct record_checker){{database}, note, context}, error);
}
