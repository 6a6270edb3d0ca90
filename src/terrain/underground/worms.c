// Perlin worms, after Jason Bevins's libnoise example: chains of equal segments, steered by noise.
// Ravines follow the same paths. The plane is cut into districts, and a path belongs to the one in
// which it starts.
#include "terrain/underground/worms.h"

#include "land/land.h"
#include "terrain/underground/cave_kinds.h"

enum { SLOPE_RUN = 12 }; // the distance over which a hillside's slope is taken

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
static bool add_segment(struct walk *walk, struct bead from, struct bead to, float length) {
    int count = -floor_to_int(-length / BEAD_STEP);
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
    cave_carvers[cave->kind]->size_bead(bead, walked, head->length, head->at.height);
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
    for (int step = 1; (float)(step - 1) * path->segment < head->length; step++) {
        float walked = (float)step * path->segment, run = path->segment;
        if (walked > head->length) {
            if (path->has_whole_segments) {
                break;
            }
            run -= walked - head->length;
            walked = head->length;
        }
        float phase = walked / path->wavelength;
        float heading = head->heading + path->turn * steering(head->salt, phase);
        float pitch = worm_pitch(walk->cave, head, phase, at.y);
        float level = run * cos_turns(pitch);
        struct bead next = {.x = at.x + level * cos_turns(heading),
                            .z = at.z + level * sin_turns(heading),
                            .y = at.y + run * sin_turns(pitch)};
        set_girth(walk->cave, head, walked, &next);
        if (!add_segment(walk, at, next, run)) {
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
    return cave_carvers[cave->kind]->hangs_from_surface ||
           interval_has(cave->y, floor_to_int(head->at.y));
}

static bool walk_district(const struct stage_work *work, trn_position key,
                          struct district *district) {
    const struct underground *stage = work->generator->underground;
    struct walk walk = {&stage->recipe->caves[key.y], district, work->scratch, .head_count = 0};
    struct random random = {hash_cell2(walk.cave->wandering.salt, key.x, key.z)};
    float expected = walk.cave->wandering.per_block * DISTRICT_SIZE * DISTRICT_SIZE;
    int samples = 3 * floor_to_int(expected + random_unit(&random));
    if (samples == 0) {
        return true;
    }
    trn_position *points = ARENA_NEW(work->scratch, trn_position, samples);
    float *heights = ARENA_TAKE(work->scratch, float, samples);
    float *where = ARENA_TAKE(work->scratch, float, samples);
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
                            &where, work->scratch);
    for (int i = 0; made && i < samples; i += 3) {
        struct random own = {random_next(&random)};
        walk.heads[0] = (struct head){.at = {.x = (float)(points[i].x - key.x * DISTRICT_SIZE),
                                             .z = (float)(points[i].z - key.z * DISTRICT_SIZE)}};
        walk.head_count = where[i] > 0 && aim(walk.cave, &heights[i], &own, &walk.heads[0]);
        for (int head = 0; made && head < walk.head_count; head++) {
            enum { WORK_OF_SEGMENT = 150 };
            struct recipe_part part = {"caves", (int)key.y, "tracing this cave's paths"};
            int64_t segments = (int64_t)(walk.heads[head].length / walk.cave->wandering.segment);
            made = recipe_spend(work->generator->recipe, part, WORK_OF_SEGMENT * segments,
                                work->scratch) &&
                   walk_path(&walk, &walk.heads[head]);
        }
    }
    return made;
}

const void *district_make(void *context, trn_position key, struct arena *storage) {
    const struct stage_work *work = context;
    struct arena_mark mark = arena_mark(work->scratch);
    struct district *district = ARENA_NEW(storage, struct district, 1);
    bool made = district && walk_district(work, key, district);
    if (made) {
        district->paths =
            copy_items(storage, district->paths, district->path_count, sizeof(struct path));
        district->beads =
            copy_items(storage, district->beads, district->bead_count, sizeof(struct bead));
        made = district->paths && district->beads;
    }
    arena_rewind(work->scratch, mark);
    return made ? district : NULL;
}

bool paths_prepare(const struct generator *generator, struct underground *stage, int index,
                   struct arena *arena) {
    const field_id *where = &stage->recipe->caves[index].wandering.where;
    return (stage->cave_starts[index] = land_create(generator->recipe, where, 1, arena));
}
