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
    TWO_FRONTS_CACHE_BYTES = 64 << 20, // with less, each front drives out the other's tiles
};

struct sweep {
    trn_world *world;
    struct sweep_plan plan;
    trn_box chunks;
    trn_box ranks; // counted from the first chunk
    int64_t rank_count, run_length, run_count;
    bool has_two_fronts;

    atomic_bool has_failed;
    struct mutex mutex; // guards the rest
    int64_t done_count;
    trn_error *error;
};

static trn_position rank_at(const struct sweep *sweep, int64_t index) {
    trn_box ranks = sweep->ranks;
    int64_t stack = index / ranks.height, whole_band = BAND_TILES / sweep->plan.rank_width;
    int64_t band_start = stack / (whole_band * ranks.depth) * whole_band;
    int64_t band_width = min_int64(whole_band, ranks.width - band_start);
    int64_t within_band = stack - band_start * ranks.depth;
    return (trn_position){band_start + within_band % band_width, index % ranks.height,
                          within_band / band_width};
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
    trn_progress progress = sweep->plan.progress;
    if (!progress.report) {
        return true;
    }
    mutex_lock(&sweep->mutex);
    sweep->done_count += count;
    double done = (double)sweep->done_count / (double)sweep->rank_count;
    bool goes_on = sweep->has_failed || progress.report(progress.context, done);
    mutex_unlock(&sweep->mutex);
    return goes_on || error_set(error, TRN_CANCELLED, "cancelled");
}

static bool visit_rank(const struct sweep *sweep, trn_position rank, struct sweep_step *steps,
                       trn_block *blocks, trn_error *error) {
    const struct sweep_plan *plan = &sweep->plan;
    trn_box chunks = sweep->chunks;
    int64_t x = rank.x * plan->rank_width;
    int count = (int)min_int64(plan->rank_width, chunks.width - x);
    for (int i = 0; i < count; i++) {
        struct sweep_step *step = &steps[i];
        trn_position position = {chunks.x + x + i, chunks.y + rank.y, chunks.z + rank.z};
        step->chunk = (struct chunk){.position = position, .blocks = blocks + i * CHUNK_VOLUME};
        step->part = box_overlap(plan->box, chunk_box(position));
        step->next = i + 1 < count ? step + 1 : NULL;
        if (!world_chunk(sweep->world, &step->chunk, step->scratch, error)) {
            return false;
        }
    }
    return plan->visit(plan->context, steps, error);
}

// Threads that work side by side wait for each other's tiles and watersheds. So they take turns at
// two fronts, half the box apart.
static int64_t run_for_turn(const struct sweep *sweep, int64_t turn) {
    return sweep->has_two_fronts ? turn / 2 + turn % 2 * ((sweep->run_count + 1) / 2) : turn;
}

static bool sweep_run(void *context, size_t turn, struct arena *scratch) {
    struct sweep *sweep = context;
    trn_block *blocks = ARENA_TAKE(scratch, trn_block, sweep->plan.rank_width * CHUNK_VOLUME);
    if (!blocks) {
        return false;
    }
    struct sweep_step steps[RANK_LIMIT];
    for (int i = 0; i < RANK_LIMIT; i++) {
        steps[i] = (struct sweep_step){.scratch = scratch};
    }
    int64_t first = run_for_turn(sweep, (int64_t)turn) * sweep->run_length;
    int64_t end = min_int64(first + sweep->run_length, sweep->rank_count);
    trn_error cause;
    for (int64_t index = first; index < end && !sweep->has_failed; index++) {
        if (!visit_rank(sweep, rank_at(sweep, index), steps, blocks, &cause)) {
            return fail(sweep, &cause);
        }
    }
    return report_done(sweep, end - first, &cause) || fail(sweep, &cause);
}

static int64_t choose_run_length(const struct sweep *sweep, int thread_count) {
    int64_t length = sweep->rank_count / (max_int(thread_count, 1) * LEAST_RUNS_PER_THREAD);
    int64_t height = sweep->ranks.height, most = MOST_STACKS_PER_RUN / sweep->plan.rank_width;
    bool has_few_stacks = sweep->rank_count / height < 2 * thread_count;
    if (has_few_stacks) {
        return max_int64(length, 1);
    }
    return height * min_int64(max_int64(length / height, 1), most);
}

bool sweep_box(trn_world *world, struct sweep_plan plan, trn_error *error) {
    plan.rank_width = max_int(plan.rank_width, 1);
    trn_box chunks = box_chunks(plan.box);
    const int64_t chunk_limit = INT64_C(1) << 48;
    if (chunks.width * chunks.height > chunk_limit / chunks.depth) {
        return error_set(error, TRN_BEYOND_LIMIT, "one box is limited to 2^48 chunks");
    }
    struct sweep sweep = {.world = world, .plan = plan, .chunks = chunks, .error = error};
    sweep.ranks = (trn_box){.width = (chunks.width - 1) / plan.rank_width + 1,
                            .height = chunks.height,
                            .depth = chunks.depth};
    struct jobs *jobs = world->generator.jobs;
    sweep.rank_count = sweep.ranks.width * chunks.height * chunks.depth;
    sweep.run_length = choose_run_length(&sweep, jobs_worker_count(jobs));
    sweep.run_count = (sweep.rank_count - 1) / sweep.run_length + 1;
    sweep.has_two_fronts =
        jobs_worker_count(jobs) > 1 && world->cache_bytes >= TWO_FRONTS_CACHE_BYTES;

    mutex_init(&sweep.mutex);
    bool is_done = jobs_for(jobs, (size_t)sweep.run_count, sweep_run, &sweep);
    mutex_destroy(&sweep.mutex);
    return is_done || (!sweep.has_failed && generator_failure(&world->generator, error));
}
