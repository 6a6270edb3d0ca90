// Pictures of plants, drawn with strokes and dabs. Positions are in pixels, with y up from the
// ground, and directions are in turns clockwise from straight up.
#include "base/scalar.h"
#include "mesh/texture/patterns.h"

#define MIDDLE (PATTERN_SIZE / 2.0f)

struct pen {
    float x, y, direction;
};

// A stroke tapers and brightens from its start to its end.
struct stroke {
    enum mark_ink ink;
    float length, bend; // `bend` is the change of direction over the whole length
    float start_radius, end_radius;
    float start_shade, end_shade;
};

static float draw(struct pattern_canvas *canvas, float low, float high) {
    return random_between(&canvas->random, low, high);
}

static void put(struct pattern_canvas *canvas, int x, int y, struct mark mark) {
    if (x >= 0 && x < PATTERN_SIZE && y >= 0 && y < PATTERN_SIZE) {
        canvas->marks[PATTERN_SIZE - 1 - y][x] = mark;
    }
}

// A disc that is a little brighter on its left. It covers at least one pixel.
static void dab(struct pattern_canvas *canvas, float x, float y, float radius, struct mark mark) {
    put(canvas, floor_to_int(x), floor_to_int(y), mark);
    for (int row = floor_to_int(y - radius); row <= floor_to_int(y + radius); row++) {
        for (int column = floor_to_int(x - radius); column <= floor_to_int(x + radius); column++) {
            float across = (float)column + 0.5f - x, up = (float)row + 0.5f - y;
            if (across * across + up * up <= radius * radius) {
                float shade = mark.shade - 0.08f * across / radius;
                put(canvas, column, row, (struct mark){mark.ink, shade});
            }
        }
    }
}

// Returns the pen as it is at the stroke's end.
static struct pen trace(struct pattern_canvas *canvas, struct pen pen, struct stroke stroke) {
    int steps = max_int(1, round_to_int(stroke.length));
    for (int step = 0; step < steps; step++) {
        float share = (float)step / (float)steps;
        dab(canvas, pen.x, pen.y, mix_float(stroke.start_radius, stroke.end_radius, share),
            (struct mark){stroke.ink, mix_float(stroke.start_shade, stroke.end_shade, share)});
        pen.x += sin_turns(pen.direction);
        pen.y += cos_turns(pen.direction);
        pen.direction += stroke.bend / (float)steps;
    }
    return pen;
}

static struct pen turned(struct pen pen, float turns) {
    pen.direction += turns;
    return pen;
}

// From -1 to 1, for each of `count` things in a row.
static float spread(int index, int count) {
    return 2 * ((float)index + 0.5f) / (float)count - 1;
}

static void blades(struct pattern_canvas *canvas) {
    enum { COUNT = 15 };
    for (int i = 0; i < COUNT; i++) {
        float side = spread(i * 4 % COUNT, COUNT);
        float length = draw(canvas, 11, 27) * (1 - 0.35f * fabsf(side));
        float bend = 0.05f * side + draw(canvas, -0.07f, 0.07f);
        float shade = draw(canvas, 0.92f, 1.08f);
        trace(canvas, (struct pen){MIDDLE + 12 * side, 0, 0.02f * side},
              (struct stroke){INK_MAIN, length, bend, 0.85f, 0.3f, 0.82f * shade, 1.15f * shade});
    }
}

static void fronds(struct pattern_canvas *canvas) {
    enum { COUNT = 5, JOINTS = 8 };
    for (int i = 0; i < COUNT; i++) {
        float side = spread(i * 2 % COUNT, COUNT);
        float shade = draw(canvas, 0.85f, 1.05f);
        struct pen pen = {MIDDLE + side, 0, 0.07f * side};
        for (int joint = 0; joint < JOINTS; joint++) {
            float length = 3.4f - 0.8f * fabsf(side);
            pen = trace(canvas, pen,
                        (struct stroke){INK_MAIN, length, 0.022f * side, 0.4f, 0.4f, 0.75f, 0.75f});
            struct stroke leaflet = {INK_MAIN,    5 - 0.5f * (float)joint, 0, 0.6f, 0.3f, shade,
                                     shade + 0.2f};
            trace(canvas, turned(pen, 0.2f), leaflet);
            trace(canvas, turned(pen, -0.2f), leaflet);
        }
    }
}

// A stem in the accent with two leaves. Returns its tip.
static struct pen leafy_stem(struct pattern_canvas *canvas, float side, float length) {
    struct pen pen = {MIDDLE + 9 * side, 0, 0.02f * side};
    trace(canvas, turned(pen, 0.06f), (struct stroke){INK_ACCENT, 8, 0.1f, 0.9f, 0.4f, 0.8f, 1.1f});
    trace(canvas, turned(pen, -0.06f), (struct stroke){INK_ACCENT, 7, -0.1f, 0.9f, 0.4f, 0.8f, 1});
    float bend = draw(canvas, -0.04f, 0.04f);
    return trace(canvas, pen, (struct stroke){INK_ACCENT, length, bend, 0.4f, 0.4f, 0.8f, 1});
}

static void blossoms(struct pattern_canvas *canvas) {
    static const float heights[] = {15, 23, 11, 19};
    for (int i = 0; i < 4; i++) {
        struct pen tip = leafy_stem(canvas, 1.2f * spread(i, 4), heights[i]);
        for (int petal = 0; petal < 5; petal++) {
            float turns = (float)petal / 5;
            dab(canvas, tip.x + 1.9f * sin_turns(turns), tip.y + 1.7f * cos_turns(turns), 1.3f,
                (struct mark){INK_MAIN, 0.95f + 0.1f * cos_turns(turns)});
        }
        dab(canvas, tip.x, tip.y, 0.7f, (struct mark){INK_MAIN, 0.6f});
    }
}

static void spires(struct pattern_canvas *canvas) {
    static const float heights[] = {11, 17, 13};
    for (int i = 0; i < 3; i++) {
        struct pen tip = leafy_stem(canvas, 1.2f * spread(i, 3), heights[i]);
        for (int row = 0; row < 12; row++) {
            float radius = 2.1f - 0.14f * (float)row;
            float shade = draw(canvas, 0.8f, 1.15f);
            dab(canvas, tip.x + (row % 2 ? 0.5f : -0.5f), tip.y + (float)row, radius,
                (struct mark){INK_MAIN, shade});
        }
    }
}

// A mound of leaves, with berries in the accent.
static void bush(struct pattern_canvas *canvas) {
    for (int i = 0; i < 100; i++) {
        float turns = draw(canvas, -0.26f, 0.26f);
        float reach = sqrtf(draw(canvas, 0, 1));
        float y = 2 + 21 * reach * cos_turns(turns);
        float shade = 0.82f + 0.016f * y + draw(canvas, -0.1f, 0.1f);
        bool berry = i >= 91;
        dab(canvas, MIDDLE + 13.5f * reach * sin_turns(turns), y, berry ? 1.1f : 1.6f,
            (struct mark){berry ? INK_ACCENT : INK_MAIN, shade});
    }
}

// A trunk that forks three times.
static void forks(struct pattern_canvas *canvas, float radius, float curl) {
    enum { COUNT = 15 };
    struct pen ends[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float depth = (float)((i > 0) + (i > 2) + (i > 6));
        float lean = (i % 2 ? -1.0f : 1.0f) * draw(canvas, 0.06f, 0.14f);
        struct pen start = i ? turned(ends[(i - 1) / 2], lean) : (struct pen){MIDDLE, 0, 0};
        float length = i ? draw(canvas, 6, 10) : 4;
        float thickness = radius * (1 - 0.17f * depth), shade = 0.8f + 0.09f * depth;
        ends[i] = trace(canvas, start,
                        (struct stroke){depth > 2 ? INK_ACCENT : INK_MAIN, length,
                                        -curl * start.direction, thickness, 0.85f * thickness,
                                        shade, shade + 0.09f});
    }
}

static void twigs(struct pattern_canvas *canvas) {
    forks(canvas, 0.9f, 0.2f);
}

static void branches(struct pattern_canvas *canvas) {
    forks(canvas, 2.1f, 0.5f);
}

// Canes, some with a head in the accent.
static void stalks(struct pattern_canvas *canvas) {
    enum { COUNT = 6 };
    for (int i = 0; i < COUNT; i++) {
        struct pen foot = {MIDDLE + 14 * spread(i, COUNT), 0, 0};
        float bend = draw(canvas, -0.12f, 0.12f);
        trace(canvas, foot, (struct stroke){INK_MAIN, 22, bend, 0.8f, 0.3f, 0.75f, 1.1f});
        float length = i % 2 ? draw(canvas, 21, 26) : PATTERN_SIZE;
        struct pen tip =
            trace(canvas, foot, (struct stroke){INK_MAIN, length, 0, 0.6f, 0.5f, 0.85f, 1.05f});
        trace(canvas, tip, (struct stroke){INK_ACCENT, 5, 0, 1.1f, 1.1f, 0.9f, 1.1f});
    }
}

// These join from one block to the next above it.
static void ribbons(struct pattern_canvas *canvas) {
    for (int i = 0; i < 3; i++) {
        float phase = draw(canvas, 0, 1);
        for (int y = 0; y < PATTERN_SIZE; y++) {
            float turns = phase + (float)y / PATTERN_SIZE;
            float twist = cos_turns(2 * turns);
            dab(canvas, MIDDLE + 13 * spread(i, 3) + 2.5f * sin_turns(turns), (float)y + 0.5f,
                1.5f + 0.7f * twist, (struct mark){INK_MAIN, 0.95f + 0.12f * twist});
        }
    }
}

static void caps(struct pattern_canvas *canvas) {
    static const struct { int x, height, radius; } caps[] = {{13, 11, 7}, {24, 6, 4}, {5, 4, 3}};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        int radius = caps[i].radius;
        float thickness = 0.25f * (float)radius;
        trace(canvas, (struct pen){(float)caps[i].x + 0.5f, 0, 0},
              (struct stroke){INK_ACCENT, (float)caps[i].height, 0, thickness, thickness, 1, 0.7f});
        for (int y = 0; y < radius; y++) {
            for (int x = -radius; x <= radius; x++) {
                bool spot = y > 0 && draw(canvas, 0, 1) < 0.1f;
                struct mark mark = {spot ? INK_ACCENT : INK_MAIN, 0.85f + 0.05f * (float)y};
                if (x * x + 3 * y * y / 2 <= radius * radius) {
                    put(canvas, caps[i].x + x, caps[i].height + y, mark);
                }
            }
        }
    }
}

static void crystals(struct pattern_canvas *canvas) {
    static const float sides[] = {-1, 1, -0.5f, 0.5f, 0.05f};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        float length = draw(canvas, 17, 22) * (1 - 0.5f * fabsf(sides[i]));
        struct pen tip = trace(canvas, (struct pen){MIDDLE + 5 * sides[i], 0, 0.1f * sides[i]},
                               (struct stroke){INK_MAIN, length, 0, 1.7f, 2.4f, 0.65f, 1.05f});
        trace(canvas, tip, (struct stroke){INK_ACCENT, 5, 0, 2.3f, 0.2f, 1.1f, 1.3f});
    }
}

static void spikes(struct pattern_canvas *canvas) {
    trace(canvas, (struct pen){7, 0, 0}, (struct stroke){INK_MAIN, 14, 0, 3, 0.3f, 0.8f, 1});
    trace(canvas, (struct pen){25, 0, 0}, (struct stroke){INK_MAIN, 19, 0, 3.4f, 0.3f, 0.8f, 1});
    trace(canvas, (struct pen){16, 0, 0}, (struct stroke){INK_MAIN, 32, 0, 5, 0.3f, 0.9f, 1.1f});
}

// A round leaf from above, with a notch and veins.
static void pad(struct pattern_canvas *canvas) {
    dab(canvas, MIDDLE, MIDDLE, 13, (struct mark){INK_MAIN, 1});
    for (int vein = 0; vein < 9; vein++) {
        trace(canvas, (struct pen){MIDDLE, MIDDLE, (float)vein / 9},
              (struct stroke){INK_ACCENT, 11, 0, 0.4f, 0.4f, 1.15f, 1.05f});
    }
    trace(canvas, (struct pen){MIDDLE, MIDDLE, 0.39f},
          (struct stroke){INK_NONE, 15, 0, 0.4f, 2.5f, 1, 1});
}

bool pattern_paint_plant(struct pattern_canvas *canvas, enum pattern pattern) {
#define AS_PAINTER(name, accent) [PATTERN_##name] = (name),
    static void (*const painters[])(struct pattern_canvas *) = {PLANT_PATTERNS(AS_PAINTER)};
    if (!painters[pattern]) {
        return false;
    }
    painters[pattern](canvas);
    return true;
}
