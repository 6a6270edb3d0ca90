// The time to make an underground chunk, and how much of the rock is cave that can be walked into.
// Usage: underground_bench [RECIPE.yaml]   (earth by default)
#include "boxes.h"
#include "report.h"

#include <stdlib.h>

enum { SEEDS = 3, SIDE = 640, BOTTOM = -448 };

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

static bool classify_piece(void *context, const trn_piece *piece) {
    const struct survey *survey = context;
    const trn_block *block = piece->blocks;
    trn_block known = 0;
    trn_block_class kind = TRN_CLASS_AIR;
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
                y >= survey->columns[column].y                     ? SKY
                : kind == TRN_CLASS_AIR || kind == TRN_CLASS_PLANT ? CAVE
                : kind == TRN_CLASS_LIQUID                         ? LIQUID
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
    struct survey survey = {.world = one_thread_world(path, seed)};
    trn_error error;
    trn_position spawn;
    require(trn_world_spawn(survey.world, &spawn, &error), &error);
    int64_t x = (spawn.x - SIDE / 2) & -TRN_CHUNK_SIZE, z = (spawn.z - SIDE / 2) & -TRN_CHUNK_SIZE;

    trn_box timed = box_under_ground(survey.world, x, z, SIDE);
    double start = processor_seconds();
    generate_box(survey.world, timed);
    totals->seconds += processor_seconds() - start;
    totals->chunks += (double)(timed.width * timed.height * timed.depth) / (32 * 32 * 32);

    survey.columns = read_square(survey.world, x, z, SIDE, 1);
    int highest = BOTTOM;
    for (int i = 0; i < SIDE * SIDE; i++) {
        highest = survey.columns[i].y > highest ? survey.columns[i].y : highest;
    }
    survey.box = (trn_box){x, BOTTOM, z, SIDE, highest + 1 - BOTTOM, SIDE};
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
