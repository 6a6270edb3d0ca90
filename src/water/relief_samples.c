// The nodes of a relief are interpolated by a cubic B-spline, which shows no facets. Neighbouring
// squares nearly agree where they overlap, and are blended there. Beds and lakes come from the one
// square that a column lies in. Every sum has an order that does not depend on the grid.
#include "water/relief_samples.h"

#include "base/loops.h"

#include <string.h>

// How a row or a column of the grid reads a square.
struct tap {
    int node; // the first of four
    float weights[4];
    float blend;
};

// Four rows of nodes, each interpolated along x to the grid's columns.
struct lines {
    int rows[4];   // of nodes, each at its own number modulo 4; -1 for none
    float *values; // [line][RELIEF_COUNT][x]
};

struct room {
    struct tap *taps; // by x
    float *lines;
    float *lake_levels;
    struct bank *banks, **bank_pointers;
};

// One square's part of the grid.
struct visit {
    const struct relief *relief;
    struct relief_samples *samples;
    struct room room;
    int64_t x, z; // of the grid's first column, from the square's corner
    struct span across, down;
    const trn_grid *grid;
    uint64_t salt;
};

// The samples along one axis that lie in the square, or within `margin` of it.
static struct span samples_within(int64_t start, int step, int count, int margin) {
    int64_t first = -floor_divide(start + margin, step);
    int64_t last = floor_divide(SQUARE_SIZE - 1 + margin - start, step);
    return (struct span){(int)min_int64(max_int64(first, 0), count),
                         (int)max_int64(min_int64(last, count - 1), -1)};
}

static float blend_at(int place) {
    return smoothstep(-SQUARE_BLEND, SQUARE_BLEND, (float)min_int(place, SQUARE_SIZE - place));
}

static struct tap tap_at(const struct relief *relief, int place) {
    int shifted = place + relief->border * relief->spacing;
    float t = (float)(shifted % relief->spacing) / (float)relief->spacing, u = 1 - t;
    return (struct tap){.node = shifted / relief->spacing - 1,
                        .weights = {u * u * u / 6, (4 + t * t * (3 * t - 6)) / 6,
                                    (4 + u * u * (3 * u - 6)) / 6, t * t * t / 6},
                        .blend = blend_at(place)};
}

static void add_open_sea(const struct visit *visit, float sea_level) {
    const float sea[RELIEF_COUNT] = {[RELIEF_DETAIL] = 1,
                                     [RELIEF_DRAIN] = sea_level,
                                     [RELIEF_DISTANCE] = FAR_FROM_WATER,
                                     [RELIEF_SHORE] = FAR_FROM_WATER};
    for (int row = visit->down.first; row <= visit->down.last; row++) {
        float blend = blend_at((int)(visit->z + (int64_t)row * visit->grid->step));
        for (int column = visit->across.first; column <= visit->across.last; column++) {
            float share = blend * blend_at((int)(visit->x + (int64_t)column * visit->grid->step));
            for (int i = 0; i < RELIEF_COUNT; i++) {
                visit->samples->relief[i][row * visit->grid->width + column] += share * sea[i];
            }
        }
    }
}

static const float *line_at(const struct visit *visit, struct lines *lines, int row) {
    int width = visit->grid->width;
    float *restrict line = lines->values + row % 4 * RELIEF_COUNT * width;
    for (int x = visit->across.first; lines->rows[row % 4] != row && x <= visit->across.last; x++) {
        struct tap tap = visit->room.taps[x];
        const struct relief_node *nodes =
            &visit->relief->nodes[row * visit->relief->size + tap.node];
        float sums[RELIEF_ROOM];
        for (int i = 0; i < RELIEF_ROOM; i++) {
            sums[i] = tap.weights[0] * nodes[0].values[i] + tap.weights[1] * nodes[1].values[i] +
                      tap.weights[2] * nodes[2].values[i] + tap.weights[3] * nodes[3].values[i];
            sums[i] *= tap.blend;
        }
        for (int i = 0; i < RELIEF_COUNT; i++) {
            line[i * width + x] = sums[i];
        }
    }
    lines->rows[row % 4] = row;
    return line;
}

static void add_nodes(const struct visit *visit) {
    const struct relief *relief = visit->relief;
    struct span across = visit->across;
    int width = visit->grid->width;
    for (int x = across.first; x <= across.last; x++) {
        visit->room.taps[x] = tap_at(relief, (int)(visit->x + (int64_t)x * visit->grid->step));
    }
    struct lines lines = {{-1, -1, -1, -1}, visit->room.lines};
    for (int row = visit->down.first; row <= visit->down.last; row++) {
        struct tap down = tap_at(relief, (int)(visit->z + (int64_t)row * visit->grid->step));
        const float *line[4];
        for (int k = 0; k < 4; k++) {
            line[k] = line_at(visit, &lines, down.node + k);
            down.weights[k] *= down.blend;
        }
        for (int i = 0; i < RELIEF_COUNT; i++) {
            float *restrict sums = visit->samples->relief[i] + row * width;
            const float *restrict a = line[0] + i * width, *restrict b = line[1] + i * width;
            const float *restrict c = line[2] + i * width, *restrict d = line[3] + i * width;
            INDEPENDENT_PASSES
            for (int x = across.first; x <= across.last; x++) {
                sums[x] += (down.weights[0] * a[x] + down.weights[1] * b[x]) +
                           (down.weights[2] * c[x] + down.weights[3] * d[x]);
            }
        }
    }
}

// Of the four nodes around a column, the one nearest to a lake gives its level.
static void add_lakes(const struct visit *visit) {
    const struct relief *relief = visit->relief;
    float *levels = visit->room.lake_levels;
    for (int i = 0; !visit->samples->lake_levels && i < visit->grid->width * visit->grid->depth;
         i++) {
        levels[i] = NO_LAKE;
    }
    visit->samples->lake_levels = levels;
    for (int row = visit->down.first; row <= visit->down.last; row++) {
        int node_z =
            (int)(visit->z + (int64_t)row * visit->grid->step) / relief->spacing + relief->border;
        for (int column = visit->across.first; column <= visit->across.last; column++) {
            int node_x = (int)(visit->x + (int64_t)column * visit->grid->step) / relief->spacing +
                         relief->border;
            float nearest = FAR_FROM_WATER / 2.0f;
            for (int corner = 0; corner < 4; corner++) {
                int node = (node_z + corner / 2) * relief->size + node_x + corner % 2;
                if (relief->nodes[node].values[RELIEF_SHORE] < nearest) {
                    nearest = relief->nodes[node].values[RELIEF_SHORE];
                    levels[row * visit->grid->width + column] = relief->lake_levels[node];
                }
            }
        }
    }
}

// A column's first bed also decides how its bank departs from the usual.
static struct bank *bank_at(const struct visit *visit, int column, int row) {
    struct relief_samples *samples = visit->samples;
    int index = row * visit->grid->width + column;
    if (!samples->banks) {
        size_t count = (size_t)visit->grid->width * (size_t)visit->grid->depth;
        samples->banks = memset(visit->room.bank_pointers, 0, count * sizeof(struct bank *));
    }
    if (samples->banks[index]) {
        return samples->banks[index];
    }
    struct bank *bank = samples->banks[index] = &visit->room.banks[index];
    *bank = (struct bank){
        .wildness = 1, .river_wildness = 1, .river_distance = FAR_FROM_WATER, .edge = INFINITY};
    int64_t x = visit->grid->x + (int64_t)column * visit->grid->step;
    int64_t z = visit->grid->z + (int64_t)row * visit->grid->step;
    float broad = node_noise(visit->salt, x, z, 47);
    bank->raggedness = 0.55f * node_noise(~visit->salt, x, z, 11) + 0.45f * broad;
    bank->shelving = 0.9f + 0.7f * broad;
    return bank;
}

static void add_bed(struct bank *bank, const struct stretch *stretch, float edge, float along) {
    // The edge wanders, but never as far as the middle, and the bank's reach stays as it is.
    float reach = bank_width(stretch->half_width);
    float play = clamp_float(0.6f * (stretch->half_width - NARROWEST_HALF_WIDTH), 0, 3.5f);
    edge += bank->raggedness * play * (1 - max_float(edge, 0) / reach);
    float out = max_float(edge, 0) / reach;
    // The drop is gathered in the middle of the stretch, along a ragged line.
    float fallen = clamp_float(3 * (along + 0.3f * bank->raggedness) - 1, 0, 1);
    float level = mix_float(stretch->level, stretch->to_level, fallen);
    float near = (1 - out) / (out + 0.03f), weight = near * near * near + 1e-9f;
    float shelving = bank->shelving * min_float(0.45f + 0.1f * stretch->half_width, 1.6f);
    float wildness = smoothstep(0, 1, out / (out + (1 - out) * shelving));
    bank->weight += weight;
    bank->weighted_level += weight * level;
    bank->wildness = min_float(bank->wildness, wildness);
    bool is_wet = stretch->kind != COURSE_DRY_BED;
    if (is_wet) {
        float pull = (1 - out) * (1 - out) + 1e-9f;
        bank->river_weight += pull;
        bank->weighted_discharge += pull * stretch->discharge;
        bank->river_wildness = min_float(bank->river_wildness, wildness);
        bank->river_distance = min_float(bank->river_distance, edge);
    }
    // A bed with water wins over a dry one that it overlaps.
    bool holds_water = bank->edge < 0 && bank->stretch.kind != COURSE_DRY_BED;
    if (is_wet ? edge < bank->edge || (edge < 0 && !holds_water)
               : edge < bank->edge && !holds_water) {
        bank->stretch = *stretch;
        bank->edge = edge;
        bank->level = level;
    }
}

static struct span samples_between(const struct visit *visit, struct span limit, int64_t start,
                                   float low, float high) {
    int64_t first = -floor_divide(start - floor_to_int(low), visit->grid->step);
    int64_t last = floor_divide(floor_to_int(high) - start, visit->grid->step);
    return (struct span){(int)max_int64(first, limit.first), (int)min_int64(last, limit.last)};
}

static void add_stretch(const struct visit *visit, struct stretch stretch) {
    // A river that would slip between the samples is drawn wider, if it is not far too small.
    float step = (float)visit->grid->step;
    if (stretch.kind == COURSE_RIVER && stretch.half_width * 12 > step) {
        stretch.half_width = max_float(stretch.half_width, step / 2);
    }
    struct bundle bounds = stretch_bounds(&stretch);
    float bank = bank_width(stretch.half_width);
    struct span across = samples_between(visit, visit->across, visit->x, bounds.left, bounds.right);
    struct span down = samples_between(visit, visit->down, visit->z, bounds.top, bounds.bottom);
    for (int row = down.first; row <= down.last; row++) {
        float z = (float)(visit->z + (int64_t)row * visit->grid->step) + 0.5f;
        for (int column = across.first; column <= across.last; column++) {
            float x = (float)(visit->x + (int64_t)column * visit->grid->step) + 0.5f, distance;
            float along = stretch_nearest(&stretch, x, z, &distance);
            if (distance - stretch.half_width < bank) {
                add_bed(bank_at(visit, column, row), &stretch, distance - stretch.half_width,
                        along);
            }
        }
    }
}

static void add_stretches(const struct visit *visit) {
    const struct relief *relief = visit->relief;
    int64_t step = visit->grid->step;
    struct bundle grid = {(float)(visit->x + (visit->across.first - 1) * step),
                          (float)(visit->z + (visit->down.first - 1) * step),
                          (float)(visit->x + (visit->across.last + 1) * step),
                          (float)(visit->z + (visit->down.last + 1) * step)};
    for (int first = 0; first < relief->stretch_count; first += STRETCHES_PER_BUNDLE) {
        const struct bundle *bundle = &relief->bundles[first / STRETCHES_PER_BUNDLE];
        if (bundle->right < grid.left || bundle->left > grid.right || bundle->bottom < grid.top ||
            bundle->top > grid.bottom) {
            continue;
        }
        for (int i = first; i < min_int(first + STRETCHES_PER_BUNDLE, relief->stretch_count); i++) {
            add_stretch(visit, relief->stretches[i]);
        }
    }
}

// Limits a visit to the samples within `margin` of its square. False if there are none.
static bool visit_within(struct visit *visit, int margin) {
    const trn_grid *grid = visit->grid;
    visit->across = samples_within(visit->x, grid->step, grid->width, margin);
    visit->down = samples_within(visit->z, grid->step, grid->depth, margin);
    return visit->across.first <= visit->across.last && visit->down.first <= visit->down.last;
}

static void read_square(const struct basins *basins, struct visit *visit) {
    if (!visit->relief->nodes) {
        add_open_sea(visit, basins->sea_level);
        return;
    }
    add_nodes(visit);
    if (visit_within(visit, 0)) {
        if (visit->relief->lake_levels) {
            add_lakes(visit);
        }
        add_stretches(visit);
    }
}

// The squares along one axis that some sample reads, in order. Returns their count.
static int list_squares(int64_t start, int step, int count, int64_t *squares) {
    int listed = 0;
    for (int i = 0; i < 2 * count; i++) {
        int64_t place = start + (int64_t)(i / 2) * step + (i % 2 ? SQUARE_BLEND : -SQUARE_BLEND);
        int64_t square = floor_divide(place + SQUARE_SHIFT, SQUARE_SIZE);
        if (listed == 0 || square > squares[listed - 1]) {
            squares[listed++] = square;
        }
    }
    return listed;
}

static bool take_room(const trn_grid *grid, struct relief_samples *samples, struct room *room,
                      struct arena *scratch) {
    int count = grid->width * grid->depth;
    float *relief = ARENA_NEW(scratch, float, RELIEF_COUNT *count);
    *samples = (struct relief_samples){0};
    for (int i = 0; relief && i < RELIEF_COUNT; i++) {
        samples->relief[i] = relief + i * count;
    }
    room->taps = ARENA_NEW(scratch, struct tap, grid->width);
    room->lines = ARENA_TAKE(scratch, float, 4 * RELIEF_COUNT * grid->width);
    room->lake_levels = ARENA_TAKE(scratch, float, count);
    room->bank_pointers = ARENA_TAKE(scratch, struct bank *, count);
    room->banks = ARENA_TAKE(scratch, struct bank, count);
    return relief && room->taps && room->lines && room->lake_levels && room->bank_pointers &&
           room->banks;
}

bool relief_sample(const struct basins *basins, const trn_grid *grid, int spacing,
                   struct relief_samples *samples, struct arena *scratch) {
    struct room room;
    int64_t *xs = ARENA_TAKE(scratch, int64_t, 2 * grid->width);
    int64_t *zs = ARENA_TAKE(scratch, int64_t, 2 * grid->depth);
    if (!xs || !zs || !take_room(grid, samples, &room, scratch)) {
        return false;
    }
    int width = list_squares(grid->x, grid->step, grid->width, xs);
    int count = width * list_squares(grid->z, grid->step, grid->depth, zs);
    struct basin_work work = {basins, scratch};
    for (int i = 0; i < count; i++) {
        trn_position key = {xs[i % width], spacing, zs[i / width]};
        struct cache_hold hold = cache_get_unless_busy(basins->reliefs, key, &work, scratch);
        // While another thread makes this square, make one that will be needed later.
        for (int later = i + 1; !hold.value && later < count; later++) {
            trn_position other = {xs[later % width], spacing, zs[later / width]};
            cache_release(cache_get_unless_busy(basins->reliefs, other, &work, scratch));
            hold = cache_peek(basins->reliefs, key);
        }
        hold = hold.value ? hold : cache_get(basins->reliefs, key, &work, scratch);
        if (!hold.value) {
            return false;
        }
        struct visit visit = {.relief = hold.value,
                              .samples = samples,
                              .room = room,
                              .grid = grid,
                              .salt = basins_salt(basins, CHANCE_BANK),
                              .x = grid->x + SQUARE_SHIFT - key.x * SQUARE_SIZE,
                              .z = grid->z + SQUARE_SHIFT - key.z * SQUARE_SIZE};
        if (visit_within(&visit, SQUARE_BLEND)) {
            read_square(basins, &visit);
        }
        cache_release(hold);
    }
    return true;
}
