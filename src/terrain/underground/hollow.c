// Cutting each kind of cave out of a chunk's masks.
#include "terrain/underground/hollow.h"

#include <string.h>

// A worm's floor is flat, this share of its vertical radius below its centre.
static const float WORM_FLOOR = 0.7f;

static const struct hollow empty_hollow = {.is_empty = true};

struct carving {
    const struct generator *generator;
    const struct site *site;
    struct arena *scratch;
    int64_t chunk_y;
    int y; // of the chunk's lowest block
    bool failed;
};

// The columns of the ring that a bead may touch.
struct footprint {
    int from_x, to_x, from_z, to_z;
};

static struct footprint footprint_of(const struct bead *bead) {
    float reach = bead_reach(bead);
    return (struct footprint){max_int(floor_to_int(bead->x - reach), -1),
                              min_int(floor_to_int(bead->x + reach) + 1, CHUNK_SIZE),
                              max_int(floor_to_int(bead->z - reach), -1),
                              min_int(floor_to_int(bead->z + reach) + 1, CHUNK_SIZE)};
}

static float distance_squared(const struct bead *bead, int x, int z) {
    float along_x = (float)x - bead->x, along_z = (float)z - bead->z;
    return along_x * along_x + along_z * along_z;
}

static void cut_bead(const struct carving *carving, const struct bead *bead, uint32_t *masks) {
    const struct underground *stage = carving->generator->underground;
    const struct site *site = carving->site;
    struct footprint area = footprint_of(bead);
    float flatness = bead->height / bead->radius, deepest = bead->height * WORM_FLOOR;
    for (int z = area.from_z; z <= area.to_z; z++) {
        for (int x = area.from_x; x <= area.to_x; x++) {
            float grain = grain_at(stage, site->x + x, site->z + z);
            float radius = bead->radius * (1 + BEAD_ROUGHNESS * grain);
            float rise = sqrtf(max_float(radius * radius - distance_squared(bead, x, z), 0));
            rise *= flatness;
            masks[ring_index(x, z)] |=
                bits_between(round_to_int(bead->y - min_float(rise, deepest)) - carving->y,
                             round_to_int(bead->y + rise) - carving->y);
        }
    }
}

static bool cut_worms(const struct carving *carving, struct beads beads, uint32_t *masks) {
    bool cut = false;
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (carving->generator->skips_nothing ||
            fabsf(bead->y - (float)carving->y - CHUNK_SIZE / 2.0f) <=
                bead_rise(bead) + CHUNK_SIZE / 2.0f) {
            cut_bead(carving, bead, masks);
            cut = true;
        }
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
        struct footprint area = footprint_of(bead);
        for (int z = area.from_z; z <= area.to_z; z++) {
            for (int x = area.from_x; x <= area.to_x; x++) {
                float grain = grain_at(stage, site->x + x, site->z + z);
                float share = sqrtf(distance_squared(bead, x, z)) /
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

// Clears the bits outside a cave's volume, in the chunk at `chunk_y`. False if none is left.
static bool keep_volume(struct carving *carving, int cave_index, int64_t chunk_y, uint32_t *masks) {
    const struct underground *stage = carving->generator->underground;
    const struct volume *volume = &stage->recipe->caves[cave_index].volume;
    const struct footing *footing = &carving->site->footings[volume->spacing_shift];
    bool any = true;
    for (int i = 0; i < volume->band_count && (any || carving->generator->skips_nothing); i++) {
        struct arena_mark mark = arena_mark(carving->scratch);
        struct band_test test;
        float *values = band_test_begin(carving->generator, footing->lattice, volume->bands[i],
                                        &test, carving->scratch);
        carving->failed |=
            !values || !footing_run(footing, stage->cave_volumes[cave_index].bands[i], chunk_y,
                                    &values, carving->scratch);
        any = !carving->failed && stage->kernels->keep_band(&test, masks);
        arena_rewind(carving->scratch, mark);
    }
    return any;
}

static void fill_masks(uint32_t *masks, uint32_t bits) {
    for (int i = 0; i < RING_AREA; i++) {
        masks[i] = bits;
    }
}

static uint32_t layers_of(const struct cave *cave, int y) {
    return bits_between(cave->y.low - y, cave->y.high + 1 - y);
}

static bool is_out_of_reach(const struct carving *carving, int cave_index) {
    const struct underground *stage = carving->generator->underground;
    const struct cave *cave = &stage->recipe->caves[cave_index];
    const struct site *site = carving->site;
    int roof = cave->cover ? site->highest_nearby_top - cave->cover : site->highest_top;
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
    if (cave->kind == CAVE_WORM) {
        fill_masks(masks, 0);
        return cut_worms(carving, carving->site->beads[cave_index], masks);
    }
    fill_masks(masks, UINT32_MAX);
    return keep_volume(carving, cave_index, carving->chunk_y, masks);
}

// Keeps a cave within its range of y, under its cover and under the site's roof.
static void confine(const struct carving *carving, const struct cave *cave, uint32_t *masks) {
    const struct site *site = carving->site;
    uint32_t layers = layers_of(cave, carving->y);
    bool is_deep = carving->y + CHUNK_SIZE <= site->lowest_roof - cave->cover;
    if (is_deep && !carving->generator->skips_nothing) {
        for (int i = 0; i < RING_AREA; i++) {
            masks[i] &= layers;
        }
        return;
    }
    for (int i = 0; i < RING_AREA; i++) {
        if (masks[i]) {
            int cover = cave->cover ? site->nearby_top[i] - cave->cover : INT16_MAX;
            masks[i] &= layers & bits_below(min_int(site->roof[i], cover) - carving->y);
        }
    }
}

// The part of a cave that is under its lake's level, in the chunk that is `up` chunks higher. A
// lake always has some cover, so that the open air is never beside it.
static void flood(const struct carving *carving, const struct cave *cave, int up, uint32_t *masks) {
    struct carving moved = *carving;
    moved.y += up * CHUNK_SIZE;
    struct cave flooded = *cave;
    flooded.cover = max_int(cave->cover, 1);
    flooded.y.high = min_int(cave->y.high, cave->lake_level - 1);
    confine(&moved, &flooded, masks);
}

// Adds the lake of a cave whose masks are given.
static void add_lake(struct carving *carving, const struct cave *cave, const uint32_t *masks,
                     struct hollow *hollow, struct arena *storage) {
    struct lake *lake = ARENA_TAKE(storage, struct lake, 1);
    carving->failed |= !lake;
    if (lake) {
        memcpy(lake->masks, masks, sizeof lake->masks);
        flood(carving, cave, 0, lake->masks);
        lake->block = cave->lake;
        lake->next = hollow->lakes;
        hollow->lakes = lake;
    }
}

// Where a lake in the lowest layer of the chunk above would rest on air here, the rock stays.
static void dam_from_above(struct carving *carving, uint32_t *dams) {
    const struct underground_recipe *recipe = carving->generator->underground->recipe;
    int y = carving->y + CHUNK_SIZE;
    for (int index = 0; index < recipe->cave_count; index++) {
        const struct cave *cave = &recipe->caves[index];
        if (cave->lake == AIR || y >= cave->lake_level || !interval_has(cave->y, y)) {
            continue;
        }
        uint32_t masks[RING_AREA];
        fill_masks(masks, 1);
        if (keep_volume(carving, index, carving->chunk_y + 1, masks)) {
            flood(carving, cave, 1, masks);
            for (int i = 0; i < RING_AREA; i++) {
                dams[i] |= masks[i] << (CHUNK_SIZE - 1);
            }
        }
    }
}

// Any other cave that meets a lake under its level ends in a wall, so lakes are contained whatever
// the recipe says.
static void build_dams(struct carving *carving, struct hollow *hollow) {
    uint32_t wet[RING_AREA] = {0}, dams[RING_AREA] = {0};
    dam_from_above(carving, dams);
    for (const struct lake *lake = hollow->lakes; lake; lake = lake->next) {
        for (int i = 0; i < RING_AREA; i++) {
            wet[i] |= lake->masks[i];
        }
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        for (int i = ring_index(0, z); i < ring_index(CHUNK_SIZE, z); i++) {
            uint32_t beside = wet[i - 1] | wet[i + 1] | wet[i - RING_SIZE] | wet[i + RING_SIZE];
            hollow->open[i] &= wet[i] | ~(beside | wet[i] >> 1 | dams[i]);
        }
    }
}

static uint8_t choose_region(const struct underground_recipe *recipe, float *const *where,
                             int index, int y, int depth, int biome) {
    for (int i = 0; i < recipe->region_count; i++) {
        const struct zone *zone = &recipe->regions[i].zone;
        if (where[i][index] > 0 && interval_has(zone->y, y) && interval_has(zone->depth, depth) &&
            biome_set_has(&zone->biomes, biome)) {
            return (uint8_t)i;
        }
    }
    return NO_REGION;
}

static bool choose_regions(const struct carving *carving, struct hollow *hollow) {
    enum { AREA = REGION_POINTS * REGION_POINTS, COUNT = AREA * REGION_LAYERS };
    const struct underground *stage = carving->generator->underground;
    const struct footing *footing = &carving->site->footings[REGION_SPACING_SHIFT];
    float values[REGION_LIMIT][COUNT], *where[REGION_LIMIT];
    for (int i = 0; i < REGION_LIMIT; i++) {
        where[i] = values[i];
    }
    if (!footing_run(footing, stage->regions, carving->chunk_y, where, carving->scratch)) {
        return false;
    }
    for (int layer = 0; layer < REGION_LAYERS; layer++) {
        int y = carving->y + (layer << REGION_SPACING_SHIFT);
        for (int i = 0; i < AREA; i++) {
            uint8_t region = choose_region(stage->recipe, where, layer * AREA + i, y,
                                           max_int(footing->top[i] - 1 - y, 0), footing->biome[i]);
            hollow->regions[layer][i / REGION_POINTS][i % REGION_POINTS] = region;
            hollow->present_regions |= region != NO_REGION ? 1u << region : 0;
        }
    }
    return true;
}

// False if nothing is open.
static bool cut_caves(struct carving *carving, struct hollow *hollow, struct arena *storage) {
    const struct underground_recipe *recipe = carving->generator->underground->recipe;
    uint32_t masks[RING_AREA], any = 0;
    bool may_be_wet = false;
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
        confine(carving, cave, masks);
        for (int i = 0; i < RING_AREA; i++) {
            hollow->open[i] |= masks[i];
            any |= masks[i];
        }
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
    struct carving carving = {generator, site, scratch, chunk_y, (int)chunk_y * CHUNK_SIZE, false};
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
