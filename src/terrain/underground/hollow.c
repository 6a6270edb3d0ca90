// Cutting each kind of cave out of a chunk's masks.
#include "terrain/underground/hollow.h"

#include <string.h>

static const struct hollow empty_hollow = {.is_empty = true};

struct carving {
    const struct generator *generator;
    const struct site *site;
    struct arena *scratch;
    int y; // of the chunk's lowest block
    bool failed;
};

// The grain over the ring, padded.
static void copy_grain(const struct carving *carving, float *grain) {
    const struct underground *stage = carving->generator->underground;
    int64_t x = carving->site->x, z = carving->site->z;
    for (int row = -1; row <= CHUNK_SIZE; row++) {
        const float *source = &stage->grain[(z + row) & (GRAIN_SIZE - 1)][x & (GRAIN_SIZE - 1)];
        grain[ring_index(-1, row)] = grain_at(stage, x - 1, z + row);
        memcpy(grain + ring_index(0, row), source, CHUNK_SIZE * sizeof *grain);
        grain[ring_index(CHUNK_SIZE, row)] = grain_at(stage, x + CHUNK_SIZE, z + row);
    }
    memset(grain + RING_AREA, 0, PADDING * sizeof *grain);
}

static bool cut_worms(const struct carving *carving, struct beads beads, uint32_t *masks) {
    const float half = CHUNK_SIZE / 2.0f;
    float grain[RING_AREA + PADDING];
    bool cut = false;
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (fabsf(bead->y - (float)carving->y - half) > bead_rise(bead) + half &&
            !carving->generator->skips_nothing) {
            continue;
        }
        if (!cut) {
            copy_grain(carving, grain);
            memset(masks, 0, (RING_AREA + PADDING) * sizeof *masks);
            cut = true;
        }
        carving->generator->underground->kernels->cut_bead(bead, grain, carving->y, masks);
    }
    return cut;
}

// A ravine narrows toward its floor, and harder layers jut out of its walls as ledges. `across` is
// 0 on its middle line and 1 at its edge.
static uint32_t ravine_column(const float *ledges, float across, float depth, int top) {
    uint32_t mask = 0;
    for (int y = max_int(top - (int)depth, 0); y < min_int(top, CHUNK_SIZE); y++) {
        float down = (float)(top - y) / depth, squared = down * down;
        float width = (1 - squared * squared * squared) * (1 - 0.4f * down);
        mask |= (uint32_t)(across < width * (top - y > 3 ? ledges[y] : 1)) << y;
    }
    return mask;
}

static bool cut_ravines(const struct carving *carving, struct beads beads, uint32_t *masks) {
    const struct underground *stage = carving->generator->underground;
    const struct site *site = carving->site;
    float across[RING_AREA], depths[RING_AREA], ledges[CHUNK_SIZE];
    for (int i = 0; i < RING_AREA; i++) {
        across[i] = 1;
        depths[i] = 0;
    }
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        struct footprint area = bead_footprint(bead);
        for (int z = area.from_z; z <= area.to_z; z++) {
            for (int x = area.from_x; x <= area.to_x; x++) {
                float grain = grain_at(stage, site->x + x, site->z + z);
                float along_x = (float)x - bead->x, along_z = (float)z - bead->z;
                float share = sqrtf(along_x * along_x + along_z * along_z) /
                              (bead->radius * (1 + BEAD_ROUGHNESS * grain));
                if (share < across[ring_index(x, z)]) {
                    across[ring_index(x, z)] = share;
                    depths[ring_index(x, z)] = bead->height;
                }
            }
        }
    }
    for (int y = 0; y < CHUNK_SIZE; y++) {
        int64_t layer = floor_divide(carving->y + y, 3);
        ledges[y] = 0.7f + 0.4f * hash_unit(hash_combine(stage->salt, (uint64_t)layer));
    }
    for (int i = 0; i < RING_AREA; i++) {
        masks[i] = ravine_column(ledges, across[i], depths[i], site->top[i] - carving->y);
    }
    return true;
}

static bool cut_volume(struct carving *carving, int cave_index, uint32_t *masks) {
    const struct underground *stage = carving->generator->underground;
    const struct volume_programs *programs = &stage->cave_volumes[cave_index];
    const struct footing *footing = &carving->site->footings[programs->volume->spacing_shift];
    struct arena_mark mark = arena_mark(carving->scratch);
    struct sampled_volume sampled;
    carving->failed |= !volume_sample(carving->generator, programs, footing, chunk_of(carving->y),
                                      &sampled, carving->scratch);
    bool cut = !carving->failed && stage->kernels->mark_volume(&sampled, masks);
    arena_rewind(carving->scratch, mark);
    return cut;
}

static uint32_t layers_of(const struct cave *cave, int y) {
    return bits_between(cave->y.low - y, cave->y.high + 1 - y);
}

static bool is_out_of_reach(const struct carving *carving, int cave_index) {
    const struct underground *stage = carving->generator->underground;
    const struct cave *cave = &stage->recipe->caves[cave_index];
    const struct site *site = carving->site;
    int roof = cave->roof ? site->highest_nearby_top - cave->roof : site->highest_top;
    if (carving->y >= roof || !layers_of(cave, carving->y)) {
        return true;
    }
    if (cave->kind == CAVE_RAVINE &&
        carving->y + CHUNK_SIZE < site->lowest_top - (int)cave->wandering.depth.high) {
        return true;
    }
    return cave_wanders(cave) ? site->beads[cave_index].count == 0
                              : stage->cave_volumes[cave_index].is_empty;
}

// Sets the masks to one cave, as if there were ground everywhere. False if it is not here.
static bool cut_cave(struct carving *carving, int cave_index, uint32_t *masks) {
    const struct cave *cave = &carving->generator->underground->recipe->caves[cave_index];
    if (!carving->generator->skips_nothing && is_out_of_reach(carving, cave_index)) {
        return false;
    }
    if (cave->kind == CAVE_RAVINE) {
        return cut_ravines(carving, carving->site->beads[cave_index], masks);
    }
    return cave->kind == CAVE_WORM ? cut_worms(carving, carving->site->beads[cave_index], masks)
                                   : cut_volume(carving, cave_index, masks);
}

// Adds to `open` what lies within a cave's range of y, under its cover and under the site's roof.
static bool confine(const struct carving *carving, const struct cave *cave, const uint32_t *masks,
                    uint32_t *open) {
    const struct site *site = carving->site;
    struct confines confines = {layers_of(cave, carving->y), site->roof,
                                cave->roof ? site->nearby_top : site->roof, carving->y,
                                carving->y + cave->roof};
    return carving->generator->underground->kernels->confine(masks, confines, open);
}

// Adds to `wet` the part of a cave that is under its lake's level. A lake always has some cover, so
// that the open air is never beside it.
static bool flood(const struct carving *carving, const struct cave *cave, const uint32_t *masks,
                  uint32_t *wet) {
    struct cave flooded = *cave;
    flooded.roof = max_int(cave->roof, 1);
    flooded.y.high = min_int(cave->y.high, cave->lake_level - 1);
    return confine(carving, &flooded, masks, wet);
}

static void add_lake(struct carving *carving, const struct cave *cave, const uint32_t *masks,
                     struct hollow *hollow, struct arena *storage) {
    struct lake lake = {.block = cave->lake, .next = hollow->lakes};
    if (flood(carving, cave, masks, lake.masks)) {
        struct lake *kept = ARENA_TAKE(storage, struct lake, 1);
        carving->failed |= !kept;
        hollow->lakes = kept ? memcpy(kept, &lake, sizeof lake) : NULL;
    }
}

// The lakes of the chunk above, as far as its lowest layer goes.
static void flood_above(struct carving *carving, uint32_t *wet) {
    const struct underground_recipe *recipe = carving->generator->underground->recipe;
    struct carving above = *carving;
    above.y += CHUNK_SIZE;
    for (int index = 0; index < recipe->cave_count; index++) {
        const struct cave *cave = &recipe->caves[index];
        uint32_t masks[RING_AREA];
        if (cave->lake != AIR && above.y < cave->lake_level && interval_has(cave->y, above.y) &&
            cut_volume(&above, index, masks)) {
            flood(&above, cave, masks, wet);
        }
    }
    carving->failed |= above.failed;
}

// Any other cave that meets a lake under its level ends in a wall, so lakes are contained whatever
// the recipe says.
static void build_dams(struct carving *carving, struct hollow *hollow) {
    uint32_t wet[RING_AREA] = {0}, wet_above[RING_AREA] = {0};
    flood_above(carving, wet_above);
    for (const struct lake *lake = hollow->lakes; lake; lake = lake->next) {
        for (int i = 0; i < RING_AREA; i++) {
            wet[i] |= lake->masks[i];
        }
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        for (int i = ring_index(0, z); i < ring_index(CHUNK_SIZE, z); i++) {
            uint32_t beside = wet[i - 1] | wet[i + 1] | wet[i - RING_SIZE] | wet[i + RING_SIZE];
            hollow->open[i] &= wet[i] | ~(beside | wet[i] >> 1 | wet_above[i] << 31);
        }
    }
}

enum { REGION_AREA = REGION_POINTS * REGION_POINTS, REGION_COUNT = REGION_AREA * REGION_LAYERS };

// Gives a region the points of the lattice at which it holds.
static void lay_region(const struct carving *carving, int index, const float *where,
                       int32_t *restrict chosen) {
    const struct zone zone = carving->generator->underground->recipe->regions[index].zone;
    const struct footing *footing = &carving->site->footings[REGION_SPACING_SHIFT];
    int32_t in_biome[REGION_AREA], any = 0;
    for (int i = 0; i < REGION_COUNT; i++) {
        any |= where[i] > 0;
    }
    for (int i = 0; any && i < REGION_AREA; i++) {
        in_biome[i] = biome_set_has(&zone.biomes, footing->biome[i]);
    }
    for (int layer = 0; any && layer < REGION_LAYERS; layer++) {
        int y = carving->y + (layer << REGION_SPACING_SHIFT), first = layer * REGION_AREA;
        for (int i = 0; interval_has(zone.y, y) && i < REGION_AREA; i++) {
            int depth = max_int(footing->top[i] - 1 - y, 0);
            int holds = (where[first + i] > 0) & in_biome[i] & (depth >= zone.depth.low) &
                        (depth <= zone.depth.high);
            chosen[first + i] += (index + 1 - chosen[first + i]) & -holds;
        }
    }
}

// The last is laid first, so that the first that holds is left on top.
static bool choose_regions(const struct carving *carving, struct hollow *hollow) {
    const struct underground *stage = carving->generator->underground;
    const struct footing *footing = &carving->site->footings[REGION_SPACING_SHIFT];
    float values[REGION_LIMIT][REGION_COUNT], *where[REGION_LIMIT];
    for (int i = 0; i < REGION_LIMIT; i++) {
        where[i] = values[i];
    }
    if (!footing_run(footing, stage->regions, chunk_of(carving->y), where, carving->scratch)) {
        return false;
    }
    int32_t chosen[REGION_COUNT] = {0};
    for (int i = stage->recipe->region_count - 1; i >= 0; i--) {
        lay_region(carving, i, where[i], chosen);
    }
    uint8_t *regions = (uint8_t *)hollow->regions;
    uint64_t present = 0;
    for (int i = 0; i < REGION_COUNT; i++) {
        regions[i] = (uint8_t)chosen[i];
        present |= UINT64_C(1) << chosen[i];
    }
    hollow->present_regions = (uint32_t)(present >> 1);
    return true;
}

// Caves that graze each other, or the surface, leave splinters of rock, and some of those float.
// Every block with open space on all four sides goes.
static void remove_splinters(const struct carving *carving, uint32_t *open) {
    const struct site *site = carving->site;
    uint32_t space[RING_AREA];
    memcpy(space, open, sizeof space);
    bool meets_sky = carving->y + CHUNK_SIZE > site->lowest_top;
    for (int i = 0; meets_sky && i < RING_AREA; i++) {
        space[i] |= ~bits_below(site->top[i] - carving->y);
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        uint32_t splinters[CHUNK_SIZE], any = 0;
        for (int x = 0, i = ring_index(0, z); x < CHUNK_SIZE; x++, i++) {
            splinters[x] = ~space[i] & space[i - 1] & space[i + 1] & space[i - RING_SIZE] &
                           space[i + RING_SIZE];
            any |= splinters[x];
        }
        for (int x = 0, i = ring_index(0, z); any && x < CHUNK_SIZE; x++, i++) {
            // One with only sky around it is a peak of the heightmap, and stays.
            uint32_t beside = open[i - 1] | open[i + 1] | open[i - RING_SIZE] | open[i + RING_SIZE];
            open[i] |= splinters[x] & beside & bits_below(site->roof[i] - carving->y);
        }
    }
}

// False if nothing is open.
static bool cut_caves(struct carving *carving, struct hollow *hollow, struct arena *storage) {
    const struct underground_recipe *recipe = carving->generator->underground->recipe;
    uint32_t masks[RING_AREA + PADDING];
    bool any = false, may_be_wet = false;
    for (int index = 0; index < recipe->cave_count; index++) {
        const struct cave *cave = &recipe->caves[index];
        bool floods = cave->lake != AIR && carving->y < cave->lake_level &&
                      carving->y + CHUNK_SIZE >= cave->y.low;
        may_be_wet |= floods;
        if (!cut_cave(carving, index, masks)) {
            continue;
        }
        if (floods) {
            add_lake(carving, cave, masks, hollow, storage);
        }
        any |= confine(carving, cave, masks, hollow->open);
    }
    if (any) {
        remove_splinters(carving, hollow->open);
    }
    if (any && may_be_wet) {
        build_dams(carving, hollow);
    }
    return any;
}

const void *hollow_make(void *context, trn_position key, struct arena *storage) {
    struct carving *carving = context;
    (void)key;
    struct hollow hollow = {0};
    bool any = cut_caves(carving, &hollow, storage);
    if (carving->failed || !any) {
        return carving->failed ? NULL : &empty_hollow;
    }
    if (carving->generator->underground->regions && !choose_regions(carving, &hollow)) {
        return NULL;
    }
    struct hollow *kept = ARENA_TAKE(storage, struct hollow, 1);
    return kept ? memcpy(kept, &hollow, sizeof hollow) : NULL;
}

struct cache_hold hollow_of_chunk(const struct generator *generator, const struct site *site,
                                  int64_t chunk_y, struct arena *scratch) {
    const struct underground *stage = generator->underground;
    struct carving carving = {generator, site, scratch, (int)chunk_y * CHUNK_SIZE, false};
    bool is_near = generator->skips_nothing;
    for (int i = 0; i < stage->recipe->cave_count && !is_near; i++) {
        is_near = !is_out_of_reach(&carving, i);
    }
    if (!is_near) {
        return (struct cache_hold){.value = &empty_hollow};
    }
    return cache_get(stage->hollows, (trn_position){chunk_of(site->x), chunk_y, chunk_of(site->z)},
                     &carving);
}
