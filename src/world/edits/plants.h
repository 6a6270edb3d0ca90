// When an edit takes away what a plant stands on or hangs from, the plant goes too.
#ifndef TERRANE_WORLD_EDITS_PLANTS_H
#define TERRANE_WORLD_EDITS_PLANTS_H

#include "world/edits/cursor.h"

#include <terrane/materials.h>

// The way that a plant grows from what holds it, as a step in y.
enum growth { HANGS = -1, STANDS = 1 };

static inline bool is_plant(const trn_world *world, trn_block block) {
    return info_of(world, block)->block_class == TRN_CLASS_PLANT;
}

static inline bool is_plant_that(const trn_world *world, trn_block block, enum growth growth) {
    return is_plant(world, block) &&
           (trn_world_material(world, block)->shape == TRN_SHAPE_HANGING) == (growth == HANGS);
}

// Whether `after` cannot hold a plant that `before` held. Some plants float on water, and some have
// only air to begin with.
static inline bool loses_support(const trn_world *world, trn_block before, trn_block after) {
    trn_block_class was = info_of(world, before)->block_class;
    trn_block_class becomes = info_of(world, after)->block_class;
    return (becomes == TRN_CLASS_AIR || becomes == TRN_CLASS_LIQUID) && was != TRN_CLASS_AIR &&
           was != becomes;
}

#endif
