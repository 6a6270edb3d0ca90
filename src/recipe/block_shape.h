// The shape of one state of a block, in the forms that meshing and physics use.
#ifndef TERRANE_RECIPE_BLOCK_SHAPE_H
#define TERRANE_RECIPE_BLOCK_SHAPE_H

#include "recipe/entry.h"

#include <terrane/mesh.h>

enum { SHAPE_STEPS = TRN_SHAPE_STEPS, SHAPE_PANEL_LIMIT = 2048, ARM_COUNT = 4 };

// The sides on which a block may have an arm, clockwise from north.
struct arm_side {
    const char *name;
    trn_face face;
    int step_x, step_z;
};
extern const struct arm_side arm_sides[ARM_COUNT];

struct block_shape {
    const trn_panel *panels; // its surface, at the chunk's corner and with no occlusion
    int panel_count;
    // What it covers of each side of its space: a row for each step along the face's v, with a bit
    // for each along u.
    uint16_t covers[TRN_FACE_COUNT][SHAPE_STEPS];
    trn_block with_arm[ARM_COUNT]; // this state with one more arm; air if the block has no arms
};

// A box of one colour. A `paint` whose alpha is 0 leaves the block's textures.
struct painted_box {
    trn_shape_box box;
    trn_color paint;
};

// The cells that a state fills, while its boxes are gathered. Zeroed, it is empty.
struct shape_cells {
    uint16_t rows[SHAPE_STEPS][SHAPE_STEPS];                // [y][z], and bit x
    uint32_t paints[SHAPE_STEPS][SHAPE_STEPS][SHAPE_STEPS]; // [y][z][x]
    bool has_paint;
};

void shape_cells_clear(struct shape_cells *cells);
void shape_cells_fill(struct shape_cells *cells, struct painted_box painted);

// Boxes are written for a block that faces north, in the bottom half, with its hinge on the left
// and its axis along y. This says how another state differs.
struct shape_pose {
    bool mirrors_x, mirrors_y;
    int axis;          // where y goes, from 0 for x
    int quarter_turns; // clockwise from above, after the rest
};

struct shape_pose shape_pose_of(const trn_block_info *state);
trn_shape_box shape_box_posed(trn_shape_box box, struct shape_pose pose);

// Gives a state the boxes, the closed faces and the surface of these cells. Its panels show the
// textures of the block `look`.
void block_shape_build(struct entry cause, trn_block state, trn_block look,
                       const struct shape_cells *cells);

// Whether an arm reaches out to a neighbour, given the neighbour's face that it would touch.
bool block_takes_arm(const struct block *neighbour, trn_face face);

// The state in which a block is drawn and collides between these neighbours, which are in the order
// of `arm_sides`. Arms are worked out like this and not stored, so no edit can leave them stale.
trn_block block_joined(const struct block *blocks, trn_block block,
                       const trn_block neighbours[ARM_COUNT]);

#endif
