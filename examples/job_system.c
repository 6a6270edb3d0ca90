// Runs Terrane on a host's own threads and memory, and then on no threads at all.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/terrane.h>

enum { WORKERS = 3, SIDE = 96 };

struct job {
    void (*task)(void *argument);
    void *argument;
    struct job *next;
};

// Stands in for an engine's task graph.
struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *waiting;
    bool is_closing;
};

static void submit(void *context, void (*task)(void *argument), void *argument) {
    struct pool *pool = context;
    struct job *job = malloc(sizeof *job);
    if (!job) {
        abort(); // a task that was submitted must run
    }
    pthread_mutex_lock(&pool->lock);
    *job = (struct job){task, argument, pool->waiting};
    pool->waiting = job;
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *context) {
    struct pool *pool = context;
    for (;;) {
        pthread_mutex_lock(&pool->lock);
        while (!pool->waiting && !pool->is_closing) {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
        struct job *job = pool->waiting;
        pool->waiting = job ? job->next : NULL;
        pthread_mutex_unlock(&pool->lock);
        if (!job) {
            return NULL;
        }
        job->task(job->argument);
        free(job);
    }
}

static void *allocate(void *live_count, size_t bytes) {
    void *memory = malloc(bytes);
    atomic_fetch_add((atomic_long *)live_count, memory != NULL);
    return memory;
}

static void release(void *live_count, void *memory) {
    atomic_fetch_sub((atomic_long *)live_count, memory != NULL);
    free(memory);
}

static bool generate(trn_world_options options, trn_block *blocks) {
    options.size = sizeof options;
    options.preset = "classic";
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    bool read =
        world && trn_world_read(world, &(trn_box){0, -32, 0, SIDE, SIDE, SIDE}, blocks, &error);
    if (!read) {
        fprintf(stderr, "%s\n", error.message);
    }
    trn_world_destroy(world); // waits for the tasks that it submitted
    return read;
}

int main(void) {
    static struct pool pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, false};
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&threads[i], NULL, work, &pool) != 0) {
            return EXIT_FAILURE;
        }
    }

    static trn_block pooled[SIDE * SIDE * SIDE], alone[SIDE * SIDE * SIDE];
    atomic_long live_count = 0;
    trn_world_options hosted = {.threads = WORKERS,
                                .job_system = &(trn_job_system){submit, &pool},
                                .allocator = &(trn_allocator){allocate, release, &live_count}};
    bool same = generate(hosted, pooled) &&
                generate((trn_world_options){.threads = TRN_NO_THREADS}, alone) &&
                memcmp(pooled, alone, sizeof alone) == 0;

    pthread_mutex_lock(&pool.lock);
    pool.is_closing = true;
    pthread_cond_broadcast(&pool.changed);
    pthread_mutex_unlock(&pool.lock);
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    printf("the blocks %s, and %ld allocations are left\n", same ? "agree" : "differ",
           atomic_load(&live_count));
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
