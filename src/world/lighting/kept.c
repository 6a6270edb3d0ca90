// The light of anchored chunks, which is worked out ahead so that reading it never waits.
#include "base/error.h"
#include "world/edits/edits.h"
#include "world/lighting/lighting.h"

bool lighting_keep_chunk(trn_world *world, trn_position position, trn_error *error) {
    double begun_at = platform_seconds();
    struct light_request request = {world, jobs_enter(world->generator.jobs), error};
    if (!request.scratch) {
        return error_out_of_memory(error);
    }
    const struct light_field *field = lighting_field(&request, position);
    void *memory = field ? memory_allocate(world->allocator, 1, chunk_light_bytes(field)) : NULL;
    if (memory) {
        table_offer_light(world->edits->table, position, chunk_light_pack(field, memory), begun_at);
    }
    jobs_leave(world->generator.jobs, request.scratch);
    return field && (memory || error_out_of_memory(error));
}

struct copying {
    trn_box box, part; // the array's, and what one chunk has of it
    trn_light *lights;
};

static void copy_part(void *context, const struct chunk_light *light) {
    const struct copying *copying = context;
    trn_box box = copying->box, part = copying->part;
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        for (int64_t z = part.z; z < part.z + part.depth; z++) {
            trn_light *row = copying->lights + ((y - box.y) * box.depth + z - box.z) * box.width +
                             part.x - box.x;
            int first = chunk_index(within_chunk(part.x), within_chunk(y), within_chunk(z));
            for (int x = 0; x < part.width; x++) {
                row[x] = chunk_light_get(light, first + x);
            }
        }
    }
}

bool lighting_read_kept(trn_world *world, trn_box box, trn_light *lights, trn_error *error) {
    trn_box chunks = box_chunks(box);
    for (int64_t z = chunks.z; z < chunks.z + chunks.depth; z++) {
        for (int64_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            for (int64_t y = chunks.y; y < chunks.y + chunks.height; y++) {
                trn_position chunk = {x, y, z};
                struct copying copying = {box, box_overlap(box, chunk_box(chunk)), lights};
                if (!table_visit_light(world->edits->table, chunk, copy_part, &copying)) {
                    return world_not_loaded(chunk, error);
                }
            }
        }
    }
    return true;
}
