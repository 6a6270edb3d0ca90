// Patterns for the sides of cubes. Each is a function from a pixel to a mark, and repeats without
// a seam. They are drawn at half the canvas's resolution, which suits a block's size on screen.
#include "base/scalar.h"
#include "mesh/texture/patterns.h"

enum { SIZE = PATTERN_SIZE / 2 };

struct pixel {
    int x, y;
    uint64_t salt;
};

// From -1 to 1, and the same for every pixel of a cell.
static float cell_noise(uint64_t salt, int x, int y) {
    return 2 * hash_unit(hash_cell2(salt, x, y)) - 1;
}

static float speckle(struct pixel at) {
    return cell_noise(at.salt, at.x, at.y);
}

// Smooth noise from -1 to 1, whose cells have a size that divides SIZE.
static float blotches(struct pixel at, int width, int height) {
    uint64_t salt = hash_cell2(at.salt, -width, -height);
    int left = at.x / width, right = (left + 1) % (SIZE / width);
    int top = at.y / height, bottom = (top + 1) % (SIZE / height);
    float across = (float)(at.x % width) / (float)width;
    float down = (float)(at.y % height) / (float)height;
    return mix_float(
        mix_float(cell_noise(salt, left, top), cell_noise(salt, right, top), across),
        mix_float(cell_noise(salt, left, bottom), cell_noise(salt, right, bottom), across), down);
}

// The nearest of `count` x `count` jittered points.
struct stone {
    float tone;     // from -1 to 1
    float distance; // pixels to its middle
    float edge;     // pixels to its border
    float lit;      // pixels toward its upper left
};

static struct stone nearest_stone(struct pixel at, int count) {
    float spacing = (float)SIZE / (float)count;
    struct stone stone = {.distance = SIZE};
    float second = SIZE;
    for (int row = -1; row <= count; row++) {
        for (int column = -1; column <= count; column++) {
            struct random random = {
                hash_cell2(at.salt, (column + count) % count, (row + count) % count)};
            float x = ((float)column + random_between(&random, 0.1f, 0.9f)) * spacing - (float)at.x;
            float y = ((float)row + random_between(&random, 0.1f, 0.9f)) * spacing - (float)at.y;
            float distance = sqrtf(x * x + y * y);
            second = min_float(second, max_float(distance, stone.distance));
            if (distance < stone.distance) {
                stone = (struct stone){random_between(&random, -1, 1), distance, 0, x + y};
            }
        }
    }
    stone.edge = (second - stone.distance) / 2;
    return stone;
}

static struct mark main_mark(float change) {
    return (struct mark){INK_MAIN, 1 + change};
}

static struct mark accent_mark(float change) {
    return (struct mark){INK_ACCENT, 1 + change};
}

static struct mark plain(struct pixel at) {
    (void)at;
    return main_mark(0);
}

static struct mark grain(struct pixel at) {
    return main_mark(0.025f * speckle(at) + 0.03f * blotches(at, 4, 4));
}

static struct mark rock(struct pixel at) {
    float ledge = blotches(at, 4, 2);
    float crevice = ledge < -0.55f ? -0.09f : 0;
    return main_mark(0.07f * ledge + 0.04f * blotches(at, 8, 4) + 0.035f * speckle(at) + crevice);
}

static struct mark layers(struct pixel at) {
    return main_mark(0.06f * blotches(at, 16, 2) + 0.04f * blotches(at, 8, 1) +
                     0.02f * speckle(at));
}

static struct mark packed_stones(struct pixel at, int count, float joint) {
    struct stone stone = nearest_stone(at, count);
    if (stone.edge < joint) {
        return accent_mark(-0.24f + 0.04f * speckle(at));
    }
    return main_mark(0.05f + 0.11f * stone.tone + 0.025f * stone.lit + 0.03f * speckle(at));
}

static struct mark cobbles(struct pixel at) {
    return packed_stones(at, 3, 0.4f);
}

static struct mark pebbles(struct pixel at) {
    return packed_stones(at, 6, 0.12f);
}

static struct mark soil(struct pixel at) {
    float grit = speckle(at);
    if (grit > 0.93f) {
        return main_mark(0.2f);
    }
    return main_mark(0.07f * grit + 0.09f * blotches(at, 2, 2));
}

static struct mark sand(struct pixel at) {
    return main_mark(0.035f * speckle(at) + 0.025f * blotches(at, 8, 2));
}

static struct mark turf(struct pixel at) {
    return main_mark(0.06f * speckle(at) + 0.06f * blotches(at, 2, 2) + 0.02f * blotches(at, 4, 4));
}

// Soil, with the accent hanging raggedly over its top. The accent covers most of it, so that a
// stepped hillside keeps the colour of its top.
static struct mark fringe(struct pixel at) {
    struct pixel column = {at.x, 0, at.salt};
    int depth = round_to_int(8.5f + 1.6f * speckle(column) + 2 * blotches(column, 4, 4));
    if (at.y < depth) {
        return accent_mark(turf(at).shade - 1 - 0.012f * (float)at.y);
    }
    return main_mark(soil(at).shade - 1 - (at.y == depth ? 0.2f : 0));
}

static struct mark bark(struct pixel at) {
    float ridge = blotches(at, 1, 8);
    return main_mark(0.14f * ridge + 0.04f * speckle(at) + (ridge < -0.45f ? -0.12f : 0));
}

static struct mark dashes(struct pixel at) {
    return blotches(at, 4, 1) > 0.62f ? accent_mark(0.2f * speckle(at)) : grain(at);
}

static struct mark rings(struct pixel at) {
    float x = fabsf((float)at.x - 7.5f), y = fabsf((float)at.y - 7.5f);
    if (max_float(x, y) > 7) {
        return accent_mark(-0.3f + 0.08f * speckle(at));
    }
    int ring = (int)(0.6f * max_float(x, y) + 0.4f * sqrtf(x * x + y * y));
    return main_mark((ring % 2 ? -0.07f : 0.06f) + 0.03f * speckle(at));
}

static struct mark ribs(struct pixel at) {
    static const float profile[] = {-0.2f, 0.03f, 0.12f, 0};
    if (at.x % 4 == 2 && (at.y + at.x / 2) % 4 == 0) {
        return accent_mark(0.35f);
    }
    return main_mark(profile[at.x % 4] + 0.03f * speckle(at));
}

static struct mark planks(struct pixel at) {
    int board = at.y / 4;
    if (at.y % 4 == 3 || at.x == (board * 7 + 3) % SIZE) {
        return accent_mark(-0.24f);
    }
    return main_mark(0.06f + 0.05f * cell_noise(at.salt, -1, board) + 0.06f * blotches(at, 8, 1));
}

static struct mark bricks(struct pixel at) {
    int course = at.y / 4;
    int along = (at.x + course % 2 * 4) % SIZE;
    if (at.y % 4 == 3 || along % 8 == 7) {
        return accent_mark(-0.1f + 0.05f * speckle(at));
    }
    return main_mark(0.09f * cell_noise(at.salt, -1 - along / 8, course) + 0.04f * speckle(at));
}

// Lumps of the main ink in rock of the accent.
static struct mark flecks(struct pixel at) {
    struct stone lump = nearest_stone(at, 3);
    if (lump.distance < 1.6f + 0.5f * lump.tone + 0.4f * speckle(at)) {
        return main_mark(0.12f * lump.lit + 0.05f * speckle(at));
    }
    return accent_mark(rock(at).shade - 1);
}

static struct mark leaves(struct pixel at) {
    struct stone leaf = nearest_stone(at, 5);
    if (leaf.distance > 1.75f) {
        return speckle(at) > -0.4f ? (struct mark){INK_NONE, 1} : main_mark(-0.3f);
    }
    float change = 0.13f * leaf.tone + 0.07f * leaf.lit + 0.04f * speckle(at);
    return leaf.tone > 0.6f ? accent_mark(change) : main_mark(change);
}

static struct mark needles(struct pixel at) {
    // Sprigs that slope down and away from a stem every eight pixels.
    int from_stem = at.x % 8 < 4 ? 4 - at.x % 8 : at.x % 8 - 4;
    int phase = (at.y - from_stem + at.x / 8 * 2 + SIZE) % 4;
    if (phase == 3 && from_stem > 0 && speckle(at) > -0.3f) {
        return (struct mark){INK_NONE, 1};
    }
    return main_mark(0.12f - 0.11f * (float)phase + 0.07f * speckle(at));
}

static struct mark cracks(struct pixel at) {
    struct stone plate = nearest_stone(at, 2);
    return plate.edge < 0.3f ? accent_mark(0.08f)
                             : main_mark(0.025f * plate.tone + 0.015f * speckle(at));
}

// Bright veins of the main ink, between plates that cool toward the accent.
static struct mark molten(struct pixel at) {
    struct stone plate = nearest_stone(at, 3);
    if (plate.edge > 1.7f && plate.tone > -0.2f) {
        return accent_mark(0.6f + 0.3f * speckle(at));
    }
    return main_mark(0.12f - 0.17f * plate.edge + 0.04f * speckle(at));
}

static struct mark pane(struct pixel at) {
    bool frame = at.x == 0 || at.y == 0 || at.x == SIZE - 1 || at.y == SIZE - 1;
    bool glint = (at.x + at.y == 8 && at.x > 2 && at.y > 2) || (at.x + at.y == 24 && at.x % 11 < 3);
    return frame || glint ? main_mark(0.04f * speckle(at)) : (struct mark){INK_NONE, 1};
}

bool pattern_paint_surface(struct pattern_canvas *canvas, enum pattern pattern) {
#define AS_PAINTER(name, accent) name,
    static struct mark (*const painters[])(struct pixel) = {SURFACE_PATTERNS(AS_PAINTER)};
    if ((size_t)pattern >= COUNT_OF(painters)) {
        return false;
    }
    uint64_t salt = random_next(&canvas->random);
    for (int y = 0; y < PATTERN_SIZE; y += 2) {
        for (int x = 0; x < PATTERN_SIZE; x += 2) {
            struct mark mark = painters[pattern]((struct pixel){x / 2, y / 2, salt});
            canvas->marks[y][x] = canvas->marks[y][x + 1] = mark;
            canvas->marks[y + 1][x] = canvas->marks[y + 1][x + 1] = mark;
        }
    }
    return true;
}
