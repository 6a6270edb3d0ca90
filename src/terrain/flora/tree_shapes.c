#include "terrain/flora/tree_shapes.h"

#include "base/platform.h"
#include "terrain/flora/growth.h"

#include <stdatomic.h>

// Every height up to 15, then steps of an eighth.
static const uint8_t height_steps[] = {
    2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,  17,  19,
    21, 24, 27, 30, 34, 38, 43, 48, 54, 61, 69, 78, 88, 100, 113, TREE_HEIGHT_LIMIT};

struct variants {
    // The last row is for the kind's least height, where that lies between two steps.
    const struct shape *_Atomic shapes[COUNT_OF(height_steps) + 1][TREE_VARIANTS];
};

struct tree_shapes {
    const struct recipe *recipe;
    struct variants *kinds;
    struct mutex mutex; // for growing; reading a grown shape takes no lock
    struct arena shapes;
};

struct tree_shapes *tree_shapes_create(const struct recipe *recipe, struct arena *arena) {
    struct tree_shapes *tree_shapes = ARENA_NEW(arena, struct tree_shapes, 1);
    struct variants *kinds = ARENA_NEW(arena, struct variants, recipe->flora->tree_count + 1);
    if (!tree_shapes || !kinds) {
        return NULL;
    }
    tree_shapes->recipe = recipe;
    tree_shapes->kinds = kinds;
    tree_shapes->shapes = arena_make(arena->allocator, 1 << 16);
    mutex_init(&tree_shapes->mutex);
    return tree_shapes;
}

void tree_shapes_destroy(struct tree_shapes *tree_shapes) {
    if (tree_shapes) {
        mutex_destroy(&tree_shapes->mutex);
        arena_destroy(&tree_shapes->shapes);
    }
}

// The highest step that is not above the rounded height.
static int step_of(float height) {
    int rounded = round_to_int(height);
    int step = 0;
    while (step + 1 < (int)COUNT_OF(height_steps) && height_steps[step + 1] <= rounded) {
        step++;
    }
    return step;
}

// Shapes are kept for good, so all of them count toward the memory of the piece that adds one.
// Called with the lock held.
static bool pay_for_tree(const struct tree_shapes *tree_shapes, int kind,
                         const struct tree_grid *grid, const struct arena *scratch) {
    enum { WORK_OF_CELL = 4 };
    int64_t side = 2 * grid->reach + 1;
    int64_t cells = side * side * grid->height + grid->drawn_cells;
    struct blame blame =
        recipe_blame(tree_shapes->recipe, (struct recipe_part){"trees", kind, "growing this tree"});
    return meter_spend(scratch->meter, WORK_OF_CELL * cells, blame) &&
           meter_allows_bytes(scratch->meter, tree_shapes->shapes.reserved_bytes, blame);
}

// The height of its step, but not below the kind's least unless the height itself is.
static int height_within_range(const struct tree_kind *kind, float height) {
    int least = round_to_int(kind->height.low), step_height = height_steps[step_of(height)];
    return round_to_int(height) >= least ? max_int(step_height, least) : step_height;
}

const struct shape *tree_shapes_get(struct tree_shapes *tree_shapes, int kind, float height,
                                    bool is_approximate, int variant, struct arena *scratch) {
    const struct tree_kind *tree = &tree_shapes->recipe->flora->trees[kind];
    int step = step_of(height);
    int blocks = is_approximate ? height_steps[step] : height_within_range(tree, height);
    size_t row = blocks == height_steps[step] ? (size_t)step : COUNT_OF(height_steps);
    const struct shape *_Atomic *slot = &tree_shapes->kinds[kind].shapes[row][variant];
    const struct shape *shape = atomic_load(slot);
    if (shape) {
        return shape;
    }
    struct arena_mark mark = arena_mark(scratch);
    struct tree_grid grid;
    if (growth_draw(&tree->form, blocks, hash_cell2(tree->salt, step, variant), &grid, scratch)) {
        mutex_lock(&tree_shapes->mutex);
        shape = atomic_load(slot);
        if (!shape && pay_for_tree(tree_shapes, kind, &grid, scratch)) {
            shape = tree_grid_to_shape(&grid, tree->form.wood, tree->form.leaves,
                                       &tree_shapes->shapes, scratch);
            atomic_store(slot, shape);
        }
        mutex_unlock(&tree_shapes->mutex);
    }
    arena_rewind(scratch, mark);
    return shape;
}

int tree_shapes_reach(const struct tree_kind *kind, float height) {
    return kind->model ? shape_reach(kind->model->shape)
                       : growth_reach(&kind->form, height_within_range(kind, height));
}
