// Turns a watershed's chains of nodes into curves that meander.
//
// A stem runs upstream from an outlet or a confluence, always by the largest branch. Stems are laid
// out in the order of the nodes, so each tributary finds its river in place, and joins it where it
// first meets it.
#include "water/drainage.h"

#include <string.h>

enum { WET_POINTS_PER_EDGE = 16, DRY_POINTS_PER_EDGE = 4, RUN_LENGTH = 64 };

// A node of a course.
struct knot {
    bool on_course;
    int32_t upstream; // its largest branch, or NO_NODE
    int32_t point;    // where the curve passes it
    float x, z;
    float gain; // its own, and that of the hillsides that drain straight to it
};

struct tracer {
    const struct drainage *drainage;
    const struct watersheds_recipe *recipe;
    const struct node *nodes;
    struct knot *knots;
    struct course_point *points;
    int point_count;
};

// A train of bends. Each half wave has its own length and swing.
struct bends {
    struct random random;
    float phase; // in turns
    float stretch, swing;
};

static float half_width_of(const struct tracer *tracer, float discharge) {
    return clamp_float(2.4f * sqrtf(discharge) * tracer->recipe->river_width, 1, 40);
}

static bool may_be_wet(const struct tracer *tracer, int node) {
    return tracer->drainage->sites[node].discharge > 0.2f * tracer->recipe->spring_discharge ||
           tracer->nodes[node].area > 2 * COURSE_AREA;
}

// Returns the most points that the courses can need.
static int find_courses(struct tracer *tracer) {
    const struct terrain *terrain = &tracer->drainage->terrain;
    int points = 0;
    for (int i = 0; i < terrain->order_count; i++) {
        int at = terrain->order[i];
        tracer->knots[at] =
            (struct knot){.upstream = NO_NODE, .x = tracer->nodes[at].x, .z = tracer->nodes[at].z};
    }
    for (int i = terrain->order_count - 1; i >= 0; i--) {
        int at = terrain->order[i];
        const struct site *site = &tracer->drainage->sites[at];
        struct knot *knot = &tracer->knots[at];
        knot->on_course |=
            site->lake != NO_NODE || (!site->is_sea && tracer->nodes[at].area >= COURSE_AREA);
        knot->gain += site->gain;
        points += knot->on_course ? WET_POINTS_PER_EDGE : 0;
        if (tracer->nodes[at].receiver == NO_NODE) {
            continue;
        }
        struct knot *below = &tracer->knots[tracer->nodes[at].receiver];
        if (!knot->on_course) {
            below->gain += knot->gain;
        } else if (below->upstream == NO_NODE ||
                   tracer->nodes[at].area > tracer->nodes[below->upstream].area) {
            below->on_course = true;
            below->upstream = at;
        }
    }
    return points;
}

// Takes the lattice's corners out of the stems.
static void smooth_knots(struct tracer *tracer) {
    const struct terrain *terrain = &tracer->drainage->terrain;
    for (int i = 0; i < terrain->order_count; i++) {
        int at = terrain->order[i], receiver = tracer->nodes[at].receiver;
        struct knot *knot = &tracer->knots[at];
        if (knot->upstream != NO_NODE && receiver != NO_NODE) {
            const struct node *above = &tracer->nodes[knot->upstream];
            const struct node *below = &tracer->nodes[receiver];
            knot->x = mix_float(knot->x, (above->x + below->x) / 2, 0.45f);
            knot->z = mix_float(knot->z, (above->z + below->z) / 2, 0.45f);
        }
    }
}

// A Catmull-Rom spline from b to c, and its slope.
static float spline(const float knots[4], float t, float *slope) {
    float a = knots[0] - knots[1], c = knots[2] - knots[1], d = knots[3] - knots[1];
    float linear = (c - a) / 2, square = a + 2 * c - d / 2, cubic = (d - a - 3 * c) / 2;
    *slope = linear + t * (2 * square + 3 * t * cubic);
    return knots[1] + t * (linear + t * (square + t * cubic));
}

// Moves along the bends, and returns how far a point lies across the valley and along it, as shares
// of the amplitude. The part along it leans each bend out into a loop.
static void bends_advance(struct bends *bends, float turns, float *across, float *along) {
    float before = bends->phase;
    bends->phase += turns / bends->stretch;
    if (floor_to_int(2 * before) != floor_to_int(2 * bends->phase)) {
        bends->stretch = random_between(&bends->random, 0.65f, 1.5f);
        bends->swing = bends->stretch * random_between(&bends->random, 0.3f, 1.1f);
        bends->phase -= floorf(bends->phase);
    }
    *across = bends->swing * sin_turns(bends->phase);
    *along = -bends->swing * sin_turns(2 * bends->phase);
}

static float slope_at(const struct tracer *tracer, int node) {
    const struct node *at = &tracer->nodes[node];
    return at->receiver == NO_NODE ? 0
                                   : (at->height - tracer->nodes[at->receiver].height) / at->length;
}

// How much of an edge's drop lies below a point. Some steep edges gather theirs into one fall.
static float drop_share(const struct tracer *tracer, int upper, float t) {
    uint64_t hash = drainage_hash(tracer->drainage, CHANCE_COURSE, upper);
    float drop = slope_at(tracer, upper) * tracer->nodes[upper].length;
    // A river stays at the level of a lake or the sea for as long as it may lie in it.
    const struct site *sites = tracer->drainage->sites,
                      *below = &sites[tracer->nodes[upper].receiver];
    if (sites[upper].lake != NO_NODE) {
        return min_float(t * 2, 1);
    }
    if (below->lake != NO_NODE || below->is_sea) {
        return max_float(t * 2 - 1, 0);
    }
    if (drop < 4 || hash_part(hash, 0) < 0.4f) {
        return t;
    }
    float fall = min_float(0.8f, (10 + 6 * hash_part(hash, 1)) / drop);
    return t * (1 - fall) + (t > 0.7f + 0.2f * hash_part(hash, 2) ? fall : 0);
}

static float lake_radius(const struct tracer *tracer, int node) {
    const struct drainage *drainage = tracer->drainage;
    int neighbors = 0;
    for (int way = 0; way < DIRECTION_COUNT; way++) {
        neighbors += drainage->sites[node + drainage->terrain.offsets[way]].lake != NO_NODE;
    }
    return 42 + 9 * (float)neighbors;
}

static struct course_point point_at_node(const struct tracer *tracer, int node) {
    const struct site *site = &tracer->drainage->sites[node];
    bool in_lake = site->lake != NO_NODE;
    bool has_bed = tracer->nodes[node].area > 3 * COURSE_AREA;
    return (struct course_point){
        .x = tracer->knots[node].x,
        .z = tracer->knots[node].z,
        .level = tracer->nodes[node].height,
        .half_width =
            half_width_of(tracer, max_float(site->discharge, tracer->nodes[node].area / 8)),
        .floor_radius =
            in_lake ? lake_radius(tracer, node) : drainage_floor_radius(tracer->drainage, node),
        .next = NO_POINT,
        .kind = site->is_sea ? COURSE_SEA
                : in_lake    ? COURSE_LAKE
                : has_bed    ? COURSE_DRY_BED
                             : COURSE_VALLEY};
}

// Adds the points from just above `chain[1]` up to `chain[2]`.
static void trace_edge(struct tracer *tracer, const int chain[4], struct bends *bends) {
    float xs[4], zs[4];
    for (int i = 0; i < 4; i++) {
        xs[i] = tracer->knots[chain[i]].x;
        zs[i] = tracer->knots[chain[i]].z;
    }
    struct course_point lower = point_at_node(tracer, chain[1]);
    struct course_point upper = point_at_node(tracer, chain[2]);
    bool is_tributary = tracer->knots[chain[1]].upstream != chain[2];
    bool in_lake = lower.kind == COURSE_LAKE && upper.kind == COURSE_LAKE;
    if (!in_lake) {
        upper.floor_radius = drainage_floor_radius(tracer->drainage, chain[2]);
        lower.floor_radius =
            is_tributary || lower.kind >= COURSE_LAKE ? upper.floor_radius : lower.floor_radius;
    }
    float wavelength = 50 + 22 * upper.half_width;
    float length = length_of(xs[2] - xs[1], zs[2] - zs[1]);
    int count = may_be_wet(tracer, chain[2]) ? WET_POINTS_PER_EDGE : DRY_POINTS_PER_EDGE;
    for (int i = 1; i <= count; i++) {
        float t = (float)i / (float)count, heading_x, heading_z, across, along;
        struct course_point point = upper;
        point.x = spline(xs, t, &heading_x);
        point.z = spline(zs, t, &heading_z);
        point.level = i == count
                          ? upper.level
                          : mix_float(lower.level, upper.level, drop_share(tracer, chain[2], t));
        point.floor_radius = mix_float(lower.floor_radius, upper.floor_radius, t);
        point.kind = upper.kind == COURSE_LAKE && !in_lake ? COURSE_DRY_BED : upper.kind;

        float slope = mix_float(slope_at(tracer, chain[1]), slope_at(tracer, chain[2]), t);
        float freedom =
            count == WET_POINTS_PER_EDGE ? tracer->recipe->meanders / (1 + slope * 25) : 0;
        float amplitude =
            min_float(wavelength, 260) * (0.04f * tracer->recipe->meanders + 0.24f * freedom);
        bends_advance(bends, length / (float)count / wavelength, &across, &along);
        along *= 0.4f * min_float(freedom, 1);
        amplitude /= max_float(length_of(heading_x, heading_z), 1);
        point.x += amplitude * (along * heading_x - across * heading_z);
        point.z += amplitude * (along * heading_z + across * heading_x);
        point.next = tracer->point_count - 1;
        tracer->points[tracer->point_count++] = point;
    }
    if (upper.kind == COURSE_LAKE) {
        tracer->points[tracer->point_count - 1].kind = COURSE_LAKE;
        tracer->points[tracer->point_count - 1].floor_radius = lake_radius(tracer, chain[2]);
    }
    tracer->knots[chain[2]].point = tracer->point_count - 1;
}

// The point of a stem, near `middle` and before `end`, that is closest to a place.
static int closest_on_stem(const struct tracer *tracer, int middle, int end,
                           const struct course_point *place, float *distance) {
    enum { SEARCH = 2 * WET_POINTS_PER_EDGE };
    const struct course_point *points = tracer->points;
    int first = middle, last = middle, closest = middle;
    while (first > middle - SEARCH && first > 0 && points[first].next == first - 1) {
        first--;
    }
    while (last < middle + SEARCH && last + 1 < end && points[last + 1].next == last) {
        last++;
    }
    float least = INFINITY;
    for (int i = first; i <= last; i++) {
        float x = points[i].x - place->x, z = points[i].z - place->z;
        closest = x * x + z * z < least ? i : closest;
        least = min_float(least, x * x + z * z);
    }
    *distance = sqrtf(least);
    return closest;
}

// Cuts the newest stem, which starts at point `first`, where it first comes near its river.
static void join_river(struct tracer *tracer, int first, int node) {
    struct course_point *points = tracer->points;
    int junction = tracer->knots[tracer->nodes[node].receiver].point, meeting = junction;
    int cut = points[junction].kind >= COURSE_LAKE
                  ? 0
                  : min_int(2 * WET_POINTS_PER_EDGE, tracer->point_count - first - 1);
    for (; cut > 0; cut--) {
        float distance;
        const struct course_point *point = &points[first + cut - 1];
        int closest = closest_on_stem(tracer, junction, first, point, &distance);
        if (distance < points[closest].half_width + point->half_width + 8) {
            meeting = closest;
            break;
        }
    }
    // The point that touches is kept, so that the last segment is short.
    cut = max_int(cut - 1, 0);
    tracer->point_count -= cut;
    for (int i = first; i < tracer->point_count; i++) {
        points[i] = points[i + cut];
        points[i].next = i == first ? meeting : i - 1;
        points[i].level = max_float(points[i].level, points[points[i].next].level);
    }
    for (; node != NO_NODE; node = tracer->knots[node].upstream) {
        tracer->knots[node].point = max_int(tracer->knots[node].point - cut, first);
    }
}

static void trace_stem(struct tracer *tracer, int start) {
    int first = tracer->point_count, receiver = tracer->nodes[start].receiver;
    struct bends bends = {.random = {drainage_hash(tracer->drainage, CHANCE_COURSE, start)},
                          .stretch = 1,
                          .swing = 0.6f};
    bends.phase = (float)random_below(&bends.random, 2) / 2;
    int chain[4] = {receiver, receiver, start};
    if (receiver == NO_NODE) {
        tracer->knots[start].point = first;
        tracer->points[tracer->point_count++] = point_at_node(tracer, start);
        chain[0] = chain[1] = start;
        chain[2] = tracer->knots[start].upstream;
    }
    while (chain[2] != NO_NODE) {
        int above = tracer->knots[chain[2]].upstream;
        chain[3] = above == NO_NODE ? chain[2] : above;
        trace_edge(tracer, chain, &bends);
        chain[0] = chain[1];
        chain[1] = chain[2];
        chain[2] = above;
    }
    if (receiver != NO_NODE) {
        join_river(tracer, first, start);
    }
}

// A stream starts where there is enough water for a spring, and lasts on much less.
static void run_water(struct tracer *tracer) {
    const struct terrain *terrain = &tracer->drainage->terrain;
    for (int i = 0; i < terrain->order_count; i++) {
        const struct knot *knot = &tracer->knots[terrain->order[i]];
        if (knot->on_course) {
            tracer->points[knot->point].discharge += knot->gain;
        }
    }
    for (int i = tracer->point_count - 1; i >= 0; i--) {
        struct course_point *point = &tracer->points[i];
        point->discharge = max_float(point->discharge, 0);
        float needed = tracer->recipe->spring_discharge * (point->inflows > 0 ? 0.25f : 1);
        if (point->kind < COURSE_RIVER && point->discharge >= needed) {
            point->kind = COURSE_RIVER;
            point->half_width = half_width_of(tracer, point->discharge);
        }
        if (point->next != NO_POINT) {
            struct course_point *next = &tracer->points[point->next];
            next->discharge += point->discharge;
            int inflows = point->kind == COURSE_LAKE ? 2 : point->kind == COURSE_RIVER;
            next->inflows = (uint8_t)min_int(next->inflows + inflows, 2);
        }
    }
}

static void bound_runs(const struct tracer *tracer, struct course_run *runs) {
    for (int i = 0; i < tracer->point_count; i++) {
        struct course_run *run = &runs[i / RUN_LENGTH];
        const struct course_point *point = &tracer->points[i];
        const struct course_point *next =
            point->next == NO_POINT ? point : &tracer->points[point->next];
        if (i % RUN_LENGTH == 0) {
            *run = (struct course_run){i, 0, point->x, point->z, point->x, point->z};
        }
        run->count++;
        run->left = min_float(run->left, min_float(point->x, next->x));
        run->top = min_float(run->top, min_float(point->z, next->z));
        run->right = max_float(run->right, max_float(point->x, next->x));
        run->bottom = max_float(run->bottom, max_float(point->z, next->z));
    }
}

bool courses_trace(const struct drainage *drainage, struct watershed *watershed,
                   struct arena *storage, struct arena *scratch) {
    const struct terrain *terrain = &drainage->terrain;
    struct tracer tracer = {.drainage = drainage,
                            .recipe = &drainage->basins->recipe->watersheds,
                            .nodes = terrain->nodes,
                            .knots = ARENA_NEW(scratch, struct knot, plot_count(drainage->plot))};
    tracer.points =
        tracer.knots ? ARENA_NEW(scratch, struct course_point, find_courses(&tracer) + 1) : NULL;
    if (!tracer.points) {
        return false;
    }
    smooth_knots(&tracer);
    for (int i = 0; i < terrain->order_count; i++) {
        int at = terrain->order[i], receiver = terrain->nodes[at].receiver;
        if (tracer.knots[at].on_course &&
            (receiver == NO_NODE || tracer.knots[receiver].upstream != at)) {
            trace_stem(&tracer, at);
        }
    }
    run_water(&tracer);

    watershed->point_count = tracer.point_count;
    watershed->run_count = (tracer.point_count + RUN_LENGTH - 1) / RUN_LENGTH;
    struct course_point *points = ARENA_TAKE(storage, struct course_point, tracer.point_count + 1);
    struct course_run *runs = ARENA_NEW(storage, struct course_run, watershed->run_count + 1);
    if (!points || !runs) {
        return false;
    }
    watershed->points = memcpy(points, tracer.points, (size_t)tracer.point_count * sizeof *points);
    bound_runs(&tracer, runs);
    watershed->runs = runs;
    return true;
}
