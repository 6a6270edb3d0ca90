// The queue that hands a stream's tasks to workers and back. This is all that the host's thread
// shares with the workers, and its lock is never held for more than a few list operations.
#ifndef TERRANE_WORLD_STREAM_WORK_H
#define TERRANE_WORLD_STREAM_WORK_H

#include "world/stream/task.h"

struct stream_work;

// What the context points to need last only until work_destroy returns.
struct stream_work *work_create(struct task_context context);
// Waits for the tasks that are running, and forgets the others. Accepts NULL.
void work_destroy(struct stream_work *work);

// Queues a list of tasks, to be begun in that order. The queue must be empty.
void work_give(struct stream_work *work, struct stream_task *tasks);
// Takes back those that have not begun.
struct stream_task *work_recall(struct stream_work *work);
// Takes finished tasks, or only the urgent ones. Those come all together or not at all, so that the
// meshes on both sides of an edited border change in one frame.
struct stream_task *work_collect(struct stream_work *work, bool only_urgent);

// Runs the first task on this thread, unless a worker is running one. False if it did not.
bool work_help(struct stream_work *work);
// Returns once there is something to collect, or no task is running.
void work_wait(struct stream_work *work);

// Keeps the first failure until it is taken. Any thread.
void work_fail(struct stream_work *work, const trn_error *error);
bool work_take_failure(struct stream_work *work, trn_error *error);

#endif
