// How a block's states follow from where and how the player places it. It goes by the names of the
// block's properties alone, which docs/shapes.md lists.
#ifndef TERRANE_PLAY_PLACING_H
#define TERRANE_PLAY_PLACING_H

#include "play/player.h"

// The state of `block` for a player who puts it at `position`, against a face with this normal.
trn_block placing_state(trn_world *world, trn_block block, const struct player *player,
                        const trn_hit *aim, trn_position position, trn_position normal);

// What two slabs make, if the held one would complete the aimed one. Otherwise air.
trn_block placing_doubled(const trn_world *world, trn_block held, const trn_hit *aim);

// For a block of two parts, such as a door: the step in y to the other part, and that part's
// state. Otherwise 0.
int placing_other_part(const trn_world *world, trn_block block, trn_block *other);

// For a block that is fixed to a floor or a wall, such as a torch: the step to it. Otherwise false.
bool placing_mount(const trn_world *world, trn_block block, trn_position *step);

// The block opened if it is shut, and shut if it is open. Air if it does neither.
trn_block placing_swung(const trn_world *world, trn_block block);

// Whether a block there would collide with the body.
bool placing_overlaps(const trn_world *world, trn_block block, trn_position position,
                      const trn_body *body);

#endif
