// The public calls that find a block by its name, or another of its states.
#include "recipe/states.h"

#include "recipe/model_shape.h"
#include "world/physics/joining.h"

#include <terrane/blocks.h>
#include <terrane/shapes.h>

bool trn_world_block_named(const trn_world *world, const char *name, trn_block *block,
                           trn_error *error) {
    const struct recipe *recipe = world->generator.recipe;
    return state_named(recipe, &recipe->block_names, name, block, error);
}

bool trn_world_block_with(const trn_world *world, trn_block block, const char *changes,
                          trn_block *changed, trn_error *error) {
    const struct recipe *recipe = world->generator.recipe;
    if (block >= recipe->block_count) {
        return error_set(error, TRN_BAD_ARGUMENT, "the recipe has no block %d; its last is %d",
                         block, recipe->block_count - 1);
    }
    return state_change(recipe, block, changes, changed, error);
}

trn_block trn_world_block_turned(const trn_world *world, trn_block block, int32_t quarter_turns,
                                 bool is_mirrored) {
    static const int turns[4] = {0, TURN_SWAP | TURN_FLIP_X, TURN_FLIP_X | TURN_FLIP_Z,
                                 TURN_SWAP | TURN_FLIP_Z};
    const struct recipe *recipe = world->generator.recipe;
    if (block >= recipe->block_count) {
        return block;
    }
    block = is_mirrored ? state_turned(recipe, block, TURN_FLIP_X) : block;
    return state_turned(recipe, block, turns[(uint32_t)quarter_turns % 4]);
}

bool trn_world_get_joined(trn_world *world, trn_position position, trn_block *block,
                          trn_error *error) {
    if (!trn_world_get(world, position, block, error)) {
        return false;
    }
    struct cursor cursor = {.world = world, .error = error};
    *block = cursor_join(&cursor, position, *block);
    return cursor_close(&cursor);
}
