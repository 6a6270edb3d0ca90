// Meshes of a world's chunks, and their expansion in each engine's convention.
#include "support/worlds.h"

static const char shore[] = "terrane: 1\n"
                            "fields: {height: 'select(x < 0, -6, 4)'}\n"
                            "sea: {level: 0, block: water}\n"
                            "blocks:\n"
                            "  stone: {color: 808080}\n"
                            "  grass: {color: ffffff, tint: foliage}\n"
                            "  water: {class: liquid, color: 3060c0}\n"
                            "  fern: {class: plant, color: 208020}\n"
                            "  reed: {class: plant, color: 808020}\n"
                            "biomes: {land: {foliage: 00ff00, ground: [grass, stone]}}\n";

static trn_geometry *expand(trn_world *world, trn_mesh_options what, trn_geometry_options how) {
    what.size = sizeof what;
    how.size = sizeof how;
    trn_error error;
    trn_mesh *mesh = trn_mesh_create(world, &what, &error);
    trn_geometry *geometry = mesh ? trn_geometry_create(world, mesh, &how, &error) : NULL;
    expect(geometry, "%s", error.message);
    trn_mesh_destroy(mesh);
    return geometry;
}

static void set(trn_world *world, trn_position at, const char *name) {
    assert_true(trn_world_set(world, at, test_block(world, name), NULL));
}

// (b - a) x (c - a), with no regard to handedness, dotted with the first corner's normal.
static double winding_of(const trn_section *section, uint32_t first_index) {
    const uint32_t *corners = section->indices + first_index;
    const float *a = section->positions + 3 * corners[0],
                *normal = section->normals + 3 * corners[0];
    const float *b = section->positions + 3 * corners[1], *c = section->positions + 3 * corners[2];
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        int i = (axis + 1) % 3, j = (axis + 2) % 3;
        sum += normal[axis] * ((b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
    }
    return sum;
}

// In glTF and in Unity a front face's normal is that cross product. Godot's fronts
// are clockwise on glTF's axes, and Unreal's also have the opposite sign.
static const struct engine {
    trn_convention convention;
    int up_axis;
    double winding, unit;
    double middle[3]; // of the block at (35, 69, -30)
    double v_upward;
} engines[] = {{TRN_CONVENTION_GLTF, 1, 1, 1, {35.5, 69.5, -29.5}, -1},
               {TRN_CONVENTION_GODOT, 1, -1, 1, {35.5, 69.5, -29.5}, -1},
               {TRN_CONVENTION_UNITY, 1, 1, 1, {35.5, 69.5, 29.5}, 1},
               {TRN_CONVENTION_UNREAL, 2, -1, 100, {3550, -2950, 6950}, -1}};

static void check_cube(const struct engine *engine, const trn_geometry *geometry) {
    const trn_section *section = geometry->sections;
    const double origin[3] = {geometry->origin.x, geometry->origin.y, geometry->origin.z};
    assert_int_equal(geometry->section_count, 1);
    assert_int_equal(section->index_count, 36);
    for (uint32_t i = 0; i < section->vertex_count; i++) {
        double outward = 0;
        for (int axis = 0; axis < 3; axis++) {
            double offset = origin[axis] + section->positions[3 * i + axis] - engine->middle[axis];
            expect_near(fabs(offset), engine->unit / 2, 1e-9);
            outward += offset * section->normals[3 * i + axis];
        }
        expect_near(outward, engine->unit / 2, 1e-9);
        if (section->normals[3 * i + engine->up_axis] == 0) {
            double height = section->positions[3 * i + engine->up_axis] / engine->unit;
            expect_near(section->uvs[2 * i + 1], engine->v_upward * height, 1e-6);
        }
    }
    for (uint32_t i = 0; i < section->index_count; i += 3) {
        expect_near(winding_of(section, i), engine->winding * engine->unit * engine->unit, 1e-6);
    }
}

TEST(a_block_lies_where_each_engine_expects_it_and_faces_outward) {
    trn_world *world = test_world(shore, 1);
    trn_position at = {35, 69, -30};
    set(world, at, "stone");
    for (const struct engine *engine = engines; engine < engines + 4; engine++) {
        trn_geometry *geometry = expand(world, (trn_mesh_options){.at = at},
                                        (trn_geometry_options){.convention = engine->convention});
        check_cube(engine, geometry);
        trn_geometry_destroy(geometry);
        trn_vector back = trn_vector_from_host(
            engine->convention,
            (trn_vector){engine->middle[0], engine->middle[1], engine->middle[2]});
        assert_true(back.x == 35.5 && back.y == 69.5 && back.z == -29.5);
    }
    trn_world_destroy(world);
}

TEST(shaded_quads_and_distant_tiles_are_wound_the_same_way) {
    trn_world *world = test_world(shore, 1);
    set(world, (trn_position){5, 4, 5}, "stone");
    for (int turn = 0; turn < 4 * 3; turn++) {
        const struct engine *engine = &engines[turn % 4];
        trn_mesh_options what = {.at.x = turn / 4 == 2 ? -1 : 0, .level = turn / 4};
        trn_geometry *geometry =
            expand(world, what, (trn_geometry_options){.convention = engine->convention});
        assert_int_equal(geometry->section_count, what.level == 2 ? 2 : 1);
        for (uint32_t i = 0; i < geometry->section_count; i++) {
            // A smooth tile's skirts hang at right angles to their normals.
            int right_count = 0, wrong_count = 0;
            for (uint32_t j = 0; j < geometry->sections[i].index_count; j += 3) {
                right_count += engine->winding * winding_of(&geometry->sections[i], j) > 0;
                wrong_count += engine->winding * winding_of(&geometry->sections[i], j) < 0;
            }
            assert_true(right_count > 0 && wrong_count <= (what.level == 2 ? 2 * 32 : 0));
        }
        trn_geometry_destroy(geometry);
    }
    trn_world_destroy(world);
}

TEST(colours_are_linear_and_tinted_and_caves_are_dark) {
    trn_world *world = test_world(shore, 1);
    set(world, (trn_position){5, 100, 5}, "stone");
    set(world, (trn_position){40, -50, 5}, "air");
    const trn_position places[] = {{5, 100, 5}, {40, 3, 5}, {40, -50, 5}};
    const double colors[][3] = {{0.2159, 0.2159, 0.2159}, {0, 1, 0}, {0, 0, 0}};
    for (int i = 0; i < 3; i++) {
        trn_geometry *geometry =
            expand(world, (trn_mesh_options){.at = places[i]}, (trn_geometry_options){0});
        for (uint32_t j = 0; j < 4 * geometry->sections[0].vertex_count; j++) {
            bool is_shaded = i == 2 || geometry->sections[0].normals[j / 4 * 3 + 1] < 0;
            expect_near(geometry->sections[0].colors[j], j % 4 == 3 ? 1 : colors[i][j % 4],
                        is_shaded ? 0.01 : 0.001);
        }
        trn_geometry_destroy(geometry);
    }
    trn_world_destroy(world);
}

// Of the first corner of the floor's first quad.
static unsigned daylight_at(trn_world *world, trn_position at) {
    trn_mesh *mesh =
        trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options), .at = at}, NULL);
    trn_span floors = mesh->quad_spans[TRN_PASS_OPAQUE][TRN_FACE_POSITIVE_Y];
    assert_true(floors.count > 0);
    unsigned daylight = mesh->quads[floors.first].high >> 16 & 15;
    trn_mesh_destroy(mesh);
    return daylight;
}

TEST(daylight_is_shut_out_of_a_cellar_but_reaches_the_bottom_of_a_pit) {
    trn_world *world = test_world(shore, 1);
    assert_true(trn_world_fill(world, &(trn_box){70, -3, 4, 9, 3, 9}, 0, NULL, NULL));
    assert_int_equal(daylight_at(world, (trn_position){70, -4, 4}), 0);
    assert_true(trn_world_fill(world, &(trn_box){134, -70, 4, 9, 73, 9}, 0, NULL, NULL));
    assert_int_equal(daylight_at(world, (trn_position){134, -71, 4}), 0);
    assert_true(trn_world_fill(world, &(trn_box){134, 3, 4, 9, 1, 9}, 0, NULL, NULL));
    assert_int_equal(daylight_at(world, (trn_position){134, -71, 4}), 15);
    trn_world_destroy(world);
}

TEST(textured_geometry_has_a_section_for_each_material_with_water_apart) {
    trn_world *world = test_world(shore, 1);
    trn_geometry *geometry = expand(
        world, (trn_mesh_options){.at = {-1, -1, 0}, .clip = &(trn_box){-9, -9, 2, 4, 20, 4}},
        (trn_geometry_options){.use_textures = true});
    const char *const blocks[] = {"stone", "stone", "grass", "grass", "water", "water"};
    const trn_facing facings[] = {TRN_FACING_SIDEWAYS, TRN_FACING_DOWN, TRN_FACING_UP,
                                  TRN_FACING_SIDEWAYS, TRN_FACING_UP,   TRN_FACING_SIDEWAYS};
    assert_int_equal(geometry->section_count, 6);
    for (int i = 0; i < 6; i++) {
        const trn_section *section = &geometry->sections[i];
        assert_int_equal(section->block, test_block(world, blocks[i]));
        assert_int_equal(section->facing, facings[i]);
        assert_int_equal(section->pass, i < 4 ? TRN_PASS_OPAQUE : TRN_PASS_LIQUID);
        // The bed and the underside darken toward the middle, and so are cut in four.
        bool has_four = i == 1 || i == 2 || facings[i] == TRN_FACING_SIDEWAYS;
        assert_int_equal(section->vertex_count, has_four ? 16 : 4);
    }
    expect_near(geometry->sections[4].water[2], 6, 0);
    trn_geometry_destroy(geometry);
    trn_world_destroy(world);
}

TEST(plants_are_instances_grouped_by_block) {
    trn_world *world = test_world(shore, 1);
    for (int i = 0; i < 10; i++) {
        set(world, (trn_position){i, 4, 7}, i % 2 ? "fern" : "reed");
    }
    trn_geometry *geometry = expand(world, (trn_mesh_options){0},
                                    (trn_geometry_options){.convention = TRN_CONVENTION_UNREAL});
    assert_int_equal(geometry->plant_count, 10);
    for (int i = 0; i < 10; i++) {
        const trn_instance *plant = &geometry->plants[i];
        assert_int_equal(plant->block, test_block(world, i < 5 ? "fern" : "reed"));
        expect_near(fmodf(plant->position[0], 200), i < 5 ? 150 : 50, 0);
        assert_true(plant->position[1] == 750 && plant->position[2] == 400);
        assert_true(plant->reach >= 4800 && (i % 5 == 0 || plant->reach <= plant[-1].reach));
    }
    trn_geometry_destroy(geometry);
    trn_world_destroy(world);
}

TEST(a_place_or_a_level_beyond_the_limits_is_refused) {
    trn_world *world = test_world(shore, 1);
    trn_error error;
    const size_t size = sizeof(trn_mesh_options);
    assert_null(trn_mesh_create(world, &(trn_mesh_options){size, .level = 13}, &error));
    expect_text(error.message, "0 to 12");
    assert_null(trn_mesh_create(world, &(trn_mesh_options){size, .at.y = 40000}, &error));
    assert_int_equal(error.status, TRN_BEYOND_LIMIT);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_lies_where_each_engine_expects_it_and_faces_outward),
        cmocka_unit_test(shaded_quads_and_distant_tiles_are_wound_the_same_way),
        cmocka_unit_test(colours_are_linear_and_tinted_and_caves_are_dark),
        cmocka_unit_test(daylight_is_shut_out_of_a_cellar_but_reaches_the_bottom_of_a_pit),
        cmocka_unit_test(textured_geometry_has_a_section_for_each_material_with_water_apart),
        cmocka_unit_test(plants_are_instances_grouped_by_block),
        cmocka_unit_test(a_place_or_a_level_beyond_the_limits_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
