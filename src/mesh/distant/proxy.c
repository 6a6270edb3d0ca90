#include "mesh/distant/proxy.h"

enum { TIER_HEIGHT = 6 }; // at least, unless there is only one

// Sums over some of a shape's cells, along x and z.
struct moments {
    float count, sums[2], squares[2];
    trn_block block;
};

static struct moments measure_layer(const struct placement *placement, int layer) {
    struct moments moments = {0};
    for (int part = 0; part < SHAPE_PART_COUNT; part++) {
        struct strip_list list =
            shape_layer(placement->shape, (enum shape_part)part, placement->pose.turn, layer);
        for (const struct strip *strip = list.first; strip < list.end; strip++) {
            // A strip's cells are taken to be spread evenly from its first to its last.
            float count = (float)__builtin_popcount(strip->cells);
            int first = __builtin_ctz(strip->cells), last = 31 - __builtin_clz(strip->cells);
            float x = (float)strip->along + (float)(first + last) / 2, z = strip->across;
            float length = (float)(last + 1 - first);
            moments.count += count;
            moments.sums[0] += count * x;
            moments.sums[1] += count * z;
            moments.squares[0] += count * (x * x + length * length / 12);
            moments.squares[1] += count * (z * z + 1.0f / 12);
            if (strip->block != AIR) {
                moments.block =
                    strip->block == placement->swap_from ? placement->swap_to : strip->block;
            }
        }
    }
    return moments;
}

// The box with the same middle and spread as the layers' cells, but no wider than they could fill.
static struct proxy_box fit_tier(const struct moments *layers, int low, int high, int turn) {
    struct moments all = {0};
    float widest = 0, heights = 0;
    for (const struct moments *layer = layers + low; layer < layers + high; layer++) {
        all.count += layer->count;
        heights += layer->count * ((float)(layer - layers) + 0.5f);
        for (int axis = 0; axis < 2; axis++) {
            all.sums[axis] += layer->sums[axis];
            all.squares[axis] += layer->squares[axis];
        }
        all.block = layer->block != AIR ? layer->block : all.block;
        widest = max_float(widest, layer->count);
    }
    struct proxy_box box = {.low[1] = (float)low,
                            .high[1] = (float)high,
                            .waist = heights / max_float(all.count, 1),
                            .block = all.block};
    for (int axis = 0; axis < 2 && all.count > 0; axis++) {
        float mean = all.sums[axis] / all.count;
        float variance = max_float(all.squares[axis] / all.count - mean * mean, 0);
        float half = min_float(sqrtf(3 * variance), 0.65f * sqrtf(widest));
        float middle = 0.5f + (turn & (axis ? TURN_FLIP_Z : TURN_FLIP_X) ? -mean : mean);
        box.low[2 * axis] = middle - half;
        box.high[2 * axis] = middle + half;
    }
    return box;
}

struct proxy proxy_of(const struct placement *placement) {
    struct moments layers[SHAPE_SIZE_LIMIT] = {0};
    int height = placement->shape->height, turn = placement->pose.turn;
    float widest = 0;
    for (int layer = 0; layer < height; layer++) {
        layers[layer] = measure_layer(placement, layer);
        widest = max_float(widest, layers[layer].count);
    }
    // The crown runs between the first and last layers that are of some size beside the widest.
    int low = 0, high = height;
    while (low < height && layers[low].count < 0.2f * widest) {
        low++;
    }
    while (high > low + 1 && layers[high - 1].count < min_float(0.1f * widest, 2)) {
        high--;
    }
    struct proxy proxy = {.anchor = placement->pose.anchor,
                          .stem = fit_tier(layers, 0, (low + 1) / 2, turn),
                          .box_count = clamp_int((high - low) / TIER_HEIGHT, 1, PROXY_BOX_LIMIT)};
    proxy.stem.high[1] = (float)low;
    for (int i = 0; i < proxy.box_count; i++) {
        proxy.boxes[i] = fit_tier(layers, low + (high - low) * i / proxy.box_count,
                                  low + (high - low) * (i + 1) / proxy.box_count, turn);
    }
    return proxy;
}
