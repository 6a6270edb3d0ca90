// The section `images`: PNG files that fields read as heights or masks.
#include "recipe/image.h"
#include "recipe/sections.h"

#include <math.h>
#include <string.h>

enum { PAINTING_LIMIT = 64, SIDE_LIMIT = 8193 };

enum channel { GREY, RED, GREEN, BLUE, ALPHA };

static uint32_t channel_of(struct image_pixel pixel, enum channel channel) {
    // Rec. 709 weights that sum to 65,536, so that a grey pixel keeps its exact value.
    uint32_t grey = (13933u * pixel.red + 46871u * pixel.green + 4732u * pixel.blue + 32768) >> 16;
    return (uint32_t[]){grey, pixel.red, pixel.green, pixel.blue, pixel.alpha}[channel];
}

struct canvas {
    struct image_file image;
    enum channel channel;
    struct painting *painting;
    uint16_t *values, *cover; // no cover until a pixel is seen through
};

static size_t pixel_count(const struct canvas *canvas) {
    return (size_t)canvas->image.width * (size_t)canvas->image.height;
}

static bool add_cover(struct canvas *canvas) {
    canvas->cover = ENTRY_NEW(canvas->image.entry, uint16_t, pixel_count(canvas));
    if (canvas->cover) {
        memset(canvas->cover, 0xff, pixel_count(canvas) * sizeof *canvas->cover);
    }
    return canvas->cover;
}

static void take_run(void *context, struct image_run run) {
    struct canvas *canvas = context;
    size_t at = (size_t)run.y * (size_t)canvas->image.width + (size_t)run.x;
    for (int i = 0; i < run.count; i++, at += (size_t)run.step) {
        uint32_t value = channel_of(run.pixels[i], canvas->channel);
        uint16_t alpha = run.pixels[i].alpha;
        if (alpha != UINT16_MAX && canvas->channel != ALPHA) {
            if (!canvas->cover && !add_cover(canvas)) {
                return;
            }
            canvas->cover[at] = alpha;
            value = (value * alpha + UINT16_MAX / 2) / UINT16_MAX;
        }
        canvas->values[at] = (uint16_t)value;
    }
}

static void read_placing(struct entry entry, struct painting *painting) {
    struct entry center = entry_key(entry, "center");
    if (entry_exists(center) && (!entry_is_list(center) || center.node->child_count != 2)) {
        entry_fail(center, "center needs two numbers, [x, z]");
    }
    double limit = (double)TRN_HORIZONTAL_LIMIT;
    painting->center_x = (int64_t)floor(entry_double(entry_item(center, 0), 0, -limit, limit));
    painting->center_z = (int64_t)floor(entry_double(entry_item(center, 1), 0, -limit, limit));
    painting->scale = entry_number(entry_key(entry, "scale"), 1, 1.0f / 64, 1024);
    painting->fade = entry_number(entry_key(entry, "fade"), 0, 0, 1e7f);
}

static struct canvas read_keys(struct entry entry) {
    static const char *const channels[] = {"gray", "red", "green", "blue", "alpha", NULL};
    struct canvas canvas = {.painting = ENTRY_NEW(entry, struct painting, 1)};
    if (canvas.painting) {
        read_placing(entry, canvas.painting);
    }
    canvas.channel = (enum channel)entry_choice(entry_key(entry, "channel"), GREY, channels);
    canvas.image = image_open(entry_required(entry, "file"), SIDE_LIMIT, TOTAL_IMAGE_PIXELS);
    return canvas;
}

static void paint(struct entry entry, struct canvas *canvas) {
    canvas->values = ARENA_TAKE(entry.reader->arena, uint16_t, pixel_count(canvas));
    if (!entry_note(entry, canvas->values || error_out_of_memory(entry.reader->error))) {
        return;
    }
    image_decode(canvas->image, take_run, canvas);
    int width = canvas->image.width, height = canvas->image.height;
    canvas->painting->values = (struct raster){width, height, canvas->values};
    canvas->painting->cover = (struct raster){width, height, canvas->cover};
    if (entry_ok(entry)) {
        entry_note(entry, field_define_image(entry.reader->recipe->graph, entry_name(entry),
                                             entry.node->key->source.place, canvas->painting,
                                             entry.reader->error));
    }
}

// Every header is read first, so that too many pixels are refused before any is decoded.
void paintings_read(struct entry section) {
    struct canvas canvases[PAINTING_LIMIT];
    int count = entry_members(section, PAINTING_LIMIT);
    for (int i = 0; i < count; i++) {
        canvases[i] = read_keys(entry_member(section, i));
    }
    for (int i = 0; i < count && entry_ok(section); i++) {
        paint(entry_member(section, i), &canvases[i]);
    }
}
