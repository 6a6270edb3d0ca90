// Perlin worms, after Jason Bevins's libnoise example: chains of equal segments, steered by noise.
// Ravines follow the same paths. The plane is cut into districts, and a path belongs to the one in
// which it starts. No branch gets further from there than the cave's greatest length, so a sector
// finds all that cross it in the districts within that reach, and its tiles pick from those.
#include "terrain/underground/worms.h"

#include "land/land.h"

#include <string.h>

enum {
    DISTRICT_SIZE = 256,
    SECTOR_SIZE = 128,
    SLOPE_RUN = 12, // the distance over which a hillside's slope is taken
    GREATEST_REACH = 40,
};

// Beads are no further apart than this.
static const float BEAD_STEP = 2;

struct path {
    int first, count;                   // of its beads
    float low_x, high_x, low_z, high_z; // of their centres
    float reach;                        // the greatest of any bead
};

// Positions count from the district's corner.
struct district {
    struct path *paths;
    struct bead *beads;
    size_t path_count, path_capacity, bead_count, bead_capacity;
};

// A path that is yet to be walked.
struct head {
    struct bead at;
    float heading, pitch; // in turns
    float length;
    uint64_t salt;
};

struct walk {
    const struct cave *cave;
    struct district *district;
    struct arena *scratch;
    struct head heads[BRANCH_LIMIT];
    int head_count;
};

static float perlin_along(uint64_t salt, float position) {
    int cell = floor_to_int(position);
    float part = position - (float)cell;
    float from = hash_unit(hash_combine(salt, (uint64_t)cell)) * 2 - 1;
    float to = hash_unit(hash_combine(salt, (uint64_t)cell + 1)) * 2 - 1;
    return 2 * mix_float(from * part, to * (part - 1), part * part * (3 - 2 * part));
}

// Three octaves, from about -1 to 1. It is 0 at the start, so that a path sets out as it was aimed.
static float steering(uint64_t salt, float position) {
    return perlin_along(salt, position) + 0.5f * perlin_along(salt + 1, position * 2.3f) +
           0.25f * perlin_along(salt + 2, position * 5.1f);
}

static float to_sixteenths(float value) {
    return (float)round_to_int(value * 16) / 16;
}

static bool add_bead(struct walk *walk, struct bead bead) {
    struct district *district = walk->district;
    struct bead *beads = arena_reserve(walk->scratch, district->beads, &district->bead_capacity,
                                       district->bead_count + 1, sizeof bead);
    if (!beads) {
        return false;
    }
    bead.x = to_sixteenths(bead.x);
    bead.z = to_sixteenths(bead.z);
    district->beads = beads;
    beads[district->bead_count++] = bead;
    return true;
}

// Adds the beads after `from`, up to and including `to`.
static bool add_segment(struct walk *walk, struct bead from, struct bead to) {
    int count = -floor_to_int(-walk->cave->wandering.segment / BEAD_STEP);
    for (int i = 1; i <= count; i++) {
        float share = (float)i / (float)count;
        struct bead bead = {mix_float(from.x, to.x, share), mix_float(from.z, to.z, share),
                            mix_float(from.y, to.y, share),
                            mix_float(from.radius, to.radius, share),
                            mix_float(from.height, to.height, share)};
        if (!add_bead(walk, bead)) {
            return false;
        }
    }
    return true;
}

// Makes a path of the beads from `first` on.
static bool end_path(struct walk *walk, size_t first) {
    struct district *district = walk->district;
    struct path *paths = arena_reserve(walk->scratch, district->paths, &district->path_capacity,
                                       district->path_count + 1, sizeof *paths);
    if (!paths) {
        return false;
    }
    struct path path = {(int)first, (int)(district->bead_count - first), 1e9f, -1e9f, 1e9f, -1e9f,
                        0};
    for (size_t i = first; i < district->bead_count; i++) {
        const struct bead *bead = &district->beads[i];
        path.low_x = min_float(path.low_x, bead->x);
        path.high_x = max_float(path.high_x, bead->x);
        path.low_z = min_float(path.low_z, bead->z);
        path.high_z = max_float(path.high_z, bead->z);
        path.reach = max_float(path.reach, bead_reach(bead));
    }
    district->paths = paths;
    paths[district->path_count++] = path;
    return true;
}

// A worm levels out before it leaves its cave's range of y.
static float worm_pitch(const struct cave *cave, const struct head *head, float phase, float y) {
    float pitch = head->pitch + cave->wandering.climb * steering(head->salt + 3, phase * 1.3f);
    float room = pitch < 0 ? y - (float)cave->y.low : (float)cave->y.high - y;
    return clamp_float(pitch, -0.25f, 0.25f) * clamp_float(room / 16 - 0.5f, 0, 1);
}

static void set_girth(const struct cave *cave, const struct head *head, float walked,
                      struct bead *bead) {
    const struct wandering *path = &cave->wandering;
    float swell = steering(head->salt + 6, walked * 2 / path->wavelength);
    bead->radius = mix_float(path->radius.low, path->radius.high, clamp_float(0.5f + swell, 0, 1));
    if (cave->kind == CAVE_RAVINE) {
        float middle = max_float(sin_turns(walked / head->length / 2), 0);
        bead->radius = max_float(bead->radius * sqrtf(middle), 1.5f);
        bead->height = head->at.height * max_float(middle, 0.05f);
    } else {
        bead->radius = min_float(bead->radius, 1.5f + max_float(head->length - walked, 0) / 6);
        bead->height = max_float(bead->radius * 0.9f, 1.9f);
    }
}

// A room is one wide bead, whose floor is about level with the tunnel's.
static void maybe_widen(const struct wandering *path, struct random *random, struct bead *bead) {
    if (random_unit(random) < path->rooms * path->segment) {
        float tunnel = bead->height;
        bead->radius = random_between(random, path->room_radius.low, path->room_radius.high);
        bead->height = max_float(bead->radius * random_between(random, 0.5f, 0.75f), tunnel);
        bead->y += (bead->height - tunnel) * 0.6f;
    }
}

// `ahead` has the place, the heading and what is left of the length.
static void maybe_branch(struct walk *walk, struct random *random, struct head ahead) {
    const struct wandering *path = &walk->cave->wandering;
    if (random_unit(random) >= path->branches * path->segment || ahead.length < 24 ||
        walk->head_count == BRANCH_LIMIT) {
        return;
    }
    float side = random_below(random, 2) ? 1 : -1;
    ahead.heading += side * random_between(random, 0.14f, 0.3f);
    ahead.pitch = path->pitch + path->climb * random_between(random, -0.6f, 0.6f);
    ahead.length *= random_between(random, 0.5f, 1);
    ahead.salt = random_next(random);
    walk->heads[walk->head_count++] = ahead;
}

static bool walk_path(struct walk *walk, const struct head *head) {
    const struct wandering *path = &walk->cave->wandering;
    struct random random = {hash_mix(head->salt)};
    size_t first = walk->district->bead_count;
    struct bead at = head->at;
    set_girth(walk->cave, head, 0, &at);
    for (int step = 1; (float)step * path->segment <= head->length; step++) {
        float walked = (float)step * path->segment, phase = walked / path->wavelength;
        float heading = head->heading + path->turn * steering(head->salt, phase);
        float pitch = worm_pitch(walk->cave, head, phase, at.y);
        float level = path->segment * cos_turns(pitch);
        struct bead next = {.x = at.x + level * cos_turns(heading),
                            .z = at.z + level * sin_turns(heading),
                            .y = at.y + path->segment * sin_turns(pitch)};
        set_girth(walk->cave, head, walked, &next);
        if (!add_segment(walk, at, next)) {
            return false;
        }
        at = next;
        // What lies in the first stretch of an entrance would tear the hillside open.
        if (walked > 40) {
            maybe_widen(path, &random, &walk->district->beads[walk->district->bead_count - 1]);
            maybe_branch(walk, &random,
                         (struct head){at, heading, .length = head->length - walked});
        }
    }
    return end_path(walk, first);
}

// `heights` are the land's at the start, to the east of it and to the south.
static bool aim(const struct cave *cave, const float *heights, struct random *random,
                struct head *head) {
    const struct wandering *path = &cave->wandering;
    float east = (heights[1] - heights[0]) / SLOPE_RUN;
    float south = (heights[2] - heights[0]) / SLOPE_RUN;
    if (sqrtf(east * east + south * south) < path->least_slope) {
        return false;
    }
    // From a hillside, the most uphill of several headings.
    float best = -INFINITY;
    for (int i = 0; i < (path->least_slope > 0 ? 8 : 1); i++) {
        float heading = random_unit(random);
        float rise = east * cos_turns(heading) + south * sin_turns(heading);
        head->heading = rise > best ? heading : head->heading;
        best = max_float(best, rise);
    }
    head->at.height = random_between(random, path->depth.low, path->depth.high);
    head->at.y = heights[0] - head->at.height;
    if (path->starts_at_any_y) {
        head->at.y = random_between(random, (float)cave->y.low, (float)cave->y.high);
        if (head->at.y > heights[0]) {
            return false;
        }
    }
    head->length = random_between(random, path->length.low, path->length.high);
    head->pitch = path->pitch;
    head->salt = random_next(random);
    return cave->kind == CAVE_RAVINE || interval_has(cave->y, floor_to_int(head->at.y));
}

static bool walk_district(const struct maker *maker, trn_position key, struct district *district) {
    const struct underground *stage = maker->generator->underground;
    struct walk walk = {&stage->recipe->caves[key.y], district, maker->scratch, .head_count = 0};
    struct random random = {hash_cell2(walk.cave->wandering.salt, key.x, key.z)};
    float expected = walk.cave->wandering.per_block * DISTRICT_SIZE * DISTRICT_SIZE;
    int samples = 3 * floor_to_int(expected + random_unit(&random));
    if (samples == 0) {
        return true;
    }
    trn_position *points = ARENA_NEW(maker->scratch, trn_position, samples);
    float *heights = ARENA_TAKE(maker->scratch, float, samples);
    float *where = ARENA_TAKE(maker->scratch, float, samples);
    if (!points || !heights || !where) {
        return false;
    }
    for (int i = 0; i < samples; i += 3) {
        points[i].x = key.x * DISTRICT_SIZE + random_below(&random, DISTRICT_SIZE);
        points[i].z = key.z * DISTRICT_SIZE + random_below(&random, DISTRICT_SIZE);
        points[i + 1] = points[i + 2] = points[i];
        points[i + 1].x += SLOPE_RUN;
        points[i + 2].z += SLOPE_RUN;
    }
    bool made = land_sample(stage->cave_starts[key.y], samples_at(points, (size_t)samples), heights,
                            &where, maker->scratch);
    for (int i = 0; made && i < samples; i += 3) {
        struct random own = {random_next(&random)};
        walk.heads[0] = (struct head){.at = {.x = (float)(points[i].x - key.x * DISTRICT_SIZE),
                                             .z = (float)(points[i].z - key.z * DISTRICT_SIZE)}};
        walk.head_count = where[i] > 0 && aim(walk.cave, &heights[i], &own, &walk.heads[0]);
        for (int head = 0; made && head < walk.head_count; head++) {
            made = walk_path(&walk, &walk.heads[head]);
        }
    }
    return made;
}

static void *keep(struct arena *storage, const void *items, size_t count, size_t item_bytes) {
    void *kept = arena_take(storage, count ? count : 1, item_bytes);
    return kept && items ? memcpy(kept, items, count * item_bytes) : kept;
}

const void *paths_make(void *context, trn_position key, struct arena *storage) {
    const struct maker *maker = context;
    struct arena_mark mark = arena_mark(maker->scratch);
    struct district *district = ARENA_NEW(storage, struct district, 1);
    bool made = district && walk_district(maker, key, district);
    if (made) {
        district->paths = keep(storage, district->paths, district->path_count, sizeof(struct path));
        district->beads = keep(storage, district->beads, district->bead_count, sizeof(struct bead));
        made = district->paths && district->beads;
    }
    arena_rewind(maker->scratch, mark);
    return made ? district : NULL;
}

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
            // The next beads cannot have come near yet.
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
           (beads->items = keep(storage, search->found, search->count, sizeof(struct bead)));
}

static bool gather_sector(struct maker *maker, int cave_index, int64_t x, int64_t z,
                          struct beads *beads, struct arena *storage) {
    const struct underground *stage = maker->generator->underground;
    int reach = (int)stage->recipe->caves[cave_index].wandering.length.high + GREATEST_REACH;
    int64_t last_x = floor_divide(x + SECTOR_SIZE + reach, DISTRICT_SIZE);
    int64_t last_z = floor_divide(z + SECTOR_SIZE + reach, DISTRICT_SIZE);
    struct search search = {.half = SECTOR_SIZE / 2.0f, .scratch = maker->scratch};
    trn_position key = {.y = cave_index};
    bool made = true;
    for (key.z = floor_divide(z - reach, DISTRICT_SIZE); made && key.z <= last_z; key.z++) {
        for (key.x = floor_divide(x - reach, DISTRICT_SIZE); made && key.x <= last_x; key.x++) {
            struct cache_hold hold = cache_get(stage->paths, key, maker);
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
    struct maker *maker = context;
    const struct underground_recipe *recipe = maker->generator->underground->recipe;
    struct beads *beads = ARENA_NEW(storage, struct beads, recipe->cave_count);
    for (int i = 0; beads && i < recipe->cave_count; i++) {
        struct arena_mark mark = arena_mark(maker->scratch);
        if (cave_wanders(&recipe->caves[i]) &&
            !gather_sector(maker, i, key.x * SECTOR_SIZE, key.z * SECTOR_SIZE, &beads[i],
                           storage)) {
            beads = NULL;
        }
        arena_rewind(maker->scratch, mark);
    }
    return beads;
}

bool beads_gather(struct maker maker, int64_t x, int64_t z, struct beads *beads,
                  struct arena *storage) {
    const struct underground *stage = maker.generator->underground;
    trn_position key = {.x = floor_divide(x, SECTOR_SIZE), .z = floor_divide(z, SECTOR_SIZE)};
    struct cache_hold hold = cache_get(stage->sectors, key, &maker);
    const struct beads *sector = hold.value;
    struct search search = {.half = CHUNK_SIZE / 2.0f, .scratch = maker.scratch};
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
