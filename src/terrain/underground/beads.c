// No branch gets further from its start than its cave's greatest length. So a sector finds all the
// beads that touch it in the districts within that reach, and its tiles pick from those.
#include "terrain/underground/beads.h"

#include "terrain/underground/cave_kinds.h"
#include "terrain/underground/worms.h"

enum {
    SECTOR_SIZE = 128,
    GREATEST_REACH = 40, // more than the largest room's `bead_reach` and a tile's ring together
};

// The beads that touch a square and the ring of columns around it.
struct search {
    struct bead *found;
    size_t count, capacity;
    float half; // of the square's side
    float x, z; // of its middle, as the beads at hand count
    struct arena *scratch;
};

static float distance_from_middle(const struct search *search, const struct bead *bead) {
    return max_float(fabsf(bead->x - search->x), fabsf(bead->z - search->z));
}

// Found beads count from the square's corner.
static bool keep_if_touching(struct search *search, struct bead bead) {
    if (distance_from_middle(search, &bead) > search->half + 1 + bead_reach(&bead)) {
        return true;
    }
    if (search->count == search->capacity &&
        !(search->found = arena_reserve(search->scratch, search->found, &search->capacity,
                                        search->count + 256, sizeof bead))) {
        return false;
    }
    bead.x -= search->x - search->half;
    bead.z -= search->z - search->half;
    search->found[search->count++] = bead;
    return true;
}

static bool search_path(struct search *search, const struct path *path, const struct bead *beads) {
    float near = search->half + 1 + path->reach;
    if (path->low_x > search->x + near || path->high_x < search->x - near ||
        path->low_z > search->z + near || path->high_z < search->z - near) {
        return true;
    }
    for (int i = path->first; i < path->first + path->count; i++) {
        float beyond = distance_from_middle(search, &beads[i]) - near;
        if (beyond > 0) {
            // The next beads cannot have come near yet, even with their places rounded.
            i += (int)(beyond / (BEAD_STEP + 0.125f));
        } else if (!keep_if_touching(search, beads[i])) {
            return false;
        }
    }
    return true;
}

static bool keep_found(const struct search *search, struct beads *beads, struct arena *storage) {
    *beads = (struct beads){.count = (int)search->count, .high = INT32_MIN};
    for (size_t i = 0; i < search->count; i++) {
        const struct bead *bead = &search->found[i];
        beads->high = max_int(beads->high, floor_to_int(bead->y + bead_rise(bead)) + 1);
    }
    return !search->count ||
           (beads->items = copy_items(storage, search->found, search->count, sizeof(struct bead)));
}

static bool gather_sector(struct stage_work *work, int cave_index, int64_t x, int64_t z,
                          struct beads *beads, struct arena *storage) {
    const struct underground *stage = work->generator->underground;
    int reach = (int)stage->recipe->caves[cave_index].wandering.length.high + GREATEST_REACH;
    int64_t last_x = floor_divide(x + SECTOR_SIZE + reach, DISTRICT_SIZE);
    int64_t last_z = floor_divide(z + SECTOR_SIZE + reach, DISTRICT_SIZE);
    struct search search = {.half = SECTOR_SIZE / 2.0f, .scratch = work->scratch};
    trn_position key = {.y = cave_index};
    bool made = true;
    for (key.z = floor_divide(z - reach, DISTRICT_SIZE); made && key.z <= last_z; key.z++) {
        for (key.x = floor_divide(x - reach, DISTRICT_SIZE); made && key.x <= last_x; key.x++) {
            struct cache_hold hold = cache_get(stage->districts, key, work, work->scratch);
            const struct district *district = hold.value;
            search.x = (float)(x - key.x * DISTRICT_SIZE) + search.half;
            search.z = (float)(z - key.z * DISTRICT_SIZE) + search.half;
            made = district;
            for (size_t i = 0; made && i < district->path_count; i++) {
                made = search_path(&search, &district->paths[i], district->beads);
            }
            cache_release(hold);
        }
    }
    return made && keep_found(&search, beads, storage);
}

const void *sector_make(void *context, trn_position key, struct arena *storage) {
    struct stage_work *work = context;
    const struct underground_recipe *recipe = work->generator->underground->recipe;
    struct beads *beads = ARENA_NEW(storage, struct beads, recipe->cave_count);
    for (int i = 0; beads && i < recipe->cave_count; i++) {
        struct arena_mark mark = arena_mark(work->scratch);
        if (cave_carvers[recipe->caves[i].kind]->size_bead &&
            !gather_sector(work, i, key.x * SECTOR_SIZE, key.z * SECTOR_SIZE, &beads[i], storage)) {
            beads = NULL;
        }
        arena_rewind(work->scratch, mark);
    }
    return beads;
}

bool beads_gather(struct stage_work work, int64_t x, int64_t z, struct beads *beads,
                  struct arena *storage) {
    const struct underground *stage = work.generator->underground;
    trn_position key = {.x = floor_divide(x, SECTOR_SIZE), .z = floor_divide(z, SECTOR_SIZE)};
    struct cache_hold hold = cache_get(stage->sectors, key, &work, work.scratch);
    const struct beads *sector = hold.value;
    struct search search = {.half = CHUNK_SIZE / 2.0f, .scratch = work.scratch};
    search.x = (float)(x - key.x * SECTOR_SIZE) + search.half;
    search.z = (float)(z - key.z * SECTOR_SIZE) + search.half;
    bool made = sector;
    for (int cave = 0; made && cave < stage->recipe->cave_count; cave++) {
        search.count = 0;
        for (int i = 0; made && i < sector[cave].count; i++) {
            made = keep_if_touching(&search, sector[cave].items[i]);
        }
        made = made && keep_found(&search, &beads[cave], storage);
    }
    cache_release(hold);
    return made;
}
