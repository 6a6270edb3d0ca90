// Rays, bodies, collision boxes, light and meshes all follow the shapes of blocks.
#include "support/building_set.h"

#include "base/hash.h"

static trn_error error;

static trn_body body_at(double x, double y, double z, double step_height) {
    return (trn_body){sizeof(trn_body), {x, y, z}, 0.5, 1.75, .step_height = step_height};
}

static void walk(trn_world *world, trn_body *body, double x, double z) {
    for (int i = 0; i < 16; i++) {
        assert_true(trn_world_move(world, body, (trn_vector){x / 16, -0.25, z / 16}, &error));
        assert_false(body->is_stuck);
    }
}

static trn_hit cast(trn_world *world, trn_vector origin, trn_vector direction, uint32_t classes) {
    trn_hit hit = {.size = sizeof hit};
    assert_true(trn_world_raycast(world, &(trn_ray){sizeof(trn_ray), origin, direction, 8, classes},
                                  &hit, &error));
    return hit;
}

TEST(a_body_walks_up_stairs_but_not_up_a_cube_or_under_a_low_roof) {
    trn_world *world = building_set_create();
    building_put(world, 2, 0, 0, "stairs[facing=east]");
    building_put(world, 3, 0, 0, "stone");
    building_put(world, 3, 1, 0, "stairs[facing=east]");
    sandbox_fill(world, (trn_box){4, 0, 0, 2, 2, 1}, STONE);
    building_put(world, 5, 2, 0, "stone");
    trn_body body = body_at(0.5, 0, 0.5, 0.6), stiff = body_at(0.5, 0, 0.5, 0);
    walk(world, &body, 6, 0);
    assert_true(body.feet.x == 4.75 && body.feet.y == 2 && body.is_on_ground && body.is_blocked_x);
    walk(world, &stiff, 6, 0);
    assert_true(stiff.feet.x == 1.75 && stiff.feet.y == 0);

    building_put(world, 2, 2, 0, "stone");
    body = body_at(0.5, 0, 0.5, 0.6);
    walk(world, &body, 6, 0);
    assert_true(body.feet.x == 1.75 && body.feet.y == 0);
    trn_world_destroy(world);
}

TEST(a_body_passes_an_open_door_and_a_torch_but_not_a_fence) {
    trn_world *world = building_set_create();
    building_put(world, 1, 0, 0, "torch");
    building_put(world, 2, 0, 0, "door[facing=east,open=true]");
    building_put(world, 4, 0, 0, "door[facing=west]");
    trn_body body = body_at(0.5, 0, 0.5, 0.6);
    walk(world, &body, 6, 0);
    expect_near(body.feet.x, 4 + 13.0 / 16 - 0.25, 0);

    // The gap between the posts is wider than the body, so only the arms can stop it.
    building_put(world, 2, 0, 31, "fence");
    building_put(world, 2, 0, 32, "fence");
    body = body_at(0.5, 0, 32, 0);
    walk(world, &body, 6, 0);
    expect_near(body.feet.x, 2 + 7.0 / 16 - 0.25, 0);
    trn_world_destroy(world);
}

TEST(a_ray_meets_the_boxes_of_a_shape) {
    trn_world *world = building_set_create();
    const int64_t far = INT64_C(1) << 39;
    building_put(world, far + 2, 0, 0, "stairs[facing=east]");
    building_put(world, far + 1, 0, 0, "torch");
    trn_hit hit = cast(world, (trn_vector){(double)far, 0.75, 0.5}, (trn_vector){1, 0, 0}, 0);
    assert_true(hit.is_found && hit.distance == 2.5 && hit.normal.x == -1);
    hit = cast(world, (trn_vector){(double)far + 2.25, 3, 0.5}, (trn_vector){0, -1, 0}, 0);
    assert_true(hit.distance == 2.5 && hit.normal.y == 1 && hit.position.y == 0);
    trn_vector low = {(double)far, 0.25, 0.5};
    assert_true(cast(world, low, (trn_vector){1, 0, 0}, 0).distance == 2);
    assert_true(cast(world, low, (trn_vector){1, 0, 0}, 1 << TRN_CLASS_SOLID).distance ==
                1 + 7.0 / 16);
    trn_world_destroy(world);
}

TEST(light_is_stopped_by_a_slab_but_not_by_a_fence) {
    trn_world *world = building_set_create();
    sandbox_fill(world, (trn_box){0, -3, 0, 1, 3, 1}, NOTHING);
    trn_light light;
    building_put(world, 0, -1, 0, "slab");
    assert_true(trn_world_light(world, (trn_position){0, -3, 0}, &light, &error) && light.sky == 0);
    building_put(world, 0, -1, 0, "fence");
    assert_true(trn_world_light(world, (trn_position){0, -3, 0}, &light, &error) &&
                light.sky == 15);
    trn_world_destroy(world);
}

// ---- Random blocks around the corner of eight chunks.

enum { SIDE = 4, STEPS = SIDE * TRN_SHAPE_STEPS, BOUND_LIMIT = 1024 };
static const trn_box heap = {30, 30, 30, SIDE, SIDE, SIDE};

static void fill_heap(trn_world *world, uint64_t seed) {
    static const char *const kinds[] = {"air",   "stone", "slab",     "stairs",
                                        "fence", "door",  "trapdoor", "log"};
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        trn_block block = test_block(world, kinds[hash_cell2(seed, i, 0) % 8]);
        const trn_block_info *info = trn_world_block_info(world, block);
        block = info->states && !info->joins
                    ? info->states[hash_cell2(seed, i, 1) % info->state_count]
                    : block;
        sandbox_set(world, heap.x + i % SIDE, heap.y + i / SIDE % SIDE, heap.z + i / SIDE / SIDE,
                    block);
    }
}

struct heap_cells {
    bool is_filled[STEPS + 2][STEPS + 2][STEPS + 2]; // [x][y][z], with a margin
    uint8_t drawn_faces[STEPS + 2][STEPS + 2][STEPS + 2];
};

static int cell_of(double coordinate) {
    return (int)lround((coordinate - 30) * TRN_SHAPE_STEPS) + 1;
}

static void mark_filled(trn_world *world, struct heap_cells *cells) {
    static trn_bounds bounds[BOUND_LIMIT];
    size_t count;
    assert_true(trn_world_collision_bounds(world, &heap, bounds, BOUND_LIMIT, &count, &error));
    assert_in_range(count, 1, BOUND_LIMIT);
    for (const trn_bounds *box = bounds; box < bounds + count; box++) {
        for (int x = cell_of(box->low.x); x < cell_of(box->high.x); x++) {
            for (int y = cell_of(box->low.y); y < cell_of(box->high.y); y++) {
                for (int z = cell_of(box->low.z); z < cell_of(box->high.z); z++) {
                    assert_false(cells->is_filled[x][y][z]);
                    cells->is_filled[x][y][z] = true;
                }
            }
        }
    }
}

// Marks the cells behind a rectangle, which must all be filled, and drawn only once.
static void mark_rectangle(const trn_geometry *geometry, const float *corners, const float *normal,
                           struct heap_cells *cells) {
    const double origin[3] = {geometry->origin.x, geometry->origin.y, geometry->origin.z};
    int low[3], high[3], face = 0;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_of(origin[axis] + corners[axis]) - (normal[axis] > 0);
        high[axis] = cell_of(origin[axis] + corners[9 + axis]) + (normal[axis] < 0);
        face = normal[axis] != 0 ? 2 * axis + (normal[axis] > 0) : face;
    }
    for (int x = low[0]; x < high[0]; x++) {
        for (int y = low[1]; y < high[1]; y++) {
            for (int z = low[2]; z < high[2]; z++) {
                assert_true(cells->is_filled[x][y][z] &&
                            !(cells->drawn_faces[x][y][z] >> face & 1));
                cells->drawn_faces[x][y][z] |= (uint8_t)(1 << face);
            }
        }
    }
}

static void mark_drawn(trn_world *world, trn_position at, bool use_textures,
                       struct heap_cells *cells) {
    trn_mesh *mesh =
        trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options), at}, &error);
    trn_geometry_options options = {sizeof options, .use_textures = use_textures};
    trn_geometry *geometry = trn_geometry_create(world, mesh, &options, &error);
    for (uint32_t i = 0; i < geometry->section_count; i++) {
        const trn_section *section = &geometry->sections[i];
        for (size_t first = 0; first < section->vertex_count; first += 4) {
            mark_rectangle(geometry, section->positions + 3 * first, section->normals + 3 * first,
                           cells);
        }
    }
    trn_geometry_destroy(geometry);
    trn_mesh_destroy(mesh);
}

TEST(the_mesh_covers_all_of_the_surface_of_what_collides) {
    trn_world *world = building_set_create();
    for (uint64_t seed = 0; seed < 6; seed++) {
        struct heap_cells *cells = calloc(1, sizeof *cells);
        fill_heap(world, seed);
        mark_filled(world, cells);
        for (int i = 0; i < 8; i++) {
            mark_drawn(world, (trn_position){31 + (i & 1), 31 + (i >> 1 & 1), 31 + (i >> 2)},
                       seed % 2, cells);
        }
        for (int i = 0; i < STEPS * STEPS * STEPS * TRN_FACE_COUNT; i++) {
            int face = i % TRN_FACE_COUNT, cell = i / TRN_FACE_COUNT;
            int x = 1 + cell % STEPS, y = 1 + cell / STEPS % STEPS, z = 1 + cell / STEPS / STEPS;
            int next[3] = {x, y, z};
            next[face / 2] += face & 1 ? 1 : -1;
            bool is_exposed =
                cells->is_filled[x][y][z] && !cells->is_filled[next[0]][next[1]][next[2]];
            expect(!is_exposed || cells->drawn_faces[x][y][z] >> face & 1, "a hole at %d %d %d", x,
                   y, z);
        }
        free(cells);
    }
    trn_world_destroy(world);
}

TEST(a_body_that_wanders_among_shapes_never_enters_one) {
    trn_world *world = building_set_create();
    static trn_bounds bounds[BOUND_LIMIT];
    for (uint64_t seed = 0; seed < 20; seed++) {
        size_t count;
        fill_heap(world, seed);
        assert_true(trn_world_collision_bounds(world, &heap, bounds, BOUND_LIMIT, &count, &error));
        trn_body body = {sizeof body, {32, 35, 32}, 0.25, 0.25, .step_height = 0.5};
        for (int i = 0; i < 200; i++) {
            trn_vector motion = {
                (32 - body.feet.x) / 4 + 2 * hash_unit(hash_cell3(seed, i, 0, 0)) - 1,
                (32 - body.feet.y) / 4 + 2 * hash_unit(hash_cell3(seed, i, 1, 0)) - 1,
                (32 - body.feet.z) / 4 + 2 * hash_unit(hash_cell3(seed, i, 2, 0)) - 1};
            assert_true(trn_world_move(world, &body, motion, &error));
            trn_vector at = body.feet;
            for (const trn_bounds *box = bounds; box < bounds + count; box++) {
                assert_false(at.x + 0.125 > box->low.x && at.x - 0.125 < box->high.x &&
                             at.y + 0.25 > box->low.y && at.y < box->high.y &&
                             at.z + 0.125 > box->low.z && at.z - 0.125 < box->high.z);
            }
        }
    }
    trn_world_destroy(world);
}

static uint32_t count_panels(trn_world *world) {
    trn_mesh *mesh = trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options)}, &error);
    uint32_t count = mesh->panel_count;
    trn_mesh_destroy(mesh);
    return count;
}

TEST(hidden_faces_are_left_out_and_upright_logs_are_plain_cubes) {
    trn_world *world = building_set_create();
    building_put(world, 9, 0, 9, "log");
    assert_int_equal(count_panels(world), 0);
    building_put(world, 0, 0, 0, "slab"); // on the ground of the chunk below
    assert_int_equal(count_panels(world), 5);
    building_put(world, -1, 0, 0, "slab");
    assert_int_equal(count_panels(world), 4);
    building_put(world, 0, 0, -1, "slab[half=top]");
    building_put(world, 1, 0, 0, "glass");
    assert_int_equal(count_panels(world), 4);
    trn_world_destroy(world);
}

TEST(a_fence_joins_fences_and_whole_sides) {
    trn_world *world = building_set_create();
    building_put(world, 0, 0, 0, "fence");
    building_put(world, 0, 0, -1, "fence");
    building_put(world, 1, 0, 0, "slab");
    building_put(world, 0, 0, 1, "stairs[facing=north]");
    building_put(world, -1, 0, 0, "stairs[facing=west]");
    trn_block joined;
    assert_true(trn_world_get_joined(world, (trn_position){0}, &joined, &error));
    assert_int_equal(joined, test_block(world, "fence[north=true,south=true]"));
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_walks_up_stairs_but_not_up_a_cube_or_under_a_low_roof),
        cmocka_unit_test(a_body_passes_an_open_door_and_a_torch_but_not_a_fence),
        cmocka_unit_test(a_ray_meets_the_boxes_of_a_shape),
        cmocka_unit_test(light_is_stopped_by_a_slab_but_not_by_a_fence),
        cmocka_unit_test(the_mesh_covers_all_of_the_surface_of_what_collides),
        cmocka_unit_test(a_body_that_wanders_among_shapes_never_enters_one),
        cmocka_unit_test(hidden_faces_are_left_out_and_upright_logs_are_plain_cubes),
        cmocka_unit_test(a_fence_joins_fences_and_whole_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
