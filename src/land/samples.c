#include "land/samples.h"

#include "field/graph.h"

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

struct range samples_range(const struct recipe *recipe, const float *values, size_t count) {
    struct bounds bounds =
        SIMD_PICK(recipe->graph->simd, arithmetic_kernels)->extent(values, count);
    return (struct range){bounds.low, bounds.high};
}
