// Decides which chunks under the ground are worth meshing. Sight spreads outward from the viewer's
// chunk, never turning back, and passes through a chunk only between faces that open space joins.
// The idea is from Tommaso Checchi's account of cave culling in Minecraft.
#include "world/stream/plan.h"

#include "base/coordinates.h"

#include <stdlib.h>

// In chunks. Within the nearer reach all is meshed, since the viewer may dig there.
enum { DIGGING_REACH = 1, SIGHT_REACH = 6, FORGETTING_REACH = SIGHT_REACH + 1 };
enum { ACROSS = 2 * SIGHT_REACH + 1 };

struct sight_search {
    struct tree *tree;
    trn_position middle;
    uint8_t entered[ACROSS][ACROSS][ACROSS]; // [z][x][y]: the faces by which sight comes in
};

static trn_position chunk_at(trn_vector position) {
    return (trn_position){chunk_of((int64_t)floor(position.x)),
                          chunk_of((int64_t)floor(position.y)),
                          chunk_of((int64_t)floor(position.z))};
}

// Counts 0, 1, -1, 2, -2 and so on, so that each chunk comes after those nearer the middle.
static int outward(int turn) {
    return turn % 2 ? (turn + 1) / 2 : -turn / 2;
}

static unsigned faces_joined(const struct part *part, unsigned entered) {
    unsigned left = 0;
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        left |= entered >> face & 1 ? part->sight[face] : 0;
    }
    return left;
}

static void pass_on(struct sight_search *search, const int offset[3], unsigned faces) {
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        int axis = face / 2, step = face & 1 ? 1 : -1;
        if (faces >> face & 1 && offset[axis] * step >= 0 && abs(offset[axis]) < SIGHT_REACH) {
            int next[3] = {offset[0] + SIGHT_REACH, offset[1] + SIGHT_REACH,
                           offset[2] + SIGHT_REACH};
            next[axis] += step;
            search->entered[next[2]][next[0]][next[1]] |= (uint8_t)(1 << (face ^ 1));
        }
    }
}

static bool survey_stack(struct sight_search *search, struct stream_node *stack, int x, int z) {
    for (int turn = 0; turn < ACROSS; turn++) {
        int offset[3] = {x, outward(turn), z}, y = (int)search->middle.y + offset[1];
        unsigned entered =
            search->entered[z + SIGHT_REACH][x + SIGHT_REACH][offset[1] + SIGHT_REACH];
        bool is_near = max_int(abs(offset[1]), max_int(abs(x), abs(z))) <= DIGGING_REACH;
        if ((!entered && !is_near) || y < -TRN_VERTICAL_LIMIT / CHUNK_SIZE) {
            continue;
        }
        const struct part *part = node_find_part(stack, y);
        if (y >= stack->surface.high || (part && turn == 0 && x == 0 && z == 0)) {
            pass_on(search, offset, entered ? ALL_FACES : 0);
        } else if (part) {
            pass_on(search, offset, faces_joined(part, entered));
        } else if (!tree_add_part(search->tree, stack, y)) {
            return false;
        }
    }
    return true;
}

bool caves_discover(struct tree *tree, trn_vector viewer) {
    struct sight_search search = {.tree = tree, .middle = chunk_at(viewer)};
    search.entered[SIGHT_REACH][SIGHT_REACH][SIGHT_REACH] = ALL_FACES;
    for (int turn = 0; turn < ACROSS * ACROSS; turn++) {
        int x = outward(turn % ACROSS), z = outward(turn / ACROSS);
        struct stream_node *stack = tree_find_stack(tree, search.middle.x + x, search.middle.z + z);
        if (stack && node_is_built(stack) && !survey_stack(&search, stack, x, z)) {
            return false;
        }
    }
    return true;
}

void caves_forget(struct tree *tree, struct stream_node *stack, trn_vector viewer) {
    if (stack->task || stack->part_count == (size_t)(stack->surface.high - stack->surface.low)) {
        return;
    }
    trn_position middle = chunk_at(viewer);
    int64_t aside = max_int64(llabs(stack->x - middle.x), llabs(stack->z - middle.z));
    for (size_t i = stack->part_count; i-- > 0;) {
        int y = stack->parts[i].y;
        if (y < stack->surface.low && max_int64(aside, llabs(y - middle.y)) > FORGETTING_REACH) {
            tree_remove_part(tree, stack, &stack->parts[i]);
            tree_end_group(tree);
        }
    }
}
