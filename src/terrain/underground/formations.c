// Plants, stalactites, stalagmites and shallow pools. Each column grows its own part from its own
// floor or ceiling, so a wide cone needs no neighbours, follows the rock, and never floats.
#include "terrain/underground/regions.h"

// An open block with rock under or over it.
struct root {
    int x, y, z;
    int direction; // of growth: 1 from a floor, -1 from a ceiling
    int room;      // open blocks that way, counted up to 32
};

// One column's part of a formation.
struct sprout {
    const struct formation *formation; // NULL for nothing
    int length;
    bool has_tip;
};

static uint64_t hash_spot(uint64_t salt, int64_t x, int64_t z) {
    return hash_mix(salt + (uint64_t)x * HASH_GOLDEN * HASH_GOLDEN + (uint64_t)z * HASH_GOLDEN);
}

// Four numbers from 0 to 1 can be drawn from one hash.
static float draw(uint64_t hash, int index) {
    return (float)(int)(hash >> 16 * index & 0xffff) / 65536;
}

static float full_length(const struct formation *formation, uint64_t hash, int room) {
    float share = draw(hash, 1);
    float length = mix_float(formation->length.low, formation->length.high + 0.99f, share * share);
    return min_float(length, max_float((float)room * formation->fill, formation->length.low));
}

// The grain gathers single columns into clumps.
static struct sprout grow_column(const struct interior *interior, const struct formation *formation,
                                 struct root root) {
    int64_t x = interior->site->x + root.x, z = interior->site->z + root.z;
    uint64_t hash = hash_spot(formation->salt, x, z);
    float clump = grain_at(interior->stage, x + (int64_t)(formation->salt & 0xff), z);
    float chance = formation->chance * (1 + clump * (1 - formation->chance));
    if (draw(hash, 0) >= chance) {
        return (struct sprout){0};
    }
    return (struct sprout){formation, (int)full_length(formation, hash, root.room), true};
}

// Cones stand one to a square, wholly inside it.
static struct sprout grow_cone(const struct interior *interior, const struct formation *formation,
                               struct root root) {
    int64_t x = interior->site->x + root.x, z = interior->site->z + root.z;
    int shift = 32 - __builtin_clz((unsigned)formation->radius * 2 + 1), size = 1 << shift;
    uint64_t hash = hash_spot(formation->salt, x >> shift, z >> shift);
    if (draw(hash, 0) >= formation->chance) {
        return (struct sprout){0};
    }
    float length = full_length(formation, hash, root.room);
    float radius = formation->radius * mix_float(0.5f, 1, draw(hash, 1));
    int edge = (int)radius, free = size - 2 * edge;
    int east = (int)(x & (size - 1)) - edge - (int)(draw(hash, 2) * (float)free);
    int south = (int)(z & (size - 1)) - edge - (int)(draw(hash, 3) * (float)free);
    float distance = sqrtf((float)(east * east + south * south));
    if (distance > radius) {
        return (struct sprout){0};
    }
    float share = 1 - distance / (radius + 1);
    // Its sides curve inward, and are ribbed.
    share *= distance > 0 ? mix_float(share, 1, 0.8f * draw(hash_spot(hash, x, z), 0)) : 1;
    return (struct sprout){formation, (int)(length * share), distance == 0};
}

static const trn_block_info *info_of(const struct interior *interior, trn_block block) {
    return &interior->recipe->blocks[block].info;
}

// Rock grows in air and in lakes. A plant needs air, or the liquid that it is made for.
static bool thrives(const trn_block_info *info, trn_block medium) {
    return info->block_class == TRN_CLASS_SOLID ||
           (info->is_falling ? AIR : info->liquid) == medium;
}

// The first of the formations that grows here.
static struct sprout choose_sprout(const struct interior *interior, struct formations formations,
                                   struct root root) {
    for (int i = 0; i < formations.count; i++) {
        const struct formation *formation = &formations.items[i];
        struct sprout sprout = formation->radius > 0 ? grow_cone(interior, formation, root)
                                                     : grow_column(interior, formation, root);
        if (sprout.length > 0 && thrives(info_of(interior, formation->block),
                                         lake_at(interior, root.x, root.y, root.z))) {
            sprout.length = min_int(sprout.length, root.room);
            return sprout;
        }
    }
    return (struct sprout){0};
}

static void write_sprout(const struct interior *interior, struct sprout sprout, struct root root) {
    for (int i = 0, y = root.y; i < sprout.length; i++, y += root.direction) {
        bool is_tip = sprout.has_tip && i == sprout.length - 1;
        trn_block block = is_tip ? sprout.formation->tip : sprout.formation->block;
        trn_block medium = lake_at(interior, root.x, y, root.z);
        if (!thrives(info_of(interior, block), medium)) {
            return;
        }
        if (y >= 0 && y < CHUNK_SIZE) {
            trn_block *place = &chunk_blocks(interior->chunk)[chunk_index(root.x, y, root.z)];
            *place = *place == medium ? block : *place;
        }
    }
}

// A pool takes the place of a floor's block that has ground on all four sides and under it, and no
// structure on it.
static void maybe_sink_pool(const struct interior *interior, const struct region *region,
                            struct root root) {
    int x = root.x, y = root.y - 1, z = root.z;
    if (y < 0 || y >= CHUNK_SIZE ||
        (interior->under_models && interior->under_models[tile_index(x, z)] >> y & 1)) {
        return;
    }
    uint32_t beside = open_from(interior, x - 1, y, z) | open_from(interior, x + 1, y, z) |
                      open_from(interior, x, y, z - 1) | open_from(interior, x, y, z + 1) |
                      open_from(interior, x, y - 1, z);
    if (!(beside & 1) && interior->y + root.y < interior->site->nearby_top[ring_index(x, z)] &&
        lake_at(interior, x, root.y, z) == AIR) {
        chunk_blocks(interior->chunk)[chunk_index(x, y, z)] = region->pool;
    }
}

static void furnish_floor(const struct interior *interior, int x, int y, int z) {
    struct jittered at = jitter_at(interior, x, y, z);
    const struct region *region = region_at(interior, at);
    if (!region || !is_sheltered(interior, x, y, z)) {
        return;
    }
    struct root root = {x, y, z, 1, __builtin_ctzll(~(uint64_t)open_from(interior, x, y, z))};
    struct sprout sprout = choose_sprout(interior, region->standing, root);
    // Pools give way to rock, and plants to pools.
    bool is_rock = sprout.formation && sprout.formation->radius > 0;
    if (!is_rock && is_in_pool_patch(interior, region, at)) {
        maybe_sink_pool(interior, region, root);
    } else if (sprout.formation) {
        write_sprout(interior, sprout, root);
    }
}

static void furnish_ceiling(const struct interior *interior, int x, int y, int z) {
    const struct region *region = region_at(interior, jitter_at(interior, x, y, z));
    if (!region || interior->y + y + 1 >= interior->site->top[ring_index(x, z)]) {
        return;
    }
    uint32_t downward = open_from(interior, x, y - (CHUNK_SIZE - 1), z);
    struct root root = {x, y, z, -1,
                        downward == UINT32_MAX ? CHUNK_SIZE : __builtin_clz(~downward)};
    struct sprout sprout = choose_sprout(interior, region->hanging, root);
    if (sprout.formation) {
        write_sprout(interior, sprout, root);
    }
}

static void furnish_column(const struct interior *interior, int x, int z) {
    int index = ring_index(x, z);
    uint32_t below = interior->hollows[0]->open[index], open = interior->hollows[1]->open[index];
    uint32_t above = interior->hollows[2]->open[index];
    // Floors come first, so that a vine ends on a stalagmite and does not cut it.
    uint32_t long_way = bits_below(FORMATION_LENGTH_LIMIT);
    if (open & below >> 31 && ~below >> (CHUNK_SIZE - FORMATION_LENGTH_LIMIT)) {
        furnish_floor(interior, x, -__builtin_clz(~below), z);
    }
    for (uint32_t floors = open & ~(open << 1 | below >> 31); floors; floors &= floors - 1) {
        furnish_floor(interior, x, __builtin_ctz(floors), z);
    }
    if (above & ~(open >> 31) & 1) {
        furnish_floor(interior, x, CHUNK_SIZE, z);
    }
    for (uint32_t ends = open & ~(open >> 1 | above << 31); ends; ends &= ends - 1) {
        furnish_ceiling(interior, x, __builtin_ctz(ends), z);
    }
    if (above & open >> 31 && ~above & long_way) {
        furnish_ceiling(interior, x, CHUNK_SIZE - 1 + __builtin_ctz(~above), z);
    }
}

void formations_grow(const struct interior *interior) {
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const uint32_t *open = interior->hollows[1]->open + ring_index(0, z);
        const uint32_t *above = interior->hollows[2]->open + ring_index(0, z);
        uint32_t any = 0;
        for (int x = 0; x < CHUNK_SIZE; x++) {
            any |= open[x] | (above[x] & 1);
        }
        for (int x = 0; any && x < CHUNK_SIZE; x++) {
            if (open[x] | (above[x] & 1)) {
                furnish_column(interior, x, z);
            }
        }
    }
}
