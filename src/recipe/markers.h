// A model's markers: named places in it, for a host's loot and monsters.
#ifndef TERRANE_RECIPE_MARKERS_H
#define TERRANE_RECIPE_MARKERS_H

#include "recipe/model.h"
#include "recipe/vox.h"

// Gives the model the markers of a list.
void markers_read(struct entry list, const struct vox_scene *scene, struct voxel anchor,
                  struct model *model);

#endif
