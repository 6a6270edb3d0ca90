// Finding which chunks have changed, and carrying their edits from one world to another.
#include "base/error.h"
#include "world/edits/edit.h"
#include "world/sync/codec.h"

#include <inttypes.h>
#include <terrane/sync.h>

enum { WIRE_VERSION = 1, CHECK_BYTES = 4 };

size_t trn_world_poll_changes(trn_world *world, uint64_t *since, trn_position *chunks,
                              size_t capacity) {
    return table_poll_changes(world->edits->table, since, chunks, capacity);
}

bool trn_world_edited_chunks(trn_world *world, const trn_box *box, trn_position *chunks,
                             size_t capacity, size_t *count, trn_error *error) {
    *count = 0;
    trn_box touched;
    if (!world_chunks_touched(box, &touched, error)) {
        return false;
    }
    if (!box_is_empty(touched)) {
        *count = table_list_changed(world->edits->table, touched, chunks, capacity);
    }
    return true;
}

static bool check_chunk(trn_position chunk, trn_error *error) {
    return chunk_is_in_world(chunk) ||
           error_set(error, TRN_BEYOND_LIMIT,
                     "the chunk %" PRId64 ",%" PRId64 ",%" PRId64 " lies beyond the world's limits",
                     chunk.x, chunk.y, chunk.z);
}

// Expands a chunk and lets go of it. False if it is NULL, which is how holding it failed.
static bool expand_held(struct packed_chunk *packed, trn_block *blocks) {
    if (!packed) {
        return false;
    }
    struct chunk chunk = {.blocks = blocks};
    packed_expand(packed, &chunk);
    chunk_blocks(&chunk);
    packed_release(packed);
    return true;
}

bool trn_world_encode_edits(trn_world *world, trn_position chunk, bool with_attached, void *bytes,
                            size_t capacity, size_t *byte_count, trn_error *error) {
    *byte_count = 0;
    if (!check_chunk(chunk, error)) {
        return false;
    }
    trn_block *generated = MEMORY_NEW(world->allocator, trn_block, 2 * CHUNK_VOLUME);
    if (!generated) {
        return error_out_of_memory(error);
    }
    trn_block *edited = generated + CHUNK_VOLUME;
    bool is_read = expand_held(world_hold_chunk(world, chunk, error), edited) &&
                   expand_held(world_hold_generated(world, chunk, error), generated);
    if (is_read) {
        struct wire_writer writer = {bytes, capacity, 0};
        uint32_t check = wire_land_check(chunk, generated);
        wire_write_number(&writer, WIRE_VERSION << 1);
        (void)with_attached;
        for (int i = 0; i < CHECK_BYTES; i++) {
            wire_write_bytes(&writer, &(uint8_t){(uint8_t)(check >> 8 * i)}, 1);
        }
        wire_write_runs(&writer, generated, edited);
        *byte_count = writer.count;
    }
    memory_release(world->allocator, generated);
    return is_read;
}

static bool refuse(trn_position chunk, trn_status status, const char *cause, trn_error *error) {
    return error_set(error, status,
                     "the edits for the chunk %" PRId64 ",%" PRId64 ",%" PRId64
                     " cannot be applied: %s",
                     chunk.x, chunk.y, chunk.z, cause);
}

// `blocks` begins as the generated chunk.
static bool decode(const trn_world *world, trn_position chunk, struct wire_reader *reader,
                   trn_block *blocks, trn_error *error) {
    if (wire_read_number(reader) >> 1 != WIRE_VERSION) {
        wire_refuse(reader, "they are not in this version's format");
    }
    const uint8_t *check_bytes = wire_read_bytes(reader, CHECK_BYTES);
    uint32_t check = 0;
    for (int i = 0; check_bytes && i < CHECK_BYTES; i++) {
        check |= (uint32_t)check_bytes[i] << 8 * i;
    }
    if (check_bytes && check != wire_land_check(chunk, blocks)) {
        return refuse(chunk, TRN_MISMATCH, "they were made for another chunk, or for other land",
                      error);
    }
    wire_read_runs(reader, world->generator.recipe->block_count, blocks);
    if (reader->offset < reader->count) {
        wire_refuse(reader, "more bytes follow their end");
    }
    return !reader->fault || refuse(chunk, TRN_DAMAGED, reader->fault, error);
}

bool trn_world_apply_edits(trn_world *world, trn_position chunk, const void *bytes,
                           size_t byte_count, trn_error *error) {
    if (!check_chunk(chunk, error)) {
        return false;
    }
    trn_block *blocks = MEMORY_NEW(world->allocator, trn_block, CHUNK_VOLUME);
    if (!blocks) {
        return error_out_of_memory(error);
    }
    // The sender's plants have fallen already, and each chunk that they left has its own edits.
    struct edit edit = {.box = chunk_box(chunk), .box_blocks = blocks, .keeps_plants = true};
    struct wire_reader reader = {bytes, byte_count, 0, NULL};
    bool is_applied = expand_held(world_hold_generated(world, chunk, error), blocks) &&
                      decode(world, chunk, &reader, blocks, error) &&
                      world_edit(world, &edit, error);
    memory_release(world->allocator, blocks);
    return is_applied;
}
