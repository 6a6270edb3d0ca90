// A host's job system, which runs a task only when a thread asks it to.
#ifndef TERRANE_TESTS_JOB_QUEUE_H
#define TERRANE_TESTS_JOB_QUEUE_H

#include "support/testing.h"

#include "base/platform.h"

enum { JOB_QUEUE_LIMIT = 4096 };

struct job_queue {
    trn_job_system system;
    struct mutex mutex;
    struct queued_job {
        void (*task)(void *argument);
        void *argument;
    } jobs[JOB_QUEUE_LIMIT];
    size_t submitted_count, taken_count;
};

void job_queue_init(struct job_queue *queue);

// Runs the oldest task on this thread, which may be any. False if there was none.
bool job_queue_run_one(struct job_queue *queue);
// Runs tasks until there is none, and returns how many there were.
int job_queue_run_all(struct job_queue *queue);

#endif
