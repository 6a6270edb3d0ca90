// What trees, plants and structures add to a tile of earth's forests.
//
// Each chunk is generated without flora, and then the flora stage alone is timed. Placement starts
// from empty caches in every round, so it includes a ring of neighbouring tiles. The trees' shapes
// are grown, and the structures sited, only in the first. The quickest round counts.
#include "report.h"

#include "terrain/flora/tile_flora.h"
#include "world/world.h"

#include <stdio.h>

enum { ACROSS = 12, STACK = 5, REPEAT_COUNT = 7 };

static double time_stacks(const struct generator *generator, trn_position middle) {
    static trn_block blocks[CHUNK_VOLUME];
    trn_error error = {.message = "out of memory"};
    struct arena *scratch = jobs_enter(generator->jobs);
    require(scratch, &error);
    struct generator bare = *generator;
    bare.flora = &(struct flora){0};
    double seconds = 0;
    for (int i = 0; i < ACROSS * ACROSS * STACK; i++) {
        struct chunk chunk = {.blocks = blocks};
        chunk.position = (trn_position){chunk_of(middle.x) - ACROSS / 2 + i / STACK % ACROSS,
                                        chunk_of(middle.y) - STACK / 2 + i % STACK,
                                        chunk_of(middle.z) - ACROSS / 2 + i / STACK / ACROSS};
        struct tile tile;
        require(tile_get(generator, chunk.position.x, chunk.position.z, &tile, scratch) &&
                    chunk_generate(&bare, &chunk, scratch),
                &error);
        double start = processor_seconds();
        require(flora_apply(generator, &tile, &chunk, scratch), &error);
        seconds += processor_seconds() - start;
        tile_release(&tile);
    }
    jobs_leave(generator->jobs, scratch);
    return seconds;
}

static void measure(const char *biome) {
    trn_error error;
    trn_world *world = trn_world_create(&(trn_world_options){.size = sizeof(trn_world_options),
                                                             .seed = 1,
                                                             .threads = TRN_NO_THREADS},
                                        &error);
    trn_search search = {.size = sizeof search, .margin = ACROSS * CHUNK_SIZE / 2};
    trn_position middle = {0};
    require(world, &error);
    require(trn_world_nearest_biome(world, biome, &search, &middle, &error), &error);
    double seconds = INFINITY;
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        cache_clear(world->generator.flora->tiles);
        cache_clear(world->generator.flora->candidates);
        seconds = fmin(seconds, time_stacks(&world->generator, middle));
    }
    char work[80];
    snprintf(work, sizeof work, "flora in a tile of %s", biome);
    report((struct row){work, "us", seconds * 1e6 / (ACROSS * ACROSS), .target = "under 100"});
    trn_world_destroy(world);
}

int main(void) {
    measure("plains");
    measure("forest");
    measure("taiga");
    measure("jungle");
    return 0;
}
