#include "world/seeds.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "land/share.h"
#include "world/world.h"

#include <terrane/blocks.h>
#include <terrane/tools_seeds.h>

static bool measure(const struct recipe *recipe, float *share, struct arena *arena,
                    trn_error *error) {
    struct arena_mark mark = arena_mark(arena);
    bool measured = land_share(recipe, recipe->requirement.box, share, arena);
    arena_rewind(arena, mark);
    return measured || error_out_of_memory(error);
}

// Later tries read the text and the files that the first one kept, and never the disk.
static trn_world_options options_for_retry(const trn_world_options *options,
                                           const trn_world_info *first, int attempt) {
    trn_world_options retry = *options;
    retry.seed = hash_combine(options->seed, (uint64_t)attempt);
    retry.preset = retry.recipe_path = NULL;
    retry.recipe = &first->recipe;
    retry.files = first->files;
    retry.file_count = first->file_count;
    return retry;
}

static const struct recipe *find_good_seed(struct arena *arena, const trn_world_options *options,
                                           enum simd_set simd, const struct recipe *first,
                                           trn_error *error) {
    const struct requirement *wanted = &first->requirement;
    struct arena_mark mark = arena_mark(arena);
    struct range seen = {1, 0};
    const struct recipe *recipe = first;
    int dud_count = 0;
    float share;
    while (recipe && measure(recipe, &share, arena, error)) {
        if (share >= wanted->land.low && share <= wanted->land.high) {
            return recipe;
        }
        seen = (struct range){min_float(seen.low, share), max_float(seen.high, share)};
        if (++dud_count == wanted->tries) {
            error_write_at(error, wanted->place,
                           "none of %d seeds has this share of land; they had from %d%% to %d%%",
                           wanted->tries, round_to_int(100 * seen.low),
                           round_to_int(100 * seen.high));
            return NULL;
        }
        arena_rewind(arena, mark);
        trn_world_options retry = options_for_retry(options, &first->info, dud_count);
        recipe = recipe_load(arena, &retry, simd, error);
    }
    return NULL;
}

const struct recipe *seeds_load_recipe(struct arena *arena, const trn_world_options *options,
                                       enum simd_set simd, trn_world_info *info, trn_error *error) {
    const struct recipe *first = recipe_load(arena, options, simd, error), *recipe = first;
    if (recipe && recipe->requirement.tries > 0) {
        recipe = find_good_seed(arena, options, simd, recipe, error);
    }
    if (recipe) {
        *info = recipe->info;
        info->seed = options->seed;
        info->used_seed = recipe->info.seed;
        info->threads = options->threads;
        info->source_paths = first->info.source_paths;
        info->source_path_count = first->info.source_path_count;
    }
    return recipe;
}

bool world_land_share(trn_world *world, const trn_box *box, float *share, trn_error *error) {
    if (!trn_box_check(box, error)) {
        return false;
    }
    struct arena *scratch = jobs_enter(world->generator.jobs);
    if (!scratch) {
        return error_out_of_memory(error);
    }
    bool measured = land_share(world->generator.recipe, *box, share, scratch);
    jobs_leave(world->generator.jobs, scratch);
    return measured || error_out_of_memory(error);
}
