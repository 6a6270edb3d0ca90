// Measures, for each node of a window, the way to the nearest river and the nearest lake.
#include "water/hillsides.h"

// The nodes of a square around a place.
struct vicinity {
    struct span across, down;
};

static struct vicinity vicinity_of(const struct hillside_window *window, float x, float z,
                                   float radius) {
    float spacing = (float)window->spacing;
    return (struct vicinity){span_between(x - radius, x + radius, spacing, window->size),
                             span_between(z - radius, z + radius, spacing, window->size)};
}

static float distance_to(const struct hillside_window *window, int column, int row, float x,
                         float z) {
    return length_of((float)(column * window->spacing) - x, (float)(row * window->spacing) - z);
}

// A lake is a chain of discs.
static void add_lake(struct hillside_window *window, const struct stretch *disc) {
    struct vicinity vicinity =
        vicinity_of(window, disc->x, disc->z, disc->floor_radius + FAR_FROM_WATER);
    for (int row = vicinity.down.first; row <= vicinity.down.last; row++) {
        for (int column = vicinity.across.first; column <= vicinity.across.last; column++) {
            struct shore *shore = &window->shores[row * window->size + column];
            float distance =
                distance_to(window, column, row, disc->x, disc->z) - disc->floor_radius;
            if (distance < shore->lake_distance) {
                shore->lake_distance = distance;
                shore->lake_level = disc->level;
            }
        }
    }
}

// The discs give the distance to the shore only near it. Two sweeps carry that to the middle.
static void deepen_lakes(struct hillside_window *window) {
    const float shallows = -24;
    int size = window->size, count = size * size;
    struct shore *shores = window->shores;
    for (int i = size + 1; i < count - size - 1; i++) {
        shores[i].lake_distance = shores[i].lake_distance < shallows - (float)window->spacing
                                      ? -2 * FAR_FROM_WATER
                                      : shores[i].lake_distance;
    }
    for (int way = 1; way >= -1; way -= 2) {
        int behind[] = {way, way * (size + 1), way * size, way * (size - 1)};
        for (int i = way > 0 ? size + 1 : count - size - 2; i > size && i < count - size - 1;
             i += way) {
            for (int side = 0; side < 4 && shores[i].lake_distance < shallows; side++) {
                float step = (float)window->spacing * (side % 2 ? 1.414f : 1);
                float distance = min_float(shores[i - behind[side]].lake_distance - step, shallows);
                shores[i].lake_distance = max_float(shores[i].lake_distance, distance);
            }
        }
    }
}

// Blurs away the discs' scallops, and adds bays and points in their place.
static bool shape_lakes(struct hillside_window *window, struct arena *scratch) {
    const float blur_width = 36, blur_loss = 10;
    int count = window->size * window->size;
    float **arrays = samples_arrays(scratch, 2, (size_t)count);
    if (!arrays) {
        return false;
    }
    float *blurred = arrays[0], nodes = blur_width / (float)window->spacing;
    for (int i = 0; i < count; i++) {
        blurred[i] = window->shores[i].lake_distance;
    }
    lattice_blur(blurred, window->size, (int)(2 * nodes * nodes), arrays[1]);
    uint64_t salt = basins_salt(window->basins, CHANCE_SHORE);
    for (int i = 0; i < count; i++) {
        float *distance = &window->shores[i].lake_distance;
        if (*distance < FAR_FROM_WATER) {
            int64_t x = window->x + i % window->size * window->spacing;
            int64_t z = window->z + i / window->size * window->spacing;
            float noise =
                26 * node_noise(salt, x + z / 2, z - x / 2, 130) + 14 * node_noise(~salt, x, z, 41);
            float nearness = smoothstep(FAR_FROM_WATER, 30, *distance);
            *distance = mix_float(*distance,
                                  blurred[i] - blur_loss + noise * smoothstep(-75, -30, blurred[i]),
                                  nearness);
        }
    }
    deepen_lakes(window);
    return true;
}

// A node's discharge is a mean in which the nearest stretches weigh by far the most. `weights`
// gathers what it is later divided by.
static void add_river(struct hillside_window *window, const struct stretch *river, float *weights) {
    struct vicinity vicinity =
        vicinity_of(window, river->x, river->z, river->half_width + FAR_FROM_WATER);
    for (int row = vicinity.down.first; row <= vicinity.down.last; row++) {
        for (int column = vicinity.across.first; column <= vicinity.across.last; column++) {
            int index = row * window->size + column;
            struct shore *shore = &window->shores[index];
            float distance =
                distance_to(window, column, row, river->x, river->z) - river->half_width;
            if (distance < shore->river_distance) {
                shore->river_distance = distance;
                shore->river_level = river->level;
            }
            float weight = max_float(1 - distance * (1.0f / FAR_FROM_WATER), 0);
            weight *= weight;
            weight *= weight;
            shore->discharge += weight * weight * river->discharge;
            weights[index] += weight * weight;
        }
    }
}

bool shores_measure(struct hillside_window *window, struct arena *scratch) {
    int count = window->size * window->size;
    window->shores = ARENA_TAKE(scratch, struct shore, count);
    float *weights = ARENA_NEW(scratch, float, count);
    if (!window->shores || !weights) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        window->shores[i] =
            (struct shore){.river_distance = FAR_FROM_WATER, .lake_distance = FAR_FROM_WATER};
    }
    bool has_lake = false;
    for (int i = 0; i < window->stretch_count; i++) {
        const struct stretch *stretch = &window->stretches[i];
        if (stretch->kind == COURSE_LAKE) {
            add_lake(window, stretch);
            has_lake = true;
        } else if (stretch->kind == COURSE_RIVER && stretch->count % (window->spacing / 8) == 0) {
            add_river(window, stretch, weights);
        }
    }
    if (has_lake && !shape_lakes(window, scratch)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        struct shore *shore = &window->shores[i];
        shore->discharge *=
            smoothstep(WATER_DISTANCE_LIMIT, WATER_DISTANCE_LIMIT / 2.0f, shore->river_distance) /
            (weights[i] + 1e-12f);
        // A lake draws back from a river at another level, and so narrows into its inlets and
        // outlet.
        if (shore->lake_distance < FAR_FROM_WATER && shore->river_distance < FAR_FROM_WATER) {
            float step = fabsf(shore->river_level - shore->lake_level);
            float clearance = min_float(step * 40 - 50, 40) - shore->river_distance;
            shore->lake_distance = max_float(shore->lake_distance, clearance);
        }
    }
    return true;
}
