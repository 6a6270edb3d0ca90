#include "terrain/flora/flora.h"

#include <string.h>

struct flora *flora_create(const struct generator *generator, struct arena *arena,
                           size_t cache_bytes) {
    (void)generator, (void)cache_bytes;
    return arena_take(arena, 1, 1);
}

void flora_destroy(struct flora *flora) {
    (void)flora;
}

bool flora_apply(const struct generator *generator, const struct tile *tile, struct chunk *chunk,
                 struct arena *scratch) {
    (void)generator, (void)tile, (void)chunk, (void)scratch;
    return true;
}

bool flora_raise_to_top(const struct generator *generator, const struct tile *tile, int32_t *high,
                        struct arena *scratch) {
    (void)generator, (void)tile, (void)high, (void)scratch;
    return true;
}

bool flora_canopy(const struct generator *generator, const struct columns *columns,
                  struct canopy *canopies, struct arena *scratch) {
    (void)generator, (void)scratch;
    memset(canopies, 0, sizeof *canopies * columns->grid.width * columns->grid.depth);
    return true;
}
