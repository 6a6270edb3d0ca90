// A host's changes to chunks as they are generated.
#include "world/stream_host.h"

static const char flat[] = "terrane: 2\nfields: {height: 10}\n" TEST_BLOCKS TEST_BIOME;

enum { PILLAR_TOP = 200 };

// A pillar of `*context` in the column at 5, 7, from deep in the rock to far above the ground.
static bool add_pillar(void *context, trn_world *world, const trn_box *box, trn_block *blocks,
                       trn_error *error) {
    trn_column column = {.size = sizeof column};
    if (!trn_world_column(world, 5, 7, &column, error)) {
        return false;
    }
    for (int y = 0; y < 32 && box->x == 0 && box->z == 0; y++) {
        if (box->y + y >= column.y - 100 && box->y + y < PILLAR_TOP) {
            blocks[(y * 32 + 7) * 32 + 5] = *(const trn_block *)context;
        }
    }
    return true;
}

static void reach_high(void *context, trn_world *world, int64_t x, int64_t z, int32_t *low,
                       int32_t *high) {
    (void)context, (void)world;
    *high = x == 0 && z == 0 && *low == 10 ? PILLAR_TOP : *high;
}

static trn_block block_at(trn_world *world, int64_t x, int64_t y, int64_t z) {
    trn_block block, read;
    assert_true(trn_world_get(world, (trn_position){x, y, z}, &block, NULL));
    assert_true(trn_world_read(world, &(trn_box){x, y, z, 1, 1, 1}, &read, NULL));
    assert_int_equal(block, read);
    return block;
}

static const trn_block dirt = 2;

static trn_world *world_with(trn_decorator decorator, trn_world_options options) {
    decorator.size = sizeof decorator;
    options.decorator = &decorator;
    return test_world_with(flat, options);
}

TEST(reads_and_streams_have_the_decorators_blocks_as_far_as_it_reaches) {
    trn_world *world = world_with((trn_decorator){.context = (void *)&dirt, add_pillar, reach_high},
                                  (trn_world_options){0});
    assert_int_equal(test_block(world, "dirt"), dirt);
    assert_int_equal(block_at(world, 5, -90, 7), dirt);
    assert_int_equal(block_at(world, 5, -91, 7), test_block(world, "stone"));
    assert_int_equal(block_at(world, 5, PILLAR_TOP - 1, 7), dirt);
    assert_int_equal(block_at(world, 6, PILLAR_TOP - 1, 7), 0);
    assert_int_equal(test_column(world, 5, 7).y, 10);
    struct host *host =
        host_create(world, (trn_stream_options){.range = 32, .horizon = TRN_NO_HORIZON});
    host_go(host, (trn_vector){16, 12, 16});
    assert_non_null(host_chunk_at(host, (trn_position){5, PILLAR_TOP - 1, 7}));
    host_destroy(host);
}

TEST(with_no_reach_it_has_at_least_32_blocks_of_headroom) {
    trn_world *world = world_with((trn_decorator){.context = (void *)&dirt, add_pillar},
                                  (trn_world_options){.threads = TRN_NO_THREADS});
    assert_int_equal(block_at(world, 5, 63, 7), dirt);
    assert_int_equal(block_at(world, 5, 64, 7), 0);
    trn_world_destroy(world);
}

TEST(edits_lie_over_it) {
    trn_world *world =
        world_with((trn_decorator){.context = (void *)&dirt, add_pillar}, (trn_world_options){0});
    assert_true(trn_world_set(world, (trn_position){5, 20, 7}, 0, NULL));
    assert_int_equal(block_at(world, 5, 20, 7), 0);
    assert_int_equal(block_at(world, 5, 21, 7), dirt);
    trn_world_destroy(world);
}

TEST(a_block_that_the_recipe_lacks_is_an_error_with_its_place) {
    static const trn_block unknown = 60000;
    for (int call = 0; call < 3; call++) {
        trn_world *world = world_with((trn_decorator){.context = (void *)&unknown, add_pillar},
                                      (trn_world_options){0});
        trn_error error;
        trn_block block;
        trn_mesh_options mesh = {.size = sizeof mesh};
        assert_false(call == 0 ? trn_world_get(world, (trn_position){0}, &block, &error)
                     : call == 1
                         ? trn_world_read(world, &(trn_box){0, 0, 0, 1, 1, 1}, &block, &error)
                         : trn_mesh_create(world, &mesh, &error) != NULL);
        assert_int_equal(error.status, TRN_BAD_ARGUMENT);
        expect_text(error.message, "block 60000, which the recipe does not have, at 5,");
        trn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_streams_have_the_decorators_blocks_as_far_as_it_reaches),
        cmocka_unit_test(with_no_reach_it_has_at_least_32_blocks_of_headroom),
        cmocka_unit_test(edits_lie_over_it),
        cmocka_unit_test(a_block_that_the_recipe_lacks_is_an_error_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
