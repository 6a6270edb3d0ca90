// terrane find seeds: seeds with a wanted share of land, or wanted biomes near the spawn.
#include "cli/frame/command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct command_option options[] = {
    {"land", "A..B", VALUE_NUMBERS, "the least and the greatest share of land in the box",
     .fallback = "0..1", .least = 0, .most = 1},
    {"box", "X,Y,Z,W,H,D", VALUE_BOX, "where land is measured; only its footprint counts",
     .fallback = "-5000,0,-5000,10000,1,10000"},
    {"biomes", "NAME,...", VALUE_TEXT, .help = "biomes that must all lie near the spawn"},
    {"radius", "BLOCKS", VALUE_INTEGERS, "how near", .fallback = "3000", .least = 1,
     .most = TRN_SEARCH_LIMIT},
    {"count", "N", VALUE_INTEGERS, "how many seeds to find", .fallback = "5", .least = 1,
     .most = 1e6},
    {"tries", "N", VALUE_INTEGERS, "how many to try, counting up from --seed", .fallback = "1000",
     .least = 1, .most = 1e9},
    {0},
};

enum verdict { WANTED, UNWANTED, FAILED };

static enum verdict judge_biomes(struct call *call, trn_world *world, trn_error *error) {
    trn_position spawn, found;
    if (!trn_world_spawn(world, &spawn, error)) {
        return FAILED;
    }
    trn_search search = {sizeof search, spawn.x, spawn.z,
                         .radius = call_value(call, "radius")->integers[0]};
    enum verdict verdict = WANTED;
    // Goes on after a miss, so that a misspelt name is reported on the first seed.
    for (const char *rest = call_value(call, "biomes")->text; *rest && verdict != FAILED;) {
        char name[256];
        int length = (int)strcspn(rest, ",");
        snprintf(name, sizeof name, "%.*s", length, rest);
        rest += length;
        rest += strspn(rest, ", ");
        if (!trn_world_nearest_biome(world, text_trim(name), &search, &found, error)) {
            verdict = error->status == TRN_NOT_FOUND ? UNWANTED : FAILED;
            search.radius = 1;
        }
    }
    return verdict;
}

static enum verdict judge(struct call *call, uint64_t seed, float *share, trn_error *error) {
    trn_world_options world_options = call_world_options(call);
    world_options.seed = seed;
    trn_world *world = trn_world_create(&world_options, error);
    const double *limits = call_value(call, "land")->numbers;
    enum verdict verdict = FAILED;
    if (world && trn_world_land_share(world, &call_value(call, "box")->box, share, error)) {
        verdict = *share >= limits[0] && *share <= limits[1] ? WANTED : UNWANTED;
    }
    if (verdict == WANTED && call_value(call, "biomes")->given) {
        verdict = judge_biomes(call, world, error);
    }
    trn_world_destroy(world);
    return verdict;
}

static void add_seed(struct call *call, json_t *seeds, uint64_t seed, float share) {
    json_array_append_new(
        seeds, json_pack("{so so}", "seed", json_from_seed(seed), "land", json_from_float(share)));
    if (!call_wants_json(call)) {
        call_print(call, "%" PRId64 "\t%ld%% land\n", (int64_t)seed, lroundf(100 * share));
    }
}

static int search_seeds(struct call *call, json_t *seeds) {
    int64_t count = call_value(call, "count")->integers[0];
    int64_t tries = call_value(call, "tries")->integers[0];
    uint64_t first = call_world_options(call).seed;
    trn_progress progress = call_progress(call, "Searching");
    int64_t found = 0;
    for (int64_t tried = 0; tried < tries && found < count; tried++) {
        double done = fmax((double)tried / (double)tries, (double)found / (double)count);
        float share = 0;
        trn_error error;
        enum verdict verdict = progress_report(progress, done, &error)
                                   ? judge(call, first + (uint64_t)tried, &share, &error)
                                   : FAILED;
        if (verdict == FAILED) {
            return call_fail(call, &error);
        }
        if (verdict == WANTED) {
            add_seed(call, seeds, first + (uint64_t)tried, share);
            found++;
        }
    }
    if (found == 0) {
        return call_fail_with(
            call, "none of %" PRId64 " seeds fits; ask for less, or raise --tries", tries);
    }
    if (found < count) {
        call_notice(call, "only %" PRId64 " of %" PRId64 " seeds fit", found, tries);
    }
    return EXIT_DONE;
}

static int find_seeds(struct call *call) {
    if (call_value(call, "world")->given) {
        return call_misuse(call, "a world file has one seed; use --recipe in place of --world");
    }
    if (call_value(call, "radius")->given && !call_value(call, "biomes")->given) {
        return call_misuse(call, "--radius is how near --biomes must be, so give both");
    }
    const double *limits = call_value(call, "land")->numbers;
    if (limits[0] > limits[1]) {
        return call_misuse(call, "--land needs the lower share first");
    }
    json_t *seeds = json_array();
    int status = search_seeds(call, seeds);
    if (status == EXIT_DONE && call_wants_json(call)) {
        return call_print_json(call, seeds);
    }
    json_decref(seeds);
    return status;
}

const struct command find_seeds_commands[] = {
    {
        .name = "find seeds",
        .summary = "find seeds by their share of land and the biomes near their spawn",
        .details = "The share is estimated from 233 samples of the land before erosion.",
        .example = "--land 0.5..0.7 --biomes jungle,snowy_peaks",
        .options = options,
        .takes_world = true,
        .run = find_seeds,
    },
    {0},
};
