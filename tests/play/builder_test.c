#include "support/liquids.h"
#include "support/sandbox.h"

#include "play/builder.h"

static struct builder builder;

// Standing at (0.5, y, z + 0.5) and facing east.
static struct player look(double y, double z, double pitch) {
    struct player player =
        player_from_saved(&(trn_player){sizeof(trn_player), {0.5, y, z + 0.5}, 90, .pitch = pitch});
    assert_true(builder_aim(&builder, &player, &(trn_error){0}));
    return player;
}

static void hold(trn_block block) {
    builder.bar[builder.slot] = block;
}

TEST(a_block_is_placed_against_the_aimed_face_and_never_inside_the_player) {
    trn_world *world = sandbox_create();
    builder_start(&builder, world);
    trn_error error;
    hold(GLASS);
    struct player player = look(0, 0, -90);
    assert_false(builder_place(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 0, 0, 0), NOTHING);

    player = look(0, 0, -30); // meets the ground at x = 0.5 + 1.62 / tan 30
    assert_true(builder_place(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 3, 0, 0), GLASS);
    player = look(0, 0, -30);
    assert_true(builder_place(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 2, 0, 0), GLASS);

    player = look(0, 0, 10);
    assert_true(builder_place(&builder, &player, &error) && builder_remove(&builder, &error));
    assert_int_equal(builder.deed_count, 2);
    trn_world_destroy(world);
}

TEST(undo_brings_back_a_block_and_the_plants_that_stood_on_it) {
    trn_world *world = sandbox_create();
    builder_start(&builder, world);
    sandbox_set(world, 3, 1, 0, DIRT);
    sandbox_fill(world, (trn_box){3, 2, 0, 1, 2, 1}, FLOWER);
    trn_error error;
    struct player player = look(0, 0, 0);
    assert_true(builder_remove(&builder, &error));
    assert_int_equal(sandbox_get(world, 3, 3, 0), NOTHING);

    struct player intruder = player;
    intruder.body.feet.x = 3.5;
    assert_false(builder_undo(&builder, &intruder, &error));
    assert_true(builder_undo(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 3, 1, 0), DIRT);
    assert_int_equal(sandbox_get(world, 3, 3, 0), FLOWER);
    assert_false(builder_undo(&builder, &player, &error));
    trn_world_destroy(world);
}

TEST(a_hanging_plant_needs_a_ceiling_and_comes_back_with_it) {
    enum { VINE = SANDBOX_BLOCK_COUNT };
    trn_world *world = sandbox_create_with((trn_world_options){.threads = 2},
                                           "  vine: {class: plant, shape: hanging}\n");
    builder_start(&builder, world);
    trn_error error;
    hold(VINE);
    struct player player = look(0, 0, -30);
    assert_false(builder_place(&builder, &player, &error));

    sandbox_set(world, 0, 5, 0, STONE);
    player = look(0, 0, 90);
    assert_true(builder_place(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 0, 4, 0), VINE);

    sandbox_set(world, 3, 11, 0, DIRT);
    sandbox_fill(world, (trn_box){3, 8, 0, 1, 3, 1}, VINE);
    player = look(10, 0, 0);
    assert_true(builder_remove(&builder, &error));
    assert_int_equal(sandbox_get(world, 3, 8, 0), NOTHING);
    assert_true(builder_undo(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 3, 8, 0), VINE);
    trn_world_destroy(world);
}

TEST(undo_goes_back_newest_first_as_far_as_its_limit) {
    trn_world *world = sandbox_create();
    builder_start(&builder, world);
    trn_error error;
    for (int i = 0; i < UNDO_LIMIT + 5; i++) {
        look(-i, 0, -90);
        assert_true(builder_remove(&builder, &error));
    }
    struct player player = look(0, 50, 0);
    for (int y = -UNDO_LIMIT - 5; y < -5; y++) {
        assert_int_equal(sandbox_get(world, 0, y, 0), NOTHING);
        assert_true(builder_undo(&builder, &player, &error));
        assert_int_equal(sandbox_get(world, 0, y, 0), STONE);
    }
    assert_false(builder_undo(&builder, &player, &error));
    trn_world_destroy(world);
}

TEST(under_water_a_hole_fills_and_only_a_water_plant_grows) {
    trn_world *world = sandbox_create();
    builder_start(&builder, world);
    trn_error error;
    struct player player = look(-SEA_DEPTH, SHORE_Z + 5, -30);
    hold(FLOWER);
    assert_false(builder_place(&builder, &player, &error));
    hold(KELP);
    assert_true(builder_place(&builder, &player, &error));
    assert_int_equal(sandbox_get(world, 3, -SEA_DEPTH, SHORE_Z + 5), KELP);
    for (int y = -SEA_DEPTH; y >= -SEA_DEPTH - 1; y--) {
        look(-SEA_DEPTH, SHORE_Z + 5, -30);
        assert_true(builder_remove(&builder, &error));
        test_settle(world);
        assert_int_equal(sandbox_get(world, 3, y, SHORE_Z + 5), WATER);
    }
    trn_world_destroy(world);
}

TEST(the_bar_fills_from_the_recipe_scrolls_cycles_and_picks) {
    trn_world *world = sandbox_create();
    builder_start(&builder, world);
    const trn_block first[BAR_SLOTS] = {STONE, DIRT, GRASS, GLASS, FLOWER, KELP, WATER};
    assert_memory_equal(builder.bar, first, sizeof first);
    builder_scroll(&builder, -10);
    assert_int_equal(builder.slot, 8);

    look(0, 0, -90);
    builder_pick(&builder);
    assert_int_equal(builder.slot, 2);
    for (int i = 0; i < 3; i++) {
        builder_cycle(&builder, -1);
    }
    assert_int_equal(builder.bar[2], KELP);
    builder_cycle(&builder, 1);
    assert_int_equal(builder.bar[2], STONE);
    builder_pick(&builder);
    assert_memory_equal(builder.bar, first, sizeof first);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_placed_against_the_aimed_face_and_never_inside_the_player),
        cmocka_unit_test(undo_brings_back_a_block_and_the_plants_that_stood_on_it),
        cmocka_unit_test(a_hanging_plant_needs_a_ceiling_and_comes_back_with_it),
        cmocka_unit_test(undo_goes_back_newest_first_as_far_as_its_limit),
        cmocka_unit_test(under_water_a_hole_fills_and_only_a_water_plant_grows),
        cmocka_unit_test(the_bar_fills_from_the_recipe_scrolls_cycles_and_picks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
