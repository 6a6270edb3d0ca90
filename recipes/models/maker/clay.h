// The box of voxels in which a built-in model is made. Y is up, and x and z are 0 in the middle.
#ifndef TERRANE_MODEL_MAKER_CLAY_H
#define TERRANE_MODEL_MAKER_CLAY_H

#include "base/hash.h"
#include "base/scalar.h"

#include <stdbool.h>
#include <stdlib.h>

enum { CLAY_REACH = 48, CLAY_SIDE = 2 * CLAY_REACH, CLAY_HEIGHT = 80 };

// All of the models share these colours, so one `colors` mapping in a recipe serves them all.
enum paint {
    EMPTY,
    ROCK,
    RUBBLE,
    MOSS,
    MASONRY,
    LOG,
    PLANK,
    ROOF,
    GLASS,
    LEAF,
    LAMP,
    // These stand for blocks with shapes. Stairs rise, and a torch leans, toward the side in the
    // name.
    DOOR_LOWER,
    DOOR_UPPER,
    PANE,
    ROOF_EAST,
    ROOF_WEST,
    ROOF_RIDGE,
    LOG_X,
    LOG_Z,
    FENCE,
    TORCH_NORTH,
    PAINT_COUNT
};

struct clay {
    uint8_t cells[CLAY_HEIGHT][CLAY_SIDE][CLAY_SIDE];
    struct random random;
};

struct cell {
    int x, y, z;
};

struct point {
    float x, y, z;
};

enum paint clay_get(const struct clay *clay, int x, int y, int z);
void clay_put(struct clay *clay, int x, int y, int z, enum paint paint);
// Both corners are included, and may come in any order.
void clay_box(struct clay *clay, struct cell from, struct cell to, enum paint paint);
// An ellipsoid whose surface strays by the share `rough`. Leaves fill only empty cells.
void clay_blob(struct clay *clay, struct point centre, struct point radii, float rough,
               enum paint paint);
// A quadratic Bezier curve through `path[3]`, from one radius to another.
void clay_limb(struct clay *clay, const struct point *path, float from_radius, float to_radius,
               enum paint paint);
// Turns patches of one paint into another, about that share of it.
void clay_weather(struct clay *clay, enum paint from, enum paint to, float share);
// Removes what is not joined to the lowest layer by faces.
void clay_drop_loose(struct clay *clay);

// Smooth noise from -1 to 1, with bumps about `size` cells apart.
float clay_noise(float x, float y, float z, float size);
float clay_between(struct clay *clay, float low, float high);

// The designs.
void make_cabin(struct clay *clay);
void make_cottage(struct clay *clay);
void make_ruin(struct clay *clay);
void make_tower(struct clay *clay);
void make_temple(struct clay *clay);
void make_wreck(struct clay *clay);
void make_stone_circle(struct clay *clay);
void make_boulder(struct clay *clay);
void make_rocks(struct clay *clay);
void make_fallen_log(struct clay *clay);
void make_great_tree(struct clay *clay);
void make_giant_mushroom(struct clay *clay);
void make_mushroom(struct clay *clay);
void make_crystals(struct clay *clay);
void make_shrine(struct clay *clay);

#endif
