// terrane planet: a small pixel-art planet, or a sheet of frames in which it turns.
#include "cli/planets/planet.h"
#include "cli/frame/command.h"

#include <math.h>
#include <stdlib.h>
#include <terrane/output.h>

enum { PIXEL_LIMIT = 1 << 26, FRAMES_IN_A_ROW = 8 };

static const struct command_option options[] = {
    OPTION_SEED,
    {"temperature", "CELSIUS", VALUE_NUMBERS,
     "its mean: ice below -20, deserts above 40, no seas above 100, and lava above 250",
     .fallback = "15", .least = -273, .most = 5000},
    {"distance", "AU", VALUE_NUMBERS, "from a sun like ours, in place of a temperature; 1 gives 15",
     .least = 0.005, .most = 1000},
    {"size", "PIXELS", VALUE_INTEGERS, "across the planet and its air", .fallback = "96",
     .least = 8, .most = PLANET_SIZE_LIMIT},
    {"population", "BILLIONS", VALUE_NUMBERS, "lights its night side", .fallback = "2", .least = 0,
     .most = 1000},
    {"frames", "N", VALUE_INTEGERS, "a sheet of this many, eight to a row, over one turn",
     .fallback = "1", .least = 1, .most = 1024},
    {"zoom", "N", VALUE_INTEGERS, "draw each pixel this many times as wide", .fallback = "1",
     .least = 1, .most = 32},
    OPTION_PNG_OUTPUT,
    {0},
};

struct frames {
    int size, count, columns, rows, zoom;
    const struct planet *planet;
    trn_world *world;
    trn_color *pixels;
};

// The rows of all the frames are counted in turn.
static bool draw_row(void *context, uint64_t index, trn_error *error) {
    const struct frames *frames = context;
    int size = frames->size, frame = (int)index / size, y = (int)index % size;
    size_t row = (size_t)(frame / frames->columns) * size + y;
    trn_color *pixels = frames->pixels + (row * frames->columns + frame % frames->columns) * size;
    float turn = (float)frame / (float)frames->count;
    return planet_draw_row(frames->planet, frames->world, size, turn, y, pixels, error);
}

// Enlarges the picture in place, from its last pixel back, so that none is overwritten unread.
static void enlarge(trn_picture *picture, int zoom) {
    size_t width = (size_t)picture->width, zoomed_width = width * zoom;
    picture->width *= zoom;
    picture->height *= zoom;
    for (size_t i = zoomed_width * picture->height; i-- > 0;) {
        picture->pixels[i] =
            picture->pixels[i / zoomed_width / zoom * width + i % zoomed_width / zoom];
    }
}

static int write_planet(struct call *call, const struct planet *planet, struct frames frames,
                        const char *path) {
    trn_picture picture = {frames.columns * frames.size, frames.rows * frames.size};
    int64_t pixel_count = (int64_t)picture.width * picture.height * frames.zoom * frames.zoom;
    if (pixel_count > PIXEL_LIMIT) {
        return call_fail_with(call, "the picture is limited to %d pixels", PIXEL_LIMIT);
    }
    picture.pixels = calloc((size_t)pixel_count, sizeof(trn_color));
    trn_error error = {TRN_OUT_OF_MEMORY, .message = "out of memory"};
    frames.planet = planet;
    frames.pixels = picture.pixels;
    frames.world = picture.pixels ? planet_create_world(planet, &error) : NULL;
    uint64_t rows = (uint64_t)frames.count * frames.size;
    bool saved = frames.world && call_in_parallel(call, "Drawing", rows, draw_row, &frames, &error);
    trn_world_destroy(frames.world);
    if (saved) {
        enlarge(&picture, frames.zoom);
        saved = trn_picture_save(path, &picture, NULL, &error);
    }
    free(picture.pixels);
    if (!saved || !call_wants_json(call)) {
        return saved ? EXIT_DONE : call_fail(call, &error);
    }
    return call_print_json(call, json_pack("{so so so si si si}", "file", json_from_text(path),
                                           "seed", json_from_seed(planet->seed), "temperature",
                                           json_from_float(planet->temperature), "frames",
                                           frames.count, "columns", frames.columns, "frame_size",
                                           frames.size * frames.zoom));
}

static int run(struct call *call) {
    const char *path = call_png_path(call);
    if (!path) {
        return EXIT_USAGE;
    }
    struct planet planet = {
        .seed = call_value(call, "seed")->seed,
        .temperature = (float)call_value(call, "temperature")->numbers[0],
        .population = (float)call_value(call, "population")->numbers[0],
    };
    if (call_value(call, "distance")->given) {
        if (call_value(call, "temperature")->given) {
            return call_misuse(call, "give --temperature or --distance, not both");
        }
        // A body radiates as the fourth power of its temperature what it gets as the inverse
        // square.
        planet.temperature =
            (float)(288.15 / sqrt(call_value(call, "distance")->numbers[0]) - 273.15);
    }
    struct frames frames = {.size = (int)call_value(call, "size")->integers[0],
                            .count = (int)call_value(call, "frames")->integers[0],
                            .zoom = (int)call_value(call, "zoom")->integers[0]};
    frames.columns = frames.count < FRAMES_IN_A_ROW ? frames.count : FRAMES_IN_A_ROW;
    frames.rows = (frames.count + frames.columns - 1) / frames.columns;
    return write_planet(call, &planet, frames, path);
}

const struct command planet_commands[] = {
    {
        .name = "planet",
        .summary = "draw a pixel-art planet on a clear background",
        .example = "--seed 7 --distance 1.1 --frames 16 -o planet.png",
        .options = options,
        .run = run,
    },
    {0},
};
