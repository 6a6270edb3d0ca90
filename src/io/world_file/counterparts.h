// Which block of a new recipe stands for each block of an old one.
#ifndef TERRANE_IO_WORLD_FILE_COUNTERPARTS_H
#define TERRANE_IO_WORLD_FILE_COUNTERPARTS_H

#include "base/memory.h"

#include <terrane/world_file.h>

enum { NO_COUNTERPART = UINT16_MAX };

// Ids in the new recipe, or NO_COUNTERPART.
struct counterpart {
    trn_block namesake;    // the same block, in the same state
    trn_block chosen;      // what the host has mapped it to, or else the namesake
    trn_block saved_alike; // the block that a file gives the very same name
};

// Gives one for each old block, in the arena. NULL on failure.
const struct counterpart *counterparts_find(const trn_world *old, const trn_world *new_world,
                                            const trn_upgrade *upgrade, struct arena *arena,
                                            trn_error *error);

// Whether a generated block has stayed what it was, but for a new name.
static inline bool is_same_land(const struct counterpart *counterparts, trn_block old,
                                trn_block now) {
    return now == counterparts[old].namesake || now == counterparts[old].chosen;
}

#endif
