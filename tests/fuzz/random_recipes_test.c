// Any valid recipe gives a world, and the same one however it is asked for.
//
// To try other seeds: fuzz_random_recipes_test FIRST COUNT. A COUNT of 1 prints the recipe.
#include "support/worlds.h"

#include "base/sanitizer.h"
#include "base/scalar.h"
#include "base/simd.h"
#include "fuzz/recipe_writer.h"

enum { WIDTH = 36, HEIGHT = 44, DEPTH = 12, PIECE_WIDTH = 18, PIECE_HEIGHT = 11, GRID_SIDE = 6 };

static uint64_t first_seed = 1, seed_count = SANITIZER_GAP ? 16 : 40;

// Across chunks' borders, with the ground in it unless it lies in the caves below.
static trn_box pick_box(trn_world *world, struct random *random) {
    const int64_t edge = TRN_HORIZONTAL_LIMIT;
    const int64_t corners[] = {-17, -17, -17, -17, 700, -1000000000007, -edge, edge - WIDTH};
    trn_box box = {.width = WIDTH, .height = HEIGHT, .depth = DEPTH};
    box.x = corners[random_below(random, COUNT_OF(corners))];
    box.z = box.x == -17 ? -5 : corners[random_below(random, COUNT_OF(corners))];
    int y =
        test_column(world, box.x, box.z).y - (random_below(random, 4) ? HEIGHT / 2 : 2 * HEIGHT);
    box.y = clamp_int(y, -TRN_VERTICAL_LIMIT, TRN_VERTICAL_LIMIT - HEIGHT);
    return box;
}

// With threads, and with an instruction set that is not the best one.
static trn_world *create_otherwise(const char *recipe, uint64_t seed) {
    enum simd_set best, set = (enum simd_set)(seed % SIMD_AVX512);
    assert_true(simd_choose(&best, NULL));
    set = set != best && simd_is_available(set) ? set : SIMD_GENERIC;
    setenv("TERRANE_SIMD", simd_name(set), 1);
    trn_world *world = test_world_with(recipe, (trn_world_options){.seed = seed, .threads = 3});
    unsetenv("TERRANE_SIMD");
    return world;
}

static void expect_same_piece(trn_world *other, trn_box box, const trn_block *whole, int left,
                              int bottom) {
    trn_block *piece = test_read(
        other, (trn_box){box.x + left, box.y + bottom, box.z, PIECE_WIDTH, PIECE_HEIGHT, DEPTH});
    for (int i = 0; i < PIECE_WIDTH * PIECE_HEIGHT * DEPTH; i++) {
        int x = left + i % PIECE_WIDTH, z = i / PIECE_WIDTH % DEPTH;
        int y = bottom + i / PIECE_WIDTH / DEPTH;
        trn_block block = whole[(y * DEPTH + z) * WIDTH + x];
        expect(trn_world_block_info(other, block) && piece[i] == block,
               "the block at %lld,%lld,%lld is %d or %d", (long long)(box.x + x),
               (long long)(box.y + y), (long long)(box.z + z), block, piece[i]);
    }
    free(piece);
}

static void expect_same_columns(trn_world *world, trn_world *other, trn_grid grid) {
    trn_column *ours = test_columns(world, grid), *theirs = test_columns(other, grid);
    for (int i = 0; i < grid.width * grid.depth; i++) {
        trn_column a = ours[i], b = theirs[i];
        expect(isfinite(a.height + a.slope + a.tree_cover + a.water_depth + a.flow_x + a.flow_z +
                        a.discharge) &&
                   abs(a.y) <= TRN_VERTICAL_LIMIT,
               "column %d at a step of %d is out of range", i, grid.step);
        expect(a.height == b.height && a.slope == b.slope && a.biome == b.biome &&
                   a.ground == b.ground && a.tree_cover == b.tree_cover &&
                   a.water_depth == b.water_depth && a.discharge == b.discharge,
               "column %d at a step of %d differs", i, grid.step);
    }
    free(ours);
    free(theirs);
}

// Level 0 is a chunk. A distant tile estimates the forest and the overhangs with code of its own.
static void expect_same_mesh(trn_world *world, trn_world *other, trn_position at, int level) {
    trn_mesh_options options = {.size = sizeof options, .at = at, .level = level};
    trn_error error;
    trn_mesh *a = trn_mesh_create(world, &options, &error);
    trn_mesh *b = a ? trn_mesh_create(other, &options, &error) : NULL;
    expect(b, "%s", error.message);
    assert_int_equal(a->quad_count, b->quad_count);
    expect(!a->quad_count || memcmp(a->quads, b->quads, a->quad_count * sizeof *a->quads) == 0,
           "the chunk's quads differ");
    assert_int_equal(a->vertex_count, b->vertex_count);
    for (uint32_t i = 0; i < a->vertex_count; i++) {
        expect(a->vertices[i].y == b->vertices[i].y, "vertex %u of the tile differs", i);
    }
    trn_mesh_destroy(a);
    trn_mesh_destroy(b);
}

static void expect_same_spawn(trn_world *world, trn_world *other) {
    trn_position a, b;
    assert_true(trn_world_spawn(world, &a, NULL) && trn_world_spawn(other, &b, NULL));
    assert_memory_equal(&a, &b, sizeof a);
    expect(a.y >= -TRN_VERTICAL_LIMIT && a.y < TRN_VERTICAL_LIMIT,
           "the spawn is outside the world");
}

static void expect_pure(trn_world *world, const char *recipe, uint64_t seed) {
    trn_box box = pick_box(world, &(struct random){seed});
    trn_block *whole = test_read(world, box);
    trn_world *other = create_otherwise(recipe, seed);
    for (int bottom = HEIGHT - PIECE_HEIGHT; bottom >= 0; bottom -= PIECE_HEIGHT) {
        for (int left = WIDTH - PIECE_WIDTH; left >= 0; left -= PIECE_WIDTH) {
            expect_same_piece(other, box, whole, left, bottom);
        }
    }
    expect_same_columns(world, other, (trn_grid){box.x, 0, box.z, GRID_SIDE, 1, GRID_SIDE, 1});
    expect_same_columns(world, other, (trn_grid){box.x, 0, box.z, GRID_SIDE, 1, GRID_SIDE, 7});
    // These reach further and cost more, so a recipe gets at most one of them.
    if (seed % 4 == 0) {
        trn_position middle = {box.x, box.y + HEIGHT / 2, box.z};
        expect_same_mesh(world, other, middle, (int)(seed / 4 % 5));
    } else if (seed % 8 == 2) {
        expect_same_spawn(world, other);
    }
    trn_world_destroy(other);
    free(whole);
}

TEST(a_random_recipe_is_the_same_in_any_order_and_with_any_threads_or_instruction_set) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        char *recipe = random_recipe(seed);
        fprintf(stderr, "seed %llu\n%s", (unsigned long long)seed, seed_count == 1 ? recipe : "");
        trn_error error;
        trn_world *world = test_try_world(
            recipe, (trn_world_options){.seed = seed, .threads = TRN_NO_THREADS}, &error);
        expect(world, "%s", error.message);
        expect_pure(world, recipe, seed);
        trn_world_destroy(world);
        free(recipe);
    }
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        seed_count = strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_random_recipe_is_the_same_in_any_order_and_with_any_threads_or_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
