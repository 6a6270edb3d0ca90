// Reads blocks in the state in which they are drawn and collide.
#ifndef TERRANE_WORLD_PHYSICS_JOINING_H
#define TERRANE_WORLD_PHYSICS_JOINING_H

#include "recipe/block_shape.h"
#include "world/edits/cursor.h"

// `block` is the one at `position`. A fence gets its arms.
static inline trn_block cursor_join(struct cursor *cursor, trn_position position, trn_block block) {
    const struct block *blocks = cursor->world->generator.recipe->blocks;
    if (!blocks[block].info.joins) {
        return block;
    }
    trn_block neighbours[ARM_COUNT];
    for (int side = 0; side < ARM_COUNT; side++) {
        neighbours[side] =
            cursor_read(cursor, (trn_position){position.x + arm_sides[side].step_x, position.y,
                                               position.z + arm_sides[side].step_z});
    }
    return block_joined(blocks, block, neighbours);
}

#endif
