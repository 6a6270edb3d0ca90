#include "land/samples.h"

#include "base/scalar.h"

float **samples_arrays(struct arena *arena, int array_count, size_t count) {
    float **arrays = ARENA_TAKE(arena, float *, array_count);
    for (int i = 0; arrays && i < array_count; i++) {
        arrays[i] = ARENA_TAKE(arena, float, count);
        if (!arrays[i]) {
            return NULL;
        }
    }
    return arrays;
}

// Several running results side by side, since compilers do not vectorise a single one.
struct range samples_range(const float *values, size_t count) {
    enum { LANES = 16 };
    float low[LANES];
    float high[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        low[lane] = high[lane] = values[0];
    }
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            low[lane] = min_float(low[lane], values[i + lane]);
            high[lane] = max_float(high[lane], values[i + lane]);
        }
    }
    struct range range = {values[0], values[0]};
    for (; i < count; i++) {
        range = (struct range){min_float(range.low, values[i]), max_float(range.high, values[i])};
    }
    for (int lane = 0; lane < LANES; lane++) {
        range = (struct range){min_float(range.low, low[lane]), max_float(range.high, high[lane])};
    }
    return range;
}
