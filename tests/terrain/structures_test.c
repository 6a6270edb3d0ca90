// Models in the world: whole, the right way round, and only where their rules allow.
#include "base/memory.h"
#include "base/scalar.h"
#include "support/vox_writer.h"
#include "terrain/flora_support.h"

#include <stdio.h>

#define FLAT "fields: {height: 0}\n"
#define LAND "biomes: {land: {ground: [turf, stone]}}\n"

static struct vox_writer writer;

static trn_world *world_with_model(const char *recipe) {
    trn_file file = vox_file(&writer, "a.vox");
    return test_world_with(recipe, (trn_world_options){.seed = 5, .files = &file, .file_count = 1});
}

static struct plot plot_with_model(const char *recipe, trn_box box) {
    trn_world *world = world_with_model(recipe);
    struct plot plot = plot_read(world, box);
    trn_world_destroy(world);
    return plot;
}

// A slab of colour 1, with one voxel of colour 2 on its middle.
static void write_slab(int side) {
    struct vox_cell cells[15 * 15 + 1];
    for (int i = 0; i < side * side; i++) {
        cells[i] = (struct vox_cell){(uint8_t)(i % side), (uint8_t)(i / side), 0, 1};
    }
    cells[side * side] = (struct vox_cell){(uint8_t)(side / 2), (uint8_t)(side / 2), 1, 2};
    vox_begin(&writer);
    vox_add_model(&writer, side, side, 2, cells, side * side + 1);
}

// A mast 110 tall, with a diagonal yard 110 wide across its top and another half way up.
enum { MAST = 110, MAST_VOXELS = 3 * MAST };

static void write_mast(void) {
    struct vox_cell cells[MAST_VOXELS];
    for (int i = 0; i < MAST; i++) {
        cells[i] = (struct vox_cell){20, 70, (uint8_t)i, 1};
        cells[MAST + i] = (struct vox_cell){(uint8_t)i, (uint8_t)i, MAST, 1};
        cells[2 * MAST + i] = (struct vox_cell){(uint8_t)i, (uint8_t)(MAST - 1 - i), 60, 1};
    }
    vox_begin(&writer);
    vox_add_model(&writer, MAST, MAST, MAST + 1, cells, MAST_VOXELS);
}

TEST(a_model_wider_and_taller_than_three_chunks_is_whole_even_through_hills) {
    write_mast();
    trn_world *world = world_with_model(
        FLORA_BLOCKS "fields: {height: 'perlin(wavelength=90, amplitude=200) - 40'}\n"
                     "structures: {mast: {model: a.vox, colors: {1: brick}, spacing: 400, "
                     "steepest_slope: 100}}\n" LAND);
    for (int cell = -2; cell < 1; cell++) {
        trn_search search = {sizeof search, 400 * cell + 200, -200, .radius = 0};
        trn_box box;
        assert_true(trn_world_nearest_structure(world, "mast", &search, &box, NULL));
        assert_true(box.width == MAST && box.height == MAST + 1 && box.depth == MAST);
        struct plot plot = plot_read(world, box);
        assert_int_equal(plot_count(&plot, BRICK), MAST_VOXELS);
        free(plot.blocks);
    }
    trn_world_destroy(world);
}

TEST(a_model_of_that_size_is_whole_as_a_tree_too) {
    write_mast();
    struct plot plot =
        plot_with_model(FLORA_BLOCKS FLAT "trees: {mast: {model: a.vox, colors: {1: wood}}}\n"
                                          "biomes: {land: {ground: turf, trees: {kinds: mast, "
                                          "density: 100 * (-4 <= x < 0) * (-4 <= z < 0)}}}\n",
                        (trn_box){-96, 0, -96, 192, MAST + 2, 192});
    assert_int_equal(plot_count(&plot, WOOD), MAST_VOXELS);
    free(plot.blocks);
}

// Notes which way the thumb and the finger of each hand point.
static void count_hands(const char *options, int *ways, int *mirrored) {
    vox_begin(&writer);
    vox_add_model(&writer, 2, 2, 2,
                  (struct vox_cell[]){{0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 1, 2}, {0, 1, 1, 3}}, 4);
    char recipe[1024];
    snprintf(recipe, sizeof recipe,
             FLORA_BLOCKS FLAT "structures: {hand: {model: a.vox, spacing: 8, %s\n"
                               "  colors: {1: brick, 2: wood, 3: footing}}}\n" LAND,
             options);
    struct plot plot = plot_with_model(recipe, (trn_box){-48, 1, -48, 96, 1, 96});
    unsigned seen = 0;
    *mirrored = 0;
    for (int i = 0; i < plot.volume; i++) {
        static const int steps[4][2] = {
            {1, 0}, {0, -1}, {-1, 0}, {0, 1}}; // anticlockwise from above
        struct spot at = plot_spot(&plot, i);
        int thumb = 0, finger = 0;
        for (int side = 0; plot.blocks[i] == BRICK && side < 4; side++) {
            trn_block beside = plot_at(&plot, at.x + steps[side][0], 0, at.z + steps[side][1]);
            thumb = beside == WOOD ? side : thumb;
            finger = beside == FOOTING ? side : finger;
        }
        if (plot.blocks[i] == BRICK) {
            seen |= 1u << (4 * thumb + finger);
            *mirrored += finger != (thumb + 1) % 4;
        }
    }
    assert_int_equal(plot_count(&plot, BRICK), 12 * 12);
    *ways = __builtin_popcount(seen);
    free(plot.blocks);
}

TEST(a_hand_is_turned_and_mirrored_only_as_allowed) {
    int ways, mirrored;
    count_hands("turn: false, mirror: false,", &ways, &mirrored);
    assert_true(ways == 1 && mirrored == 0);
    count_hands("mirror: false,", &ways, &mirrored);
    assert_true(ways == 4 && mirrored == 0);
    count_hands("turn: false,", &ways, &mirrored);
    assert_true(ways == 2 && mirrored > 40);
    count_hands("", &ways, &mirrored);
    assert_true(ways == 8 && mirrored > 40);
}

TEST(colors_are_kept_mapped_carved_or_swapped_by_biome) {
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, 5,
                  (struct vox_cell[]){
                      {0, 0, 0, 9}, {0, 0, 1, 1}, {0, 0, 2, 255}, {0, 0, 3, 16}, {0, 0, 4, 21}},
                  5);
    vox_add_palette(&writer);
    trn_world *world =
        world_with_model(FLORA_BLOCKS FLAT "structures: {post: {model: a.vox, spacing: 32, sink: "
                                           "2, colors: {9: air, 10ef07: brick, 20-22: leaves}}}\n"
                                           "biomes: {west: {where: x < 0, ground: stone, leaves: "
                                           "{leaves: red_leaves}}, east: {ground: stone}}\n");
    const trn_block kept[] = {test_block(world, "color_01fe07"), test_block(world, "color_ff0007")};
    assert_memory_equal(&trn_world_block_info(world, kept[1])->color,
                        (&(trn_color){255, 0, 7, 255}), 4);
    for (int x = -32; x <= 0; x += 32) {
        struct plot plot = plot_read(world, (trn_box){x, -2, 0, 32, 5, 32});
        int column = 0;
        while (column < 1023 && plot.blocks[column] != NOTHING) {
            column++;
        }
        const trn_block expected[] = {NOTHING, kept[0], kept[1], BRICK,
                                      x < 0 ? RED_LEAVES : LEAVES};
        for (int y = 0; y < 5; y++) {
            assert_int_equal(plot.blocks[y * 1024 + column], expected[y]);
        }
        free(plot.blocks);
    }
    trn_world_destroy(world);
}

TEST(chance_and_weights_decide_how_many_of_each_model) {
    write_slab(1);
    struct plot plot =
        plot_with_model(FLORA_BLOCKS FLAT "structures: {post: {spacing: 8, chance: 0.5, models: [\n"
                                          "  {model: a.vox, colors: {others: brick}, weight: 3}, "
                                          "{model: a.vox, colors: {others: wood}}]}}\n" LAND,
                        (trn_box){-160, 0, -160, 320, 1, 320});
    expect_near(plot_count(&plot, BRICK), 600, 80); // four standard deviations
    expect_near(plot_count(&plot, WOOD), 200, 55);
    free(plot.blocks);
}

// The land rises eastward from a sea, by one block in eight and, from x = 80, by one in two.
static void expect_between(const char *rule, int west, int east) {
    write_slab(3);
    char recipe[1024];
    snprintf(recipe, sizeof recipe,
             FLORA_BLOCKS
             "fields: {height: 'x / 8 + max(x - 80, 0) * 3 / 8'}\nsea: {block: water}\n"
             "structures: {hut: {model: a.vox, colors: {1: brick, 2: wood}, spacing: 8, "
             "foundation: footing, %s}}\n"
             "biomes: {near: {where: x < 40, ground: stone}, far: {ground: turf}}\n",
             rule);
    struct plot plot = plot_with_model(recipe, (trn_box){-48, -8, -128, 160, 40, 256});
    int lowest = INT32_MAX, highest = INT32_MIN;
    for (int i = 0; i < plot.volume; i++) {
        if (plot.blocks[i] == WOOD) {
            lowest = i % 160 - 48 < lowest ? i % 160 - 48 : lowest;
            highest = i % 160 - 48 > highest ? i % 160 - 48 : highest;
        }
    }
    expect(lowest >= west && lowest < west + 5 && highest <= east && highest > east - 5,
           "with %s, huts stand from %d to %d", rule, lowest, highest);
    free(plot.blocks);
}

TEST(each_rule_confines_a_structure) {
    expect_between("steepest_slope: 1", 0, 111);
    expect_between("steepest_slope: 0.2", 0, 80);
    expect_between("biomes: near", 0, 39);
    expect_between("soil: turf, steepest_slope: 1", 40, 111);
    expect_between("elevation: [2, 5]", 16, 47);
    expect_between("where: 20 < x < 60", 21, 59);
    expect_between("water_depth: [2, 4]", -32, -9);
}

TEST(a_structure_keeps_its_distance_from_rivers) {
    trn_world *world = test_world(
        FLORA_BLOCKS
        "fields: {height: 'fbm(perlin, wavelength=3000, octaves=3, amplitude=120) + 30'}\n"
        "sea: {block: water}\nwater: {model: watersheds, falling_block: fall}\n"
        "structures: {mill: {model: builtin:rocks, spacing: 24, water_distance: [10, 20]}}\n"
        "biomes: {bank: {where: 10 <= water_distance <= 20, ground: turf}, land: {ground: "
        "stone}}\n",
        5);
    for (int i = 0; i < 4; i++) {
        trn_box box;
        assert_true(trn_world_nearest_structure(
            world, "mill", &(trn_search){sizeof(trn_search), 150 * i, .radius = 3000}, &box, NULL));
        trn_column *columns =
            test_columns(world, (trn_grid){box.x, 0, box.z, (int)box.width, 1, (int)box.depth, 1});
        int on_bank = 0;
        for (int j = 0; j < box.width * box.depth; j++) {
            on_bank += columns[j].biome == 0;
        }
        assert_true(on_bank > 0);
        free(columns);
    }
    trn_world_destroy(world);
}

#define VILLAGE                                                                                    \
    FLORA_BLOCKS                                                                                   \
    "fields: {height: 'perlin(wavelength=60, amplitude=14)'}\n"                                    \
    "trees: {oak: {wood: wood, leaves: leaves, height: [6, 14]}}\n"                                \
    "plants: {grass: {density: 100, height: 3}}\n"                                                 \
    "structures:\n"                                                                                \
    "  shed: {model: builtin:rocks, colors: {others: red_leaves}, spacing: 16, steepest_slope: "   \
    "9}\n"                                                                                         \
    "  hall: {model: a.vox, colors: {others: brick}, spacing: 64, foundation: footing, sink: "     \
    "1,\n"                                                                                         \
    "         clearing: 2, steepest_slope: 9}\n"                                                   \
    "biomes: {land: {ground: [turf, stone], trees: {kinds: oak, density: 3}}}\n"

TEST(a_building_has_a_foundation_and_nothing_grows_through_it) {
    write_slab(15);
    struct plot plot = plot_with_model(VILLAGE, (trn_box){-128, -16, -128, 256, 48, 256});
    assert_int_equal(plot_count(&plot, BRICK), 16 * (15 * 15 + 1));
    assert_true(plot_count(&plot, FOOTING) > 500 && plot_count(&plot, RED_LEAVES) > 500 &&
                plot_count(&plot, WOOD) > 100);
    for (int i = 0; i < plot.volume; i++) {
        struct spot at = plot_spot(&plot, i);
        for (int y = 0; plot.blocks[i] == BRICK && y < plot.height; y++) {
            trn_block block = plot_at(&plot, at.x, y, at.z);
            trn_block beside = plot_at(&plot, at.x + 2, y, at.z - 2);
            expect(block == BRICK ||
                       (y > at.y ? block == NOTHING
                                 : block == FOOTING || block == TURF || block == STONE),
                   "block %d lies %d above a floor", block, y - at.y);
            expect(beside < WOOD || beside > RED_LEAVES, "block %d is in the clearing", beside);
        }
    }
    free(plot.blocks);
}

TEST(a_foundation_goes_through_falling_water) {
    write_slab(5);
    struct plot plot =
        plot_with_model(FLORA_BLOCKS STREAMS LAND
                        "structures: {pier: {model: a.vox, colors: {others: brick}, spacing: 8,\n"
                        "  foundation: footing, steepest_slope: 9, water_depth: [0, 3]}}\n",
                        (trn_box){-64, -32, -64, 128, 64, 128});
    assert_true(plot_count(&plot, FALL) > 100 && plot_count(&plot, FOOTING) > 1000);
    assert_int_equal(plot_count_on(&plot, BRICK, FALL) + plot_count_on(&plot, FOOTING, FALL), 0);
    free(plot.blocks);
}

// A hut 9 wide and 6 tall, with a door, and eaves all round. Colour 2 marks the middle of its roof.
// Its room is empty, or of colour 3 if it `is_filled`.
static void write_hut(bool has_floor, bool has_door, bool is_filled) {
    struct vox_cell cells[11 * 11 * 6];
    int count = 0;
    for (int i = 0; i < 11 * 11 * 6; i++) {
        int x = i % 11, z = i / 11 % 11, y = i / 121, ring = max_int(abs(x - 5), abs(z - 5));
        bool is_door = has_door && x == 5 && z == 1 && (y == 1 || y == 2);
        bool is_built = y == 5 || (ring == 4 && !is_door) || (ring < 4 && y == 0 && has_floor);
        if (is_built || (is_filled && ring <= 4)) {
            uint8_t color = !is_built ? 3 : ring == 0 && y == 5 ? 2 : 1;
            cells[count++] = (struct vox_cell){(uint8_t)x, (uint8_t)z, (uint8_t)y, color};
        }
    }
    vox_begin(&writer);
    vox_add_model(&writer, 11, 11, 6, cells, count);
}

static struct plot plot_of_huts(const char *land, const char *rules, uint64_t seed) {
    char recipe[1024];
    snprintf(recipe, sizeof recipe,
             FLORA_BLOCKS "%s" LAND "plants: {grass: {density: 100}}\n"
                          "structures: {hut: {model: a.vox, colors: {1: brick, 2: wood, 3: air},\n"
                          "  steepest_slope: 9, %s}}\n",
             land, rules);
    trn_file file = vox_file(&writer, "a.vox");
    trn_world *world =
        test_world_with(recipe, (trn_world_options){.seed = seed, .files = &file, .file_count = 1});
    struct plot plot = plot_read(world, (trn_box){-48, -28, -48, 96, 60, 96});
    trn_world_destroy(world);
    return plot;
}

#define HILLS "fields: {height: 'perlin(wavelength=50, amplitude=18)'}\n"

TEST(a_room_on_a_slope_is_empty_and_the_ground_outside_its_walls_is_left) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        write_hut(seed % 2, true, false);
        struct plot plot = plot_of_huts(HILLS, "spacing: 24", seed);
        struct plot bare = plot_of_huts(HILLS, "spacing: 24, chance: 0", seed);
        int dug = 0;
        for (int i = 0; i < plot.volume; i++) {
            struct spot roof = plot_spot(&plot, i);
            for (int j = 0; plot.blocks[i] == WOOD && j < 11 * 11 * 4; j++) {
                int east = j % 11 - 5, south = j / 11 % 11 - 5,
                    ring = max_int(abs(east), abs(south));
                int x = roof.x + east, y = roof.y - 1 - j / 121, z = roof.z + south;
                trn_block block = plot_at(&plot, x, y, z), before = plot_at(&bare, x, y, z);
                bool was_ground = before == TURF || before == STONE;
                expect(ring >= 4 || (block != TURF && block != STONE), "seed %d: ground in a room",
                       (int)seed);
                expect(ring < 5 || !was_ground || block == before,
                       "seed %d: a hole under the eaves", (int)seed);
                dug += ring < 4 && was_ground;
            }
        }
        assert_true(dug > 200);
        assert_int_equal(plot_count_on(&plot, GRASS, NOTHING), 0);
        free(plot.blocks);
        free(bare.blocks);
    }
}

static void expect_no_leak(const struct plot *plot, const char *subject) {
    static const struct spot steps[] = {{0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < plot->volume; i++) {
        struct spot at = plot_spot(plot, i);
        for (size_t j = 0; plot->blocks[i] == WATER && j < COUNT_OF(steps); j++) {
            int next = plot_index(plot, at.x + steps[j].x, at.y + steps[j].y, at.z + steps[j].z);
            expect(next < 0 || plot->blocks[next] != NOTHING, "%s: water leaks at %d, %d, %d",
                   subject, at.x, at.y, at.z);
        }
    }
}

#define COAST HILLS "sea: {block: water}\n"
#define CAVES(lake) "caves: {a: {kind: cavern, density: perlin3(20) - 0.1, roof: 1" lake "}}\n"

TEST(whatever_a_structure_digs_no_water_is_left_beside_air) {
    static const char *const lands[] = {COAST, COAST CAVES(""),
                                        HILLS CAVES(", lake: {block: water, level: -6}")};
    static const char *const rules[] = {"spacing: 16, sink: 4",
                                        "spacing: 12, sink: 9, water_depth: [0, 30]",
                                        "spacing: 16, water_depth: [0, 30]"};
    for (uint64_t seed = 0; seed < 18; seed++) {
        if (seed < 9) {
            write_hut(true, true, seed % 2);
        } else {
            struct vox_cell pit[11 * 11 * 6]; // all air, and as wide as its cell allows
            for (int i = 0; i < 11 * 11 * 6; i++) {
                pit[i] = (struct vox_cell){(uint8_t)(i % 11), (uint8_t)(i / 11 % 11),
                                           (uint8_t)(i / 121), 3};
            }
            vox_begin(&writer);
            vox_add_model(&writer, 11, 11, 6, pit, 11 * 11 * 6);
        }
        struct plot plot = plot_of_huts(lands[seed % 3], rules[seed / 3 % 3], seed);
        assert_true(plot_count(&plot, WATER) > 1000);
        expect_no_leak(&plot, rules[seed / 3 % 3]);
        free(plot.blocks);
    }
}

TEST(under_the_sea_a_sealed_room_keeps_its_air_and_one_with_a_door_floods_to_its_lintel) {
    for (int has_door = 0; has_door < 2; has_door++) {
        write_hut(true, has_door, true);
        struct plot plot = plot_of_huts("fields: {height: -20}\nsea: {block: water}\n",
                                        "spacing: 48, water_depth: 20", 1);
        plot.volume = 28 * 96 * 96; // below the sea's level
        assert_int_equal(plot_count(&plot, NOTHING), 4 * 7 * 7 * (has_door ? 2 : 4));
        free(plot.blocks);
    }
}

TEST(air_in_a_trees_model_leaves_water_whole) {
    write_hut(true, true, true);
    struct plot plot =
        plot_with_model(FLORA_BLOCKS COAST
                        "trees: {hut: {model: a.vox, colors: {3: air, others: wood}, wades: 9}}\n"
                        "biomes: {land: {ground: turf, trees: {kinds: hut, density: 0.5}}}\n",
                        (trn_box){-48, -20, -48, 96, 24, 96});
    assert_true(plot_count_on(&plot, WATER, WOOD) > 100);
    expect_no_leak(&plot, "trees");
    free(plot.blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_wider_and_taller_than_three_chunks_is_whole_even_through_hills),
        cmocka_unit_test(a_model_of_that_size_is_whole_as_a_tree_too),
        cmocka_unit_test(a_hand_is_turned_and_mirrored_only_as_allowed),
        cmocka_unit_test(colors_are_kept_mapped_carved_or_swapped_by_biome),
        cmocka_unit_test(chance_and_weights_decide_how_many_of_each_model),
        cmocka_unit_test(each_rule_confines_a_structure),
        cmocka_unit_test(a_structure_keeps_its_distance_from_rivers),
        cmocka_unit_test(a_building_has_a_foundation_and_nothing_grows_through_it),
        cmocka_unit_test(a_foundation_goes_through_falling_water),
        cmocka_unit_test(a_room_on_a_slope_is_empty_and_the_ground_outside_its_walls_is_left),
        cmocka_unit_test(whatever_a_structure_digs_no_water_is_left_beside_air),
        cmocka_unit_test(
            under_the_sea_a_sealed_room_keeps_its_air_and_one_with_a_door_floods_to_its_lintel),
        cmocka_unit_test(air_in_a_trees_model_leaves_water_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
