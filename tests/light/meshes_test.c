// The light that meshes carry, and the meshes that a stream makes again when light changes.
#include "light/lit_world.h"
#include "world/stream_host.h"

static trn_mesh *mesh_at(trn_world *world, trn_position at) {
    trn_error error;
    trn_mesh *mesh =
        trn_mesh_create(world, &(trn_mesh_options){sizeof(trn_mesh_options), .at = at}, &error);
    expect(mesh, "%s", error.message);
    return mesh;
}

// Reads the arrays as mesh.h describes them.
static trn_light light_by_layout(const trn_mesh *mesh, int x, int y, int z) {
    trn_light light = {0};
    uint32_t sky = y + 1 - mesh->sky_layers.first, block = y + 1 - mesh->block_layers.first;
    if (sky < mesh->sky_layers.count) {
        uint32_t index = (sky * 34 + z + 1) * 34 + x + 1;
        light.sky = mesh->sky_light[index / 2] >> (index % 2 ? 4 : 0) & 15;
    }
    if (block < mesh->block_layers.count) {
        light.color = mesh->block_light[(block * 34 + z + 1) * 34 + x + 1];
    }
    return light;
}

TEST(a_mesh_carries_the_light_of_the_open_blocks_around_its_faces) {
    trn_world *world = create_world((trn_world_options){0});
    build_house(world, (trn_box){-8, -20, -8, 50, 16, 50});
    fill(world, (trn_box){30, -4, -2, 4, 4, 4}, "air");
    put(world, -3, -18, 33, "red_lamp");
    put(world, 9, -20, 20, "blue_moss");
    trn_mesh *mesh = mesh_at(world, (trn_position){0, -1, 0});
    assert_true(mesh->sky_light && mesh->block_light);
    for (int y = 11; y <= 32; y++) {
        for (int i = 0; i < 34 * 34; i++) {
            int x = i % 34 - 1, z = i / 34 - 1;
            trn_light wanted = light_at(world, x, y - 32, z), read = trn_mesh_light(mesh, x, y, z);
            trn_light laid_out = light_by_layout(mesh, x, y, z);
            assert_memory_equal(&read, &wanted, sizeof read);
            assert_true(laid_out.sky == wanted.sky && laid_out.color == wanted.color);
        }
    }
    assert_int_equal(mesh->plants[0].daylight, 0);
    assert_int_equal(trn_mesh_light(mesh, 33, 32, 0).sky, 0);
    trn_mesh_destroy(mesh);
    trn_world_destroy(world);
}

TEST(geometry_shows_a_lamp_in_the_middle_of_a_merged_floor) {
    trn_world *world = create_world((trn_world_options){0});
    build_house(world, (trn_box){-8, 0, -8, 48, 8, 48});
    put(world, 16, 2, 16, "red_lamp");
    trn_mesh *mesh = mesh_at(world, (trn_position){0, -1, 0});
    assert_int_equal(mesh->quad_count, 1);
    trn_geometry *geometry = trn_geometry_create(world, mesh, NULL, NULL);
    const trn_section *floor = &geometry->sections[0];
    int found = 0;
    for (uint32_t i = 0; i < floor->vertex_count; i++) {
        const float *at = &floor->positions[3 * i], *color = &floor->colors[4 * i];
        if (at[0] == 16 && at[2] == 16) {
            expect(color[0] > 5 * color[2], "the floor under the lamp is not red");
            found++;
        } else if (at[0] == 0) {
            expect_near(color[0], color[2], 1e-6);
        }
    }
    assert_true(found > 0);
    trn_geometry_destroy(geometry);
    trn_mesh_destroy(mesh);
    trn_world_destroy(world);
}

static int events_after(struct host *host, trn_position at, const char *name) {
    int before = host->event_count;
    put(host->world, at.x, at.y, at.z, name);
    host_load(host);
    for (int i = 0; i < host->count; i++) {
        host_expect_current(host, host->held[i].mesh->origin);
    }
    return host->event_count - before;
}

TEST(a_stream_remeshes_just_what_an_edit_relights_down_a_whole_shaft) {
    trn_world *world = create_world((trn_world_options){.threads = 2});
    fill(world, (trn_box){16, -300, 16, 1, 299, 1}, "air");
    fill(world, (trn_box){16, -272, 16, 40, 2, 1}, "air");
    struct host *host =
        host_create(world, (trn_stream_options){.range = 32, .horizon = TRN_NO_HORIZON});
    host_go(host, (trn_vector){16, -270, 16});
    int in_shaft = 0;
    for (int i = 0; i < host->count; i++) {
        trn_position origin = host->held[i].mesh->origin;
        in_shaft += origin.x == 0 && origin.z == 0;
    }
    assert_true(in_shaft > 5);
    // The light dies out in the gallery just short of the next chunk's border.
    assert_int_equal(events_after(host, (trn_position){16, -1, 16}, "air"), in_shaft);
    assert_int_equal(
        trn_mesh_light(host_chunk_at(host, (trn_position){0, -272, 0}), 20, 16, 16).sky, 11);
    assert_int_equal(events_after(host, (trn_position){16, -1, 16}, "glass"), 1);
    assert_int_equal(events_after(host, (trn_position){25, -272, 16}, "blue_moss"), 1);
    assert_int_equal(events_after(host, (trn_position){25, -272, 16}, "lamp"), 2);
    assert_int_equal(events_after(host, (trn_position){16, 500, 16}, "stone"), in_shaft + 1);
    host_destroy(host);
}

TEST(a_stream_ends_with_fresh_light_after_edits_that_race_its_workers) {
    trn_world *world = create_world((trn_world_options){.threads = 3});
    struct host *host =
        host_create(world, (trn_stream_options){.range = 40, .horizon = TRN_NO_HORIZON});
    trn_stream_move(host->stream, (trn_vector){0, -5, 0}, (trn_vector){1, 0, 0});
    static const char *const names[] = {"air", "air", "stone", "lamp", "leaves", "blue_moss"};
    struct random random = {7};
    for (int i = 0; i < 300; i++) {
        trn_box box = {random_below(&random, 60) - 30, random_below(&random, 80) - 50,
                       random_below(&random, 60) - 30, 1 + random_below(&random, 9),
                       1 + random_below(&random, 20),  1 + random_below(&random, 9)};
        fill(world, box, names[random_below(&random, 6)]);
        host_poll(host);
    }
    events_after(host, (trn_position){0, 0, 0}, "red_lamp");
    assert_true(host->count > 12);
    host_destroy(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_carries_the_light_of_the_open_blocks_around_its_faces),
        cmocka_unit_test(geometry_shows_a_lamp_in_the_middle_of_a_merged_floor),
        cmocka_unit_test(a_stream_remeshes_just_what_an_edit_relights_down_a_whole_shaft),
        cmocka_unit_test(a_stream_ends_with_fresh_light_after_edits_that_race_its_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
