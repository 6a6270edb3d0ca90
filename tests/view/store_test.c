// The renderer's bookkeeping: pooled memory, meshes by key, and culling.
#include "base/hash.h"
#include "view/frame.h"
#include "view/support.h"

static const char recipe[] = "terrane: 1\nblocks: {stone: {}}\nfields: {height: 0}\n"
                             "biomes: {land: {ground: stone}}\n";

TEST(pieces_of_a_pool_keep_their_contents_as_others_come_and_go_and_it_grows) {
    enum { PIECES = 60, LONGEST = 20000 };
    static uint32_t items[LONGEST];
    struct pool pool = {.item_bytes = sizeof(uint32_t), .has_owners = true};
    trn_span pieces[PIECES] = {0};
    struct random random = {1};
    for (int round = 0; round < 400; round++) {
        uint32_t index = (uint32_t)random_below(&random, PIECES);
        uint32_t count = (uint32_t)random_below(&random, LONGEST);
        pool_give_back(&pool, pieces[index]);
        assert_true(pool_take(&pool, count, (struct owner){0}, &pieces[index], NULL));
        for (uint32_t i = 0; i < count; i++) {
            items[i] = index * LONGEST + i;
        }
        pool_write(&pool, pieces[index].first, count, items);
    }
    // About four million items were asked for in all, so room must have been used again.
    assert_in_range(pool.page_count * PAGE_ITEMS, 1, 2 * PIECES * LONGEST);

    glBindBuffer(GL_COPY_READ_BUFFER, pool.items);
    for (uint32_t index = 0; index < PIECES; index++) {
        glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)(pieces[index].first * sizeof *items),
                           (GLsizeiptr)(pieces[index].count * sizeof *items), items);
        for (uint32_t i = 0; i < pieces[index].count; i++) {
            expect(items[i] == index * LONGEST + i, "piece %u was overwritten", index);
        }
        pool_give_back(&pool, pieces[index]);
    }
    assert_int_equal(pool.gap_count, 1);
    assert_int_equal(pool.gaps[0].count, pool.page_count);
    pool_destroy(&pool);
}

// Such a piece begins in the old buffer's last pages, just after they were copied.
TEST(a_piece_that_makes_the_pool_grow_owns_all_of_its_pages) {
    enum { PIECES = 40, PAGES = 900 };
    struct pool pool = {.item_bytes = sizeof(trn_vertex), .has_owners = true};
    for (uint32_t i = 0; i < PIECES; i++) {
        trn_span piece;
        assert_true(pool_take(&pool, PAGES * PAGE_ITEMS, (struct owner){.x = i + 1}, &piece, NULL));
    }
    static struct owner owners[PIECES * PAGES];
    glFinish();
    glBindBuffer(GL_COPY_READ_BUFFER, pool.owners);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof owners, owners);
    for (uint32_t page = 0; page < PIECES * PAGES; page++) {
        assert_int_equal(owners[page].x, page / PAGES + 1);
    }
    pool_destroy(&pool);
}

TEST(a_pool_fills_up_to_what_shaders_can_read_and_then_says_so) {
    struct pool pool = {.item_bytes = sizeof(trn_quad), .page_limit = 10};
    trn_span piece;
    trn_error error;
    for (int i = 0; i < 5; i++) {
        assert_true(pool_take(&pool, 2 * PAGE_ITEMS, (struct owner){0}, &piece, NULL));
    }
    assert_false(pool_take(&pool, 1, (struct owner){0}, &piece, &error));
    expect_text(error.message, "640 quads");
    pool_destroy(&pool);
}

// `sight` is the same from every face.
static void add_chunk(struct store *store, uint64_t key, trn_position chunk, uint8_t sight) {
    trn_position origin = {32 * chunk.x, 32 * chunk.y, 32 * chunk.z};
    trn_mesh mesh = {.origin = origin,
                     .bounds = {origin.x, origin.y, origin.z, 32, 32, 32},
                     .quads = &(trn_quad){0},
                     .quad_count = 1};
    memset(mesh.sight, sight, sizeof mesh.sight);
    assert_true(store_add(store, key, &mesh, NULL));
}

TEST(the_store_holds_the_last_mesh_of_each_key_that_was_not_discarded) {
    enum { KEYS = 900 };
    trn_world *world = test_world(recipe, 1);
    struct store store;
    assert_true(store_create(&store, NULL));
    int latest[KEYS] = {0};
    struct random random = {2};
    for (int round = 1; round < 6000; round++) {
        int key = random_below(&random, KEYS);
        latest[key] = random_below(&random, 3) ? round : 0;
        if (latest[key]) {
            add_chunk(&store, (uint64_t)key + 1, (trn_position){round, 0, 0}, 0);
        } else {
            store_remove(&store, (uint64_t)key + 1);
        }
    }
    for (size_t i = 0; i < store.count; i++) {
        assert_int_equal(store.meshes[i].origin.x, 32 * latest[store.meshes[i].key - 1]);
        latest[store.meshes[i].key - 1] = 0;
    }
    assert_memory_equal(latest, (int[KEYS]){0}, sizeof latest);
    store_clear(&store);
    assert_int_equal(store_bytes(&store), 0);
    store_destroy(&store);
    trn_world_destroy(world);
}

// Looks east from the middle of chunk (-1, -1, -1). Returns the faces to draw of a key's mesh.
static unsigned faces_seen(const trn_world *world, const struct store *store, uint64_t key) {
    struct scene scene = {.camera = {{-16, -16, -16}, 90, 0, 60}};
    struct frame frame;
    frame_describe(&frame, &scene, world, WIDTH, HEIGHT);
    struct selection selection = {0};
    assert_true(select_for_camera(&selection, store, scene.camera.position, frame.camera_matrix));
    unsigned faces = 0;
    for (size_t i = 0; i < selection.count; i++) {
        faces |= selection.meshes[i].mesh->key == key ? selection.meshes[i].faces : 0;
    }
    selection_destroy(&selection);
    return faces;
}

TEST(chunks_behind_the_camera_or_behind_rock_and_faces_turned_away_are_culled) {
    enum { AHEAD = 1, BEHIND, ABOVE, WALL, OPEN = 63 };
    trn_world *world = test_world(recipe, 1);
    struct store store;
    assert_true(store_create(&store, NULL));
    add_chunk(&store, AHEAD, (trn_position){5, -1, -1}, OPEN);
    add_chunk(&store, BEHIND, (trn_position){-5, -1, -1}, OPEN);
    add_chunk(&store, ABOVE, (trn_position){1, 6, -1}, OPEN);
    assert_int_equal(faces_seen(world, &store, AHEAD), OPEN & ~(1 << TRN_FACE_POSITIVE_X));
    assert_int_equal(faces_seen(world, &store, BEHIND), 0);
    assert_int_equal(faces_seen(world, &store, ABOVE), 0);

    add_chunk(&store, WALL, (trn_position){2, -1, -1}, 0);
    assert_int_not_equal(faces_seen(world, &store, WALL), 0);
    assert_int_equal(faces_seen(world, &store, AHEAD), 0);
    add_chunk(&store, WALL, (trn_position){2, -1, -1},
              1 << TRN_FACE_POSITIVE_X | 1 << TRN_FACE_NEGATIVE_X);
    assert_int_not_equal(faces_seen(world, &store, AHEAD), 0);
    store_destroy(&store);
    trn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_a_pool_keep_their_contents_as_others_come_and_go_and_it_grows),
        cmocka_unit_test(a_piece_that_makes_the_pool_grow_owns_all_of_its_pages),
        cmocka_unit_test(a_pool_fills_up_to_what_shaders_can_read_and_then_says_so),
        cmocka_unit_test(the_store_holds_the_last_mesh_of_each_key_that_was_not_discarded),
        cmocka_unit_test(chunks_behind_the_camera_or_behind_rock_and_faces_turned_away_are_culled),
    };
    struct window *window = window_for_tests();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    window_close(window);
    return failures;
}
