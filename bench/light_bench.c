// What light costs on one thread, in processor time: beside generating alone, and after an edit.
#include "boxes.h"
#include "report.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, HEIGHT = 160, HOUSE_COUNT = 25, EDITS_A_HOUSE = 40 };

static trn_position spawn_of(trn_world *world) {
    trn_position spawn;
    trn_error error;
    require(trn_world_spawn(world, &spawn, &error), &error);
    return spawn;
}

// Only the watersheds are warm. `lights` may be NULL.
static double time_box(trn_block *blocks, trn_light *lights) {
    trn_world *world = one_thread_world(NULL, 1);
    trn_position at = spawn_of(world);
    const int64_t whole = -TRN_CHUNK_SIZE;
    trn_box box = {at.x & whole, (at.y - 80) & whole, at.z & whole, SIDE, HEIGHT, SIDE};
    free(read_square(world, box.x - 96, box.z - 96, (SIDE + 192) / 4, 4));
    trn_error error;
    trn_light_options options = {sizeof options, blocks};
    double start = processor_seconds();
    require(lights ? trn_world_read_light(world, &box, lights, &options, &error)
                   : trn_world_read(world, &box, blocks, &error),
            &error);
    double seconds = processor_seconds() - start;
    trn_world_destroy(world);
    return seconds * 1e9 / (SIDE * HEIGHT * SIDE);
}

static void time_generating(void) {
    const size_t volume = (size_t)SIDE * HEIGHT * SIDE;
    // Writing the arrays makes their pages exist.
    trn_block *blocks = memset(allocate(volume, sizeof *blocks), 1, volume * sizeof *blocks);
    trn_light *lights = memset(allocate(volume, sizeof *lights), 1, volume * sizeof *lights);
    double alone = time_box(blocks, NULL);
    report((struct row){"earth, 512 x 160 x 512 blocks with their light", "ns/block",
                        time_box(blocks, lights), "blocks alone", alone});
    free(lights);
    free(blocks);
}

static void load(trn_stream *stream) {
    trn_event event = {.size = sizeof event};
    while (trn_stream_wait(stream)) {
        while (trn_stream_poll(stream, &event)) {
        }
    }
}

static void fill(trn_world *world, trn_box box, const char *name) {
    trn_block block;
    trn_error error;
    require(trn_world_block_named(world, name, &block, &error) &&
                trn_world_fill(world, &box, block, NULL, &error),
            &error);
}

// Builds a house of 11 x 11 blocks on the ground, and gives the room in it.
static trn_box build_house(trn_world *world, int64_t x, int64_t z) {
    trn_column column = {.size = sizeof column};
    trn_error error;
    require(trn_world_column(world, x, z, &column, &error), &error);
    trn_box room = {x - 4, column.y, z - 4, 9, 4, 9};
    fill(world, (trn_box){room.x - 1, room.y - 1, room.z - 1, 11, 6, 11}, "stone");
    fill(world, room, "air");
    return room;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each edit is timed until the stream has handed over every mesh that it changes.
static void time_edits(void) {
    static double seconds[HOUSE_COUNT * EDITS_A_HOUSE];
    trn_world *world = one_thread_world(NULL, 1);
    trn_position at = spawn_of(world);
    trn_error error;
    trn_stream_options options = {sizeof options, .range = 160, .horizon = TRN_NO_HORIZON};
    trn_stream *stream = trn_stream_create(world, &options, &error);
    require(stream, &error);
    trn_stream_move(stream, (trn_vector){(double)at.x, (double)at.y, (double)at.z},
                    (trn_vector){0});
    struct random random = {1};
    size_t count = 0;
    for (int house = 0; house < HOUSE_COUNT; house++) {
        int64_t x = at.x + random_below(&random, 200) - 100;
        trn_box room = build_house(world, x, at.z + random_below(&random, 200) - 100);
        load(stream);
        for (int i = 0; i < EDITS_A_HOUSE; i++) {
            // Opens the roof, lights a lamp, closes the roof and takes the lamp away.
            static const char *const names[] = {"air", "lantern", "stone", "air"};
            trn_box place = {
                room.x + i / 4 % 9, room.y + (i % 2 ? 0 : room.height), room.z + 4, 1, 1, 1};
            double start = processor_seconds();
            fill(world, place, names[i % 4]);
            load(stream);
            seconds[count++] = processor_seconds() - start;
        }
    }
    require(trn_stream_check(stream, &error), &error);
    qsort(seconds, count, sizeof *seconds, compare_doubles);
    report((struct row){"a roof or a lamp to its relit meshes, median", "ms",
                        1e3 * seconds[count / 2], .target = NULL});
    report((struct row){"the same, 99th percentile", "ms", 1e3 * seconds[count * 99 / 100],
                        .target = "under 5"});
    trn_stream_destroy(stream);
    trn_world_destroy(world);
}

int main(void) {
    time_generating();
    time_edits();
    return 0;
}
