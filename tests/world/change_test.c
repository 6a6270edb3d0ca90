#include "support/sandbox.h"

#include "base/hash.h"
#include "world/edits/edits.h"

#include <stdio.h>

enum { LOW = -40, SIDE = 80 };

static void fill_model(trn_block (*model)[SIDE][SIDE], trn_box box, trn_block block) {
    for (int64_t i = 0; i < box.width * box.height * box.depth; i++) {
        model[box.y - LOW + i / box.width / box.depth][box.z - LOW + i / box.width % box.depth]
             [box.x - LOW + i % box.width] = block;
    }
}

static trn_box random_box(struct random *random, int longest) {
    int64_t parts[6];
    for (int axis = 0; axis < 3; axis++) {
        parts[3 + axis] = 1 + random_below(random, longest);
        parts[axis] = LOW + random_below(random, SIDE + 1 - (int)parts[3 + axis]);
    }
    return (trn_box){parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]};
}

TEST(random_sets_and_fills_match_a_plain_array) {
    trn_world *world = sandbox_create();
    static trn_block model[SIDE][SIDE][SIDE], read[SIDE][SIDE][SIDE];
    for (int y = LOW; y < LOW + SIDE; y++) {
        fill_model(model, (trn_box){LOW, y, LOW, SIDE, 1, SIDE}, sandbox_block_at(y, 0));
    }
    struct random random = {1};
    for (int round = 0; round < 4000; round++) {
        bool is_fill = round % 200 == 100;
        trn_box box = random_box(&random, is_fill ? SIDE : 1);
        trn_block block = (trn_block)random_below(&random, FLOWER);
        if (is_fill) {
            sandbox_fill(world, box, block);
        } else {
            sandbox_set(world, box.x, box.y, box.z, block);
        }
        fill_model(model, box, block);
        if (round % 500 == 499) {
            assert_true(
                trn_world_read(world, &(trn_box){LOW, LOW, LOW, SIDE, SIDE, SIDE}, **read, NULL));
            assert_memory_equal(read, model, sizeof model);
        }
    }
    trn_world_destroy(world);
}

TEST(an_edit_lands_on_its_own_block_at_chunk_borders_and_the_worlds_ends) {
    trn_world *world = sandbox_create();
    const int64_t far = TRN_HORIZONTAL_LIMIT;
    const trn_position places[] = {{-1, 5, 5},
                                   {-32, 9, 5},
                                   {-33, 13, 5},
                                   {5, -1, 9},
                                   {9, -32, 5},
                                   {13, -33, 5},
                                   {5, 5, -1},
                                   {9, 5, -32},
                                   {13, 5, -33},
                                   {31, 31, 31},
                                   {far - 2, 32766, 1 - far}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        trn_position at = places[i];
        sandbox_set(world, at.x, at.y, at.z, GLASS);
        trn_block around[27];
        assert_true(
            trn_world_read(world, &(trn_box){at.x - 1, at.y - 1, at.z - 1, 3, 3, 3}, around, NULL));
        for (int j = 0; j < 27; j++) {
            assert_int_equal(around[j], j == 13 ? GLASS : sandbox_block_at(at.y - 1 + j / 9, 0));
        }
    }
    trn_world_destroy(world);
}

TEST(one_chunk_holds_hundreds_of_kinds_of_block) {
    enum { KINDS = 300 };
    char more[KINDS * 16] = "";
    for (int i = 0; i < KINDS; i++) {
        snprintf(more + strlen(more), 16, "  b%d: {}\n", i);
    }
    trn_world *world = sandbox_create_with((trn_world_options){0}, more);
    trn_block read[32 * 32];
    for (int count = 1; count <= KINDS; count++) {
        int last = count - 1;
        sandbox_set(world, last % 32, 40, last / 32, (trn_block)(SANDBOX_BLOCK_COUNT + last));
        assert_true(trn_world_read(world, &(trn_box){0, 40, 0, 32, 1, 32}, read, NULL));
        for (int i = 0; i < 32 * 32; i++) {
            assert_int_equal(read[i], i < count ? SANDBOX_BLOCK_COUNT + i : NOTHING);
        }
        assert_int_equal(sandbox_get(world, last % 32, 40, last / 32), read[last]);
    }
    trn_world_destroy(world);
}

TEST(a_plant_goes_with_the_block_under_it_and_only_then) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){-2, 0, 0, 5, 1, 1}, FLOWER);
    sandbox_set(world, -2, -1, 0, STONE);
    sandbox_set(world, -1, -1, 0, NOTHING);
    sandbox_set(world, 0, -2, 0, NOTHING);
    sandbox_fill(world, (trn_box){1, -5, 0, 1, 5, 1}, WATER);
    const trn_block expected[] = {FLOWER, NOTHING, FLOWER, NOTHING, FLOWER};
    for (int x = -2; x <= 2; x++) {
        assert_int_equal(sandbox_get(world, x, 0, 0), expected[x + 2]);
    }
    trn_world_destroy(world);
}

static void note_box(void *context, trn_box box) {
    *(trn_box *)context = box;
}

TEST(a_tall_underwater_plant_falls_whole_leaves_water_and_is_announced) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){3, -SEA_DEPTH, SHORE_Z, 1, 90, 1}, KELP);
    sandbox_set(world, 3, 81, SHORE_Z, KELP);
    trn_box heard = {0};
    struct edit_watcher watcher = {.changed = note_box, .context = &heard};
    edits_watch(world->edits, &watcher);
    sandbox_set(world, 3, -SEA_DEPTH - 1, SHORE_Z, WATER);
    for (int y = -SEA_DEPTH; y < 80; y++) {
        assert_int_equal(sandbox_get(world, 3, y, SHORE_Z), WATER);
    }
    assert_int_equal(sandbox_get(world, 3, 81, SHORE_Z), KELP);
    assert_memory_equal(&heard, (&(trn_box){3, -SEA_DEPTH - 1, SHORE_Z, 1, 91, 1}), sizeof heard);

    edits_unwatch(world->edits, &watcher);
    sandbox_set(world, 0, 0, 0, STONE);
    assert_int_equal(heard.x, 3);
    trn_world_destroy(world);
}

TEST(a_hanging_plant_goes_whole_with_its_ceiling_and_not_with_the_floor) {
    enum { VINE = SANDBOX_BLOCK_COUNT };
    trn_world *world = sandbox_create_with((trn_world_options){.threads = 2},
                                           "  vine: {class: plant, shape: hanging}\n");
    sandbox_fill(world, (trn_box){0, 70, 0, 4, 40, 1}, STONE);
    sandbox_fill(world, (trn_box){0, 0, 0, 4, 70, 1}, VINE);
    sandbox_set(world, 0, 0, 0, FLOWER);
    trn_box heard = {0};
    struct edit_watcher watcher = {.changed = note_box, .context = &heard};
    edits_watch(world->edits, &watcher);
    sandbox_set(world, 0, 70, 0, NOTHING);
    assert_memory_equal(&heard, (&(trn_box){0, 1, 0, 1, 70, 1}), sizeof heard);
    edits_unwatch(world->edits, &watcher);

    sandbox_fill(world, (trn_box){1, 70, 0, 1, 40, 1}, WATER);
    sandbox_set(world, 2, -1, 0, NOTHING);
    sandbox_set(world, 2, 70, 0, GLASS);
    sandbox_set(world, 3, 32, 0, NOTHING);
    for (int y = 0; y < 70; y++) {
        assert_int_equal(sandbox_get(world, 0, y, 0), y == 0 ? FLOWER : NOTHING);
        assert_int_equal(sandbox_get(world, 1, y, 0), NOTHING);
        assert_int_equal(sandbox_get(world, 2, y, 0), VINE);
        assert_int_equal(sandbox_get(world, 3, y, 0), y > 32 ? VINE : NOTHING);
    }
    trn_world_destroy(world);
}

TEST(a_stack_reaches_to_its_edits_and_its_neighbour_does_not) {
    trn_world *world = sandbox_create();
    sandbox_set(world, -1, 1000, -1, STONE);
    sandbox_set(world, -1, -1000, -1, NOTHING);
    sandbox_get(world, 0, 1000, -1);
    struct arena *scratch = jobs_enter(world->generator.jobs);
    struct stack_span span;
    assert_true(world_stack_span(world, -1, -1, &span, scratch, NULL));
    assert_true(span.low <= -1000 && span.high > 1000);
    assert_true(world_stack_span(world, 0, -1, &span, scratch, NULL));
    assert_true(span.low > -100 && span.high < 100);
    jobs_leave(world->generator.jobs, scratch);
    trn_world_destroy(world);
}

TEST(columns_follow_towers_pits_and_drained_water) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){-33, 0, 70, 1, 50, 1}, GLASS);
    sandbox_fill(world, (trn_box){-23, -40, 70, 1, 40, 1}, NOTHING);
    sandbox_fill(world, (trn_box){-23, -40, 70, 1, 5, 1}, WATER);
    sandbox_set(world, -13, -9, 70, NOTHING);
    sandbox_set(world, -3, 0, 70, FLOWER);
    sandbox_fill(world, (trn_box){-33, -SEA_DEPTH, 100, 1, SEA_DEPTH, 1}, NOTHING);
    sandbox_fill(world, (trn_box){-23, -SEA_DEPTH, 100, 1, 4, 1}, STONE);
    trn_column columns[4][4] = {{{.size = sizeof(trn_column)}}};
    trn_grid grid = {.x = -33, .z = 70, .width = 4, .depth = 4, .step = 10};
    assert_true(trn_world_edited_columns(world, &grid, *columns, NULL));
    const struct {
        int row, column, y, water_depth;
        trn_block ground;
    } cases[] = {{0, 0, 50, 0, GLASS}, {0, 1, -40, 5, STONE}, {0, 2, 0, 0, GRASS},
                 {0, 3, 0, 0, GRASS},  {1, 0, 0, 0, GRASS},   {3, 0, -10, 0, GRASS},
                 {3, 1, -6, 6, STONE}, {3, 2, -10, 10, GRASS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const trn_column *column = &columns[cases[i].row][cases[i].column];
        assert_int_equal(column->y, cases[i].y);
        assert_int_equal(column->ground, cases[i].ground);
        assert_int_equal(column->has_water ? column->water_level - column->y : 0,
                         cases[i].water_depth);
    }
    trn_world_destroy(world);
}

static bool stop_halfway(void *context, double done) {
    (void)context;
    return done < 0.5;
}

TEST(a_refused_or_cancelled_edit_changes_nothing) {
    trn_world *world = sandbox_create();
    trn_error error;
    assert_false(trn_world_set(world, (trn_position){0, 32768, 0}, STONE, &error));
    expect_text(error.message, "32767");
    trn_block unknown = (trn_block)trn_world_describe(world)->block_count;
    assert_false(trn_world_set(world, (trn_position){0}, unknown, &error));
    assert_int_equal(error.status, TRN_BAD_ARGUMENT);
    trn_box huge = {0, 0, 0, TRN_HORIZONTAL_LIMIT, 32768, TRN_HORIZONTAL_LIMIT};
    assert_false(trn_world_fill(world, &huge, STONE, NULL, &error));
    expect_text(error.message, "262144");
    assert_false(trn_world_fill(world, &(trn_box){0, 0, 0, 256, 8, 64}, STONE,
                                &(trn_progress){stop_halfway, NULL}, &error));
    assert_int_equal(error.status, TRN_CANCELLED);
    assert_int_equal(sandbox_get(world, 0, 0, 0), NOTHING);
    trn_world_destroy(world);
}

TEST(a_fill_is_all_or_nothing_whichever_allocation_fails) {
    bool has_failed = true;
    for (long call = 1; has_failed; call++) {
        struct test_allocator allocator;
        test_allocator_init(&allocator, 0);
        trn_world *world = sandbox_create_with(
            (trn_world_options){.threads = TRN_NO_THREADS, .allocator = &allocator.allocator}, "");
        allocator.failing_call = allocator.calls + call;
        trn_error error;
        bool is_filled = trn_world_fill(world, &(trn_box){-1, -1, 0, 2, 2, 1}, GLASS, NULL, &error);
        has_failed = allocator.calls >= allocator.failing_call;
        allocator.failing_call = 0;
        assert_true(is_filled || error.status == TRN_OUT_OF_MEMORY);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(sandbox_get(world, i % 2 - 1, i / 2 - 1, 0),
                             is_filled ? GLASS : sandbox_block_at(i / 2 - 1, 0));
        }
        trn_world_destroy(world);
        assert_int_equal(allocator.live, 0);
    }
}

struct editor {
    trn_world *world;
    int lane;
    bool has_failed;
};

// Each thread has every fourth block along x, so all of them share the same chunks.
static void edit_lane(void *argument) {
    struct editor *editor = argument;
    for (int i = 0; i < 512; i++) {
        trn_position at = {i % 16 * 4 + editor->lane - 32, i / 16 - 16, 0};
        trn_block block = editor->lane % 2 ? GLASS : WATER, read;
        trn_box box = {at.x, at.y, at.z, 1, 1, 1};
        editor->has_failed |= !(i % 16 ? trn_world_set(editor->world, at, block, NULL)
                                       : trn_world_fill(editor->world, &box, block, NULL, NULL)) ||
                              !trn_world_read(editor->world, &box, &read, NULL) || read != block;
    }
}

TEST(threads_that_edit_and_read_the_same_chunks_lose_nothing) {
    trn_world *world = sandbox_create();
    struct editor editors[4];
    struct thread threads[4];
    for (int i = 0; i < 4; i++) {
        editors[i] = (struct editor){.world = world, .lane = i};
        assert_true(thread_start(&threads[i], edit_lane, &editors[i]));
    }
    for (int i = 0; i < 4; i++) {
        thread_join(&threads[i]);
        assert_false(editors[i].has_failed);
    }
    for (int i = 0; i < 64 * 32; i++) {
        assert_int_equal(sandbox_get(world, i % 64 - 32, i / 64 - 16, 0), i % 2 ? GLASS : WATER);
    }
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sets_and_fills_match_a_plain_array),
        cmocka_unit_test(an_edit_lands_on_its_own_block_at_chunk_borders_and_the_worlds_ends),
        cmocka_unit_test(one_chunk_holds_hundreds_of_kinds_of_block),
        cmocka_unit_test(a_plant_goes_with_the_block_under_it_and_only_then),
        cmocka_unit_test(a_tall_underwater_plant_falls_whole_leaves_water_and_is_announced),
        cmocka_unit_test(a_hanging_plant_goes_whole_with_its_ceiling_and_not_with_the_floor),
        cmocka_unit_test(a_stack_reaches_to_its_edits_and_its_neighbour_does_not),
        cmocka_unit_test(columns_follow_towers_pits_and_drained_water),
        cmocka_unit_test(a_refused_or_cancelled_edit_changes_nothing),
        cmocka_unit_test(a_fill_is_all_or_nothing_whichever_allocation_fails),
        cmocka_unit_test(threads_that_edit_and_read_the_same_chunks_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
