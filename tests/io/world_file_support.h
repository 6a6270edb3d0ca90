// What the tests of world files share. Each runs in a temporary folder of its own.
#ifndef TERRANE_TESTS_WORLD_FILE_SUPPORT_H
#define TERRANE_TESTS_WORLD_FILE_SUPPORT_H

#include "base/memory.h"
#include "support/sandbox.h"
#include "support/system.h"

#include <dirent.h>
#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <terrane/world_file.h>
#include <unistd.h>

#define PATH "test.terrane"
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

static inline int enter_folder(void **state) {
    const char *temporary = getenv("TMPDIR");
    char *folder = NULL;
    if (asprintf(&folder, "%s/terrane-XXXXXX", temporary ? temporary : "/tmp") < 0) {
        return -1;
    }
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

// Returns how many files there were.
static inline int remove_files(void) {
    int count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        // Windows does not remove a file that is read-only.
        count +=
            unlink(entry->d_name) == 0 || (entry->d_name[0] != '.' && errno == EACCES &&
                                           !chmod(entry->d_name, 0700) && !unlink(entry->d_name));
    }
    return folder && closedir(folder) == 0 ? count : -1;
}

static inline int leave_folder(void **state) {
    remove_files();
    int result = chdir("/") || rmdir(*state);
    free(*state);
    return result;
}

static inline void create_file(const char *path) {
    trn_world *world = sandbox_create();
    trn_error error;
    expect(trn_world_file_create(path, world, &error), "%s", error.message);
    trn_world_destroy(world);
}

// With no threads, so that only a flush saves.
static inline trn_world_file *try_open(const char *path, trn_file_access access, trn_error *error) {
    trn_world_options options = {.size = sizeof options, .threads = TRN_NO_THREADS};
    return trn_world_file_open(path, access, &options, error);
}

static inline trn_world_file *open_file(trn_file_access access) {
    trn_error error;
    trn_world_file *file = try_open(PATH, access, &error);
    expect(file, "%s", error.message);
    return file;
}

static inline void close_file(trn_world_file *file) {
    trn_error error;
    expect(trn_world_file_close(file, &error), "%s", error.message);
}

static inline trn_block saved_block(int64_t x, int64_t y, int64_t z) {
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_block block = sandbox_get(trn_world_file_world(file), x, y, z);
    close_file(file);
    return block;
}

static inline void run_sql(const char *sql) {
    sqlite3 *database;
    assert_int_equal(sqlite3_open(PATH, &database), SQLITE_OK);
    expect(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK, "%s",
           sqlite3_errmsg(database));
    sqlite3_close(database);
}

struct contents {
    size_t count;
    uint8_t bytes[1 << 17];
};

static inline void read_contents(struct contents *contents) {
    FILE *stream = fopen(PATH, "rb");
    expect(stream, "cannot read the file");
    *contents = (struct contents){0};
    contents->count = fread(contents->bytes, 1, sizeof contents->bytes, stream);
    assert_true(feof(stream) && fclose(stream) == 0);
}

static inline void write_file(const char *name, const void *bytes, size_t count) {
    FILE *stream = fopen(name, "wb");
    expect(stream && fwrite(bytes, 1, count, stream) == count && fclose(stream) == 0,
           "cannot write the file");
}

static inline void expect_contents(const struct contents *expected) {
    static struct contents now;
    read_contents(&now);
    assert_memory_equal(&now, expected, sizeof now);
}

static inline void create_with_glass(void) {
    create_file(PATH);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    sandbox_set(trn_world_file_world(file), -1, -33, 40, GLASS);
    close_file(file);
}

static inline void expect_refusal(const char *reason) {
    static struct contents before;
    read_contents(&before);
    trn_error error;
    for (trn_file_access access = TRN_ACCESS_READ; access <= TRN_ACCESS_WRITE; access++) {
        assert_null(try_open(PATH, access, &error));
        expect_text(error.message, reason);
    }
    trn_world *world = sandbox_create();
    assert_false(trn_world_file_create(PATH, world, &error));
    expect_text(error.message, "already exists");
    trn_world_destroy(world);
    expect_contents(&before);
    assert_int_equal(remove_files(), 1);
}

#endif
