#include "io/world_file/schema.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

static const char *const tables[] = {
    "CREATE TABLE world (seed INTEGER NOT NULL, recipe_name TEXT NOT NULL, recipe TEXT NOT NULL,"
    " checksum INTEGER NOT NULL)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT NOT NULL, bytes BLOB NOT NULL)",
    "CREATE TABLE settings (id INTEGER PRIMARY KEY, name TEXT NOT NULL, value NOT NULL)",
    "CREATE TABLE player (id INTEGER PRIMARY KEY, x REAL NOT NULL, y REAL NOT NULL,"
    " z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL, flying INTEGER NOT NULL)",
    "CREATE TABLE chunks (x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,"
    " checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (x, z, y))",
};

// Database tools leave this one behind when they run ANALYZE.
static const char statistics[] = "CREATE TABLE sqlite_stat1(tbl,idx,stat)";

bool schema_create(const struct database *database, trn_error *error) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!database_run(database, tables[i], error)) {
            return false;
        }
    }
    return true;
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

static bool check_row(void *context, sqlite3_stmt *row, trn_error *error) {
    const struct database *database = context;
    const char *sql = (const char *)sqlite3_column_text(row, 0);
    if (!sql) {
        return error_out_of_memory(error);
    }
    bool is_known = is_same_but_for_spaces(sql, statistics);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        is_known |= is_same_but_for_spaces(sql, tables[i]);
    }
    return is_known || error_set(error, TRN_DAMAGED,
                                 "%s: the world is damaged: it has a table, index, view or trigger "
                                 "that the format does not",
                                 database->path->shown);
}

bool schema_check(const struct database *database, trn_error *error) {
    return database_each(database, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL", check_row,
                         (void *)database, error);
}
