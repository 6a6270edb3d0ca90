// Each stage runs over the whole box before the next, so that it finds the earlier ones' results in
// the caches and is timed alone.
#include <terrane/tools_profile.h>

#include "base/platform.h"
#include "terrain/flora/flora.h"
#include "terrain/ground.h"
#include "terrain/underground/underground.h"
#include "world/world.h"

#include <terrane/blocks.h>

struct profiler {
    const struct generator *generator;
    struct arena *scratch;
    trn_box chunks;
    double *seconds;
    double last_time;
};

typedef bool tile_pass(struct profiler *profiler, int64_t x, int64_t z);

// Books the time since the last lap to a stage.
static void lap(struct profiler *profiler, enum profiled_stage stage) {
    double now = platform_seconds();
    profiler->seconds[stage] += now - profiler->last_time;
    profiler->last_time = now;
}

// The columns are made twice, and only the first time solves watersheds.
static bool make_columns(struct profiler *profiler, int64_t x, int64_t z) {
    trn_grid grid = {x * CHUNK_SIZE, 0, z * CHUNK_SIZE, CHUNK_SIZE, 1, CHUNK_SIZE, 1};
    if (!columns_sample(profiler->generator, grid, WATER_EXACT, profiler->scratch)) {
        return false;
    }
    lap(profiler, PROFILE_WATERSHEDS);
    bool made = columns_sample(profiler->generator, grid, WATER_EXACT, profiler->scratch);
    lap(profiler, PROFILE_COLUMNS);
    struct cache_hold hold = columns_of_tile(profiler->generator, x, z, profiler->scratch);
    cache_release(hold);
    return made && hold.value;
}

static bool make_surface(struct profiler *profiler, int64_t x, int64_t z) {
    struct tile tile;
    bool made = tile_get(profiler->generator, x, z, &tile, profiler->scratch);
    tile_release(&tile);
    lap(profiler, PROFILE_SURFACE);
    return made;
}

static bool place_flora(struct profiler *profiler, int64_t x, int64_t z) {
    struct stack_span span;
    bool placed = chunk_stack_span(profiler->generator, x, z, &span, profiler->scratch);
    lap(profiler, PROFILE_PLACING);
    return placed;
}

static bool make_chunks(struct profiler *profiler, int64_t x, int64_t z) {
    const struct generator *generator = profiler->generator;
    struct tile tile = {0};
    trn_block *blocks = ARENA_TAKE(profiler->scratch, trn_block, CHUNK_VOLUME);
    bool made = blocks && tile_get(generator, x, z, &tile, profiler->scratch);
    for (int64_t y = 0; made && y < profiler->chunks.height; y++) {
        struct chunk chunk = {.position = {x, profiler->chunks.y + y, z}, .blocks = blocks};
        ground_fill(generator, tile.columns, &chunk);
        lap(profiler, PROFILE_GROUND);
        made = underground_apply(generator, &tile, &chunk, profiler->scratch);
        lap(profiler, PROFILE_UNDERGROUND);
        made = made && flora_apply(generator, &tile, &chunk, profiler->scratch);
        lap(profiler, PROFILE_STAMPING);
    }
    tile_release(&tile);
    return made;
}

static bool run_passes(struct profiler *profiler, trn_progress progress, trn_error *error) {
    // Trees lean in from the tiles around the box, so the first two passes reach one further.
    static const struct {
        tile_pass *run;
        int margin;
    } passes[] = {{make_columns, 1}, {make_surface, 1}, {place_flora, 0}, {make_chunks, 0}};
    size_t pass_count = COUNT_OF(passes);
    for (size_t pass = 0; pass < pass_count; pass++) {
        int margin = passes[pass].margin;
        int64_t width = profiler->chunks.width + 2 * margin;
        int64_t count = width * (profiler->chunks.depth + 2 * margin);
        for (int64_t i = 0; i < count; i++) {
            double done = ((double)pass + (double)i / (double)count) / (double)pass_count;
            if (progress.report && !progress.report(progress.context, done)) {
                return error_set(error, TRN_CANCELLED, "cancelled");
            }
            arena_rewind(profiler->scratch, (struct arena_mark){0});
            profiler->last_time = platform_seconds();
            if (!passes[pass].run(profiler, profiler->chunks.x - margin + i % width,
                                  profiler->chunks.z - margin + i / width)) {
                return error_out_of_memory(error);
            }
        }
    }
    return true;
}

bool profile_stages(trn_world *world, const trn_box *box, trn_progress progress,
                    double seconds[PROFILE_STAGE_COUNT], trn_error *error) {
    if (!trn_box_check(box, error)) {
        return false;
    }
    trn_box chunks = box_chunks(*box);
    if (max_int64(chunks.width, max_int64(chunks.height, chunks.depth)) > PROFILE_CHUNK_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "a profiled box is limited to %d chunks a side",
                         PROFILE_CHUNK_LIMIT);
    }
    struct profiler profiler = {&world->generator, jobs_enter(world->generator.jobs), chunks,
                                seconds};
    if (!profiler.scratch) {
        return error_out_of_memory(error);
    }
    for (int stage = 0; stage < PROFILE_STAGE_COUNT; stage++) {
        seconds[stage] = 0;
    }
    bool ran = run_passes(&profiler, progress, error);
    jobs_leave(world->generator.jobs, profiler.scratch);
    seconds[PROFILE_WATERSHEDS] = fmax(seconds[PROFILE_WATERSHEDS] - seconds[PROFILE_COLUMNS], 0);
    return ran;
}
