// The states of blocks, such as a stair's facing. Each state is a block id of its own, so it is
// set, saved and sent like any block. trn_block_info lists a block's states and gives its boxes.
// These calls are safe on any thread.
#ifndef TERRANE_SHAPES_H
#define TERRANE_SHAPES_H

#include "world.h"

// Finds the state of `block` that differs from it by `changes`, such as "open=true" or
// "facing=east,half=top". Fails with TRN_NOT_FOUND for a property or a value that the block lacks,
// and with TRN_BAD_ARGUMENT for an id that the recipe does not have.
TRN_API bool trn_world_block_with(const trn_world *world, trn_block block, const char *changes,
                                  trn_block *changed, trn_error *error);

// The state that a block has after x is mirrored, if asked, and it is then turned clockwise as seen
// from above, so that north (-z) becomes east (+x). A block with no such state stays as it is, and
// so does an id that the recipe does not have.
TRN_API trn_block trn_world_block_turned(const trn_world *world, trn_block block,
                                         int32_t quarter_turns, bool is_mirrored);

// As trn_world_get, but gives the state in which the block is drawn and collides there: a fence or
// a pane has an arm toward each neighbour that it joins, whatever state was set.
TRN_API bool trn_world_get_joined(trn_world *world, trn_position position, trn_block *block,
                                  trn_error *error);

#endif
