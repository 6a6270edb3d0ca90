// Meshing and streaming while memory runs out.
#include "allocation/subjects.h"
#include "support/job_queue.h"
#include "world/stream_host.h"

static void note_mesh(struct trial *trial, const trn_mesh *mesh) {
    NOTE(trial, mesh->bounds);
    NOTE(trial, mesh->foliage_colors);
    trial_note(trial, mesh->quads, mesh->quad_count * sizeof *mesh->quads);
    trial_note(trial, mesh->plants, mesh->plant_count * sizeof *mesh->plants);
    trial_note(trial, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    trial_note(trial, mesh->indices, mesh->index_count * sizeof *mesh->indices);
}

static void note_geometry(struct trial *trial, const trn_world *world, const trn_mesh *mesh) {
    trn_geometry_options options = {.size = sizeof options, .use_textures = true};
    trn_geometry *geometry;
    SURVIVE(trial, geometry = trn_geometry_create(world, mesh, &options, &trial->error));
    for (uint32_t i = 0; i < geometry->section_count; i++) {
        const trn_section *section = &geometry->sections[i];
        trial_note(trial, section->colors, sizeof(float[4]) * section->vertex_count);
    }
    NOTE(trial, geometry->plant_count);
    trn_geometry_destroy(geometry);
}

// A chunk with a pit in it, and a tile of each kind.
static void mesh_each_level(struct trial *trial) {
    trn_world *world = subject_create(trial);
    trn_position ground = {8, test_column(world, 8, 8).y - 1, 8};
    assert_true(trn_world_fill(world, &(trn_box){4, ground.y - 9, 4, 3, 20, 3}, 0, NULL, NULL));
    for (int level = 0; level <= 3; level++) {
        trn_mesh_options options = {.size = sizeof options, .at = ground, .level = level};
        trn_mesh *mesh;
        SURVIVE(trial, mesh = trn_mesh_create(world, &options, &trial->error));
        note_mesh(trial, mesh);
        note_geometry(trial, world, mesh);
        trn_mesh_destroy(mesh);
    }
    trn_world_destroy(world);
}

struct streaming {
    struct host host;
    struct job_queue queue;
    trn_stream_options options;
};

// Runs one task and takes in its result. A failure has the stream try again.
static bool advance(struct streaming *streaming, trn_error *error) {
    struct host *host = &streaming->host;
    job_queue_run_one(&streaming->queue);
    trn_event event = {.size = sizeof event};
    while (trn_stream_poll(host->stream, &event)) {
        bool was_watching = failures_pause();
        host_apply(host, &event);
        failures_resume(was_watching);
    }
    if (trn_stream_check(host->stream, error)) {
        return true;
    }
    assert_true(trn_stream_configure(host->stream, &streaming->options, NULL));
    return false;
}

static void load(struct trial *trial, struct streaming *streaming, trn_vector viewer) {
    trn_stream_move(streaming->host.stream, viewer, (trn_vector){0});
    int round = 0;
    do {
        SURVIVE(trial, advance(streaming, &trial->error));
        expect(++round < 10000, "the stream never finishes");
    } while (!host_measure(&streaming->host).is_loaded);

    // Meshes come in no fixed order.
    for (int i = 0; i < streaming->host.count; i++) {
        struct trial one = {0};
        note_mesh(&one, streaming->host.held[i].mesh);
        trial->digest += one.digest;
    }
}

static void stream(struct trial *trial) {
    struct streaming *streaming = calloc(1, sizeof *streaming);
    expect(streaming, "out of memory");
    job_queue_init(&streaming->queue);
    trn_world_options options = subject_options(trial);
    options.threads = 2;
    options.job_system = &streaming->queue.system;
    struct host *host = &streaming->host;
    host->world = trn_world_create(&options, NULL);
    streaming->options =
        (trn_stream_options){sizeof streaming->options, .range = 1, .horizon = 40, .detail = 0.25f};
    SURVIVE(trial,
            host->stream = trn_stream_create(host->world, &streaming->options, &trial->error));
    trn_vector viewer = {16, test_column(host->world, 16, 16).y, 16};
    load(trial, streaming, viewer);
    trn_box shaft = {14, (int64_t)viewer.y - 80, 14, 2, 90, 2};
    SURVIVE(trial, trn_world_fill(host->world, &shaft, 0, NULL, &trial->error));
    load(trial, streaming, viewer);
    viewer.x += 64;
    load(trial, streaming, viewer);

    host_forget(host);
    trn_stream_destroy(host->stream);
    job_queue_run_all(&streaming->queue);
    trn_world_destroy(host->world);
    free(streaming);
}

TEST(meshes_and_geometry_are_the_same_after_any_failure) {
    struct subject subject = plain_subject();
    fail_each_request(mesh_each_level, &subject);
    subject = rich_subject(ONLY_SEA);
    fail_each_caller(mesh_each_level, &subject);
}

TEST(a_stream_reports_a_failure_and_then_makes_it_good) {
    struct subject subject = plain_subject();
    (getenv("TERRANE_THOROUGH") ? fail_each_request : fail_each_caller)(stream, &subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_and_geometry_are_the_same_after_any_failure),
        cmocka_unit_test(a_stream_reports_a_failure_and_then_makes_it_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
