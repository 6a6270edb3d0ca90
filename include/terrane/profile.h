// Where a recipe's time goes: by stage of generation, and by field.
#ifndef TERRANE_PROFILE_H
#define TERRANE_PROFILE_H

#include "world.h"

// A stage of generation. The library's own.
typedef struct trn_stage_info {
    const char *name;
    const char *summary;
} trn_stage_info;

// The stages in the order that data flows, from 0, then NULL. A later release may add more. They
// are never freed. Any thread.
TRN_API const trn_stage_info *trn_stage_at(size_t index);

// Generates the chunks that a box touches, a stage at a time, and writes the seconds that each of
// the first `count` stages took. It runs on the calling thread with empty caches of its own, which
// may take 1 GiB, and leaves out edits. Fails with TRN_BEYOND_LIMIT for more than 64 chunks a side.
TRN_API bool trn_world_profile(trn_world *world, const trn_box *box, trn_progress progress,
                               double *seconds, size_t count, trn_error *error);

// Of a field together with those that it uses. The engine's inputs count as free.
typedef struct trn_field_profile {
    int32_t noises;     // sampled for each value, where every octave is one
    double nanoseconds; // a value
} trn_field_profile;

// Times a field on the calling thread. `field` is a place in the world's field_names.
TRN_API bool trn_world_profile_field(trn_world *world, size_t field, trn_field_profile *profile,
                                     trn_error *error);

#endif
