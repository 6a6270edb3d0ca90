// The inner loops of the underground. Every lane does the same arithmetic in the same order, so the
// width of the vectors never changes a bit.
#include "terrain/underground/masks.h"

#include "base/vector.h"

LANES_INLINE uint32_t bits_of(int_lanes lanes) {
#if defined(SIMD_IS_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
#elif defined(SIMD_IS_SSE2)
    return (uint32_t)_mm_movemask_ps((__m128)lanes);
#elif defined(SIMD_IS_SIMD128)
    return wasm_i32x4_bitmask((v128_t)lanes);
#else
    int_lanes weighted = lanes & (int_lanes){1, 2, 4, 8};
    return (uint32_t)(weighted[0] | weighted[1] | weighted[2] | weighted[3]);
#endif
}

// ---- Volumes.

// For each column of a lattice, the heights near a point that is above a band's low end, and those
// near one that is within its high end. An interpolated value lies between its cell's corners,
// rounding included, so it can be in the band only where some corner has each.
struct band_bounds {
    uint32_t *above_low, *within_high;
};

static void bound_band(const struct sampled_volume *sampled, int band, struct band_bounds bounds) {
    struct lattice lattice = sampled->lattice;
    int columns = lattice.points * lattice.points, step = 1 << lattice.shift;
    float low = sampled->volume->bands[band].low, high = sampled->volume->bands[band].high;
    uint32_t near[CHUNK_SIZE + 1];
    for (int layer = 0; layer < lattice.layers; layer++) {
        near[layer] = bits_between((layer - 1) * step + 1, (layer + 1) * step);
    }
    for (int i = 0; i < columns; i += LANES) {
        bit_lanes above_low = {0}, within_high = {0};
        for (int layer = 0; layer < lattice.layers; layer++) {
            float_lanes values = lanes_load(sampled->values[band] + layer * columns + i);
            above_low |= (bit_lanes)(values > low) & near[layer];
            within_high |= (bit_lanes)(values <= high) & near[layer];
        }
        memcpy(bounds.above_low + i, &above_low, sizeof above_low);
        memcpy(bounds.within_high + i, &within_high, sizeof within_high);
    }
}

// The columns of the square between four columns of the lattice.
struct lattice_box {
    int corners[4];         // near left, near right, far left, far right
    int corner_x, corner_z; // of the first, as a column of the square
    int from_x, to_x, from_z, to_z;
};

static uint32_t at_any_corner(const uint32_t *bits, const int *corners) {
    return bits[corners[0]] | bits[corners[1]] | bits[corners[2]] | bits[corners[3]];
}

// The lattice value under each of the heights from `y` up.
LANES_INLINE float_lanes values_under(const float *column, int stride, int shift, int y) {
    float_lanes values = lanes_of(column[(y >> shift) * stride]);
    if (2 << shift == LANES) {
        values = lanes_select(lanes_counting() < (float)LANES / 2.0f, values,
                              lanes_of(column[((y >> shift) + 1) * stride]));
    }
    for (int lane = 1; 2 << shift < LANES && lane < LANES; lane++) {
        values[lane] = column[((y + lane) >> shift) * stride];
    }
    return values;
}

// Known at compile time for the usual volumes.
struct volume_layout {
    int shift, band_count;
};

LANES_INLINE void find_corners(const struct sampled_volume *sampled, int band,
                               const struct lattice_box *cell, int shift, int y,
                               float_lanes corners[4]) {
    const int stride = sampled->lattice.points * sampled->lattice.points;
    float_lanes along_y = lanes_to_float((lanes_to_int(lanes_counting()) + y) & ((1 << shift) - 1));
    along_y *= 1.0f / (float)(1 << shift);
    LANES_UNROLL
    for (int i = 0; i < 4; i++) {
        const float *column = sampled->values[band] + cell->corners[i];
        float_lanes under = values_under(column, stride, shift, y);
        corners[i] = under + (values_under(column + stride, stride, shift, y) - under) * along_y;
    }
}

// A field along one row of a cell.
struct line {
    float_lanes left, change;
};

// Values only rise or only fall along a row, so its two ends show whether it can meet a band.
LANES_INLINE bool may_meet(const struct line *lines, const struct band *bands,
                           struct volume_layout layout) {
    int_lanes possible = ~(int_lanes){0};
    for (int band = 0; band < layout.band_count; band++) {
        float_lanes left = lines[band].left, right = left + lines[band].change;
        possible &= (lanes_max(left, right) > bands[band].low) &
                    (lanes_min(left, right) <= bands[band].high);
    }
    return bits_of(possible);
}

// Marks one vector's worth of heights in a cell.
LANES_INLINE void mark_heights(const struct sampled_volume *sampled, struct lattice_box cell,
                               struct volume_layout layout, int y, uint32_t *restrict masks) {
    const float step = 1.0f / (float)(1 << layout.shift);
    const int size = sampled->lattice.size;
    const bool skips_rows = layout.shift > 2 && !sampled->skips_nothing;
    struct band bands[BAND_LIMIT];
    float_lanes corners[BAND_LIMIT][4];
    for (int band = 0; band < layout.band_count; band++) {
        bands[band] = sampled->volume->bands[band];
        find_corners(sampled, band, &cell, layout.shift, y, corners[band]);
    }
    for (int z = cell.from_z; z < cell.to_z; z++) {
        float along_z = (float)(z - cell.corner_z) * step;
        struct line lines[BAND_LIMIT];
        for (int band = 0; band < layout.band_count; band++) {
            const float_lanes *corner = corners[band];
            float_lanes left = corner[0] + (corner[2] - corner[0]) * along_z;
            lines[band] =
                (struct line){left, (corner[1] + (corner[3] - corner[1]) * along_z) - left};
        }
        if (skips_rows && !may_meet(lines, bands, layout)) {
            continue;
        }
        float_lanes along_x = lanes_of((float)(cell.from_x - cell.corner_x) * step);
        for (int x = cell.from_x; x < cell.to_x; x++, along_x += step) {
            int_lanes inside = ~(int_lanes){0};
            for (int band = 0; band < layout.band_count; band++) {
                float_lanes values = lines[band].left + lines[band].change * along_x;
                inside &= (values > bands[band].low) & (values <= bands[band].high);
            }
            masks[z * size + x] |= bits_of(inside) << y;
        }
    }
}

static void mark_cell(const struct sampled_volume *sampled, struct lattice_box cell,
                      uint32_t possible, uint32_t *masks) {
    int shift = sampled->lattice.shift, size = sampled->lattice.size;
    int band_count = sampled->volume->band_count;
    cell.from_x = max_int(cell.corner_x, 0);
    cell.to_x = min_int(cell.corner_x + (1 << shift), size);
    cell.from_z = max_int(cell.corner_z, 0);
    cell.to_z = min_int(cell.corner_z + (1 << shift), size);
    while (possible) {
        int y = __builtin_ctz(possible) & -LANES;
        possible &= ~bits_below(y + LANES);
        if (shift == 2 && band_count == 1) {
            mark_heights(sampled, cell, (struct volume_layout){2, 1}, y, masks);
        } else if (shift == 3 && band_count == 2) {
            mark_heights(sampled, cell, (struct volume_layout){3, 2}, y, masks);
        } else {
            mark_heights(sampled, cell, (struct volume_layout){shift, band_count}, y, masks);
        }
    }
}

static bool mark_volume(const struct sampled_volume *sampled, uint32_t *masks) {
    struct lattice lattice = sampled->lattice;
    int band_count = sampled->volume->band_count, words = lattice.points * lattice.points + PADDING;
    struct band_bounds bounds[BAND_LIMIT];
    for (int band = 0; band < band_count; band++) {
        uint32_t *room = sampled->room + 2 * band * words;
        bounds[band] = (struct band_bounds){room, room + words};
        bound_band(sampled, band, bounds[band]);
    }
    memset(masks, 0, sizeof *masks * lattice.size * lattice.size);
    uint32_t any = 0;
    for (int z = 0; z < lattice.points; z++) {
        for (int x = 0; x < lattice.points; x++) {
            // Where the square ends on a lattice point, that point has all the weight.
            int first = z * lattice.points + x, right = x + 1 < lattice.points;
            int far = first + (z + 1 < lattice.points ? lattice.points : 0);
            struct lattice_box cell = {.corners = {first, first + right, far, far + right},
                                       .corner_x = (x << lattice.shift) - lattice.offset,
                                       .corner_z = (z << lattice.shift) - lattice.offset};
            uint32_t possible = UINT32_MAX;
            for (int band = 0; band < band_count && !sampled->skips_nothing; band++) {
                possible &= at_any_corner(bounds[band].above_low, cell.corners) &
                            at_any_corner(bounds[band].within_high, cell.corners);
            }
            if (possible) {
                mark_cell(sampled, cell, possible, masks);
                any |= possible;
            }
        }
    }
    return any;
}

// ---- Caves.

// The bits below each height, once it is rounded. The chunk begins at `y`.
LANES_INLINE bit_lanes lanes_below(float_lanes heights, int y) {
    float_lanes counts = lanes_floor_small(heights + 0.5f) - (float)y;
    bit_lanes shifts = (bit_lanes)lanes_to_int(lanes_clamp(counts, 0, CHUNK_SIZE - 1));
    return ((lanes_of_bits(1) << shifts) - 1) | (bit_lanes)(counts >= (float)CHUNK_SIZE);
}

static void cut_sphere(const struct tunnel_sphere *sphere, const float *wall_noise, int y,
                       uint32_t *masks) {
    // The floor is flat, so that a tunnel can be walked.
    const float flatness = sphere->height / sphere->radius, deepest = 0.7f * sphere->height;
    struct footprint area = sphere_footprint(sphere);
    for (int x = area.from_x; x <= area.to_x; x += LANES) {
        float_lanes columns = lanes_counting() + (float)x, along_x = columns - sphere->x;
        bit_lanes inside = (bit_lanes)(columns <= (float)area.to_x);
        for (int z = area.from_z; z <= area.to_z; z++) {
            int index = ring_index(x, z);
            float along_z = (float)z - sphere->z;
            float_lanes radius =
                sphere->radius * (1 + SPHERE_ROUGHNESS * lanes_load(wall_noise + index));
            float_lanes squared = radius * radius - (along_x * along_x + along_z * along_z);
            float_lanes rise = lanes_sqrt(lanes_max(squared, lanes_of(0))) * flatness;
            bit_lanes row;
            memcpy(&row, masks + index, sizeof row);
            row |= inside & lanes_below(sphere->y + rise, y) &
                   ~lanes_below(sphere->y - lanes_min(rise, lanes_of(deepest)), y);
            memcpy(masks + index, &row, sizeof row);
        }
    }
}

static bool confine(const uint32_t *restrict masks, struct confines confines,
                    uint32_t *restrict open) {
    uint32_t any = 0;
    for (int i = 0; i < RING_AREA; i++) {
        int limit = min_int(confines.limits[i], confines.tops[i] - confines.roof) - confines.y;
        uint32_t kept = masks[i] & confines.layers & bits_below(limit);
        open[i] |= kept;
        any |= kept;
    }
    return any;
}

// ---- Overhangs.

// A row's end meets the next row's start. What crosses there is further from the tile than it can
// spread.
static bool spread(const uint32_t *restrict rock, const uint32_t *restrict held,
                   const uint32_t *restrict below, const uint32_t *restrict above,
                   uint32_t *restrict grown) {
    uint32_t changed = 0;
    for (int i = 0; i < SUPPORT_AREA; i++) {
        uint32_t beside = held[i - 1] | held[i + 1] | held[i - SUPPORT_SIZE] |
                          held[i + SUPPORT_SIZE] | held[i] << 1 | held[i] >> 1 | below[i] >> 31 |
                          above[i] << 31;
        grown[i] = held[i] | (rock[i] & beside);
        changed |= grown[i] ^ held[i];
    }
    return changed;
}

// ---- Blocks.

static void paint(const uint32_t *restrict ring, trn_block block, trn_block *restrict blocks) {
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const uint32_t *masks = ring + ring_index(0, z);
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

static void place(const struct stratum *given, const int32_t *restrict tops,
                  const int8_t *restrict folds, int y, struct stratum_spans *restrict spans) {
    const struct stratum stratum = *given;
    int least_lift = INT16_MAX, most_lift = INT16_MIN, lowest = CHUNK_SIZE, highest = 0, cells = 0;
    for (int i = 0; i < CHUNK_AREA; i++) {
        int lift = stratum_lift(&stratum, folds[i]);
        struct interval heights = stratum_heights(&stratum, tops[i], lift);
        int from = clamp_int(heights.low - y, 0, CHUNK_SIZE);
        int to = clamp_int(heights.high + 1 - y, from, CHUNK_SIZE);
        spans->lifts[i] = (int16_t)lift;
        spans->from[i] = (int16_t)from;
        spans->to[i] = (int16_t)to;
        least_lift = min_int(least_lift, lift);
        most_lift = max_int(most_lift, lift);
        lowest = min_int(lowest, from);
        highest = max_int(highest, to);
        cells += to - from;
    }
    spans->least_lift = least_lift;
    spans->most_lift = most_lift;
    spans->lowest = lowest;
    spans->highest = highest;
    spans->is_whole = cells == CHUNK_VOLUME;
}

static void paint_layer(const struct stratum_spans *restrict spans, struct layer_paint paint,
                        trn_block *restrict layer) {
    for (int i = 0; i < CHUNK_AREA; i++) {
        bool changes = (layer[i] == paint.host) & (spans->lifts[i] >= paint.least_lift) &
                       (spans->lifts[i] <= paint.most_lift) & (spans->from[i] <= paint.y) &
                       (spans->to[i] > paint.y);
        layer[i] = changes ? paint.block : layer[i];
    }
}

const struct mask_kernels SIMD_NAME(mask_kernels) = {mark_volume, cut_sphere, confine,    spread,
                                                     paint,       place,      paint_layer};
