// Building with blocks that have states. The player stands on the sandbox's ground, at y = 0.
#include "support/building_set.h"

#include "play/builder.h"

static struct builder builder;
static trn_error error;

static trn_world *start(void) {
    trn_world *world = building_set_create();
    builder_start(&builder, world);
    return world;
}

// From the middle of block (0, 0, 0), with the eyes 1.62 above the ground.
static struct player look_at(double x, double y, double z) {
    double degrees = 180 / acos(-1), yaw = atan2(x - 0.5, 0.5 - z) * degrees;
    double pitch = atan2(y - 1.62, hypot(x - 0.5, z - 0.5)) * degrees;
    struct player player =
        player_from_saved(&(trn_player){sizeof(trn_player), {0.5, 0, 0.5}, yaw, pitch});
    assert_true(builder_aim(&builder, &player, &error));
    return player;
}

static bool place(const char *name, double x, double y, double z) {
    builder.bar[builder.slot] = test_block(builder.world, name);
    struct player player = look_at(x, y, z);
    return builder_place(&builder, &player, &error);
}

TEST(facing_follows_the_view_and_half_and_axis_follow_the_hit) {
    trn_world *world = start();
    assert_true(place("stairs", 3.5, 0, 0.5) && place("stairs", 0.5, 0, -2.5));
    expect_block(world, 3, 0, 0, "stairs[facing=east]");
    expect_block(world, 0, 0, -3, "stairs[facing=north]");
    sandbox_fill(world, (trn_box){-4, 0, -2, 1, 3, 5}, STONE);
    assert_true(place("stairs", -3, 1.8, 0.5) && place("slab", -3, 1.2, 2.5) &&
                place("log", -3, 1.5, -1.5));
    expect_block(world, -3, 1, 0, "stairs[facing=west,half=top]");
    expect_block(world, -3, 1, 2, "slab[half=bottom]");
    expect_block(world, -3, 1, -2, "log[axis=x]");
    assert_true(place("slab", 0.5, 0, 3.5) && place("slab", 0.5, 0.5, 3.5));
    expect_block(world, 0, 0, 3, "slab[half=both]");
    trn_world_destroy(world);
}

TEST(a_door_is_placed_opened_removed_and_undone_as_one) {
    trn_world *world = start();
    assert_true(place("door", 3.5, 0, 0.5) && place("door", 3.5, 0, 1.9));
    expect_block(world, 3, 0, 0, "door[facing=east]");
    expect_block(world, 3, 1, 0, "door[facing=east,part=upper]");
    expect_block(world, 3, 1, 1, "door[facing=east,part=upper,hinge=right]");

    struct player player = look_at(3, 1.1, 0.5);
    assert_true(builder_aims_at_door(&builder) && builder_swing(&builder, &player, &error));
    expect_block(world, 3, 0, 0, "door[facing=east,open=true]");
    expect_block(world, 3, 1, 0, "door[facing=east,part=upper,open=true]");

    player = look_at(3, 0.5, 1.5);
    assert_true(builder_remove(&builder, &error));
    expect_block(world, 3, 1, 1, "air");
    assert_true(builder_undo(&builder, &player, &error));
    expect_block(world, 3, 0, 1, "door[facing=east,hinge=right]");
    expect_block(world, 3, 1, 1, "door[facing=east,part=upper,hinge=right]");

    building_put(world, 0, 1, -3, "stone");
    assert_false(place("door", 0.5, 0, -2.5));
    expect_block(world, 0, 0, -3, "air");
    trn_world_destroy(world);
}

TEST(a_torch_goes_on_floors_and_walls_and_falls_with_them) {
    trn_world *world = start();
    sandbox_fill(world, (trn_box){3, 0, 0, 1, 3, 1}, STONE);
    building_put(world, 0, 3, -2, "stone");
    assert_true(place("torch", 0.5, 0, 2.5) && place("torch", 3, 1.5, 0.5));
    expect_block(world, 0, 0, 2, "torch[facing=up]");
    expect_block(world, 2, 1, 0, "torch[facing=west]");
    assert_false(place("torch", 0.5, 3, -1.5));

    look_at(3, 1.5, 0.9);
    assert_true(builder_remove(&builder, &error));
    expect_block(world, 2, 1, 0, "air");
    trn_world_destroy(world);
}

TEST(each_block_is_offered_once) {
    trn_world *world = start();
    assert_int_equal(builder.choice_count, 7 + 8);
    building_put(world, 3, 1, 0, "stairs[half=top]");
    look_at(3, 1.8, 0.5);
    builder_pick(&builder);
    assert_int_equal(builder.bar[builder.slot], test_block(world, "stairs"));
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facing_follows_the_view_and_half_and_axis_follow_the_hit),
        cmocka_unit_test(a_door_is_placed_opened_removed_and_undone_as_one),
        cmocka_unit_test(a_torch_goes_on_floors_and_walls_and_falls_with_them),
        cmocka_unit_test(each_block_is_offered_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
