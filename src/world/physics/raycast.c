// Walks a ray from block to block, after Amanatides and Woo (1987).
//
// The distance to each boundary is worked out afresh from a count of blocks and the origin's
// fraction, so no error builds up along the ray and none comes from a large coordinate.
#include "base/error.h"
#include "base/limits.h"
#include "base/sized.h"
#include "world/physics/joining.h"

#include <terrane/physics.h>

struct ray_axis {
    int64_t block;
    int step;     // -1, 0 or 1
    double speed; // blocks along this axis for each block along the ray
    double gap;   // along this axis, from the origin to the first boundary
    int crossings;
    double next_distance; // along the ray, to the next boundary
};

static void aim_at_next_boundary(struct ray_axis *axis) {
    axis->next_distance = axis->step ? (axis->gap + axis->crossings) / axis->speed : INFINITY;
}

static struct ray_axis start_axis(double origin, double direction) {
    double fraction = origin - floor(origin);
    struct ray_axis axis = {.block = (int64_t)floor(origin),
                            .step = (direction > 0) - (direction < 0),
                            .speed = fabs(direction),
                            .gap = direction > 0 ? 1 - fraction : fraction};
    aim_at_next_boundary(&axis);
    return axis;
}

// Scaling first keeps the squares of a very long or very short vector in range.
static trn_vector unit_vector(trn_vector vector) {
    double largest = fmax(fabs(vector.x), fmax(fabs(vector.y), fabs(vector.z)));
    trn_vector scaled = {vector.x / largest, vector.y / largest, vector.z / largest};
    double length = sqrt(scaled.x * scaled.x + scaled.y * scaled.y + scaled.z * scaled.z);
    return (trn_vector){scaled.x / length, scaled.y / length, scaled.z / length};
}

// Clips the ray to the box's extent along each axis in turn: the slab method. `origin` counts from
// the block's corner. Keeps the hit if it is nearer than the one so far.
static void try_box(const double origin[3], const double direction[3], trn_shape_box box,
                    trn_hit *hit) {
    double enters = 0, leaves = INFINITY;
    int entry_axis = -1;
    for (int axis = 0; axis < 3; axis++) {
        double low = (double)box.low[axis] / SHAPE_STEPS - origin[axis];
        double high = (double)box.high[axis] / SHAPE_STEPS - origin[axis];
        if (direction[axis] == 0) {
            leaves = low <= 0 && high > 0 ? leaves : -1;
            continue;
        }
        double first = (direction[axis] > 0 ? low : high) / direction[axis];
        entry_axis = first >= enters ? axis : entry_axis;
        enters = fmax(enters, first);
        leaves = fmin(leaves, (direction[axis] > 0 ? high : low) / direction[axis]);
    }
    if (enters <= leaves && leaves > 0 && enters <= hit->distance) {
        int sign = entry_axis >= 0 && direction[entry_axis] > 0 ? -1 : 1;
        hit->is_found = true;
        hit->distance = enters;
        hit->normal = (trn_position){sign * (entry_axis == 0), sign * (entry_axis == 1),
                                     sign * (entry_axis == 2)};
    }
}

static trn_hit try_shape(struct cursor *cursor, const trn_ray *ray, trn_position position,
                         trn_block block) {
    const trn_block_info *info = info_of(cursor->world, cursor_join(cursor, position, block));
    const double origin[3] = {ray->origin.x - (double)position.x,
                              ray->origin.y - (double)position.y,
                              ray->origin.z - (double)position.z};
    const double direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    trn_hit hit = {.block = block, .position = position, .distance = ray->reach};
    for (uint32_t i = 0; i < info->box_count; i++) {
        try_box(origin, direction, info->boxes[i], &hit);
    }
    return hit;
}

static trn_hit walk(struct cursor *cursor, const trn_ray *ray) {
    struct ray_axis axes[3] = {start_axis(ray->origin.x, ray->direction.x),
                               start_axis(ray->origin.y, ray->direction.y),
                               start_axis(ray->origin.z, ray->direction.z)};
    const struct ray_axis *crossed = NULL;
    for (double distance = 0; distance <= ray->reach && !cursor->has_failed;) {
        trn_position position = {axes[0].block, axes[1].block, axes[2].block};
        trn_block block = cursor_read(cursor, position);
        const trn_block_info *info = info_of(cursor->world, block);
        bool stops = ray->classes ? ray->classes >> info->block_class & 1 : info->collides;
        if (stops && info->boxes && !info->is_cube) {
            trn_hit hit = try_shape(cursor, ray, position, block);
            if (hit.is_found) {
                return hit;
            }
        } else if (stops) {
            trn_position face = {crossed == &axes[0] ? -crossed->step : 0,
                                 crossed == &axes[1] ? -crossed->step : 0,
                                 crossed == &axes[2] ? -crossed->step : 0};
            return (trn_hit){.is_found = true,
                             .block = block,
                             .position = position,
                             .normal = face,
                             .distance = distance};
        }
        // One axis at a time, even through a corner, so that no ray slips between two blocks.
        struct ray_axis *next = axes[1].next_distance < axes[0].next_distance ? &axes[1] : &axes[0];
        next = axes[2].next_distance < next->next_distance ? &axes[2] : next;
        distance = next->next_distance;
        next->block += next->step;
        next->crossings++;
        aim_at_next_boundary(next);
        crossed = next;
    }
    return (trn_hit){0};
}

static bool check_ray(const trn_ray *ray, trn_error *error) {
    const double limit = 2.0 * TRN_HORIZONTAL_LIMIT;
    trn_vector origin = ray->origin;
    if (!(fabs(origin.x) < limit && fabs(origin.y) < limit && fabs(origin.z) < limit)) {
        return error_set(error, TRN_BEYOND_LIMIT, "a ray's origin must lie within 2^41 of zero");
    }
    if (isnan(ray->direction.x + ray->direction.y + ray->direction.z)) {
        return error_set(error, TRN_BAD_ARGUMENT, "a ray's direction must be finite and not zero");
    }
    if (!(ray->reach >= 0 && ray->reach <= REACH_LIMIT)) {
        return error_set(error, TRN_BEYOND_LIMIT, "a ray's reach must be from 0 to %d blocks",
                         REACH_LIMIT);
    }
    return true;
}

bool trn_world_raycast(trn_world *world, const trn_ray *ray, trn_hit *hit, trn_error *error) {
    trn_ray ours;
    trn_hit result;
    if (!memory_copy_sized(&ours, sizeof ours, ray, "trn_ray", error) ||
        !memory_copy_sized(&result, sizeof result, hit, "trn_hit", error)) {
        return false;
    }
    ours.direction = unit_vector(ours.direction);
    if (!check_ray(&ours, error)) {
        return false;
    }
    struct cursor cursor = {.world = world, .error = error};
    result = walk(&cursor, &ours);
    sized_return(hit, &result, sizeof result);
    return cursor_close(&cursor);
}
