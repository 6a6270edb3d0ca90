// The recipe as text. An invisible text box takes the keys and the mouse, and the lines are drawn
// under it in colour, with their numbers and the mistake.
#include "editor/panels/panels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { GUTTER = 48, ROOM_TO_TYPE = 1 << 20, SPARE_WIDTH = 600 };

// From a text box's corner to its text.
static const struct point BOX_PADDING = {8, 4};

// Returns whether the buffer now differs from what it was.
static bool follow_document(struct text_panel *panel, const struct session *session) {
    if (panel->edition == session->edition) {
        return false;
    }
    char *shown = string_with_line_ends(document_text(session->document), "\n");
    size_t needed = shown ? strlen(shown) + ROOM_TO_TYPE : 0;
    bool differs = shown && (!panel->buffer || strcmp(shown, panel->buffer) != 0);
    if (needed > panel->capacity + ROOM_TO_TYPE / 2) {
        free(panel->buffer);
        panel->buffer = malloc(needed);
        panel->capacity = panel->buffer ? needed : 0;
        differs = true;
        ui_drop_focus(); // a box that is being typed in cannot grow
    }
    if (differs && panel->buffer) {
        memcpy(panel->buffer, shown, strlen(shown) + 1);
    }
    panel->edition = session->edition;
    free(shown);
    return differs;
}

static int word_length(const char *text) {
    int length = (int)strcspn(text, " \t\n:,()[]{}=+-*/^<>\"'#");
    return length ? length : 1;
}

static uint32_t word_color(const char *word, int length, bool begins_line) {
    if (word[length] == ':') {
        return begins_line ? COLOR_WARM : COLOR_ACCENT;
    }
    if (strspn(word, "0123456789.") >= (size_t)length) {
        return COLOR_GREEN;
    }
    return strchr(":,()[]{}", *word) ? COLOR_DIM : COLOR_TEXT;
}

static void draw_code(struct point at, const char *line, int length) {
    for (int start = 0; start < length;) {
        const char *word = line + start;
        bool is_comment = *word == '#' && (start == 0 || word[-1] == ' ' || word[-1] == '\t');
        int run = is_comment ? length - start : word_length(word);
        // Measured from the start of the line, as the box places its cursor and its selection.
        struct point place = {at.x + text_size(FONT_CODE, line, start).x, at.y};
        draw_text(FONT_CODE, 1, place, is_comment ? 0x7d8796ffU : word_color(word, run, start == 0),
                  word, run);
        start += run;
    }
}

static int bytes_of_characters(const char *line, int length, int characters) {
    int bytes = 0;
    for (; bytes < length && characters > 0; characters--) {
        int32_t character;
        utf8proc_ssize_t used = utf8proc_iterate((const uint8_t *)line + bytes, -1, &character);
        bytes += used > 0 ? (int)used : 1;
    }
    return bytes;
}

static void draw_mistake(const trn_error *mistake, struct point at, const char *line, int length) {
    float height = text_size(FONT_CODE, "m", -1).y;
    int start = bytes_of_characters(line, length, mistake->column - 1);
    int run = start < length ? word_length(line + start) : 0;
    draw_box((struct rect){at.x - GUTTER - BOX_PADDING.x, at.y, 1e5f, height}, COLOR_MISTAKE_BACK,
             0);
    draw_box((struct rect){at.x + text_size(FONT_CODE, line, start).x, at.y + height - 1,
                           fmaxf(text_size(FONT_CODE, line + start, run).x, 8), 2},
             COLOR_MISTAKE, 0);
    draw_text(FONT_SMALL, 1, (struct point){at.x + text_size(FONT_CODE, line, length).x + 24, at.y},
              COLOR_MISTAKE, mistake->message, -1);
}

static void draw_lines(const struct text_panel *panel, const struct session *session,
                       struct point at, struct rect visible) {
    enum { LONGEST_DRAWN = 2000 };
    float height = text_size(FONT_CODE, "m", -1).y;
    const char *line = panel->buffer;
    for (int number = 1; line && at.y < visible.y + visible.height; number++) {
        int length = (int)strcspn(line, "\n");
        if (at.y + height >= visible.y) {
            if (session->mistake.status != TRN_OK && session->mistake.line == number) {
                draw_mistake(&session->mistake, at, line, length);
            }
            char label[16];
            snprintf(label, sizeof label, "%4d", number);
            draw_text(FONT_CODE, 1, (struct point){at.x - GUTTER, at.y}, 0x5f6876ffU, label, -1);
            draw_code(at, line, length < LONGEST_DRAWN ? length : LONGEST_DRAWN);
        }
        line = line[length] ? line + length + 1 : NULL;
        at.y += height;
    }
}

static struct rect cursor_rect(const struct text_panel *panel, struct point origin) {
    int lines = 0, start = 0, end = 0;
    for (; end < panel->cursor && panel->buffer[end]; end++) {
        lines += panel->buffer[end] == '\n';
        start = panel->buffer[end] == '\n' ? end + 1 : start;
    }
    float height = text_size(FONT_CODE, "m", -1).y;
    return (struct rect){
        floorf(origin.x + text_size(FONT_CODE, panel->buffer + start, end - start).x),
        origin.y + (float)lines * height, 1.5f, height};
}

static void apply_typing(struct text_panel *panel, struct session *session) {
    char *text = string_retype(document_text(session->document), panel->buffer);
    trn_error error = {.message = "Out of memory"};
    if (!text || !document_change(session->document, text, &error)) {
        session_notify(session, "%s", error.message);
    }
    free(text);
    panel->typing_time = clock_seconds();
}

static void show_box(struct text_panel *panel, struct session *session, struct rect rect,
                     bool was_replaced) {
    struct rect room = ui_room();
    struct point origin = {room.x + GUTTER + BOX_PADDING.x, room.y + BOX_PADDING.y};
    struct point extent = text_size(FONT_CODE, panel->buffer, -1);
    float line_height = text_size(FONT_CODE, "m", -1).y;
    struct point size = {fmaxf(extent.x + SPARE_WIDTH, room.width - GUTTER),
                         fmaxf(extent.y + 6 * line_height, room.height)};
    ui_move_to((struct point){room.x + GUTTER, room.y});
    ui_push_font(FONT_CODE);
    struct typing typing =
        ui_text_box("##text", panel->buffer, panel->capacity, size,
                    TEXT_LINES | TEXT_INVISIBLE | (was_replaced ? TEXT_REPLACED : 0));
    ui_pop_font();
    if (typing.has_changed && ui_key_pressed(UI_ESCAPE)) {
        // The box has gone back to what it held when it was entered, which nobody means by Escape.
        panel->edition = 0;
        follow_document(panel, session);
    } else if (typing.has_changed) {
        apply_typing(panel, session);
    }
    draw_lines(panel, session, origin, rect);
    bool has_moved = typing.is_active && (typing.cursor != panel->cursor || typing.has_changed);
    panel->is_active = typing.is_active;
    if (typing.is_active) {
        panel->cursor = typing.cursor;
        draw_box(cursor_rect(panel, origin), COLOR_WHITE, 0);
    }
    if (has_moved) {
        struct rect cursor = cursor_rect(panel, origin);
        ui_reveal(
            (struct rect){cursor.x - GUTTER - BOX_PADDING.x, cursor.y, 2 * GUTTER, cursor.height});
    } else if (panel->line_to_reveal) {
        float y = origin.y + (float)panel->line_to_reveal * line_height - rect.height / 3;
        ui_reveal((struct rect){room.x, y, 1, rect.height * 2 / 3});
        panel->line_to_reveal = ui_has_appeared() ? panel->line_to_reveal : 0;
    }
}

void text_show(struct text_panel *panel, struct session *session, struct rect rect) {
    bool was_replaced = follow_document(panel, session);
    ui_begin_panel("Text", rect, COLOR_WELL, (struct point){0, 6}, PANEL_SCROLLS_BOTH_WAYS);
    if (panel->buffer) {
        show_box(panel, session, rect, was_replaced);
    }
    ui_end_panel();
}
