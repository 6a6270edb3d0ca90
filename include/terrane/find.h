// Finding the nearest biome or structure; rivers.h finds rivers. These calls are safe on any
// thread, and generate what they need before they return.
#ifndef TERRANE_FIND_H
#define TERRANE_FIND_H

#include "world.h"

// In blocks: the greatest radius of a search, and the longest side of a box of rivers.
#define TRN_SEARCH_LIMIT (INT64_C(1) << 20)

typedef struct trn_search {
    size_t size;
    int64_t x, z;   // where to start
    int64_t radius; // how far to look, in blocks, up to 2^20; 0 for 30,000
    // For biomes: pass over places where it does not fill most of the square that reaches this many
    // blocks each way. At most 4,096.
    int32_t margin;
    float least_discharge; // for rivers: pass over those of fewer cubic metres a second
    trn_progress progress;
} trn_search;

// Finds a column of the biome, with y one above its ground. The search samples the land at about
// a fiftieth of the distance covered, so it may pass over a patch that is smaller than that.
// Fails with TRN_NOT_FOUND, or with TRN_BAD_ARGUMENT and the nearest name.
TRN_API bool trn_world_nearest_biome(trn_world *world, const char *name, const trn_search *search,
                                     trn_position *found, trn_error *error);

// The names of the recipe's structures in turn from 0, then NULL.
TRN_API const char *trn_world_structure_name(const trn_world *world, size_t index);

// Finds the nearest structure of that name, and gives the box that its model fills. It may pass
// over one that stands on a patch of its biome a few blocks wide. Fails as trn_world_nearest_biome
// does.
TRN_API bool trn_world_nearest_structure(trn_world *world, const char *name,
                                         const trn_search *search, trn_box *found,
                                         trn_error *error);

// Estimates the share of a box's footprint that stands above the sea, from 0 to 1, as a recipe's
// `require` does: from a few hundred samples of the land before erosion. It is quick enough to
// judge many seeds by.
TRN_API bool trn_world_land_share(trn_world *world, const trn_box *box, float *share,
                                  trn_error *error);

#endif
