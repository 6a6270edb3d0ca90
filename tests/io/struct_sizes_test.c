// Programs that were built against older or newer headers pass shorter or longer structs.
#include "io/world_file_support.h"

#include <stddef.h>
#include <terrane/export.h>
#include <terrane/map.h>

enum { UNKNOWN = 0xa5, ROOM = 512 };

// Room for any struct, with bytes that the library must neither read nor write beyond its size.
union room {
    size_t size;
    unsigned char bytes[ROOM];
    max_align_t alignment;
};

// A call with one sized struct. False if it was refused.
typedef bool sized_call(trn_world_file *file, void *sized);

static trn_world *world_of(trn_world_file *file) {
    return trn_world_file_world(file);
}

static bool create_world(trn_world_file *file, void *options) {
    (void)file;
    trn_world *world = trn_world_create(options, NULL);
    bool is_created = world;
    trn_world_destroy(world);
    return is_created;
}

static bool open_again(trn_world_file *file, void *options) {
    (void)file;
    trn_world_file *again = trn_world_file_open(PATH, TRN_ACCESS_READ, options, NULL);
    return again && trn_world_file_close(again, NULL);
}

static bool list_nothing(void *context, const trn_position **chunks, size_t *count,
                         trn_error *error) {
    (void)context, (void)error;
    *chunks = NULL;
    *count = 0;
    return true;
}

static bool load_nothing(void *context, trn_position chunk, trn_block *blocks, trn_error *error) {
    (void)context, (void)chunk, (void)error;
    blocks[0] = NOTHING;
    return true;
}

static bool flush_store(trn_world_file *file, void *store) {
    (void)file;
    trn_world_options options = {sizeof options, .recipe = &sandbox_recipe, .edit_store = store};
    trn_world *world = trn_world_create(&options, NULL);
    bool is_created = world;
    if (world) {
        sandbox_set(world, 0, 0, 0, STONE);
        assert_false(trn_world_flush(world, NULL)); // it has no `save`
    }
    trn_world_destroy(world);
    return is_created;
}

static bool receive(void *context, const trn_piece *piece) {
    (void)context, (void)piece;
    return true;
}

static bool generate(trn_world_file *file, void *batch) {
    return trn_world_generate(world_of(file), batch, NULL);
}

static bool read_column(trn_world_file *file, void *column) {
    return trn_world_column(world_of(file), 0, 0, column, NULL);
}

static bool read_edited_column(trn_world_file *file, void *column) {
    return trn_world_edited_columns(world_of(file), &(trn_grid){0, 0, 0, 1, 1, 1, 1}, column, NULL);
}

static bool find_biome(trn_world_file *file, void *search) {
    trn_position found;
    const char *name = trn_world_biome_info(world_of(file), 0)->name;
    return trn_world_nearest_biome(world_of(file), name, search, &found, NULL);
}

static bool find_river(trn_world_file *file, void *place) {
    (void)file;
    trn_world_options options = {sizeof options, .recipe_path = SOURCE_FOLDER
                                                 "/tests/frozen/recipes/drainage.yaml"};
    trn_world *world = trn_world_create(&options, NULL);
    bool is_found = world && trn_world_nearest_river(world, NULL, place, NULL);
    trn_world_destroy(world);
    return is_found;
}

static bool create_mesh(trn_world_file *file, void *options) {
    trn_mesh *mesh = trn_mesh_create(world_of(file), options, NULL);
    bool is_created = mesh;
    trn_mesh_destroy(mesh);
    return is_created;
}

static bool create_geometry(trn_world_file *file, void *options) {
    trn_mesh *mesh = trn_mesh_create(world_of(file), NULL, NULL);
    trn_geometry *geometry = trn_geometry_create(world_of(file), mesh, options, NULL);
    bool is_created = geometry;
    trn_geometry_destroy(geometry);
    trn_mesh_destroy(mesh);
    return is_created;
}

static const trn_ray downward = {sizeof downward, {5.5, 9, 5.5}, {0, -1, 0}, .reach = 20};

static bool cast_ray(trn_world_file *file, void *ray) {
    trn_hit hit = {.size = sizeof hit};
    return trn_world_raycast(world_of(file), ray, &hit, NULL) && hit.is_found;
}

static bool take_hit(trn_world_file *file, void *hit) {
    return trn_world_raycast(world_of(file), &downward, hit, NULL);
}

static bool move_body(trn_world_file *file, void *body) {
    return trn_world_move(world_of(file), body, (trn_vector){0, -20, 0}, NULL) &&
           trn_world_trample(world_of(file), body, NULL) &&
           trn_body_overlaps(body, (trn_position){5, 0, 5});
}

static bool create_stream(trn_world_file *file, void *options) {
    trn_stream *stream = trn_stream_create(world_of(file), options, NULL);
    bool is_created = stream && trn_stream_configure(stream, options, NULL);
    trn_stream_destroy(stream);
    return is_created;
}

static trn_stream *ready_stream(trn_world_file *file) {
    trn_stream_options options = {sizeof options, .range = 32, .horizon = TRN_NO_HORIZON};
    trn_stream *stream = trn_stream_create(world_of(file), &options, NULL);
    trn_stream_move(stream, (trn_vector){0}, (trn_vector){0});
    assert_true(trn_stream_wait(stream));
    return stream;
}

static bool poll_event(trn_world_file *file, void *event) {
    trn_stream *stream = ready_stream(file);
    bool is_polled = trn_stream_poll(stream, event) && trn_stream_check(stream, NULL);
    trn_stream_destroy(stream);
    return is_polled;
}

static bool measure_stream(trn_world_file *file, void *statistics) {
    trn_stream *stream = ready_stream(file);
    trn_stream_measure(stream, statistics);
    trn_stream_destroy(stream);
    return true;
}

static bool draw_map(trn_world_file *file, void *options) {
    trn_color pixels[4];
    return trn_map_draw(world_of(file), options, pixels, NULL);
}

static const trn_export_options small_export = {
    sizeof small_export, {0, 0, 0, 2, 2, 2}, TRN_FORMAT_NPY, .path = "box.npy"};

static bool export_box(trn_world_file *file, void *options) {
    return trn_export(world_of(file), options, NULL, NULL);
}

static bool take_export_result(trn_world_file *file, void *result) {
    return trn_export(world_of(file), &small_export, result, NULL);
}

static bool set_player(trn_world_file *file, void *player) {
    trn_world_file_set_player(file, &(trn_player){.size = sizeof(trn_player)});
    trn_world_file_set_player(file, player);
    trn_player kept = {.size = sizeof kept};
    return trn_world_file_player(file, &kept) && kept.feet.x == 7 && kept.yaw == 0;
}

static bool get_player(trn_world_file *file, void *player) {
    trn_world_file_set_player(file, &(trn_player){sizeof(trn_player), {7, 8, 9}, 10, 11, true});
    return trn_world_file_player(file, player);
}

static bool describe_file(trn_world_file *file, void *info) {
    return trn_world_file_describe(file, info, NULL);
}

struct sized_case {
    const char *name;
    sized_call *call;
    const void *value; // zero from `shorter` on
    size_t whole, shorter;
};

// The shorter struct ends before `member`.
#define CASE(call, type, member, ...)                                                              \
    { #call, call, &(type){0, __VA_ARGS__ }, sizeof(type), offsetof(type, member) }

static void call_with_size(trn_world_file *file, const struct sized_case *test, size_t size) {
    union room room;
    size_t known = size < test->whole ? size : test->whole;
    memset(room.bytes, UNKNOWN, ROOM);
    memcpy(room.bytes, test->value, known);
    room.size = size;
    expect(test->call(file, &room), "%s fails with a size of %zu", test->name, size);
    expect(room.size == size, "%s changes the size", test->name);
    for (size_t i = known; i < ROOM; i++) {
        expect(room.bytes[i] == UNKNOWN, "%s writes byte %zu with a size of %zu", test->name, i,
               size);
    }
}

TEST(members_beyond_either_side_s_size_are_neither_read_nor_written) {
    const struct sized_case cases[] = {
        CASE(create_world, trn_world_options, files, .recipe = &sandbox_recipe),
        CASE(open_again, trn_world_options, preset, .seed = 1),
        CASE(flush_store, trn_edit_store, save, .list = list_nothing, .load = load_nothing),
        CASE(generate, trn_batch, progress, .box = {0, 0, 0, 2, 2, 2}, .receive = receive),
        CASE(read_column, trn_column, slope, .y = 0),
        CASE(read_edited_column, trn_column, slope, .y = 0),
        CASE(find_biome, trn_search, radius, .x = 3),
        CASE(find_river, trn_river_place, reach, .reach = 0),
        CASE(create_mesh, trn_mesh_options, level, .at = {1, 1, 1}),
        CASE(create_geometry, trn_geometry_options, use_textures, TRN_CONVENTION_UNITY),
        CASE(cast_ray, trn_ray, classes, downward.origin, downward.direction, downward.reach),
        CASE(take_hit, trn_hit, normal, .block = 0),
        CASE(move_body, trn_body, eye_height, {5.5, 9, 5.5}, .width = 0.5, .height = 2),
        CASE(create_stream, trn_stream_options, detail, .range = 32),
        CASE(poll_event, trn_event, has_more, .key = 0),
        CASE(measure_stream, trn_stream_statistics, queued_chunks, .range = 0),
        CASE(draw_map, trn_map_options, blocks_per_pixel, .width = 2, .height = 2),
        CASE(export_box, trn_export_options, overwrite, small_export.box, .path = "box.npy"),
        CASE(take_export_result, trn_export_result, tile_count, .tile_count = 0),
        CASE(set_player, trn_player, yaw, .feet = {7, 8, 9}),
        CASE(get_player, trn_player, yaw, .yaw = 0),
        CASE(describe_file, trn_world_file_info, chunk_bytes, .chunk_count = 0),
    };
    create_file(PATH);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    sandbox_set(world_of(file), 0, 0, 0, STONE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        call_with_size(file, &cases[i], cases[i].shorter);
        call_with_size(file, &cases[i], cases[i].whole + 24);
    }
    close_file(file);
}

TEST(an_array_of_shorter_columns_is_filled_at_its_own_stride) {
    struct short_column {
        size_t size;
        int32_t y;
        float height;
    } columns[4] = {{.size = sizeof *columns}, [3] = {.y = 99}};
    trn_world *world = sandbox_create();
    sandbox_set(world, 1, 0, 0, STONE);
    trn_grid grid = {.width = 3, .depth = 1};
    assert_true(trn_world_edited_columns(world, &grid, (trn_column *)columns, NULL));
    const int32_t expected[] = {0, 1, 0, 99};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(columns[i].y, expected[i]);
    }
    trn_world_destroy(world);
}

TEST(a_size_that_was_not_set_is_reported) {
    sized_call *const calls[] = {
        create_world,  open_again,  flush_store, generate,   read_column,     find_biome,
        find_river,    create_mesh, cast_ray,    take_hit,   create_geometry, move_body,
        create_stream, poll_event,  draw_map,    export_box, describe_file,   take_export_result};
    create_file(PATH);
    trn_world_file *file = open_file(TRN_ACCESS_WRITE);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        union room room = {.bytes = {0}};
        expect(!calls[i](file, &room), "call %zu accepts a size of 0", i);
    }
    close_file(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(
            members_beyond_either_side_s_size_are_neither_read_nor_written, enter_folder,
            leave_folder),
        cmocka_unit_test(an_array_of_shorter_columns_is_filled_at_its_own_stride),
        cmocka_unit_test_setup_teardown(a_size_that_was_not_set_is_reported, enter_folder,
                                        leave_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
