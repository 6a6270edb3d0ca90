// A loop whose steps are shared out among threads.
#include "cli/frame/call.h"
#include "platform.h"

#include <stdatomic.h>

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

static void help(void *queue) {
    take_steps(queue, (trn_progress){0});
}

// A thread that cannot be started leaves its share to the others.
bool call_in_parallel(struct call *call, const char *activity, uint64_t count, call_step *step,
                      void *context, trn_error *error) {
    struct step_queue queue = {step, context, count};
    int64_t wanted = call_value(call, "threads")->integers[0];
    wanted = wanted ? wanted : platform_core_count();
    struct thread helpers[THREAD_LIMIT];
    int started = 0;
    while (started + 1 < wanted && started < THREAD_LIMIT &&
           thread_start(&helpers[started], help, &queue)) {
        started++;
    }
    take_steps(&queue, call_progress(call, activity));
    while (started > 0) {
        thread_join(&helpers[--started]);
    }
    *error = queue.error;
    return !queue.has_failed;
}
