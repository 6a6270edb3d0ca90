#include "editor/panels/common.h"

#include <stdlib.h>
#include <string.h>

enum { TIP_WIDTH = 340 };

struct rect cut_top(struct rect *rect, float height) {
    struct rect strip = {rect->x, rect->y, rect->width, height};
    rect->y += height + 1;
    rect->height = fmaxf(rect->height - height - 1, 1);
    return strip;
}

struct rect cut_bottom(struct rect *rect, float height) {
    rect->height = fmaxf(rect->height - height - 1, 1);
    return (struct rect){rect->x, rect->y + rect->height + 1, rect->width, height};
}

struct rect cut_left(struct rect *rect, float width) {
    struct rect strip = {rect->x, rect->y, width, rect->height};
    rect->x += width + 1;
    rect->width = fmaxf(rect->width - width - 1, 1);
    return strip;
}

struct rect cut_right(struct rect *rect, float width) {
    rect->width = fmaxf(rect->width - width - 1, 1);
    return (struct rect){rect->x + rect->width + 1, rect->y, width, rect->height};
}

struct point axes_point(const struct axes *axes, double x, double y) {
    double across = (x - axes->low[0]) / (axes->high[0] - axes->low[0]);
    double down = (axes->high[1] - y) / (axes->high[1] - axes->low[1]);
    return (struct point){axes->rect.x + (float)across * axes->rect.width,
                          axes->rect.y + (float)down * axes->rect.height};
}

double axes_value(const struct axes *axes, int axis, struct point point) {
    double share = axis == 0 ? (point.x - axes->rect.x) / axes->rect.width
                             : 1 - (point.y - axes->rect.y) / axes->rect.height;
    return axes->low[axis] + share * (axes->high[axis] - axes->low[axis]);
}

double axes_resolution(const struct axes *axes, int axis) {
    return (axes->high[axis] - axes->low[axis]) / 100;
}

void begin_bar(const char *name, struct rect rect) {
    ui_begin_panel(name, rect, COLOR_PANEL,
                   (struct point){PADDING, floorf((rect.height - CONTROL_HEIGHT) / 2)},
                   PANEL_FIXED);
}

bool begin_dropdown(const char *id, const char *label, float width) {
    struct rect room = ui_room();
    width = width > 0 ? width : text_size(FONT_PLAIN, label, -1).x + 32;
    if (ui_button(id, width, COLOR_CONTROL)) {
        ui_open_menu(id);
    }
    float x = room.x + width - 13, y = room.y + CONTROL_HEIGHT / 2.0f;
    draw_push_clip((struct rect){room.x, room.y, width - 20, CONTROL_HEIGHT});
    draw_text(FONT_PLAIN, 1, (struct point){room.x + 8, room.y + 4}, COLOR_TEXT, label, -1);
    draw_pop_clip();
    draw_triangle((struct point){x - 4, y - 2}, (struct point){x + 4, y - 2},
                  (struct point){x, y + 3}, COLOR_DIM);
    return ui_begin_menu(id, true);
}

void tip(const char *text) {
    if (!text || !ui_is_hovered() || ui_is_in_use()) {
        return;
    }
    char plain[1024];
    size_t length = 0;
    for (; *text && length < sizeof plain - 1; text++) {
        plain[length] = *text;
        length += *text != '`';
    }
    ui_begin_tip();
    ui_paragraph(COLOR_TEXT, TIP_WIDTH, "%.*s", (int)length, plain);
    ui_end_tip();
}

void draw_tag(struct point at, struct point anchor, uint32_t color, const char *text) {
    struct point size = text_size(FONT_SMALL, text, -1);
    struct rect box = {0, 0, ceilf(size.x) + 14, size.y + 8};
    box.x = floorf(at.x - anchor.x * box.width);
    box.y = floorf(at.y - anchor.y * box.height);
    draw_box(box, WITH_ALPHA(COLOR_GAP, 200), 4);
    draw_text(FONT_SMALL, 1, (struct point){box.x + 7, box.y + 4}, color, text, -1);
}

bool edit_number(const char *id, double value, double low, double high, float width,
                 struct numeral *result) {
    double scale = isfinite(high - low) && high > low && high - low < 1e6
                       ? fmin(high - low, fmax(4 * fabs(value), (high - low) / 4))
                       : fmax(4 * fabs(value), 0.4);
    double changed = value;
    if (!ui_number(id, &changed, scale / 400, low, fmin(high, 1e30), width) || !isfinite(changed)) {
        return false;
    }
    // What is typed is kept to its last digit.
    bool is_dragged = ui_is_in_use() && !ui_is_typing();
    *result = numeral_of(changed, is_dragged ? scale / 400 : 0);
    double rounded = strtod(result->text, NULL);
    if (high > low && (rounded < low || rounded > high)) {
        *result = numeral_of(clamp(rounded, low, high), 0);
    }
    return true;
}

uint32_t color_of(trn_color color) {
    return (uint32_t)color.red << 24 | (uint32_t)color.green << 16 | (uint32_t)color.blue << 8 |
           255;
}
