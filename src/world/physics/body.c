// Moves a box through the blocks, in whole numbers of grid units so that touching is exact and
// needs no margin.
//
// A move is cut into strides of at most one step of a shape, and a stride goes along one axis at a
// time. Before the box's leading face enters a layer of steps, it looks for what begins there.
#include "base/error.h"
#include "base/limits.h"
#include "base/sized.h"
#include "world/edits/change.h"
#include "world/physics/joining.h"

#include <assert.h>
#include <stdlib.h>
#include <terrane/physics.h>

enum { X, Y, Z, AXIS_COUNT };
enum {
    UNIT_BITS = 12,
    UNITS_PER_BLOCK = 1 << UNIT_BITS,
    STEP_UNITS = UNITS_PER_BLOCK / SHAPE_STEPS
};

// In units, from `low` up to but not including `high`.
struct body_extent {
    int64_t low[AXIS_COUNT], high[AXIS_COUNT];
};

// The same in blocks, with both ends included.
struct cell_range {
    int64_t first[AXIS_COUNT], last[AXIS_COUNT];
};

static int64_t to_units(double blocks) {
    return (int64_t)round(blocks * UNITS_PER_BLOCK);
}

static double to_blocks(int64_t units) {
    return (double)units / UNITS_PER_BLOCK;
}

static struct body_extent extent_of(const trn_body *body) {
    int64_t x = to_units(body->feet.x), y = to_units(body->feet.y), z = to_units(body->feet.z);
    int64_t radius = to_units(body->width / 2);
    return (struct body_extent){{x - radius, y, z - radius},
                                {x + radius, y + to_units(body->height), z + radius}};
}

static struct cell_range cells_of(const struct body_extent *extent) {
    struct cell_range cells;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        cells.first[axis] = extent->low[axis] >> UNIT_BITS;
        cells.last[axis] = (extent->high[axis] - 1) >> UNIT_BITS;
    }
    return cells;
}

static struct cell_range one_layer(struct cell_range cells, int axis, int64_t layer) {
    cells.first[axis] = cells.last[axis] = layer;
    return cells;
}

typedef bool block_test(struct cursor *cursor, trn_position position);

static bool is_wet(struct cursor *cursor, trn_position position) {
    return info_of(cursor->world, cursor_read(cursor, position))->liquid != AIR;
}

static bool any_cell(struct cursor *cursor, struct cell_range cells, block_test *test) {
    for (int64_t y = cells.first[Y]; y <= cells.last[Y]; y++) {
        for (int64_t z = cells.first[Z]; z <= cells.last[Z]; z++) {
            for (int64_t x = cells.first[X]; x <= cells.last[X]; x++) {
                if (test(cursor, (trn_position){x, y, z})) {
                    return true;
                }
            }
        }
    }
    return false;
}

struct mover {
    struct cursor cursor;
    // Until it meets a block that is no cube, only the sides of blocks can stop it.
    bool has_met_shape;
};

// Which boxes count: all that overlap a space, or only those with a given face at a given level.
struct body_probe {
    struct body_extent space;
    int axis; // AXIS_COUNT for all
    bool is_low_face;
    int64_t level;
};

static bool box_meets(const struct body_probe *probe, const int64_t cell[AXIS_COUNT],
                      trn_shape_box box) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        int64_t low = cell[axis] * UNITS_PER_BLOCK + box.low[axis] * STEP_UNITS;
        int64_t high = cell[axis] * UNITS_PER_BLOCK + box.high[axis] * STEP_UNITS;
        if (low >= probe->space.high[axis] || high <= probe->space.low[axis] ||
            (axis == probe->axis && (probe->is_low_face ? low : high) != probe->level)) {
            return false;
        }
    }
    return true;
}

static bool cell_meets(struct mover *mover, const struct body_probe *probe,
                       const int64_t cell[AXIS_COUNT]) {
    struct cursor *cursor = &mover->cursor;
    trn_position position = {cell[X], cell[Y], cell[Z]};
    if (!position_is_in_world(position)) {
        return box_meets(probe, cell, whole_block);
    }
    trn_block block = cursor_read(cursor, position);
    if (!info_of(cursor->world, block)->collides) {
        return false;
    }
    const trn_block_info *info = info_of(cursor->world, cursor_join(cursor, position, block));
    mover->has_met_shape |= !info->is_cube;
    for (uint32_t i = 0; i < info->box_count; i++) {
        if (box_meets(probe, cell, info->boxes[i])) {
            return true;
        }
    }
    return false;
}

// Reads every cell, even after one has been met, so that no shape among them is missed.
static bool meets_any(struct mover *mover, struct body_probe probe) {
    struct cell_range cells = cells_of(&probe.space);
    bool meets = false;
    for (int64_t y = cells.first[Y]; y <= cells.last[Y]; y++) {
        for (int64_t z = cells.first[Z]; z <= cells.last[Z]; z++) {
            for (int64_t x = cells.first[X]; x <= cells.last[X]; x++) {
                meets |= cell_meets(mover, &probe, (int64_t[]){x, y, z});
            }
        }
    }
    return meets;
}

// Whether the body would be stopped with its leading face at `level`.
static bool is_barred(struct mover *mover, const struct body_extent *extent, int axis,
                      bool is_forward, int64_t level) {
    if (level % (mover->has_met_shape ? STEP_UNITS : UNITS_PER_BLOCK) != 0) {
        return false;
    }
    struct body_probe probe = {*extent, axis, is_forward, level};
    probe.space.low[axis] = level - !is_forward;
    probe.space.high[axis] = level + is_forward;
    return meets_any(mover, probe);
}

static bool is_supported(struct mover *mover, const struct body_extent *extent) {
    return is_barred(mover, extent, Y, false, extent->low[Y]);
}

// Goes at most a step along one axis. False if it was stopped short.
static bool stride(struct mover *mover, struct body_extent *extent, int axis, int64_t units) {
    assert(llabs(units) <= STEP_UNITS);
    int64_t face = units > 0 ? extent->high[axis] : extent->low[axis];
    int64_t level = (face + (units > 0 ? STEP_UNITS - 1 : 0)) & -(int64_t)STEP_UNITS;
    bool is_stopped =
        llabs(units) > llabs(level - face) && is_barred(mover, extent, axis, units > 0, level);
    extent->low[axis] += is_stopped ? level - face : units;
    extent->high[axis] += is_stopped ? level - face : units;
    return !is_stopped;
}

// Takes a level stride from the least height that lets it through, which is that of a ledge.
static bool step_up(struct mover *mover, struct body_extent *extent, int axis, int64_t units,
                    int64_t step_height) {
    struct body_extent raised = *extent;
    for (int64_t rise = STEP_UNITS; rise <= step_height; rise += STEP_UNITS) {
        if (!stride(mover, &raised, Y, STEP_UNITS)) {
            break;
        }
        struct body_extent moved = raised;
        if (stride(mover, &moved, axis, units)) {
            *extent = moved;
            return true;
        }
    }
    return false;
}

static void sweep(struct mover *mover, struct body_extent *extent, const int64_t *motion,
                  int64_t step_height, bool *is_blocked) {
    int64_t longest = max_int64(llabs(motion[X]), max_int64(llabs(motion[Y]), llabs(motion[Z])));
    int64_t stride_count = longest / STEP_UNITS + 1;
    // Falling comes first, so that a body lands on a ledge before it moves along it.
    const int order[AXIS_COUNT] = {Y, X, Z};
    for (int64_t i = 0; i < stride_count && !mover->cursor.has_failed; i++) {
        for (int turn = 0; turn < AXIS_COUNT; turn++) {
            int axis = order[turn];
            int64_t units = motion[axis] * (i + 1) / stride_count - motion[axis] * i / stride_count;
            int64_t goal = extent->low[axis] + units;
            if (is_blocked[axis] || stride(mover, extent, axis, units)) {
                continue;
            }
            bool may_step = axis != Y && step_height > 0 && is_supported(mover, extent);
            is_blocked[axis] =
                !may_step || !step_up(mover, extent, axis, goal - extent->low[axis], step_height);
        }
    }
}

static bool is_stuck(struct mover *mover, const struct body_extent *extent) {
    return meets_any(mover, (struct body_probe){*extent, AXIS_COUNT});
}

static void sense(struct mover *mover, const struct body_extent *extent, trn_body *body) {
    struct cursor *cursor = &mover->cursor;
    struct cell_range cells = cells_of(extent);
    body->is_on_ground = is_supported(mover, extent);
    body->has_feet_in_liquid = any_cell(cursor, one_layer(cells, Y, cells.first[Y]), is_wet);
    trn_position eyes = {to_units(body->feet.x) >> UNIT_BITS,
                         (extent->low[Y] + to_units(body->eye_height)) >> UNIT_BITS,
                         to_units(body->feet.z) >> UNIT_BITS};
    int64_t eye_units = extent->low[Y] + to_units(body->eye_height) - eyes.y * (1 << UNIT_BITS);
    int surface = liquid_height(info_of(cursor->world, cursor_read(cursor, eyes)));
    body->has_eyes_in_liquid =
        is_wet(cursor, eyes) && eye_units * TRN_SHAPE_STEPS < surface * (1 << UNIT_BITS);
}

// False for NaN.
static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool is_no_longer_than(trn_vector vector, double across, double up) {
    return fabs(vector.x) <= across && fabs(vector.y) <= up && fabs(vector.z) <= across;
}

static bool read_body(trn_body *ours, const trn_body *theirs, trn_error *error) {
    if (!memory_copy_sized(ours, sizeof *ours, theirs, "trn_body", error)) {
        return false;
    }
    if (!is_within(ours->width, 0.01, 64) || !is_within(ours->height, 0.01, 64) ||
        !is_within(ours->eye_height, 0, 64) || !is_within(ours->step_height, 0, 64)) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "a body's width and height must be from 0.01 to 64 blocks, and its eye "
                         "height and step height from 0 to 64");
    }
    if (!is_no_longer_than(ours->feet, (double)TRN_HORIZONTAL_LIMIT, TRN_VERTICAL_LIMIT)) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "a body must be in the world: x and z within 2^40 of zero, y within %d",
                         TRN_VERTICAL_LIMIT);
    }
    return true;
}

bool trn_world_move(trn_world *world, trn_body *body, trn_vector motion, trn_error *error) {
    trn_body ours;
    if (!read_body(&ours, body, error)) {
        return false;
    }
    if (!is_no_longer_than(motion, REACH_LIMIT, REACH_LIMIT) ||
        !is_no_longer_than(ours.carry, 1, 1)) {
        return error_set(error, TRN_BEYOND_LIMIT, "a move is limited to %d blocks along each axis",
                         REACH_LIMIT);
    }
    double wanted[AXIS_COUNT] = {motion.x + ours.carry.x, motion.y + ours.carry.y,
                                 motion.z + ours.carry.z};
    int64_t units[AXIS_COUNT] = {to_units(wanted[X]), to_units(wanted[Y]), to_units(wanted[Z])};
    bool is_blocked[AXIS_COUNT] = {false};
    struct mover mover = {.cursor = {.world = world, .error = error}};
    struct body_extent extent = extent_of(&ours);
    // This also finds the shapes that it begins among. No move takes a free body into a block.
    bool was_stuck = is_stuck(&mover, &extent);
    sweep(&mover, &extent, units, to_units(ours.step_height), is_blocked);
    ours.is_stuck = was_stuck && is_stuck(&mover, &extent);

    ours.feet =
        (trn_vector){to_blocks((extent.low[X] + extent.high[X]) / 2), to_blocks(extent.low[Y]),
                     to_blocks((extent.low[Z] + extent.high[Z]) / 2)};
    ours.carry = (trn_vector){is_blocked[X] ? 0 : wanted[X] - to_blocks(units[X]),
                              is_blocked[Y] ? 0 : wanted[Y] - to_blocks(units[Y]),
                              is_blocked[Z] ? 0 : wanted[Z] - to_blocks(units[Z])};
    ours.is_blocked_x = is_blocked[X];
    ours.is_blocked_y = is_blocked[Y];
    ours.is_blocked_z = is_blocked[Z];
    sense(&mover, &extent, &ours);
    if (!cursor_close(&mover.cursor)) {
        return false;
    }
    sized_return(body, &ours, sizeof ours);
    return true;
}

bool trn_body_overlaps(const trn_body *body, trn_position position) {
    trn_body ours;
    if (!read_body(&ours, body, NULL)) {
        return false;
    }
    struct body_extent extent = extent_of(&ours);
    struct cell_range cells = cells_of(&extent);
    return position.x >= cells.first[X] && position.x <= cells.last[X] &&
           position.y >= cells.first[Y] && position.y <= cells.last[Y] &&
           position.z >= cells.first[Z] && position.z <= cells.last[Z];
}

// Always false but for a failure, so that `any_cell` goes through them all.
static bool fails_to_trample(struct cursor *cursor, trn_position position) {
    if (info_of(cursor->world, cursor_read(cursor, position))->block_class == TRN_CLASS_PLANT &&
        !world_remove_plant(cursor->world, position, cursor->error)) {
        cursor->has_failed = true;
    }
    return cursor->has_failed;
}

bool trn_world_trample(trn_world *world, const trn_body *body, trn_error *error) {
    trn_body ours;
    if (!read_body(&ours, body, error)) {
        return false;
    }
    if (!ours.is_on_ground || !world->generator.recipe->tramples_plants) {
        return true;
    }
    struct body_extent extent = extent_of(&ours);
    struct cell_range cells = cells_of(&extent);
    struct cursor cursor = {.world = world, .error = error};
    any_cell(&cursor, one_layer(cells, Y, cells.first[Y]), fails_to_trample);
    return cursor_close(&cursor);
}
