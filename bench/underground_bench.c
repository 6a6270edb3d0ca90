// The time to make an underground chunk, and how much of the rock is cave that can be walked into.
// Usage: underground_bench [RECIPE.yaml]   (earth by default)
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEEDS = 3, SIDE = 640, BOTTOM = -448, TIMED_DEPTH = 320 };

enum cell { ROCK, SKY, CAVE, LIQUID, REACHED };

struct survey {
    trn_world *world;
    trn_box box;
    trn_column *columns;
    uint8_t *cells; // [y][z][x]
};

struct totals {
    double seconds, chunks;
    double ground, cave, reached;
};

static void *allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count, item_bytes);
    require(memory, &(trn_error){.message = "out of memory"});
    return memory;
}

static bool ignore_piece(void *context, const trn_piece *piece) {
    (void)context, (void)piece;
    return true;
}

// Ten layers of chunks under the lowest ground. The columns above them are known by then, as they
// are when a player goes down; the paths of worms are too, since the surface depends on them.
static void time_chunks(const struct survey *survey, int lowest_top, struct totals *totals) {
    trn_batch batch = {.size = sizeof batch, .box = survey->box, .receive = ignore_piece};
    batch.box.height = TIMED_DEPTH;
    batch.box.y = ((lowest_top - TRN_CHUNK_SIZE) & -TRN_CHUNK_SIZE) - TIMED_DEPTH;
    trn_error error;
    double start = processor_seconds();
    require(trn_world_generate(survey->world, &batch, &error), &error);
    totals->seconds += processor_seconds() - start;
    totals->chunks += (double)SIDE * SIDE * TIMED_DEPTH / (32 * 32 * 32);
}

static bool classify_piece(void *context, const trn_piece *piece) {
    const struct survey *survey = context;
    const trn_block *block = piece->blocks;
    trn_block known = 0;
    trn_block_class kind = TRN_AIR;
    for (int64_t row = 0; row < piece->box.height * piece->box.depth; row++) {
        int64_t y = piece->box.y + row / piece->box.depth;
        int64_t z = piece->box.z + row % piece->box.depth - survey->box.z;
        int64_t column = z * SIDE + piece->box.x - survey->box.x;
        for (int64_t end = column + piece->box.width; column < end; column++, block++) {
            if (*block != known) {
                known = *block;
                kind = trn_world_block_info(survey->world, known)->block_class;
            }
            survey->cells[(y - BOTTOM) * SIDE * SIDE + column] =
                y >= survey->columns[column].y         ? SKY
                : kind == TRN_AIR || kind == TRN_PLANT ? CAVE
                : kind == TRN_LIQUID                   ? LIQUID
                                                       : ROCK;
        }
    }
    return true;
}

// The cells that share a face with one. At the box's sides some are the cell itself.
static void neighbours_of(int32_t cell, int32_t count, int32_t *neighbours) {
    int x = cell % SIDE, z = cell / SIDE % SIDE;
    neighbours[0] = cell - (x > 0);
    neighbours[1] = cell + (x < SIDE - 1);
    neighbours[2] = cell - (z > 0) * SIDE;
    neighbours[3] = cell + (z < SIDE - 1) * SIDE;
    neighbours[4] = cell - (cell >= SIDE * SIDE) * SIDE * SIDE;
    neighbours[5] = cell + (cell < count - SIDE * SIDE) * SIDE * SIDE;
}

// Floods the caves' air from the sky. Ways that leave the box or dive through water do not count.
static void flood(const struct survey *survey, struct totals *totals) {
    int32_t count = (int32_t)(survey->box.height * SIDE * SIDE), cave = 0, ground = 0, end = 0;
    uint8_t *cells = survey->cells;
    for (int32_t i = 0; i < count; i++) {
        cave += cells[i] == CAVE;
        ground += cells[i] != SKY;
    }
    int32_t *queue = allocate((size_t)cave + 1, sizeof *queue), around[6];
    for (int32_t i = 0; i < count; i++) {
        if (cells[i] != CAVE) {
            continue;
        }
        neighbours_of(i, count, around);
        for (int side = 0; side < 6 && cells[i] == CAVE; side++) {
            if (cells[around[side]] == SKY) {
                cells[queue[end++] = i] = REACHED;
            }
        }
    }
    for (int32_t next = 0; next < end; next++) {
        neighbours_of(queue[next], count, around);
        for (int side = 0; side < 6; side++) {
            if (cells[around[side]] == CAVE) {
                cells[queue[end++] = around[side]] = REACHED;
            }
        }
    }
    totals->ground += ground;
    totals->cave += cave;
    totals->reached += end;
    free(queue);
}

static void survey_seed(const char *path, uint64_t seed, struct totals *totals) {
    trn_error error;
    trn_world_options options = {
        .size = sizeof options, .seed = seed, .recipe_path = path, .threads = TRN_NO_THREADS};
    struct survey survey = {.world = trn_world_create(&options, &error),
                            .columns = allocate(SIDE * SIDE, sizeof(trn_column))};
    trn_position spawn = {0};
    require(survey.world && trn_world_spawn(survey.world, &spawn, &error), &error);
    trn_grid grid = {.x = (spawn.x - SIDE / 2) & -TRN_CHUNK_SIZE,
                     .z = (spawn.z - SIDE / 2) & -TRN_CHUNK_SIZE,
                     .width = SIDE,
                     .depth = SIDE};
    survey.columns[0].size = sizeof(trn_column);
    require(trn_world_columns(survey.world, &grid, survey.columns, &error), &error);
    int lowest = INT32_MAX, highest = INT32_MIN;
    for (int i = 0; i < SIDE * SIDE; i++) {
        lowest = survey.columns[i].y < lowest ? survey.columns[i].y : lowest;
        highest = survey.columns[i].y > highest ? survey.columns[i].y : highest;
    }
    survey.box = (trn_box){grid.x, BOTTOM, grid.z, SIDE, highest + 1 - BOTTOM, SIDE};
    time_chunks(&survey, lowest, totals);

    survey.cells = allocate((size_t)survey.box.height * SIDE * SIDE, 1);
    trn_batch batch = {
        .size = sizeof batch, .box = survey.box, .receive = classify_piece, .context = &survey};
    require(trn_world_generate(survey.world, &batch, &error), &error);
    flood(&survey, totals);
    free(survey.cells);
    free(survey.columns);
    trn_world_destroy(survey.world);
}

int main(int count, char **arguments) {
    struct totals totals = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        survey_seed(count > 1 ? arguments[1] : NULL, seed, &totals);
    }
    report((struct row){"underground chunk of earth, with caves and ores", "us",
                        totals.seconds / totals.chunks * 1e6, .target = "under 100"});
    report((struct row){"cave air in the ground above y = -448", "%",
                        100 * totals.cave / totals.ground, .target = "a few"});
    report((struct row){"cave air joined to the surface, within 640 x 640 blocks", "%",
                        100 * totals.reached / totals.cave, .target = NULL});
    return 0;
}
