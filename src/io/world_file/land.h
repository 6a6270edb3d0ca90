// Looking for a place where two recipes generate different land. A world is endless, so beyond the
// edited chunks this can only take samples. docs/upgrading.md says which.
#ifndef TERRANE_IO_WORLD_FILE_LAND_H
#define TERRANE_IO_WORLD_FILE_LAND_H

#include "io/world_file/counterparts.h"

struct land_comparison {
    trn_world *old, *new_world; // with no edits
    const struct counterpart *counterparts;
    trn_block *old_blocks, *new_blocks; // each with room for a chunk

    // The first difference that was found.
    bool has_changed;
    trn_position place;
    char change[256]; // in words
};

// Generates one chunk of each world into its array, and notes any difference.
bool land_compare_chunk(struct land_comparison *land, trn_position chunk, trn_error *error);

// These do nothing once a difference has been found.
// Compares the land around a block, from deep below the ground to above the trees.
bool land_compare_site(struct land_comparison *land, trn_position site, trn_error *error);
// Compares the spawn's surroundings, and sites farther and farther from it.
bool land_compare_abroad(struct land_comparison *land, struct arena *arena, trn_error *error);

#endif
