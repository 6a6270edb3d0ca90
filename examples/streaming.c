// A game's loop without the game: walks east, and counts what it would upload and discard.
#include <stdio.h>
#include <stdlib.h>
#include <terrane/terrane.h>

struct renderer {
    long uploads, discards, triangles;
};

// A real one would keep the arrays under `key`, in place of any that it has there.
static bool upload(struct renderer *renderer, const trn_world *world, const trn_event *event,
                   trn_error *error) {
    trn_geometry_options options = {.size = sizeof options, .convention = TRN_CONVENTION_GLTF};
    trn_geometry *geometry = trn_geometry_create(world, event->mesh, &options, error);
    if (!geometry) {
        return false;
    }
    for (uint32_t i = 0; i < geometry->section_count; i++) {
        renderer->triangles += geometry->sections[i].index_count / 3;
    }
    renderer->uploads++;
    trn_geometry_destroy(geometry);
    return true;
}

// Neither the move nor the poll waits for the workers.
static bool run_frame(struct renderer *renderer, trn_world *world, trn_stream *stream,
                      trn_vector player, trn_error *error) {
    trn_stream_move(stream, player, (trn_vector){.x = 1});
    trn_event event = {.size = sizeof event};
    while (trn_stream_poll(stream, &event)) {
        if (!event.mesh) {
            renderer->discards++;
        } else if (!upload(renderer, world, &event, error)) {
            return false;
        }
    }
    return trn_stream_check(stream, error);
}

int main(void) {
    trn_error error;
    trn_world *world = trn_world_create(
        &(trn_world_options){.size = sizeof(trn_world_options), .preset = "classic", .seed = 7},
        &error);
    trn_stream_options options = {.size = sizeof options, .range = 64, .horizon = 512};
    trn_stream *stream = world ? trn_stream_create(world, &options, &error) : NULL;

    struct renderer renderer = {0};
    trn_position spawn;
    bool running = stream && trn_world_spawn(world, &spawn, &error);
    for (int walked = 0; running && walked <= 256; walked += 64) {
        trn_vector player = {(double)(spawn.x + walked), (double)spawn.y, (double)spawn.z};
        // With no frames to draw, this program waits for work where a game would not.
        do {
            running = run_frame(&renderer, world, stream, player, &error);
        } while (running && trn_stream_wait(stream));
    }
    trn_stream_destroy(stream);
    trn_world_destroy(world);
    if (!running) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%ld meshes of %ld triangles came, and %ld went\n", renderer.uploads, renderer.triangles,
           renderer.discards);
    return EXIT_SUCCESS;
}
