// The section `images`: PNG files that fields read as heights or masks.
#include "recipe/image.h"
#include "recipe/sections.h"

#include <math.h>

enum { PAINTING_LIMIT = 64, SIDE_LIMIT = 8193, TOTAL_PIXEL_LIMIT = 1 << 28 };

enum channel { GREY, RED, GREEN, BLUE, ALPHA };

static uint32_t channel_of(struct image_pixel pixel, enum channel channel) {
    // Rec. 709 weights that sum to 65,536, so that a grey pixel keeps its exact value.
    uint32_t grey = (13933u * pixel.red + 46871u * pixel.green + 4732u * pixel.blue + 32768) >> 16;
    return (uint32_t[]){grey, pixel.red, pixel.green, pixel.blue, pixel.alpha}[channel];
}

static void take_pixels(struct entry entry, const struct image *image, enum channel channel,
                        struct painting *painting) {
    size_t count = (size_t)image->width * (size_t)image->height;
    bool has_holes = false;
    for (size_t i = 0; i < count && channel != ALPHA; i++) {
        has_holes |= image->pixels[i].alpha != UINT16_MAX;
    }
    uint16_t *values = ENTRY_NEW(entry, uint16_t, count);
    uint16_t *cover = has_holes ? ENTRY_NEW(entry, uint16_t, count) : NULL;
    for (size_t i = 0; i < count && entry_ok(entry); i++) {
        uint32_t value = channel_of(image->pixels[i], channel);
        if (cover) {
            cover[i] = image->pixels[i].alpha;
            value = (value * cover[i] + UINT16_MAX / 2) / UINT16_MAX;
        }
        values[i] = (uint16_t)value;
    }
    painting->values = (struct raster){image->width, image->height, values};
    painting->cover = (struct raster){image->width, image->height, cover};
}

static void read_placing(struct entry entry, struct painting *painting) {
    struct entry center = entry_key(entry, "center");
    if (entry_exists(center) && entry_list(center, 1000) != 2) {
        entry_fail(center, "center needs two numbers, [x, z]");
    }
    double limit = (double)TRN_HORIZONTAL_LIMIT;
    painting->center_x = (int64_t)floor(entry_double(entry_item(center, 0), 0, -limit, limit));
    painting->center_z = (int64_t)floor(entry_double(entry_item(center, 1), 0, -limit, limit));
    painting->scale = entry_number(entry_key(entry, "scale"), 1, 1.0f / 64, 1024);
    painting->fade = entry_number(entry_key(entry, "fade"), 0, 0, 1e7f);
}

// Returns how many pixels it has.
static size_t read_painting(struct entry entry) {
    static const char *const channels[] = {"grey", "red", "green", "blue", "alpha", NULL};
    struct painting *painting = ENTRY_NEW(entry, struct painting, 1);
    if (!painting) {
        return 0;
    }
    read_placing(entry, painting);
    enum channel channel = (enum channel)entry_choice(entry_key(entry, "channel"), GREY, channels);

    // The decoded picture is four times the size of what is kept.
    struct arena decoded = arena_make(entry.reader->arena->allocator, 0);
    struct image image = image_read_into(&decoded, entry_required(entry, "file"), SIDE_LIMIT);
    if (image.pixels) {
        take_pixels(entry, &image, channel, painting);
    }
    arena_destroy(&decoded);
    if (entry_ok(entry)) {
        entry_note(entry, field_define_image(entry.reader->recipe->graph, entry_name(entry),
                                             entry.node->key->source.place, painting,
                                             entry.reader->error));
    }
    return (size_t)image.width * (size_t)image.height;
}

void paintings_read(struct entry section) {
    size_t pixel_count = 0;
    for (int i = 0, count = entry_members(section, PAINTING_LIMIT); i < count; i++) {
        pixel_count += read_painting(entry_member(section, i));
        if (pixel_count > TOTAL_PIXEL_LIMIT) {
            entry_fail_at_key(entry_member(section, i),
                              "the images have more than the limit of %d pixels together",
                              TOTAL_PIXEL_LIMIT);
        }
    }
}
