#include "play/placing.h"

#include <math.h>
#include <terrane/shapes.h>

enum { NORTH, EAST, SOUTH, WEST, UP, WAY_COUNT };

static const struct {
    const char *change;
    trn_position step;
} ways[WAY_COUNT] = {{"facing=north", {0, 0, -1}},
                     {"facing=east", {1, 0, 0}},
                     {"facing=south", {0, 0, 1}},
                     {"facing=west", {-1, 0, 0}},
                     {"facing=up", {0, 1, 0}}};

// Air if the block has no such state.
static trn_block state_or_air(const trn_world *world, trn_block block, const char *changes) {
    trn_block changed;
    return trn_world_block_with(world, block, changes, &changed, NULL) ? changed : 0;
}

static bool is_in_state(const trn_world *world, trn_block block, const char *state) {
    return block && state_or_air(world, block, state) == block;
}

static trn_block changed_if_able(const trn_world *world, trn_block block, const char *changes) {
    trn_block changed = state_or_air(world, block, changes);
    return changed ? changed : block;
}

static bool is_of_kind(const trn_world *world, trn_block block, trn_block kind) {
    return trn_world_block_info(world, block)->default_state ==
           trn_world_block_info(world, kind)->default_state;
}

static int way_of_view(const struct player *player) {
    return (int)floor(fmod(fmod(player->yaw, 360) + 360 + 45, 360) / 90);
}

// A ceiling counts as a floor, which then has to be there.
static int way_of_normal(trn_position normal) {
    return normal.x ? (normal.x > 0 ? EAST : WEST) : normal.z ? (normal.z > 0 ? SOUTH : NORTH) : UP;
}

static bool is_high_on_face(const struct player *player, const trn_hit *aim, trn_position position,
                            trn_position normal) {
    double y = player_eyes(player).y + player_gaze(player).y * aim->distance;
    return normal.y ? normal.y < 0 : y - (double)position.y > 0.5;
}

// A second door to the right of the first is hung on the right, so that the pair opens in the
// middle.
static bool has_twin_on_left(trn_world *world, trn_block block, trn_position position, int way) {
    trn_position step = ways[(way + 3) % 4].step;
    trn_block left;
    return trn_world_get(world,
                         (trn_position){position.x + step.x, position.y, position.z + step.z},
                         &left, NULL) &&
           is_of_kind(world, left, block) && is_in_state(world, left, "hinge=left");
}

trn_block placing_state(trn_world *world, trn_block block, const struct player *player,
                        const trn_hit *aim, trn_position position, trn_position normal) {
    int way = way_of_view(player);
    if (state_or_air(world, block, ways[UP].change)) {
        way = way_of_normal(normal);
    } else if (state_or_air(world, block, "open=true,half=top")) {
        way = (way + 2) % 4; // a trapdoor is hinged on its far side
    }
    block = changed_if_able(world, block, ways[way].change);
    block = changed_if_able(world, block, normal.x ? "axis=x" : normal.z ? "axis=z" : "axis=y");
    block = changed_if_able(
        world, block, is_high_on_face(player, aim, position, normal) ? "half=top" : "half=bottom");
    return state_or_air(world, block, "hinge=right") &&
                   has_twin_on_left(world, block, position, way)
               ? changed_if_able(world, block, "hinge=right")
               : block;
}

trn_block placing_doubled(const trn_world *world, trn_block held, const trn_hit *aim) {
    bool completes = aim->normal.y && is_of_kind(world, held, aim->block) &&
                     is_in_state(world, aim->block, aim->normal.y > 0 ? "half=bottom" : "half=top");
    return completes ? state_or_air(world, aim->block, "half=both") : 0;
}

int placing_other_part(const trn_world *world, trn_block block, trn_block *other) {
    bool is_lower = is_in_state(world, block, "part=lower");
    *other = state_or_air(world, block, is_lower ? "part=upper" : "part=lower");
    return !*other ? 0 : is_lower ? 1 : -1;
}

bool placing_mount(const trn_world *world, trn_block block, trn_position *step) {
    for (int way = 0; way < WAY_COUNT && state_or_air(world, block, ways[UP].change); way++) {
        if (is_in_state(world, block, ways[way].change)) {
            *step = (trn_position){-ways[way].step.x, -ways[way].step.y, -ways[way].step.z};
            return true;
        }
    }
    return false;
}

trn_block placing_swung(const trn_world *world, trn_block block) {
    return state_or_air(world, block,
                        is_in_state(world, block, "open=true") ? "open=false" : "open=true");
}

bool placing_overlaps(const trn_world *world, trn_block block, trn_position position,
                      const trn_body *body) {
    const trn_block_info *info = trn_world_block_info(world, block);
    if (!info->collides || !trn_body_overlaps(body, position)) {
        return false;
    }
    // Bodies touch blocks exactly on a grid of their own, which this margin is finer than.
    const double margin = 1.0 / 8192, radius = body->width / 2;
    double x = body->feet.x - (double)position.x, y = body->feet.y - (double)position.y;
    double z = body->feet.z - (double)position.z;
    const double low[3] = {x - radius, y, z - radius},
                 high[3] = {x + radius, y + body->height, z + radius};
    bool overlaps = info->joins; // its arms could reach anywhere in its space
    for (uint32_t i = 0; i < info->box_count && !overlaps; i++) {
        overlaps = true;
        for (int axis = 0; axis < 3; axis++) {
            overlaps &= low[axis] + margin < (double)info->boxes[i].high[axis] / TRN_SHAPE_STEPS &&
                        high[axis] - margin > (double)info->boxes[i].low[axis] / TRN_SHAPE_STEPS;
        }
    }
    return overlaps;
}
