#include "terrain/flora/standing.h"

#include "terrain/flora/structures.h"
#include "terrain/flora/tile_flora.h"

bool flora_standing(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                    struct placements *placements, struct arena *scratch) {
    *placements = (struct placements){.tile = {.x = tile_x, .z = tile_z}};
    if (!generator->flora->recipe) {
        return true;
    }
    struct stage_work work = {generator, scratch};
    struct cache_hold hold = cache_get(generator->flora->tiles, placements->tile, &work, scratch);
    const struct tile_flora *standing = hold.value;
    struct structure_list list;
    struct placement *items = NULL;
    if (standing && structures_meeting(work, chunk_box(placements->tile), false, &list)) {
        items = ARENA_TAKE(scratch, struct placement, standing->tree_count + list.count);
    }
    for (int i = 0; items && i < standing->tree_count; i++) {
        items[placements->count++] = standing->trees[i].placement;
    }
    for (size_t i = 0; items && i < list.count; i++) {
        items[placements->count++] = list.items[i].placement;
    }
    cache_release(hold);
    placements->items = items;
    return items != NULL;
}
