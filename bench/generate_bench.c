// Generating boxes of blocks from cold: two threads against one, far from the origin against near
// it, and a large box against a small one.
#include "report.h"

#include "base/memory.h"
#include "base/platform.h"
#include "world/stream/counting_allocator.h"

#include <math.h>
#include <stdio.h>

#define FAR INT64_C(1000000000000)

enum { TRIALS = 5 };

struct land {
    const char *preset;
    uint64_t seed;
};

static bool accept_piece(void *context, const trn_piece *piece) {
    (void)context;
    (void)piece;
    return true;
}

static trn_world *create_world(struct land land, int threads, const trn_allocator *allocator) {
    trn_error error;
    trn_world_options options = {sizeof options, land.seed, land.preset, .threads = threads,
                                 .allocator = allocator};
    trn_world *world = trn_world_create(&options, &error);
    require(world, &error);
    return world;
}

struct cost {
    double nanoseconds; // on the wall, for each block
    double megabytes;   // that the world holds at the end, when its caches are at their fullest
};

// In a new world.
static struct cost generate(struct land land, int threads, trn_box box) {
    struct counting_allocator counter;
    counting_allocator_init(&counter, &memory_default);
    trn_world *world = create_world(land, threads, &counter.allocator);
    trn_error error;
    double start = wall_seconds();
    require(trn_world_generate(world, &(trn_batch){sizeof(trn_batch), box, .receive = accept_piece},
                               &error),
            &error);
    double seconds = wall_seconds() - start;
    struct cost cost = {seconds * 1e9 / (double)(box.width * box.height * box.depth),
                        (double)counter.bytes / 1e6};
    trn_world_destroy(world);
    return cost;
}

static double time_box(struct land land, int threads, trn_box box) {
    return generate(land, threads, box).nanoseconds;
}

// A box that holds the surface around the spawn, which is on land.
static trn_box box_at_spawn(struct land land, int64_t side) {
    trn_world *world = create_world(land, 0, NULL);
    trn_position spawn;
    trn_error error;
    require(trn_world_spawn(world, &spawn, &error), &error);
    trn_world_destroy(world);
    return (trn_box){spawn.x - side / 2, spawn.y - 128, spawn.z - side / 2, side, 256, side};
}

struct task {
    struct land land;
    trn_box box;
    double nanoseconds;
};

static void run_task(void *argument) {
    struct task *task = argument;
    task->nanoseconds = time_box(task->land, 1, task->box);
}

// Two worlds share nothing, so this shows what the machine allows two threads.
static double time_two_worlds(struct land land, trn_box box) {
    struct task tasks[2] = {{land, box}, {land, box}};
    struct thread other;
    require(thread_start(&other, run_task, &tasks[1]),
            &(trn_error){.message = "cannot start a thread"});
    run_task(&tasks[0]);
    thread_join(&other);
    return 1 / (1 / tasks[0].nanoseconds + 1 / tasks[1].nanoseconds);
}

// The mean of each seed's best trial.
static void compare_threads(const char *preset) {
    enum { SEEDS = 3 };
    double one = 0, two = 0, apart = 0;
    for (struct land land = {preset, 1}; land.seed <= SEEDS; land.seed++) {
        trn_box box = box_at_spawn(land, 2048);
        double best_one = INFINITY, best_two = INFINITY, best_apart = INFINITY;
        for (int trial = 0; trial < TRIALS; trial++) {
            best_one = fmin(best_one, time_box(land, 1, box));
            best_two = fmin(best_two, time_box(land, 2, box));
            best_apart = fmin(best_apart, time_two_worlds(land, box));
        }
        one += best_one / SEEDS;
        two += best_two / SEEDS;
        apart += best_apart / SEEDS;
    }
    char work[96];
    snprintf(work, sizeof work, "%s, 2048 x 256 x 2048 blocks on two threads", preset);
    report((struct row){work, "ns/block", two, "one thread", one, "1.9x"});
    report((struct row){"the same in two worlds at once", "ns/block", apart, "one thread", one});
}

// The two places have different land, so this uses many seeds of a recipe that is much alike
// everywhere. One seed's places can still differ by a tenth.
static void compare_distance(void) {
    enum { SEEDS = 16 };
    double near = 0, far = 0;
    for (struct land land = {"cliffs", 1}; land.seed <= SEEDS; land.seed++) {
        double best_near = INFINITY, best_far = INFINITY;
        for (int trial = 0; trial < TRIALS; trial++) {
            best_near = fmin(best_near, time_box(land, 1, (trn_box){0, -64, 0, 1024, 256, 1024}));
            best_far = fmin(best_far, time_box(land, 1, (trn_box){FAR, -64, FAR, 1024, 256, 1024}));
        }
        near += best_near / SEEDS;
        far += best_far / SEEDS;
    }
    report((struct row){"cliffs, 1024 x 256 x 1024 blocks at x = z = 10^12", "ns/block", far,
                        "at the origin", near, "0.95x"});
}

// Both boxes cross many kinds of land, and each is larger than the caches. The small one runs
// before and after the large one, so that a machine whose speed drifts treats them alike.
static void compare_area(void) {
    struct land land = {"classic", 1};
    struct cost small = {0}, large = {0};
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        if (trial == TRIALS) {
            large = generate(land, 1, (trn_box){0, -64, 0, 6464, 256, 6496});
        }
        struct cost cost = generate(land, 1, (trn_box){0, -64, 0, 2048, 256, 2048});
        small.nanoseconds += cost.nanoseconds / (2 * TRIALS);
        small.megabytes = cost.megabytes;
    }
    report((struct row){"classic, ten times the area of 2048 x 256 x 2048 blocks", "ns/block",
                        large.nanoseconds, "that area", small.nanoseconds, "0.91x"});
    report((struct row){"its memory", "MB", large.megabytes, "that area", small.megabytes});
}

int main(void) {
    compare_threads("earth");
    compare_threads("classic");
    compare_distance();
    compare_area();
    return 0;
}
