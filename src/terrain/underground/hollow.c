// Cutting each kind of cave out of a chunk's masks.
#include "terrain/underground/hollow.h"

#include <string.h>

static const struct hollow empty_hollow = {.is_empty = true};

// One chunk while its hollow is being made.
struct digging {
    const struct generator *generator;
    const struct site *site;
    struct arena *scratch;
    int y; // of the chunk's lowest block
    bool failed;
};

// The grain over the ring, padded.
static void copy_grain(const struct digging *digging, float *grain) {
    const struct underground *stage = digging->generator->underground;
    int64_t x = digging->site->x, z = digging->site->z;
    for (int row = -1; row <= CHUNK_SIZE; row++) {
        const float *source = &stage->grain[(z + row) & (GRAIN_SIZE - 1)][x & (GRAIN_SIZE - 1)];
        grain[ring_index(-1, row)] = grain_at(stage, x - 1, z + row);
        memcpy(grain + ring_index(0, row), source, CHUNK_SIZE * sizeof *grain);
        grain[ring_index(CHUNK_SIZE, row)] = grain_at(stage, x + CHUNK_SIZE, z + row);
    }
    memset(grain + RING_AREA, 0, PADDING * sizeof *grain);
}

// Counts the columns under one bead. If the budget has stopped, the cache drops the hollow.
static bool pay_for_bead(const struct digging *digging, int cave_index, const struct bead *bead) {
    enum { WORK_OF_COLUMN = 2 };
    int side = min_int(2 * (int)bead->radius + 1, RING_SIZE);
    struct recipe_part part = {"caves", cave_index, "cutting this cave"};
    return recipe_spend(digging->generator->recipe, part, WORK_OF_COLUMN * side * side,
                        digging->scratch);
}

static bool cut_worms(const struct digging *digging, int cave_index, uint32_t *masks) {
    struct beads beads = digging->site->beads[cave_index];
    const float half = CHUNK_SIZE / 2.0f;
    float grain[RING_AREA + PADDING];
    bool cut = false;
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (fabsf(bead->y - (float)digging->y - half) > bead_rise(bead) + half &&
            !digging->generator->skips_nothing) {
            continue;
        }
        if (!pay_for_bead(digging, cave_index, bead)) {
            return false;
        }
        if (!cut) {
            copy_grain(digging, grain);
            memset(masks, 0, (RING_AREA + PADDING) * sizeof *masks);
            cut = true;
        }
        digging->generator->underground->kernels->cut_bead(bead, grain, digging->y, masks);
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

static bool cut_ravines(const struct digging *digging, int cave_index, uint32_t *masks) {
    struct beads beads = digging->site->beads[cave_index];
    const struct underground *stage = digging->generator->underground;
    const struct site *site = digging->site;
    float across[RING_AREA], depths[RING_AREA], ledges[CHUNK_SIZE];
    for (int i = 0; i < RING_AREA; i++) {
        across[i] = 1;
        depths[i] = 0;
    }
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (!pay_for_bead(digging, cave_index, bead)) {
            return false;
        }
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
        int64_t layer = floor_divide(digging->y + y, 3);
        ledges[y] = 0.7f + 0.4f * hash_unit(hash_combine(stage->salt, (uint64_t)layer));
    }
    for (int i = 0; i < RING_AREA; i++) {
        masks[i] = ravine_column(ledges, across[i], depths[i], site->top[i] - digging->y);
    }
    return true;
}

static bool cut_volume(struct digging *digging, int cave_index, uint32_t *masks) {
    const struct underground *stage = digging->generator->underground;
    const struct volume_programs *programs = &stage->cave_volumes[cave_index];
    const struct footing *footing = &digging->site->footings[programs->volume->step_shift];
    struct arena_mark mark = arena_mark(digging->scratch);
    struct sampled_volume sampled;
    digging->failed |= !volume_sample(digging->generator, programs, footing, chunk_of(digging->y),
                                      &sampled, digging->scratch);
    bool cut = !digging->failed && stage->kernels->mark_volume(&sampled, masks);
    arena_rewind(digging->scratch, mark);
    return cut;
}

static uint32_t layers_of(const struct cave *cave, int y) {
    return bits_between(cave->y.low - y, cave->y.high + 1 - y);
}

static bool is_out_of_reach(const struct digging *digging, int cave_index) {
    const struct underground *stage = digging->generator->underground;
    const struct cave *cave = &stage->recipe->caves[cave_index];
    const struct site *site = digging->site;
    int highest = cave->roof ? site->highest_nearby_top - cave->roof : site->highest_top;
    if (digging->y >= highest || !layers_of(cave, digging->y)) {
        return true;
    }
    if (cave->kind == CAVE_RAVINE &&
        digging->y + CHUNK_SIZE < site->lowest_top - (int)cave->wandering.depth.high) {
        return true;
    }
    return cave_wanders(cave) ? site->beads[cave_index].count == 0
                              : stage->cave_volumes[cave_index].is_empty;
}

// Sets the masks to one cave, as if there were ground everywhere. False if it is not here.
static bool cut_cave(struct digging *digging, int cave_index, uint32_t *masks) {
    const struct cave *cave = &digging->generator->underground->recipe->caves[cave_index];
    if (!digging->generator->skips_nothing && is_out_of_reach(digging, cave_index)) {
        return false;
    }
    if (cave->kind == CAVE_RAVINE) {
        return cut_ravines(digging, cave_index, masks);
    }
    return cave->kind == CAVE_WORM ? cut_worms(digging, cave_index, masks)
                                   : cut_volume(digging, cave_index, masks);
}

// Adds to `open` what lies within a cave's range of y, under its roof and under the site's limit.
static bool confine(const struct digging *digging, const struct cave *cave, const uint32_t *masks,
                    uint32_t *open) {
    const struct site *site = digging->site;
    struct confines confines = {.layers = layers_of(cave, digging->y),
                                .limits = site->cave_limit,
                                .tops = cave->roof ? site->nearby_top : site->top,
                                .roof = cave->roof,
                                .y = digging->y};
    return digging->generator->underground->kernels->confine(masks, confines, open);
}

// Adds to `wet` the part of a cave that is under its lake's level. A lake always has some roof, so
// that the open air is never beside it.
static bool flood(const struct digging *digging, const struct cave *cave, const uint32_t *masks,
                  uint32_t *wet) {
    struct cave flooded = *cave;
    flooded.roof = max_int(cave->roof, 1);
    flooded.y.high = min_int(cave->y.high, cave->lake_level - 1);
    return confine(digging, &flooded, masks, wet);
}

static void add_lake(struct digging *digging, const struct cave *cave, const uint32_t *masks,
                     struct hollow *hollow, struct arena *storage) {
    struct lake lake = {.block = cave->lake, .next = hollow->lakes};
    if (flood(digging, cave, masks, lake.masks)) {
        struct lake *kept = ARENA_TAKE(storage, struct lake, 1);
        digging->failed |= !kept;
        hollow->lakes = kept ? memcpy(kept, &lake, sizeof lake) : NULL;
    }
}

// The lakes of the chunk above, as far as its lowest layer goes.
static void flood_above(struct digging *digging, uint32_t *wet) {
    const struct underground_recipe *recipe = digging->generator->underground->recipe;
    struct digging above = *digging;
    above.y += CHUNK_SIZE;
    for (int index = 0; index < recipe->cave_count; index++) {
        const struct cave *cave = &recipe->caves[index];
        uint32_t masks[RING_AREA];
        if (cave->lake != AIR && above.y < cave->lake_level && interval_has(cave->y, above.y) &&
            cut_volume(&above, index, masks)) {
            flood(&above, cave, masks, wet);
        }
    }
    digging->failed |= above.failed;
}

// Any other cave that meets a lake under its level ends in a wall, so lakes are contained whatever
// the recipe says.
static void build_dams(struct digging *digging, struct hollow *hollow) {
    uint32_t wet[RING_AREA] = {0}, wet_above[RING_AREA] = {0};
    flood_above(digging, wet_above);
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

// Caves that graze each other, or the surface, leave splinters of rock, and some of those float.
// Every block with open space on all four sides goes.
static void remove_splinters(const struct digging *digging, uint32_t *open) {
    const struct site *site = digging->site;
    uint32_t space[RING_AREA];
    memcpy(space, open, sizeof space);
    bool meets_sky = digging->y + CHUNK_SIZE > site->lowest_top;
    for (int i = 0; meets_sky && i < RING_AREA; i++) {
        space[i] |= ~bits_below(site->top[i] - digging->y);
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
            open[i] |= splinters[x] & beside & bits_below(site->cave_limit[i] - digging->y);
        }
    }
}

// False if nothing is open.
static bool cut_caves(struct digging *digging, struct hollow *hollow, struct arena *storage) {
    const struct underground_recipe *recipe = digging->generator->underground->recipe;
    uint32_t masks[RING_AREA + PADDING];
    bool any = false, may_be_wet = false;
    for (int index = 0; index < recipe->cave_count; index++) {
        const struct cave *cave = &recipe->caves[index];
        bool floods = cave->lake != AIR && digging->y < cave->lake_level &&
                      digging->y + CHUNK_SIZE >= cave->y.low;
        may_be_wet |= floods;
        if (!cut_cave(digging, index, masks)) {
            continue;
        }
        if (floods) {
            add_lake(digging, cave, masks, hollow, storage);
        }
        any |= confine(digging, cave, masks, hollow->open);
    }
    if (any) {
        remove_splinters(digging, hollow->open);
    }
    if (any && may_be_wet) {
        build_dams(digging, hollow);
    }
    return any;
}

const void *hollow_make(void *context, trn_position key, struct arena *storage) {
    struct digging *digging = context;
    (void)key;
    struct hollow hollow = {0};
    bool any = cut_caves(digging, &hollow, storage);
    if (digging->failed || !any) {
        return digging->failed ? NULL : &empty_hollow;
    }
    const struct underground *stage = digging->generator->underground;
    if (stage->regions &&
        !hollow_choose_regions(stage, digging->site, digging->y, &hollow, digging->scratch)) {
        return NULL;
    }
    struct hollow *kept = ARENA_TAKE(storage, struct hollow, 1);
    return kept ? memcpy(kept, &hollow, sizeof hollow) : NULL;
}

struct cache_hold hollow_of_chunk(const struct generator *generator, const struct site *site,
                                  int64_t chunk_y, struct arena *scratch) {
    const struct underground *stage = generator->underground;
    struct digging digging = {generator, site, scratch, (int)chunk_y * CHUNK_SIZE, false};
    bool is_near = generator->skips_nothing;
    for (int i = 0; i < stage->recipe->cave_count && !is_near; i++) {
        is_near = !is_out_of_reach(&digging, i);
    }
    if (!is_near) {
        return (struct cache_hold){.value = &empty_hollow};
    }
    return cache_get(stage->hollows, (trn_position){chunk_of(site->x), chunk_y, chunk_of(site->z)},
                     &digging, scratch);
}
