// Meshing, from blocks to quads, beside stb_voxel_render on the same blocks.
//
// Both sides mesh every chunk of a region with no shortcut for empty ones, and must find the same
// number of faces. Ours includes sorting the blocks into masks, cutting the rims and merging. stb's
// does not include laying out its padded block and lighting arrays. It has no clear blocks, so for
// both sides leaves count as solid, and water and plants as air.
#include "report.h"
#include "stb_voxels.h"

#include "mesh/chunk_mesh.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ACROSS = 6,
    UP = 4,
    CHUNK_COUNT = ACROSS * ACROSS * UP,
    NEIGHBOUR_REACH = ACROSS * ACROSS + ACROSS + 2, // in the order of the chunks
    WIDTH = ACROSS * CHUNK_SIZE,
    HEIGHT = UP * CHUNK_SIZE,
    SEED_COUNT = 4,
    REPEAT_COUNT = 15,
};

static const char noise_terrain[] =
    "terrane: 1\n"
    "fields: {height: 'fbm(simplex, wavelength=160, octaves=5, amplitude=48)'}\n"
    "blocks: {stone: {}, dirt: {}, grass: {}}\n"
    "biomes: {land: {ground: [grass, {dirt: 3}, stone]}}\n";

// A region with air all round it.
struct region {
    trn_block chunks[CHUNK_COUNT][CHUNK_VOLUME];
    struct masks masks[NEIGHBOUR_REACH];
    struct rim rims[CHUNK_COUNT], air;
    struct mesher mesher;
    trn_quad quads[QUAD_LIMIT];
    struct stb_voxels *stb;
};

static void fill_region(struct region *region, trn_world *world) {
    trn_error error;
    trn_position spawn;
    require(trn_world_spawn(world, &spawn, &error), &error);
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        int x = chunk % ACROSS * CHUNK_SIZE, y = chunk / (ACROSS * ACROSS) * CHUNK_SIZE;
        int z = chunk / ACROSS % ACROSS * CHUNK_SIZE;
        trn_box box = {spawn.x - WIDTH / 2 + x,
                       spawn.y - HEIGHT / 2 + y,
                       spawn.z - WIDTH / 2 + z,
                       CHUNK_SIZE,
                       CHUNK_SIZE,
                       CHUNK_SIZE};
        trn_block *blocks = region->chunks[chunk];
        require(trn_world_read(world, &box, blocks, &error), &error);
        for (int i = 0; i < CHUNK_VOLUME; i++) {
            trn_block_class kind = trn_world_block_info(world, blocks[i])->block_class;
            blocks[i] = kind == TRN_CLASS_SOLID || kind == TRN_CLASS_CLEAR ? blocks[i] : AIR;
            stb_voxels_set(region->stb, x + i % CHUNK_SIZE, y + i / CHUNK_AREA,
                           z + i / CHUNK_SIZE % CHUNK_SIZE, blocks[i]);
        }
    }
    mesher_init(&region->mesher, NULL, 0, world->generator.simd);
    block_kinds_init_opaque(&region->mesher.kinds);
}

static void find_rims(const struct region *region, int chunk, struct quad_job *job) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        int x = chunk % ACROSS + i % 3 - 1, y = chunk / (ACROSS * ACROSS) + i / 9 - 1;
        int z = chunk / ACROSS % ACROSS + i / 3 % 3 - 1;
        bool is_inside = (unsigned)x < ACROSS && (unsigned)y < UP && (unsigned)z < ACROSS;
        job->rims[i] = is_inside ? &region->rims[(y * ACROSS + z) * ACROSS + x] : &region->air;
    }
}

// Adds up the faces that the quads cover, unless `face_count` is NULL.
static void mesh_region(struct region *region, bool has_occlusion, struct arena *scratch,
                        long *face_count) {
    const struct mesher *mesher = &region->mesher;
    for (int sorted = 0, chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        // As in a stream, a chunk is meshed once the last of its neighbours is there.
        for (; sorted < min_int(chunk + NEIGHBOUR_REACH, CHUNK_COUNT); sorted++) {
            struct masks *masks = &region->masks[sorted % NEIGHBOUR_REACH];
            mesher->sort(&mesher->kinds, region->chunks[sorted], masks);
            mesher->cut_rim(masks, &region->rims[sorted]);
        }
        struct quad_job job = {.blocks = region->chunks[chunk],
                               .masks = &region->masks[chunk % NEIGHBOUR_REACH],
                               .has_occlusion = has_occlusion,
                               .quads = region->quads};
        find_rims(region, chunk, &job);
        require(mesher->find_quads(&job, scratch), &(trn_error){.message = "out of memory"});
        for (uint32_t i = 0; face_count && i < job.quad_count; i++) {
            struct face_rectangle rectangle = quad_rectangle(job.quads[i]);
            *face_count += rectangle.width * rectangle.height;
        }
    }
}

// Adds the best times: ours and stb's without occlusion, then with it.
static void race(struct region *region, struct arena *scratch, double seconds[4]) {
    long face_count = 0;
    mesh_region(region, true, scratch, &face_count);
    require(face_count == stb_voxels_mesh(region->stb, true),
            &(trn_error){.message = "the two meshers found different faces"});
    double best[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int turn = 0; turn < 4 * REPEAT_COUNT; turn++) {
        double start = processor_seconds();
        if (turn % 2) {
            stb_voxels_mesh(region->stb, turn % 4 >= 2);
        } else {
            mesh_region(region, turn % 4 >= 2, scratch, NULL);
        }
        best[turn % 4] = fmin(best[turn % 4], processor_seconds() - start);
    }
    for (int i = 0; i < 4; i++) {
        seconds[i] += best[i];
    }
}

static void compare(struct region *region, const char *name, trn_world_options options) {
    struct arena scratch = arena_make(&memory_default, 1 << 20);
    double seconds[4] = {0};
    options.size = sizeof options;
    for (options.seed = 1; options.seed <= SEED_COUNT; options.seed++) {
        trn_error error;
        trn_world *world = trn_world_create(&options, &error);
        require(world, &error);
        fill_region(region, world);
        trn_world_destroy(world);
        race(region, &scratch, seconds);
    }
    arena_destroy(&scratch);
    const double scale = 1e9 / ((double)SEED_COUNT * CHUNK_COUNT * CHUNK_VOLUME);
    for (int i = 0; i < 4; i += 2) {
        char work[80];
        snprintf(work, sizeof work, "meshing %s, %s ambient occlusion", name, i ? "with" : "no");
        report((struct row){work, "ns a block", seconds[i] * scale, "stb_voxel_render",
                            seconds[i + 1] * scale, i ? "5x" : NULL});
    }
}

int main(void) {
    static struct region region;
    region.stb = stb_voxels_create(WIDTH, HEIGHT);
    require(region.stb, &(trn_error){.message = "out of memory"});
    trn_file recipe = {"noise.yaml", noise_terrain, strlen(noise_terrain)};
    compare(&region, "noise terrain", (trn_world_options){.recipe = &recipe});
    compare(&region, "earth", (trn_world_options){.preset = "earth"});
    stb_voxels_destroy(region.stb);
    return 0;
}
