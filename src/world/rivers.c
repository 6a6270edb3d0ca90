// The public face of the river network.
#include "base/error.h"
#include "water/network.h"
#include "water/water.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

static bool is_in_world(int64_t coordinate, int64_t size) {
    return coordinate >= -TRN_HORIZONTAL_LIMIT && coordinate <= TRN_HORIZONTAL_LIMIT - size;
}

static bool walk(trn_world *world, struct plot blocks, trn_reach_visitor *visit, void *context,
                 trn_error *error) {
    const struct basins *basins = water_basins(world->generator.water);
    if (!basins || blocks.width == 0 || blocks.depth == 0) {
        return true;
    }
    struct arena *scratch = jobs_enter(world->generator.jobs);
    if (!scratch) {
        return error_out_of_memory(error);
    }
    trn_status status = network_visit(basins, blocks, visit, context, scratch);
    jobs_leave(world->generator.jobs, scratch);
    if (status == TRN_CANCELLED) {
        return error_set(error, TRN_CANCELLED, "cancelled");
    }
    return status == TRN_OK || error_out_of_memory(error);
}

bool trn_world_rivers(trn_world *world, trn_box box, trn_reach_visitor *visit, void *context,
                      trn_error *error) {
    if (!visit || box.width < 0 || box.depth < 0) {
        return error_set(error, TRN_BAD_ARGUMENT, "%s",
                         visit ? "the box has a negative size" : "the visitor is NULL");
    }
    if (box.width > TRN_RIVER_SEARCH_LIMIT || box.depth > TRN_RIVER_SEARCH_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "a box of rivers may be at most %" PRId64 " blocks wide and deep",
                         TRN_RIVER_SEARCH_LIMIT);
    }
    if (!is_in_world(box.x, box.width) || !is_in_world(box.z, box.depth)) {
        return error_set(error, TRN_BEYOND_LIMIT, "the box reaches beyond the edge of the world");
    }
    return walk(world, (struct plot){box.x, box.z, (int)box.width, (int)box.depth}, visit, context,
                error);
}

struct search {
    double x, z;
    float least_discharge;
    double squared_distance; // of the best so far; at first, the most that is allowed
    trn_river_place best;
};

static bool consider_reach(void *context, const trn_reach *reach) {
    struct search *search = context;
    for (size_t i = 1; i < reach->point_count && reach->discharge >= search->least_discharge; i++) {
        trn_vector from = reach->points[i - 1], to = reach->points[i];
        double run_x = to.x - from.x, run_z = to.z - from.z;
        double x = search->x - from.x, z = search->z - from.z;
        double along = (x * run_x + z * run_z) / (run_x * run_x + run_z * run_z + 1e-9);
        along = fmin(fmax(along, 0), 1);
        x -= along * run_x;
        z -= along * run_z;
        if (x * x + z * z < search->squared_distance) {
            search->squared_distance = x * x + z * z;
            search->best =
                (trn_river_place){.position = {(int64_t)floor(search->x - x),
                                               (int64_t)floor(from.y + along * (to.y - from.y)),
                                               (int64_t)floor(search->z - z)},
                                  .reach = reach->id,
                                  .discharge = reach->discharge,
                                  .width = reach->width};
        }
    }
    return true;
}

bool trn_world_nearest_river(trn_world *world, int64_t x, int64_t z, int64_t radius,
                             float least_discharge, trn_river_place *place, trn_error *error) {
    enum { FIRST_REACH = 512 };
    if (!place || place->size < sizeof place->size || radius < 0) {
        return error_set(error, TRN_BAD_ARGUMENT, "%s",
                         radius < 0 ? "the radius is negative" : "set the trn_river_place's size");
    }
    if (radius > TRN_RIVER_SEARCH_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "the radius may be at most %" PRId64 " blocks",
                         TRN_RIVER_SEARCH_LIMIT);
    }
    if (!is_in_world(x, 1) || !is_in_world(z, 1)) {
        return error_set(error, TRN_BEYOND_LIMIT, "the place is beyond the edge of the world");
    }
    double limit = (double)radius + 1;
    struct search search = {(double)x + 0.5, (double)z + 0.5, least_discharge, limit * limit, {0}};
    // Ever larger squares, until one holds the circle through the best place found.
    for (int reach = 0; (double)reach * reach < search.squared_distance;) {
        reach = min_int(max_int(2 * reach, FIRST_REACH), (int)sqrt(search.squared_distance) + 1);
        if (!walk(world, plot_grown((struct plot){x, z, 1, 1}, reach), consider_reach, &search,
                  error)) {
            return false;
        }
    }
    if (!search.best.reach) {
        return error_set(error, TRN_NOT_FOUND, "there is no such river within %" PRId64 " blocks",
                         radius);
    }
    search.best.size = place->size;
    memcpy(place, &search.best, place->size < sizeof *place ? place->size : sizeof *place);
    return true;
}
