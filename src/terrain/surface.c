#include "terrain/surface.h"

#include "base/coordinates.h"

struct surface_stage {
    uint8_t plain[CHUNK_AREA];
};

struct surface_stage *surface_stage_create(const struct generator *generator, struct arena *arena,
                                           size_t cache_bytes) {
    (void)generator;
    (void)cache_bytes;
    return ARENA_NEW(arena, struct surface_stage, 1);
}

void surface_stage_destroy(struct surface_stage *stage) {
    (void)stage;
}

static struct surface plain_surface(const struct columns *columns, const uint8_t *kind) {
    return (struct surface){columns->top, kind, columns->top, columns->lowest_top,
                            columns->highest_top};
}

bool tile_get(const struct generator *generator, int64_t tile_x, int64_t tile_z, struct tile *tile,
              struct arena *scratch) {
    *tile = (struct tile){.holds = {columns_of_tile(generator, tile_x, tile_z, scratch)}};
    tile->columns = tile->holds[0].value;
    if (tile->columns) {
        tile->surface = plain_surface(tile->columns, generator->surface->plain);
    }
    return tile->columns;
}

void tile_release(struct tile *tile) {
    cache_release(tile->holds[0]);
    cache_release(tile->holds[1]);
}

bool surface_sample(const struct generator *generator, const struct columns *columns,
                    struct surface *surface, struct arena *scratch) {
    (void)generator;
    *surface = plain_surface(
        columns, ARENA_NEW(scratch, uint8_t, columns->grid.width * columns->grid.depth));
    return surface->kind;
}

trn_block surface_block(const struct generator *generator, const struct columns *columns,
                        const struct surface *surface, int index) {
    (void)surface;
    return columns_ground_block(generator->recipe, columns, index, 0);
}
