// A small cylinder of cells in which one tree is drawn. Its foot is the cell (0, 0, 0).
#ifndef TERRANE_TERRAIN_FLORA_CANVAS_H
#define TERRANE_TERRAIN_FLORA_CANVAS_H

#include "base/hash.h"
#include "recipe/model_shape.h"

// A cell keeps the greatest of these that is drawn in it.
enum matter { MATTER_NONE, MATTER_LEAVES, MATTER_WOOD };

// Cells have their centres at whole numbers.
struct point {
    float x, y, z;
};

struct canvas {
    int reach, height; // no column is as far as reach + 0.5 from the foot
    uint8_t *cells;
    uint64_t salt;
    int64_t drawn_cells; // in the boxes around all that has been drawn, for the meter
};

// A quadratic Bezier curve whose radius changes along it.
struct limb {
    struct point from, bend, to;
    float from_radius, to_radius;
};

// An ellipsoid with a flattened underside.
struct clump {
    struct point centre;
    float radius, half_height;
    float ragged; // how far its surface strays, as a share of its size
};

// The cells are left in the scratch. False when out of memory.
bool canvas_create(struct canvas *canvas, int reach, int height, uint64_t salt,
                   struct arena *scratch);

// Whatever falls outside the canvas is left out, and reads as nothing.
void canvas_put(struct canvas *canvas, int x, int y, int z, enum matter matter);
enum matter canvas_get(const struct canvas *canvas, int x, int y, int z);

// The y of a column's highest filled cell, or -1.
int canvas_highest(const struct canvas *canvas, int x, int z);

// Each cell of a limb shares a face with the one before.
void canvas_draw_limb(struct canvas *canvas, struct limb limb, enum matter matter);
void canvas_draw_clump(struct canvas *canvas, struct clump clump);

// Erases all that is not joined to the foot by faces. False when out of memory.
bool canvas_prune(struct canvas *canvas, struct arena *scratch);

// The shape lives in `arena`. Leaves of air are left out. NULL when out of memory.
const struct shape *canvas_to_shape(const struct canvas *canvas, trn_block wood, trn_block leaves,
                                    struct arena *arena, struct arena *scratch);

#endif
