// Edits as a distant tile shows them. What was built is a few boxes that are drawn over the land,
// and what was dug or felled lowers the tile's samples. The world works these out for each stack of
// chunks, as finely as the tile's level can show them.
#ifndef TERRANE_MESH_DISTANT_EDITS_H
#define TERRANE_MESH_DISTANT_EDITS_H

#include "base/memory.h"

// Placed blocks. x and z count from the stack's corner, and `high` is not included.
struct built_box {
    int32_t low[3], high[3];
    int32_t ground; // the true ground under it, which a coarse tile only estimates
    trn_block block;
};

// Sums over the columns of a small square whose ground was dug, or whose trees were felled.
struct dug_patch {
    int x, z; // its corner, from the stack's
    int dug_count, flooded_count, cleared_count;
    int depth_sum, floor_sum; // of the dug columns
    int water_sum;            // of the flooded ones' levels
};

struct stack_edits {
    trn_position corner; // in blocks
    const struct built_box *boxes;
    const struct dug_patch *patches;
    const trn_position *felled; // the anchors of trees and structures that are mostly gone
    size_t box_count, patch_count, felled_count;
};

struct tile_edits {
    struct stack_edits *stacks;
    size_t count;
};

struct tile_samples;

// Where a tile gets its edits from, once it has sampled the generated land.
struct edit_finder {
    // Leaves what it finds in the scratch.
    bool (*find)(void *context, const struct tile_samples *samples, struct tile_edits *edits,
                 struct arena *scratch);
    void *context;
};

// Edits this many cells beyond a tile still move the samples at its edge.
enum { EDIT_MARGIN_CELLS = 2 };

// Lowers the samples over pits, and takes felled forests off them. False when out of memory.
bool edits_dig(struct tile_samples *samples, struct arena *scratch);

struct placements;
// Leaves a list with only what still stands. False when out of memory.
bool edits_fell(const struct tile_edits *edits, struct placements *standing, struct arena *scratch);

struct tile_builder;
void edits_draw_boxes(struct tile_builder *builder);

#endif
