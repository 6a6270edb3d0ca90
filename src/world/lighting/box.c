// The light of a whole box, and its blocks with it.
#include "world/edits/edits.h"
#include "world/lighting/lighting.h"

#include <string.h>

// A chunk's light reads the chunks around it. So the box is crossed in slabs and bands that are
// small enough for the last row's chunks to be still in the caches.
enum { SLAB_CHUNKS = 16, BAND_TILES = 32 };

struct reading {
    trn_world *world;
    trn_box box, chunks;
    trn_light *lights;
    trn_light_options options;
    atomic_bool *has_blocks; // for each chunk: some thread has taken on copying them

    atomic_bool has_failed;
    trn_error *error; // for the first thread that fails
};

static int64_t place_in(trn_box box, int64_t x, int64_t y, int64_t z) {
    return ((y - box.y) * box.depth + z - box.z) * box.width + x - box.x;
}

// True for the one caller that is to copy a chunk's blocks.
static bool claim_blocks(const struct reading *reading, trn_position at) {
    return reading->has_blocks && !box_is_empty(box_overlap(chunk_box(at), reading->box)) &&
           !atomic_exchange(&reading->has_blocks[place_in(reading->chunks, at.x, at.y, at.z)],
                            true);
}

static void copy_blocks(const struct reading *reading, const struct chunk *chunk) {
    trn_box box = reading->box, part = box_overlap(chunk_box(chunk->position), box);
    trn_block uniform[CHUNK_SIZE];
    for (int x = 0; x < CHUNK_SIZE; x++) {
        uniform[x] = chunk->fill;
    }
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        for (int64_t z = part.z; z < part.z + part.depth; z++) {
            int index = chunk_index(within_chunk(part.x), within_chunk(y), within_chunk(z));
            const trn_block *from = chunk->is_uniform ? uniform : chunk->blocks + index;
            trn_block *to = reading->options.blocks + place_in(box, part.x, y, z);
            if (part.width == CHUNK_SIZE) {
                memcpy(to, from, sizeof uniform); // a known size is copied without a call
            } else {
                memcpy(to, from, (size_t)part.width * sizeof *to);
            }
        }
    }
}

static bool read_and_copy(const struct light_request *request, struct chunk *chunk) {
    if (!world_chunk(request->world, chunk, request->scratch, request->error)) {
        return false;
    }
    if (claim_blocks(request->context, chunk->position)) {
        copy_blocks(request->context, chunk);
    }
    return true;
}

static bool light_chunk(const struct light_request *request, trn_position at) {
    const struct reading *reading = request->context;
    const struct light_field *field = lighting_field(request, at);
    if (!field) {
        return false;
    }
    trn_box box = reading->box, part = box_overlap(chunk_box(at), box);
    light_reader *read = SIMD_PICK(request->world->generator.simd, light_read);
    read(field, part, reading->lights + place_in(box, part.x, part.y, part.z), box.width,
         box.width * box.depth);
    if (!claim_blocks(reading, at)) {
        return true;
    }
    // Light knew this chunk already, and had no need to read it.
    struct chunk chunk = {at, .blocks = ARENA_TAKE(request->scratch, trn_block, CHUNK_VOLUME)};
    if (!chunk.blocks) {
        return generator_failure(&request->world->generator, request->error);
    }
    bool is_read = world_chunk(request->world, &chunk, request->scratch, request->error);
    if (is_read) {
        copy_blocks(reading, &chunk);
    }
    return is_read;
}

// A step lights the chunks of one stack that lie in one slab.
static bool light_stack(void *context, size_t step, struct arena *scratch) {
    struct reading *reading = context;
    trn_box chunks = reading->chunks;
    int64_t area = chunks.width * chunks.depth, stack = (int64_t)step % area;
    int64_t band_start = stack / (BAND_TILES * chunks.depth) * BAND_TILES;
    int64_t band_width = min_int64(BAND_TILES, chunks.width - band_start);
    int64_t within_band = stack - band_start * chunks.depth;
    trn_position at = {chunks.x + band_start + within_band % band_width,
                       chunks.y + (int64_t)step / area * SLAB_CHUNKS,
                       chunks.z + within_band / band_width};
    trn_error cause;
    struct light_request request = {reading->world,        scratch,       &cause,
                                    reading->options.clip, read_and_copy, reading};
    for (int64_t end = min_int64(at.y + SLAB_CHUNKS, chunks.y + chunks.height); at.y < end;
         at.y++) {
        struct arena_mark mark = arena_mark(scratch);
        if (!light_chunk(&request, at)) {
            return !atomic_exchange(&reading->has_failed, true) && pass_on(reading->error, &cause);
        }
        arena_rewind(scratch, mark);
    }
    return true;
}

bool trn_world_read_light(trn_world *world, const trn_box *box, trn_light *lights,
                          const trn_light_options *options, trn_error *error) {
    struct reading reading = {world, .lights = lights, .error = error};
    if (!memory_copy_sized(&reading.options, sizeof reading.options, options, "trn_light_options",
                           error) ||
        !trn_box_check(box, error) ||
        (reading.options.clip && !trn_box_check(reading.options.clip, error))) {
        return false;
    }
    if ((double)box->width * (double)box->height * (double)box->depth > 0x1p48) {
        return error_set(error, TRN_BEYOND_LIMIT, "one array of light is limited to 2^48 blocks");
    }
    if (world->never_waits && reading.options.clip) {
        return error_set(error, TRN_BAD_ARGUMENT, "a handle that never waits has no clipped light");
    }
    if (world->never_waits) {
        return lighting_read_kept(world, *box, lights, error) &&
               (!reading.options.blocks ||
                trn_world_read(world, box, reading.options.blocks, error));
    }
    reading.box = *box;
    trn_box chunks = reading.chunks = box_chunks(*box);
    int64_t area = chunks.width * chunks.depth, slabs = (chunks.height - 1) / SLAB_CHUNKS + 1;
    if (reading.options.blocks) {
        reading.has_blocks =
            MEMORY_NEW(world->allocator, atomic_bool, (size_t)(area * chunks.height));
        if (!reading.has_blocks) {
            return error_out_of_memory(error);
        }
    }
    bool is_done = jobs_for(world->generator.jobs, (size_t)(area * slabs), light_stack, &reading);
    memory_release(world->allocator, reading.has_blocks);
    return is_done || (!reading.has_failed && generator_failure(&world->generator, error));
}
