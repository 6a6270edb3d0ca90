// Timing stages and fields.
#include <terrane/profile.h>

#include "base/platform.h"
#include "field/program.h"
#include "terrain/stages.h"
#include "world/world.h"

#include <math.h>
#include <terrane/blocks.h>

// ---- Stages. Each runs over the whole box before the next, so that it finds the earlier ones'
// results in the caches and is timed alone.

// The most chunks along each of the box's sides, and caches that hold so many.
enum { CHUNK_LIMIT = 64, CACHE_BYTES = 1 << 30 };

struct profiler {
    const struct generator *generator;
    struct arena *scratch;
    trn_box chunks;
    trn_progress progress;
    trn_error *error;
    double seconds[STAGE_LIMIT];
    double last_time;
};

const trn_stage_info *trn_stage_at(size_t index) {
    return index < (size_t)stage_count ? &stages[index].info : NULL;
}

// Books the time since the last lap to a stage.
static void lap(struct profiler *profiler, int stage) {
    double now = platform_seconds();
    profiler->seconds[stage] += now - profiler->last_time;
    profiler->last_time = now;
}

static bool prepare_tile(struct profiler *profiler, int stage, int64_t x, int64_t z) {
    const struct generator *generator = profiler->generator;
    struct stage_call call = {generator, generator->stages[stage].state, profiler->scratch};
    bool prepared = stages[stage].prepare(call, x, z);
    lap(profiler, stage);
    return prepared;
}

static bool paint_stack(struct profiler *profiler, int64_t x, int64_t z) {
    struct arena *scratch = profiler->scratch;
    struct tile tile = {0};
    trn_block *blocks = ARENA_TAKE(scratch, trn_block, CHUNK_VOLUME);
    bool made = blocks && tile_get(profiler->generator, x, z, &tile, scratch);
    for (int64_t y = 0; made && y < profiler->chunks.height; y++) {
        struct chunk chunk = {.position = {x, profiler->chunks.y + y, z}, .blocks = blocks};
        made = meter_next_piece(scratch->meter);
        for (int stage = 0; made && stage < stage_count; stage++) {
            if (stages[stage].paint) {
                made = stage_paint(profiler->generator, stage, &tile, &chunk, scratch);
                lap(profiler, stage);
            }
        }
    }
    tile_release(&tile);
    return made;
}

// A stage that a later one reads beyond its own tile is also prepared for a ring around the box.
static int margin_tiles(const struct generator *generator, int stage) {
    for (int later = stage + 1; later < stage_count; later++) {
        if (generator->stages[later].caches.reaches[stage] > 0) {
            return 1;
        }
    }
    return 0;
}

// There is a pass that prepares each stage, and then one that paints with them all.
static bool run_pass(struct profiler *profiler, int pass) {
    int margin = margin_tiles(profiler->generator, pass);
    int64_t width = profiler->chunks.width + 2 * margin;
    int64_t count = width * (profiler->chunks.depth + 2 * margin);
    trn_progress progress = profiler->progress;
    for (int64_t i = 0; i < count; i++) {
        double done = (pass + (double)i / (double)count) / (stage_count + 1);
        if (progress.report && !progress.report(progress.context, done)) {
            return error_set(profiler->error, TRN_CANCELLED, "cancelled");
        }
        int64_t x = profiler->chunks.x - margin + i % width;
        int64_t z = profiler->chunks.z - margin + i / width;
        arena_rewind(profiler->scratch, (struct arena_mark){0});
        profiler->last_time = platform_seconds();
        if (pass < stage_count ? !prepare_tile(profiler, pass, x, z)
                               : !paint_stack(profiler, x, z)) {
            return generator_failure(profiler->generator, profiler->error);
        }
    }
    return true;
}

static bool run_passes(struct profiler *profiler) {
    bool ran = true;
    for (int pass = 0; ran && pass <= stage_count; pass++) {
        ran = (pass < stage_count && !stages[pass].prepare) || run_pass(profiler, pass);
    }
    return ran;
}

// Runs the passes on a generator of its own, which has no threads and nothing in its caches.
static bool run_cold(const trn_world *world, struct profiler *profiler) {
    const struct generator *warm = &world->generator;
    struct generator cold = {warm->recipe, warm->allocator,
                             jobs_create(warm->allocator, TRN_NO_THREADS, NULL), warm->simd};
    if (!cold.jobs) {
        return error_out_of_memory(profiler->error);
    }
    cold.jobs->metering = warm->jobs->metering;
    struct arena arena = arena_make(warm->allocator, 64 << 10);
    profiler->generator = &cold;
    profiler->scratch = jobs_enter(cold.jobs);
    bool ran = profiler->scratch && generator_start(&cold, &arena, CACHE_BYTES)
                   ? run_passes(profiler)
                   : error_out_of_memory(profiler->error);
    if (profiler->scratch) {
        jobs_leave(cold.jobs, profiler->scratch);
    }
    profiler->generator = NULL;
    generator_destroy(&cold);
    jobs_destroy(cold.jobs);
    arena_destroy(&arena);
    return ran;
}

bool trn_world_profile(trn_world *world, const trn_box *box, trn_progress progress, double *seconds,
                       size_t count, trn_error *error) {
    if (!trn_box_check(box, error)) {
        return false;
    }
    trn_box chunks = box_chunks(*box);
    if (max_int64(chunks.width, max_int64(chunks.height, chunks.depth)) > CHUNK_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "a profiled box is limited to %d chunks a side",
                         CHUNK_LIMIT);
    }
    struct profiler profiler = {.chunks = chunks, .progress = progress, .error = error};
    if (!run_cold(world, &profiler)) {
        return false;
    }
    for (size_t stage = 0; stage < count; stage++) {
        seconds[stage] = stage < STAGE_LIMIT ? profiler.seconds[stage] : 0;
    }
    return true;
}

// ---- Fields, each by itself on a tile of columns.

static bool time_field(const struct generator *generator, field_id field,
                       trn_field_profile *profile, struct arena *scratch) {
    enum { RUNS = 4 }; // the quickest of them is the one that nothing interrupted
    const struct field_program *program = generator_program(generator, &field, 1, scratch);
    float *zeros = ARENA_NEW(scratch, float, CHUNK_AREA);
    float *values = ARENA_TAKE(scratch, float, CHUNK_AREA);
    if (!program || !zeros || !values) {
        return false;
    }
    *profile = (trn_field_profile){.nanoseconds = INFINITY};
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *step = &program->instructions[i];
        if (step->operation == OP_NOISE || step->operation == OP_FREE_NOISE) {
            profile->noises += ((const struct noise *)step->detail)->octave_count;
        }
    }
    const float *inputs[INPUT_COUNT];
    for (int i = 0; i < INPUT_COUNT; i++) {
        inputs[i] = zeros;
    }
    const trn_grid tile = {0, 0, 0, CHUNK_SIZE, 1, CHUNK_SIZE, 1};
    struct field_arrays arrays = {.inputs = inputs, .outputs = &values};
    for (int run = 0; run < RUNS; run++) {
        double start = platform_seconds();
        if (!field_run_grid(program, &tile, arrays, scratch)) {
            return false;
        }
        double seconds = platform_seconds() - start;
        profile->nanoseconds = fmin(profile->nanoseconds, seconds * 1e9 / CHUNK_AREA);
    }
    return true;
}

bool trn_world_profile_field(trn_world *world, size_t field, trn_field_profile *profile,
                             trn_error *error) {
    const struct generator *generator = &world->generator;
    if (field >= world->info.field_count) {
        return error_set(error, TRN_BAD_ARGUMENT, "there is no field %zu; the recipe has %zu",
                         field, world->info.field_count);
    }
    struct arena *scratch = jobs_enter(generator->jobs);
    if (!scratch) {
        return error_out_of_memory(error);
    }
    bool timed = time_field(generator, generator->recipe->fields[field], profile, scratch);
    jobs_leave(generator->jobs, scratch);
    return timed || generator_failure(generator, error);
}
