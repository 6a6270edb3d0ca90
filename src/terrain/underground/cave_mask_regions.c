// Choosing the region at each point of a cave mask's lattice.
#include "terrain/underground/cave_mask.h"

enum { REGION_AREA = REGION_POINTS * REGION_POINTS, REGION_COUNT = REGION_AREA * REGION_LAYERS };

// Gives a region the points of the lattice at which it holds. The chunk begins at `bottom`.
static void lay_region(const struct region *region, int index,
                       const struct lattice_columns *columns, int bottom, const float *where,
                       int32_t *restrict chosen) {
    struct zone zone = region->zone;
    // A range of y that falls between two layers of the lattice takes the nearer one.
    if ((zone.y.high & -REGION_STEP) < zone.y.low) {
        zone.y.low = zone.y.high = (zone.y.low + zone.y.high + REGION_STEP) >> 1 & -REGION_STEP;
    }
    // So does a range of depths, in each column: it is widened to one step of the lattice.
    if (zone.depth.high - zone.depth.low < REGION_STEP - 1) {
        zone.depth.low -= (REGION_STEP - 1 - (zone.depth.high - zone.depth.low)) / 2;
        zone.depth.high = zone.depth.low + REGION_STEP - 1;
    }
    int32_t in_biome[REGION_AREA], any = 0;
    for (int i = 0; i < REGION_COUNT; i++) {
        any |= where[i] > 0;
    }
    for (int i = 0; any && i < REGION_AREA; i++) {
        in_biome[i] = biome_set_has(&zone.biomes, columns->biome[i]);
    }
    for (int layer = 0; any && layer < REGION_LAYERS; layer++) {
        int y = bottom + (layer << REGION_STEP_SHIFT), first = layer * REGION_AREA;
        for (int i = 0; interval_has(zone.y, y) && i < REGION_AREA; i++) {
            int depth = max_int(columns->top[i] - 1 - y, 0);
            int holds = (where[first + i] > 0) & in_biome[i] & (depth >= zone.depth.low) &
                        (depth <= zone.depth.high);
            chosen[first + i] += (index + 1 - chosen[first + i]) & -holds;
        }
    }
}

// The last is laid first, so that the first that holds is left on top.
bool cave_mask_choose_regions(const struct underground *stage, const struct underground_site *site,
                              int y, struct cave_mask *caves, struct arena *scratch) {
    const struct lattice_columns *columns = &site->lattices[REGION_STEP_SHIFT];
    float values[REGION_LIMIT][REGION_COUNT], *where[REGION_LIMIT];
    for (int i = 0; i < REGION_LIMIT; i++) {
        where[i] = values[i];
    }
    if (!lattice_run(columns, stage->regions, chunk_of(y), where, scratch)) {
        return false;
    }
    int32_t chosen[REGION_COUNT] = {0};
    for (int i = stage->recipe->region_count - 1; i >= 0; i--) {
        lay_region(&stage->recipe->regions[i], i, columns, y, where[i], chosen);
    }
    uint8_t *regions = (uint8_t *)caves->regions;
    uint64_t present = 0;
    for (int i = 0; i < REGION_COUNT; i++) {
        regions[i] = (uint8_t)chosen[i];
        present |= UINT64_C(1) << chosen[i];
    }
    caves->present_regions = (uint32_t)(present >> 1);
    return true;
}
