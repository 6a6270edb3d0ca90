// Covers the colliding blocks of a region with few boxes. In each chunk a row along x is one word,
// and a box grows from a run of its bits, first along z and then along y.
#include "base/error.h"
#include "base/limits.h"
#include "world/physics/joining.h"

#include <terrane/physics.h>

struct collision_box_list {
    bool follows_shapes; // and so fills `bounds`, and otherwise `boxes`
    trn_box *boxes;
    trn_bounds *bounds;
    size_t capacity, count;
};

// `part` is what it takes of the first block along each axis, and of the last.
static void add_box(struct collision_box_list *list, trn_box box, trn_shape_box part) {
    size_t index = list->count++;
    if (index < list->capacity && list->follows_shapes) {
        const double step = 1.0 / SHAPE_STEPS;
        list->bounds[index] =
            (trn_bounds){{(double)box.x + part.low[0] * step, (double)box.y + part.low[1] * step,
                          (double)box.z + part.low[2] * step},
                         {(double)(box.x + box.width - 1) + part.high[0] * step,
                          (double)(box.y + box.height - 1) + part.high[1] * step,
                          (double)(box.z + box.depth - 1) + part.high[2] * step}};
    } else if (index < list->capacity) {
        list->boxes[index] = box;
    }
}

struct solid_rows {
    uint32_t bits[CHUNK_SIZE][CHUNK_SIZE]; // [y][z], and bit x
};

// Marks the blocks that are to be merged, and adds the boxes of the others.
static void find_colliding(struct cursor *cursor, const struct packed_chunk *packed, trn_box part,
                           struct solid_rows *rows, struct collision_box_list *list) {
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        for (int64_t z = part.z; z < part.z + part.depth; z++) {
            uint32_t *row = &rows->bits[within_chunk(y)][within_chunk(z)];
            for (int64_t x = part.x; x < part.x + part.width; x++) {
                trn_position position = {x, y, z};
                trn_block block = packed_get(packed, index_within_chunk(position));
                const trn_block_info *info = info_of(cursor->world, block);
                if (!info->collides || info->is_cube || !list->follows_shapes) {
                    *row |= (uint32_t)info->collides << within_chunk(x);
                    continue;
                }
                info = info_of(cursor->world, cursor_join(cursor, position, block));
                for (uint32_t i = 0; i < info->box_count; i++) {
                    add_box(list, box_of_block(position), info->boxes[i]);
                }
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

static bool cover_chunk(trn_world *world, trn_position chunk, trn_box region,
                        struct collision_box_list *list, trn_error *error) {
    struct packed_chunk *packed = world_hold_chunk(world, chunk, error);
    if (!packed) {
        return false;
    }
    trn_box whole = chunk_box(chunk);
    struct solid_rows rows = {0};
    struct cursor cursor = {.world = world, .error = error};
    find_colliding(&cursor, packed, box_overlap(region, whole), &rows, list);
    packed_release(packed);

    for (int y = 0; y < CHUNK_SIZE; y++) {
        for (int z = 0; z < CHUNK_SIZE; z++) {
            while (rows.bits[y][z]) {
                trn_box box = take_box(&rows, y, z);
                box.x += whole.x;
                box.y += whole.y;
                box.z += whole.z;
                add_box(list, box, whole_block);
            }
        }
    }
    return cursor_close(&cursor);
}

static bool cover_region(trn_world *world, const trn_box *region, struct collision_box_list list,
                         size_t *count, trn_error *error) {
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

bool trn_world_collision_boxes(trn_world *world, const trn_box *region, trn_box *boxes,
                               size_t capacity, size_t *count, trn_error *error) {
    return cover_region(world, region,
                        (struct collision_box_list){.boxes = boxes, .capacity = capacity}, count,
                        error);
}

bool trn_world_collision_bounds(trn_world *world, const trn_box *region, trn_bounds *bounds,
                                size_t capacity, size_t *count, trn_error *error) {
    struct collision_box_list list = {
        .follows_shapes = true, .bounds = bounds, .capacity = capacity};
    return cover_region(world, region, list, count, error);
}
