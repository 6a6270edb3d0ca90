// Goes down through a stack's edited chunks, beside the generated ones. Placed blocks are gathered
// into cubic cells, each cell's become the box around them, and boxes that continue each other are
// joined. So a pole stays thin, and a bridge stays in the air.
#include "world/afar/stack.h"

#include "mesh/distant/tile_samples.h"
#include "terrain/flora/standing.h"
#include "world/edits/cursor.h"

#include <stdlib.h>
#include <string.h>

enum {
    FINEST_CELL = 2,
    MOST_CELLS = CHUNK_AREA / (FINEST_CELL * FINEST_CELL), // in a layer
    LOOSE_BOX_LIMIT = 4096,                                // before they are joined
    ALWAYS_SEEN = 8, // a box with a side this long is drawn at every level
    DRY = INT32_MIN,
};

struct stack_survey {
    const struct stack_request *request;
    trn_position corner; // in blocks
    struct tile tile;
    struct placements standing; // only at the levels that draw them one by one
    int cell;                   // its side
    struct chunk generated, edited;

    int32_t floor[CHUNK_AREA]; // the surface, once it has been dug
    int32_t water[CHUNK_AREA]; // the level over a dug floor, or DRY
    bool is_cleared[CHUNK_AREA];
    int *lost_strips; // of each that stands
    struct built_box *boxes;
    size_t box_count, box_capacity;
    size_t last_boxes[MOST_CELLS]; // in each pile of cells, counted from 1
};

static bool collides(const struct stack_survey *survey, trn_block block) {
    return is_of_classes(survey->request->world, block, COLLIDING_CLASSES);
}

// ---- What was dug and felled.

static void sink_floors(struct stack_survey *survey, int bottom) {
    const trn_block *blocks = survey->edited.blocks;
    for (int column = 0; column < CHUNK_AREA; column++) {
        int32_t *floor = &survey->floor[column], *water = &survey->water[column];
        for (; *floor > bottom && *floor <= bottom + CHUNK_SIZE; --*floor) {
            trn_block block = blocks[(*floor - 1 - bottom) * CHUNK_AREA + column];
            if (collides(survey, block)) {
                break;
            }
            bool is_wet = info_of(survey->request->world, block)->liquid != AIR;
            *water = is_wet ? max_int(*water, *floor) : DRY;
        }
    }
}

// The strips of a shape that begin in the stack: all of them, or those that the chunk has lost.
static int count_strips(const struct stack_survey *survey, const struct placement *placement,
                        const struct chunk *chunk) {
    struct pose pose = placement->pose;
    int bottom = chunk ? (int)(chunk->position.y * CHUNK_SIZE - pose.anchor.y) : 0, count = 0;
    int end =
        chunk ? min_int(bottom + CHUNK_SIZE, placement->shape->height) : placement->shape->height;
    for (int i = max_int(bottom, 0) * SHAPE_PART_COUNT; i < end * SHAPE_PART_COUNT; i++) {
        int layer = i / SHAPE_PART_COUNT;
        struct strip_list list =
            shape_layer(placement->shape, i % SHAPE_PART_COUNT, pose.turn, layer);
        for (const struct strip *strip = list.first; strip < list.end; strip++) {
            struct tile_row row =
                strip_in_tile(*strip, pose.turn, (int)(pose.anchor.x - survey->corner.x),
                              (int)(pose.anchor.z - survey->corner.z));
            if (row.columns && strip->block != AIR) {
                int index = chunk_index(__builtin_ctz(row.columns), layer - bottom, row.z);
                count += !chunk || !collides(survey, chunk->blocks[index]);
            }
        }
    }
    return count;
}

// ---- What was built.

static int ground_of(const struct stack_survey *survey, int column) {
    return min_int(survey->floor[column], survey->tile.columns->top[column]);
}

// Sets a bit for each block that was placed at or above the ground's highest block, and notes the
// columns that have lost something that stood on them.
static void find_placed(struct stack_survey *survey, int bottom, uint32_t placed[CHUNK_AREA]) {
    const trn_block *before = survey->generated.blocks, *after = survey->edited.blocks;
    for (int row = 0; row < CHUNK_AREA; row++) {
        int first = row * CHUNK_SIZE, y = bottom + row / CHUNK_SIZE;
        placed[row] = 0;
        if (memcmp(before + first, after + first, CHUNK_SIZE * sizeof *before) == 0) {
            continue;
        }
        for (int i = first; i < first + CHUNK_SIZE; i++) {
            int column = i % CHUNK_AREA;
            if (collides(survey, after[i])) {
                bool is_placed = after[i] != before[i] && y >= ground_of(survey, column) - 1;
                placed[row] |= (uint32_t)is_placed << (i - first);
            } else if (y >= survey->tile.surface.top[column] && collides(survey, before[i])) {
                survey->is_cleared[column] = true;
            }
        }
    }
}

// The box around a few scattered blocks would look like a building.
static void drop_lone_blocks(uint32_t placed[CHUNK_AREA]) {
    for (int row = 0; row < CHUNK_AREA; row++) {
        int y = row / CHUNK_SIZE, z = row % CHUNK_SIZE;
        placed[row] &= placed[row] << 1 | placed[row] >> 1 | (z > 0 ? placed[row - 1] : 0) |
                       (z < CHUNK_SIZE - 1 ? placed[row + 1] : 0) |
                       (y > 0 ? placed[row - CHUNK_SIZE] : 0) |
                       (y < CHUNK_SIZE - 1 ? placed[row + CHUNK_SIZE] : 0);
    }
}

// Its block is chosen by Boyer and Moore's majority vote. It has none if the cell is empty.
static struct built_box box_of_cell(const struct stack_survey *survey, const uint32_t *placed,
                                    const int corner[3]) {
    struct built_box box = {{CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE}, .ground = INT32_MIN};
    uint32_t mask = (uint32_t)((UINT64_C(1) << survey->cell) - 1) << corner[0];
    int lead = 0;
    for (int y = corner[1]; y < corner[1] + survey->cell; y++) {
        for (int z = corner[2]; z < corner[2] + survey->cell; z++) {
            for (uint32_t left = placed[y * CHUNK_SIZE + z] & mask; left; left &= left - 1) {
                const int at[3] = {__builtin_ctz(left), y, z};
                for (int axis = 0; axis < 3; axis++) {
                    box.low[axis] = min_int(box.low[axis], at[axis]);
                    box.high[axis] = max_int(box.high[axis], at[axis] + 1);
                }
                box.ground = max_int(box.ground, ground_of(survey, tile_index(at[0], z)));
                trn_block block = survey->edited.blocks[chunk_index(at[0], y, z)];
                box.block = lead == 0 ? block : box.block;
                lead += block == box.block ? 1 : -1;
            }
        }
    }
    return box;
}

// Lengthens a box along an axis, if the other continues it.
static bool join(struct built_box *box, const struct built_box *other, int axis) {
    bool continues = box->block == other->block &&
                     (box->low[axis] == other->high[axis] || box->high[axis] == other->low[axis]);
    for (int i = 0; i < 3; i++) {
        continues &= i == axis || (box->low[i] == other->low[i] && box->high[i] == other->high[i]);
    }
    if (continues) {
        box->low[axis] = min_int(box->low[axis], other->low[axis]);
        box->high[axis] = max_int(box->high[axis], other->high[axis]);
        box->ground = max_int(box->ground, other->ground);
    }
    return continues;
}

static bool add_boxes(struct stack_survey *survey, int bottom, const uint32_t *placed) {
    int across = CHUNK_SIZE / survey->cell, piles = across * across;
    for (int i = 0; i < piles * across; i++) {
        const int corner[3] = {i % across * survey->cell, (across - 1 - i / piles) * survey->cell,
                               i % piles / across * survey->cell};
        struct built_box box = box_of_cell(survey, placed, corner);
        box.low[1] += bottom;
        box.high[1] += bottom;
        size_t *last = &survey->last_boxes[i % piles];
        if (box.block == AIR || (*last && join(&survey->boxes[*last - 1], &box, 1))) {
            continue;
        }
        survey->boxes = arena_reserve(survey->request->scratch, survey->boxes,
                                      &survey->box_capacity, survey->box_count + 1, sizeof box);
        if (!survey->boxes) {
            return false;
        }
        survey->boxes[survey->box_count] = box;
        *last = ++survey->box_count;
    }
    return true;
}

// These orders bring together the boxes that may continue each other along x, and along z.
static int compare_boxes(const struct built_box *a, const struct built_box *b, int axis) {
    const int orders[] = {a->low[1] - b->low[1], a->low[2 - axis] - b->low[2 - axis],
                          a->low[axis] - b->low[axis]};
    return orders[0] ? orders[0] : orders[1] ? orders[1] : orders[2];
}

static int compare_along_x(const void *a, const void *b) {
    return compare_boxes(a, b, 0);
}

static int compare_along_z(const void *a, const void *b) {
    return compare_boxes(a, b, 2);
}

static void join_boxes(struct stack_survey *survey) {
    for (int axis = 0; axis < 3 && survey->box_count > 1; axis += 2) {
        struct built_box *boxes = survey->boxes;
        qsort(boxes, survey->box_count, sizeof *boxes, axis ? compare_along_z : compare_along_x);
        size_t last = 0;
        for (size_t i = 1; i < survey->box_count; i++) {
            if (!join(&boxes[last], &boxes[i], axis)) {
                boxes[++last] = boxes[i];
            }
        }
        survey->box_count = last + 1;
    }
}

static void drop_small_boxes(struct stack_survey *survey) {
    int least = min_int((1 << survey->request->level) / 4, ALWAYS_SEEN);
    size_t kept = 0;
    for (size_t i = 0; i < survey->box_count; i++) {
        const struct built_box *box = &survey->boxes[i];
        int longest = max_int(box->high[1] - box->low[1],
                              max_int(box->high[0] - box->low[0], box->high[2] - box->low[2]));
        survey->boxes[kept] = *box;
        kept += longest >= least;
    }
    survey->box_count = kept;
}

// ---- The whole.

static bool survey_chunk(struct stack_survey *survey, int y) {
    const struct stack_request *request = survey->request;
    trn_position position = {chunk_of(survey->corner.x), y, chunk_of(survey->corner.z)};
    survey->generated.position = survey->edited.position = position;
    trn_error cause;
    if (!meter_next_piece(request->scratch->meter)) {
        return false;
    }
    // A damaged chunk is reported to those who come near it, and must not cost them the horizon.
    if (!world_chunk(request->world, &survey->edited, request->scratch, &cause)) {
        return cause.status == TRN_DAMAGED || pass_on(request->error, &cause);
    }
    if (!chunk_generate(&request->world->generator, &survey->generated, request->scratch)) {
        return false;
    }
    chunk_blocks(&survey->generated);
    chunk_blocks(&survey->edited);
    sink_floors(survey, y * CHUNK_SIZE);
    for (int i = 0; i < survey->standing.count; i++) {
        survey->lost_strips[i] += count_strips(survey, &survey->standing.items[i], &survey->edited);
    }
    uint32_t placed[CHUNK_AREA];
    find_placed(survey, y * CHUNK_SIZE, placed);
    if (request->level > LAST_BLOCKY_LEVEL) {
        drop_lone_blocks(placed);
    }
    return add_boxes(survey, y * CHUNK_SIZE, placed);
}

static bool is_buried(const struct stack_survey *survey, int y) {
    int lowest = INT32_MAX;
    for (int column = 0; column < CHUNK_AREA; column++) {
        lowest = min_int(lowest, ground_of(survey, column));
    }
    return (y + 1) * CHUNK_SIZE < lowest;
}

static bool survey_chunks(struct stack_survey *survey) {
    const struct stack_request *request = survey->request;
    memcpy(survey->floor, survey->tile.surface.top, sizeof survey->floor);
    for (int column = 0; column < CHUNK_AREA; column++) {
        int32_t level = survey->tile.columns->water_top[column];
        survey->water[column] = level > survey->floor[column] ? level : DRY;
    }
    memset(survey->lost_strips, 0, (size_t)survey->standing.count * sizeof *survey->lost_strips);
    memset(survey->last_boxes, 0, sizeof survey->last_boxes);
    survey->box_count = 0;
    for (size_t i = 0; i < request->chunk_count && !is_buried(survey, request->chunks[i].y); i++) {
        if (!survey_chunk(survey, request->chunks[i].y)) {
            return false;
        }
        if (survey->box_count > LOOSE_BOX_LIMIT && survey->cell < CHUNK_SIZE) {
            return true;
        }
    }
    join_boxes(survey);
    drop_small_boxes(survey);
    return true;
}

// Takes larger cells until the boxes are few enough for a tile that is built over everywhere.
static bool survey_stack(struct stack_survey *survey) {
    int level = survey->request->level;
    size_t most_boxes = (size_t)max_int(LOOSE_BOX_LIMIT >> 2 * min_int(level, 6), 8);
    for (survey->cell = clamp_int(1 << level, FINEST_CELL, CHUNK_SIZE); survey_chunks(survey);
         survey->cell *= 2) {
        if (survey->box_count <= most_boxes || survey->cell == CHUNK_SIZE) {
            return true;
        }
    }
    return false;
}

static struct dug_patch sum_patch(const struct stack_survey *survey, int x, int z, int side) {
    struct dug_patch patch = {.x = x, .z = z};
    for (int i = 0; i < side * side; i++) {
        int column = tile_index(x + i % side, z + i / side);
        int depth = survey->tile.surface.top[column] - survey->floor[column];
        patch.cleared_count += survey->is_cleared[column];
        if (depth > 0) {
            patch.dug_count++;
            patch.depth_sum += depth;
            patch.floor_sum += survey->floor[column];
            patch.flooded_count += survey->water[column] != DRY;
            patch.water_sum += survey->water[column] != DRY ? survey->water[column] : 0;
        }
    }
    return patch;
}

static const void *copy_of(const void *items, size_t count, size_t bytes, struct arena *storage) {
    void *copy = arena_take(storage, count + 1, bytes);
    return copy && count ? memcpy(copy, items, count * bytes) : copy;
}

static const struct stack_edits *keep(const struct stack_survey *survey, struct arena *storage) {
    struct stack_edits edits = {.corner = survey->corner, .box_count = survey->box_count};
    // A smooth tile's sample stands for the half cell on each side of it.
    int side = clamp_int((1 << survey->request->level) / 2, FINEST_CELL, CHUNK_SIZE);
    struct dug_patch patches[MOST_CELLS];
    for (int z = 0; z < CHUNK_SIZE; z += side) {
        for (int x = 0; x < CHUNK_SIZE; x += side) {
            struct dug_patch patch = patches[edits.patch_count] = sum_patch(survey, x, z, side);
            edits.patch_count += max_int(patch.dug_count, patch.cleared_count) >= side / 2;
        }
    }
    trn_position *felled =
        ARENA_TAKE(survey->request->scratch, trn_position, survey->standing.count + 1);
    for (int i = 0; felled && i < survey->standing.count; i++) {
        const struct placement *placement = &survey->standing.items[i];
        trn_position anchor = felled[edits.felled_count] = placement->pose.anchor;
        edits.felled_count += chunk_of(anchor.x) == survey->standing.tile.x &&
                              chunk_of(anchor.z) == survey->standing.tile.z &&
                              2 * survey->lost_strips[i] > count_strips(survey, placement, NULL);
    }
    edits.boxes = copy_of(survey->boxes, edits.box_count, sizeof *edits.boxes, storage);
    edits.patches = copy_of(patches, edits.patch_count, sizeof *patches, storage);
    edits.felled = copy_of(felled, edits.felled_count, sizeof *felled, storage);
    return felled && edits.boxes && edits.patches && edits.felled
               ? copy_of(&edits, 1, sizeof edits, storage)
               : NULL;
}

static bool prepare(struct stack_survey *survey, trn_position tile) {
    const struct generator *generator = &survey->request->world->generator;
    struct arena *scratch = survey->request->scratch;
    survey->corner = (trn_position){.x = tile.x * CHUNK_SIZE, .z = tile.z * CHUNK_SIZE};
    survey->generated.blocks = ARENA_TAKE(scratch, trn_block, CHUNK_VOLUME);
    survey->edited.blocks = ARENA_TAKE(scratch, trn_block, CHUNK_VOLUME);
    return survey->generated.blocks && survey->edited.blocks &&
           tile_get(generator, tile.x, tile.z, &survey->tile, scratch) &&
           (survey->request->level > LAST_TREE_LEVEL ||
            flora_standing(generator, tile.x, tile.z, &survey->standing, scratch)) &&
           (survey->lost_strips = ARENA_TAKE(scratch, int, survey->standing.count + 1));
}

const void *stack_edits_make(void *context, trn_position key, struct arena *storage) {
    const struct stack_request *request = context;
    struct arena_mark mark = arena_mark(request->scratch);
    struct stack_survey survey = {.request = request};
    const struct stack_edits *edits =
        prepare(&survey, key) && survey_stack(&survey) ? keep(&survey, storage) : NULL;
    tile_release(&survey.tile);
    arena_rewind(request->scratch, mark);
    return edits;
}
