// Reads single blocks that lie near each other, with one look-up for each chunk that it enters.
#ifndef TERRANE_WORLD_EDITS_CURSOR_H
#define TERRANE_WORLD_EDITS_CURSOR_H

#include "world/edits/edits.h"

// Set `world` and `error`. After a failure it reads only air, so that a caller need check only
// once, at cursor_close.
struct cursor {
    trn_world *world;
    trn_error *error;
    bool has_failed;
    struct held_chunk chunk;
};

static inline trn_position chunk_holding(trn_position position) {
    return (trn_position){chunk_of(position.x), chunk_of(position.y), chunk_of(position.z)};
}

static inline int index_within_chunk(trn_position position) {
    return chunk_index(within_chunk(position.x), within_chunk(position.y),
                       within_chunk(position.z));
}

static inline trn_box box_of_block(trn_position position) {
    return (trn_box){position.x, position.y, position.z, 1, 1, 1};
}

// `around` has no width if it holds nothing yet.
static inline trn_box widen_box(trn_box around, trn_box box) {
    if (around.width == 0) {
        return box;
    }
    trn_position low = {min_int64(around.x, box.x), min_int64(around.y, box.y),
                        min_int64(around.z, box.z)};
    return (trn_box){low.x,
                     low.y,
                     low.z,
                     max_int64(around.x + around.width, box.x + box.width) - low.x,
                     max_int64(around.y + around.height, box.y + box.height) - low.y,
                     max_int64(around.z + around.depth, box.z + box.depth) - low.z};
}

static inline const trn_block_info *info_of(const trn_world *world, trn_block block) {
    return &world->generator.recipe->blocks[block].info;
}

// Whether two blocks differ at most in their state.
static inline bool is_same_kind(const trn_world *world, trn_block a, trn_block b) {
    return info_of(world, a)->default_state == info_of(world, b)->default_state;
}

enum { COLLIDING_CLASSES = 1 << TRN_CLASS_SOLID | 1 << TRN_CLASS_CLEAR };

static inline bool is_of_classes(const trn_world *world, trn_block block, uint32_t classes) {
    return classes >> info_of(world, block)->block_class & 1;
}

// Beyond the world's limits there is air.
static inline trn_block cursor_read(struct cursor *cursor, trn_position position) {
    if (cursor->has_failed || !position_is_in_world(position)) {
        return AIR;
    }
    trn_position chunk = chunk_holding(position), held = cursor->chunk.position;
    if (!cursor->chunk.packed || chunk.x != held.x || chunk.y != held.y || chunk.z != held.z) {
        packed_release(cursor->chunk.packed);
        cursor->chunk.position = chunk;
        cursor->chunk.packed = world_hold_chunk(cursor->world, chunk, cursor->error);
        cursor->has_failed = !cursor->chunk.packed;
    }
    return cursor->has_failed ? AIR
                              : packed_get(cursor->chunk.packed, index_within_chunk(position));
}

// False if a read failed.
static inline bool cursor_close(struct cursor *cursor) {
    packed_release(cursor->chunk.packed);
    cursor->chunk.packed = NULL;
    return !cursor->has_failed;
}

#endif
