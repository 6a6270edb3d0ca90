#include "support/sandbox.h"

#include "play/player.h"

enum { NORTH = 0, EAST = 90, SOUTH = 180 };

static struct player player_at(double x, double y, double z, double yaw) {
    return player_from_saved(&(trn_player){sizeof(trn_player), {x, y, z}, .yaw = yaw});
}

// At 64 frames a second. Returns the highest that the feet came.
static double run(struct player *player, trn_world *world, struct controls controls,
                  double seconds) {
    double highest = -INFINITY;
    for (int frame = 0; frame < seconds * 64; frame++) {
        trn_error error;
        expect(player_advance(player, world, controls, 1.0 / 64, true, &error), "%s",
               error.message);
        highest = fmax(highest, player->body.feet.y);
    }
    return highest;
}

static const struct controls idle = {0}, ahead = {.forward = 1};

TEST(the_keys_move_the_way_that_the_player_faces_and_no_faster_on_a_diagonal) {
    trn_world *world = sandbox_create();
    const struct {
        double yaw;
        struct controls controls;
        double x, z; // blocks a second
    } cases[] = {{NORTH, {.forward = 1}, 0, -4.5},
                 {NORTH, {.right = 1}, 4.5, 0},
                 {EAST, {.forward = 1, .sprint = true}, 7.5, 0},
                 {EAST, {.forward = -1, .right = 1}, -4.5 * M_SQRT1_2, 4.5 * M_SQRT1_2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct player player = player_at(0, 2, 0, cases[i].yaw);
        run(&player, world, cases[i].controls, 1.5);
        trn_vector start = player.body.feet;
        run(&player, world, cases[i].controls, 1);
        expect_near(player.body.feet.x - start.x, cases[i].x, 0.001);
        expect_near(player.body.feet.z - start.z, cases[i].z, 0.001);
        assert_true(player.body.feet.y == 0);
    }
    trn_world_destroy(world);
}

TEST(a_jump_or_a_sprint_climbs_one_block_but_not_two) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){3, 0, -2, 10, 1, 5}, STONE);
    sandbox_fill(world, (trn_box){8, 1, -2, 1, 2, 5}, GLASS);
    const struct controls climbs[] = {{.forward = 1, .rise = true}, {.forward = 1, .sprint = true}};
    for (int i = 0; i < 2; i++) {
        struct player player = player_at(0.5, 0, 0.5, EAST);
        assert_true(run(&player, world, ahead, 2) == 0);
        expect_near(player.body.feet.x, 2.7, 0.001);
        run(&player, world, climbs[i], 4);
        run(&player, world, idle, 1);
        expect_near(player.body.feet.x, 7.7, 0.001);
        assert_true(player.body.feet.y == 1);
    }
    trn_world_destroy(world);
}

TEST(the_view_glides_up_a_slab) {
    trn_world *world = sandbox_create_with((trn_world_options){0}, "  slab: {shape: slab}\n");
    sandbox_fill(world, (trn_box){2, 0, -2, 20, 1, 5}, SANDBOX_BLOCK_COUNT);
    struct player player = player_at(0.5, 0, 0.5, EAST);
    double start = player_eyes(&player).y;
    for (int frame = 0; frame < 128; frame++) {
        double before = player_eyes(&player).y;
        run(&player, world, ahead, 1.0 / 64);
        expect_near(player_eyes(&player).y, before + 0.06, 0.061);
    }
    expect_near(player_eyes(&player).y, start + 0.5, 0.001);
    trn_world_destroy(world);
}

TEST(a_swimmer_floats_dives_and_climbs_out_on_a_bank) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){-5, 0, SHORE_Z - 30, 10, 1, 30}, STONE);
    struct player player = player_at(0.5, 1, SHORE_Z - 1, SOUTH);
    run(&player, world, ahead, 2);
    run(&player, world, idle, 5);
    assert_true(player.is_swimming && !player.body.has_eyes_in_liquid);

    run(&player, world, (struct controls){.sink = true}, 5);
    assert_true(player.body.has_eyes_in_liquid && player.body.feet.y == -SEA_DEPTH);
    player_turn(&player, 180, 0);
    run(&player, world, (struct controls){.forward = 1, .rise = true}, 6);
    run(&player, world, idle, 1);
    assert_true(player.body.feet.y == 1 && player.body.feet.z < SHORE_Z);
    trn_world_destroy(world);
}

TEST(a_flier_hovers_and_falls_when_flight_ends) {
    trn_world *world = sandbox_create();
    struct player player = player_at(0, 500, 0, NORTH);
    player.is_flying = true;
    run(&player, world, ahead, 1);
    assert_true(player.body.feet.y == 500);
    assert_true(run(&player, world, (struct controls){.rise = true}, 1) > 505);
    player.is_flying = false;
    run(&player, world, idle, 12);
    assert_true(player.body.feet.y == 0);
    trn_world_destroy(world);
}

TEST(the_player_is_held_over_ground_that_has_not_loaded) {
    trn_world *world = sandbox_create();
    struct player player = player_at(1, 50, 2, NORTH);
    assert_true(player_advance(&player, world, ahead, 10, false, NULL));
    assert_true(player.body.feet.y == 50 && player.body.feet.z == 2 && player.velocity.y == 0);
    trn_world_destroy(world);
}

TEST(someone_who_starts_in_rock_rises_out_of_it) {
    trn_world *world = sandbox_create();
    struct player player = player_at(0.5, -40.5, 0.5, NORTH);
    run(&player, world, idle, 1);
    assert_true(player.body.feet.y == 0);
    trn_world_destroy(world);
}

TEST(the_frame_rate_does_not_change_the_path) {
    trn_world *world = sandbox_create();
    struct controls hop = {.forward = 1, .rise = true};
    struct player slow = player_at(0, 0, 0, 33), quick = slow;
    for (int frame = 0; frame < 3 * 1024; frame++) {
        assert_true(player_advance(&quick, world, hop, 1.0 / 1024, true, NULL));
        assert_true(frame % 128 || player_advance(&slow, world, hop, 1.0 / 8, true, NULL));
    }
    assert_memory_equal(&slow.body.feet, &quick.body.feet, sizeof(trn_vector));
    assert_true(slow.body.feet.x > 5);
    trn_world_destroy(world);
}

TEST(walking_at_a_trillion_is_as_smooth_as_at_zero) {
    trn_world *world = sandbox_create();
    struct player near = player_at(0, 0, 0, 77), far = player_at(1e12, 0, 0, 77);
    double last_x = 0, frame_seconds = 1.0 / 144;
    for (int frame = 0; frame < 1000; frame++) {
        assert_true(player_advance(&near, world, ahead, frame_seconds, true, NULL));
        assert_true(player_advance(&far, world, ahead, frame_seconds, true, NULL));
        assert_true(far.body.feet.x - 1e12 == near.body.feet.x);
        double x = player_eyes(&far).x - 1e12;
        if (frame > 100) {
            expect_near(x - last_x, 4.5 * sin(77 * M_PI / 180) * frame_seconds, 0.0004);
        }
        last_x = x;
    }
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keys_move_the_way_that_the_player_faces_and_no_faster_on_a_diagonal),
        cmocka_unit_test(the_view_glides_up_a_slab),
        cmocka_unit_test(a_jump_or_a_sprint_climbs_one_block_but_not_two),
        cmocka_unit_test(a_swimmer_floats_dives_and_climbs_out_on_a_bank),
        cmocka_unit_test(a_flier_hovers_and_falls_when_flight_ends),
        cmocka_unit_test(the_player_is_held_over_ground_that_has_not_loaded),
        cmocka_unit_test(someone_who_starts_in_rock_rises_out_of_it),
        cmocka_unit_test(the_frame_rate_does_not_change_the_path),
        cmocka_unit_test(walking_at_a_trillion_is_as_smooth_as_at_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
