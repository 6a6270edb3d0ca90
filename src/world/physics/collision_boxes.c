// Covers the colliding blocks of a region with few boxes. In each chunk a row along x is one word,
// and a box grows from a run of its bits, first along z and then along y.
#include "base/error.h"
#include "base/limits.h"
#include "world/edits/cursor.h"

#include <terrane/physics.h>

struct box_list {
    trn_box *boxes;
    size_t capacity, count;
};

struct solid_rows {
    uint32_t bits[CHUNK_SIZE][CHUNK_SIZE]; // [y][z], and bit x
};

static void find_colliding(const trn_world *world, const struct packed_chunk *packed, trn_box part,
                           struct solid_rows *rows) {
    for (int y = within_chunk(part.y); y < within_chunk(part.y) + part.height; y++) {
        for (int z = within_chunk(part.z); z < within_chunk(part.z) + part.depth; z++) {
            for (int x = within_chunk(part.x); x < within_chunk(part.x) + part.width; x++) {
                trn_block block = packed_get(packed, chunk_index(x, y, z));
                rows->bits[y][z] |= (uint32_t)is_of_classes(world, block, COLLIDING_CLASSES) << x;
            }
        }
    }
}

// Clears a run in `count` neighbouring rows if it is whole in all of them.
static bool take_run(uint32_t *rows, int count, uint32_t run) {
    for (int i = 0; i < count; i++) {
        if ((rows[i] & run) != run) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        rows[i] &= ~run;
    }
    return true;
}

// Takes out the box that begins at the lowest bit of a row, in the chunk's own coordinates.
static trn_box take_box(struct solid_rows *rows, int y, int z) {
    uint64_t row = rows->bits[y][z];
    int x = __builtin_ctzll(row), width = __builtin_ctzll(~(row >> x));
    uint32_t run = (uint32_t)(((UINT64_C(1) << width) - 1) << x);
    int depth = 0, height = 1;
    while (z + depth < CHUNK_SIZE && take_run(&rows->bits[y][z + depth], 1, run)) {
        depth++;
    }
    while (y + height < CHUNK_SIZE && take_run(&rows->bits[y + height][z], depth, run)) {
        height++;
    }
    return (trn_box){x, y, z, width, height, depth};
}

static bool cover_chunk(trn_world *world, trn_position chunk, trn_box region, struct box_list *list,
                        trn_error *error) {
    struct packed_chunk *packed = world_hold_chunk(world, chunk, error);
    if (!packed) {
        return false;
    }
    trn_box whole = chunk_box(chunk);
    struct solid_rows rows = {0};
    find_colliding(world, packed, box_overlap(region, whole), &rows);
    packed_release(packed);

    for (int y = 0; y < CHUNK_SIZE; y++) {
        for (int z = 0; z < CHUNK_SIZE; z++) {
            for (; rows.bits[y][z]; list->count++) {
                trn_box box = take_box(&rows, y, z);
                box.x += whole.x;
                box.y += whole.y;
                box.z += whole.z;
                if (list->count < list->capacity) {
                    list->boxes[list->count] = box;
                }
            }
        }
    }
    return true;
}

bool trn_world_collision_boxes(trn_world *world, const trn_box *region, trn_box *boxes,
                               size_t capacity, size_t *count, trn_error *error) {
    *count = 0;
    if (!trn_box_check(region, error)) {
        return false;
    }
    trn_box chunks = box_chunks(*region);
    if (chunks.width * chunks.height > COLLISION_CHUNK_LIMIT / chunks.depth) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "collision boxes are limited to a region of %d chunks at a time",
                         COLLISION_CHUNK_LIMIT);
    }
    struct box_list list = {.boxes = boxes, .capacity = capacity};
    for (int64_t z = chunks.z; z < chunks.z + chunks.depth; z++) {
        for (int64_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            for (int64_t y = chunks.y; y < chunks.y + chunks.height; y++) {
                if (!cover_chunk(world, (trn_position){x, y, z}, *region, &list, error)) {
                    return false;
                }
            }
        }
    }
    *count = list.count;
    return true;
}
