#include "terrain/underground/underground.h"

struct underground *underground_create(const struct generator *generator, struct arena *arena,
                                       size_t cache_bytes) {
    (void)generator, (void)cache_bytes;
    return arena_take(arena, 1, 1);
}

void underground_destroy(struct underground *underground) {
    (void)underground;
}

bool underground_apply(const struct generator *generator, const struct tile *tile,
                       struct chunk *chunk, struct arena *scratch) {
    (void)generator, (void)tile, (void)chunk, (void)scratch;
    return true;
}
