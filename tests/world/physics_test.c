#include "support/sandbox.h"

#include "base/hash.h"
#include "base/memory.h"

#define FAR INT64_C(1000000000000)

enum { CLUTTER_COUNT = 400, CLUTTER_SIDE = 20 };

// Scatters blocks through a cube in the sky, around (x, 100, 0).
static void clutter(trn_world *world, int64_t x, trn_position *places) {
    struct random random = {7};
    for (int i = 0; i < CLUTTER_COUNT; i++) {
        places[i].x = x + random_below(&random, CLUTTER_SIDE) - CLUTTER_SIDE / 2;
        places[i].y = 100 + random_below(&random, CLUTTER_SIDE) - CLUTTER_SIDE / 2;
        places[i].z = random_below(&random, CLUTTER_SIDE) - CLUTTER_SIDE / 2;
        sandbox_set(world, places[i].x, places[i].y, places[i].z, i % 2 ? STONE : GLASS);
    }
}

// On a grid of 1/1024, which a double holds exactly when FAR is added.
static trn_vector random_vector(struct random *random, int reach) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = (random_below(random, reach * 1024) * 2 + 1 - reach * 1024) / 1024.0;
    }
    return (trn_vector){parts[0], parts[1], parts[2]};
}

static trn_hit cast(trn_world *world, trn_vector origin, trn_vector direction, double reach,
                    uint32_t classes) {
    trn_hit hit = {.size = sizeof hit};
    trn_error error;
    expect(trn_world_raycast(world, &(trn_ray){sizeof(trn_ray), origin, direction, reach, classes},
                             &hit, &error),
           "%s", error.message);
    return hit;
}

// The slab test, in lengths of `direction`. Infinite for a miss.
static double entry_time(trn_vector origin, trn_vector direction, trn_position block) {
    double gaps[] = {(double)block.x - origin.x, (double)block.y - origin.y,
                     (double)block.z - origin.z};
    double speeds[] = {direction.x, direction.y, direction.z}, enter = 0, leave = INFINITY;
    for (int i = 0; i < 3; i++) {
        enter = fmax(enter, fmin(gaps[i] / speeds[i], (gaps[i] + 1) / speeds[i]));
        leave = fmin(leave, fmax(gaps[i] / speeds[i], (gaps[i] + 1) / speeds[i]));
    }
    return enter <= leave ? enter : INFINITY;
}

TEST(rays_hit_what_a_test_of_every_block_finds_near_and_far) {
    trn_world *world = sandbox_create();
    for (int64_t x = -FAR; x <= FAR; x += FAR) {
        trn_position places[CLUTTER_COUNT];
        clutter(world, x, places);
        struct random random = {3};
        int hit_count = 0;
        for (int round = 0; round < 500; round++) {
            trn_vector origin = random_vector(&random, 10), direction = random_vector(&random, 9);
            origin = (trn_vector){origin.x + (double)x, origin.y + 100, origin.z};
            double time = INFINITY;
            for (int i = 0; i < CLUTTER_COUNT; i++) {
                time = fmin(time, entry_time(origin, direction, places[i]));
            }
            trn_hit hit = cast(world, origin, direction, 50, 0);
            assert_int_equal(hit.is_found, time < INFINITY);
            if (hit.is_found) {
                hit_count++;
                expect_near(hit.distance,
                            time * hypot(direction.x, hypot(direction.y, direction.z)), 1e-12);
                assert_true(entry_time(origin, direction, hit.position) == time);
                trn_position front = {hit.position.x + hit.normal.x, hit.position.y + hit.normal.y,
                                      hit.position.z + hit.normal.z};
                assert_true(time == 0 || entry_time(origin, direction, front) < time);
            }
        }
        assert_in_range(hit_count, 100, 400);
    }
    trn_world_destroy(world);
}

TEST(a_ray_stops_at_its_reach_and_at_the_classes_asked_for) {
    trn_world *world = sandbox_create();
    trn_vector above = {-0.5, 3, SHORE_Z + 0.5}, down = {0, -1e-300, 0};
    trn_hit hit = cast(world, above, down, 13, 0);
    assert_true(hit.block == GRASS && hit.distance == 13);
    assert_memory_equal(&hit.position, (&(trn_position){-1, -11, SHORE_Z}), sizeof hit.position);
    assert_memory_equal(&hit.normal, (&(trn_position){0, 1, 0}), sizeof hit.normal);
    assert_false(cast(world, above, down, 12.999, 0).is_found);
    assert_true(cast(world, above, down, 13, 1 << TRN_CLASS_LIQUID).distance == 3);
    assert_false(cast(world, (trn_vector){0, 32760, 0}, (trn_vector){0, 1, 0}, 100, 0).is_found);

    const trn_ray wrong[] = {{sizeof(trn_ray), above, {0, 0, 0}, .reach = 1},
                             {sizeof(trn_ray), above, {INFINITY, 0, 0}, .reach = 1},
                             {sizeof(trn_ray), {NAN, 0, 0}, down, .reach = 1},
                             {sizeof(trn_ray), above, down, .reach = INFINITY}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(trn_world_raycast(world, &wrong[i], &hit, NULL));
    }
    trn_world_destroy(world);
}

TEST(a_ray_does_not_slip_between_blocks_that_share_only_an_edge) {
    trn_world *world = sandbox_create();
    sandbox_set(world, 1, 5, 0, STONE);
    sandbox_set(world, 0, 5, 1, STONE);
    expect_near(cast(world, (trn_vector){0.5, 5.5, 0.5}, (trn_vector){1, 0, 1}, 9, 0).distance,
                sqrt(0.5), 1e-15);
    trn_world_destroy(world);
}

static trn_body body_at(double x, double y, double z) {
    return (trn_body){sizeof(trn_body), {x, y, z}, .width = 0.5, .height = 1.75, .eye_height = 1.5};
}

static void move(trn_world *world, trn_body *body, double x, double y, double z) {
    trn_error error;
    expect(trn_world_move(world, body, (trn_vector){x, y, z}, &error), "%s", error.message);
}

TEST(no_speed_takes_a_body_through_a_thin_wall_and_it_slides_along) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){-33, 0, -8, 1, 3, 64}, GLASS);
    trn_body body = body_at(0.5, 0, 0.5);
    move(world, &body, -16000, 0, 20);
    assert_true(body.feet.x == -31.75 && body.feet.y == 0 && body.feet.z == 20.5);
    assert_true(body.is_blocked_x && !body.is_blocked_z && body.is_on_ground && !body.is_stuck);

    body = body_at(-32.5, 3000, 0.5);
    move(world, &body, 0, -16000, 0);
    assert_true(body.feet.y == 3 && body.is_blocked_y && body.is_on_ground);
    body = body_at(0x1p40 - 3, 32760, 0);
    move(world, &body, 50, 50, 0);
    assert_true(body.feet.x == 0x1p40 - 0.25 && body.feet.y == 32768 - 1.75);
    assert_false(trn_world_move(world, &body, (trn_vector){NAN, 0, 0}, NULL));
    trn_world_destroy(world);
}

TEST(a_diagonal_move_meets_what_is_on_its_line_and_nothing_else) {
    trn_world *world = sandbox_create();
    sandbox_set(world, 20, 0, 0, STONE);
    sandbox_set(world, 0, 0, 20, STONE);
    trn_body body = body_at(0.5, 0, 0.5);
    move(world, &body, 20, 0, 20);
    assert_true(body.feet.x == 20.5 && body.feet.z == 20.5);
    sandbox_set(world, 10, 1, 10, STONE);
    move(world, &body, -20, 0, -20);
    assert_true(body.is_blocked_x || body.is_blocked_z);
    trn_world_destroy(world);
}

TEST(a_body_never_enters_a_block_and_takes_the_same_path_at_a_trillion) {
    trn_world *world = sandbox_create();
    trn_position places[CLUTTER_COUNT];
    clutter(world, FAR, places);
    clutter(world, 0, places);
    trn_body near = body_at(0, 112, 0), far = body_at((double)FAR, 112, 0);
    struct random random = {11};
    int blocked_count = 0;
    for (int round = 0; round < 2000; round++) {
        trn_vector goal = random_vector(&random, 10);
        trn_vector motion = {(goal.x - near.feet.x) / 3, (goal.y + 100 - near.feet.y) / 3,
                             (goal.z - near.feet.z) / 3};
        move(world, &near, motion.x, motion.y, motion.z);
        move(world, &far, motion.x, motion.y, motion.z);
        assert_true(far.feet.x - (double)FAR == near.feet.x && far.feet.y == near.feet.y &&
                    far.feet.z == near.feet.z);
        blocked_count += near.is_blocked_x || near.is_blocked_y || near.is_blocked_z;
        for (int i = 0; i < CLUTTER_COUNT; i++) {
            assert_false(fabs((double)places[i].x + 0.5 - near.feet.x) < 0.75 &&
                         fabs((double)places[i].z + 0.5 - near.feet.z) < 0.75 &&
                         fabs((double)places[i].y + 0.5 - (near.feet.y + 0.875)) < 1.375);
        }
    }
    assert_true(blocked_count > 400);
    trn_world_destroy(world);
}

TEST(moves_too_small_for_the_grid_add_up) {
    trn_world *world = sandbox_create();
    trn_body body = body_at((double)FAR, 0, 0);
    for (int i = 0; i < 10000; i++) {
        move(world, &body, 1e-5, 0, 0);
    }
    expect_near(body.feet.x - (double)FAR, 0.1, 1.0 / 4096);
    trn_world_destroy(world);
}

TEST(a_body_feels_liquid_at_its_feet_and_eyes_and_can_leave_a_block) {
    trn_world *world = sandbox_create();
    sandbox_fill(world, (trn_box){0, -SEA_DEPTH, SHORE_Z + 5, 1, SEA_DEPTH, 1}, KELP);
    trn_body body = body_at(0.5, 0, SHORE_Z + 5.5);
    move(world, &body, 0, 0, 0);
    assert_false(body.has_feet_in_liquid || body.has_eyes_in_liquid || body.is_on_ground);
    move(world, &body, 0, -1.5, 0);
    assert_true(body.has_feet_in_liquid && !body.has_eyes_in_liquid);
    move(world, &body, 0, -50, 0);
    assert_true(body.has_eyes_in_liquid && body.feet.y == -SEA_DEPTH);

    trn_position head = {0, 1 - SEA_DEPTH, SHORE_Z + 5};
    assert_true(trn_body_overlaps(&body, head));
    assert_false(trn_body_overlaps(&body, (trn_position){0, -SEA_DEPTH - 1, head.z}));
    sandbox_set(world, head.x, head.y, head.z, STONE);
    move(world, &body, 0, 0, 0);
    assert_true(body.is_stuck);
    move(world, &body, 1, 0, 0);
    assert_false(body.is_stuck);
    trn_world_destroy(world);
}

TEST(plants_are_trampled_only_underfoot_and_only_where_the_recipe_says) {
    for (int tramples = 0; tramples <= 1; tramples++) {
        trn_world *world =
            sandbox_create_with((trn_world_options){0}, tramples ? "trample_plants: true\n" : "");
        sandbox_fill(world, (trn_box){-2, 0, 0, 4, 2, 1}, FLOWER);
        trn_body body = body_at(0, 0.5, 0.5);
        move(world, &body, 0, 0, 0);
        assert_true(trn_world_trample(world, &body, NULL));
        assert_int_equal(sandbox_get(world, 0, 0, 0), FLOWER);
        move(world, &body, 0, -1, 0);
        assert_true(trn_world_trample(world, &body, NULL));
        for (int i = 0; i < 8; i++) {
            int x = i % 4 - 2;
            assert_int_equal(sandbox_get(world, x, i / 4, 0),
                             tramples && (x == -1 || x == 0) ? NOTHING : FLOWER);
        }
        trn_world_destroy(world);
    }
}

TEST(collision_boxes_cover_each_colliding_block_once_and_no_water_or_plant) {
    enum { SIDE = 40, VOLUME = SIDE * SIDE * SIDE, CAPACITY = 4096 };
    trn_world *world = sandbox_create();
    trn_box region = {-7, -20, SHORE_Z - 20, SIDE, SIDE, SIDE};
    struct random random = {5};
    for (int i = 0; i < 300; i++) {
        int index = random_below(&random, VOLUME);
        sandbox_set(world, region.x + index % SIDE, region.y + index / SIDE / SIDE,
                    region.z + index / SIDE % SIDE, (trn_block)(i % SANDBOX_BLOCK_COUNT));
    }
    static trn_box boxes[CAPACITY];
    static trn_block blocks[VOLUME], covers[VOLUME];
    size_t count, counted;
    assert_true(trn_world_collision_boxes(world, &region, NULL, 0, &counted, NULL));
    assert_true(trn_world_collision_boxes(world, &region, boxes, CAPACITY, &count, NULL));
    assert_true(count == counted && count < 600);
    for (const trn_box *box = boxes; box < boxes + count; box++) {
        for (int64_t i = 0; i < box->width * box->height * box->depth; i++) {
            int64_t y = box->y - region.y + i / box->width / box->depth;
            int64_t z = box->z - region.z + i / box->width % box->depth;
            covers[(y * SIDE + z) * SIDE + box->x - region.x + i % box->width]++;
        }
    }
    assert_true(trn_world_read(world, &region, blocks, NULL));
    for (int i = 0; i < VOLUME; i++) {
        assert_int_equal(covers[i], blocks[i] >= STONE && blocks[i] <= GLASS);
    }
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_what_a_test_of_every_block_finds_near_and_far),
        cmocka_unit_test(a_ray_stops_at_its_reach_and_at_the_classes_asked_for),
        cmocka_unit_test(a_ray_does_not_slip_between_blocks_that_share_only_an_edge),
        cmocka_unit_test(no_speed_takes_a_body_through_a_thin_wall_and_it_slides_along),
        cmocka_unit_test(a_diagonal_move_meets_what_is_on_its_line_and_nothing_else),
        cmocka_unit_test(a_body_never_enters_a_block_and_takes_the_same_path_at_a_trillion),
        cmocka_unit_test(moves_too_small_for_the_grid_add_up),
        cmocka_unit_test(a_body_feels_liquid_at_its_feet_and_eyes_and_can_leave_a_block),
        cmocka_unit_test(plants_are_trampled_only_underfoot_and_only_where_the_recipe_says),
        cmocka_unit_test(collision_boxes_cover_each_colliding_block_once_and_no_water_or_plant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
