// Raycasts and collision against a world's blocks, edits included. Solid and clear blocks collide
// with their boxes, unless the recipe says not; plants and liquids do not. These calls generate the
// chunks that they need and keep recent ones, so a game that stays on loaded ground seldom waits
// for them. They are safe on any thread, and those that take a world fail as trn_world_get does.
#ifndef TERRANE_PHYSICS_H
#define TERRANE_PHYSICS_H

#include "world.h"

typedef struct trn_ray {
    size_t size;
    trn_vector origin;
    trn_vector direction; // of any length but zero
    double reach;         // blocks, up to 16,384
    // The classes of block that stop it, as 1 << TRN_CLASS_SOLID | ...; 0 for those that collide.
    uint32_t classes;
} trn_ray;

typedef struct trn_hit {
    size_t size;
    bool is_found; // if not, the rest is zero
    trn_block block;
    trn_position position;
    // The outward normal of the face that the ray entered by, so that position + normal is the
    // block in front of it. Zero if the ray began inside.
    trn_position normal;
    double distance; // blocks
} trn_hit;

// Finds the first block along a ray, passing through the gaps in a shape. It visits every block
// that the ray crosses, and is as exact far from the origin as near it. Set `hit->size` first. A
// miss is no failure.
TRN_API bool trn_world_raycast(trn_world *world, const trn_ray *ray, trn_hit *hit,
                               trn_error *error);

// An upright box. It moves on a grid of 1/4096 block, which a double holds exactly anywhere in the
// world, so the same moves give the same path at any distance from the origin.
typedef struct trn_body {
    size_t size;
    trn_vector feet;      // the middle of its base
    double width, height; // blocks, from 0.01 to 64
    double eye_height;    // above the feet

    // The rest is set by trn_world_move.
    trn_vector carry; // motion too small for the grid, which the next move adds; begin with zero
    bool is_blocked_x, is_blocked_y, is_blocked_z; // the move was cut short along that axis
    bool is_on_ground;                             // it rests on a block
    bool is_stuck; // it overlaps a block, as after an edit; it can move out
    bool has_feet_in_liquid, has_eyes_in_liquid; // the water around an underwater plant counts

    // Yours to set: a body on the ground walks up a ledge this high, from 0 to 64 blocks. 0.6 takes
    // it up slabs and stairs.
    double step_height;
} trn_body;

// Moves a body by up to `motion`, sliding along what it meets. No speed takes it through a block or
// past the world's limits. A motion of zero only updates the flags. On failure it does not move.
// Fails with TRN_BEYOND_LIMIT for more than 16,384 blocks along an axis.
TRN_API bool trn_world_move(trn_world *world, trn_body *body, trn_vector motion, trn_error *error);

// Whether a body overlaps a block's space, as it must not where a block is to be placed. False for
// a body that trn_world_move would refuse.
TRN_API bool trn_body_overlaps(const trn_body *body, trn_position position);

// In a recipe with `trample_plants`, removes the plants at the feet of a body that is
// `is_on_ground`. Otherwise does nothing.
TRN_API bool trn_world_trample(trn_world *world, const trn_body *body, trn_error *error);

// For a host's own physics: boxes that do not overlap and together cover just the colliding blocks
// of a region, each as a whole cube. Writes up to `capacity` of them, and sets `count` to how many
// there are. `boxes` may be NULL if the capacity is 0. Fails with TRN_BEYOND_LIMIT for a region of
// more than 4,096 chunks.
TRN_API bool trn_world_collision_boxes(trn_world *world, const trn_box *region, trn_box *boxes,
                                       size_t capacity, size_t *count, trn_error *error);

// A box by its corners, in blocks.
typedef struct trn_bounds {
    trn_vector low, high;
} trn_bounds;

// As trn_world_collision_boxes, but a block that is no cube gives the boxes of its shape.
TRN_API bool trn_world_collision_bounds(trn_world *world, const trn_box *region, trn_bounds *bounds,
                                        size_t capacity, size_t *count, trn_error *error);

#endif
