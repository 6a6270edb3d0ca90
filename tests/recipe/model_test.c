// What a recipe makes of a model's colours, materials and stray voxels, in both versions.
#include "support/vox_writer.h"
#include "support/worlds.h"

#include <stdio.h>
#include <terrane/model.h>

static struct vox_writer writer;
static trn_error error;

// A column whose voxel at height i has the stored colour i + 1.
static void write_column(int height) {
    struct vox_cell cells[16];
    for (int i = 0; i < height; i++) {
        cells[i] = (struct vox_cell){0, 0, (uint8_t)i, (uint8_t)(i + 1)};
    }
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, height, cells, height);
    vox_add_palette(&writer);
}

// The palette shows these three stored colours first, and the rest in their stored order.
static void add_palette_order(int first, int second, int third) {
    vox_open_chunk(&writer, "IMAP");
    vox_put_integer(&writer, first | second << 8 | third << 16 | 4 << 24);
    for (uint32_t i = 5; i < 256; i += 4) {
        vox_put_integer(&writer, (int32_t)(i | (i + 1) << 8 | (i + 2) << 16 | (i + 3) << 24));
    }
    vox_close_chunk(&writer);
}

static void add_material(int color, const char *settings) {
    vox_open_chunk(&writer, "MATL");
    vox_put_integer(&writer, color);
    vox_put_dictionary(&writer, settings);
    vox_close_chunk(&writer);
}

static void add_old_material(int color, int type) {
    vox_open_chunk(&writer, "MATT");
    vox_put_integer(&writer, color);
    vox_put_integer(&writer, type);
    vox_put_integer(&writer, 0x3e800000); // a weight of 0.25
    vox_put_integer(&writer, 0);
    vox_close_chunk(&writer);
}

static trn_world *try_section(int version, const char *section) {
    char recipe[600];
    snprintf(
        recipe, sizeof recipe,
        "terrane: %d\nfields: {height: 0}\nblocks: {stone: {}, a: {}, b: {}, c: {}}\n" TEST_BIOME
        "%s\n",
        version, section);
    trn_file file = vox_file(&writer, "it.vox");
    return test_try_world(recipe, (trn_world_options){.files = &file, .file_count = 1}, &error);
}

static trn_world *try_structure(int version, const char *keys) {
    char section[200];
    snprintf(section, sizeof section, "structures:\n  it: {model: it.vox, %s}", keys);
    return try_section(version, section);
}

static trn_box structure_box(trn_world *world) {
    trn_box box;
    expect(world && trn_world_nearest_structure(world, "it", NULL, &box, &error), "%s",
           error.message);
    return box;
}

// `names` are those of the column's blocks from the bottom up, each with a space after it.
static void expect_column(int version, const char *keys, const char *names) {
    trn_world *world = try_structure(version, keys);
    trn_box box = structure_box(world);
    trn_block *blocks = test_read(world, box);
    char found[400] = "";
    for (size_t y = 0, used = 0; y < (size_t)box.height; y++) {
        used += (size_t)snprintf(found + used, sizeof found - used, "%s ",
                                 trn_world_block_info(world, blocks[y])->name);
    }
    assert_string_equal(found, names);
    free(blocks);
    trn_world_destroy(world);
}

static void expect_structure_refused(const char *keys, const char *place, const char *cause) {
    expect(!try_structure(2, keys), "%s was accepted", keys);
    expect_text(error.message, place);
    expect_text(error.message, cause);
}

TEST(colours_have_the_numbers_that_magicavoxel_shows) {
    write_column(3);
    add_palette_order(2, 3, 1);
    add_material(1, "_type=_glass");
    expect_column(2, "colors: {1: a, 2: b, 3: c}", "c a b ");
    expect_column(2, "colors: {1: a}", "color_01fe07_glass a color_03fc07 ");
    expect_column(1, "colors: {1: a, 2: b, 3: c}", "a b c ");

    trn_model_info info = {.size = sizeof info};
    trn_file file = vox_file(&writer, "it.vox");
    assert_true(trn_model_describe(&file, NULL, &info, NULL));
    assert_int_equal(info.colors[3].stored_number, 1);
    assert_int_equal(info.colors[3].color.red, 1);
    assert_int_equal(info.colors[3].block_class, TRN_CLASS_CLEAR);
}

TEST(materials_make_blocks_clear_or_glowing) {
    write_column(10);
    add_material(1, "_type=_diffuse;_trans=0.5;_emit=1"); // left over from other types
    add_material(2, "_type=_glass;_weight=0.8");
    add_material(3, "_type=_emit;_weight=1;_emit=0.2;_flux=2");
    add_material(4, "_type=_emit;_weight=0.5");
    add_material(5, "_type=_metal;_weight=1;_flux=4");
    add_material(6, "_type=_blend;_alpha=0.3");
    add_material(7, "_type=_blend;_metal=1");
    add_material(8, "_type=_media");
    add_material(256, "_type=_glass");
    add_old_material(9, 2);
    add_old_material(10, 3);
    expect_column(2, "",
                  "color_01fe07 color_02fd07_glass color_03fc07_glow60 color_04fb07_glow50 "
                  "color_05fa07 color_06f907_glass color_07f807 color_08f707_glass "
                  "color_09f607_glass color_0af507_glow25 ");

    trn_world *world = try_structure(2, "");
    trn_block glass = test_block(world, "color_02fd07_glass");
    assert_int_equal(trn_world_block_info(world, glass)->block_class, TRN_CLASS_CLEAR);
    expect_near(trn_world_block_info(world, test_block(world, "color_03fc07_glow60"))->glow, 0.6,
                1e-6);
    trn_color pixels[16][16];
    assert_true(trn_world_texture(world, glass, TRN_FACING_SIDEWAYS, 16, pixels[0], NULL, NULL));
    assert_true(pixels[8][8].alpha == 0 && pixels[0][8].alpha == 255);
    trn_world_destroy(world);
}

TEST(version_1_keeps_its_block_ids_wherever_a_model_is_named) {
    static const char *const sections[] = {
        "structures: {it: {model: it.vox, colors: {9: a}}}",
        "structures: {it: {models: [{model: it.vox, colors: {9: a}}]}}",
        "trees: {it: {model: it.vox, colors: {9: a}}}",
        "cave_regions: {it: {structures: [{model: it.vox, colors: {9: a}}]}}"};
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, 2, (struct vox_cell[]){{0, 0, 0, 1}, {0, 0, 1, 2}, {0, 0, 2, 3}},
                  3);
    vox_add_palette(&writer);
    add_palette_order(2, 3, 1);
    add_material(2, "_type=_glass");
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        trn_world *world = try_section(1, sections[i]);
        expect(world, "%s", error.message);
        assert_int_equal(test_block(world, "color_01fe07"), 5);
        assert_int_equal(test_block(world, "color_02fd07"), 6);
        assert_int_equal(test_block(world, "color_03fc07"), 7);
        assert_int_equal(trn_world_block_info(world, 6)->block_class, TRN_CLASS_SOLID);
        trn_world_destroy(world);
    }
}

TEST(damaged_orders_and_materials_are_refused_only_where_they_are_read) {
    write_column(2);
    add_palette_order(1, 1, 3);
    expect_structure_refused("", "test.yaml:6:15: it.vox", "leaves the stored colour 2 out");
    expect_column(1, "colors: {1: a, 2: b}", "a b ");
    write_column(2);
    add_material(1, "_type=_emit;_emit=bright");
    expect_structure_refused("", "test.yaml:6:15: it.vox", "the MATL chunk at byte");
    expect_column(1, "colors: {1: a, 2: b}", "a b ");
}

static void write_row_with_strays(int size_x) {
    struct vox_cell cells[12] = {{255, 0, 0, 1}, {0, 255, 0, 1}};
    for (int x = 0; x < 10; x++) {
        cells[2 + x] = (struct vox_cell){(uint8_t)x, 0, 0, 1};
    }
    vox_begin(&writer);
    vox_add_model(&writer, size_x, 1, 1, cells, 12);
}

TEST(a_few_voxels_outside_the_size_are_dropped_and_many_are_refused) {
    write_row_with_strays(10);
    for (int version = 1; version <= 2; version++) {
        trn_world *world = try_structure(version, "turn: false");
        trn_box box = structure_box(world);
        assert_int_equal(box.width, version == 1 ? 256 : 10);
        assert_int_equal(box.depth, version == 1 ? 256 : 1);
        trn_world_destroy(world);
    }
    write_row_with_strays(5);
    expect_structure_refused("", "7 of its 12 voxels lie outside", "stray_voxels: keep");
}

TEST(a_key_of_colors_that_changes_nothing_is_refused) {
    write_column(3);
    expect_structure_refused("colors: {1: a, 20: b}", "test.yaml:6:38",
                             "no voxel of the model has the colour 20, while its colour 2");
    expect_structure_refused("colors: {14eb07: a, others: b}", "test.yaml:6:32", "colour 14eb07");
    expect_structure_refused("colors: {2: a, 1-3: b}", "test.yaml:6:32", "the later key 1-3");
    expect_column(2, "colors: {1-3: b, 2: a, 20: c}", "b a b ");
    expect_column(2, "colors: {others: b, 2: a, 20: c}, check_colors: false", "b a b ");
    expect_column(1, "colors: {2: a, 1-2: b, 20: c}", "b b color_03fc07 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_have_the_numbers_that_magicavoxel_shows),
        cmocka_unit_test(materials_make_blocks_clear_or_glowing),
        cmocka_unit_test(version_1_keeps_its_block_ids_wherever_a_model_is_named),
        cmocka_unit_test(damaged_orders_and_materials_are_refused_only_where_they_are_read),
        cmocka_unit_test(a_few_voxels_outside_the_size_are_dropped_and_many_are_refused),
        cmocka_unit_test(a_key_of_colors_that_changes_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
