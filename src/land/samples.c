#include "land/samples.h"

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
