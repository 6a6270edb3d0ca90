// A world file, which is opened, checked, read, edited and saved.
//
// An input that begins as an SQLite database is the file itself. Changed bytes seldom get past
// SQLite, zstd and the checksums, so any other input is put into a sound file with those made
// right. It is these numbers, then a colon, then a chunk's bytes before compression:
//
//     IS_WIDE CHUNK_X CHUNK_Y CHUNK_Z PLAYER_X PLAYER_YAW REPEATS
//
// A wide recipe has more than 256 blocks. The chunk's last byte is added REPEATS more times.
#include "fuzz/fuzz.h"

#include "base/coordinates.h"
#include "base/memory.h"
#include "io/world_file/checksum.h"
#include "support/sandbox.h"

#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <terrane/world_file.h>
#include <unistd.h>
#include <zstd.h>

enum { IS_WIDE, CHUNK_X, CHUNK_Y, CHUNK_Z, PLAYER_X, PLAYER_YAW, REPEATS, NUMBER_COUNT };
enum { WIDE_BLOCK_COUNT = 260, REPEAT_LIMIT = 4 * CHUNK_VOLUME };

static char folder[PATH_MAX - 16], path[PATH_MAX];

static void remove_folder(void) {
    rmdir(folder);
}

static void make_folder(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/terrane-XXXXXX", temporary ? temporary : "/tmp");
    expect(mkdtemp(folder) && atexit(remove_folder) == 0, "no temporary folder");
    snprintf(path, sizeof path, "%s/fuzz.terrane", folder);
}

static void write_bytes(const uint8_t *bytes, size_t count) {
    FILE *stream = fopen(path, "wb");
    expect(stream && fwrite(bytes, 1, count, stream) == count && fclose(stream) == 0,
           "cannot write %s", path);
}

static void write_sound_file(bool is_wide) {
    static trn_world *worlds[2];
    if (!worlds[is_wide]) {
        char more[WIDE_BLOCK_COUNT * sizeof "  b000: {}\n"] = "", *end = more;
        for (int i = 0; is_wide && i < WIDE_BLOCK_COUNT; i++) {
            end += snprintf(end, sizeof "  b000: {}\n", "  b%d: {}\n", i);
        }
        worlds[is_wide] = sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, more);
    }
    trn_error error;
    expect(trn_world_file_create(path, worlds[is_wide], &error), "%s", error.message);
}

static void insert_rows(const int64_t *numbers, const void *data, size_t byte_count) {
    uint32_t checksum = 0;
    for (int i = CHUNK_X; i <= CHUNK_Z; i++) {
        checksum = checksum_integer(checksum, (uint64_t)numbers[i]);
    }
    char *sql =
        sqlite3_mprintf("INSERT INTO player VALUES (1, %lld, 0, 0, %lld, 0, 0);"
                        "INSERT INTO chunks VALUES (%lld, %lld, %lld, %u, ?)",
                        numbers[PLAYER_X], numbers[PLAYER_YAW], numbers[CHUNK_X], numbers[CHUNK_Y],
                        numbers[CHUNK_Z], checksum_bytes(checksum, data, byte_count));
    sqlite3 *database;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    for (const char *rest = sql; *rest;) {
        sqlite3_stmt *statement;
        assert_int_equal(sqlite3_prepare_v2(database, rest, -1, &statement, &rest), SQLITE_OK);
        sqlite3_bind_blob64(statement, 1, data, byte_count, SQLITE_STATIC);
        assert_int_equal(sqlite3_step(statement), SQLITE_DONE);
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    sqlite3_free(sql);
}

static void write_described(const uint8_t *bytes, size_t count) {
    char *text = fuzz_text(bytes, count), *at = text;
    int64_t numbers[NUMBER_COUNT];
    for (int i = 0; i < NUMBER_COUNT; i++) {
        numbers[i] = strtoll(at, &at, 10);
    }
    at += *at == ':';
    size_t given = count - (size_t)(at - text);
    size_t length = given + (uint64_t)numbers[REPEATS] % REPEAT_LIMIT;
    size_t room = ZSTD_compressBound(length);
    uint8_t *plain = malloc(length + 1), *data = malloc(room);
    memcpy(plain, at, given);
    memset(plain + given, given ? plain[given - 1] : 0, length - given);
    write_sound_file(numbers[IS_WIDE] & 1);
    insert_rows(numbers, data, ZSTD_compress(data, room, plain, length, 1));
    free(data);
    free(plain);
    free(text);
}

static void use(trn_world_file *file, trn_file_access access) {
    trn_error error = {0};
    trn_world *world = trn_world_file_world(file);
    trn_player player = {.size = sizeof player};
    trn_world_file_player(file, &player);
    expect(fabs(player.feet.x) <= (double)TRN_HORIZONTAL_LIMIT, "the player is outside the world");
    trn_world_file_info info = {.size = sizeof info};
    bool is_sound = trn_world_file_check(file, NULL, NULL, &error);
    if (!trn_world_file_describe(file, &info, &error) || !is_sound) {
        expect_reason(&error);
    }
    trn_position corner = {info.bounds.x, info.bounds.y, info.bounds.z};
    trn_block block;
    if (trn_world_get(world, corner, &block, &error)) {
        expect(trn_world_block_info(world, block), "no block has the id %d", block);
    } else {
        expect(!is_sound, "a file passed its check, and then: %s", error.message);
    }
    if (access == TRN_ACCESS_WRITE) {
        trn_world_file_set_player(file, &(trn_player){.size = sizeof player, .yaw = 7});
        bool is_saved =
            trn_world_set(world, corner, 1, &error) && trn_world_file_flush(file, &error);
        expect(is_saved || !is_sound, "a file passed its check, and then: %s", error.message);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    if (!*folder) {
        make_folder();
    }
    bool is_file = count >= 6 && memcmp(bytes, "SQLite", 6) == 0;
    (is_file ? write_bytes : write_described)(bytes, count);
    trn_world_options options = {.size = sizeof options, .threads = TRN_NO_THREADS};
    for (trn_file_access access = TRN_ACCESS_READ; access <= TRN_ACCESS_WRITE; access++) {
        trn_error error = {0};
        trn_world_file *file = trn_world_file_open(path, access, &options, &error);
        if (!file) {
            expect_reason(&error);
            break;
        }
        use(file, access);
        trn_world_file_close(file, NULL);
    }
    const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char name[sizeof path + 4];
        snprintf(name, sizeof name, "%s%s", path, suffixes[i]);
        unlink(name);
    }
    return 0;
}
