// The inner loops of the underground. Every lane does the same arithmetic in the same order, so the
// width of the vectors never changes a bit.
#include "terrain/underground/masks.h"

#include "base/vector.h"

enum { PARTS = CHUNK_SIZE / LANES };

LANES_INLINE float_lanes part_of(const float *values, int part) {
    return lanes_load(values + part * LANES);
}

LANES_INLINE uint32_t bits_of(int_lanes lanes) {
#if defined(SIMD_IS_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
#elif defined(SIMD_IS_SSE2)
    return (uint32_t)_mm_movemask_ps((__m128)lanes);
#else
    int_lanes weighted = lanes & (int_lanes){1, 2, 4, 8};
    return (uint32_t)(weighted[0] | weighted[1] | weighted[2] | weighted[3]);
#endif
}

// Inlined with a constant shift, so that the compiler can unroll and vectorise it.
LANES_INLINE void spread_along_y(const float *restrict values, int stride, int shift,
                                 float *restrict spread) {
    // Differences of larger values could overflow.
    const float most = 1e30f, step = 1.0f / (float)(1 << shift);
    float low = clamp_float(values[0], -most, most);
    for (int layer = 0; layer < CHUNK_SIZE >> shift; layer++) {
        float high = clamp_float(values[(layer + 1) * stride], -most, most);
        for (int i = 0; i < 1 << shift; i++) {
            spread[(layer << shift) + i] = low + (high - low) * ((float)i * step);
        }
        low = high;
    }
}

static void fill_profile(const struct band_test *test, int index) {
    struct profile *profile = &test->profiles[index];
    int stride = test->lattice.points * test->lattice.points, shift = test->lattice.shift;
    if (shift == 2) {
        spread_along_y(test->values + index, stride, 2, profile->values);
    } else if (shift == 3) {
        spread_along_y(test->values + index, stride, 3, profile->values);
    } else {
        spread_along_y(test->values + index, stride, shift, profile->values);
    }
    uint32_t above_low = 0, within_high = 0;
    for (int part = 0; part < PARTS; part++) {
        float_lanes values = part_of(profile->values, part);
        above_low |= bits_of(values > test->low) << part * LANES;
        within_high |= bits_of(values <= test->high) << part * LANES;
    }
    profile->above_low = above_low;
    profile->within_high = within_high;
}

// The columns between four profiles.
struct cell {
    const struct profile *near_left, *near_right, *far_left, *far_right;
    int corner_x, corner_z; // of its first lattice point, as a column of the square
    int from_x, to_x, from_z, to_z;
};

static struct cell cell_at(const struct band_test *test, int x, int z) {
    struct lattice lattice = test->lattice;
    // Where the square ends on a lattice point, that point has all the weight.
    int right = x + 1 < lattice.points, far = z + 1 < lattice.points ? lattice.points : 0;
    const struct profile *first = &test->profiles[z * lattice.points + x];
    int corner_x = (x << lattice.shift) - lattice.offset;
    int corner_z = (z << lattice.shift) - lattice.offset;
    return (struct cell){
        .near_left = first,
        .near_right = first + right,
        .far_left = first + far,
        .far_right = first + far + right,
        .corner_x = corner_x,
        .corner_z = corner_z,
        .from_x = max_int(corner_x, 0),
        .to_x = min_int(corner_x + (1 << lattice.shift), lattice.size),
        .from_z = max_int(corner_z, 0),
        .to_z = min_int(corner_z + (1 << lattice.shift), lattice.size),
    };
}

// An interpolated value lies between its corners, rounding included.
static uint32_t possible_bits(const struct cell *cell) {
    return (cell->near_left->above_low | cell->near_right->above_low | cell->far_left->above_low |
            cell->far_right->above_low) &
           (cell->near_left->within_high | cell->near_right->within_high |
            cell->far_left->within_high | cell->far_right->within_high);
}

static uint32_t keep_in_row(const struct band_test *test, const struct cell *cell, int z,
                            uint32_t *row) {
    const float step = 1.0f / (float)(1 << test->lattice.shift), low = test->low, high = test->high;
    float along_z = (float)(z - cell->corner_z) * step;
    float_lanes left[PARTS], change[PARTS];
    for (int part = 0; part < PARTS; part++) {
        float_lanes near_left = part_of(cell->near_left->values, part);
        float_lanes near_right = part_of(cell->near_right->values, part);
        float_lanes right =
            near_right + (part_of(cell->far_right->values, part) - near_right) * along_z;
        left[part] = near_left + (part_of(cell->far_left->values, part) - near_left) * along_z;
        change[part] = right - left[part];
    }
    uint32_t any = 0;
    for (int x = cell->from_x; x < cell->to_x; x++) {
        float along_x = (float)(x - cell->corner_x) * step;
        uint32_t inside = 0;
        for (int part = 0; part < PARTS; part++) {
            float_lanes values = left[part] + change[part] * along_x;
            inside |= bits_of((values > low) & (values <= high)) << part * LANES;
        }
        row[x] &= inside;
        any |= row[x];
    }
    return any;
}

static uint32_t keep_in_cell(const struct band_test *test, const struct cell *cell,
                             uint32_t *masks) {
    uint32_t possible = test->skips_nothing ? UINT32_MAX : possible_bits(cell), any = 0;
    for (int z = cell->from_z; z < cell->to_z; z++) {
        uint32_t *row = masks + z * test->lattice.size, wanted = 0;
        for (int x = cell->from_x; x < cell->to_x; x++) {
            row[x] &= possible;
            wanted |= row[x];
        }
        any |= wanted ? keep_in_row(test, cell, z, row) : 0;
    }
    return any;
}

static bool may_be_inside(const struct band_test *test) {
    int count = test->lattice.points * test->lattice.points * test->lattice.layers;
    int above_low = 0, within_high = 0;
    for (int i = 0; i < count; i++) {
        above_low |= test->values[i] > test->low;
        within_high |= test->values[i] <= test->high;
    }
    return above_low && within_high;
}

static bool keep_band(const struct band_test *test, uint32_t *masks) {
    struct lattice lattice = test->lattice;
    if (!test->skips_nothing && !may_be_inside(test)) {
        memset(masks, 0, sizeof *masks * lattice.size * lattice.size);
        return false;
    }
    for (int i = 0; i < lattice.points * lattice.points; i++) {
        fill_profile(test, i);
    }
    uint32_t any = 0;
    for (int z = 0; z < lattice.points; z++) {
        for (int x = 0; x < lattice.points; x++) {
            struct cell cell = cell_at(test, x, z);
            any |= keep_in_cell(test, &cell, masks);
        }
    }
    return any;
}

// A row's end meets the next row's start. What crosses there is further from the tile than it can
// spread.
static bool spread(const uint32_t *restrict rock, const uint32_t *restrict held,
                   const uint32_t *restrict below, const uint32_t *restrict above,
                   uint32_t *restrict grown) {
    uint32_t changed = 0;
    for (int i = 0; i < SUPPORT_SIZE * SUPPORT_SIZE; i++) {
        uint32_t beside = held[i - 1] | held[i + 1] | held[i - SUPPORT_SIZE] |
                          held[i + SUPPORT_SIZE] | held[i] << 1 | held[i] >> 1 | below[i] >> 31 |
                          above[i] << 31;
        grown[i] = held[i] | (rock[i] & beside);
        changed |= grown[i] ^ held[i];
    }
    return changed;
}

static void paint(const uint32_t *restrict masks, int stride, trn_block block,
                  trn_block *restrict blocks) {
    for (int z = 0; z < CHUNK_SIZE; z++, masks += stride) {
        // Halves of the masks are as wide as blocks, so that one vector tests and blends both.
        uint16_t halves[2][CHUNK_SIZE];
        uint32_t layers = 0;
        for (int x = 0; x < CHUNK_SIZE; x++) {
            halves[0][x] = (uint16_t)masks[x];
            halves[1][x] = (uint16_t)(masks[x] >> 16);
            layers |= masks[x];
        }
        for (; layers; layers &= layers - 1) {
            int y = __builtin_ctz(layers);
            const uint16_t *half = halves[y >> 4], bit = (uint16_t)(1 << (y & 15));
            trn_block *row = blocks + chunk_index(0, y, z);
            for (int x = 0; x < CHUNK_SIZE; x++) {
                uint16_t set = half[x] & bit ? UINT16_MAX : 0;
                row[x] ^= (row[x] ^ block) & set;
            }
        }
    }
}

static void paint_layer(const struct layer_paint *given, trn_block *restrict layer) {
    const struct layer_paint paint = *given;
    for (int i = 0; i < CHUNK_AREA; i++) {
        bool changes = (layer[i] == paint.host) & (paint.folds[i] >= paint.low_fold) &
                       (paint.folds[i] <= paint.high_fold) & (paint.from[i] <= paint.y) &
                       (paint.to[i] > paint.y);
        layer[i] = changes ? paint.block : layer[i];
    }
}

const struct mask_kernels SIMD_NAME(mask_kernels) = {keep_band, spread, paint, paint_layer};
