// Shapes and states as a recipe describes them, and how they turn.
#include "support/building_set.h"
#include "support/vox_writer.h"

#include <stdio.h>

#define START "terrane: 2\nfields: {height: 0}\n" TEST_BIOME "blocks:\n  stone: {}\n"

static const trn_block_info *info_named(const trn_world *world, const char *name) {
    return trn_world_block_info(world, test_block(world, name));
}

static bool fills(const trn_block_info *info, int x, int y, int z) {
    for (uint32_t n = 0; n < info->box_count; n++) {
        const trn_shape_box *box = &info->boxes[n];
        if (x >= box->low[0] && x < box->high[0] && y >= box->low[1] && y < box->high[1] &&
            z >= box->low[2] && z < box->high[2]) {
            return true;
        }
    }
    return false;
}

TEST(states_have_their_closed_faces_and_follow_the_listed_blocks) {
    trn_world *world = building_set_create();
    assert_int_equal(test_block(world, "log"), 15);
    assert_int_equal(test_block(world, "slab[half=top]"), 16);
    assert_int_equal(info_named(world, "door")->state_count, 32);
    assert_string_equal(info_named(world, "stairs[half=top,facing=east]")->name,
                        "stairs[facing=east,half=top]");
    assert_int_equal(info_named(world, "slab")->closed_faces, 1 << TRN_FACE_NEGATIVE_Y);
    assert_int_equal(info_named(world, "stairs[facing=east,half=top]")->closed_faces,
                     1 << TRN_FACE_POSITIVE_X | 1 << TRN_FACE_POSITIVE_Y);
    assert_int_equal(info_named(world, "pane")->closed_faces, 0);
    assert_true(info_named(world, "slab[half=both]")->is_cube &&
                info_named(world, "log[axis=x]")->is_cube);
    trn_world_destroy(world);
}

TEST(a_turned_state_has_the_turned_shape) {
    trn_world *world = building_set_create();
    for (trn_block block = 0; trn_world_block_info(world, block); block++) {
        const trn_block_info *info = trn_world_block_info(world, block);
        const trn_block_info *turned =
            trn_world_block_info(world, trn_world_block_turned(world, block, -3, false));
        const trn_block_info *both =
            trn_world_block_info(world, trn_world_block_turned(world, block, 1, true));
        for (int i = 0; i < 16 * 16 * 16; i++) {
            int x = i % 16, y = i / 16 % 16, z = i / 256;
            expect(fills(info, x, y, z) == fills(turned, 15 - z, y, x), "%s", info->name);
            expect(fills(info, x, y, z) == fills(both, 15 - z, y, 15 - x), "%s", info->name);
        }
    }
    assert_int_equal(trn_world_block_turned(world, test_block(world, "log[axis=x]"), 1, false),
                     test_block(world, "log[axis=z]"));
    trn_world_destroy(world);
}

static struct vox_writer writer;

static trn_world *world_with_model(const char *recipe) {
    // An L, whose long leg runs east from colour 1, and whose short leg runs north.
    static const struct vox_cell cells[] = {{0, 0, 0, 1}, {1, 0, 0, 2}, {2, 0, 0, 2}, {0, 1, 0, 3}};
    vox_begin(&writer);
    vox_add_model(&writer, 3, 2, 1, cells, 4);
    vox_add_palette(&writer);
    trn_file file = vox_file(&writer, "it.vox");
    return test_world_with(recipe, (trn_world_options){.files = &file, .file_count = 1});
}

TEST(states_turn_and_mirror_with_a_structure) {
    static const struct {
        const char *name;
        int step;
    } ways[] = {{"north", -256}, {"east", 1}, {"south", 256}, {"west", -1}};
    trn_world *world =
        world_with_model(START "  door: {shape: door}\n  long: {}\n  short: {}\n"
                               "structures: {it: {model: it.vox, spacing: 24, mirror: true,\n"
                               "  colors: {1: 'door[facing=east]', 2: long, 3: short}}}\n");
    trn_block *blocks = test_read(world, (trn_box){0, 0, 0, 256, 1, 256});
    unsigned seen = 0;
    for (int i = 256; i < 255 * 256; i++) {
        for (int way = 0; way < 4; way++) {
            if (trn_world_block_info(world, blocks[i])->default_state !=
                    test_block(world, "door") ||
                i % 256 == 0 || i % 256 == 255 ||
                blocks[i + ways[way].step] != test_block(world, "long")) {
                continue;
            }
            bool is_left = blocks[i + ways[(way + 3) % 4].step] == test_block(world, "short");
            char name[64];
            snprintf(name, sizeof name, "door[facing=%s,hinge=%s]", ways[way].name,
                     is_left ? "left" : "right");
            assert_int_equal(blocks[i], test_block(world, name));
            seen |= 1u << (2 * way + is_left);
        }
    }
    assert_int_equal(seen, 0xff);
    free(blocks);
    trn_world_destroy(world);
}

TEST(a_model_stands_on_the_middle_of_the_floor_in_its_colours) {
    trn_world *world = world_with_model(START "  it: {model: it.vox, voxel_size: 4}\n");
    const trn_block_info *info = info_named(world, "it");
    assert_true(fills(info, 2, 0, 4) && fills(info, 13, 3, 11));
    assert_false(fills(info, 1, 0, 4) || fills(info, 6, 0, 7) || fills(info, 2, 4, 4));
    building_put(world, 5, 5, 5, "it");
    trn_mesh *mesh = trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options)}, NULL);
    int top_areas[4] = {0}; // by colour
    for (const trn_panel *panel = mesh->panels; panel < mesh->panels + mesh->panel_count; panel++) {
        assert_in_range(panel->paint.red, 1, 3);
        top_areas[panel->paint.red] += (panel->face == TRN_FACE_POSITIVE_Y) *
                                       (panel->box.high[0] - panel->box.low[0]) *
                                       (panel->box.high[2] - panel->box.low[2]);
    }
    assert_true(top_areas[1] == 16 && top_areas[2] == 32 && top_areas[3] == 16);
    trn_mesh_destroy(mesh);
    trn_world_destroy(world);
}

TEST(cases_change_the_glow_the_look_and_the_names) {
    trn_world *world =
        test_world(START "  oven: {states: {lit: [false, true]}, minecraft: 'furnace[lit={lit}]',\n"
                         "    cases: {when: lit=true, glow: 0.5, side: molten}}\n"
                         "  torch: {shape: torch, minecraft: 'mod:torch'}\n"
                         "  step: {shape: slab, states: {half: [top, bottom]}}\n",
                   1);
    trn_block lit;
    assert_true(trn_world_block_with(world, test_block(world, "oven"), "lit=true", &lit, NULL));
    assert_true(trn_world_block_info(world, lit)->glow == 0.5 &&
                info_named(world, "oven")->glow == 0);
    assert_string_equal(trn_world_block_info(world, lit)->minecraft_name, "furnace[lit=true]");
    assert_ptr_not_equal(trn_world_material(world, lit),
                         trn_world_material(world, test_block(world, "oven")));
    assert_string_equal(info_named(world, "torch[facing=east]")->minecraft_name,
                        "mod:wall_torch[facing=east]");
    assert_int_equal(info_named(world, "step")->closed_faces, 1 << TRN_FACE_POSITIVE_Y);
    trn_world_destroy(world);
}

TEST(a_mistake_in_a_shape_has_its_place_and_cause) {
    expect_refused(START "  a: {shape: stair}\n", 6, 14, "did you mean \"stairs\"");
    expect_refused(START "  a: {boxes: [[0, 8, 0, 16, 8, 16]]}\n", 6, 15, "from 8 to 8 along y");
    expect_refused(START "  a: {boxes: [0, 0, 0, 16, 8, 16]}\n", 6, 15, "its own brackets");
    expect_refused(START "  a: {boxes: [[0, 0, 0, 17, 8, 16]]}\n", 6, 25, "from 0 to 16");
    expect_refused(START "  a: {states: {lit: [on, on]}}\n", 6, 26, "twice");
    expect_refused(START "  a: {states: {lit: ['a,b']}}\n", 6, 22, "small letters");
    expect_refused(START "  a: {shape: door, cases: {when: opne=true}}\n", 6, 34,
                   "did you mean \"open\"");
    expect_refused(START "  a: {shape: log, minecraft: 'log[axis={axes}]'}\n", 6, 30, "{axes}");
    expect_refused(START "  a: {class: liquid, boxes: []}\n", 6, 22, "no effect");
    expect_refused(START "  a: {states: {a: &v [a, b, c, d, e, f, g, h], b: *v, c: *v, d: *v}}\n",
                   6, 6, "4096 states");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_have_their_closed_faces_and_follow_the_listed_blocks),
        cmocka_unit_test(a_turned_state_has_the_turned_shape),
        cmocka_unit_test(states_turn_and_mirror_with_a_structure),
        cmocka_unit_test(a_model_stands_on_the_middle_of_the_floor_in_its_colours),
        cmocka_unit_test(cases_change_the_glow_the_look_and_the_names),
        cmocka_unit_test(a_mistake_in_a_shape_has_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
