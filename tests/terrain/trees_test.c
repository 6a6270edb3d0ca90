// Trees: whole, on the ground, as dense as asked, and the same however they are requested.
#include "support/every_stage.h"
#include "terrain/flora/flora.h"
#include "terrain/flora/growth.h"
#include "terrain/flora_support.h"
#include "world/world.h"

#include <stdio.h>

#define HILLS "fields: {height: 'fbm(perlin, wavelength=70, octaves=2, amplitude=22)'}\n"
#define FLAT "fields: {height: 0}\n"
#define KINDS                                                                                      \
    "trees:\n"                                                                                     \
    "  broad: {wood: wood, leaves: leaves, height: [8, 20], roots: 0.15, hang: 0.3, soil: turf}\n" \
    "  cone: {crown: tiers, wood: wood, leaves: leaves, height: [5, 36], soil: turf}\n"            \
    "  arched: {crown: fronds, wood: wood, leaves: leaves, height: [6, 14], soil: turf}\n"         \
    "  armed: {crown: arms, wood: wood, height: [3, 9], soil: turf}\n"                             \
    "  pole: {crown: arms, wood: wood, height: 10, branches: 0, soil: turf}\n"                     \
    "  wader: {crown: arms, wood: wood, height: 10, branches: 0, wades: 3}\n"                      \
    "  ball: {wood: wood, leaves: leaves, height: [6, 12], branches: 0, clump: 0.3, lean: 0}\n"
#define LAND(keys) "biomes: {land: {ground: [turf, stone], " keys "}}\n"
#define MIXED_FOREST                                                                               \
    FLORA_BLOCKS HILLS KINDS                                                                       \
        "plants: {grass: {}}\n"                                                                    \
        "structures: {hut: {model: builtin:cabin, spacing: 48, foundation: footing}}\n" LAND(      \
            "trees: [{kinds: [broad, cone], density: 2, spacing: 0.5}, {kinds: [arched, armed], "  \
            "density: 0.5}],"                                                                      \
            "leaves: {leaves: [leaves, red_leaves]}, plants: {grass: 30}")

static bool is_tree(trn_block block) {
    return block == WOOD || block == LEAVES || block == RED_LEAVES;
}

// Tree blocks that are joined to each other.
struct thicket {
    int size, feet; // feet are wood that stands on turf
    bool meets_edge;
};

// Takes the thicket out of the plot. Blocks are joined by faces, or by corners as well.
static struct thicket fell(struct plot *plot, int start, bool by_corners, int *pending) {
    struct thicket thicket = {0};
    int count = 0;
    pending[count++] = start;
    while (count) {
        int index = pending[--count];
        struct spot at = plot_spot(plot, index);
        if (!is_tree(plot->blocks[index])) {
            continue;
        }
        thicket.size++;
        thicket.feet += plot->blocks[index] == WOOD && plot_at(plot, at.x, at.y - 1, at.z) == TURF;
        plot->blocks[index] = NOTHING;
        for (int i = 0; i < 27; i++) {
            struct spot step = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            if (by_corners || abs(step.x) + abs(step.y) + abs(step.z) == 1) {
                int next = plot_index(plot, at.x + step.x, at.y + step.y, at.z + step.z);
                thicket.meets_edge |= next < 0;
                pending[count] = next;
                count += next >= 0 && is_tree(plot->blocks[next]);
            }
        }
    }
    return thicket;
}

// Counts the thickets that lie wholly in the plot, and expects each to have that many feet.
static int expect_feet(struct plot plot, bool by_corners, int least, int most) {
    int *pending = malloc(sizeof *pending * plot.volume);
    int count = 0;
    for (int i = 0; i < plot.volume; i++) {
        struct thicket thicket =
            is_tree(plot.blocks[i]) ? fell(&plot, i, by_corners, pending) : (struct thicket){0};
        if (thicket.size && !thicket.meets_edge) {
            struct spot at = plot_spot(&plot, i);
            expect(thicket.feet >= least && thicket.feet <= most,
                   "%d blocks at %d,%d,%d have %d feet", thicket.size, at.x, at.y, at.z,
                   thicket.feet);
            count++;
        }
    }
    free(pending);
    free(plot.blocks);
    return count;
}

TEST(trees_of_every_form_are_whole_across_chunk_borders) {
    const char *recipe = FLORA_BLOCKS FLAT KINDS LAND(
        "trees: {kinds: [broad, cone, arched, armed], density: 0.3, spacing: 1}");
    assert_true(expect_feet(plot_of_recipe(recipe, (trn_box){-130, -2, -130, 260, 42, 260}), false,
                            1, 99) > 60);
}

TEST(with_a_spacing_of_one_no_two_crowns_touch) {
    const char *recipe =
        FLORA_BLOCKS FLAT KINDS LAND("trees: {kinds: ball, density: 6, spacing: 1}");
    assert_true(expect_feet(plot_of_recipe(recipe, (trn_box){-130, -2, -130, 260, 18, 260}), true,
                            1, 1) > 100);
}

TEST(a_box_equals_its_odd_pieces_read_backward_with_no_cache) {
    trn_box box = {-45, -33, -33, 77, 90, 65};
    trn_world *world = test_world(MIXED_FOREST, 5);
    struct plot whole = plot_read(world, box);
    trn_world_destroy(world);
    assert_true(plot_count(&whole, LEAVES) > 1000 && plot_count(&whole, RED_LEAVES) > 1000);

    world = test_world_with(
        MIXED_FOREST, (trn_world_options){.seed = 5, .cache_bytes = 1, .threads = TRN_NO_THREADS});
    world->generator.skips_nothing = true;
    const int xs[] = {0, 12, 44, 77}, ys[] = {0, 32, 90}, zs[] = {0, 1, 65};
    for (int i = 11; i >= 0; i--) {
        struct spot low = {xs[i % 3], ys[i / 3 % 2], zs[i / 6]};
        struct plot piece = plot_read(
            world, (trn_box){box.x + low.x, box.y + low.y, box.z + low.z, xs[i % 3 + 1] - low.x,
                             ys[i / 3 % 2 + 1] - low.y, zs[i / 6 + 1] - low.z});
        for (int j = 0; j < piece.volume; j++) {
            struct spot at = plot_spot(&piece, j);
            expect(piece.blocks[j] == plot_at(&whole, low.x + at.x, low.y + at.y, low.z + at.z),
                   "piece %d differs", i);
        }
        free(piece.blocks);
    }
    trn_world_destroy(world);
    free(whole.blocks);
}

TEST(nothing_stands_above_the_top_that_a_stack_reports) {
    trn_world *world = test_world(MIXED_FOREST, 5);
    struct arena *scratch = jobs_enter(world->generator.jobs);
    for (int tile = -8; tile < 8; tile++) {
        struct stack_span span;
        assert_true(chunk_stack_span(&world->generator, tile, -1, &span, scratch));
        struct plot above = plot_read(world, (trn_box){32 * tile, span.high, -32, 32, 40, 32});
        assert_int_equal(plot_count(&above, NOTHING), above.volume);
        free(above.blocks);
    }
    jobs_leave(world->generator.jobs, scratch);
    trn_world_destroy(world);
}

TEST(density_holds_in_every_quadrant_far_away_and_along_chunk_borders) {
    trn_world *world =
        test_world(FLORA_BLOCKS FLAT KINDS LAND("trees: {kinds: pole, density: 3}"), 5);
    const int64_t corners[][2] = {
        {0, 0}, {-256, 0}, {0, -256}, {-256, -256}, {1000000000000, -1000000000000}};
    int by_x[32] = {0}, by_z[32] = {0};
    for (int i = 0; i < 5; i++) {
        struct plot plot =
            plot_read(world, (trn_box){corners[i][0], 0, corners[i][1], 256, 1, 256});
        expect_near(plot_count(&plot, WOOD), 0.03 * 256 * 256, 130); // four standard deviations
        for (int j = 0; j < plot.volume; j++) {
            by_x[j % 32] += plot.blocks[j] == WOOD;
            by_z[j / 256 % 32] += plot.blocks[j] == WOOD;
        }
        free(plot.blocks);
    }
    for (int i = 0; i < 32; i++) {
        expect_near(by_x[i], 0.03 * 5 * 256 * 8, 70);
        expect_near(by_z[i], 0.03 * 5 * 256 * 8, 70);
    }
    trn_world_destroy(world);
}

TEST(fields_set_where_trees_grow_and_how_tall) {
    struct plot plot =
        plot_of_recipe(FLORA_BLOCKS FLAT KINDS LAND(
                           "trees: {kinds: pole, density: 4 * (z < 0), size: 0.5 + (x >= 0)}"),
                       (trn_box){-40, 0, -40, 80, 20, 80});
    int counts[2] = {0};
    for (int i = 0; i < 80 * 80; i++) {
        int height = 0;
        while (plot_at(&plot, i % 80, height, i / 80) == WOOD) {
            height++;
        }
        if (height) {
            assert_in_range(i / 80, 0, 39);
            assert_int_equal(height, i % 80 < 40 ? 5 : 15);
            counts[i % 80 < 40]++;
        }
    }
    assert_true(counts[0] > 30 && counts[1] > 30);
    free(plot.blocks);
}

TEST(kinds_and_leaves_follow_their_weights) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS FLAT
        "trees: {one: {wood: wood, leaves: leaves, height: 2, width: 0, branches: 0},\n"
        "        two: {crown: arms, wood: brick, height: 2}}\n" LAND(
            "trees: {kinds: {one: 1, two: 3}, density: 1}, leaves: {leaves: {leaves: 4, "
            "red_leaves: 1}}"),
        (trn_box){-300, 0, -300, 600, 3, 600});
    double green = plot_count(&plot, LEAVES), red = plot_count(&plot, RED_LEAVES);
    expect_near(red / (red + green), 0.2, 0.05);
    plot.volume = 600 * 600;
    expect_near(plot_count(&plot, BRICK), 0.75 * 3600, 190);
    free(plot.blocks);
}

TEST(trunks_stand_on_their_soil_never_over_a_cave_or_in_deep_water) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS HILLS KINDS
        "sea: {block: water}\n"
        "cover: {where: slope > 0.5, ground: stone}\n"
        "caves: {holes: {kind: worm, spacing: 32, roof: 0, depth: 0, radius: [3, 4]}}\n" LAND(
            "trees: {kinds: pole, density: 6}"),
        (trn_box){-100, -30, -100, 200, 64, 200});
    int feet = 0, holes = 0;
    for (int i = 0; i < plot.volume; i++) {
        struct spot at = plot_spot(&plot, i);
        trn_block below = plot_at(&plot, at.x, at.y - 1, at.z);
        holes += plot.blocks[i] == NOTHING && below == STONE &&
                 plot_at(&plot, at.x, at.y + 3, at.z) == STONE;
        if (plot.blocks[i] == WOOD && below != WOOD) {
            assert_int_equal(below, TURF);
            assert_true(at.y + plot.box.y >= 0);
            feet++;
        }
    }
    assert_true(feet > 300 && holes > 20);
    free(plot.blocks);
}

TEST(trees_stand_on_floating_islands) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS FLAT KINDS
        "overhangs: {isle: {floats: true, from: 40, to: 90, ground: [turf, stone],\n"
        "                   density: 'min(30 - distance(x=0, z=0), 8 - abs(y - 64))'}}\n" LAND(
            "trees: {kinds: ball, density: 2, spacing: 1}"),
        (trn_box){-48, 40, -48, 96, 56, 96});
    assert_true(expect_feet(plot, true, 1, 1) > 5);
}

TEST(meadows_round_trees_keep_to_their_band_and_never_touch) {
    int trunks = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        trn_world *world = test_world("meadow", seed);
        struct plot plot = plot_read(world, (trn_box){-80, 10, -80, 160, 36, 160});
        trn_block wood = test_block(world, "log"), leaves = test_block(world, "leaves");
        trn_block turf = test_block(world, "grass");
        for (int i = 0; i < plot.volume; i++) {
            struct spot at = plot_spot(&plot, i);
            trn_block block = plot.blocks[i];
            plot.blocks[i] = block == wood     ? WOOD
                             : block == leaves ? LEAVES
                             : block == turf   ? TURF
                                               : NOTHING;
            if (block == wood && plot_at(&plot, at.x, at.y - 1, at.z) == TURF) {
                trn_position foot = {at.x - 80, 0, at.z - 80};
                float n = 0, w = 0;
                assert_true(trn_world_field_at(world, "n", &foot, 1, &n, NULL) &&
                            trn_world_field_at(world, "w", &foot, 1, &w, NULL));
                assert_true(n - w > 0.15f && n - w < 0.5f);
            }
        }
        trunks += expect_feet(plot, true, 1, 1);
        trn_world_destroy(world);
    }
    assert_true(trunks > 50);
}

TEST(a_wader_stands_on_the_bed_of_shallow_water) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS HILLS KINDS "sea: {block: water}\n" LAND("trees: {kinds: wader, density: 6}"),
        (trn_box){-80, -6, -80, 160, 6, 160});
    for (int y = 0; y < 6; y++) {
        struct plot layer = {.volume = 160 * 160, .blocks = plot.blocks + y * 160 * 160};
        assert_int_equal(plot_count(&layer, WOOD) > 0, y >= 3);
    }
    assert_int_equal(plot_count(&plot, NOTHING), 0);
    free(plot.blocks);
}

TEST(falling_water_does_not_cut_a_trunk) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS STREAMS "trees: {post: {crown: arms, wood: wood, height: 10, branches: 0, "
                             "lean: 0, wades: 3}}\n" LAND("trees: {kinds: post, density: 6}"),
        (trn_box){-64, -32, -64, 128, 64, 128});
    assert_true(plot_count(&plot, FALL) > 200 && plot_count(&plot, WOOD) > 5000);
    assert_int_equal(plot_count_on(&plot, WOOD, FALL), 0);
    free(plot.blocks);
}

TEST(a_thick_trunk_reaches_down_a_slope) {
    struct plot plot = plot_of_recipe(
        FLORA_BLOCKS
        "fields: {height: x / 2}\n"
        "trees: {stout: {crown: arms, wood: wood, height: 20, trunk: 0.25, branches: 0}}\n" LAND(
            "trees: {kinds: stout, density: 0.3}"),
        (trn_box){-40, -24, -40, 80, 48, 80});
    assert_true(plot_count(&plot, WOOD) > 1000);
    for (int i = 80 * 80; i < plot.volume; i++) {
        expect(plot.blocks[i] != WOOD || plot.blocks[i - 80 * 80] != NOTHING,
               "wood hangs in the air");
    }
    free(plot.blocks);
}

TEST(any_form_grows_within_its_reach) {
    struct arena scratch = arena_make(&memory_default, 1 << 20);
    struct random random = {9};
    for (int round = 0; round < 300; round++) {
        struct tree_form form = {
            .crown = round % 4, .wood = WOOD, .leaves = round % 7 ? LEAVES : NOTHING};
        const struct {
            float *value;
            float low, high;
        } keys[] = {{&form.trunk, 0, 0.5f}, {&form.lean, 0, 0.6f},  {&form.roots, 0, 0.5f},
                    {&form.width, 0, 3},    {&form.bare, 0, 0.95f}, {&form.rise, -1, 4},
                    {&form.hang, 0, 1},     {&form.strands, 0, 1},  {&form.ragged, 0, 0.6f},
                    {&form.fork, 0, 1},     {&form.clump, 0, 1},    {&form.flat, 0.1f, 3}};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            *keys[i].value =
                mix_float(keys[i].low, keys[i].high, (float)random_below(&random, 4) / 3);
        }
        form.branches = random_below(&random, 9);
        int height = 2 + round % 9;
        struct arena_mark mark = arena_mark(&scratch);
        struct arena arena = arena_make(&memory_default, 1 << 16);
        struct tree_grid grid;
        assert_true(growth_draw(&form, height, (uint64_t)round, &grid, &scratch));
        assert_int_equal(tree_grid_get(&grid, 0, 0, 0), TREE_WOOD);
        const struct shape *shape =
            tree_grid_to_shape(&grid, form.wood, form.leaves, &arena, &scratch);
        assert_in_range(shape->height, 1, height + 1);
        assert_true(shape->radius < (float)growth_reach(&form, height) + 0.5f);
        arena_destroy(&arena);
        arena_rewind(&scratch, mark);
    }
    arena_destroy(&scratch);
}

static void expect_canopy_like_the_trees(const char *recipe) {
    trn_world *world = test_world(recipe, 5);
    struct plot plot = plot_read(world, (trn_box){0, 0, 0, 256, 22, 256});
    int hidden = 0;
    for (int i = 0; i < 256 * 256; i++) {
        bool is_hidden = false;
        for (int y = 0; y < plot.height; y++) {
            is_hidden |= plot.blocks[y * 256 * 256 + i] != NOTHING;
        }
        hidden += is_hidden;
    }
    struct arena *scratch = jobs_enter(world->generator.jobs);
    const struct columns *columns =
        columns_sample(&world->generator, (trn_grid){0, 0, 0, 1, 1, 1, 16}, WATER_ROUGH, scratch);
    struct canopy canopy;
    assert_true(flora_canopy(&world->generator, columns, NULL, &canopy, scratch));
    expect_near(canopy.cover, hidden / 65536.0, 0.1);
    expect_near(canopy.height, 14, 0.01);
    assert_int_equal(canopy.leaves, RED_LEAVES);
    jobs_leave(world->generator.jobs, scratch);
    trn_world_destroy(world);
    free(plot.blocks);
}

TEST(the_distant_canopy_is_about_as_dense_as_the_trees) {
    expect_canopy_like_the_trees(FLORA_BLOCKS FLAT KINDS LAND(
        "trees: {kinds: broad, density: 0.5}, leaves: {leaves: red_leaves}"));
    expect_canopy_like_the_trees(FLORA_BLOCKS FLAT KINDS LAND(
        "trees: {kinds: broad, density: 2, spacing: 0.4}, leaves: {leaves: red_leaves}"));
}

TEST(a_column_read_alone_has_the_forest_that_it_has_among_others) {
    trn_world_options options = every_stage_options(ONLY_SEA);
    trn_world *world = trn_world_create(&options, NULL);
    trn_column *columns = test_columns(world, (trn_grid){-32, 0, -32, .width = 64, .depth = 64});
    int wooded_count = 0;
    for (int i = 0; i < 64 * 64; i += 37) {
        trn_column alone = test_column(world, i % 64 - 32, i / 64 - 32);
        assert_true(alone.tree_cover == columns[i].tree_cover && alone.leaves == columns[i].leaves);
        wooded_count += alone.tree_cover > 0;
    }
    assert_true(wooded_count > 20);
    free(columns);
    trn_world_destroy(world);
}

#define ONE_TREE(tree, stand)                                                                      \
    "terrane: 2\nfields: {height: 0}\nblocks: {turf: {}, wood: {}}\n"                              \
    "trees: {pole: {wood: wood, " tree "}}\n"                                                      \
    "biomes: {land: {ground: turf, trees: {\nkinds: pole,\n" stand "}}}\n"

TEST(a_tree_is_never_shorter_than_its_least_height) {
    for (int height = 14; height <= 128; height += 19) {
        char recipe[400];
        snprintf(recipe, sizeof recipe,
                 ONE_TREE("crown: arms, branches: 0, trunk: 0, height: %d", "density: 1"), height);
        struct plot plot = plot_of_recipe(recipe, (trn_box){0, height - 1, 0, 32, 2, 32});
        int reaching = 0, passing = 0;
        for (int i = 0; i < 1024; i++) {
            reaching += plot.blocks[i] != NOTHING;
            passing += plot.blocks[1024 + i] != NOTHING;
        }
        expect(reaching > 0 && passing == 0, "trees of %d have another height", height);
        free(plot.blocks);
    }
}

TEST(a_stand_that_could_not_be_grown_as_written_is_refused) {
    expect_refused(ONE_TREE("height: 100, width: 2", "density: 1"), 6, 8,
                   "crown of \"pole\" could measure 200");
    expect_refused(ONE_TREE("height: 100, clump: 0.3", "density: 1"), 6, 8, "`clump`");
    expect_refused(ONE_TREE("height: 100, trunk: 0.3", "density: 1"), 6, 8, "`trunk`");
    expect_refused(ONE_TREE("height: 70", "density: 1, size: x"), 6, 8,
                   "clamp this stand's `size`");
    expect_refused(ONE_TREE("height: 9", "size: 3, density: 1"), 7, 7, "at most 2");
    expect_refused(ONE_TREE("height: 9", "density: 7"), 7, 10, "6.25");
    trn_world_destroy(
        test_world(ONE_TREE("height: 100, width: 2", "density: 7, approximate: true"), 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_of_every_form_are_whole_across_chunk_borders),
        cmocka_unit_test(with_a_spacing_of_one_no_two_crowns_touch),
        cmocka_unit_test(a_box_equals_its_odd_pieces_read_backward_with_no_cache),
        cmocka_unit_test(nothing_stands_above_the_top_that_a_stack_reports),
        cmocka_unit_test(density_holds_in_every_quadrant_far_away_and_along_chunk_borders),
        cmocka_unit_test(fields_set_where_trees_grow_and_how_tall),
        cmocka_unit_test(kinds_and_leaves_follow_their_weights),
        cmocka_unit_test(trunks_stand_on_their_soil_never_over_a_cave_or_in_deep_water),
        cmocka_unit_test(trees_stand_on_floating_islands),
        cmocka_unit_test(meadows_round_trees_keep_to_their_band_and_never_touch),
        cmocka_unit_test(a_wader_stands_on_the_bed_of_shallow_water),
        cmocka_unit_test(falling_water_does_not_cut_a_trunk),
        cmocka_unit_test(a_thick_trunk_reaches_down_a_slope),
        cmocka_unit_test(any_form_grows_within_its_reach),
        cmocka_unit_test(the_distant_canopy_is_about_as_dense_as_the_trees),
        cmocka_unit_test(a_column_read_alone_has_the_forest_that_it_has_among_others),
        cmocka_unit_test(a_tree_is_never_shorter_than_its_least_height),
        cmocka_unit_test(a_stand_that_could_not_be_grown_as_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
