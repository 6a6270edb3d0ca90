#include "support/job_queue.h"

static void submit(void *context, void (*task)(void *argument), void *argument) {
    struct job_queue *queue = context;
    mutex_lock(&queue->mutex);
    expect(queue->submitted_count - queue->taken_count < JOB_QUEUE_LIMIT, "too many tasks wait");
    queue->jobs[queue->submitted_count++ % JOB_QUEUE_LIMIT] = (struct queued_job){task, argument};
    mutex_unlock(&queue->mutex);
}

void job_queue_init(struct job_queue *queue) {
    queue->system = (trn_job_system){submit, queue};
    queue->submitted_count = queue->taken_count = 0;
    mutex_init(&queue->mutex);
}

bool job_queue_run_one(struct job_queue *queue) {
    struct queued_job job = {0};
    mutex_lock(&queue->mutex);
    if (queue->taken_count < queue->submitted_count) {
        job = queue->jobs[queue->taken_count++ % JOB_QUEUE_LIMIT];
    }
    mutex_unlock(&queue->mutex);
    if (job.task) {
        job.task(job.argument);
    }
    return job.task;
}

int job_queue_run_all(struct job_queue *queue) {
    int count = 0;
    while (job_queue_run_one(queue)) {
        count++;
    }
    return count;
}
