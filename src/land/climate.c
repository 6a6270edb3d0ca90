#include "land/climate.h"

#include <string.h>

// Keeps squares finite, whatever the fields give.
#define FARTHEST 1e15f

void climate_distances(const struct biome *biome, float *const *axes, size_t count,
                       float *restrict squares) {
    memset(squares, 0, count * sizeof *squares);
    for (int axis = 0; axis < AXIS_LIMIT; axis++) {
        if (!(biome->axes >> axis & 1)) {
            continue;
        }
        struct range home = biome->climate[axis];
        const float *values = axes[axis];
        for (size_t i = 0; i < count; i++) {
            float outside = max_float(home.low - values[i], values[i] - home.high);
            outside = clamp_float(outside, 0, FARTHEST);
            squares[i] += outside * outside;
        }
    }
}

bool climate_weights(const struct recipe *recipe, float *const *axes, size_t count,
                     float *const *weights, struct arena *scratch) {
    float *nearest = ARENA_TAKE(scratch, float, count);
    if (!nearest) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        nearest[i] = INFINITY;
    }
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (recipe->biomes[biome].shapes_land) {
            float *distances = weights[biome];
            climate_distances(&recipe->biomes[biome], axes, count, distances);
            for (size_t i = 0; i < count; i++) {
                distances[i] = sqrtf(distances[i]);
                nearest[i] = min_float(nearest[i], distances[i]);
            }
        }
    }
    float blend = recipe->climate.blend;
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (recipe->biomes[biome].shapes_land) {
            float *distances = weights[biome];
            for (size_t i = 0; i < count; i++) {
                distances[i] = climate_weight(distances[i] - nearest[i], blend);
            }
        }
    }
    return true;
}
