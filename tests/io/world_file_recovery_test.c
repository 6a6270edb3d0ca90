// Kills, failed writes, full disks and restored backups lose nothing that was acknowledged.
#include "io/world_file_support.h"

#include "base/hash.h"
#include "io/faulty_disk.h"

// The world under test is a few strips in the sky, each of one kind of block and many chunks long.
// A strip that is not air has two records, on its first block and under a name, which hold its
// block.
enum { STRIP_COUNT = 4, MOST_FILLS = 3 };

struct strips {
    trn_block blocks[STRIP_COUNT];
};

static trn_box strip_box(int strip) {
    return (trn_box){-33, 64, 32 * strip, 32 * (2 + 20 * strip), 1, 1};
}

static const char *const strip_names[STRIP_COUNT] = {"a", "b", "c", "d"};

static bool fill_strip(trn_world *world, int strip, trn_block block) {
    trn_box box = strip_box(strip);
    size_t count = block == NOTHING ? 0 : sizeof block;
    trn_record records[] = {{NULL, {box.x, box.y, box.z}, &block, count},
                            {strip_names[strip], {0}, &block, count}};
    return trn_world_fill(world, &box, block, NULL, NULL) &&
           trn_world_edit(
               world, &(trn_edit){sizeof(trn_edit), .records = records, .record_count = 2}, NULL);
}

static void expect_records(trn_world *world, int strip, trn_block block) {
    trn_box box = strip_box(strip);
    trn_block attached = NOTHING, named = NOTHING;
    size_t count;
    assert_true(
        trn_world_block_record(world, (trn_position){box.x, box.y, box.z}, &attached,
                               sizeof attached, &count, NULL) &&
        trn_world_named_record(world, strip_names[strip], &named, sizeof named, &count, NULL));
    assert_true(attached == block && named == block);
}

static void copy_file(const char *from, const char *to) {
    static uint8_t bytes[1 << 20];
    FILE *stream = fopen(from, "rb");
    expect(stream, "cannot read %s", from);
    size_t count = fread(bytes, 1, sizeof bytes, stream);
    assert_true(feof(stream) && fclose(stream) == 0);
    write_file(to, bytes, count);
}

// Fails the test unless the world is sound and each strip is whole.
static struct strips read_strips(const char *path, trn_file_access access, bool *had_notice) {
    trn_error error;
    trn_world_file *file = try_open(path, access, &error);
    expect(file && trn_world_file_check(file, NULL, NULL, &error), "%s", error.message);
    struct strips strips;
    uint64_t chunk_count = 0;
    for (int strip = 0; strip < STRIP_COUNT; strip++) {
        trn_box box = strip_box(strip);
        trn_world *world = trn_world_file_world(file);
        strips.blocks[strip] = sandbox_get(world, box.x, box.y, box.z);
        for (int64_t x = box.x; x < box.x + box.width; x += 32) {
            assert_int_equal(sandbox_get(world, x + 31, box.y, box.z), strips.blocks[strip]);
        }
        expect_records(world, strip, strips.blocks[strip]);
        chunk_count += strips.blocks[strip] == NOTHING ? 0 : (uint64_t)box.width / 32 + 1;
    }
    trn_world_file_info info = {.size = sizeof info};
    assert_true(trn_world_file_describe(file, &info, NULL));
    assert_int_equal(info.chunk_count, chunk_count);
    if (had_notice) {
        *had_notice = trn_world_file_notice(file) != NULL;
    }
    close_file(file);
    return strips;
}

static bool is_same(struct strips a, struct strips b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

struct session {
    uint64_t seed;
    int fill_count;
    enum fault fault;
    long faulty_write;
    bool has_reader; // which keeps the log from being folded in
    bool ends_in_kill;

    // The writer keeps these up to date. A flush that failed may still have reached the disk.
    struct strips acknowledged, attempted[MOST_FILLS];
    int attempt_count;
    long write_count;
};

static void write_strips(void *state) {
    struct session *session = state;
    plan_fault(session->fault, session->faulty_write);
    struct random random = {session->seed};
    struct strips strips = session->acknowledged;
    trn_world_file *reader = session->has_reader ? try_open(PATH, TRN_ACCESS_READ, NULL) : NULL;
    trn_world_file *file = try_open(PATH, TRN_ACCESS_WRITE, NULL);
    for (int i = 0; file && i < session->fill_count; i++) {
        int strip = (int)random_below(&random, STRIP_COUNT);
        strips.blocks[strip] =
            (trn_block)((strips.blocks[strip] + 1 + random_below(&random, 2)) % 3);
        if (!fill_strip(trn_world_file_world(file), strip, strips.blocks[strip])) {
            _exit(1);
        }
        session->attempted[session->attempt_count++] = strips;
        if (trn_world_file_flush(file, NULL)) {
            session->acknowledged = strips;
            session->attempt_count = 0;
        }
    }
    if (session->ends_in_kill) {
        child_kill_self();
    }
    if (trn_world_file_close(file, NULL)) {
        session->acknowledged = strips;
        session->attempt_count = 0;
    }
    trn_world_file_close(reader, NULL);
    session->write_count = disk.writes;
}

static void run_writer(struct session *session) {
    enum child_end end = child_wait(child_start(write_strips, session, sizeof *session), session);
    assert_true(end == CHILD_RETURNED || end == CHILD_WAS_KILLED);
}

static struct strips expect_recovery(const struct session *session, trn_file_access access) {
    bool had_notice;
    struct strips found = read_strips(PATH, access, &had_notice);
    bool is_right = is_same(found, session->acknowledged);
    for (int i = 0; i < session->attempt_count; i++) {
        is_right |= is_same(found, session->attempted[i]);
    }
    expect(is_right && !had_notice, "fault %d at write %ld lost an edit", session->fault,
           session->faulty_write);
    return found;
}

static void expect_backup(struct strips backup, trn_file_access access) {
    copy_file("backup", PATH);
    assert_true(is_same(read_strips(PATH, access, NULL), backup));
}

TEST(kills_full_disks_and_restored_backups_in_any_order_lose_nothing) {
    plan_fault(FAULT_ONCE, 0);
    create_file(PATH);
    copy_file(PATH, "backup");
    struct strips now = {0}, backup = {0};
    struct random random = {15};
    for (int round = 0; round < (getenv("TERRANE_THOROUGH") ? 1000 : 60); round++) {
        struct session session = {.seed = (uint64_t)round, .acknowledged = now};
        session.fill_count = 1 + (int)random_below(&random, MOST_FILLS);
        session.fault = random_below(&random, 2) ? FAULT_KILL : FAULT_FULL_DISK;
        session.faulty_write = 1 + random_below(&random, 15 + 20 * session.fill_count);
        session.has_reader = random_below(&random, 4) == 0;
        session.ends_in_kill = random_below(&random, 2);
        run_writer(&session);
        trn_file_access access = random_below(&random, 2) ? TRN_ACCESS_READ : TRN_ACCESS_WRITE;
        if (random_below(&random, 3) == 0) {
            expect_backup(now = backup, access);
            continue;
        }
        now = expect_recovery(&session, access);
        // The check has passed, so this one file must be the world.
        if (random_below(&random, 3) == 0) {
            copy_file(PATH, "backup");
            assert_true(is_same(read_strips("backup", TRN_ACCESS_READ, NULL), backup = now));
        }
    }
}

TEST(each_write_in_turn_may_fail_or_be_the_last) {
    plan_fault(FAULT_ONCE, 0);
    create_file(PATH);
    struct session start = {.seed = 1, .fill_count = 2};
    run_writer(&start);
    copy_file(PATH, "backup");
    struct session sound = {.seed = 2, .fill_count = 1, .acknowledged = start.acknowledged};
    const struct session plan = sound;
    run_writer(&sound);
    assert_true(sound.write_count > 15 && !is_same(sound.acknowledged, start.acknowledged));
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        for (long write = 1; write <= sound.write_count; write++) {
            copy_file("backup", PATH);
            struct session session = plan;
            session.fault = fault;
            session.faulty_write = write;
            run_writer(&session);
            expect_recovery(&session, write % 2 ? TRN_ACCESS_READ : TRN_ACCESS_WRITE);
            if (fault == FAULT_KILL) {
                copy_file("backup", PATH);
                session = plan;
                session.faulty_write = write;
                run_writer(&session);
                expect_backup(start.acknowledged, TRN_ACCESS_READ);
            }
        }
    }
}

TEST(a_foreign_log_is_kept_and_mentioned) {
    create_file(PATH);
    copy_file(PATH, "backup");
    for (int i = 0; i < 2; i++) {
        run_writer(&(struct session){.fill_count = 1, .has_reader = i, .ends_in_kill = true});
        copy_file("backup", PATH);
        trn_world_file *file = open_file(i ? TRN_ACCESS_READ : TRN_ACCESS_WRITE);
        const char *kept = i ? PATH "-wal-foreign-2" : PATH "-wal-foreign-1";
        assert_non_null(trn_world_file_notice(file));
        expect_text(trn_world_file_notice(file), kept);
        assert_int_equal(access(kept, F_OK), 0);
        close_file(file);
    }
}

TEST(a_read_only_backup_is_read_without_the_foreign_log) {
    create_file(PATH);
    copy_file(PATH, "backup");
    run_writer(&(struct session){.fill_count = 2, .ends_in_kill = true});
    assert_true(unlink(PATH) == 0 && rename("backup", PATH) == 0 && chmod(PATH, 0444) == 0);
    bool had_notice;
    assert_true(is_same(read_strips(PATH, TRN_ACCESS_READ, &had_notice), (struct strips){0}));
    assert_true(had_notice);
}

TEST(a_log_still_belongs_when_both_files_are_copied_elsewhere) {
    create_file(PATH);
    struct session session = {.fill_count = 2, .has_reader = true, .ends_in_kill = true};
    run_writer(&session);
    copy_file(PATH, "copy");
    copy_file(PATH "-wal", "copy-wal");
    assert_true(is_same(read_strips("copy", TRN_ACCESS_READ, NULL), session.acknowledged));
}

TEST(a_backup_that_is_copied_over_an_open_world_is_not_written_to) {
    for (int has_reader = 0; has_reader < 2; has_reader++) {
        create_file(PATH);
        copy_file(PATH, "backup");
        trn_world_file *reader = has_reader ? open_file(TRN_ACCESS_READ) : NULL;
        trn_world_file *file = open_file(TRN_ACCESS_WRITE);
        sandbox_fill(trn_world_file_world(file), strip_box(3), STONE);
        assert_true(trn_world_file_flush(file, NULL));
        copy_file("backup", PATH);
        sandbox_fill(trn_world_file_world(file), strip_box(2), STONE);
        trn_error error;
        assert_false(trn_world_file_close(file, &error));
        expect_text(error.message, "replaced");
        close_file(reader);
        assert_true(is_same(read_strips(PATH, TRN_ACCESS_READ, NULL), (struct strips){0}));
        remove_files();
    }
}

struct unstamped_write {
    char source[16];
    bool folds_log;
};

// Takes the chunks of another world as Terrane 0.1 would save them, with no stamp, and dies.
static void write_unstamped(void *state) {
    const struct unstamped_write *write = state;
    sqlite3 *database;
    sqlite3_open(PATH, &database);
    char *sql = sqlite3_mprintf("PRAGMA wal_autocheckpoint = %d; ATTACH %Q AS source; BEGIN;"
                                "REPLACE INTO chunks SELECT * FROM source.chunks;"
                                "REPLACE INTO records SELECT * FROM source.records; COMMIT",
                                write->folds_log, write->source);
    if (sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK) {
        child_kill_self();
    }
}

static void kill_unstamped_writer(const char *source, bool folds_log) {
    struct unstamped_write write = {.folds_log = folds_log};
    snprintf(write.source, sizeof write.source, "%s", source);
    assert_int_equal(child_wait(child_start(write_unstamped, &write, sizeof write), &write),
                     CHILD_WAS_KILLED);
}

static void create_with_strips(const char *path, struct strips strips) {
    create_file(path);
    trn_world_file *file = try_open(path, TRN_ACCESS_WRITE, NULL);
    for (int strip = 0; strip < STRIP_COUNT; strip++) {
        assert_true(fill_strip(trn_world_file_world(file), strip, strips.blocks[strip]));
    }
    close_file(file);
}

TEST(a_log_with_no_stamps_is_recovered_unless_a_backup_was_restored) {
    create_with_strips("long", (struct strips){{0, STONE, STONE, STONE}});
    create_with_strips("short", (struct strips){{STONE}});
    for (int i = 0; i < 8; i++) {
        bool folds_log = i & 1, is_restored = i & 2;
        create_file(PATH);
        run_sql("DROP TABLE sqlite_stat1; VACUUM");
        copy_file(PATH, "backup");
        kill_unstamped_writer("long", true);
        read_strips(PATH, TRN_ACCESS_READ, NULL);
        kill_unstamped_writer("short", folds_log);
        if (is_restored) {
            copy_file("backup", PATH);
        }
        bool had_notice;
        struct strips found =
            read_strips(PATH, i & 4 ? TRN_ACCESS_READ : TRN_ACCESS_WRITE, &had_notice);
        assert_true(is_same(found, is_restored ? (struct strips){0}
                                               : (struct strips){{STONE, STONE, STONE, STONE}}));
        assert_int_equal(had_notice, is_restored || !folds_log);
        assert_int_equal(unlink(PATH), 0);
    }
}

TEST(a_backup_is_kept_when_a_log_with_no_stamps_fits_it) {
    create_with_strips("dirt", (struct strips){{DIRT}});
    create_with_strips(PATH, (struct strips){{STONE}});
    run_sql("DROP TABLE sqlite_stat1; VACUUM");
    assert_int_equal(chmod(PATH, 0600), 0);
    copy_file(PATH, "backup");
    kill_unstamped_writer("dirt", false);
    copy_file("backup", PATH);
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    assert_non_null(trn_world_file_notice(file));
    expect_text(trn_world_file_notice(file), PATH "-before_log_1");
    close_file(file);
    assert_true(is_same(read_strips(PATH, TRN_ACCESS_READ, NULL), (struct strips){{DIRT}}));
    assert_true(is_same(read_strips(PATH "-before_log_1", TRN_ACCESS_READ, NULL),
                        (struct strips){{STONE}}));
    struct stat status, world;
    assert_int_equal(stat(PATH, &world), 0);
    assert_true(stat(PATH "-before_log_1", &status) == 0 && status.st_mode == world.st_mode);
}

TEST(a_check_passes_only_when_the_one_file_is_the_world) {
    create_file(PATH);
    struct session session = {.fill_count = 3, .has_reader = true, .ends_in_kill = true};
    run_writer(&session);
    trn_error error;
    for (int is_read_only = 0; is_read_only < 2; is_read_only++) {
        assert_int_equal(chmod(PATH, is_read_only ? 0444 : 0644), 0);
        plan_fault(FAULT_FOR_GOOD, 1);
        trn_world_file *file = open_file(TRN_ACCESS_READ);
        assert_false(trn_world_file_check(file, NULL, NULL, &error));
        expect_text(error.message, "still in");
        close_file(file);
    }
    plan_fault(FAULT_ONCE, 0);
    assert_int_equal(chmod(PATH, 0644), 0);
    trn_world_file *file = open_file(TRN_ACCESS_READ);
    assert_true(trn_world_file_check(file, NULL, NULL, NULL));
    copy_file(PATH, "copy");
    close_file(file);
    assert_true(is_same(read_strips("copy", TRN_ACCESS_READ, NULL), session.acknowledged));
}

TEST(a_full_disk_never_leaves_an_acknowledged_edit_outside_the_one_file) {
    for (long write = 1, last = 2; write <= last; write++) {
        create_file(PATH);
        struct session session = {.seed = 5, .fill_count = 3, .fault = FAULT_FULL_DISK};
        session.faulty_write = write == 1 ? 0 : write;
        run_writer(&session);
        last = write == 1 ? session.write_count : last;
        assert_int_equal(rename(PATH, "moved"), 0);
        assert_true(is_same(read_strips("moved", TRN_ACCESS_READ, NULL), session.acknowledged));
        remove_files();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(kills_full_disks_and_restored_backups_in_any_order_lose_nothing),
        IN_FOLDER(each_write_in_turn_may_fail_or_be_the_last),
        IN_FOLDER(a_foreign_log_is_kept_and_mentioned),
        IN_FOLDER(a_read_only_backup_is_read_without_the_foreign_log),
        IN_FOLDER(a_log_still_belongs_when_both_files_are_copied_elsewhere),
        IN_FOLDER(a_backup_that_is_copied_over_an_open_world_is_not_written_to),
        IN_FOLDER(a_log_with_no_stamps_is_recovered_unless_a_backup_was_restored),
        IN_FOLDER(a_backup_is_kept_when_a_log_with_no_stamps_fits_it),
        IN_FOLDER(a_check_passes_only_when_the_one_file_is_the_world),
        IN_FOLDER(a_full_disk_never_leaves_an_acknowledged_edit_outside_the_one_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
