// A stream's tasks, and the queue that hands them to workers and back. This is all that the host's
// thread shares with the workers, and its lock is never held for more than a few list operations.
#ifndef TERRANE_WORLD_STREAM_WORK_H
#define TERRANE_WORLD_STREAM_WORK_H

#include "world/mesh_source.h"

enum { TASK_CHUNK_LIMIT = 16 };

// A chunk's y coordinates from `low` up to but not including `high`.
struct chunk_span {
    int low, high;
};

static inline bool chunk_span_has(struct chunk_span span, int y) {
    return y >= span.low && y < span.high;
}

struct built_part {
    int y;
    bool has_failed;
    trn_mesh *mesh; // NULL if there is nothing to draw
    uint8_t sight[TRN_FACE_COUNT];
};

// Builds a distant tile, or meshes some of a stack's chunks.
struct task {
    struct task *next;
    struct node *node; // for the host's thread alone; NULL once nobody wants the result
    uint64_t clock;    // the same

    int level;
    int64_t x, z;   // in tiles of that level
    bool is_urgent; // it follows an edit
    bool has_occlusion;
    bool wants_surface;        // find `surface` anew, and mesh what it gains
    struct chunk_span surface; // the chunks that may be seen from the sky
    int chunk_count;           // to mesh besides
    int chunks[TASK_CHUNK_LIMIT];

    struct built_part *parts; // NULL if the task failed as a whole
    int part_count;
};

struct work;

// Results come from `allocator`. It and `source` need last only until work_destroy returns.
struct work *work_create(trn_world *world, struct mesh_source *source,
                         const trn_allocator *allocator);
// Waits for the tasks that are running, and forgets the others. Accepts NULL.
void work_destroy(struct work *work);

// Queues a list of tasks, to be begun in that order. The queue must be empty.
void work_give(struct work *work, struct task *tasks);
// Takes back those that have not begun.
struct task *work_recall(struct work *work);
// Takes finished tasks, or only the urgent ones. Those come all together or not at all, so that the
// meshes on both sides of an edited border change in one frame.
struct task *work_collect(struct work *work, bool only_urgent);

// Runs the first task on this thread, unless a worker is running one. False if it did not.
bool work_help(struct work *work);
// Returns once there is something to collect, or no task is running.
void work_wait(struct work *work);

// Keeps the first failure until it is taken. Any thread.
void work_fail(struct work *work, const trn_error *error);
bool work_take_failure(struct work *work, trn_error *error);

// Frees what a task has built.
void task_discard_parts(struct task *task, const trn_allocator *allocator);

#endif
