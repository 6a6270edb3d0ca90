// What several panels draw or work out in the same way.
#ifndef TERRANE_EDITOR_COMMON_H
#define TERRANE_EDITOR_COMMON_H

#include "editor/screen/theme.h"
#include "editor/screen/widgets.h"
#include "editor/session.h"

#include <math.h>

static inline double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static inline float distance_between(struct point a, struct point b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

static inline bool rect_holds(struct rect rect, struct point point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

static inline struct rect rect_inset(struct rect rect, float by) {
    return (struct rect){rect.x + by, rect.y + by, rect.width - 2 * by, rect.height - 2 * by};
}

static inline struct point rect_middle(struct rect rect) {
    return (struct point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

// Each takes a strip off one side of a rectangle, with a hairline gap, and returns the strip.
struct rect cut_top(struct rect *rect, float height);
struct rect cut_bottom(struct rect *rect, float height);
struct rect cut_left(struct rect *rect, float width);
struct rect cut_right(struct rect *rect, float width);

// A plot's values: `low` is at its bottom left corner.
struct axes {
    struct rect rect;
    double low[2], high[2];
};

struct point axes_point(const struct axes *axes, double x, double y);
double axes_value(const struct axes *axes, int axis, struct point point);
// How finely a drag along an axis can place a value.
double axes_resolution(const struct axes *axes, int axis);

// A strip with one row of controls.
void begin_bar(const char *name, struct rect rect);
// A button that opens the menu `id` below itself. End the menu if this returns true.
bool begin_dropdown(const char *id, const char *label, float width);
// Explains the widget just made, while the mouse is over it. Markdown's backticks are dropped.
void tip(const char *text);
// A small label on a dark ground. `anchor` says which of its points, in fractions, lies at `at`.
void draw_tag(struct point at, struct point anchor, uint32_t color, const char *text);

// Dragged in steps that suit its size. True, with the new number, when it has changed.
bool edit_number(const char *id, double value, double low, double high, float width,
                 struct numeral *result);

uint32_t color_of(trn_color color);

#endif
