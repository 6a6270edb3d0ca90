// Perlin and value noise on a grid. The lanes run along x. All samples of such a strip that lie in
// one cell along z and y share its corner hashes and the blend along x, and a column of them shares
// the blend along z, so a sample costs little more than the last blend.
#include "noise/lattice.h"

// One octave's cells and blends along z or y.
struct axis_table {
    uint32_t key[NOISE_GRID_LIMIT];
    float near[NOISE_GRID_LIMIT], far[NOISE_GRID_LIMIT];
    float near_slope[NOISE_GRID_LIMIT], far_slope[NOISE_GRID_LIMIT];
    int count;
    uint8_t run_end[NOISE_GRID_LIMIT]; // the first sample that lies in a later cell
};

// An octave laid over the grid.
struct layout {
    const struct noise_grid *grid;
    const struct noise_octave *octave;
    struct lattice_start start;
};

LANES_INLINE struct axis_place place_of_samples(const struct layout *layout, int axis, int first) {
    float_lanes offset = (lanes_counting() + (float)first) * (float)layout->grid->step +
                         (float)layout->grid->first[axis];
    return axis_place(layout->start.fraction[axis] + offset * layout->octave->scale[axis][axis],
                      axis);
}

LANES_INLINE void fill_table(struct axis_table *table, const struct layout *layout, int axis,
                             enum noise_kind kind, int dimensions) {
    int count = table->count = layout->grid->count[axis];
    for (int i = 0; i < count; i += LANES) {
        struct axis_place place = place_of_samples(layout, axis, i);
        struct blend blend =
            axis == dimensions - 1
                ? last_blend_at(place.fraction, kind, dimensions, layout->octave->amplitude)
                : blend_at(place.fraction, kind);
        memcpy(table->key + i, &place.key, sizeof place.key);
        lanes_store(table->near + i, blend.near);
        lanes_store(table->far + i, blend.far);
        lanes_store(table->near_slope + i, blend.near_slope);
        lanes_store(table->far_slope + i, blend.far_slope);
    }
    for (int i = count - 1, end = count; i >= 0; i--) {
        table->run_end[i] = (uint8_t)end;
        end = i > 0 && table->key[i - 1] != table->key[i] ? i : end;
    }
}

LANES_INLINE struct blend table_blend(const struct axis_table *table, int i) {
    return (struct blend){lanes_of(table->near[i]), lanes_of(table->far[i]),
                          lanes_of(table->near_slope[i]), lanes_of(table->far_slope[i])};
}

LANES_INLINE void add_to(float *sums, float_lanes value) {
    lanes_store(sums, lanes_load(sums) + value);
}

LANES_INLINE void add_strip2(float *sums, const struct blend *x, bit_lanes strip_key,
                             const struct axis_table *rows, enum noise_kind kind) {
    for (int z = 0; z < rows->count;) {
        bit_lanes key = strip_key + rows->key[z];
        struct partial near = blend_x(x, key, kind, 2);
        struct partial far = blend_x(x, key + KEY_Z, kind, 2);
        for (int end = rows->run_end[z]; z < end; z++) {
            struct blend blend = table_blend(rows, z);
            add_to(sums + z * LANES, blend_z(&blend, near, far, kind).value);
        }
    }
}

// The part of a strip that lies in one cell along y, from the layer `bottom` up.
LANES_INLINE void add_slab(float *sums, const struct blend *x, bit_lanes slab_key,
                           const struct axis_table *rows, const struct axis_table *layers,
                           int bottom, enum noise_kind kind) {
    int top = layers->run_end[bottom];
    for (int z = 0; z < rows->count;) {
        bit_lanes key = slab_key + rows->key[z];
        struct partial low_near = blend_x(x, key, kind, 3);
        struct partial low_far = blend_x(x, key + KEY_Z, kind, 3);
        struct partial high_near = blend_x(x, key + KEY_Y, kind, 3);
        struct partial high_far = blend_x(x, key + (KEY_Y + KEY_Z), kind, 3);
        for (int end = rows->run_end[z]; z < end; z++) {
            struct blend across = table_blend(rows, z);
            struct partial low = blend_z(&across, low_near, low_far, kind);
            struct partial high = blend_z(&across, high_near, high_far, kind);
            float *column = sums + z * layers->count * LANES;
            for (int y = bottom; y < top; y++) {
                struct blend up = table_blend(layers, y);
                add_to(column + y * LANES, blend_y(&up, low, high, kind));
            }
        }
    }
}

// The sums are kept as [strip][z][y][lane].
LANES_INLINE void add_octaves(const struct noise *noise, const struct noise_grid *grid,
                              enum noise_kind kind, int dimensions) {
    int strip_samples = grid->count[AXIS_Z] * grid->count[AXIS_Y];
    for (int i = 0; i < noise->octave_count; i++) {
        const struct noise_octave *octave = &noise->octaves[i];
        struct layout layout = {grid, octave, lattice_start(octave, grid->anchor, dimensions)};
        struct axis_table rows, layers;
        fill_table(&rows, &layout, AXIS_Z, kind, dimensions);
        if (dimensions == 3) {
            fill_table(&layers, &layout, AXIS_Y, kind, dimensions);
        }
        for (int x = 0; x < grid->count[AXIS_X]; x += LANES) {
            struct axis_place place = place_of_samples(&layout, AXIS_X, x);
            struct blend blend = blend_at(place.fraction, kind);
            bit_lanes key = place.key + layout.start.key;
            float *sums = grid->work + x * strip_samples;
            if (dimensions == 2) {
                add_strip2(sums, &blend, key, &rows, kind);
                continue;
            }
            for (int y = 0; y < layers.count; y = layers.run_end[y]) {
                add_slab(sums, &blend, key + layers.key[y], &rows, &layers, y, kind);
            }
        }
    }
}

// A row's last strip runs over into the next row, which is written after it.
static void pack_rows(const struct noise *noise, const struct noise_grid *grid, float *values) {
    int width = grid->count[AXIS_X], depth = grid->count[AXIS_Z], height = grid->count[AXIS_Y];
    float low = noise->low, high = noise->high;
    for (int y = 0; y < height; y++) {
        for (int z = 0; z < depth; z++) {
            const float *sums = grid->work + (z * height + y) * LANES;
            float *row = values + y * grid->layer_stride + z * width;
            for (int x = 0; x < width; x += LANES) {
                lanes_store(row + x, lanes_clamp(lanes_load(sums + x * depth * height), low, high));
            }
        }
    }
}

void SIMD_NAME(noise_on_grid)(const struct noise *noise, const struct noise_grid *grid,
                              float *values) {
    int count = noise_padded(grid->count[AXIS_X]) * grid->count[AXIS_Z] * grid->count[AXIS_Y];
    float_lanes base = lanes_of(noise->base);
    for (int i = 0; i < count; i += LANES) {
        lanes_store(grid->work + i, base);
    }
    bool is_flat = noise->shape.dimensions == 2;
    if (noise->shape.kind == NOISE_PERLIN) {
        is_flat ? add_octaves(noise, grid, NOISE_PERLIN, 2)
                : add_octaves(noise, grid, NOISE_PERLIN, 3);
    } else {
        is_flat ? add_octaves(noise, grid, NOISE_VALUE, 2)
                : add_octaves(noise, grid, NOISE_VALUE, 3);
    }
    pack_rows(noise, grid, values);
}
