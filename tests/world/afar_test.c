// Edits in distant tiles.
#include "world/stream_host.h"

static const char flat[] = "terrane: 2\nfields: {height: 50}\n" TEST_BLOCKS TEST_BIOME;

static void fill(trn_world *world, trn_box box, const char *block) {
    assert_true(trn_world_fill(world, &box, test_block(world, block), NULL, NULL));
}

static trn_mesh *tile_at(trn_world *world, int level, int64_t x, int64_t z) {
    trn_error error;
    trn_mesh *mesh = trn_mesh_create(
        world, &(trn_mesh_options){sizeof(trn_mesh_options), {x, 0, z}, level}, &error);
    expect(mesh, "%s", error.message);
    return mesh;
}

static int64_t top_of_tile(trn_world *world, int level, int64_t x, int64_t z) {
    trn_mesh *mesh = tile_at(world, level, x, z);
    int64_t top = mesh->bounds.y + mesh->bounds.height;
    trn_mesh_destroy(mesh);
    return top;
}

// Of the vertices that face up, away from the skirts at the tile's edge.
static float lowest_ground(const trn_mesh *mesh) {
    float lowest = INFINITY, side = (float)(32 << mesh->level);
    for (const trn_vertex *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        if (at->normal[1] > 0 && fminf(at->x, at->z) > 0 && fmaxf(at->x, at->z) < side) {
            lowest = fminf(lowest, at->y);
        }
    }
    return lowest;
}

TEST(a_pole_and_a_quarry_show_at_every_level_until_they_are_undone) {
    trn_world *world = test_world(flat, 1);
    const trn_box pole = {-5001, 50, 77, 1, 200, 1}, quarry = {4170, 20, -4220, 40, 30, 40};
    fill(world, pole, "dirt");
    fill(world, quarry, "air");
    for (int level = 1; level <= 12; level++) {
        assert_int_equal(top_of_tile(world, level, pole.x, pole.z), 250);
        trn_mesh *mesh = tile_at(world, level, quarry.x + 20, quarry.z + 20);
        expect_near(lowest_ground(mesh), 20, 0.6);
        trn_mesh_destroy(mesh);
    }
    fill(world, pole, "air");
    assert_in_range(top_of_tile(world, 3, pole.x, pole.z), 50, 51);
    trn_world_destroy(world);
}

TEST(a_bridge_stays_in_the_air_and_a_mine_changes_nothing) {
    trn_world *world = test_world(flat, 1);
    trn_mesh *before = tile_at(world, 3, 0, 0);
    fill(world, (trn_box){40, 10, 40, 50, 35, 50}, "air");
    fill(world, (trn_box){64, 120, 100, 32, 2, 3}, "dirt");
    trn_mesh *after = tile_at(world, 3, 0, 0);
    assert_int_equal(after->vertex_count, before->vertex_count + 6 * 4);
    assert_memory_equal(after->vertices, before->vertices,
                        before->vertex_count * sizeof(trn_vertex));
    for (uint32_t i = before->vertex_count; i < after->vertex_count; i++) {
        assert_true(after->vertices[i].y >= 120);
    }
    trn_mesh_destroy(before);
    trn_mesh_destroy(after);
    trn_world_destroy(world);
}

TEST(a_felled_forest_is_gone) {
    trn_world *world =
        test_world("terrane: 2\nfields: {height: 50}\n"
                   "blocks: {stone: {}, log: {}, leaves: {class: clear}}\n"
                   "trees: {oak: {wood: log, leaves: leaves, height: [8, 10]}}\n"
                   "biomes: {land: {ground: stone, trees: {density: 3, kinds: oak}}}\n",
                   1);
    int64_t tops[4];
    for (int level = 1; level <= 3; level++) {
        tops[level] = top_of_tile(world, level, 0, 0);
        assert_true(tops[level] > 55);
    }
    fill(world, (trn_box){-32, 50, -32, 320, 14, 320}, "air");
    assert_in_range(top_of_tile(world, 1, 0, 0), 50, 51);
    assert_in_range(top_of_tile(world, 2, 0, 0), 50, 51);
    trn_mesh *mesh = tile_at(world, 3, 0, 0);
    double rise = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        rise += fmax(mesh->vertices[i].y - 50, 0) / mesh->vertex_count;
    }
    assert_true(rise < 1.5);
    trn_mesh_destroy(mesh);
    trn_world_destroy(world);
}

static int64_t highest_held(const struct host *host) {
    int64_t top = INT64_MIN;
    for (int i = 0; i < host->count; i++) {
        trn_box bounds = host->held[i].mesh->bounds;
        top = bounds.y + bounds.height > top ? bounds.y + bounds.height : top;
    }
    return top;
}

TEST(a_running_stream_redraws_only_the_tiles_that_show_an_edit) {
    trn_world *world = test_world(flat, 1);
    struct host *host =
        host_create(world, (trn_stream_options){.range = 32, .horizon = 3000, .detail = 0.25f});
    host_go(host, (trn_vector){0, 52, 0});
    uint64_t built = host_measure(host).meshes_built;
    fill(world, (trn_box){2500, 50, 300, 3, 150, 3}, "dirt");
    host_go(host, (trn_vector){0, 52, 0});
    assert_int_equal(highest_held(host), 200);
    assert_in_range(host_measure(host).meshes_built - built, 1, 4);
    fill(world, (trn_box){2500, 100, 300, 3, 100, 3}, "air");
    host_go(host, (trn_vector){0, 52, 0});
    assert_int_equal(highest_held(host), 100);
    host_destroy(host);
}

// A store with one stray block in the surface's chunk of every stack, and one pole.
struct scatter {
    trn_position *chunks;
    size_t count;
    _Atomic int load_count;
};

static bool list_scatter(void *context, const trn_position **chunks, size_t *count,
                         trn_error *error) {
    const struct scatter *scatter = context;
    (void)error;
    *chunks = scatter->chunks;
    *count = scatter->count;
    return true;
}

static bool load_scatter(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)error;
    ((struct scatter *)context)->load_count++;
    for (int i = 0; i < 32 * 32 * 32; i++) {
        bool is_pole = chunk.x == 201 && chunk.z == 177 && i % 1024 == 99;
        blocks[i] = chunk.y * 32 + i / 1024 < 50 || is_pole || i == 18 * 1024;
    }
    return true;
}

TEST(a_stored_pole_is_found_among_scattered_edits_with_few_loads) {
    size_t side = getenv("TERRANE_THOROUGH") ? 1000 : 250;
    struct scatter scatter = {calloc(side * side + 3, sizeof(trn_position))};
    for (; scatter.count < side * side; scatter.count++) {
        scatter.chunks[scatter.count] =
            (trn_position){(int64_t)(scatter.count % side), 1, (int64_t)(scatter.count / side)};
    }
    for (int y = 2; y < 5; y++) {
        scatter.chunks[scatter.count++] = (trn_position){201, y, 177};
    }
    trn_edit_store store = {sizeof store, &scatter, list_scatter, load_scatter};
    trn_world *world = test_world_with(flat, (trn_world_options){.edit_store = &store});
    for (int level = 1; level <= 12; level++) {
        scatter.load_count = 0;
        assert_int_equal(top_of_tile(world, level, 201 * 32, 177 * 32), 160);
        assert_in_range(scatter.load_count, 0, 110);
    }
    trn_world_destroy(world);
    free(scatter.chunks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pole_and_a_quarry_show_at_every_level_until_they_are_undone),
        cmocka_unit_test(a_bridge_stays_in_the_air_and_a_mine_changes_nothing),
        cmocka_unit_test(a_felled_forest_is_gone),
        cmocka_unit_test(a_running_stream_redraws_only_the_tiles_that_show_an_edit),
        cmocka_unit_test(a_stored_pole_is_found_among_scattered_edits_with_few_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
