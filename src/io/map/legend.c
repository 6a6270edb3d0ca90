// Keys and the bar of distance. They lie over the map, which keeps the size that was asked for.
#include "base/text.h"
#include "io/map/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In dots, each of which is one pixel, or two on a large map.
enum { MARGIN = 6, PADDING = 5, LINE = 14, SWATCH = 10, RAMP_LENGTH = 168, LIST_ROW_LIMIT = 16 };
enum { CAPITAL_TOP = 2, CAPITAL_HEIGHT = 9 }; // within a line of text
enum { SMALLEST_WIDTH = 320, SMALLEST_HEIGHT = 160, LARGE_SIDE = 1400 };

static const trn_color CARD = {252, 250, 244, 228}, TEXT = {36, 38, 44, 255};

// A card in a bottom corner. Drawing on it is in dots, from inside its padding.
struct card {
    const trn_picture *picture;
    int x, y, scale;
};

static int scale_of(const struct map *map) {
    return min_int(map->options.width, map->options.height) >= LARGE_SIDE ? 2 : 1;
}

static bool has_room(const struct map *map) {
    return map->options.width >= SMALLEST_WIDTH && map->options.height >= SMALLEST_HEIGHT;
}

static void card_fill(const struct card *card, int x, int y, int width, int height,
                      trn_color color) {
    picture_fill(card->picture, card->x + x * card->scale, card->y + y * card->scale,
                 width * card->scale, height * card->scale, color);
}

// `y` is the top of the capital letters.
static void card_text(const struct card *card, int x, int y, const char *text) {
    trn_picture_text(card->picture, card->x + x * card->scale,
                     card->y + (y - CAPITAL_TOP) * card->scale, LINE * card->scale, TEXT, text);
}

static int text_width(const char *text) {
    return trn_picture_text(NULL, 0, 0, LINE, TEXT, text);
}

static struct card card_place(const struct map *map, const trn_picture *picture, int width,
                              int height, bool on_right) {
    int scale = scale_of(map);
    struct card card = {picture,
                        on_right ? picture->width - (MARGIN + PADDING + width) * scale
                                 : (MARGIN + PADDING) * scale,
                        picture->height - (MARGIN + PADDING + height) * scale, scale};
    card_fill(&card, -PADDING, -PADDING, width + 2 * PADDING, height + 2 * PADDING, CARD);
    return card;
}

static int compare_entries(const void *first, const void *second) {
    const struct key_entry *a = first, *b = second;
    return a->tally != b->tally ? (a->tally < b->tally ? 1 : -1) : strcmp(a->name, b->name);
}

void legend_draw_list(const struct map *map, const trn_picture *picture, struct key_entry *entries,
                      size_t count, int limit) {
    qsort(entries, count, sizeof *entries, compare_entries);
    int present = 0, column_width = 0;
    while ((size_t)present < count && entries[present].tally > 0) {
        present++;
    }
    int shown = min_int(present, limit);
    for (int i = 0; i < shown; i++) {
        column_width = max_int(column_width, text_width(entries[i].name));
    }
    column_width = max_int(column_width, text_width("+999") - SWATCH - PADDING);
    column_width += SWATCH + 2 * PADDING;
    int scale = scale_of(map);
    int room = min_int(picture->height, map->options.height / 2) / scale - 2 * (MARGIN + PADDING);
    int most_rows = min_int(room / LINE, LIST_ROW_LIMIT);
    shown = min_int(shown, most_rows * (picture->width * 6 / 10 / scale / column_width));
    if (!has_room(map) || shown <= 0) {
        return;
    }
    int columns = (shown + most_rows - 1) / most_rows, rows = (shown + columns - 1) / columns;
    struct card card = card_place(map, picture, columns * column_width - PADDING,
                                  (rows - 1) * LINE + SWATCH, false);
    for (int i = 0; i < shown; i++) {
        int x = i / rows * column_width, y = i % rows * LINE;
        if (i == shown - 1 && shown < present) {
            char more[16];
            snprintf(more, sizeof more, "+%d", present - i);
            card_text(&card, x, y + 1, more);
            break;
        }
        trn_color color = entries[i].color;
        color.alpha = 255;
        card_fill(&card, x, y, SWATCH, SWATCH, TEXT);
        card_fill(&card, x + 1, y + 1, SWATCH - 2, SWATCH - 2, color);
        card_text(&card, x + SWATCH + PADDING, y + 1, entries[i].name);
    }
}

// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
static double round_down(double value) {
    double unit = pow(10, floor(log10(value)));
    return unit * (value >= 5 * unit ? 5 : value >= 2 * unit ? 2 : 1);
}

void legend_draw_ramp(const struct map *map, const trn_picture *picture, const char *title,
                      trn_color (*color_of)(const struct map *map, float value)) {
    if (!has_room(map)) {
        return;
    }
    int length = max_int(RAMP_LENGTH, text_width(title));
    struct card card = card_place(map, picture, length, 2 * LINE + CAPITAL_HEIGHT, false);
    card_text(&card, 0, 0, title);
    for (int i = 0; i < length; i++) {
        float value = mix_float(map->low, map->high, (float)i / (float)(length - 1));
        card_fill(&card, i, LINE - 1, 1, SWATCH, color_of(map, value));
    }
    for (int i = 0; i <= 2; i++) {
        float value = i == 1 ? (map->low + map->high) / 2 : i ? map->high : map->low;
        char label[32];
        snprintf(label, sizeof label, "%.5g", (double)value);
        card_fill(&card, (length - 1) * i / 2, LINE - 1 + SWATCH, 1, 2, TEXT);
        card_text(&card, (length - text_width(label)) * i / 2, 2 * LINE, label);
    }
}

void legend_draw_distance(const struct map *map, const trn_picture *picture) {
    if (!has_room(map)) {
        return;
    }
    double blocks_per_unit = map->options.blocks_per_pixel * scale_of(map);
    double blocks = round_down(blocks_per_unit * min_int(picture->width / 6, 140));
    int length = (int)lround(blocks / blocks_per_unit);
    char label[48];
    snprintf(label, sizeof label, "%s %s",
             text_from_number(blocks >= 1000 ? blocks / 1000 : blocks).text,
             blocks >= 1000 ? "km" : "m");
    struct card card =
        card_place(map, picture, length + PADDING + text_width(label), CAPITAL_HEIGHT, true);
    card_fill(&card, 0, CAPITAL_HEIGHT - 1, length, 1, TEXT);
    card_fill(&card, 0, 2, 1, CAPITAL_HEIGHT - 2, TEXT);
    card_fill(&card, length - 1, 2, 1, CAPITAL_HEIGHT - 2, TEXT);
    card_text(&card, length + PADDING, 0, label);
}
