// Making a site. Caves are kept from water here, by giving each column a roof that lies some way
// under the lowest bed near it. No cave then has air beside or under any sea, lake or river.
#include "terrain/underground/site.h"

#include "terrain/underground/rock.h"

#include <string.h>

enum {
    SHELL_THICKNESS = 4, // of the ground that is kept under a bed
    SHELL_REACH = 5,     // and how far to either side of it
    COVER_REACH = 2,     // how far to look for a cliff that a covered cave must not break through
    WIDE_MARGIN = 1 + SHELL_REACH,
    WIDE_SIZE = CHUNK_SIZE + 2 * WIDE_MARGIN,
};

// Heights over a tile and WIDE_MARGIN columns around it.
struct heights {
    int16_t y[WIDE_SIZE][WIDE_SIZE];
};

static int16_t narrow(int32_t y) {
    return (int16_t)clamp_int(y, INT16_MIN, INT16_MAX);
}

// `guarded` gets the roof that each column needs for itself.
static void gather_tops(const struct neighbourhood *around, const bool *loaded,
                        struct heights *restrict tops, struct heights *restrict guarded) {
    for (int row = 0; row < WIDE_SIZE; row++) {
        int z = row - WIDE_MARGIN;
        for (int x = -WIDE_MARGIN, count; x < CHUNK_SIZE + WIDE_MARGIN; x += count) {
            count = chunk_of(x) == 0 ? CHUNK_SIZE : WIDE_MARGIN;
            const struct columns *tile = neighbourhood_tile(around, x, z);
            int first = tile_index(within_chunk(x), within_chunk(z));
            const int32_t *top = tile->top + first, *water_top = tile->water_top + first;
            const bool *bears = loaded + (z + SUPPORT_REACH) * SUPPORT_SIZE + x + SUPPORT_REACH;
            for (int i = 0; i < count; i++) {
                bool guards = (water_top[i] != NO_WATER) | bears[i];
                tops->y[row][x + WIDE_MARGIN + i] = narrow(top[i]);
                guarded->y[row][x + WIDE_MARGIN + i] =
                    narrow(guards ? top[i] - SHELL_THICKNESS : INT16_MAX);
            }
        }
    }
}

static inline int16_t lower(int16_t a, int16_t b) {
    return a < b ? a : b;
}

// The least height within `reach` columns of each one in the ring.
static inline void take_least(const struct heights *restrict heights, int reach,
                              int16_t *restrict least) {
    for (int z = 0; z < RING_SIZE; z++) {
        int16_t along_z[WIDE_SIZE], *row = least + z * RING_SIZE;
        memcpy(along_z, heights->y[z + SHELL_REACH], sizeof along_z);
        for (int step = -reach; step <= reach; step++) {
            for (int x = 0; x < WIDE_SIZE; x++) {
                along_z[x] = lower(along_z[x], heights->y[z + SHELL_REACH + step][x]);
            }
        }
        memcpy(row, along_z + SHELL_REACH, RING_SIZE * sizeof *row);
        for (int step = -reach; step <= reach; step++) {
            for (int x = 0; x < RING_SIZE; x++) {
                row[x] = lower(row[x], along_z[x + SHELL_REACH + step]);
            }
        }
    }
}

static void set_roofs(const struct neighbourhood *around, const bool *loaded, struct site *site) {
    struct heights tops, guarded;
    gather_tops(around, loaded, &tops, &guarded);
    take_least(&tops, 0, site->top);
    take_least(&tops, COVER_REACH, site->nearby_top);
    take_least(&guarded, SHELL_REACH, site->roof);
    int lowest = INT16_MAX, highest = INT16_MIN, highest_nearby = INT16_MIN;
    for (int i = 0; i < RING_AREA; i++) {
        site->roof[i] = lower(site->roof[i], site->top[i]);

        lowest = min_int(lowest, site->top[i]);
        highest = max_int(highest, site->top[i]);
        highest_nearby = max_int(highest_nearby, site->nearby_top[i]);
    }

    site->lowest_top = lowest;
    site->highest_top = highest;
    site->highest_nearby_top = highest_nearby;
}

static bool may_open(const struct cave *cave, struct beads beads, const struct site *site) {
    if (cave->roof > 0) {
        return false;
    }
    if (cave->kind == CAVE_WORM) {
        return beads.count && beads.high >= site->lowest_top - 1;
    }
    return cave->kind != CAVE_RAVINE || beads.count;
}

static bool prepare_caves(const struct maker *maker, const struct neighbourhood *around,
                          struct site *site, struct arena *storage) {
    const struct underground *stage = maker->generator->underground;
    for (int shift = 0; shift <= SPACING_SHIFT_LIMIT; shift++) {
        if (stage->cave_spacings >> shift & 1 &&
            !footing_gather(around, shift, 1, stage->cave_inputs, &site->footings[shift],
                            storage)) {
            return false;
        }
    }
    site->may_open = maker->generator->skips_nothing;
    for (int i = 0; i < stage->recipe->cave_count; i++) {
        const struct cave *cave = &stage->recipe->caves[i];
        if (cave_wanders(cave) &&
            !beads_gather(maker, i, site->x, site->z, &site->beads[i], storage)) {
            return false;
        }
        site->may_open |= may_open(cave, site->beads[i], site);
    }
    return true;
}

static bool fill_site(const struct maker *maker, const struct neighbourhood *around,
                      struct site *site, struct arena *storage) {
    bool loaded[SUPPORT_SIZE * SUPPORT_SIZE] = {0};
    if (!relief_build(maker, around, &site->relief, loaded, storage)) {
        return false;
    }
    if (maker->generator->underground->recipe->cave_count == 0) {
        return true;
    }
    set_roofs(around, loaded, site);
    return prepare_caves(maker, around, site, storage);
}

const void *site_make(void *context, trn_position key, struct arena *storage) {
    const struct maker *maker = context;
    const struct underground *stage = maker->generator->underground;
    struct site *site = ARENA_NEW(storage, struct site, 1);
    if (!site) {
        return NULL;
    }
    site->x = key.x * CHUNK_SIZE;
    site->z = key.z * CHUNK_SIZE;
    if (stage->recipe->stratum_count) {
        folds_of_tile(stage, site->x, site->z, site->folds);
    }
    if (stage->recipe->cave_count == 0 && stage->recipe->overhang_count == 0) {
        return site;
    }
    struct arena_mark mark = arena_mark(maker->scratch);
    struct neighbourhood around;
    bool made = neighbourhood_get(maker->generator, key.x, key.z, &around, maker->scratch) &&
                fill_site(maker, &around, site, storage);
    neighbourhood_release(&around);
    arena_rewind(maker->scratch, mark);
    return made ? site : NULL;
}

struct cache_hold site_of_tile(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                               struct arena *scratch) {
    return cache_get(generator->underground->sites, (trn_position){.x = tile_x, .z = tile_z},
                     &(struct maker){generator, scratch});
}
