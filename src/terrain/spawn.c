// The land before water is cheap to sample, so it proposes places, on wider and wider grids around
// the origin. Each proposal is then checked against the real blocks.
#include "terrain/spawn.h"

#include "land/land.h"
#include "terrain/chunk.h"
#include "terrain/surface.h"

enum {
    GRID_RADIUS = 24,
    GRID_WIDTH = 2 * GRID_RADIUS + 1,
    GRID_AREA = GRID_WIDTH * GRID_WIDTH,
    TRIES_A_GRID = 6,
    CLEARING_RADIUS = 3, // how far around the player the blocks are looked at
    CLEARING_HEIGHT = 8,
};

// The widest reaches 98 km from the origin.
static const int grid_steps[] = {32, 160, 800, 4096};

struct search {
    const struct generator *generator;
    const struct land *land;
    struct arena *scratch;
    bool found;
    trn_position spawn;
};

// A tile with the chunks that its surface passes through, or as many as a spawn needs.
struct spot {
    const struct recipe *recipe;
    struct tile tile;
    int bottom, height;
    trn_block *blocks;
};

static bool is_in_the_way(const struct spot *spot, int x, int y, int z) {
    trn_block block = spot->blocks[chunk_index(x, y - spot->bottom, z)];
    trn_block_class block_class = spot->recipe->blocks[block].info.block_class;
    return block_class != TRN_CLASS_AIR && block_class != TRN_CLASS_PLANT;
}

// How many blocks hem a column in, or -1 if nobody should start there.
static int count_obstacles(const struct spot *spot, int x, int z) {
    int index = tile_index(x, z);
    int y = spot->tile.surface.top[index];
    if (spot->tile.surface.kind[index] == SURFACE_CAVE_FLOOR ||
        spot->tile.columns->water_top[index] > y || y <= spot->bottom ||
        y + CLEARING_HEIGHT > spot->bottom + spot->height || !is_in_the_way(spot, x, y - 1, z)) {
        return -1;
    }
    for (int above = y; above < spot->bottom + spot->height; above++) {
        if (is_in_the_way(spot, x, above, z)) {
            return -1;
        }
    }
    int obstacles = 0;
    for (int near_z = z - CLEARING_RADIUS; near_z <= z + CLEARING_RADIUS; near_z++) {
        for (int near_x = x - CLEARING_RADIUS; near_x <= x + CLEARING_RADIUS; near_x++) {
            obstacles += spot->tile.surface.top[tile_index(near_x, near_z)] < y - 3; // a drop
            for (int above = y + 1; above < y + CLEARING_HEIGHT; above++) {
                obstacles += is_in_the_way(spot, near_x, above, near_z);
            }
        }
    }
    return obstacles;
}

// The most open column wins, and of those the highest, which sees the furthest.
static void choose_column(struct search *search, const struct spot *spot) {
    int fewest = INT32_MAX;
    for (int z = CLEARING_RADIUS; z < CHUNK_SIZE - CLEARING_RADIUS; z++) {
        for (int x = CLEARING_RADIUS; x < CHUNK_SIZE - CLEARING_RADIUS; x++) {
            int obstacles = count_obstacles(spot, x, z);
            int y = spot->tile.surface.top[tile_index(x, z)];
            if (obstacles >= 0 &&
                (obstacles < fewest || (obstacles == fewest && y > search->spawn.y))) {
                fewest = obstacles;
                search->found = true;
                search->spawn = (trn_position){spot->tile.columns->grid.x + x, y,
                                               spot->tile.columns->grid.z + z};
            }
        }
    }
}

static bool try_tile(struct search *search, int64_t tile_x, int64_t tile_z) {
    enum { CHUNK_COUNT = 3 };
    struct arena_mark mark = arena_mark(search->scratch);
    struct spot spot = {.recipe = search->generator->recipe,
                        .height = CHUNK_COUNT * CHUNK_SIZE,
                        .blocks =
                            ARENA_TAKE(search->scratch, trn_block, CHUNK_COUNT * CHUNK_VOLUME)};
    bool tried =
        spot.blocks && tile_get(search->generator, tile_x, tile_z, &spot.tile, search->scratch);
    int64_t first = chunk_of(spot.tile.surface.highest_top - CHUNK_SIZE / 2);
    spot.bottom = (int)first * CHUNK_SIZE;
    for (int i = 0; tried && i < CHUNK_COUNT; i++) {
        struct chunk chunk = {.position = {tile_x, first + i, tile_z},
                              .blocks = spot.blocks + i * CHUNK_VOLUME};
        tried = chunk_generate(search->generator, &chunk, search->scratch) && chunk_blocks(&chunk);
    }
    if (tried) {
        choose_column(search, &spot);
    }
    tile_release(&spot.tile);
    arena_rewind(search->scratch, mark);
    return tried;
}

// The wanted sample that is nearest to the origin, or -1.
static int nearest_wanted(const bool *wanted) {
    int nearest = -1;
    int least = INT32_MAX;
    for (int i = 0; i < GRID_AREA; i++) {
        int x = i % GRID_WIDTH - GRID_RADIUS;
        int z = i / GRID_WIDTH - GRID_RADIUS;
        if (wanted[i] && x * x + z * z < least) {
            least = x * x + z * z;
            nearest = i;
        }
    }
    return nearest;
}

static bool search_grid(struct search *search, int step, bool heeds_recipe) {
    const trn_world_info *info = &search->generator->recipe->info;
    trn_grid grid = {-GRID_RADIUS * step, 0, -GRID_RADIUS * step, GRID_WIDTH, 1, GRID_WIDTH, step};
    struct samples samples = samples_on_grid(&grid);
    float height[GRID_AREA];
    float wish[GRID_AREA];
    bool wanted[GRID_AREA];
    if (!land_sample(search->land, samples, height, (float *[]){wish}, search->scratch)) {
        return false;
    }
    for (int i = 0; i < GRID_AREA; i++) {
        bool is_dry = !info->has_sea || height[i] >= (float)info->sea_level;
        wanted[i] = is_dry && (wish[i] > 0 || !heeds_recipe);
    }
    for (int tries = 0, index;
         !search->found && tries < TRIES_A_GRID && (index = nearest_wanted(wanted)) >= 0; tries++) {
        wanted[index] = false;
        trn_position place = samples_position(samples, (size_t)index);
        if (!try_tile(search, chunk_of(place.x), chunk_of(place.z))) {
            return false;
        }
    }
    return true;
}

// On whatever is highest at the origin: the water, if the search found no land.
static bool settle_for_origin(struct search *search) {
    struct tile tile;
    bool got = tile_get(search->generator, 0, 0, &tile, search->scratch);
    if (got) {
        search->spawn =
            (trn_position){0, max_int(tile.surface.top[0], tile.columns->water_top[0]), 0};
    }
    tile_release(&tile);
    return got;
}

bool spawn_find(const struct generator *generator, trn_position *spawn, struct arena *scratch) {
    const struct recipe *recipe = generator->recipe;
    struct search search = {.generator = generator,
                            .land = land_create(recipe, &recipe->spawn, 1, scratch),
                            .scratch = scratch};
    bool searched = search.land;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; searched && !search.found && i < COUNT_OF(grid_steps); i++) {
            searched = search_grid(&search, grid_steps[i], pass == 0);
        }
    }
    searched = searched && (search.found || settle_for_origin(&search));
    *spawn = search.spawn;
    return searched;
}
