#include "boxes.h"

#include "report.h"

#include <stdlib.h>

void *allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count, item_bytes);
    require(memory, &(trn_error){.message = "out of memory"});
    return memory;
}

trn_world *one_thread_world(const char *recipe_path, uint64_t seed) {
    trn_error error;
    trn_world_options options = {.size = sizeof options,
                                 .seed = seed,
                                 .recipe_path = recipe_path,
                                 .threads = TRN_NO_THREADS};
    trn_world *world = trn_world_create(&options, &error);
    require(world, &error);
    return world;
}

trn_column *read_square(trn_world *world, int64_t x, int64_t z, int side, int step) {
    trn_error error;
    trn_column *columns = allocate((size_t)side * side, sizeof *columns);
    columns[0].size = sizeof *columns;
    trn_grid grid = {.x = x, .z = z, .width = side, .depth = side, .step = step};
    require(trn_world_columns(world, &grid, columns, &error), &error);
    return columns;
}

trn_box box_under_ground(trn_world *world, int64_t x, int64_t z, int side) {
    trn_column *columns = read_square(world, x, z, side, 1);
    int lowest = INT32_MAX, height = 10 * TRN_CHUNK_SIZE;
    for (int i = 0; i < side * side; i++) {
        lowest = columns[i].y < lowest ? columns[i].y : lowest;
    }
    free(columns);
    return (trn_box){x,   ((lowest - TRN_CHUNK_SIZE) & -TRN_CHUNK_SIZE) - height, z, side, height,
                     side};
}

static bool ignore_piece(void *context, const trn_piece *piece) {
    (void)context, (void)piece;
    return true;
}

void generate_box(trn_world *world, trn_box box) {
    trn_error error;
    trn_batch batch = {.size = sizeof batch, .box = box, .receive = ignore_piece};
    require(trn_world_generate(world, &batch, &error), &error);
}
