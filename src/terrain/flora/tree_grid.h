// A small cylinder of cells in which one tree is drawn. Its foot is the cell (0, 0, 0).
#ifndef TERRANE_TERRAIN_FLORA_TREE_GRID_H
#define TERRANE_TERRAIN_FLORA_TREE_GRID_H

#include "base/hash.h"
#include "recipe/model_shape.h"

// A cell keeps the greatest of these that is drawn in it.
enum tree_voxel { TREE_EMPTY, TREE_LEAVES, TREE_WOOD };

// Cells have their centres at whole numbers.
struct tree_point {
    float x, y, z;
};

struct tree_grid {
    int reach, height; // no column is as far as reach + 0.5 from the foot
    uint8_t *cells;
    uint64_t salt;
    int64_t drawn_cells; // in the boxes around all that has been drawn, for the meter
};

// A quadratic Bezier curve whose radius changes along it.
struct limb {
    struct tree_point from, bend, to;
    float from_radius, to_radius;
};

// An ellipsoid with a flattened underside.
struct clump {
    struct tree_point centre;
    float radius, half_height;
    float ragged; // how far its surface strays, as a share of its size
};

// The cells are left in the scratch. False when out of memory.
bool tree_grid_create(struct tree_grid *grid, int reach, int height, uint64_t salt,
                      struct arena *scratch);

// Whatever falls outside the grid is left out, and reads as nothing.
void tree_grid_put(struct tree_grid *grid, int x, int y, int z, enum tree_voxel voxel);
enum tree_voxel tree_grid_get(const struct tree_grid *grid, int x, int y, int z);

// The y of a column's highest filled cell, or -1.
int tree_grid_highest(const struct tree_grid *grid, int x, int z);

// Each cell of a limb shares a face with the one before.
void tree_grid_draw_limb(struct tree_grid *grid, struct limb limb, enum tree_voxel voxel);
void tree_grid_draw_clump(struct tree_grid *grid, struct clump clump);

// Erases all that is not joined to the foot by faces. False when out of memory.
bool tree_grid_prune(struct tree_grid *grid, struct arena *scratch);

// The shape lives in `arena`. Leaves of air are left out. NULL when out of memory.
const struct shape *tree_grid_to_shape(const struct tree_grid *grid, trn_block wood,
                                       trn_block leaves, struct arena *arena,
                                       struct arena *scratch);

#endif
