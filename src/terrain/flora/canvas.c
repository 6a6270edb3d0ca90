// Drawing limbs and clumps of leaves in cells.
#include "terrain/flora/canvas.h"

enum { MATTER_MASK = 3, JOINED = 4 };

static int side_of(const struct canvas *canvas) {
    return 2 * canvas->reach + 1;
}

static bool contains(const struct canvas *canvas, int x, int y, int z) {
    return x * x + z * z <= canvas->reach * (canvas->reach + 1) && y >= 0 && y < canvas->height;
}

static int index_of(const struct canvas *canvas, int x, int y, int z) {
    return (y * side_of(canvas) + z + canvas->reach) * side_of(canvas) + x + canvas->reach;
}

bool canvas_create(struct canvas *canvas, int reach, int height, uint64_t salt,
                   struct arena *scratch) {
    *canvas = (struct canvas){.reach = reach, .height = height, .salt = salt};
    canvas->cells = ARENA_NEW(scratch, uint8_t, side_of(canvas) * side_of(canvas) * height);
    return canvas->cells;
}

void canvas_put(struct canvas *canvas, int x, int y, int z, enum matter matter) {
    if (contains(canvas, x, y, z)) {
        uint8_t *cell = &canvas->cells[index_of(canvas, x, y, z)];
        *cell = (uint8_t)max_int(*cell, (int)matter);
    }
}

enum matter canvas_get(const struct canvas *canvas, int x, int y, int z) {
    return contains(canvas, x, y, z) ? canvas->cells[index_of(canvas, x, y, z)] : MATTER_NONE;
}

int canvas_highest(const struct canvas *canvas, int x, int z) {
    int y = contains(canvas, x, 0, z) ? canvas->height - 1 : -1;
    while (y >= 0 && !canvas->cells[index_of(canvas, x, y, z)]) {
        y--;
    }
    return y;
}

// From -1 to 1.
static float noise_at(const struct canvas *canvas, int x, int y, int z) {
    return 2 * hash_unit(hash_combine(canvas->salt, (uint64_t)index_of(canvas, x, y, z))) - 1;
}

static struct point mix_points(struct point from, struct point to, float share) {
    return (struct point){mix_float(from.x, to.x, share), mix_float(from.y, to.y, share),
                          mix_float(from.z, to.z, share)};
}

static float distance_between(struct point a, struct point b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static void draw_ball(struct canvas *canvas, struct point centre, float radius,
                      enum matter matter) {
    canvas->drawn_cells += (int64_t)(8 * radius * radius * radius);
    for (int y = -floor_to_int(radius - centre.y); (float)y <= centre.y + radius; y++) {
        for (int z = -floor_to_int(radius - centre.z); (float)z <= centre.z + radius; z++) {
            for (int x = -floor_to_int(radius - centre.x); (float)x <= centre.x + radius; x++) {
                struct point cell = {(float)x, (float)y, (float)z};
                if (distance_between(cell, centre) <= radius) {
                    canvas_put(canvas, x, y, z, matter);
                }
            }
        }
    }
}

static int step_toward(int from, int to) {
    return from + (to > from) - (to < from);
}

void canvas_draw_limb(struct canvas *canvas, struct limb limb, enum matter matter) {
    float length = distance_between(limb.from, limb.bend) + distance_between(limb.bend, limb.to);
    int steps = 1 + (int)(2.5f * length);
    int x = round_to_int(limb.from.x);
    int y = round_to_int(limb.from.y);
    int z = round_to_int(limb.from.z);
    canvas_put(canvas, x, y, z, matter);
    for (int step = 0; step <= steps; step++) {
        float share = (float)step / (float)steps;
        struct point at = mix_points(mix_points(limb.from, limb.bend, share),
                                     mix_points(limb.bend, limb.to, share), share);
        x = step_toward(x, round_to_int(at.x));
        canvas_put(canvas, x, y, z, matter);
        y = step_toward(y, round_to_int(at.y));
        canvas_put(canvas, x, y, z, matter);
        z = step_toward(z, round_to_int(at.z));
        canvas_put(canvas, x, y, z, matter);
        float radius = mix_float(limb.from_radius, limb.to_radius, share);
        if (radius > 0.7f) {
            draw_ball(canvas, at, radius, matter);
        }
    }
}

// One row of a clump, whose `y` and `z` parts of the squared distance are known.
static void draw_clump_row(struct canvas *canvas, struct clump clump, int y, int z, float up,
                           float south) {
    float most = 1 + clump.ragged;
    if (south + up > most * most) {
        return;
    }
    // A little more, so that rounding cuts off no cell.
    float wide = clump.radius * sqrtf(most * most - (south + up)) + 0.01f;
    for (int x = -floor_to_int(wide - clump.centre.x); (float)x <= clump.centre.x + wide; x++) {
        if (contains(canvas, x, y, z)) {
            float east = ((float)x - clump.centre.x) / clump.radius;
            float limit = 1 + clump.ragged * noise_at(canvas, x, y, z);
            int matter = east * east + south + up <= limit * limit ? MATTER_LEAVES : MATTER_NONE;
            uint8_t *cell = &canvas->cells[index_of(canvas, x, y, z)];
            *cell = (uint8_t)max_int(*cell, matter);
        }
    }
}

void canvas_draw_clump(struct canvas *canvas, struct clump clump) {
    struct point centre = clump.centre;
    float wide = clump.radius * (1 + clump.ragged);
    float tall = clump.half_height * (1 + clump.ragged);
    canvas->drawn_cells += (int64_t)(4 * wide * wide * min_float(2 * tall, (float)canvas->height));
    float top = min_float(centre.y + tall, (float)(canvas->height - 1));
    for (int y = max_int(-floor_to_int(tall - centre.y), 0); (float)y <= top; y++) {
        float up = ((float)y - centre.y) / clump.half_height;
        up *= up < 0 ? 1.35f : 1;
        for (int z = -floor_to_int(wide - centre.z); (float)z <= centre.z + wide; z++) {
            float south = ((float)z - centre.z) / clump.radius;
            draw_clump_row(canvas, clump, y, z, up * up, south * south);
        }
    }
}

// Marks and lists a neighbour that is filled and not yet joined. It has no branch, since whether it
// is cannot be foreseen.
static int join(uint8_t *cells, int index, int32_t *pending, int count) {
    uint8_t cell = cells[index];
    bool is_new = (cell != MATTER_NONE) & (cell < JOINED);
    cells[index] = (uint8_t)(cell | is_new * JOINED);
    pending[count] = index;
    return count + is_new;
}

bool canvas_prune(struct canvas *canvas, struct arena *scratch) {
    int side = side_of(canvas), area = side * side, volume = area * canvas->height;
    int filled = 0;
    for (int i = 0; i < volume; i++) {
        filled += canvas->cells[i] != MATTER_NONE;
    }
    int32_t *pending = ARENA_TAKE(scratch, int32_t, filled + 2);
    if (!pending) {
        return false;
    }
    pending[0] = index_of(canvas, 0, 0, 0);
    canvas->cells[pending[0]] |= JOINED;
    for (int next = 0, count = 1; next < count; next++) {
        // At the canvas's edge, a cell stands in for its neighbour.
        int at = pending[next], x = at % side, in_layer = at % area;
        const int steps[] = {x > 0 ? -1 : 0,
                             x < side - 1 ? 1 : 0,
                             in_layer >= side ? -side : 0,
                             in_layer < area - side ? side : 0,
                             at >= area ? -area : 0,
                             at < volume - area ? area : 0};
        for (size_t face = 0; face < COUNT_OF(steps); face++) {
            count = join(canvas->cells, at + steps[face], pending, count);
        }
    }
    uint8_t *cells = canvas->cells;
    for (int i = 0; i < volume; i++) {
        cells[i] = cells[i] & JOINED ? cells[i] & MATTER_MASK : MATTER_NONE;
    }
    return true;
}

struct painter {
    const struct canvas *canvas;
    uint16_t wood, leaves;
    uint16_t *plane;
};

static const uint16_t *paint_layer(void *context, int y) {
    const struct painter *painter = context;
    int area = side_of(painter->canvas) * side_of(painter->canvas);
    const uint8_t *layer = painter->canvas->cells + y * area;
    const uint16_t cells[] = {[MATTER_LEAVES] = painter->leaves, [MATTER_WOOD] = painter->wood};
    for (int i = 0; i < area; i++) {
        painter->plane[i] = cells[layer[i]];
    }
    return painter->plane;
}

const struct shape *canvas_to_shape(const struct canvas *canvas, trn_block wood, trn_block leaves,
                                    struct arena *arena, struct arena *scratch) {
    int side = side_of(canvas);
    struct painter painter = {canvas, wood, leaves ? leaves | CELL_FOLIAGE : 0,
                              ARENA_TAKE(scratch, uint16_t, side * side)};
    struct shape_source source = {side,          canvas->height, side,    canvas->reach,
                                  canvas->reach, paint_layer,    &painter};
    return painter.plane ? shape_build(source, arena) : NULL;
}
