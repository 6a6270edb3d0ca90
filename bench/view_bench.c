// Frames of `earth` at each quality, from above the spawn, on whatever draws on this machine.
#include "report.h"

#include "view/renderer.h"

#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 720, RANGE = 256, HORIZON = 16384, FRAME_LIMIT = 360 };

#define SECONDS_FOR_EACH_QUALITY 2.0

static void report_figure(const struct window *window, enum quality quality, const char *figure,
                          const char *unit, double value) {
    char work[256];
    snprintf(work, sizeof work, "%s, %s quality at %d x %d on %s", figure, quality_names[quality],
             WIDTH, HEIGHT, window_renderer_name(window));
    report((struct row){.work = work, .unit = unit, .value = value});
}

// The camera turns and the sun moves, so that shadows are redrawn as they are in play.
static void measure(struct window *window, struct renderer *renderer, enum quality quality,
                    struct scene scene) {
    trn_error error;
    require(renderer_set_quality(renderer, quality, &error), &error);
    // The first frame compiles shaders, and is not counted.
    require(renderer_draw(renderer, &scene, window_viewport(window), &error), &error);
    window_present(window);

    double start = wall_seconds(), quads = 0, draw_calls = 0;
    int frames = 0;
    while (frames < 2 ||
           (frames < FRAME_LIMIT && wall_seconds() - start < SECONDS_FOR_EACH_QUALITY)) {
        scene.camera.yaw += 1;
        scene.hour += 0.003;
        require(renderer_draw(renderer, &scene, window_viewport(window), &error), &error);
        window_present(window);
        quads += (double)renderer_statistics(renderer).quads;
        draw_calls += (double)renderer_statistics(renderer).draw_calls;
        frames++;
    }
    report_figure(window, quality, "frame time", "ms", 1000 * (wall_seconds() - start) / frames);
    report_figure(window, quality, "quads drawn", "a frame", quads / frames);
    report_figure(window, quality, "draw calls", "a frame", draw_calls / frames);
}

int main(void) {
    trn_error error;
    struct window *window = window_open(
        &(struct window_options){.width = WIDTH, .height = HEIGHT, .offscreen = true}, &error);
    require(window, &error);
    trn_world *world = trn_world_create(
        &(trn_world_options){sizeof(trn_world_options), .seed = 1, .preset = "earth"}, &error);
    trn_position spawn = {0};
    require(world && trn_world_spawn(world, &spawn, &error), &error);
    struct renderer *renderer = renderer_create(world, QUALITY_LOW, &error);
    require(renderer, &error);
    trn_stream *stream = trn_stream_create(
        world, &(trn_stream_options){sizeof(trn_stream_options), RANGE, .horizon = HORIZON},
        &error);
    require(stream, &error);

    trn_vector eye = {(double)spawn.x, (double)spawn.y + 36, (double)spawn.z};
    trn_stream_move(stream, eye, (trn_vector){0});
    while (trn_stream_wait(stream)) {
        require(renderer_receive(renderer, stream, UPLOAD_BYTES_PER_FRAME, &error), &error);
    }
    struct scene scene = {{eye, 0, -10, DEFAULT_FIELD_OF_VIEW}, DEFAULT_HOUR, .reach = HORIZON};
    for (int quality = 0; quality < QUALITY_COUNT; quality++) {
        measure(window, renderer, (enum quality)quality, scene);
    }
    trn_stream_destroy(stream);
    renderer_destroy(renderer);
    trn_world_destroy(world);
    window_close(window);
    return 0;
}
