// A stream of `earth` as a game uses it: a cold start, edits, and a long flight.
#include "report.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/stream/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    THREADS = 2,
    EDIT_COUNT = 2000,
    FRAMES_A_SECOND = 60,
    FLIGHT_FRAMES = 10 * 60 * FRAMES_A_SECOND,
    BLOCKS_A_SECOND = 50,
    // The flight's ten minutes pass in this fraction of the time, and the workers get no more.
    FLIGHT_SPEED_UP = 20,
    NEAR_GROUND = 128,
};

struct game {
    struct meter memory; // all that the library holds
    size_t peak_bytes;
    trn_world *world;
    trn_stream *stream;
    trn_vector position;
};

static void sleep_until(double deadline) {
    double seconds = deadline - wall_seconds();
    if (seconds > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
    }
}

// Returns how many meshes came.
static int run_frame(struct game *game) {
    trn_stream_move(game->stream, game->position, (trn_vector){0.8, 0, 0.6});
    trn_event event = {.size = sizeof event};
    int count = 0;
    while (trn_stream_poll(game->stream, &event)) {
        count += event.mesh != NULL;
    }
    return count;
}

static trn_stream_statistics measure(struct game *game) {
    trn_error error;
    require(trn_stream_check(game->stream, &error), &error);
    trn_stream_statistics statistics = {.size = sizeof statistics};
    trn_stream_measure(game->stream, &statistics);
    size_t bytes = game->memory.bytes + statistics.mesh_bytes;
    game->peak_bytes = bytes > game->peak_bytes ? bytes : game->peak_bytes;
    return statistics;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile_99(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count * 99 / 100];
}

static void start_cold(struct game *game) {
    double start = wall_seconds(), playable = 0;
    trn_error error;
    meter_init(&game->memory, &memory_default);
    game->world = trn_world_create(&(trn_world_options){sizeof(trn_world_options), .seed = 1,
                                                        .preset = "earth", .threads = THREADS,
                                                        .allocator = &game->memory.allocator},
                                   &error);
    trn_position spawn = {0};
    require(game->world && trn_world_spawn(game->world, &spawn, &error), &error);
    game->position = (trn_vector){(double)spawn.x, (double)spawn.y, (double)spawn.z};
    game->stream = trn_stream_create(game->world, NULL, &error);
    require(game->stream, &error);
    while (!measure(game).loaded) {
        sleep_until(wall_seconds() + 1.0 / FRAMES_A_SECOND);
        run_frame(game);
        if (playable == 0 && trn_stream_has_ground(game->stream, game->position)) {
            playable = wall_seconds() - start;
        }
    }
    report((struct row){"cold start to ground underfoot", "s", playable, .target = "under 1"});
    report((struct row){"cold start to the whole 16 km horizon", "s", wall_seconds() - start,
                        .target = "under 8"});
    report((struct row){"memory at that horizon, the host's meshes included", "MB",
                        (double)game->peak_bytes / 1e6, .target = "under 600"});
}

// A loaded chunk keeps its mesh and a share of the stream's memory. Its blocks are not kept.
static void weigh_chunks(const struct game *game) {
    trn_error error;
    struct game alone = {.position = game->position};
    alone.stream = trn_stream_create(
        game->world, &(trn_stream_options){sizeof(trn_stream_options), .horizon = TRN_NO_HORIZON},
        &error);
    require(alone.stream, &error);
    do {
        run_frame(&alone);
    } while (trn_stream_wait(alone.stream));
    trn_stream_statistics statistics = measure(&alone);
    trn_stream_destroy(alone.stream);
    report((struct row){"a loaded chunk: its mesh and its share of the stream", "KB",
                        (double)(statistics.mesh_bytes + statistics.working_bytes) /
                            (double)statistics.chunks / 1e3,
                        .target = "under 24"});
}

// Puts a block on the ground or takes one from it, anywhere within 100 blocks.
static void time_edits(struct game *game) {
    static double seconds[EDIT_COUNT];
    struct random random = {1};
    trn_error error;
    trn_block stone;
    require(trn_world_block_named(game->world, "stone", &stone, &error), &error);
    for (int i = 0; i < EDIT_COUNT; i++) {
        trn_position at = {.x = (int64_t)game->position.x + random_below(&random, 200) - 100};
        at.z = (int64_t)game->position.z + random_below(&random, 200) - 100;
        trn_column column = {.size = sizeof column};
        require(trn_world_column(game->world, at.x, at.z, &column, &error), &error);
        at.y = column.y - i % 2;

        double start = wall_seconds();
        require(trn_world_set(game->world, at, i % 2 ? 0 : stone, &error), &error);
        trn_stream_wait(game->stream);
        run_frame(game);
        seconds[i] = wall_seconds() - start;
        while (trn_stream_wait(game->stream)) {
            run_frame(game);
        }
    }
    report((struct row){"edit to new mesh, 99th percentile", "ms",
                        1e3 * percentile_99(seconds, EDIT_COUNT), .target = "under 1"});
}

// Asks about the open sky, where only whether the stack has come decides the answer.
static bool lacks_ground(struct game *game) {
    for (int z = -NEAR_GROUND; z <= NEAR_GROUND; z += TRN_CHUNK_SIZE) {
        for (int x = -NEAR_GROUND; x <= NEAR_GROUND; x += TRN_CHUNK_SIZE) {
            trn_vector at = {game->position.x + x, TRN_VERTICAL_LIMIT, game->position.z + z};
            if (!trn_stream_has_ground(game->stream, at)) {
                return true;
            }
        }
    }
    return false;
}

static double thread_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void fly(struct game *game, double speed_up) {
    static double seconds[FLIGHT_FRAMES];
    size_t halfway_bytes = 0;
    int lacking_count = 0;
    double start = wall_seconds();
    game->position.y = 120;
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++) {
        game->position.x += 0.8 * BLOCKS_A_SECOND / FRAMES_A_SECOND;
        game->position.z += 0.6 * BLOCKS_A_SECOND / FRAMES_A_SECOND;
        double before = thread_seconds();
        run_frame(game);
        seconds[frame] = thread_seconds() - before;
        lacking_count += lacks_ground(game);
        measure(game);
        halfway_bytes = frame < FLIGHT_FRAMES / 2 ? game->peak_bytes : halfway_bytes;
        sleep_until(start + frame / (FRAMES_A_SECOND * speed_up));
    }
    char work[120];
    snprintf(work, sizeof work, "ten minutes' flight at %gx speed: frames that lack near ground",
             speed_up);
    report((struct row){work, "frames", lacking_count, .target = "0"});
    report((struct row){"the stream's work in a frame of it, 99th percentile", "ms",
                        1e3 * percentile_99(seconds, FLIGHT_FRAMES), .target = "under 1"});
    report((struct row){"most memory in its first five minutes", "MB", (double)halfway_bytes / 1e6,
                        .target = "under 600"});
    report((struct row){"most memory in all ten", "MB", (double)game->peak_bytes / 1e6,
                        .target = "under 600"});
}

// An argument gives the flight another speed: 1 is real time.
int main(int argument_count, char **arguments) {
    double speed_up = argument_count > 1 ? strtod(arguments[1], NULL) : FLIGHT_SPEED_UP;
    require(speed_up >= 1, &(trn_error){.message = "the flight's speed must be 1 or more"});
    static struct game game;
    start_cold(&game);
    weigh_chunks(&game);
    time_edits(&game);
    fly(&game, speed_up);
    trn_stream_destroy(game.stream);
    trn_world_destroy(game.world);
    return 0;
}
