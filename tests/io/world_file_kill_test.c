// Kills a writer at random moments, and looks at what it left.
#include "io/world_file_support.h"

#include "base/hash.h"
#include "base/platform.h"
#include "base/sanitizer.h"

#include <stdatomic.h>

// Fill n makes row n, which crosses four chunks.
enum { ROW_LENGTH = 66, ROWS_PER_LAYER = 32, ROW_LIMIT = 32 * 512 };

// A sanitized writer takes longer to start, and is no likelier to lose an edit.
enum { KILL_COUNT = SANITIZER_GAP ? 40 : 200 };

static trn_box row_box(int row) {
    return (trn_box){-33, row / ROWS_PER_LAYER, row % ROWS_PER_LAYER, ROW_LENGTH, 1, 1};
}

// What a child and the test share.
struct progress {
    int first_row;
    atomic_int acknowledged_count;
    atomic_bool has_started, has_failed;
};

// Now and then it closes the file, so that kills land in opening and closing too.
static void write_rows(void *state) {
    struct progress *progress = state;
    progress->has_started = true;
    for (int row = progress->first_row; row < ROW_LIMIT && !progress->has_failed;) {
        trn_world_file *file = try_open(PATH, TRN_ACCESS_WRITE, NULL);
        for (int i = 0; i < 2 && !progress->has_failed; i++, row++) {
            trn_box box = row_box(row);
            progress->has_failed =
                !file || !trn_world_fill(trn_world_file_world(file), &box, GLASS, NULL, NULL) ||
                !trn_world_file_flush(file, NULL);
            progress->acknowledged_count += !progress->has_failed;
        }
        trn_world_file_close(file, NULL);
    }
    progress->has_failed = true;
}

// Starts a child, and returns once it has come to its work.
static struct child start(void (*run)(void *progress), int first_row) {
    struct progress progress = {first_row};
    struct child child = child_start(run, &progress, sizeof progress);
    while (!((struct progress *)child.state)->has_started) {
        usleep(50);
    }
    return child;
}

// Returns the rows that the child had acknowledged.
static int kill_after(struct child child, double seconds) {
    usleep((useconds_t)(seconds * 1e6));
    child_kill(child);
    struct progress progress;
    assert_int_equal(child_wait(child, &progress), CHILD_WAS_KILLED);
    assert_false(progress.has_failed);
    return progress.acknowledged_count;
}

// Lets a writer run until its first row is acknowledged, and then for `share` of as long again, so
// that the moments spread over its work on a machine of any speed. Returns its acknowledged rows.
static int run_and_kill(int first_row, float share) {
    struct child child = start(write_rows, first_row);
    const struct progress *progress = child.state;
    double started = platform_seconds();
    while (progress->acknowledged_count == 0 && !progress->has_failed) {
        usleep(100);
    }
    return kill_after(child, fmin(platform_seconds() - started, 0.05) * share);
}

// Checks that the first rows are whole and the rest absent, and counts the first.
static int count_rows(trn_world *world, int most) {
    trn_box box = {-33, 0, 0, ROW_LENGTH, most / ROWS_PER_LAYER + 2, ROWS_PER_LAYER};
    size_t volume = (size_t)(box.width * box.height * box.depth), filled = 0;
    trn_block *blocks = calloc(volume, sizeof *blocks);
    trn_error error;
    expect(blocks && trn_world_read(world, &box, blocks, &error), "%s", error.message);
    for (size_t i = 0; i < volume; i++) {
        filled += blocks[i] == GLASS;
        expect(blocks[i] == NOTHING || filled == i + 1, "row %zu follows a gap", i / ROW_LENGTH);
    }
    free(blocks);
    assert_int_equal(filled % ROW_LENGTH, 0);
    return (int)(filled / ROW_LENGTH);
}

TEST(a_killed_writer_leaves_every_acknowledged_fill_and_no_half_of_one) {
    create_file(PATH);
    struct random random = {1};
    int rows = 0;
    for (int round = 0; round < KILL_COUNT / child_stride(); round++) {
        int acknowledged = rows + run_and_kill(rows, random_between(&random, 0, 1.5f));
        // A reader and a writer take turns to be the first to find the wreck.
        trn_world_file *file = open_file(round % 2 ? TRN_ACCESS_READ : TRN_ACCESS_WRITE);
        rows = count_rows(trn_world_file_world(file), acknowledged);
        assert_in_range(rows, acknowledged, acknowledged + 1);
        assert_true(trn_world_file_check(file, NULL, NULL, NULL));
        close_file(file);
    }
}

TEST(a_new_world_takes_nothing_from_the_log_of_a_removed_one) {
    create_file(PATH);
    for (int rows = 0; rows == 0 || access(PATH "-wal", F_OK) != 0;) {
        rows += run_and_kill(rows, 0);
    }
    assert_int_equal(unlink(PATH), 0);
    create_file(PATH);
    assert_int_equal(saved_block(0, 0, 0), NOTHING);
    assert_int_equal(access(PATH "-wal-foreign-1", F_OK), 0);
}

static void create_and_wait(void *state) {
    trn_world *world = sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, "");
    ((struct progress *)state)->has_started = true;
    trn_world_file_create(PATH, world, NULL);
    sleep(600);
}

TEST(a_killed_creation_leaves_a_whole_world_or_none) {
    trn_world *world = sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, "");
    double started = platform_seconds();
    assert_true(trn_world_file_create(PATH, world, NULL));
    double seconds = fmin(platform_seconds() - started, 0.05);
    for (int round = 0; round < 40; round += child_stride()) {
        assert_int_equal(unlink(PATH), 0);
        kill_after(start(create_and_wait, 0), seconds * round / 25);
        assert_true(access(PATH, F_OK) == 0 || trn_world_file_create(PATH, world, NULL));
        assert_int_equal(saved_block(0, -1, 0), GRASS);
    }
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(
            a_killed_writer_leaves_every_acknowledged_fill_and_no_half_of_one, enter_folder,
            leave_folder),
        cmocka_unit_test_setup_teardown(a_new_world_takes_nothing_from_the_log_of_a_removed_one,
                                        enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(a_killed_creation_leaves_a_whole_world_or_none,
                                        enter_folder, leave_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
