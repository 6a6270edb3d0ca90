#include "terrain/flora/nursery.h"

#include "base/platform.h"
#include "terrain/flora/growth.h"

#include <stdatomic.h>

// Every height up to 15, then steps of an eighth.
static const uint8_t ladder[] = {
    2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,  17,  19,
    21, 24, 27, 30, 34, 38, 43, 48, 54, 61, 69, 78, 88, 100, 113, TREE_HEIGHT_LIMIT};

struct variants {
    // The last row is for the kind's least height, where that lies between two rungs.
    const struct shape *_Atomic shapes[COUNT_OF(ladder) + 1][TREE_VARIANTS];
};

struct nursery {
    const struct recipe *recipe;
    struct variants *kinds;
    struct mutex mutex; // for growing; reading a grown shape takes no lock
    struct arena shapes;
};

struct nursery *nursery_create(const struct recipe *recipe, struct arena *arena) {
    struct nursery *nursery = ARENA_NEW(arena, struct nursery, 1);
    struct variants *kinds = ARENA_NEW(arena, struct variants, recipe->flora->tree_count + 1);
    if (!nursery || !kinds) {
        return NULL;
    }
    nursery->recipe = recipe;
    nursery->kinds = kinds;
    nursery->shapes = arena_make(arena->allocator, 1 << 16);
    mutex_init(&nursery->mutex);
    return nursery;
}

void nursery_destroy(struct nursery *nursery) {
    if (nursery) {
        mutex_destroy(&nursery->mutex);
        arena_destroy(&nursery->shapes);
    }
}

// The highest rung that is not above the rounded height.
static int rung_of(float height) {
    int rounded = round_to_int(height);
    int rung = 0;
    while (rung + 1 < (int)COUNT_OF(ladder) && ladder[rung + 1] <= rounded) {
        rung++;
    }
    return rung;
}

// Shapes are kept for good, so all of them count toward the memory of the piece that adds one.
// Called with the lock held.
static bool pay_for_tree(const struct nursery *nursery, int kind, const struct canvas *canvas,
                         const struct arena *scratch) {
    enum { WORK_OF_CELL = 3 };
    int64_t side = 2 * canvas->reach + 1;
    int64_t cells = side * side * canvas->height + canvas->drawn_cells;
    struct blame blame =
        recipe_blame(nursery->recipe, (struct recipe_part){"trees", kind, "growing this tree"});
    return meter_spend(scratch->meter, WORK_OF_CELL * cells, blame) &&
           meter_allows_bytes(scratch->meter, nursery->shapes.reserved_bytes, blame);
}

// The height of its rung, but not below the kind's least unless the height itself is.
static int height_within_range(const struct tree_kind *kind, float height) {
    int least = round_to_int(kind->height.low), rung_height = ladder[rung_of(height)];
    return round_to_int(height) >= least ? max_int(rung_height, least) : rung_height;
}

const struct shape *nursery_shape(struct nursery *nursery, int kind, float height,
                                  bool is_approximate, int variant, struct arena *scratch) {
    const struct tree_kind *tree = &nursery->recipe->flora->trees[kind];
    int rung = rung_of(height);
    int blocks = is_approximate ? ladder[rung] : height_within_range(tree, height);
    size_t row = blocks == ladder[rung] ? (size_t)rung : COUNT_OF(ladder);
    const struct shape *_Atomic *slot = &nursery->kinds[kind].shapes[row][variant];
    const struct shape *shape = atomic_load(slot);
    if (shape) {
        return shape;
    }
    struct arena_mark mark = arena_mark(scratch);
    struct canvas canvas;
    if (growth_draw(&tree->form, blocks, hash_cell2(tree->salt, rung, variant), &canvas, scratch)) {
        mutex_lock(&nursery->mutex);
        shape = atomic_load(slot);
        if (!shape && pay_for_tree(nursery, kind, &canvas, scratch)) {
            shape = canvas_to_shape(&canvas, tree->form.wood, tree->form.leaves, &nursery->shapes,
                                    scratch);
            atomic_store(slot, shape);
        }
        mutex_unlock(&nursery->mutex);
    }
    arena_rewind(scratch, mark);
    return shape;
}

int nursery_reach(const struct tree_kind *kind, float height) {
    return kind->model ? shape_reach(kind->model->shape)
                       : growth_reach(&kind->form, height_within_range(kind, height));
}
