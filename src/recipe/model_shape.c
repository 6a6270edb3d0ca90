// Cutting cells into strips, and stamping strips into chunks.
#include "recipe/model_shape.h"

#include <assert.h>
#include <string.h>

// ---- Building.

struct strip_buffer {
    struct strip *items;
    size_t count, capacity;
    uint32_t layer_starts[SHAPE_SIZE_LIMIT + 1];
};

struct shape_builder {
    struct shape_source source;
    const trn_allocator *allocator; // an arena would keep every size that a list has outgrown
    struct shape shape;
    int radius_squared;
    struct strip_buffer lists[SHAPE_PART_COUNT][2];
};

static void include_column(struct shape_builder *builder, int x, int z) {
    struct shape *shape = &builder->shape;
    shape->low_x = min_int(shape->low_x, x);
    shape->high_x = max_int(shape->high_x, x);
    shape->low_z = min_int(shape->low_z, z);
    shape->high_z = max_int(shape->high_z, z);
    builder->radius_squared = max_int(builder->radius_squared, x * x + z * z);
}

// Every processor that we build for has vectors of this width.
typedef uint16_t eight_cells __attribute__((vector_size(16)));

// The bit of a strip's mask that belongs to each of its first eight cells.
static const eight_cells lanes = {1, 2, 4, 8, 16, 32, 64, 128};

// Takes from the row the cells that match its first one and fit in a strip with it.
static uint16_t take_matching(uint16_t *row) {
    eight_cells halves[2];
    memcpy(halves, row, sizeof halves);
    eight_cells low = (eight_cells)(halves[0] == row[0]);
    eight_cells high = (eight_cells)(halves[1] == row[0]);
    halves[0] &= ~low;
    halves[1] &= ~high;
    memcpy(row, halves, sizeof halves);
    eight_cells bits = (low & lanes) | (high & lanes << 8);
    return bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] | bits[7];
}

static bool has_eight_gaps(const uint16_t *row) {
    uint64_t words[2];
    memcpy(words, row, sizeof words);
    return !(words[0] | words[1]);
}

// The row has STRIP_CELLS zeros after it, and is left all zero.
static bool cut_row(struct shape_builder *builder, int axis, uint16_t *row, int length, int line) {
    const struct shape_source *source = &builder->source;
    int across = line - (axis ? source->anchor_x : source->anchor_z);
    for (int i = 0; i < length; i++) {
        uint16_t cell = row[i];
        if (!cell) {
            i += has_eight_gaps(row + i) ? 7 : 0;
            continue;
        }
        int along = i - (axis ? source->anchor_z : source->anchor_x);
        struct strip_buffer *list = &builder->lists[(cell & CELL_FOLIAGE) != 0][axis];
        struct strip *items = memory_reserve(builder->allocator, list->items, &list->capacity,
                                             list->count + 1, sizeof *items);
        if (!items) {
            return false;
        }
        list->items = items;
        uint16_t cells = take_matching(row + i);
        list->items[list->count++] =
            (struct strip){(int16_t)along, (int16_t)across, cells, cell & CELL_BLOCK};
        if (axis == 0) {
            include_column(builder, along, across);
            include_column(builder, along + 31 - __builtin_clz(cells), across);
        }
    }
    return true;
}

static bool cut_layer(struct shape_builder *builder, int y) {
    int width = builder->source.width;
    int depth = builder->source.depth;
    const uint16_t *cells = builder->source.layer(builder->source.context, y);
    uint16_t row[SHAPE_SIZE_LIMIT + STRIP_CELLS] = {0};
    uint16_t is_used[SHAPE_SIZE_LIMIT] = {0}; // by x
    for (int z = 0; z < depth; z++) {
        memcpy(row, cells + z * width, sizeof *row * width);
        for (int x = 0; x < width; x++) {
            is_used[x] |= row[x];
        }
        if (!cut_row(builder, 0, row, width, z)) {
            return false;
        }
    }
    for (int x = 0; x < width; x++) {
        if (!is_used[x]) {
            continue;
        }
        for (int z = 0; z < depth; z++) {
            row[z] = cells[z * width + x];
        }
        if (!cut_row(builder, 1, row, depth, x)) {
            return false;
        }
    }
    for (int i = 0; i < 2 * SHAPE_PART_COUNT; i++) {
        struct strip_buffer *list = &builder->lists[i / 2][i % 2];
        list->layer_starts[y + 1] = (uint32_t)list->count;
        if (list->count > list->layer_starts[y]) {
            builder->shape.height = y + 1;
        }
    }
    return true;
}

static bool keep_strips(const struct strip_buffer *list, int height, struct strips *kept,
                        struct arena *arena) {
    struct strip *items = ARENA_TAKE(arena, struct strip, list->count + 1);
    uint32_t *starts = ARENA_TAKE(arena, uint32_t, height + 1);
    if (!items || !starts) {
        return false;
    }
    if (list->count) {
        memcpy(items, list->items, sizeof *items * list->count);
    }
    memcpy(starts, list->layer_starts, sizeof *starts * (height + 1));
    *kept = (struct strips){items, starts};
    return true;
}

const struct shape *shape_build(struct shape_source source, struct arena *arena) {
    struct shape_builder builder = {.source = source, .allocator = arena->allocator};
    assert(source.width <= SHAPE_SIZE_LIMIT && source.height <= SHAPE_SIZE_LIMIT &&
           source.depth <= SHAPE_SIZE_LIMIT);
    bool ok = true;
    for (int y = 0; ok && y < source.height; y++) {
        ok = cut_layer(&builder, y);
    }
    for (int i = 0; ok && i < 2 * SHAPE_PART_COUNT; i++) {
        ok = keep_strips(&builder.lists[i / 2][i % 2], builder.shape.height,
                         &builder.shape.strips[i / 2][i % 2], arena);
    }
    struct shape *shape = ok ? ARENA_TAKE(arena, struct shape, 1) : NULL;
    if (shape) {
        *shape = builder.shape;
        shape->turned = source.turned;
        shape->radius = sqrtf((float)builder.radius_squared);
    }
    for (int i = 0; i < 2 * SHAPE_PART_COUNT; i++) {
        memory_release(builder.allocator, builder.lists[i / 2][i % 2].items);
    }
    return shape;
}

// ---- Stamping.

trn_box shape_box(const struct shape *shape, struct pose pose) {
    bool swaps = pose.turn & TURN_SWAP;
    int low_x = swaps ? shape->low_z : shape->low_x;
    int high_x = swaps ? shape->high_z : shape->high_x;
    int low_z = swaps ? shape->low_x : shape->low_z;
    int high_z = swaps ? shape->high_x : shape->high_z;
    return (trn_box){.x = pose.anchor.x + (pose.turn & TURN_FLIP_X ? -high_x : low_x),
                     .y = pose.anchor.y,
                     .z = pose.anchor.z + (pose.turn & TURN_FLIP_Z ? -high_z : low_z),
                     .width = high_x - low_x + 1,
                     .height = shape->height,
                     .depth = high_z - low_z + 1};
}

// A stamp_rule with each value repeated across a vector.
struct wide_rule {
    eight_cells replaces_all, replaces[2];
};

static inline void blend_eight(trn_block *blocks, eight_cells wanted, trn_block block,
                               struct wide_rule rule) {
    eight_cells old;
    memcpy(&old, blocks, sizeof old);
    eight_cells yields =
        (eight_cells)((old == 0) | (old == rule.replaces[0]) | (old == rule.replaces[1])) |
        rule.replaces_all;
    old ^= (old ^ block) & yields & (eight_cells)(wanted != 0);
    memcpy(blocks, &old, sizeof old);
}

static inline void blend_row(trn_block *row, uint32_t columns, trn_block block,
                             struct wide_rule rule) {
    int start = min_int(__builtin_ctz(columns), CHUNK_SIZE - STRIP_CELLS);
    eight_cells window = (eight_cells){0} + (uint16_t)(columns >> start);
    blend_eight(row + start, window & lanes, block, rule);
    blend_eight(row + start + 8, window & (lanes << 8), block, rule);
}

void shape_stamp(const struct shape *shape, enum shape_part part, struct pose pose,
                 struct stamp_rule rule, trn_position chunk, trn_block *blocks) {
    trn_box bounds = chunk_box(chunk);
    trn_box inside = box_overlap(shape_box(shape, pose), bounds);
    if (box_is_empty(inside)) {
        return;
    }
    int anchor_x = (int)(pose.anchor.x - bounds.x);
    int anchor_z = (int)(pose.anchor.z - bounds.z);
    int first_row = pose.turn & TURN_FLIP_Z ? anchor_z + 1 - CHUNK_SIZE : -anchor_z;
    struct wide_rule wide = {
        (eight_cells){0} + (uint16_t)(rule.replaces_all ? UINT16_MAX : 0),
        {(eight_cells){0} + rule.replaces[0], (eight_cells){0} + rule.replaces[1]}};
    for (int64_t y = inside.y; y < inside.y + inside.height; y++) {
        trn_block *layer = blocks + chunk_index(0, within_chunk(y), 0);
        struct strip_list list = shape_layer(shape, part, pose.turn, (int)(y - pose.anchor.y));
        // Strips are in order of their rows, so those in the chunk follow one another.
        const struct strip *strip = list.first;
        while (strip < list.end && strip->across < first_row) {
            strip++;
        }
        for (; strip < list.end && strip->across < first_row + CHUNK_SIZE; strip++) {
            struct tile_row row = strip_in_tile(*strip, pose.turn, anchor_x, anchor_z);
            trn_block block = strip->block == rule.swap_from
                                  ? rule.swap_to
                                  : shape_block_turned(shape, strip->block, pose.turn);
            // Air that may not carve the ground must not leave a hole in water either.
            if (row.columns && (block || rule.replaces_all)) {
                blend_row(layer + tile_index(0, row.z), row.columns, block, wide);
            }
        }
    }
}
