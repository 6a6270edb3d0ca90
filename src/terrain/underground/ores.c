// Veins of ore. Each chunk's volume draws its own veins, which reach out only toward higher x, y
// and z, so a chunk stamps those of itself and of the seven before it.
#include "terrain/underground/rock.h"

enum { VEIN_SHAPES = 16, VEIN_EXTENT = 16 };

struct vein_cell {
    uint8_t x, y, z;
};

struct vein {
    const struct vein_cell *cells; // counted from its lowest corner
    int count;
    int width, height, depth;
};

// Grows a lump from the middle of its room, by random steps from cells that it has. Favouring the
// newer cells draws it out into a streak.
static bool vein_grow(struct vein *vein, int size, struct random *random, struct arena *arena) {
    static const int8_t steps[6][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 0, 1},
                                       {0, 0, -1}, {0, 1, 0},  {0, -1, 0}};
    struct vein_cell *cells = ARENA_TAKE(arena, struct vein_cell, size);
    if (!cells) {
        return false;
    }
    uint16_t taken[VEIN_EXTENT][VEIN_EXTENT] = {0};
    int low[3] = {VEIN_EXTENT, VEIN_EXTENT, VEIN_EXTENT}, high[3] = {0}, count = 0;
    int at[3] = {VEIN_EXTENT / 2, VEIN_EXTENT / 2, VEIN_EXTENT / 2};
    while (count < size) {
        if (!(taken[at[1]][at[2]] >> at[0] & 1)) {
            taken[at[1]][at[2]] |= (uint16_t)(1 << at[0]);
            cells[count++] = (struct vein_cell){(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2]};
            for (int axis = 0; axis < 3; axis++) {
                low[axis] = min_int(low[axis], at[axis]);
                high[axis] = max_int(high[axis], at[axis]);
            }
        }
        int one = random_below(random, count);
        int other = random_below(random, count);
        struct vein_cell from = cells[max_int(one, other)];
        const int8_t *step = steps[random_below(random, 6)];
        at[0] = clamp_int(from.x + step[0], 0, VEIN_EXTENT - 1);
        at[1] = clamp_int(from.y + step[1], 0, VEIN_EXTENT - 1);
        at[2] = clamp_int(from.z + step[2], 0, VEIN_EXTENT - 1);
    }
    for (int i = 0; i < count; i++) {
        cells[i] =
            (struct vein_cell){(uint8_t)(cells[i].x - low[0]), (uint8_t)(cells[i].y - low[1]),
                               (uint8_t)(cells[i].z - low[2])};
    }
    _Static_assert(VEIN_EXTENT <= (int)CHUNK_SIZE, "a vein reaches only into the next chunk");
    *vein = (struct vein){cells, count, high[0] + 1 - low[0], high[1] + 1 - low[1],
                          high[2] + 1 - low[2]};
    return true;
}

const struct vein *veins_create(const struct ore *ore, struct arena *arena) {
    struct vein *veins = ARENA_TAKE(arena, struct vein, VEIN_SHAPES);
    struct random random = {ore->salt};
    for (int i = 0; veins && i < VEIN_SHAPES; i++) {
        float size = mix_float(ore->size.low, ore->size.high, (float)i / (VEIN_SHAPES - 1));
        if (!vein_grow(&veins[i], round_to_int(size), &random, arena)) {
            return NULL;
        }
    }
    return veins;
}

static bool is_in_zone(const struct zone *zone, const struct tile *tile, int column, int y) {
    return interval_has(zone->y, y) &&
           interval_has(zone->depth, max_int(tile->columns->top[column] - 1 - y, 0)) &&
           biome_set_has(&zone->biomes, tile->columns->biome[column]) &&
           y != tile->surface.top[column] - 1;
}

static const struct interval NO_HEIGHTS = {1, 0};

// The heights at which every column of a tile is in the zone.
static struct interval heights_in_zone(const struct zone *zone, const struct tile *tile) {
    const struct columns *columns = tile->columns;
    int lowest_top = min_int(columns->lowest_top, tile->surface.lowest_top);
    if (!biomes_within(&columns->biomes, &zone->biomes)) {
        return NO_HEIGHTS;
    }
    return (struct interval){max_int(zone->y.low, columns->highest_top - 1 - zone->depth.high),
                             min_int(zone->y.high, lowest_top - 1 - max_int(zone->depth.low, 1))};
}

// One ore, as it is laid in one chunk.
struct deposit {
    const struct ore *ore;
    const struct tile *tile;
    struct chunk *chunk;
    struct interval sure; // heights that need no test
};

// `x`, `y` and `z` are of the vein's corner, in the chunk.
static void stamp_vein(struct deposit deposit, const struct vein *vein, int x, int y, int z) {
    const struct ore *ore = deposit.ore;
    trn_block *blocks = chunk_blocks(deposit.chunk);
    int chunk_y = (int)deposit.chunk->position.y * CHUNK_SIZE;
    bool is_sure =
        chunk_y + y >= deposit.sure.low && chunk_y + y + vein->height - 1 <= deposit.sure.high;
    for (int i = 0; i < vein->count; i++) {
        int cell_x = x + vein->cells[i].x, cell_y = y + vein->cells[i].y;
        int cell_z = z + vein->cells[i].z, column = tile_index(cell_x, cell_z);
        if ((unsigned)(cell_x | cell_y | cell_z) < CHUNK_SIZE &&
            (is_sure || is_in_zone(&ore->zone, deposit.tile, column, chunk_y + cell_y))) {
            trn_block *block = &blocks[cell_y * CHUNK_AREA + column];
            *block = hosts_have(&ore->hosts, *block) ? ore->block : *block;
        }
    }
}

static void paint_ore(struct deposit deposit, const struct vein *veins) {
    const struct ore *ore = deposit.ore;
    const struct chunk *chunk = deposit.chunk;
    for (int corner = 7; corner >= 0; corner--) {
        int back_x = corner & 1, back_z = corner >> 1 & 1, back_y = corner >> 2;
        struct random random = {hash_cell3(ore->salt, chunk->position.x - back_x,
                                           chunk->position.y - back_y, chunk->position.z - back_z)};
        for (int left = floor_to_int(ore->veins + random_unit(&random)); left > 0; left--) {
            uint64_t bits = random_next(&random);
            const struct vein *vein = &veins[(bits >> 15) % VEIN_SHAPES];
            int x = within_chunk((int64_t)bits) - back_x * CHUNK_SIZE;
            int y = within_chunk((int64_t)(bits >> 5)) - back_y * CHUNK_SIZE;
            int z = within_chunk((int64_t)(bits >> 10)) - back_z * CHUNK_SIZE;
            if ((x + vein->width > 0) & (y + vein->height > 0) & (z + vein->depth > 0)) {
                stamp_vein(deposit, vein, x, y, z);
            }
        }
    }
}

void ores_paint(const struct generator *generator, const struct tile *tile, struct chunk *chunk) {
    const struct underground *stage = generator->underground;
    int y = (int)chunk->position.y * CHUNK_SIZE;
    for (int i = 0; i < stage->recipe->ore_count; i++) {
        const struct ore *ore = &stage->recipe->ores[i];
        if (generator->skips_nothing ||
            (zone_may_touch(&ore->zone, tile->columns, y, 0) &&
             (!chunk->is_uniform || hosts_have(&ore->hosts, chunk->fill)))) {
            struct interval sure =
                generator->skips_nothing ? NO_HEIGHTS : heights_in_zone(&ore->zone, tile);
            paint_ore((struct deposit){ore, tile, chunk, sure}, stage->veins[i]);
        }
    }
}
