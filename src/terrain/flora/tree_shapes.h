// A cache of the shapes of a recipe's trees. Each kind has a few variants at each of a few heights,
// and one is grown when it is first needed, so that creating a world grows nothing.
#ifndef TERRANE_TERRAIN_FLORA_TREE_SHAPES_H
#define TERRANE_TERRAIN_FLORA_TREE_SHAPES_H

#include "recipe/flora.h"
#include "recipe/places.h"

enum { TREE_LEAST_HEIGHT = 2, TREE_VARIANTS = 6 };

struct tree_shapes;

// `arena` outlives the cache, and is used only during this call. NULL when out of memory.
struct tree_shapes *tree_shapes_create(const struct recipe *recipe, struct arena *arena);
// Accepts NULL.
void tree_shapes_destroy(struct tree_shapes *tree_shapes);

// A variant of a kind at about that height, which lives as long as the cache. Any thread. NULL
// when out of memory. Unless it `is_approximate`, rounding never takes it below the kind's least.
const struct shape *tree_shapes_get(struct tree_shapes *tree_shapes, int kind, float height,
                                    bool is_approximate, int variant, struct arena *scratch);

// How far from its foot, along x or z, a tree of the kind may reach at up to that height.
int tree_shapes_reach(const struct tree_kind *kind, float height);

#endif
