// What water costs on `earth`: the first chunk, a warm chunk, and a wide map.
#include "report.h"
#include "water/water.h"
#include "world/world.h"

#include <stdlib.h>

enum { SEEDS = 5, MAP_PIXELS = 1000, MAP_STEP = 16, AREA = 512 };

static trn_world *earth(uint64_t seed, int threads) {
    trn_world_options options = {
        .size = sizeof options, .preset = "earth", .seed = seed, .threads = threads};
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    require(world, &error);
    return world;
}

static trn_position river_near_origin(uint64_t seed) {
    trn_world *world = earth(seed, 0);
    trn_river_place place = {.size = sizeof place};
    trn_error error;
    require(trn_world_nearest_river(
                world, &(trn_search){sizeof(trn_search), 0, 0, 50000, .least_discharge = 5}, &place,
                &error),
            &error);
    trn_world_destroy(world);
    return place.position;
}

static double first_chunk_seconds(uint64_t seed, trn_position river) {
    double start = wall_seconds();
    trn_world *world = earth(seed, 2);
    trn_block block;
    trn_error error;
    require(trn_world_get(world, river, &block, &error), &error);
    double seconds = wall_seconds() - start;
    trn_world_destroy(world);
    return seconds;
}

static double map_seconds(uint64_t seed, trn_position river) {
    trn_column *columns = calloc((size_t)MAP_PIXELS * MAP_PIXELS, sizeof *columns);
    if (!columns) {
        abort();
    }
    columns->size = sizeof *columns;
    int half = MAP_PIXELS * MAP_STEP / 2;
    trn_grid grid = {river.x - half, 0, river.z - half, MAP_PIXELS, 1, MAP_PIXELS, MAP_STEP};
    double start = wall_seconds();
    trn_world *world = earth(seed, 2);
    trn_error error;
    require(trn_world_columns(world, &grid, columns, &error), &error);
    double seconds = wall_seconds() - start;
    trn_world_destroy(world);
    free(columns);
    return seconds;
}

static bool ignore_piece(void *context, const trn_piece *piece) {
    (void)context;
    (void)piece;
    return true;
}

// The water stage alone, on the grid that a tile asks it for.
static double water_seconds(trn_world *world, int64_t x, int64_t z) {
    enum { MARGIN = WATER_MARGIN + 1, SIDE = TRN_CHUNK_SIZE + 2 * MARGIN };
    static float floats[INPUT_COUNT + 2][SIDE * SIDE];
    static int32_t tops[2][SIDE * SIDE];
    struct water_columns columns = {.grid = {x - MARGIN, 0, z - MARGIN, SIDE, 1, SIDE, 1},
                                    .water_top = tops[0],
                                    .still_top = tops[1],
                                    .flow_x = floats[INPUT_COUNT],
                                    .flow_z = floats[INPUT_COUNT + 1]};
    for (int input = 0; input < INPUT_COUNT; input++) {
        columns.inputs[input] = floats[input];
    }
    trn_error error;
    require(trn_world_field(world, "height", &columns.grid, floats[INPUT_ELEVATION], &error),
            &error);
    struct arena *scratch = jobs_enter(world->generator.jobs);
    double start = processor_seconds();
    if (!scratch || !water_apply(world->generator.water, &columns, WATER_EXACT, scratch)) {
        abort();
    }
    double seconds = processor_seconds() - start;
    jobs_leave(world->generator.jobs, scratch);
    return seconds;
}

// One tile's chunks: the one that its ground is in, and one above and below.
static double chunks_seconds(trn_world *world, int64_t x, int64_t z) {
    trn_column column = {.size = sizeof column};
    trn_error error;
    double start = processor_seconds();
    require(trn_world_column(world, x, z, &column, &error), &error);
    int64_t y = (column.y & -TRN_CHUNK_SIZE) - TRN_CHUNK_SIZE;
    trn_batch batch = {.size = sizeof batch,
                       .box = {x, y, z, TRN_CHUNK_SIZE, 3 * TRN_CHUNK_SIZE, TRN_CHUNK_SIZE},
                       .receive = ignore_piece};
    require(trn_world_generate(world, &batch, &error), &error);
    return processor_seconds() - start;
}

// Adds up the time of the chunks around a river, and water's part of it.
static void time_warm_chunks(uint64_t seed, trn_position river, double *whole, double *water) {
    trn_world *world = earth(seed, TRN_NO_THREADS);
    int64_t left = (river.x & -TRN_CHUNK_SIZE) - AREA / 2,
            top = (river.z & -TRN_CHUNK_SIZE) - AREA / 2;
    for (int corner = 0; corner < 4; corner++) {
        enum { BEYOND = 256 };
        water_seconds(world, left - BEYOND + corner % 2 * (AREA + 2 * BEYOND),
                      top - BEYOND + corner / 2 * (AREA + 2 * BEYOND));
    }
    for (int64_t z = top; z < top + AREA; z += TRN_CHUNK_SIZE) {
        for (int64_t x = left; x < left + AREA; x += TRN_CHUNK_SIZE) {
            *water += water_seconds(world, x, z);
            *whole += chunks_seconds(world, x, z);
        }
    }
    trn_world_destroy(world);
}

int main(void) {
    double first_chunk = 0, map = 0, whole = 0, water = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        trn_position river = river_near_origin(seed);
        double seconds = first_chunk_seconds(seed, river);
        first_chunk = seconds > first_chunk ? seconds : first_chunk;
        seconds = seed <= 3 ? map_seconds(seed, river) : 0;
        map = seconds > map ? seconds : map;
        time_warm_chunks(seed, river, &whole, &water);
    }
    report(
        (struct row){.work = "first chunk of a cold earth at a river, 2 threads, worst of 5 seeds",
                     .unit = "s",
                     .value = first_chunk,
                     .target = "under 0.5"});
    report((struct row){.work = "what water adds to warm surface chunks by a river",
                        .unit = "%",
                        .value = 100 * water / (whole - water),
                        .target = "under 25"});
    report((struct row){.work = "cold 16 km map at 16 blocks a pixel, 2 threads, worst of 3 seeds",
                        .unit = "s",
                        .value = map,
                        .target = "under 3"});
    return 0;
}
