// Strata: patterns of blocks that repeat with height, gently folded.
#include "terrain/underground/masks.h"
#include "terrain/underground/rock.h"

// The folds are two octaves of value noise, whose cells hold whole tiles.
enum { FOLD_OCTAVES = 2 };
static const int FOLD_SHIFTS[FOLD_OCTAVES] = {8, 6};
static const float FOLD_WEIGHTS[FOLD_OCTAVES] = {100, 27};

// One octave along a row of one of its cells.
struct fold_row {
    float west, east;
};

static float eased_share(int64_t coordinate, int shift) {
    float share = (float)(int)(coordinate & ((1 << shift) - 1)) / (float)(1 << shift);
    return share * share * (3 - 2 * share);
}

static float fold_corner(const struct underground *stage, int octave, int64_t x, int64_t z) {
    return (hash_unit(hash_cell2(stage->salt + octave, x, z)) * 2 - 1) * FOLD_WEIGHTS[octave];
}

static struct fold_row fold_row_at(const struct underground *stage, int octave, int64_t x,
                                   int64_t z) {
    int shift = FOLD_SHIFTS[octave];
    float south = eased_share(z, shift);
    x >>= shift;
    z >>= shift;
    return (struct fold_row){
        mix_float(fold_corner(stage, octave, x, z), fold_corner(stage, octave, x, z + 1), south),
        mix_float(fold_corner(stage, octave, x + 1, z), fold_corner(stage, octave, x + 1, z + 1),
                  south)};
}

// The folds of `count` columns along x, within one tile.
static void folds_of_row(const struct underground *stage, int64_t x, int64_t z, int count,
                         int8_t *folds) {
    float sums[CHUNK_SIZE] = {0};
    for (int octave = 0; octave < FOLD_OCTAVES; octave++) {
        struct fold_row row = fold_row_at(stage, octave, x, z);
        int shift = FOLD_SHIFTS[octave], first = (int)(x & ((1 << shift) - 1));
        for (int i = 0; i < count; i++) {
            sums[i] += mix_float(row.west, row.east, eased_share(first + i, shift));
        }
    }
    for (int i = 0; i < count; i++) {
        folds[i] = (int8_t)(int)sums[i];
    }
}

void folds_of_tile(const struct underground *stage, int64_t x, int64_t z, int8_t *folds) {
    for (int row = 0; row < CHUNK_SIZE; row++) {
        folds_of_row(stage, x, z + row, CHUNK_SIZE, folds + tile_index(0, row));
    }
}

// In blocks.
static int lift_of(const struct stratum *stratum, int fold) {
    return (fold * stratum->fold + 64) >> 7;
}

// The heights of a column that lie in a stratum. Empty in the wrong biome.
static struct interval heights_of(const struct stratum *stratum, int top, int biome, int lift) {
    const struct zone *zone = &stratum->zone;
    int highest = zone->depth.low > 0 ? top - 1 - zone->depth.low : INT32_MAX;
    struct interval heights = {max_int(zone->y.low + lift, top - 1 - zone->depth.high),
                               min_int(zone->y.high + lift, highest)};
    return biome_set_has(&zone->biomes, biome) ? heights : (struct interval){1, 0};
}

static trn_block pattern_at(const struct stratum *stratum, int y) {
    return stratum->pattern.blocks[floor_modulo(y, stratum->pattern.count)];
}

trn_block strata_block(const struct underground *stage, const struct columns *columns, int index,
                       int y, trn_block block) {
    for (int i = 0; i < stage->recipe->stratum_count; i++) {
        const struct stratum *stratum = &stage->recipe->strata[i];
        if (!hosts_have(&stratum->hosts, block) ||
            !zone_may_touch(&stratum->zone, columns, y, stratum->fold)) {
            continue;
        }
        trn_grid grid = columns->grid;
        int8_t fold;
        folds_of_row(stage, grid.x + (int64_t)(index % grid.width) * grid.step,
                     grid.z + (int64_t)(index / grid.width) * grid.step, 1, &fold);
        int lift = lift_of(stratum, fold);
        if (interval_has(heights_of(stratum, columns->top[index], columns->biome[index], lift),
                         y)) {
            block = pattern_at(stratum, y - lift);
        }
    }
    return block;
}

// Where a stratum lies in one chunk.
struct placing {
    int16_t lifts[CHUNK_AREA], from[CHUNK_AREA], to[CHUNK_AREA];
    int least_lift, most_lift;
    int lowest, highest; // of `from` and `to`
    bool is_whole;
};

static void place(const struct stratum *stratum, const struct columns *columns, const int8_t *folds,
                  int y, struct placing *placing) {
    int least_lift = INT16_MAX, most_lift = INT16_MIN, lowest = CHUNK_SIZE, highest = 0, cells = 0;
    for (int i = 0; i < CHUNK_AREA; i++) {
        int lift = lift_of(stratum, folds[i]);
        struct interval heights = heights_of(stratum, columns->top[i], columns->biome[i], lift);
        int from = clamp_int(heights.low - y, 0, CHUNK_SIZE);
        int to = clamp_int(heights.high + 1 - y, from, CHUNK_SIZE);
        placing->lifts[i] = (int16_t)lift;
        placing->from[i] = (int16_t)from;
        placing->to[i] = (int16_t)to;
        least_lift = min_int(least_lift, lift);
        most_lift = max_int(most_lift, lift);
        lowest = min_int(lowest, from);
        highest = max_int(highest, to);
        cells += to - from;
    }
    placing->least_lift = least_lift;
    placing->most_lift = most_lift;
    placing->lowest = lowest;
    placing->highest = highest;
    placing->is_whole = cells == CHUNK_VOLUME;
}

// A layer of a chunk crosses few of the pattern's bands, and each is painted in one pass.
static void paint_layer(const struct generator *generator, const struct stratum *stratum,
                        const struct placing *placing, int y, struct chunk *chunk) {
    int world_y = (int)chunk->position.y * CHUNK_SIZE + y;
    struct layer_paint paint = {placing->lifts, placing->from, placing->to, .y = (int16_t)y};
    for (int lift = placing->least_lift; lift <= placing->most_lift; lift++) {
        paint.block = pattern_at(stratum, world_y - lift);
        paint.low_fold = (int16_t)lift;
        while (lift < placing->most_lift &&
               pattern_at(stratum, world_y - lift - 1) == paint.block) {
            lift++;
        }
        paint.high_fold = (int16_t)lift;
        for (int i = 0; i < stratum->hosts.count; i++) {
            paint.host = stratum->hosts.blocks[i];
            if (paint.host != paint.block) {
                generator->underground->kernels->paint_layer(&paint,
                                                             chunk_blocks(chunk) + y * CHUNK_AREA);
            }
        }
    }
}

void strata_paint(const struct generator *generator, const struct columns *columns,
                  const int8_t *folds, struct chunk *chunk) {
    const struct underground_recipe *recipe = generator->underground->recipe;
    int y = (int)chunk->position.y * CHUNK_SIZE;
    bool skips = !generator->skips_nothing;
    for (int i = 0; i < recipe->stratum_count; i++) {
        const struct stratum *stratum = &recipe->strata[i];
        if (skips && (!zone_may_touch(&stratum->zone, columns, y, stratum->fold) ||
                      (chunk->is_uniform && !hosts_have(&stratum->hosts, chunk->fill)))) {
            continue;
        }
        struct placing placing;
        place(stratum, columns, folds, y, &placing);
        if (skips && chunk->is_uniform && placing.is_whole && stratum->pattern.count == 1) {
            chunk->fill = stratum->pattern.blocks[0];
            continue;
        }
        for (int layer = placing.lowest; layer < placing.highest; layer++) {
            paint_layer(generator, stratum, &placing, layer, chunk);
        }
    }
}
