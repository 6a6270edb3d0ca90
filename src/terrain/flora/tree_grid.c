// Drawing limbs and clumps of leaves in cells.
#include "terrain/flora/tree_grid.h"

enum { TREE_VOXEL_MASK = 3, JOINED = 4 };

static int side_of(const struct tree_grid *grid) {
    return 2 * grid->reach + 1;
}

static bool contains(const struct tree_grid *grid, int x, int y, int z) {
    return x * x + z * z <= grid->reach * (grid->reach + 1) && y >= 0 && y < grid->height;
}

static int index_of(const struct tree_grid *grid, int x, int y, int z) {
    return (y * side_of(grid) + z + grid->reach) * side_of(grid) + x + grid->reach;
}

bool tree_grid_create(struct tree_grid *grid, int reach, int height, uint64_t salt,
                      struct arena *scratch) {
    *grid = (struct tree_grid){.reach = reach, .height = height, .salt = salt};
    grid->cells = ARENA_NEW(scratch, uint8_t, side_of(grid) * side_of(grid) * height);
    return grid->cells;
}

void tree_grid_put(struct tree_grid *grid, int x, int y, int z, enum tree_voxel voxel) {
    if (contains(grid, x, y, z)) {
        uint8_t *cell = &grid->cells[index_of(grid, x, y, z)];
        *cell = (uint8_t)max_int(*cell, (int)voxel);
    }
}

enum tree_voxel tree_grid_get(const struct tree_grid *grid, int x, int y, int z) {
    return contains(grid, x, y, z) ? grid->cells[index_of(grid, x, y, z)] : TREE_EMPTY;
}

int tree_grid_highest(const struct tree_grid *grid, int x, int z) {
    int y = contains(grid, x, 0, z) ? grid->height - 1 : -1;
    while (y >= 0 && !grid->cells[index_of(grid, x, y, z)]) {
        y--;
    }
    return y;
}

// From -1 to 1.
static float noise_at(const struct tree_grid *grid, int x, int y, int z) {
    return 2 * hash_unit(hash_combine(grid->salt, (uint64_t)index_of(grid, x, y, z))) - 1;
}

static struct tree_point mix_points(struct tree_point from, struct tree_point to, float share) {
    return (struct tree_point){mix_float(from.x, to.x, share), mix_float(from.y, to.y, share),
                               mix_float(from.z, to.z, share)};
}

static float distance_between(struct tree_point a, struct tree_point b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static void draw_ball(struct tree_grid *grid, struct tree_point centre, float radius,
                      enum tree_voxel voxel) {
    grid->drawn_cells += (int64_t)(8 * radius * radius * radius);
    for (int y = -floor_to_int(radius - centre.y); (float)y <= centre.y + radius; y++) {
        for (int z = -floor_to_int(radius - centre.z); (float)z <= centre.z + radius; z++) {
            for (int x = -floor_to_int(radius - centre.x); (float)x <= centre.x + radius; x++) {
                struct tree_point cell = {(float)x, (float)y, (float)z};
                if (distance_between(cell, centre) <= radius) {
                    tree_grid_put(grid, x, y, z, voxel);
                }
            }
        }
    }
}

static int step_toward(int from, int to) {
    return from + (to > from) - (to < from);
}

void tree_grid_draw_limb(struct tree_grid *grid, struct limb limb, enum tree_voxel voxel) {
    float length = distance_between(limb.from, limb.bend) + distance_between(limb.bend, limb.to);
    int steps = 1 + (int)(2.5f * length);
    int x = round_to_int(limb.from.x);
    int y = round_to_int(limb.from.y);
    int z = round_to_int(limb.from.z);
    tree_grid_put(grid, x, y, z, voxel);
    for (int step = 0; step <= steps; step++) {
        float share = (float)step / (float)steps;
        struct tree_point at = mix_points(mix_points(limb.from, limb.bend, share),
                                          mix_points(limb.bend, limb.to, share), share);
        x = step_toward(x, round_to_int(at.x));
        tree_grid_put(grid, x, y, z, voxel);
        y = step_toward(y, round_to_int(at.y));
        tree_grid_put(grid, x, y, z, voxel);
        z = step_toward(z, round_to_int(at.z));
        tree_grid_put(grid, x, y, z, voxel);
        float radius = mix_float(limb.from_radius, limb.to_radius, share);
        if (radius > 0.7f) {
            draw_ball(grid, at, radius, voxel);
        }
    }
}

// One row of a clump, whose `y` and `z` parts of the squared distance are known.
static void draw_clump_row(struct tree_grid *grid, struct clump clump, int y, int z, float up,
                           float south) {
    float most = 1 + clump.ragged;
    if (south + up > most * most) {
        return;
    }
    // A little more, so that rounding cuts off no cell.
    float wide = clump.radius * sqrtf(most * most - (south + up)) + 0.01f;
    for (int x = -floor_to_int(wide - clump.centre.x); (float)x <= clump.centre.x + wide; x++) {
        if (contains(grid, x, y, z)) {
            float east = ((float)x - clump.centre.x) / clump.radius;
            float limit = 1 + clump.ragged * noise_at(grid, x, y, z);
            int voxel = east * east + south + up <= limit * limit ? TREE_LEAVES : TREE_EMPTY;
            uint8_t *cell = &grid->cells[index_of(grid, x, y, z)];
            *cell = (uint8_t)max_int(*cell, voxel);
        }
    }
}

void tree_grid_draw_clump(struct tree_grid *grid, struct clump clump) {
    struct tree_point centre = clump.centre;
    float wide = clump.radius * (1 + clump.ragged);
    float tall = clump.half_height * (1 + clump.ragged);
    grid->drawn_cells += (int64_t)(4 * wide * wide * min_float(2 * tall, (float)grid->height));
    float top = min_float(centre.y + tall, (float)(grid->height - 1));
    for (int y = max_int(-floor_to_int(tall - centre.y), 0); (float)y <= top; y++) {
        float up = ((float)y - centre.y) / clump.half_height;
        up *= up < 0 ? 1.35f : 1;
        for (int z = -floor_to_int(wide - centre.z); (float)z <= centre.z + wide; z++) {
            float south = ((float)z - centre.z) / clump.radius;
            draw_clump_row(grid, clump, y, z, up * up, south * south);
        }
    }
}

// Marks and lists a neighbour that is filled and not yet joined. It has no branch, which would be
// mispredicted too often.
static int join(uint8_t *cells, int index, int32_t *pending, int count) {
    uint8_t cell = cells[index];
    bool is_new = (cell != TREE_EMPTY) & (cell < JOINED);
    cells[index] = (uint8_t)(cell | is_new * JOINED);
    pending[count] = index;
    return count + is_new;
}

bool tree_grid_prune(struct tree_grid *grid, struct arena *scratch) {
    int side = side_of(grid), area = side * side, volume = area * grid->height;
    int filled = 0;
    for (int i = 0; i < volume; i++) {
        filled += grid->cells[i] != TREE_EMPTY;
    }
    int32_t *pending = ARENA_TAKE(scratch, int32_t, filled + 2);
    if (!pending) {
        return false;
    }
    pending[0] = index_of(grid, 0, 0, 0);
    grid->cells[pending[0]] |= JOINED;
    for (int next = 0, count = 1; next < count; next++) {
        // At the grid's edge, a cell stands in for its neighbour.
        int at = pending[next], x = at % side, in_layer = at % area;
        const int steps[] = {x > 0 ? -1 : 0,
                             x < side - 1 ? 1 : 0,
                             in_layer >= side ? -side : 0,
                             in_layer < area - side ? side : 0,
                             at >= area ? -area : 0,
                             at < volume - area ? area : 0};
        for (size_t face = 0; face < COUNT_OF(steps); face++) {
            count = join(grid->cells, at + steps[face], pending, count);
        }
    }
    uint8_t *cells = grid->cells;
    for (int i = 0; i < volume; i++) {
        cells[i] = cells[i] & JOINED ? cells[i] & TREE_VOXEL_MASK : TREE_EMPTY;
    }
    return true;
}

struct layer_source {
    const struct tree_grid *grid;
    uint16_t wood, leaves;
    uint16_t *plane;
};

static const uint16_t *paint_layer(void *context, int y) {
    const struct layer_source *layers = context;
    int area = side_of(layers->grid) * side_of(layers->grid);
    const uint8_t *layer = layers->grid->cells + y * area;
    const uint16_t cells[] = {[TREE_LEAVES] = layers->leaves, [TREE_WOOD] = layers->wood};
    for (int i = 0; i < area; i++) {
        layers->plane[i] = cells[layer[i]];
    }
    return layers->plane;
}

const struct shape *tree_grid_to_shape(const struct tree_grid *grid, trn_block wood,
                                       trn_block leaves, struct arena *arena,
                                       struct arena *scratch) {
    int side = side_of(grid);
    struct layer_source layers = {grid, wood, leaves ? leaves | CELL_FOLIAGE : 0,
                                  ARENA_TAKE(scratch, uint16_t, side * side)};
    struct shape_source source = {side,        grid->height, side,   grid->reach,
                                  grid->reach, paint_layer,  &layers};
    return layers.plane ? shape_build(source, arena) : NULL;
}
