// Kills a writer at random moments, and looks at what it left.
#include "io/world_file_support.h"

#include "base/hash.h"
#include "base/platform.h"
#include "base/sanitizer.h"

#include <signal.h>
#include <sys/wait.h>

// Fill n makes row n, which crosses four chunks.
enum { ROW_LENGTH = 66, ROWS_PER_LAYER = 32, ROW_LIMIT = 32 * 512 };

// A sanitized writer takes longer to start, and is no likelier to lose an edit.
enum { KILL_COUNT = SANITIZER_GAP ? 40 : 200 };

static trn_box row_box(int row) {
    return (trn_box){-33, row / ROWS_PER_LAYER, row % ROWS_PER_LAYER, ROW_LENGTH, 1, 1};
}

// Writes a byte to the pipe for each row that has been acknowledged. Now and then it closes the
// file, so that kills land in opening and closing too.
static void write_rows(int row, int pipe) {
    while (row < ROW_LIMIT) {
        trn_world_file *file = try_open(PATH, TRN_ACCESS_WRITE, NULL);
        for (int i = 0; i < 2; i++, row++) {
            trn_box box = row_box(row);
            if (!file || !trn_world_fill(trn_world_file_world(file), &box, GLASS, NULL, NULL) ||
                !trn_world_file_flush(file, NULL) || write(pipe, "", 1) != 1) {
                _exit(1);
            }
        }
        trn_world_file_close(file, NULL);
    }
    _exit(1);
}

static void kill_child(pid_t child) {
    int status;
    kill(child, SIGKILL);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

// Lets a writer run until its first row is acknowledged, and then for `share` of as long again, so
// that the moments spread over its work on a machine of any speed. Returns its acknowledged rows.
static int run_and_kill(int first_row, float share) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        write_rows(first_row, ends[1]);
    }
    close(ends[1]);
    double start = platform_seconds();
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 1);
    usleep((useconds_t)(fmin(platform_seconds() - start, 0.05) * share * 1e6));
    kill_child(child);
    int count = 1;
    while (read(ends[0], &byte, 1) == 1) {
        count++;
    }
    close(ends[0]);
    return count;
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
    for (int round = 0; round < KILL_COUNT; round++) {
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

TEST(a_killed_creation_leaves_a_whole_world_or_none) {
    trn_world *world = sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, "");
    double start = platform_seconds();
    assert_true(trn_world_file_create(PATH, world, NULL));
    double seconds = fmin(platform_seconds() - start, 0.05);
    for (int round = 0; round < 40; round++) {
        assert_int_equal(unlink(PATH), 0);
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            trn_world_file_create(PATH, world, NULL);
            pause();
        }
        usleep((useconds_t)(seconds * round / 25 * 1e6));
        kill_child(child);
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
