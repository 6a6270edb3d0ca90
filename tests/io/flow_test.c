// Liquids in a world file: saving and reopening changes no tick, and drained flow leaves the file.
#include "base/hash.h"
#include "support/job_queue.h"
#include "support/liquids.h"
#include "support/sandbox.h"

#include <stdio.h>
#include <terrane/anchors.h>
#include <terrane/world_file.h>
#include <unistd.h>

struct saved_world {
    char folder[32], path[64];
    trn_world_file *file;
    trn_world *world;
};

static void reopen(struct saved_world *saved, int threads) {
    trn_error error;
    expect(trn_world_file_close(saved->file, &error), "%s", error.message);
    trn_world_options options = {.size = sizeof options, .threads = threads};
    saved->file = trn_world_file_open(saved->path, TRN_ACCESS_WRITE, &options, &error);
    expect(saved->file, "%s", error.message);
    saved->world = trn_world_file_world(saved->file);
}

static struct saved_world save(const trn_world *world) {
    struct saved_world saved = {.folder = "flow-XXXXXX"};
    assert_non_null(mkdtemp(saved.folder));
    snprintf(saved.path, sizeof saved.path, "%s/wet.terrane", saved.folder);
    assert_true(trn_world_file_create(saved.path, world, NULL));
    reopen(&saved, 2);
    return saved;
}

static void discard(struct saved_world *saved) {
    assert_true(trn_world_file_close(saved->file, NULL));
    unlink(saved->path);
    rmdir(saved->folder);
}

static uint64_t count_chunks(struct saved_world *saved) {
    trn_world_file_info info = {.size = sizeof info};
    assert_true(trn_world_file_flush(saved->file, NULL));
    assert_true(trn_world_file_describe(saved->file, &info, NULL));
    return info.chunk_count;
}

TEST(every_tick_is_the_same_in_a_world_that_is_saved_and_reopened) {
    trn_world *kept =
        sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS}, SANDBOX_LIQUIDS);
    struct saved_world saved = save(kept);
    const trn_box shore = {-24, -20, SHORE_Z - 30, 56, 28, 48};
    const trn_block blocks[] = {NOTHING, NOTHING, WATER, test_block(kept, "lava"), STONE};
    struct random random = {17};
    uint64_t changes = 0;
    for (int tick = 0; tick < 240; tick++) {
        if (tick < 160 && random_below(&random, 4) == 0) {
            trn_block block = blocks[random_below(&random, 5)];
            int64_t size = block == NOTHING ? 7 : 1;
            trn_box box = {.width = size, .height = size, .depth = size};
            box.x = random_below(&random, 32) - 16;
            box.y = random_below(&random, 14) - 12;
            box.z = SHORE_Z - random_below(&random, 16);
            sandbox_fill(kept, box, block);
            sandbox_fill(saved.world, box, block);
        }
        if (random_below(&random, 8) == 0) {
            reopen(&saved, tick % 3 - 1);
        }
        uint32_t work_limit = tick / 40 % 2 ? 100 : 0;
        trn_flow_report wanted = test_tick(kept, work_limit);
        trn_flow_report found = test_tick(saved.world, work_limit);
        assert_memory_equal(&found, &wanted, sizeof found);
        changes += found.changed_blocks;
    }
    assert_true(changes > 2000);
    assert_int_equal(test_digest(saved.world, shore), test_digest(kept, shore));
    discard(&saved);
    trn_world_destroy(kept);
}

TEST(a_flow_over_a_meadow_that_has_drained_leaves_nothing_in_the_file) {
    trn_world *meadow = test_world("terrane: 2\nfields: {height: 'max(x / 3, -40)'}\n"
                                   "blocks: {stone: {}, fern: {class: plant}, "
                                   "water: {class: liquid}}\n"
                                   "plants: {fern: {}}\n"
                                   "biomes: {land: {ground: stone, plants: {fern: 50}}}\n",
                                   1);
    struct saved_world saved = save(meadow);
    sandbox_set(saved.world, 0, 9, 0, test_block(meadow, "water"));
    for (int tick = 0; tick < 300; tick++) {
        test_tick(saved.world, 0);
    }
    assert_true(count_chunks(&saved) > 4);
    sandbox_set(saved.world, 0, 9, 0, NOTHING);
    reopen(&saved, 2);
    test_settle(saved.world);
    assert_int_equal(count_chunks(&saved), 0);
    reopen(&saved, 2);
    assert_int_equal(test_tick(saved.world, 1).pending_chunks, 0);
    discard(&saved);
    trn_world_destroy(meadow);
}

TEST(ticks_that_never_wait_fetch_the_records_of_the_chunks_that_they_change) {
    trn_world *land = sandbox_create();
    struct saved_world saved = save(land);
    const trn_record chest = {NULL, {20, 5, 20}, "gold", 4};
    const trn_block_change changes[] = {{chest.position, STONE}, {{8, 0, 8}, WATER}};
    assert_true(
        trn_world_edit(saved.world, &(trn_edit){sizeof(trn_edit), changes, 2, &chest, 1}, NULL));
    assert_true(trn_world_file_close(saved.file, NULL));

    struct job_queue queue;
    job_queue_init(&queue);
    trn_world_options options = {.size = sizeof options, .job_system = &queue.system};
    saved.file = trn_world_file_open(saved.path, TRN_ACCESS_READ, &options, NULL);
    trn_world *quick = trn_world_without_waiting(trn_world_file_world(saved.file), NULL);
    uint64_t changed = 0;
    int refusals = 0;
    for (trn_flow_report report = {sizeof report, .pending_chunks = 1}; report.pending_chunks;) {
        trn_error error;
        if (trn_world_flow(quick, 0, &report, &error)) {
            changed += report.changed_blocks;
        } else {
            expect(error.status == TRN_NOT_LOADED && ++refusals < 100, "%s", error.message);
            job_queue_run_all(&queue);
        }
    }
    assert_int_equal(changed, 2 * 7 * 8); // all within 7 steps of the source
    job_queue_run_all(&queue);
    trn_world_destroy(quick);
    discard(&saved);
    trn_world_destroy(land);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_is_the_same_in_a_world_that_is_saved_and_reopened),
        cmocka_unit_test(a_flow_over_a_meadow_that_has_drained_leaves_nothing_in_the_file),
        cmocka_unit_test(ticks_that_never_wait_fetch_the_records_of_the_chunks_that_they_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
