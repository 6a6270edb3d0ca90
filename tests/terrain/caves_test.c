// Each kind of cave, and what regions put in caves.
#include "support/vox_writer.h"
#include "terrain/underground_support.h"

#include <stdio.h>

// The plain way: the eight lattice points around a block, weighted in doubles.
static double interpolated(const float *values, trn_grid grid, struct spot spot) {
    const int at[3] = {spot.x, spot.y, spot.z};
    const int strides[3] = {1, grid.width * grid.depth, grid.width};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int index = 0;
        for (int axis = 0; axis < 3; axis++) {
            double share = (double)(at[axis] % grid.step) / grid.step;
            weight *= corner >> axis & 1 ? share : 1 - share;
            index += (at[axis] / grid.step + (corner >> axis & 1)) * strides[axis];
        }
        sum += weight * values[index];
    }
    return sum;
}

static bool may_be_splinter(const struct sample *sample, int index) {
    bool is_open = true;
    for (int face = 1; face < 5; face++) {
        int beside = step_from(sample, spot_of(sample, index), FACES[face]);
        is_open &= beside < 0 || sample->blocks[beside] == 0;
    }
    return is_open;
}

TEST(a_band_cave_is_air_where_its_interpolated_field_is_between_its_thresholds) {
    for (int spacing = 1; spacing <= 16; spacing *= 2) {
        char recipe[600];
        snprintf(recipe, sizeof recipe,
                 "terrane: 1\nfields: {height: 50, noise: simplex3(37)}\n" TEST_BLOCKS TEST_BIOME
                 "caves: {a: {kind: band, step: %d, bands: {field: noise, between: [-0.1, 0.2]}}}",
                 spacing);
        struct sample sample =
            sample_of(test_world(recipe, 7), (trn_box){-48, -48, -16, 64, 64, 32});
        trn_grid grid = {-48,    -48, -16, 64 / spacing + 1, 64 / spacing + 1, 32 / spacing + 1,
                         spacing};
        float *values = calloc((size_t)grid.width * grid.height * grid.depth, sizeof *values);
        assert_true(trn_world_field(sample.world, "noise", &grid, values, NULL));
        for (int i = 0; i < sample.count; i++) {
            double inside = 0.15 - fabs(interpolated(values, grid, spot_of(&sample, i)) - 0.05);
            expect(fabs(inside) < 1e-5 || (inside < 0 && may_be_splinter(&sample, i)) ||
                       (inside > 0) == (sample.blocks[i] == 0),
                   "block %d is wrong at spacing %d", i, spacing);
        }
        free(values);
        sample_free(&sample);
    }
}

TEST(a_cavern_has_the_volume_of_its_density_and_a_lake_up_to_its_level) {
    struct sample sample =
        sample_of(test_world(FLAT_RECIPE "caves: {ball: {kind: cavern, step: 1, threshold: -400,\n"
                                         "  density: -(x * x + (y + 63.5) ^ 2 + z * z),\n"
                                         "  lake: {block: water, level: -63}}}",
                             1),
                  (trn_box){-24, -88, -24, 48, 48, 48});
    double half = 2.0 / 3 * 3.14159265 * 20 * 20 * 20;
    expect_near(count_of(&sample, "air"), half, half / 100);
    assert_int_equal(count_of(&sample, "water"), count_of(&sample, "air"));
    sample_free(&sample);
}

TEST(a_cave_keeps_to_its_roof_and_its_range_of_y) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE "caves: {all: {kind: cavern, density: 1, roof: 7, y: [-33, 99]}}",
                   1),
        (trn_box){-1, -40, -1, 1, 40, 1});
    for (int y = -40; y < 0; y++) {
        assert_int_equal(sample.blocks[y + 40] == 0, y >= -33 && y < -7);
    }
    sample_free(&sample);
}

// A worm that was cut at a border would leave a piece smaller than its shortest, thinnest form.
TEST(worms_are_whole_across_chunks_and_path_cells) {
    const char *recipe =
        FLAT_RECIPE "caves: {worms: {kind: worm, spacing: 70, depth: 64, climb: 12,\n"
                    "  length: 84, radius: 2.5, branches: 0}}";
    struct sample sample =
        sample_of(test_world(recipe, 3), (trn_box){-220, -88, -220, 440, 48, 440});
    int sizes[100], count = inner_pieces(&sample, true, sizes, 100);
    expect(count >= 8 && count < 100, "%d worms", count);
    for (int i = 0; i < count; i++) {
        expect(sizes[i] > 84 * 10, "a worm of only %d blocks", sizes[i]);
    }
    sample_free(&sample);
}

TEST(branches_and_rooms_add_to_a_worm) {
    const char *const extras[] = {"branches: 0", "branches: 3", "branches: 0, rooms: 3"};
    int air[3];
    for (int i = 0; i < 3; i++) {
        char recipe[600];
        snprintf(recipe, sizeof recipe,
                 FLAT_RECIPE "caves: {worms: {kind: worm, spacing: 120, depth: 64, climb: 5, %s}}",
                 extras[i]);
        struct sample sample = sample_of(test_world(recipe, 3), (trn_box){0, -80, 0, 256, 32, 256});
        air[i] = count_of(&sample, "air");
        sample_free(&sample);
    }
    expect(air[0] > 0 && air[1] > 1.5 * air[0] && air[2] > 1.5 * air[0], "%d, %d and %d", air[0],
           air[1], air[2]);
}

TEST(worms_with_no_depth_start_anywhere_in_their_range_of_y) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE "caves: {a: {kind: worm, spacing: 20, length: 30, y: [-700, -400]}}",
                   1),
        (trn_box){0, -732, 0, 96, 364, 96});
    int air[4] = {0}; // below the range, in each half of it, and above it
    for (int i = 0; i < sample.count; i++) {
        int y = spot_of(&sample, i).y - 732;
        air[(y >= -700) + (y >= -550) + (y > -400)] += sample.blocks[i] == 0;
    }
    assert_true(air[0] == 0 && air[1] > 1000 && air[2] > 1000 && air[3] == 0);
    sample_free(&sample);
}

TEST(ravines_open_to_the_sky_down_to_their_depth) {
    trn_world *world =
        test_world(FLAT_RECIPE "caves: {cut: {kind: ravine, spacing: 128, depth: 40}}", 1);
    trn_column *columns = test_columns(world, (trn_grid){-128, 0, -128, 256, 1, 256, 1});
    int lowest = 0, open = 0;
    for (int i = 0; i < 256 * 256; i++) {
        lowest = columns[i].y < lowest ? columns[i].y : lowest;
        open += columns[i].y < 0;
    }
    assert_in_range(-lowest, 36, 40);
    assert_in_range(open, 256 * 256 / 100, 256 * 256 / 8);
    free(columns);
    trn_world_destroy(world);
}

#define CAVERNS "caves: {halls: {kind: cavern, density: perlin3(36), threshold: 0.1}}\n"
static const trn_box DEEP = {-40, -140, -40, 80, 80, 80};

TEST(a_region_lines_every_floor_wall_and_ceiling_and_nothing_else) {
    struct sample sample = sample_of(
        test_world(
            FLAT_RECIPE CAVERNS "cave_regions: {a: {floor: green, wall: red, ceiling: blue}}", 1),
        DEEP);
    const char *const names[] = {"stone", "red", "blue", "green"};
    trn_block blocks[4];
    for (int i = 0; i < 4; i++) {
        blocks[i] = test_block(sample.world, names[i]);
        expect(count_of(&sample, names[i]) > 1000, "too little %s", names[i]);
    }
    for (int i = 0; i < sample.count; i++) {
        struct spot spot = spot_of(&sample, i);
        if (sample.blocks[i] == 0 || is_on_edge(&sample, spot)) {
            continue;
        }
        int rank = 0;
        for (int face = 0; face < 6; face++) {
            int own = face == 5 ? 3 : face == 0 ? 2 : 1;
            bool is_open = sample.blocks[step_from(&sample, spot, FACES[face])] == 0;
            rank = is_open && own > rank ? own : rank;
        }
        assert_int_equal(sample.blocks[i], blocks[rank]);
    }
    sample_free(&sample);
}

TEST(regions_follow_depth_fields_and_the_biome_above) {
    struct sample sample = sample_of(
        test_world(
            "terrane: 1\nfields: {height: 0}\nblocks: {stone: {}, red: {}, green: {}, blue: {}}\n"
            "biomes: {east: {where: x > 0, ground: stone}, west: {ground: stone}}\n" CAVERNS
            "cave_regions:\n  a: {biomes: east, floor: red}\n"
            "  b: {depth: [0, 100], floor: green}\n  c: {where: z, floor: blue}\n",
            1),
        DEEP);
    int checked[4] = {0};
    for (int i = 0; i < sample.count - 80 * 80; i++) {
        struct spot spot = spot_of(&sample, i);
        bool is_near_border =
            abs(spot.x - 40) <= 8 || abs(spot.y - 40) <= 9 || abs(spot.z - 40) <= 8;
        if (sample.blocks[i] && !sample.blocks[i + 80 * 80] && !is_near_border) {
            int expected = spot.x > 40 ? 1 : spot.y > 40 ? 2 : spot.z > 40 ? 3 : 0;
            assert_int_equal(sample.blocks[i], 1 + expected);
            checked[expected]++;
        }
    }
    assert_true(checked[0] && checked[1] && checked[2] && checked[3]);
    sample_free(&sample);
}

// Returns how many runs of a block there are.
static int expect_runs_of(const struct sample *sample, const char *name, int toward_root,
                          int length) {
    trn_block block = test_block(sample->world, name), stone = test_block(sample->world, "stone");
    int layer = 80 * 80, runs = 0;
    for (int i = 12 * layer; i < sample->count - 12 * layer; i++) {
        if (sample->blocks[i] != block || sample->blocks[i - toward_root * layer] == block) {
            continue;
        }
        int found = 1;
        while (found < 12 && sample->blocks[i + found * toward_root * layer] == block) {
            found++;
        }
        assert_int_equal(sample->blocks[i + found * toward_root * layer], stone);
        bool is_stopped = sample->blocks[i - toward_root * layer] != 0;
        expect(is_stopped ? found <= length : found == length, "%d blocks of %s", found, name);
        runs++;
    }
    return runs;
}

TEST(formations_are_rooted_and_whole_across_chunks) {
    struct sample sample =
        sample_of(test_world(FLAT_RECIPE CAVERNS
                             "cave_regions: {a: {standing: {block: fern, length: 5, chance: 0.3},\n"
                             "                   hanging: {block: vine, length: 9, chance: 0.3}}}",
                             2),
                  DEEP);
    assert_true(expect_runs_of(&sample, "fern", -1, 5) > 500);
    assert_true(expect_runs_of(&sample, "vine", 1, 9) > 500);
    sample_free(&sample);
}

TEST(a_splinter_with_cave_on_every_side_is_removed) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE "caves: {a: {kind: cavern, step: 1, y: [-70, -20],\n"
                               "  density: not (z == 0 and (x == -1 or x == 5 or x == 6))}}",
                   1),
        (trn_box){-4, -70, -4, 16, 51, 8});
    assert_int_equal(count_of(&sample, "stone"), 2 * 51);
    sample_free(&sample);
}

// The mushroom's colour 7 is its cap, and 5 its stem.
#define MUSHROOMS                                                                                  \
    "cave_regions: {a: {structures: {model: 'builtin:giant_mushroom', tries: 0.7,\n"               \
    "  colors: {7: red, 5: green, others: blue}}}}\n"

// Counts the feet and the caps in a hall whose floor is at `floor`.
static void count_mushrooms(int floor, int height, int *feet, int *caps) {
    char recipe[600];
    snprintf(recipe, sizeof recipe,
             FLAT_RECIPE MUSHROOMS "caves: {a: {kind: cavern, density: 1, y: [%d, %d]}}", floor,
             floor + height - 1);
    struct sample sample =
        sample_of(test_world(recipe, 1), (trn_box){-64, floor, -64, 160, height, 160});
    *feet = 0;
    for (int i = 0; i < 160 * 160; i++) {
        *feet += sample.blocks[i] != 0;
    }
    *caps = count_of(&sample, "red");
    sample_free(&sample);
}

TEST(structures_stand_whole_on_floors_that_have_room) {
    int feet[3], caps[3];
    count_mushrooms(-90, 24, &feet[0], &caps[0]); // within one chunk
    count_mushrooms(-73, 24, &feet[1], &caps[1]); // with a border through the caps
    count_mushrooms(-90, 7, &feet[2], &caps[2]);
    assert_true(feet[0] > 20 && feet[1] > 20 && caps[0] > feet[0]);
    assert_int_equal(caps[0] * feet[1], caps[1] * feet[0]);
    assert_int_equal(feet[2] + caps[2], 0);
}

TEST(structures_stand_on_floors_on_either_side_of_a_chunk_border) {
    int feet, caps;
    count_mushrooms(-90, 24, &feet, &caps);
    for (int floor = -65; floor <= -63; floor++) {
        int own_feet, own_caps;
        count_mushrooms(floor, 24, &own_feet, &own_caps);
        expect(own_feet > 20, "%d feet on a floor at %d", own_feet, floor);
        assert_int_equal(caps * own_feet, own_caps * feet);
    }
}

// Posts that are red at the foot and blue at the top, with green between.
static struct sample sample_of_posts(int height, const char *cave, const char *region,
                                     uint64_t seed) {
    static struct vox_writer writer;
    struct vox_cell cells[32 + 1];
    for (int y = 0; y < height; y++) {
        cells[y] = (struct vox_cell){0, 0, (uint8_t)y, y == 0 ? 1 : y < height - 1 ? 2 : 3};
    }
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, height, cells, height);
    trn_file file = vox_file(&writer, "a.vox");
    char recipe[1024];
    snprintf(recipe, sizeof recipe,
             FLAT_RECIPE
             "caves: {a: {kind: cavern, %s}}\ncave_regions: {b: {%s\n"
             "  structures: {model: a.vox, tries: 64, colors: {1: red, 2: green, 3: blue}}}}\n",
             cave, region);
    trn_world_options options = {.seed = seed, .files = &file, .file_count = 1};
    return sample_of(test_world_with(recipe, options), (trn_box){-32, -96, -32, 64, 96, 64});
}

TEST(more_than_thirty_two_structures_may_stand_in_a_chunk) {
    struct sample sample = sample_of_posts(3, "density: 1, y: [-90, -70]", "", 1);
    assert_true(count_of(&sample, "red") > 4 * 56); // of 64 tries, a few fall on the same column
    sample_free(&sample);
}

#define SHROOMS(cave, region)                                                                      \
    FLAT_RECIPE "caves: {a: {kind: cavern, " cave "}}\ncave_regions: {b: {" region                 \
                " structures: [\n"                                                                 \
                "  {model: builtin:giant_mushroom, tries: 30, colors: {5: red, others: green}},\n" \
                "  {model: builtin:rocks, tries: 30, colors: {others: blue}}]}}\n"

static int count_on(const struct sample *sample, const char *upper, const char *lower) {
    trn_block over = test_block(sample->world, upper), under = test_block(sample->world, lower);
    int layer = (int)(sample->box.width * sample->box.depth), count = 0;
    for (int i = layer; i < sample->count; i++) {
        count += sample->blocks[i] == over && sample->blocks[i - layer] == under;
    }
    return count;
}

TEST(no_structure_stands_on_a_lake_or_a_pool) {
    static const char *const recipes[] = {
        SHROOMS("density: 'y + 64 - 12 * perlin(50)', lake: {block: water, level: -64}", ""),
        SHROOMS("density: 'y + 64 - 12 * perlin(50)'", "pools: {block: water, share: 0.4},")};
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct sample sample =
            sample_of(test_world(recipes[seed % 2], seed), (trn_box){-64, -80, -64, 128, 32, 128});
        int feet = count_on(&sample, "red", "stone") + count_on(&sample, "blue", "stone");
        expect(count_of(&sample, "water") > 100 && feet > 50, "%d blocks of water, %d on stone",
               count_of(&sample, "water"), feet);
        // A rock may lean out over a lake's shore, but never lies on a pool.
        assert_int_equal(count_on(&sample, "red", "water"), 0);
        assert_true(seed % 2 == 0 || count_on(&sample, "blue", "water") == 0);
        sample_free(&sample);
    }
}

// A step of the floor crosses a chunk's border, so posts with long arms stand on both sides of it.
TEST(structures_of_stacked_chunks_never_share_a_block) {
    static struct vox_writer writer;
    struct vox_cell cells[9 + 2 * 15 * 4];
    int count = 0;
    for (int y = 0; y < 9; y++) {
        cells[count++] = (struct vox_cell){7, 7, (uint8_t)y, y ? 2 : 1};
    }
    for (int i = 0; i < 2 * 15 * 4; i++) {
        uint8_t along = (uint8_t)(i % 15), y = (uint8_t)(5 + i / 30);
        if (along != 7) {
            cells[count++] =
                (struct vox_cell){i / 15 % 2 ? along : 7, i / 15 % 2 ? 7 : along, y, 2};
        }
    }
    vox_begin(&writer);
    vox_add_model(&writer, 15, 15, 9, cells, count);
    trn_file file = vox_file(&writer, "a.vox");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        trn_world *world = test_world_with(
            FLAT_RECIPE
            "caves: {a: {kind: cavern, step: 1, density: 'y + 64.5 - 2 * (perlin(9) > 0)'}}\n"
            "cave_regions: {b: {structures: {model: a.vox, tries: 20, colors: {1: red, 2: "
            "green}}}}\n",
            (trn_world_options){.seed = seed, .files = &file, .file_count = 1});
        struct sample sample = sample_of(world, (trn_box){-64, -70, -64, 128, 30, 128});
        int feet = count_of(&sample, "red");
        assert_true(feet > 20);
        assert_int_equal(count_of(&sample, "green"), feet * (count - 1));
        sample_free(&sample);
    }
}

#define SHAFT(version)                                                                             \
    "terrane: " version "\nfields: {height: 0}\nblocks: {stone: {}}\n" TEST_BIOME                  \
    "caves: {a: {kind: cavern, roof: 0, density: 8 - abs(x), y: [-1500, 0]}}\n"

TEST(the_surface_follows_a_shaft_to_any_depth_but_in_version_1) {
    for (int is_old = 0; is_old < 2; is_old++) {
        trn_world *world = test_world(is_old ? SHAFT("1") : SHAFT("2"), 1);
        assert_int_equal(test_column(world, 0, 0).y, is_old ? -512 : -1500);
        trn_world_destroy(world);
    }
}

// Straight, level worms of one radius, so that their volume depends only on their length.
static int air_of_worms(int length, int segment, uint64_t seed) {
    char recipe[600];
    snprintf(recipe, sizeof recipe,
             "terrane: 2\nfields: {height: 0}\n" TEST_BLOCKS TEST_BIOME
             "caves: {a: {kind: worm, spacing: 40, depth: 30, turn: 0, climb: 0, radius: 1.5,\n"
             "  branches: 0, length: %d, segment: %d}}\n",
             length, segment);
    struct sample sample = sample_of(test_world(recipe, seed), (trn_box){0, -36, 0, 192, 12, 192});
    int air = count_of(&sample, "air");
    sample_free(&sample);
    return air;
}

TEST(a_worm_has_its_whole_length_whatever_its_segment) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        for (int length = 20; length <= 50; length += 30) {
            int fine = air_of_worms(length, 2, seed);
            assert_true(fine > 1000);
            expect_near(air_of_worms(length, 32, seed), fine, 0.15 * fine);
        }
    }
}

TEST(a_region_thinner_than_its_lattice_still_lines_its_cave) {
    struct sample sample = sample_of(
        test_world(FLAT_RECIPE "caves: {a: {kind: cavern, density: 1, y: [-46, -42]}}\n"
                               "cave_regions: {b: {y: [-47, -41], floor: red, ceiling: red}}\n",
                   1),
        (trn_box){0, -64, 0, 32, 32, 32});
    assert_true(count_of(&sample, "red") > 512);
    sample_free(&sample);
}

TEST(a_shaft_with_no_floor_is_not_followed_to_the_bottom_of_the_world) {
    trn_world *world =
        test_world("terrane: 2\nfields: {height: 0}\nblocks: {stone: {}}\n" TEST_BIOME
                   "caves: {a: {kind: cavern, roof: 0, density: 'min(8 - abs(x), y + 900.5 + 40000 "
                   "* (z > 500))'}}\n",
                   1);
    expect_near(test_column(world, 0, 0).y, -900, 1);
    assert_int_equal(test_column(world, 0, 1000).y, -512);
    trn_world_destroy(world);
}

TEST(a_region_of_a_narrow_depth_is_not_missed) {
    trn_world *world =
        test_world(FLAT_RECIPE "caves: {a: {kind: cavern, density: 6 - abs(x), y: [-60, -8]}}\n"
                               "cave_regions: {b: {depth: [25, 27], wall: red}}\n",
                   1);
    struct sample sample = sample_of(world, (trn_box){-16, -34, 0, 32, 16, 32});
    assert_true(count_of(&sample, "red") > 2 * 3 * 32);
    sample_free(&sample);
}

#define WORMS(version, keys)                                                                       \
    "terrane: " version "\nfields: {height: 0}\nblocks: {stone: {}}\n" TEST_BIOME                  \
    "caves: {a: {kind: worm, depth: 30, climb: 0, whole_segments: true,\n  " keys "}}\n"

static int air_of(const char *recipe) {
    struct sample sample = sample_of(test_world(recipe, 1), (trn_box){0, -30, 0, 512, 1, 512});
    int air = count_of(&sample, "air");
    sample_free(&sample);
    return air;
}

TEST(a_worm_has_all_its_branches_or_is_refused) {
    int stopped = air_of(WORMS("1", "length: 300, branches: 2"));
    assert_int_equal(air_of(WORMS("2", "length: 300, branches: 2, most_branches: 11")), stopped);
    assert_true(air_of(WORMS("2", "length: 300, branches: 2")) > stopped);
    expect_refused(WORMS("2", "branches: 4"), 6, 13, "more than 255");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_band_cave_is_air_where_its_interpolated_field_is_between_its_thresholds),
        cmocka_unit_test(a_cavern_has_the_volume_of_its_density_and_a_lake_up_to_its_level),
        cmocka_unit_test(a_cave_keeps_to_its_roof_and_its_range_of_y),
        cmocka_unit_test(worms_are_whole_across_chunks_and_path_cells),
        cmocka_unit_test(branches_and_rooms_add_to_a_worm),
        cmocka_unit_test(ravines_open_to_the_sky_down_to_their_depth),
        cmocka_unit_test(a_region_lines_every_floor_wall_and_ceiling_and_nothing_else),
        cmocka_unit_test(regions_follow_depth_fields_and_the_biome_above),
        cmocka_unit_test(formations_are_rooted_and_whole_across_chunks),
        cmocka_unit_test(a_splinter_with_cave_on_every_side_is_removed),
        cmocka_unit_test(structures_stand_whole_on_floors_that_have_room),
        cmocka_unit_test(structures_stand_on_floors_on_either_side_of_a_chunk_border),
        cmocka_unit_test(worms_with_no_depth_start_anywhere_in_their_range_of_y),
        cmocka_unit_test(more_than_thirty_two_structures_may_stand_in_a_chunk),
        cmocka_unit_test(no_structure_stands_on_a_lake_or_a_pool),
        cmocka_unit_test(structures_of_stacked_chunks_never_share_a_block),
        cmocka_unit_test(the_surface_follows_a_shaft_to_any_depth_but_in_version_1),
        cmocka_unit_test(a_worm_has_its_whole_length_whatever_its_segment),
        cmocka_unit_test(a_region_thinner_than_its_lattice_still_lines_its_cave),
        cmocka_unit_test(a_shaft_with_no_floor_is_not_followed_to_the_bottom_of_the_world),
        cmocka_unit_test(a_region_of_a_narrow_depth_is_not_missed),
        cmocka_unit_test(a_worm_has_all_its_branches_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
