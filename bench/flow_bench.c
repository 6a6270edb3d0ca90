// Ticks of liquid on a plain, where many springs spread and then drain.
#include "report.h"

#include <stdlib.h>
#include <string.h>

enum { SPRINGS_A_SIDE = 19, SPACING = 16, ROUNDS = 40 };
enum { MOVING_BLOCKS = 10000 };

static const char recipe[] = "terrane: 2\n"
                             "fields: {height: 8}\n"
                             "blocks: {stone: {}, water: {class: liquid}}\n"
                             "biomes: {plain: {ground: stone}}\n";

static void set_springs(trn_world *world, trn_block block) {
    trn_error error;
    for (int i = 0; i < SPRINGS_A_SIDE * SPRINGS_A_SIDE; i++) {
        trn_position at = {i % SPRINGS_A_SIDE * SPACING + 5, 8, i / SPRINGS_A_SIDE * SPACING + 5};
        require(trn_world_set(world, at, block, &error), &error);
    }
}

struct timings {
    double seconds[ROUNDS * 16];
    size_t count;
};

// Keeps the ticks that move enough blocks, each scaled to the same number.
static void run_to_rest(trn_world *world, struct timings *timings) {
    trn_flow_report done = {.size = sizeof done};
    do {
        trn_error error;
        double start = processor_seconds();
        require(trn_world_flow(world, UINT32_MAX, &done, &error), &error);
        double seconds = processor_seconds() - start;
        if (done.changed_blocks >= MOVING_BLOCKS && timings->count < ROUNDS * 16) {
            timings->seconds[timings->count++] =
                seconds * MOVING_BLOCKS / (double)done.changed_blocks;
        }
    } while (done.pending_chunks > 0);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report_median(const char *work, struct timings *timings) {
    qsort(timings->seconds, timings->count, sizeof *timings->seconds, compare);
    report(
        (struct row){work, "ms", 1e3 * timings->seconds[timings->count / 2], .target = "under 2"});
}

int main(void) {
    trn_error error;
    trn_world_options options = {.size = sizeof options,
                                 .recipe = &(trn_file){"plain.yaml", recipe, strlen(recipe)},
                                 .threads = TRN_NO_THREADS};
    trn_world *world = trn_world_create(&options, &error);
    require(world, &error);
    trn_block water;
    require(trn_world_block_named(world, "water", &water, &error), &error);
    struct timings spreading = {0}, draining = {0};
    for (int round = 0; round < ROUNDS; round++) {
        set_springs(world, water);
        run_to_rest(world, &spreading);
        set_springs(world, 0);
        run_to_rest(world, &draining);
    }
    report_median("a tick in which 10,000 liquid blocks spread", &spreading);
    report_median("a tick in which 10,000 liquid blocks drain", &draining);
    trn_world_destroy(world);
    return 0;
}
