#include "support/sandbox.h"

#include "base/coordinates.h"

// A host's store that keeps only each chunk's first block, with the rest as the sandbox has them.
enum { STORE_LIMIT = 2048 };
struct shelf {
    trn_position positions[STORE_LIMIT];
    trn_block corners[STORE_LIMIT];
    size_t count, committed_count;
    int loads, abandons;
    bool refuses_commit;
    trn_world *edits_during_commit;
};

static bool list(void *context, const trn_position **chunks, size_t *count, trn_error *error) {
    (void)error;
    const struct shelf *shelf = context;
    *chunks = shelf->positions;
    *count = shelf->committed_count;
    return true;
}

static bool load(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)error;
    struct shelf *shelf = context;
    shelf->loads++;
    for (int i = 0; i < CHUNK_VOLUME; i++) {
        blocks[i] = sandbox_block_at(chunk.y * CHUNK_SIZE + i / CHUNK_AREA, 0);
    }
    for (size_t i = shelf->committed_count; i-- > 0;) {
        if (memcmp(&shelf->positions[i], &chunk, sizeof chunk) == 0) {
            blocks[0] = shelf->corners[i];
            return true;
        }
    }
    return false;
}

static bool save(void *context, trn_position chunk, const trn_block *blocks, trn_error *error) {
    (void)error;
    struct shelf *shelf = context;
    shelf->positions[shelf->count] = chunk;
    shelf->corners[shelf->count++] = blocks[0];
    return true;
}

static bool commit(void *context, trn_error *error) {
    struct shelf *shelf = context;
    if (shelf->refuses_commit) {
        *error = (trn_error){TRN_FILE_ERROR, .message = "the shelf is full"};
        return false;
    }
    // Stands in for another thread that edits at this moment.
    if (shelf->edits_during_commit) {
        sandbox_set(shelf->edits_during_commit, 0, -32, 0, WATER);
    }
    shelf->committed_count = shelf->count;
    return true;
}

static void abandon(void *context) {
    struct shelf *shelf = context;
    shelf->count = shelf->committed_count;
    shelf->abandons++;
}

static trn_world *open_shelf(struct shelf *shelf) {
    trn_edit_store store = {sizeof store, shelf, list, load, save, commit, abandon};
    return sandbox_create_with((trn_world_options){.threads = 1, .edit_store = &store}, "");
}

TEST(only_changed_chunks_are_saved_and_they_come_back) {
    static struct shelf shelf;
    trn_world *world = open_shelf(&shelf);
    sandbox_set(world, -32, -32, -64, GLASS);
    sandbox_set(world, 0, -1, 0, GRASS);
    sandbox_fill(world, (trn_box){0, 0, 0, 70, 70, 70}, NOTHING);
    assert_true(trn_world_flush(world, NULL) && trn_world_flush(world, NULL));
    assert_int_equal(shelf.committed_count, 1);
    assert_memory_equal(shelf.positions, (&(trn_position){-1, -1, -2}), sizeof(trn_position));
    trn_world_destroy(world);

    world = open_shelf(&shelf);
    assert_int_equal(sandbox_get(world, -32, -32, -64), GLASS);
    assert_int_equal(sandbox_get(world, 0, -32, 0), STONE);
    assert_int_equal(shelf.loads, 1);
    trn_world_destroy(world);
}

TEST(edits_that_a_store_refused_stay_in_memory_for_the_next_flush) {
    static struct shelf shelf = {.refuses_commit = true};
    trn_world *world = open_shelf(&shelf);
    sandbox_set(world, 0, 0, 0, GLASS);
    trn_error error;
    assert_false(trn_world_flush(world, &error));
    assert_string_equal(error.message, "the shelf is full");
    assert_int_equal(shelf.abandons, 1);
    assert_int_equal(sandbox_get(world, 0, 0, 0), GLASS);
    shelf.refuses_commit = false;
    assert_true(trn_world_flush(world, NULL));
    assert_int_equal(shelf.committed_count, 1);
    assert_int_equal(shelf.corners[0], GLASS);
    trn_world_destroy(world);
}

TEST(an_edit_made_during_a_flush_is_saved_by_the_next) {
    static struct shelf shelf;
    trn_world *world = shelf.edits_during_commit = open_shelf(&shelf);
    sandbox_set(world, 0, -32, 0, GLASS);
    assert_true(trn_world_flush(world, NULL) && trn_world_flush(world, NULL));
    assert_int_equal(shelf.committed_count, 2);
    assert_int_equal(shelf.corners[0], GLASS);
    assert_int_equal(shelf.corners[1], WATER);
    trn_world_destroy(world);
}

// Reads more chunks of the surface than the world keeps.
static void wander(trn_world *world) {
    for (int i = 1; i <= 2200; i++) {
        assert_int_equal(sandbox_get(world, i * CHUNK_SIZE, -1, 0), GRASS);
    }
}

TEST(edits_outlive_unloading_whether_saved_or_not) {
    static struct shelf shelf;
    trn_world *world = open_shelf(&shelf);
    sandbox_set(world, 0, -32, 0, GLASS);
    assert_true(trn_world_flush(world, NULL));
    sandbox_set(world, -32, -32, 0, WATER);
    wander(world);
    assert_int_equal(sandbox_get(world, -32, -32, 0), WATER);
    assert_int_equal(shelf.loads, 0);
    assert_int_equal(sandbox_get(world, 0, -32, 0), GLASS);
    assert_int_equal(shelf.loads, 1);
    trn_world_destroy(world);
}

TEST(a_stored_block_that_the_recipe_lacks_is_reported_and_left_alone) {
    static struct shelf shelf = {{{1, 2, -3}}, {999}, .count = 1, .committed_count = 1};
    trn_world *world = open_shelf(&shelf);
    trn_error error;
    assert_false(trn_world_fill(world, &(trn_box){0, 64, -96, 64, 32, 32}, STONE, NULL, &error));
    assert_int_equal(error.status, TRN_DAMAGED);
    expect_text(error.message, "1,2,-3");
    assert_true(trn_world_flush(world, NULL));
    assert_int_equal(shelf.count, 1);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_changed_chunks_are_saved_and_they_come_back),
        cmocka_unit_test(edits_that_a_store_refused_stay_in_memory_for_the_next_flush),
        cmocka_unit_test(an_edit_made_during_a_flush_is_saved_by_the_next),
        cmocka_unit_test(edits_outlive_unloading_whether_saved_or_not),
        cmocka_unit_test(a_stored_block_that_the_recipe_lacks_is_reported_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
