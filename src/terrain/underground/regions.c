// Which region a block is in, and the blocks that line its floors, walls and ceilings.
#include "terrain/underground/regions.h"

enum { REGION_SPACING = 1 << REGION_SPACING_SHIFT };

trn_block lake_at(const struct interior *interior, int x, int y, int z) {
    trn_block liquid = AIR;
    for (const struct lake *lake = interior->hollows[chunk_of(y) + 1]->lakes; lake;
         lake = lake->next) {
        liquid = lake->masks[ring_index(x, z)] >> within_chunk(y) & 1 ? lake->block : liquid;
    }
    return liquid;
}

// Three smooth offsets for a position, each from 0 to REGION_SPACING - 1.
struct jitter {
    int x, y, z;
};

static inline struct jitter jitter_at(const struct interior *interior, int x, int y, int z) {
    const struct underground *stage = interior->stage;
    const float half = REGION_SPACING / 2.0f, scale = half - 0.01f;
    int64_t east = interior->site->x + x, south = interior->site->z + z, up = interior->y + y;
    return (struct jitter){(int)(half + scale * grain_at(stage, up + 11, south + 29)),
                           (int)(half + scale * grain_at(stage, east + 37, south + 5)),
                           (int)(half + scale * grain_at(stage, east + 19, up + 47))};
}

// The region is that of a lattice point near the block, so that borders are ragged.
static inline const struct region *region_near(const struct interior *interior, int x, int y, int z,
                                               struct jitter jitter) {
    const struct hollow *hollow = interior->hollows[chunk_of(y) + 1];
    int region =
        hollow->regions[(within_chunk(y) + jitter.y) / REGION_SPACING]
                       [(z + jitter.z) / REGION_SPACING + 1][(x + jitter.x) / REGION_SPACING + 1];
    return hollow->present_regions && region != NO_REGION
               ? &interior->stage->recipe->regions[region]
               : NULL;
}

const struct region *region_at(const struct interior *interior, int x, int y, int z) {
    return region_near(interior, x, y, z, jitter_at(interior, x, y, z));
}

// A hash that is the same over a ragged patch about 1 << shift blocks wide.
static inline uint64_t patch_at(const struct interior *interior, int x, int y, int z,
                                struct jitter jitter, int shift) {
    uint64_t east = (uint64_t)((interior->site->x + x + jitter.x) >> shift);
    uint64_t up = (uint64_t)((interior->y + y + jitter.y) >> shift);
    uint64_t south = (uint64_t)((interior->site->z + z + jitter.z) >> shift);
    return hash_mix(interior->stage->salt + ((east * HASH_GOLDEN + up) * HASH_GOLDEN + south));
}

bool is_in_pool_patch(const struct interior *interior, const struct region *region, int x, int y,
                      int z) {
    return region->pool != AIR &&
           hash_unit(patch_at(interior, x, y, z, jitter_at(interior, x, y, z), 3)) <
               region->pool_share;
}

enum face { FACE_FLOOR, FACE_WALL, FACE_CEILING };

// Lines the blocks of one column that are set in `mask`.
static inline void line(const struct interior *interior, int x, int z, uint32_t mask,
                        enum face face, trn_block *blocks) {
    for (; mask; mask &= mask - 1) {
        int y = __builtin_ctz(mask);
        // A floor or a ceiling may be in a chunk that has no cave, and so no regions, of its own.
        int open_y = y + (face == FACE_FLOOR) - (face == FACE_CEILING);
        struct jitter jitter = jitter_at(interior, x, open_y, z);
        const struct region *region = region_near(interior, x, open_y, z, jitter);
        if (!region) {
            continue;
        }
        const struct palette *palette = face == FACE_FLOOR  ? &region->floor
                                        : face == FACE_WALL ? &region->wall
                                                            : &region->ceiling;
        uint64_t patch = patch_at(interior, x, open_y, z, jitter, 2);
        if (palette->count && hash_unit(patch) >= region->bare) {
            blocks[chunk_index(x, y, z)] = palette->blocks[(patch & 0xffff) * palette->count >> 16];
        }
    }
}

void regions_line(const struct interior *interior) {
    const uint32_t *below = interior->hollows[0]->open, *open = interior->hollows[1]->open;
    const uint32_t *above = interior->hollows[2]->open;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        for (int x = 0; x < CHUNK_SIZE; x++) {
            int i = ring_index(x, z), column = tile_index(x, z);
            uint32_t floors = open[i] >> 1 | above[i] << 31,
                     ceilings = open[i] << 1 | below[i] >> 31;
            uint32_t walls = open[i - 1] | open[i + 1] | open[i - RING_SIZE] | open[i + RING_SIZE];
            if (!(floors | ceilings | walls)) {
                continue;
            }
            int top = min_int(interior->tile->surface.top[column], interior->site->top[i]);
            uint32_t rock = ~open[i] & bits_below(top - 1 - interior->y);
            trn_block *blocks = chunk_blocks(interior->chunk);
            line(interior, x, z, rock & floors, FACE_FLOOR, blocks);
            line(interior, x, z, rock & ceilings & ~floors, FACE_CEILING, blocks);
            line(interior, x, z, rock & walls & ~floors & ~ceilings, FACE_WALL, blocks);
        }
    }
}
