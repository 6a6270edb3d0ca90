// Aiming, removing, placing and picking blocks, with the block bar and undo. Knows nothing of
// windows.
#ifndef TERRANE_PLAY_BUILDER_H
#define TERRANE_PLAY_BUILDER_H

#include "play/player.h"

enum {
    BAR_SLOTS = 9,
    UNDO_LIMIT = 1024,
    STALK_LIMIT = 64,
    CHOICE_LIMIT = 4096,
    COMPANION_LIMIT = 6
};
#define ARM_REACH 7.0

// The plants in a row from a block, nearest first.
struct stalk {
    int length;
    trn_block blocks[STALK_LIMIT];
};

// A neighbour that changes with a block, such as the other part of a door.
struct companion {
    trn_position position;
    trn_block before, after;
};

// What one action replaced: a block, and the plants that may have gone with it.
struct deed {
    trn_position position;
    trn_block before, after;
    struct stalk above, below;
    struct companion companions[COMPANION_LIMIT];
    int companion_count;
};

struct builder {
    trn_world *world;
    trn_hit aim;
    trn_block bar[BAR_SLOTS]; // air in a slot for which the recipe has no block
    int slot;
    trn_block choices[CHOICE_LIMIT]; // each block but air, in its default state
    int choice_count;
    struct deed deeds[UNDO_LIMIT]; // a ring, whose newest is before `next_deed`
    int next_deed, deed_count;
};

// Fills the bar from the recipe, solid blocks first.
void builder_start(struct builder *builder, trn_world *world);

// Finds the block that the player looks at, which the actions below work on.
bool builder_aim(struct builder *builder, const struct player *player, trn_error *error);
// The box around the aimed block's shape.
trn_bounds builder_aimed_bounds(const struct builder *builder);

// An action that is not allowed fails with TRN_BAD_ARGUMENT and a message for the player. One with
// nothing to aim at does nothing.
bool builder_remove(struct builder *builder, trn_error *error);
bool builder_place(struct builder *builder, const struct player *player, trn_error *error);
bool builder_undo(struct builder *builder, const struct player *player, trn_error *error);

// Whether the aimed block can be opened and shut, which the second call then does.
bool builder_aims_at_door(const struct builder *builder);
bool builder_swing(struct builder *builder, const struct player *player, trn_error *error);

// Selects the aimed block, putting it in the current slot if the bar lacks it.
void builder_pick(struct builder *builder);
// Moves along the bar, and around its ends.
void builder_scroll(struct builder *builder, int slots);
// Changes the current slot's block for the one so many places on in the recipe, around its ends.
void builder_cycle(struct builder *builder, int places);
// The index among the choices of the current slot's block, or -1 for air.
int builder_choice(const struct builder *builder);

#endif
