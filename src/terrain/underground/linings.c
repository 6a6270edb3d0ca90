// The blocks that line a region's floors, walls and ceilings.
#include "terrain/underground/regions.h"

// The blocks of a chunk that have open space on one face, as indices into it.
struct face_list {
    uint16_t indices[CHUNK_AREA + CHUNK_SIZE];
    int count;
};

static void line_blocks(const struct interior *given, enum face face, struct face_list *list) {
    const struct interior interior = *given;
    trn_block *blocks = list->count ? chunk_blocks(interior.chunk) : NULL;
    // A floor or a ceiling may be in a chunk that has no cave, and so no regions, of its own.
    int toward_cave = (face == FACE_FLOOR) - (face == FACE_CEILING);
    for (int i = 0; i < list->count; i++) {
        int index = list->indices[i];
        struct jittered at =
            jitter_at(&interior, index % CHUNK_SIZE, index / CHUNK_AREA + toward_cave,
                      index / CHUNK_SIZE % CHUNK_SIZE);
        const struct region *region = region_at(&interior, at);
        if (region && region->linings[face].count) {
            struct palette lining = region->linings[face];
            uint64_t patch = patch_at(&interior, at, 2);
            trn_block choices[] = {lining.blocks[(patch & 0xffff) * lining.count >> 16],
                                   blocks[index]};
            blocks[index] = choices[hash_unit(patch) < region->bare];
        }
    }
    list->count = 0;
}

// Listing blocks first, and lining them in batches, keeps branches out of the longer loop.
static inline void add_column(const struct interior *interior, enum face face, int column,
                              uint32_t mask, struct face_list *list) {
    int count = list->count;
    for (; mask; mask &= mask - 1) {
        list->indices[count++] = (uint16_t)(__builtin_ctz(mask) * CHUNK_AREA + column);
    }
    list->count = count;
    if (count > CHUNK_AREA) {
        line_blocks(interior, face, list);
    }
}

void linings_lay(const struct interior *interior) {
    const uint32_t *below = interior->hollows[0]->open, *open = interior->hollows[1]->open;
    const uint32_t *above = interior->hollows[2]->open;
    struct face_list lists[FACE_COUNT];
    for (int face = 0; face < FACE_COUNT; face++) {
        lists[face].count = 0;
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        for (int x = 0; x < CHUNK_SIZE; x++) {
            int i = ring_index(x, z), column = tile_index(x, z);
            uint32_t floors = open[i] >> 1 | above[i] << 31,
                     ceilings = open[i] << 1 | below[i] >> 31;
            uint32_t walls = open[i - 1] | open[i + 1] | open[i - RING_SIZE] | open[i + RING_SIZE];
            if (!((floors | ceilings | walls) & ~open[i])) {
                continue;
            }
            int top = min_int(interior->tile->surface.top[column], interior->site->top[i]);
            uint32_t rock = ~open[i] & bits_below(top - 1 - interior->y);
            add_column(interior, FACE_FLOOR, column, rock & floors, &lists[FACE_FLOOR]);
            rock &= ~floors;
            add_column(interior, FACE_CEILING, column, rock & ceilings, &lists[FACE_CEILING]);
            add_column(interior, FACE_WALL, column, rock & walls & ~ceilings, &lists[FACE_WALL]);
        }
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        line_blocks(interior, (enum face)face, &lists[face]);
    }
}
