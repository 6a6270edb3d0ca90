// A world file from a stranger runs no code, touches no other file, and cannot hang the program.
#include "io/world_file_support.h"

#include "base/memory.h"
#include "io/world_file/checksum.h"
#include "support/worlds.h"

#include <sys/stat.h>
#include <zstd.h>

enum { PAGE_BYTES = 4096 };

static sqlite3_stmt *prepare(const char *sql) {
    sqlite3 *database;
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_open(PATH, &database), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    return statement;
}

static void finish(sqlite3_stmt *statement) {
    sqlite3 *database = sqlite3_db_handle(statement);
    assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(database);
}

static void put_big_endian(uint8_t *at, uint32_t value, int byte_count) {
    for (int i = 0; i < byte_count; i++) {
        at[i] = (uint8_t)(value >> 8 * (byte_count - 1 - i));
    }
}

static void expect_unopened(const char *reason) {
    for (trn_file_access access = TRN_ACCESS_READ; access <= TRN_ACCESS_WRITE; access++) {
        trn_error error;
        assert_null(try_open(PATH, access, &error));
        expect_text(error.message, reason);
    }
}

TEST(a_file_with_sql_of_its_own_is_refused) {
    const char *const additions[] = {
        "CREATE TRIGGER t AFTER INSERT ON chunks BEGIN DELETE FROM chunks; END",
        "DROP TABLE player; CREATE VIEW player AS SELECT *, 0 yaw, 0 pitch, 0 flying FROM chunks",
        "ALTER TABLE chunks ADD COLUMN big AS (length(hex(zeroblob(99999))))",
        "ALTER TABLE player ADD COLUMN c CHECK (length(hex(zeroblob(99999))))",
        "CREATE INDEX i ON chunks (hex(data))",
        "CREATE VIRTUAL TABLE v USING dbstat",
    };
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        create_with_glass();
        run_sql(additions[i]);
        expect_refusal("that the format does not");
    }
}

TEST(a_world_that_database_tools_have_tidied_still_opens) {
    create_with_glass();
    run_sql("ANALYZE; PRAGMA journal_mode = DELETE; VACUUM; DROP TABLE player;"
            "CREATE TABLE player(\n\tid INTEGER PRIMARY KEY,x REAL NOT NULL,y REAL NOT NULL,\n"
            "z REAL NOT NULL,yaw REAL NOT NULL,pitch REAL NOT NULL,flying INTEGER NOT NULL)");
    close_file(open_file(TRN_ACCESS_WRITE));
    assert_int_equal(saved_block(-1, -33, 40), GLASS);
}

TEST(a_recipe_reads_no_file_but_those_in_the_world) {
    const char *const names[] = {"rock.vox", SOURCE_FOLDER "/recipes/models/boulder.vox"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *recipe;
        assert_true(asprintf(&recipe,
                             "terrane: 1\nfields: {height: 0}\n" TEST_BLOCKS TEST_BIOME
                             "structures: {rock: {model: '%s'}}",
                             names[i]) > 0);
        create_file(PATH);
        make_link(names[1], names[0]);
        run_sql("DELETE FROM settings");
        sqlite3_stmt *update = prepare("UPDATE world SET seed = 0, recipe = ?, checksum = ?,"
                                       " recipe_name = './mine.yaml'");
        sqlite3_bind_text(update, 1, recipe, -1, free);
        sqlite3_bind_int64(update, 2,
                           checksum_bytes(checksum_integer(0, 0), recipe, strlen(recipe)));
        sqlite3_step(update);
        finish(update);
        expect_unopened("is not among the files that came with this recipe");
        remove_files();
    }
}

// Gives the one chunk this data, with the right checksum.
static void expect_damaged_chunk(const void *data, size_t count, const char *reason) {
    create_with_glass();
    uint32_t checksum = checksum_integer(checksum_integer(checksum_integer(0, -1), -2), 1);
    sqlite3_stmt *update = prepare("UPDATE chunks SET data = ?, checksum = ?");
    sqlite3_bind_blob64(update, 1, data, count, SQLITE_STATIC);
    sqlite3_bind_int64(update, 2, checksum_bytes(checksum, data, count));
    sqlite3_step(update);
    finish(update);
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_error error;
    trn_block block;
    assert_false(
        trn_world_get(trn_world_file_world(file), (trn_position){-1, -33, 40}, &block, &error));
    expect_text(error.message, reason);
    close_file(file);
    remove_files();
}

TEST(a_chunk_that_is_huge_or_would_become_so_is_damaged) {
    enum { HUGE_BYTES = 5 << 20 };
    uint8_t *zeros = calloc(HUGE_BYTES, 1), bomb[1000];
    expect_damaged_chunk(zeros, HUGE_BYTES,
                         "-1,-2,1 (the blocks from -32,-64,32) is damaged: its row");
    expect_damaged_chunk(bomb, ZSTD_compress(bomb, sizeof bomb, zeros, HUGE_BYTES, 1),
                         "it does not decompress");
    free(zeros);
}

// Puts a chain of pages above a table's one leaf, each of which lists the next many times over, as
// sqlite.org/fileformat2.html describes them. A scan would meet the leaf 101 ^ `depth` times.
static void repeat_rows(const char *table, int depth) {
    enum { CELL_COUNT = 100, CELL_BYTES = 5, TABLE_INTERIOR = 5, PAGE_COUNT_AT = 28 };
    sqlite3_stmt *query = prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?");
    sqlite3_bind_text(query, 1, table, -1, SQLITE_STATIC);
    assert_int_equal(sqlite3_step(query), SQLITE_ROW);
    static struct contents file;
    uint8_t *root = file.bytes + (ptrdiff_t)(sqlite3_column_int(query, 0) - 1) * PAGE_BYTES;
    finish(query);
    read_contents(&file);
    for (int level = 0; level < depth; level++) {
        expect(file.count + PAGE_BYTES < sizeof file.bytes, "too deep");
        memcpy(file.bytes + file.count, root, PAGE_BYTES);
        file.count += PAGE_BYTES;
        uint32_t child = (uint32_t)(file.count / PAGE_BYTES);
        memset(root, 0, PAGE_BYTES);
        root[0] = TABLE_INTERIOR;
        put_big_endian(root + 3, CELL_COUNT, 2);
        put_big_endian(root + 5, PAGE_BYTES - CELL_COUNT * CELL_BYTES, 2);
        put_big_endian(root + 8, child, 4);
        for (size_t cell = 0; cell < CELL_COUNT; cell++) {
            uint32_t at = (uint32_t)(PAGE_BYTES - (cell + 1) * CELL_BYTES);
            put_big_endian(root + 12 + 2 * cell, at, 2);
            put_big_endian(root + at, child, 4);
        }
        put_big_endian(file.bytes + PAGE_COUNT_AT, child, 4);
    }
    write_file(PATH, file.bytes, file.count);
}

TEST(a_small_file_cannot_list_endless_rows) {
    const char *const tables[] = {"world", "settings", "player"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        create_file(PATH);
        run_sql("INSERT INTO player VALUES (1, 0, 0, 0, 0, 0, 0)");
        repeat_rows(tables[i], 7);
        expect_unopened("more than the file can hold");
        remove_files();
    }
    // The index of chunks is sound, so this world opens.
    create_with_glass();
    repeat_rows("chunks", 7);
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_error error;
    assert_false(trn_world_file_describe(
        file, &(trn_world_file_info){.size = sizeof(trn_world_file_info)}, &error));
    expect_text(error.message, "more than the file can hold");
    assert_false(trn_world_file_check(file, NULL, NULL, NULL));
    close_file(file);
}

TEST(a_small_file_cannot_fill_memory_by_listing_one_blob_again) {
    create_file(PATH);
    run_sql("INSERT INTO files VALUES (1, 'a', zeroblob(20000))");
    repeat_rows("files", 1);
    expect_unopened("more than the file can hold");
}

TEST(a_sound_file_of_many_tiny_chunks_is_within_the_limit_on_work) {
    create_file(PATH);
    run_sql("WITH RECURSIVE c(x) AS (SELECT 0 UNION ALL SELECT x + 1 FROM c LIMIT 20000)"
            "INSERT INTO chunks SELECT x, 0, 0, 0, zeroblob(20) FROM c; VACUUM");
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_world_file_info info = {.size = sizeof info};
    trn_error error;
    assert_true(trn_world_file_describe(file, &info, NULL) && info.chunk_count == 20000);
    // Each has the wrong checksum, and nothing else is amiss.
    assert_false(trn_world_file_check(file, NULL, NULL, &error));
    expect_text(error.message, "has 20000 faults");
    close_file(file);
}

TEST(a_pipe_or_a_link_beside_a_world_is_not_opened) {
    const char *const names[] = {PATH "-wal", PATH "-shm", PATH "-journal", PATH "-lock"};
    create_file(PATH);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        make_pipe(names[i]);
        expect_unopened("is not an ordinary file");
        assert_int_equal(unlink(names[i]), 0);
        make_link("other", names[i]);
        expect_unopened("is not an ordinary file");
        assert_true(unlink(names[i]) == 0 && access("other", F_OK) != 0);
    }
}

// SQLite takes the name for that of a "super-journal", and removes that once it has rolled back.
TEST(a_journal_cannot_have_another_file_removed) {
    static const uint8_t mark[] = {0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7};
    uint8_t journal[1024] = {1}, *end = journal + sizeof journal;
    end[-17] = 'k';                   // the name
    put_big_endian(end - 16, 1, 4);   // its length
    put_big_endian(end - 12, 'k', 4); // the sum of its bytes
    memcpy(end - sizeof mark, mark, sizeof mark);
    create_file(PATH);
    write_file(PATH "-journal", journal, sizeof journal);
    write_file("k", "keep", 4);
    trn_world_file_close(try_open(PATH, TRN_ACCESS_READ, NULL), NULL);
    assert_int_equal(access("k", F_OK), 0);
    expect_unopened("is not a world's journal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_file_with_sql_of_its_own_is_refused),
        IN_FOLDER(a_world_that_database_tools_have_tidied_still_opens),
        IN_FOLDER(a_recipe_reads_no_file_but_those_in_the_world),
        IN_FOLDER(a_chunk_that_is_huge_or_would_become_so_is_damaged),
        IN_FOLDER(a_small_file_cannot_list_endless_rows),
        IN_FOLDER(a_small_file_cannot_fill_memory_by_listing_one_blob_again),
        IN_FOLDER(a_sound_file_of_many_tiny_chunks_is_within_the_limit_on_work),
        IN_FOLDER(a_pipe_or_a_link_beside_a_world_is_not_opened),
        IN_FOLDER(a_journal_cannot_have_another_file_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
