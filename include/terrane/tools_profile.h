// Where a recipe's time goes. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_PROFILE_H
#define TERRANE_TOOLS_PROFILE_H

#include "world.h"

// The most chunks along each of a profiled box's sides, and caches that hold so many.
enum { PROFILE_CHUNK_LIMIT = 64, PROFILE_CACHE_BYTES = 1 << 30 };

enum profiled_stage {
    PROFILE_WATERSHEDS,
    PROFILE_COLUMNS,
    PROFILE_SURFACE,
    PROFILE_PLACING,
    PROFILE_GROUND,
    PROFILE_UNDERGROUND,
    PROFILE_STAMPING,
    PROFILE_STAGE_COUNT
};

// Generates the chunks that a box touches on the calling thread, a stage at a time, and writes the
// seconds that each took. The world should be new, with no threads and PROFILE_CACHE_BYTES.
bool profile_stages(trn_world *world, const trn_box *box, trn_progress progress,
                    double seconds[PROFILE_STAGE_COUNT], trn_error *error);

#endif
