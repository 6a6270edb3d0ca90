// A loop whose steps are shared out among threads.
#include "cli/frame/call.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

struct step_queue {
    call_step *step;
    void *context;
    uint64_t count;
    _Atomic uint64_t next;
    atomic_bool has_failed;
    trn_error error; // the first
};

static void take_steps(struct step_queue *queue, trn_progress progress) {
    for (uint64_t index; !queue->has_failed && (index = queue->next++) < queue->count;) {
        trn_error error;
        double done = (double)index / (double)queue->count;
        bool goes_on = queue->step(queue->context, index, &error) &&
                       (!progress.report || progress_report(progress, done, &error));
        if (!goes_on && !atomic_exchange(&queue->has_failed, true)) {
            queue->error = error;
        }
    }
}

static void *help(void *queue) {
    take_steps(queue, (trn_progress){0});
    return NULL;
}

// A thread that cannot be started leaves its share to the others.
bool call_in_parallel(struct call *call, const char *activity, uint64_t count, call_step *step,
                      void *context, trn_error *error) {
    struct step_queue queue = {step, context, count};
    int64_t wanted = call_value(call, "threads")->integers[0];
    wanted = wanted ? wanted : sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t helpers[THREAD_LIMIT];
    int started = 0;
    while (started + 1 < wanted && started < THREAD_LIMIT &&
           pthread_create(&helpers[started], NULL, help, &queue) == 0) {
        started++;
    }
    take_steps(&queue, call_progress(call, activity));
    while (started > 0) {
        pthread_join(helpers[--started], NULL);
    }
    *error = queue.error;
    return !queue.has_failed;
}
