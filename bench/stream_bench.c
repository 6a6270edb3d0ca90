// A stream of `earth` as a game uses it: a cold start, edits, and a long flight.
#include "report.h"

#include "base/hash.h"
#include "base/jobs.h"
#include "world/stream/counting_allocator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    THREADS = 2,
    EDIT_COUNT = 2000,
    FRAMES_A_SECOND = 60,
    FLIGHT_MINUTES = 10,
    FRAME_LIMIT = FLIGHT_MINUTES * 60 * FRAMES_A_SECOND,
    BLOCKS_A_SECOND = 50,
    SEED_COUNT = 4,
    NEAR_GROUND = 128,
};

struct game {
    struct counting_allocator memory; // all that the library holds
    size_t peak_bytes;
    trn_world *world;
    trn_stream *stream;
    trn_vector position;
    struct jobs *workers;
    atomic_int task_count; // given to them, and not yet done
};

struct counted_task {
    struct game *game;
    void (*run)(void *argument);
    void *argument;
};

static void run_counted(void *argument) {
    struct counted_task *task = argument;
    task->run(task->argument);
    task->game->task_count--;
    free(task);
}

// The library's own kind of workers, but with a count that says when they are idle.
static void submit(void *context, void (*run)(void *argument), void *argument) {
    struct game *game = context;
    struct counted_task *task = malloc(sizeof *task);
    if (task) {
        *task = (struct counted_task){game, run, argument};
        game->task_count++;
    }
    require(task && jobs_submit(game->workers, run_counted, task),
            &(trn_error){.message = "out of memory"});
}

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

static void open_game(struct game *game, uint64_t seed, int32_t horizon) {
    trn_error error;
    *game = (struct game){.workers = jobs_create(&memory_default, THREADS, NULL)};
    require(game->workers, &(trn_error){.message = "out of memory"});
    counting_allocator_init(&game->memory, &memory_default);
    trn_world_options options = {sizeof options,
                                 seed,
                                 "earth",
                                 .threads = THREADS,
                                 .allocator = &game->memory.allocator,
                                 .job_system = &(trn_job_system){submit, game}};
    game->world = trn_world_create(&options, &error);
    trn_position spawn = {0};
    require(game->world && trn_world_spawn(game->world, &spawn, &error), &error);
    game->position = (trn_vector){(double)spawn.x, (double)spawn.y, (double)spawn.z};
    game->stream = trn_stream_create(
        game->world, &(trn_stream_options){sizeof(trn_stream_options), .horizon = horizon}, &error);
    require(game->stream, &error);
}

static void close_game(struct game *game) {
    trn_stream_destroy(game->stream);
    trn_world_destroy(game->world);
    jobs_destroy(game->workers);
}

static void start_cold(struct game *game) {
    double start = wall_seconds(), playable = 0;
    open_game(game, 1, 0);
    while (!measure(game).is_loaded) {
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

// Only chunks with something to draw are counted. Their blocks are not the stream's to keep: the
// world holds the latest in a cache of a fixed size.
static void weigh_chunks(struct game *game) {
    double mesh_bytes = 0, working_bytes = 0, count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        open_game(game, seed, TRN_NO_HORIZON);
        do {
            run_frame(game);
        } while (trn_stream_wait(game->stream));
        trn_stream_statistics statistics = measure(game);
        mesh_bytes += (double)statistics.mesh_bytes;
        working_bytes += (double)statistics.working_bytes;
        count += (double)statistics.chunk_count;
        close_game(game);
    }
    report((struct row){"a loaded chunk's mesh", "KB", mesh_bytes / count / 1e3, .target = NULL});
    report((struct row){"the same with its share of the stream's memory", "KB",
                        (mesh_bytes + working_bytes) / count / 1e3, .target = "under 24"});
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

// A frame lasts its sixtieth of a second, unless the workers fall idle sooner. So they never get
// more time than a real game would give them, and the flight takes only as long as its work.
static void fly(struct game *game, int frame_count) {
    static double seconds[FRAME_LIMIT];
    double own_bytes[2] = {0}; // the most in each half
    int lacking_count = 0;
    game->position.y = 120;
    for (int frame = 0; frame < frame_count; frame++) {
        double deadline = wall_seconds() + 1.0 / FRAMES_A_SECOND, before = thread_seconds();
        game->position.x += 0.8 * BLOCKS_A_SECOND / FRAMES_A_SECOND;
        game->position.z += 0.6 * BLOCKS_A_SECOND / FRAMES_A_SECOND;
        run_frame(game);
        seconds[frame] = thread_seconds() - before;
        lacking_count += lacks_ground(game);
        measure(game);
        double *most = &own_bytes[2 * frame / frame_count];
        *most = fmax(*most, (double)game->memory.bytes);
        while (game->task_count > 0 && wall_seconds() < deadline) {
            sleep_until(fmin(wall_seconds() + 3e-4, deadline));
        }
    }
    char work[120];
    snprintf(work, sizeof work, "%d minutes' flight: frames that lack ground within 128 blocks",
             frame_count / (60 * FRAMES_A_SECOND));
    report((struct row){work, "frames", lacking_count, .target = "0"});
    report((struct row){"the stream's processor time in a frame of it, 99th percentile", "ms",
                        1e3 * percentile_99(seconds, (size_t)frame_count), .target = "under 1"});
    report((struct row){"the library's memory in its second half, over that in its first", "times",
                        own_bytes[1] / own_bytes[0], .target = "about 1"});
    report((struct row){"most memory in it, the host's meshes included", "MB",
                        (double)game->peak_bytes / 1e6, .target = "under 600"});
}

// An argument shortens the flight to that many minutes.
int main(int argument_count, char **arguments) {
    long minutes = argument_count > 1 ? strtol(arguments[1], NULL, 10) : FLIGHT_MINUTES;
    require(minutes >= 1 && minutes <= FLIGHT_MINUTES,
            &(trn_error){.message = "the flight must last from 1 to 10 minutes"});
    static struct game game;
    start_cold(&game);
    time_edits(&game);
    fly(&game, (int)minutes * 60 * FRAMES_A_SECOND);
    close_game(&game);
    weigh_chunks(&game);
    return 0;
}
