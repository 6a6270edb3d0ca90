#include "io/world_file_support.h"

#include "base/hash.h"
#include "base/platform.h"
#include "support/worlds.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

TEST(a_world_comes_back_with_its_seed_settings_edits_and_player) {
    enum { KINDS = 300 };
    char more[KINDS * 16] = "";
    for (int i = 0; i < KINDS; i++) {
        snprintf(more + strlen(more), 16, "  b%d: {}\n", i);
    }
    trn_world *source = sandbox_create_with(
        (trn_world_options){
            .seed = UINT64_MAX - 5, .settings = &(trn_setting){"depth", 4}, .setting_count = 1},
        more);
    assert_true(trn_world_file_create(PATH, source, NULL));
    trn_world_destroy(source);

    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    trn_player player = {.size = sizeof player};
    assert_false(trn_world_file_player(file, &player));
    for (int i = 0; i < KINDS; i++) {
        sandbox_set(trn_world_file_world(file), i % 32 - TRN_HORIZONTAL_LIMIT, -32768, i / 32,
                    (trn_block)(SANDBOX_BLOCK_COUNT + i));
    }
    trn_world_file_set_player(file,
                              &(trn_player){sizeof player, {1e12 + 0.25, -3, 7}, 9, -5, true});
    close_file(file);

    file = open_file(TRN_ACCESS_READ);
    trn_world *world = trn_world_file_world(file);
    assert_true(trn_world_describe(world)->seed == UINT64_MAX - 5);
    assert_int_equal(sandbox_get(world, 0, -5, SHORE_Z), GRASS);
    for (int i = 0; i < KINDS; i++) {
        assert_int_equal(sandbox_get(world, i % 32 - TRN_HORIZONTAL_LIMIT, -32768, i / 32),
                         SANDBOX_BLOCK_COUNT + i);
    }
    assert_true(trn_world_file_player(file, &player));
    assert_true(player.feet.x == 1e12 + 0.25 && player.pitch == -5 && player.is_flying);
    trn_world_file_info info = {.size = sizeof info};
    assert_true(trn_world_file_describe(file, &info, NULL));
    assert_true(info.chunk_count == 1 && info.bounds.y == -32768 && info.bounds.width == 32);
    close_file(file);
    assert_int_equal(remove_files(), 1);
}

// Follows docs/world-format.md, and shares no code with the library.
static trn_world *create_with_a_cabin(const trn_file *files, size_t file_count) {
    static const char text[] = "terrane: 1\n"
                               "fields: {height: 0}\n"
                               "blocks: {stone: {}}\n"
                               "biomes: {land: {ground: stone}}\n"
                               "structures: {cabin: {model: builtin:cabin, spacing: 32}}\n";
    const trn_file recipe = {"cabins", text, sizeof text - 1};
    trn_world_options options = {.size = sizeof options,
                                 .recipe = &recipe,
                                 .files = files,
                                 .file_count = file_count,
                                 .threads = TRN_NO_THREADS};
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    expect(world, "%s", error.message);
    return world;
}

TEST(a_world_keeps_the_built_in_models_that_it_began_with) {
    trn_world *today = create_with_a_cabin(NULL, 0);
    assert_int_equal(trn_world_describe(today)->file_count, 1);
    assert_string_equal(trn_world_describe(today)->files[0].name, "builtin:cabin");

    // As if the cabin had been a boulder in the version that made the file.
    struct arena arena = arena_make(&memory_default, 0);
    trn_file boulder;
    assert_true(platform_read_file(&arena, SOURCE_FOLDER "/recipes/models/boulder.vox", 1 << 20,
                                   &boulder, NULL));
    boulder.name = "builtin:cabin";
    trn_world *earlier = create_with_a_cabin(&boulder, 1);
    assert_true(trn_world_file_create(PATH, earlier, NULL));

    const trn_box box = {0, -8, 0, 64, 32, 64};
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    assert_true(test_digest(trn_world_file_world(file), box) == test_digest(earlier, box));
    assert_true(test_digest(today, box) != test_digest(earlier, box));
    close_file(file);
    trn_world_destroy(earlier);
    trn_world_destroy(today);
    arena_destroy(&arena);
}

TEST(a_chunk_is_stored_as_the_format_page_says) {
    create_with_glass();
    sqlite3 *database;
    sqlite3_stmt *row;
    assert_int_equal(sqlite3_open(PATH, &database), SQLITE_OK);
    sqlite3_prepare_v2(database, "SELECT checksum, data FROM chunks WHERE x=-1 AND y=-2 AND z=1",
                       -1, &row, NULL);
    assert_int_equal(sqlite3_step(row), SQLITE_ROW);
    const uint8_t *data = sqlite3_column_blob(row, 1);
    unsigned count = (unsigned)sqlite3_column_bytes(row, 1);
    const int64_t position[] = {-1, -2, 1};
    assert_int_equal(sqlite3_column_int64(row, 0),
                     crc32(crc32(0, (const uint8_t *)position, sizeof position), data, count));

    static uint8_t plain[1 << 16];
    static const char names[] = "\2\0stone\0glass";
    assert_int_equal(ZSTD_decompress(plain, sizeof plain, data, count), sizeof names + 32768);
    assert_memory_equal(plain, names, sizeof names);
    for (int i = 0; i < 32768; i++) {
        assert_int_equal(plain[sizeof names + i], i == (31 * 32 + 8) * 32 + 31);
    }
    sqlite3_finalize(row);
    sqlite3_close(database);
}

TEST(edits_reach_the_disk_with_no_flush) {
    create_file(PATH);
    trn_world_file *file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, NULL, NULL);
    sandbox_set(trn_world_file_world(file), 0, 0, 0, GLASS);
    for (int tries = 0; saved_block(0, 0, 0) != GLASS; tries++) {
        expect(tries < 1200, "the edit was never saved");
        usleep(100000);
    }
    close_file(file);
}

struct flusher {
    trn_world_file *file;
    atomic_int flush_count;
    atomic_bool should_stop, has_failed;
};

static void keep_flushing(void *argument) {
    struct flusher *flusher = argument;
    for (; !flusher->should_stop; flusher->flush_count++) {
        flusher->has_failed = flusher->has_failed || !trn_world_file_flush(flusher->file, NULL);
        usleep(500);
    }
}

TEST(edits_made_while_a_stream_runs_and_another_thread_flushes_are_all_kept) {
    enum { COUNT = 1024 };
    create_file(PATH);
    struct flusher flusher = {.file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, NULL, NULL)};
    trn_world *world = trn_world_file_world(flusher.file);
    trn_stream *stream = trn_stream_create(
        world, &(trn_stream_options){sizeof(trn_stream_options), 32, .horizon = TRN_NO_HORIZON},
        NULL);
    struct thread thread;
    assert_true(stream && thread_start(&thread, keep_flushing, &flusher));
    for (int i = 0; i < COUNT; i++) {
        while (flusher.flush_count < i / 64) {
            usleep(100);
        }
        sandbox_set(world, i % 32 - 16, -1, i / 32 - 16, GLASS);
        trn_stream_move(stream, (trn_vector){0}, (trn_vector){0});
        trn_stream_poll(stream, &(trn_event){.size = sizeof(trn_event)});
    }
    flusher.should_stop = true;
    thread_join(&thread);
    assert_true(!flusher.has_failed && trn_stream_check(stream, NULL));
    trn_stream_destroy(stream);
    close_file(flusher.file);

    trn_world_file *file = open_file(TRN_ACCESS_READ);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(sandbox_get(trn_world_file_world(file), i % 32 - 16, -1, i / 32 - 16),
                         GLASS);
    }
    close_file(file);
}

TEST(a_second_writer_is_refused_and_a_reader_keeps_its_view) {
    create_with_glass();
    trn_world_file *reader = open_file(TRN_ACCESS_READ), *writer = open_file(TRN_ACCESS_WRITE);
    trn_error error;
    assert_null(try_open("./" PATH, TRN_ACCESS_WRITE, &error));
    assert_int_equal(error.status, TRN_BUSY);

    sandbox_set(trn_world_file_world(writer), -1, -33, 40, DIRT);
    assert_true(trn_world_file_flush(writer, NULL));
    assert_int_equal(saved_block(-1, -33, 40), DIRT);
    assert_int_equal(sandbox_get(trn_world_file_world(reader), -1, -33, 40), GLASS);
    close_file(writer);
    close_file(open_file(TRN_ACCESS_WRITE));
    close_file(reader);
    assert_int_equal(remove_files(), 1);
}

TEST(a_symbolic_link_does_not_get_past_the_lock) {
    create_file(PATH);
    make_link(PATH, "alias");
    trn_world_file *writer = open_file(TRN_ACCESS_WRITE);
    trn_error error;
    assert_null(try_open("alias", TRN_ACCESS_WRITE, &error));
    assert_int_equal(error.status, TRN_BUSY);
    close_file(writer);
}

TEST(a_hard_link_does_not_get_past_the_lock) {
    create_with_glass();
    trn_world_file *writer = open_file(TRN_ACCESS_WRITE);
    make_hard_link(PATH, "alias");
    trn_error error;
    assert_null(try_open("alias", TRN_ACCESS_WRITE, &error));
    expect_text(error.message, "hard link");
    close_file(writer);
    assert_int_equal(saved_block(-1, -33, 40), GLASS);
    // The draft's name is one that a killed `create` leaves.
    assert_int_equal(rename("alias", PATH "-terrane-draft"), 0);
    close_file(open_file(TRN_ACCESS_WRITE));
}

TEST(the_lock_is_held_through_a_descriptor_that_may_write_as_nfs_requires) {
    create_file(PATH);
    trn_world_file *writer = open_file(TRN_ACCESS_WRITE);
    assert_true(is_open_to_write(PATH "-lock"));
    close_file(writer);
}

static uint64_t saved_chunk_count(void) {
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_world_file_info info = {.size = sizeof info};
    assert_true(trn_world_file_describe(file, &info, NULL));
    close_file(file);
    return info.chunk_count;
}

TEST(a_chunk_whose_edits_are_all_undone_leaves_the_file) {
    create_with_glass();
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    trn_world *world = trn_world_file_world(file);
    sandbox_set(world, -1, -33, 40, STONE);
    sandbox_set(world, 0, 0, 0, GLASS);
    sandbox_set(world, 0, 0, 0, NOTHING);
    assert_true(trn_world_file_flush(file, NULL));
    assert_int_equal(saved_chunk_count(), 0);
    // Once it has left memory too, it is generated and not looked for in the file.
    for (int64_t i = 1; i <= 2200; i++) {
        sandbox_get(world, 32 * i, -1, 0);
    }
    assert_int_equal(sandbox_get(world, -1, -33, 40), STONE);
    sandbox_set(world, -1, -33, 41, DIRT);
    close_file(file);
    assert_int_equal(saved_chunk_count(), 1);
}

// Knows the most bytes that were in use at once. For one thread.
struct meter {
    size_t bytes, peak_bytes;
};

static void *allocate_metered(void *context, size_t bytes) {
    struct meter *meter = context;
    void *memory = malloc(bytes);
    meter->bytes += malloc_usable_size(memory);
    meter->peak_bytes = meter->bytes > meter->peak_bytes ? meter->bytes : meter->peak_bytes;
    return memory;
}

static void release_metered(void *context, void *memory) {
    ((struct meter *)context)->bytes -= malloc_usable_size(memory);
    free(memory);
}

static bool stop_near_the_end(void *context, double done) {
    (void)context;
    return done < 0.9;
}

TEST(a_large_fill_takes_little_memory_and_is_still_all_or_nothing) {
    // The sandbox's sea bed with glass above it takes 16 KiB a chunk, and 80 MiB in all.
    enum { CHUNK_COUNT = 5120 };
    const trn_box box = {0, -2, 128, INT64_C(32) * CHUNK_COUNT, 1, 1};
    create_file(PATH);
    struct meter meter = {0};
    trn_allocator allocator = {allocate_metered, release_metered, &meter};
    trn_world_options options = {.size = sizeof options,
                                 .threads = TRN_NO_THREADS,
                                 .cache_bytes = 1 << 20,
                                 .allocator = &allocator};
    trn_world_file *file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, &options, NULL);
    trn_world *world = trn_world_file_world(file);
    sandbox_fill(world, (trn_box){0, -2, 129, 1, 40, 1}, DIRT);

    trn_error error;
    assert_false(
        trn_world_fill(world, &box, GLASS, &(trn_progress){.report = stop_near_the_end}, &error));
    assert_int_equal(error.status, TRN_CANCELLED);
    assert_int_equal(sandbox_get(world, 0, -2, 128), WATER);
    assert_true(trn_world_file_flush(file, NULL));
    assert_int_equal(saved_chunk_count(), 3);

    sandbox_fill(world, box, GLASS);
    assert_true(meter.peak_bytes < 64 << 20);
    assert_int_equal(saved_chunk_count(), CHUNK_COUNT + 2);
    assert_int_equal(sandbox_get(world, 0, -2, 128), GLASS);
    assert_int_equal(sandbox_get(world, 0, -2, 129), DIRT);
    assert_int_equal(sandbox_get(world, box.width - 1, -2, 128), GLASS);

    sandbox_fill(world, box, WATER);
    assert_int_equal(sandbox_get(world, box.width - 1, -2, 128), WATER);
    close_file(file);
    assert_int_equal(saved_chunk_count(), 3);
}

TEST(with_no_room_a_flush_fails_whole_and_the_edits_wait_in_memory) {
    limit_file_size(UINT64_MAX);
    create_with_glass();
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    trn_world *world = trn_world_file_world(file);
    sandbox_fill(world, (trn_box){-1, -33, 40, 3200, 1, 1}, WATER);
    uint64_t room = 0;
    for (;; room += 1500) {
        trn_error error, noted;
        limit_file_size(room);
        bool is_flushed = trn_world_file_flush(file, &error);
        limit_file_size(UINT64_MAX);
        assert_int_equal(trn_world_file_can_save(file, &noted), is_flushed);
        assert_int_equal(saved_block(-1, -33, 40), is_flushed ? WATER : GLASS);
        assert_int_equal(saved_block(3198, -33, 40), is_flushed ? WATER : STONE);
        if (is_flushed) {
            break;
        }
        assert_int_equal(error.status, TRN_FILE_ERROR);
        expect_text(error.message, PATH);
        assert_string_equal(noted.message, error.message);
        assert_int_equal(sandbox_get(world, 3198, -33, 40), WATER);
    }
    assert_true(room > 6000 && trn_world_file_check(file, NULL, NULL, NULL));
    close_file(file);
}

TEST(with_no_room_a_world_can_be_read_and_a_new_one_leaves_nothing) {
    limit_file_size(UINT64_MAX);
    create_with_glass();
    trn_world *world = sandbox_create();
    trn_error error;
    limit_file_size(5000);
    bool is_made = trn_world_file_create("other", world, &error);
    trn_world_file *file = try_open(PATH, TRN_ACCESS_READ, NULL);
    limit_file_size(UINT64_MAX);
    assert_true(!is_made && error.status == TRN_FILE_ERROR && file);
    assert_int_equal(sandbox_get(trn_world_file_world(file), -1, -33, 40), GLASS);
    close_file(file);
    trn_world_destroy(world);
    close_file(open_file(TRN_ACCESS_READ));
    assert_int_equal(remove_files(), 1);
}

TEST(a_read_only_file_is_read_and_never_written) {
    create_with_glass();
    assert_int_equal(chmod(PATH, 0444), 0);
    static struct contents before;
    read_contents(&before);
    trn_error error;
    assert_null(try_open(PATH, TRN_ACCESS_WRITE, &error));
    expect_text(error.message, "read-only");

    trn_world_file *file = open_file(TRN_ACCESS_READ);
    trn_world *world = trn_world_file_world(file);
    assert_int_equal(sandbox_get(world, -1, -33, 40), GLASS);
    sandbox_set(world, -1, -33, 40, DIRT);
    assert_false(trn_world_file_flush(file, &error));
    expect_text(error.message, "read-only");
    assert_int_equal(sandbox_get(world, -1, -33, 40), DIRT);
    close_file(file);
    expect_contents(&before);
    assert_int_equal(remove_files(), 1);
}

TEST(a_file_that_was_removed_acknowledges_nothing) {
    needs_posix("to remove a file that is open");
    create_file(PATH);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    sandbox_set(trn_world_file_world(file), 0, 0, 0, GLASS);
    assert_int_equal(unlink(PATH), 0);
    trn_error error;
    assert_false(trn_world_file_close(file, &error));
    expect_text(error.message, "removed");
}

static void note_fault(void *context, const trn_position *chunk, const char *message) {
    (void)message;
    if (chunk) {
        *(trn_position *)context = *chunk;
    }
}

TEST(a_damaged_chunk_is_reported_by_position_and_never_replaced) {
    const char *const harms[] = {"UPDATE chunks SET data = substr(data, 1, length(data) - 1)",
                                 "UPDATE chunks SET data = x''", "UPDATE chunks SET data = 7",
                                 "UPDATE chunks SET checksum = checksum + 1"};
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        create_with_glass();
        run_sql(harms[i]);
        static struct contents before;
        read_contents(&before);
        trn_world_file *file = open_file(TRN_ACCESS_WRITE);
        trn_world *world = trn_world_file_world(file);
        trn_error error;
        trn_block block;
        assert_false(trn_world_get(world, (trn_position){-5, -40, 33}, &block, &error));
        assert_int_equal(error.status, TRN_DAMAGED);
        expect_text(error.message, "chunk -1,-2,1 (the blocks from -32,-64,32)");
        assert_false(trn_world_set(world, (trn_position){-5, -40, 33}, DIRT, NULL));
        assert_false(trn_world_fill(world, &(trn_box){-32, -64, 32, 64, 32, 32}, DIRT, NULL, NULL));
        assert_int_equal(sandbox_get(world, 0, -40, 33), STONE);
        trn_position faulty = {0};
        assert_false(trn_world_file_check(file, note_fault, &faulty, &error));
        assert_true(faulty.x == -1 && faulty.y == -2 && faulty.z == 1);
        close_file(file);
        expect_contents(&before);
        remove_files();
    }
}

// Either an error, or the right block: never the generated one.
static bool notices_damage(void) {
    trn_world_file *file = try_open(PATH, TRN_ACCESS_READ, NULL);
    trn_block block = GLASS;
    bool is_read = file && trn_world_get(trn_world_file_world(file), (trn_position){-1, -33, 40},
                                         &block, NULL);
    assert_true(!is_read || block == GLASS);
    char bytes[4] = "";
    size_t count;
    is_read = is_read && trn_world_named_record(trn_world_file_world(file), "ann", bytes,
                                                sizeof bytes, &count, NULL);
    assert_true(!is_read || strcmp(bytes, "axe") == 0);
    bool is_sound = file && trn_world_file_check(file, NULL, NULL, NULL);
    assert_true(is_read || !is_sound);
    trn_world_file_close(file, NULL);
    return !is_sound;
}

TEST(no_flipped_bit_or_lost_tail_quietly_undoes_an_edit) {
    create_with_glass();
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    trn_edit edit = {sizeof edit, .records = &(trn_record){"ann", {0}, "axe", 3},
                     .record_count = 1};
    assert_true(trn_world_edit(trn_world_file_world(file), &edit, NULL));
    close_file(file);
    static struct contents sound;
    read_contents(&sound);
    assert_int_equal(chmod(PATH, 0644), 0);
    struct random random = {9};
    int noticed = 0;
    // The last four pages are the chunks, the records and their indexes, and hold bytes only at
    // their ends.
    for (size_t at = sound.count - 16384; at < sound.count; at++) {
        if (sound.bytes[at] != 0) {
            uint8_t bit = (uint8_t)(1 << random_below(&random, 8));
            sound.bytes[at] ^= bit;
            write_file(PATH, sound.bytes, sound.count);
            sound.bytes[at] ^= bit;
            noticed += notices_damage();
        }
    }
    assert_true(noticed > 40);
    for (size_t count = 50; count < sound.count; count += 3000) {
        write_file(PATH, sound.bytes, count);
        assert_true(notices_damage());
    }
}

TEST(foreign_newer_and_altered_files_are_refused_and_untouched) {
    write_file(PATH, "", 0);
    expect_refusal("not a Terrane world");
    write_file(PATH, sandbox_recipe.bytes, sandbox_recipe.byte_count);
    expect_refusal("not a Terrane world");
    run_sql("CREATE TABLE world (seed)");
    expect_refusal("not a Terrane world");
    create_file(PATH);
    run_sql("PRAGMA user_version = 3");
    expect_refusal("newer");
    create_file(PATH);
    run_sql("UPDATE world SET seed = seed + 1");
    expect_refusal("checksum");

    trn_error error;
    assert_null(try_open(PATH, TRN_ACCESS_WRITE, &error));
    assert_int_equal(error.status, TRN_NOT_FOUND);
    assert_null(try_open(".", TRN_ACCESS_READ, &error));
    expect_text(error.message, "folder");
    assert_int_equal(remove_files(), 0);
}

TEST(any_name_is_only_a_name) {
    needs_posix("names with colons and quotes");
    const char *const names[] = {":memory:", "file:a?mode=memory", "100%41 'é\"#;.db"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        create_file(names[i]);
        assert_int_equal(chmod(names[i], 0444), 0);
        trn_world_file *file = try_open(names[i], TRN_ACCESS_READ, NULL);
        assert_non_null(file);
        close_file(file);
    }
    assert_int_equal(remove_files(), COUNT_OF(names));
}

TEST(any_allocation_may_fail_while_a_file_is_opened_and_edited) {
    create_with_glass();
    bool has_failed = true;
    for (long call = 1; has_failed; call++) {
        struct test_allocator allocator;
        test_allocator_init(&allocator, call);
        trn_world_options options = {
            .size = sizeof options, .threads = TRN_NO_THREADS, .allocator = &allocator.allocator};
        trn_error error = {0};
        trn_world_file *file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, &options, &error);
        bool is_saved =
            file &&
            trn_world_set(trn_world_file_world(file), (trn_position){-1, -33, 40}, DIRT, &error) &&
            trn_world_file_flush(file, &error);
        has_failed = allocator.calls >= call;
        expect(is_saved || error.status == TRN_OUT_OF_MEMORY, "%s", error.message);
        trn_world_file_close(file, NULL);
        assert_int_equal(allocator.live, 0);
    }
    assert_int_equal(saved_block(-1, -33, 40), DIRT);
}

static bool leave_as_it_is(void *context, trn_world *world, const trn_box *box,
                           trn_block *blocks, // NOLINT(readability-non-const-parameter)
                           trn_error *error) {
    (void)context, (void)world, (void)box, (void)blocks, (void)error;
    return true;
}

TEST(a_decorated_world_cannot_be_edited_without_its_decorator) {
    create_file(PATH);
    trn_decorator decorator = {.size = sizeof decorator, .decorate = leave_as_it_is};
    trn_world_options options = {.size = sizeof options, .decorator = &decorator};
    trn_error error;
    for (int turn = 0; turn < 2; turn++) {
        trn_world_file *file = trn_world_file_open(PATH, TRN_ACCESS_WRITE, &options, &error);
        expect(file, "%s", error.message);
        close_file(file);
        assert_null(try_open(PATH, TRN_ACCESS_WRITE, &error));
        assert_int_equal(error.status, TRN_MISMATCH);
        close_file(open_file(TRN_ACCESS_READ));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_world_comes_back_with_its_seed_settings_edits_and_player),
        IN_FOLDER(a_world_keeps_the_built_in_models_that_it_began_with),
        IN_FOLDER(a_decorated_world_cannot_be_edited_without_its_decorator),
        IN_FOLDER(a_chunk_is_stored_as_the_format_page_says),
        IN_FOLDER(edits_reach_the_disk_with_no_flush),
        IN_FOLDER(edits_made_while_a_stream_runs_and_another_thread_flushes_are_all_kept),
        IN_FOLDER(a_second_writer_is_refused_and_a_reader_keeps_its_view),
        IN_FOLDER(a_symbolic_link_does_not_get_past_the_lock),
        IN_FOLDER(a_hard_link_does_not_get_past_the_lock),
        IN_FOLDER(the_lock_is_held_through_a_descriptor_that_may_write_as_nfs_requires),
        IN_FOLDER(a_chunk_whose_edits_are_all_undone_leaves_the_file),
        IN_FOLDER(a_large_fill_takes_little_memory_and_is_still_all_or_nothing),
        IN_FOLDER(with_no_room_a_flush_fails_whole_and_the_edits_wait_in_memory),
        IN_FOLDER(with_no_room_a_world_can_be_read_and_a_new_one_leaves_nothing),
        IN_FOLDER(a_read_only_file_is_read_and_never_written),
        IN_FOLDER(a_file_that_was_removed_acknowledges_nothing),
        IN_FOLDER(a_damaged_chunk_is_reported_by_position_and_never_replaced),
        IN_FOLDER(no_flipped_bit_or_lost_tail_quietly_undoes_an_edit),
        IN_FOLDER(foreign_newer_and_altered_files_are_refused_and_untouched),
        IN_FOLDER(any_name_is_only_a_name),
        IN_FOLDER(any_allocation_may_fail_while_a_file_is_opened_and_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
