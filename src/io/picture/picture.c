// Rectangles and text on a picture in memory. The text is in DejaVu Sans Mono, which the build
// embeds and stb_truetype draws.
#include "io/picture/picture.h"
#include "base/scalar.h"

#include <utf8proc.h>

// stb_truetype does not check all of its allocations, so each glyph gets a fixed room on the stack
// that holds the most intricate one at the greatest height, as the tests show.
enum { HEIGHT_LIMIT = 128, GLYPH_ROOM_BYTES = 64 << 10 };

struct glyph_room {
    _Alignas(16) unsigned char bytes[GLYPH_ROOM_BYTES];
    size_t used;
};

static void *take_room(struct glyph_room *room, size_t bytes) {
    size_t start = (room->used + 15) / 16 * 16;
    if (start + bytes > GLYPH_ROOM_BYTES) {
        return NULL;
    }
    room->used = start + bytes;
    return room->bytes + start;
}

#define STBTT_malloc(bytes, room) take_room(room, bytes)
#define STBTT_free(memory, room) ((void)(memory), (void)(room))
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

extern const trn_file embedded_legend_font[];

static uint8_t blend(uint8_t under, uint8_t over, int alpha) {
    return (uint8_t)((under * (255 - alpha) + over * alpha + 127) / 255);
}

void picture_fill(const trn_picture *picture, int x, int y, int width, int height,
                  trn_color color) {
    int right = min_int(x + width, picture->width);
    int bottom = min_int(y + height, picture->height);
    for (int row = max_int(y, 0); row < bottom; row++) {
        for (int column = max_int(x, 0); column < right; column++) {
            trn_color *pixel = &picture->pixels[(size_t)row * picture->width + column];
            pixel->red = blend(pixel->red, color.red, color.alpha);
            pixel->green = blend(pixel->green, color.green, color.alpha);
            pixel->blue = blend(pixel->blue, color.blue, color.alpha);
            pixel->alpha = blend(pixel->alpha, 255, color.alpha);
        }
    }
}

static void draw_character(const trn_picture *picture, int x, int y, int height, trn_color color,
                           int32_t character) {
    struct glyph_room room;
    room.used = 0;
    stbtt_fontinfo font = {.userdata = &room};
    stbtt_InitFont(&font, embedded_legend_font[0].bytes, 0);
    int advance, width, rows, left, top;
    stbtt_GetCodepointHMetrics(&font, ' ', &advance, NULL);
    float scale = (float)(height - height % 2) / (float)(2 * advance);
    const unsigned char *coverage =
        stbtt_GetCodepointBitmap(&font, scale, scale, character, &width, &rows, &left, &top);
    int baseline = y + (height * 4 + 1) / 5;
    for (int i = 0; coverage && i < width * rows; i++) {
        // Thin strokes that straddle two pixels would look faint if blended by coverage alone.
        int strength = coverage[i] + coverage[i] * (255 - coverage[i]) / 400;
        trn_color ink = color;
        ink.alpha = (uint8_t)(color.alpha * strength / 255);
        picture_fill(picture, x + left + i % width, baseline + top + i / width, 1, 1, ink);
    }
}

int32_t trn_picture_text(const trn_picture *picture, int32_t x, int32_t y, int32_t height,
                         trn_color color, const char *text) {
    height = min_int(max_int(height, 0), HEIGHT_LIMIT);
    int32_t width = 0;
    while (*text && width < INT32_MAX - HEIGHT_LIMIT) {
        int32_t character; // -1 for a stray byte, which is drawn as the font's empty box
        text += max_int((int)utf8proc_iterate((const uint8_t *)text, -1, &character), 1);
        // An accent of its own has no width, and goes over the letter before it.
        int advance = utf8proc_category(character) == UTF8PROC_CATEGORY_MN ? 0 : height / 2;
        width += advance;
        int64_t left = (int64_t)x + width - height / 2;
        if (picture && left > -height && left < picture->width && y > -2 * height &&
            y < picture->height) {
            draw_character(picture, (int)left, y, height, color, max_int(character, 0));
        }
    }
    return width;
}
