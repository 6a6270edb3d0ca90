#include "base/jobs.h"

#include "base/platform.h"
#include "base/scalar.h"

#include <stdatomic.h>

enum { SCRATCH_PAGE_BYTES = 1 << 20 };

struct task {
    struct jobs *jobs;
    void (*run)(void *argument);
    void *argument;
    struct task *next;
};

struct scratch {
    struct arena arena; // first, so that a pointer to it is a pointer to the whole
    uint64_t float_mode;
    struct scratch *next;
};

struct jobs {
    const trn_allocator *allocator;
    trn_job_system host;
    int worker_count;

    struct mutex mutex;
    struct condition task_queued, work_ended;
    struct task *first_task, *last_task;
    int unfinished_tasks;
    bool stopping;
    struct scratch *idle_scratch;
    int thread_count;
    struct thread threads[JOBS_THREAD_LIMIT];
};

struct jobs *jobs_create(const trn_allocator *allocator, int threads, const trn_job_system *host) {
    struct jobs *jobs = MEMORY_NEW(allocator, struct jobs, 1);
    if (!jobs) {
        return NULL;
    }
    jobs->allocator = allocator;
    jobs->host = host ? *host : (trn_job_system){0};
    jobs->worker_count = clamp_int(threads ? threads : platform_core_count(), 0, JOBS_THREAD_LIMIT);
    mutex_init(&jobs->mutex);
    condition_init(&jobs->task_queued);
    condition_init(&jobs->work_ended);
    return jobs;
}

void jobs_destroy(struct jobs *jobs) {
    if (!jobs) {
        return;
    }
    mutex_lock(&jobs->mutex);
    while (jobs->unfinished_tasks > 0) {
        condition_wait(&jobs->work_ended, &jobs->mutex);
    }
    jobs->stopping = true;
    condition_wake_all(&jobs->task_queued);
    mutex_unlock(&jobs->mutex);

    for (int i = 0; i < jobs->thread_count; i++) {
        thread_join(&jobs->threads[i]);
    }
    while (jobs->idle_scratch) {
        struct scratch *scratch = jobs->idle_scratch;
        jobs->idle_scratch = scratch->next;
        arena_destroy(&scratch->arena);
        memory_release(jobs->allocator, scratch);
    }
    mutex_destroy(&jobs->mutex);
    condition_destroy(&jobs->task_queued);
    condition_destroy(&jobs->work_ended);
    memory_release(jobs->allocator, jobs);
}

int jobs_worker_count(const struct jobs *jobs) {
    return jobs->worker_count;
}

static void run_task(void *argument) {
    struct task task = *(struct task *)argument;
    memory_release(task.jobs->allocator, argument);
    task.run(task.argument);
    mutex_lock(&task.jobs->mutex);
    if (--task.jobs->unfinished_tasks == 0) {
        condition_wake_all(&task.jobs->work_ended);
    }
    mutex_unlock(&task.jobs->mutex);
}

static void serve(void *argument) {
    struct jobs *jobs = argument;
    mutex_lock(&jobs->mutex);
    while (!jobs->stopping) {
        struct task *task = jobs->first_task;
        if (!task) {
            condition_wait(&jobs->task_queued, &jobs->mutex);
            continue;
        }
        jobs->first_task = task->next;
        mutex_unlock(&jobs->mutex);
        run_task(task);
        mutex_lock(&jobs->mutex);
    }
    mutex_unlock(&jobs->mutex);
}

// Called with the lock held. Fails only if not one thread can be started.
static bool queue_task(struct jobs *jobs, struct task *task) {
    if (jobs->thread_count < min_int(jobs->worker_count, jobs->unfinished_tasks + 1) &&
        thread_start(&jobs->threads[jobs->thread_count], serve, jobs)) {
        jobs->thread_count++;
    }
    if (jobs->thread_count == 0) {
        return false;
    }
    *(jobs->first_task ? &jobs->last_task->next : &jobs->first_task) = task;
    jobs->last_task = task;
    condition_wake_one(&jobs->task_queued);
    return true;
}

bool jobs_submit(struct jobs *jobs, void (*task)(void *argument), void *argument) {
    struct task *queued = jobs->worker_count ? MEMORY_NEW(jobs->allocator, struct task, 1) : NULL;
    if (!queued) {
        return false;
    }
    *queued = (struct task){.jobs = jobs, .run = task, .argument = argument};
    trn_job_system host = jobs->host;
    mutex_lock(&jobs->mutex);
    bool accepted = host.submit || queue_task(jobs, queued);
    jobs->unfinished_tasks += accepted;
    mutex_unlock(&jobs->mutex);
    if (host.submit) {
        host.submit(host.context, run_task, queued);
    } else if (!accepted) {
        memory_release(jobs->allocator, queued);
    }
    return accepted;
}

struct arena *jobs_enter(struct jobs *jobs) {
    mutex_lock(&jobs->mutex);
    struct scratch *scratch = jobs->idle_scratch;
    if (scratch) {
        jobs->idle_scratch = scratch->next;
    }
    mutex_unlock(&jobs->mutex);
    if (!scratch) {
        scratch = MEMORY_NEW(jobs->allocator, struct scratch, 1);
        if (!scratch) {
            return NULL;
        }
        scratch->arena = arena_make(jobs->allocator, SCRATCH_PAGE_BYTES);
    }
    scratch->float_mode = platform_float_enter();
    return &scratch->arena;
}

void jobs_leave(struct jobs *jobs, struct arena *scratch) {
    struct scratch *whole = (struct scratch *)scratch;
    platform_float_leave(whole->float_mode);
    arena_rewind(scratch, (struct arena_mark){0});
    mutex_lock(&jobs->mutex);
    whole->next = jobs->idle_scratch;
    jobs->idle_scratch = whole;
    mutex_unlock(&jobs->mutex);
}

// A helper may start after its loop has ended, so the last one to let go of this frees it.
struct loop {
    struct jobs *jobs;
    jobs_step *step;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_bool failed;
    atomic_int owners;
    int running_helpers; // guarded by the jobs' mutex
};

static void run_steps(struct loop *loop) {
    struct arena *scratch = NULL;
    size_t index;
    while (!loop->failed && (index = loop->next_index++) < loop->count) {
        scratch = scratch ? scratch : jobs_enter(loop->jobs);
        if (!scratch || !loop->step(loop->context, index, scratch)) {
            loop->failed = true;
        } else {
            arena_rewind(scratch, (struct arena_mark){0});
        }
    }
    if (scratch) {
        jobs_leave(loop->jobs, scratch);
    }
}

static void let_go(struct loop *loop) {
    if (--loop->owners == 0) {
        memory_release(loop->jobs->allocator, loop);
    }
}

static void help_loop(void *argument) {
    struct loop *loop = argument;
    struct jobs *jobs = loop->jobs;
    mutex_lock(&jobs->mutex);
    loop->running_helpers++;
    mutex_unlock(&jobs->mutex);

    run_steps(loop);

    mutex_lock(&jobs->mutex);
    loop->running_helpers--;
    condition_wake_all(&jobs->work_ended);
    mutex_unlock(&jobs->mutex);
    let_go(loop);
}

bool jobs_for(struct jobs *jobs, size_t count, jobs_step *step, void *context) {
    struct loop *loop = MEMORY_NEW(jobs->allocator, struct loop, 1);
    if (!loop) {
        return false;
    }
    *loop =
        (struct loop){.jobs = jobs, .step = step, .context = context, .count = count, .owners = 1};
    for (int i = 1; i < jobs->worker_count && (size_t)i < count; i++) {
        loop->owners++;
        if (!jobs_submit(jobs, help_loop, loop)) {
            loop->owners--;
        }
    }
    run_steps(loop);

    mutex_lock(&jobs->mutex);
    while (loop->running_helpers > 0) {
        condition_wait(&jobs->work_ended, &jobs->mutex);
    }
    mutex_unlock(&jobs->mutex);
    bool succeeded = !loop->failed;
    let_go(loop);
    return succeeded;
}
