// The blocks that line a region's floors, walls and ceilings.
#include "terrain/underground/mask_bits.h"
#include "terrain/underground/regions.h"

static void line_blocks(const struct cave_chunk *given, enum face face,
                        const struct mask_bits *bits) {
    const struct cave_chunk cave = *given;
    trn_block *blocks = chunk_blocks(cave.chunk);
    // A floor or a ceiling may be in a chunk that has no cave, and so no regions, of its own.
    int toward_cave = (face == FACE_FLOOR) - (face == FACE_CEILING);
    for (int i = 0; i < bits->count; i++) {
        int index = bits->indices[i];
        struct jittered at = jitter_at(&cave, index % CHUNK_SIZE, index / CHUNK_AREA + toward_cave,
                                       index / CHUNK_SIZE % CHUNK_SIZE);
        const struct region *region = region_at(&cave, at);
        if (region && region->linings[face].count) {
            struct palette lining = region->linings[face];
            uint64_t patch = patch_at(&cave, at, 2);
            trn_block choices[] = {lining.blocks[(patch & 0xffff) * lining.count >> 16],
                                   blocks[index]};
            blocks[index] = choices[hash_unit(patch) < region->bare];
        }
    }
}

// Finds the rock of one row that faces a cave. A block that could be several things is a floor
// before a ceiling, and a ceiling before a wall.
static void find_faces(const struct cave_chunk *cave, int z,
                       uint32_t faces[restrict FACE_COUNT][CHUNK_SIZE]) {
    const uint32_t *below = cave->cave_masks[0]->open + ring_index(0, z);
    const uint32_t *open = cave->cave_masks[1]->open + ring_index(0, z);
    const uint32_t *above = cave->cave_masks[2]->open + ring_index(0, z);
    for (int x = 0; x < CHUNK_SIZE; x++) {
        uint32_t floors = open[x] >> 1 | above[x] << 31, ceilings = open[x] << 1 | below[x] >> 31;
        uint32_t walls = open[x - 1] | open[x + 1] | open[x - RING_SIZE] | open[x + RING_SIZE];
        faces[FACE_FLOOR][x] = ~open[x] & floors;
        faces[FACE_CEILING][x] = ~open[x] & ~floors & ceilings;
        faces[FACE_WALL][x] = ~open[x] & ~floors & ~ceilings & walls;
    }
}

static void spare_surface(const struct cave_chunk *cave, int z,
                          uint32_t faces[restrict FACE_COUNT][CHUNK_SIZE]) {
    for (int x = 0; x < CHUNK_SIZE; x++) {
        int top =
            min_int(cave->tile->surface.top[tile_index(x, z)], cave->site->top[ring_index(x, z)]);
        for (int face = 0; face < FACE_COUNT; face++) {
            faces[face][x] &= bits_below(top - 1 - cave->y);
        }
    }
}

void linings_lay(const struct cave_chunk *cave) {
    int lowest_top = min_int(cave->tile->surface.lowest_top, cave->site->lowest_top);
    struct mask_bits bits[FACE_COUNT];
    for (int face = 0; face < FACE_COUNT; face++) {
        bits[face].left_count = 0;
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        uint32_t faces[FACE_COUNT][CHUNK_SIZE], any = 0;
        find_faces(cave, z, faces);
        for (int x = 0; x < CHUNK_SIZE; x++) {
            any |= faces[FACE_FLOOR][x] | faces[FACE_CEILING][x] | faces[FACE_WALL][x];
        }
        if (any & ~bits_below(lowest_top - 1 - cave->y)) {
            spare_surface(cave, z, faces);
        }
        for (int face = 0; any && face < FACE_COUNT; face++) {
            mask_bits_add_row(&bits[face], z, faces[face]);
        }
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        while (mask_bits_next_round(&bits[face])) {
            line_blocks(cave, (enum face)face, &bits[face]);
        }
    }
}
