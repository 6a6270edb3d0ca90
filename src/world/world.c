// Making a world, and what its recipe defines.
#include "world/world.h"

#include "base/platform.h"
#include "world/edits/edits.h"
#include "world/query/fields.h"
#include "world/seeds.h"

enum { ARENA_PAGE_BYTES = 64 << 10, DEFAULT_CACHE_BYTES = 256 << 20 };

static bool check_options(const trn_world_options *options, trn_error *error) {
    if (options->threads < TRN_NO_THREADS || options->threads > JOBS_THREAD_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "threads is %d, and the limit is %d",
                         options->threads, JOBS_THREAD_LIMIT);
    }
    if (options->allocator && !(options->allocator->allocate && options->allocator->release)) {
        return error_set(error, TRN_BAD_ARGUMENT, "an allocator needs both of its functions");
    }
    return true;
}

static bool start(trn_world *world, const trn_world_options *options, trn_error *error) {
    struct generator *generator = &world->generator;
    generator->allocator = &world->allocator;
    if (!simd_choose(&generator->simd, error) ||
        !seeds_load_recipe(&world->arena, options, generator, &world->info, error)) {
        return false;
    }
    world->cache_bytes = options->cache_bytes ? options->cache_bytes : DEFAULT_CACHE_BYTES;
    generator->jobs = jobs_create(&world->allocator, options->threads, options->job_system);
    world->edit_jobs =
        jobs_create(&world->allocator, options->threads == TRN_NO_THREADS ? TRN_NO_THREADS : 1,
                    options->job_system);
    if (!generator->jobs || !world->edit_jobs ||
        !generator_start(generator, &world->arena, world->cache_bytes) ||
        !(world->field_programs = field_programs_create(world))) {
        return error_out_of_memory(error);
    }
    world->edits = edits_create(world, options->edit_store, error);
    return world->edits;
}

trn_world *trn_world_create(const trn_world_options *options, trn_error *error) {
    trn_world_options own;
    if (!memory_copy_sized(&own, sizeof own, options, "trn_world_options", error) ||
        !check_options(&own, error)) {
        return NULL;
    }
    const trn_allocator *allocator = own.allocator ? own.allocator : &memory_default;
    trn_world *world = MEMORY_NEW(allocator, trn_world, 1);
    if (!world) {
        error_out_of_memory(error);
        return NULL;
    }
    world->allocator = *allocator;
    world->arena = arena_make(&world->allocator, ARENA_PAGE_BYTES);

    uint64_t float_mode = platform_float_enter();
    bool started = start(world, &own, error);
    platform_float_leave(float_mode);
    if (!started) {
        trn_world_destroy(world);
        return NULL;
    }
    return world;
}

void trn_world_destroy(trn_world *world) {
    if (!world) {
        return;
    }
    jobs_destroy(world->edit_jobs);
    jobs_destroy(world->generator.jobs);
    edits_destroy(world->edits);
    field_programs_destroy(world->field_programs);
    generator_destroy(&world->generator);
    arena_destroy(&world->arena);
    trn_allocator allocator = world->allocator;
    memory_release(&allocator, world);
}

const trn_world_info *trn_world_describe(const trn_world *world) {
    return &world->info;
}

const trn_block_info *trn_world_block_info(const trn_world *world, trn_block block) {
    const struct recipe *recipe = world->generator.recipe;
    return block < recipe->block_count ? &recipe->blocks[block].info : NULL;
}

bool trn_world_block_named(const trn_world *world, const char *name, trn_block *block,
                           trn_error *error) {
    const struct recipe *recipe = world->generator.recipe;
    struct suggestion suggestion;
    int index = text_find_name(name, recipe->blocks, recipe->block_count, sizeof(struct block),
                               &suggestion);
    if (index < 0) {
        return error_set(error, TRN_NOT_FOUND, "unknown block \"%s\"%s", name, suggestion.hint);
    }
    *block = (trn_block)index;
    return true;
}

const trn_biome_info *trn_world_biome_info(const trn_world *world, uint32_t biome) {
    const struct recipe *recipe = world->generator.recipe;
    return biome < (uint32_t)recipe->biome_count ? &recipe->biomes[biome].info : NULL;
}
