// A chunk reads its own tile and the tiles around it. So a sweep takes a whole stack at a time, and
// crosses the box in bands narrow enough that the last row's tiles are still in the caches.
#include "world/sweep.h"

#include "base/error.h"

enum {
    BAND_TILES = 32,
    // A thread takes several neighbouring stacks at once, so that it seldom waits for a tile that
    // another is making, but few enough that all threads end together.
    MOST_STACKS_PER_RUN = 16,
    LEAST_RUNS_PER_THREAD = 32,
};

struct sweep {
    trn_world *world;
    trn_box box, chunks;
    int64_t chunk_count, run_length;
    sweep_visitor *visit;
    void *context;
    trn_progress progress;

    atomic_bool has_failed;
    struct mutex mutex; // guards the rest
    int64_t done_count;
    trn_error *error;
};

static trn_position chunk_at(trn_box chunks, int64_t index) {
    int64_t stack = index / chunks.height;
    int64_t band_start = stack / (BAND_TILES * chunks.depth) * BAND_TILES;
    int64_t band_width = min_int64(BAND_TILES, chunks.width - band_start);
    int64_t within_band = stack - band_start * chunks.depth;
    return (trn_position){chunks.x + band_start + within_band % band_width,
                          chunks.y + index % chunks.height, chunks.z + within_band / band_width};
}

static bool fail(struct sweep *sweep, const trn_error *cause) {
    mutex_lock(&sweep->mutex);
    if (!sweep->has_failed && sweep->error) {
        *sweep->error = *cause;
    }
    sweep->has_failed = true;
    mutex_unlock(&sweep->mutex);
    return false;
}

static bool report_done(struct sweep *sweep, int64_t count, trn_error *error) {
    if (!sweep->progress.report) {
        return true;
    }
    mutex_lock(&sweep->mutex);
    sweep->done_count += count;
    double done = (double)sweep->done_count / (double)sweep->chunk_count;
    bool goes_on = sweep->has_failed || sweep->progress.report(sweep->progress.context, done);
    mutex_unlock(&sweep->mutex);
    return goes_on || error_set(error, TRN_CANCELLED, "cancelled");
}

static bool sweep_run(void *context, size_t run, struct arena *scratch) {
    struct sweep *sweep = context;
    trn_block *blocks = ARENA_TAKE(scratch, trn_block, CHUNK_VOLUME);
    if (!blocks) {
        return false;
    }
    struct sweep_step step = {.scratch = scratch};
    int64_t first = (int64_t)run * sweep->run_length;
    int64_t end = min_int64(first + sweep->run_length, sweep->chunk_count);
    trn_error cause;
    for (int64_t index = first; index < end && !sweep->has_failed; index++) {
        step.chunk = (struct chunk){.position = chunk_at(sweep->chunks, index), .blocks = blocks};
        step.part = box_overlap(sweep->box, chunk_box(step.chunk.position));
        if (!world_chunk(sweep->world, &step.chunk, scratch, &cause) ||
            !sweep->visit(sweep->context, &step, &cause)) {
            return fail(sweep, &cause);
        }
    }
    return report_done(sweep, end - first, &cause) || fail(sweep, &cause);
}

static int64_t choose_run_length(int64_t chunk_count, int64_t stack_height, int thread_count) {
    int64_t length = chunk_count / (max_int(thread_count, 1) * LEAST_RUNS_PER_THREAD);
    bool has_few_stacks = chunk_count / stack_height < 2 * thread_count;
    if (has_few_stacks) {
        return max_int64(length, 1);
    }
    return stack_height * min_int64(max_int64(length / stack_height, 1), MOST_STACKS_PER_RUN);
}

bool sweep_box(trn_world *world, trn_box box, sweep_visitor *visit, void *context,
               trn_progress progress, trn_error *error) {
    struct sweep sweep = {.world = world,
                          .box = box,
                          .chunks = box_chunks(box),
                          .visit = visit,
                          .context = context,
                          .progress = progress,
                          .error = error};
    const int64_t chunk_limit = INT64_C(1) << 48;
    if (sweep.chunks.width * sweep.chunks.height > chunk_limit / sweep.chunks.depth) {
        return error_set(error, TRN_BEYOND_LIMIT, "one box is limited to 2^48 chunks");
    }
    struct jobs *jobs = world->generator.jobs;
    sweep.chunk_count = sweep.chunks.width * sweep.chunks.height * sweep.chunks.depth;
    sweep.run_length =
        choose_run_length(sweep.chunk_count, sweep.chunks.height, jobs_worker_count(jobs));
    size_t run_count = (size_t)((sweep.chunk_count - 1) / sweep.run_length + 1);

    mutex_init(&sweep.mutex);
    bool is_done = jobs_for(jobs, run_count, sweep_run, &sweep);
    mutex_destroy(&sweep.mutex);
    return is_done || (!sweep.has_failed && error_out_of_memory(error));
}
