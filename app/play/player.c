// Each way of moving picks the velocity that the player wants, and how quickly to reach it.
#include "play/player.h"

#include "view/renderer.h"

#include <math.h>

#define RADIANS_PER_DEGREE (M_PI / 180)

// Blocks.
#define BODY_WIDTH 0.6
#define BODY_HEIGHT 1.8
#define BODY_STEP_HEIGHT 0.6
#define EYE_HEIGHT 1.62
#define CHEST_HEIGHT 1.15

// Blocks a second.
#define WALK_SPEED 4.5
#define SPRINT_SPEED 7.5
#define SWIM_SPEED 3.0
#define FLY_SPEED 14.0
#define FLY_SPRINT_SPEED 64.0
#define FLOAT_SPEED 0.8
#define JUMP_SPEED 8.6 // clears one block but not two
#define FALL_SPEED_LIMIT 70.0
#define GRAVITY 28.0

// The share of the gap to the wanted velocity that would close in a second.
#define GROUND_GRIP 16.0
#define AIR_GRIP 4.0
#define WATER_GRIP 5.0
#define FLIGHT_GRIP 7.0

// After a longer pause the game slows down, rather than stall again to catch up.
#define LONGEST_FRAME_SECONDS 0.25

struct player player_from_saved(const trn_player *saved) {
    struct player player = {.body = {.size = sizeof(trn_body),
                                     .feet = saved->feet,
                                     .width = BODY_WIDTH,
                                     .height = BODY_HEIGHT,
                                     .step_height = BODY_STEP_HEIGHT,
                                     .eye_height = EYE_HEIGHT},
                            .is_flying = saved->is_flying,
                            .last_feet = saved->feet};
    player_turn(&player, saved->yaw, saved->pitch);
    return player;
}

trn_player player_to_saved(const struct player *player) {
    return (trn_player){sizeof(trn_player), player->body.feet, player->yaw, player->pitch,
                        player->is_flying};
}

void player_turn(struct player *player, double right, double up) {
    player->yaw = fmod(fmod(player->yaw + right, 360) + 360, 360);
    player->pitch = fmax(-89.9, fmin(89.9, player->pitch + up));
}

trn_vector player_gaze(const struct player *player) {
    return camera_forward(&(struct camera){.yaw = player->yaw, .pitch = player->pitch});
}

trn_vector player_eyes(const struct player *player) {
    double share = player->unspent_seconds / STEP_SECONDS;
    trn_vector from = player->last_feet, to = player->body.feet;
    return (trn_vector){from.x + (to.x - from.x) * share,
                        from.y + (to.y - from.y) * share + EYE_HEIGHT - player->eye_lag,
                        from.z + (to.z - from.z) * share};
}

// The way that the keys point, with "forward" tilted by `pitch`. A diagonal is no faster.
static trn_vector heading(const struct player *player, struct controls controls, double pitch,
                          double speed) {
    double yaw = player->yaw * RADIANS_PER_DEGREE;
    double scale = speed / fmax(1, hypot(controls.forward, controls.right));
    double ahead = controls.forward * cos(pitch * RADIANS_PER_DEGREE);
    return (trn_vector){(ahead * sin(yaw) + controls.right * cos(yaw)) * scale,
                        controls.forward * sin(pitch * RADIANS_PER_DEGREE) * scale,
                        (controls.right * sin(yaw) - ahead * cos(yaw)) * scale};
}

static double approach(double speed, double wanted, double grip) {
    double next = speed + (wanted - speed) * grip * STEP_SECONDS;
    return fabs(next - wanted) < 0.01 ? wanted : next;
}

static void steer(struct player *player, trn_vector wanted, double grip) {
    player->velocity.x = approach(player->velocity.x, wanted.x, grip);
    player->velocity.z = approach(player->velocity.z, wanted.z, grip);
}

static void fly(struct player *player, struct controls controls) {
    double speed = controls.sprint ? FLY_SPRINT_SPEED : FLY_SPEED;
    steer(player, heading(player, controls, 0, speed), FLIGHT_GRIP);
    double climb = (controls.rise - controls.sink) * speed * 0.75;
    player->velocity.y = approach(player->velocity.y, climb, FLIGHT_GRIP);
}

// A swimmer goes where they look, keeps to the surface unless they look well down, and floats up.
static void swim(struct player *player, struct controls controls) {
    const trn_body *body = &player->body;
    bool dives = body->has_eyes_in_liquid || player->pitch < -30;
    double speed = SWIM_SPEED * (controls.sprint ? 1.6 : 1);
    trn_vector wanted = heading(player, controls, dives ? player->pitch : 0, speed);
    if (controls.rise != controls.sink) {
        wanted.y = controls.rise ? speed : -speed;
    } else if (body->has_eyes_in_liquid && !body->is_on_ground) {
        wanted.y += FLOAT_SPEED;
    }
    steer(player, wanted, WATER_GRIP);
    player->velocity.y = approach(player->velocity.y, wanted.y, WATER_GRIP);
}

static void walk(struct player *player, struct controls controls) {
    const trn_body *body = &player->body;
    double speed =
        (controls.sprint ? SPRINT_SPEED : WALK_SPEED) * (body->has_feet_in_liquid ? 0.7 : 1);
    steer(player, heading(player, controls, 0, speed), body->is_on_ground ? GROUND_GRIP : AIR_GRIP);
    player->velocity.y = fmax(player->velocity.y - GRAVITY * STEP_SECONDS, -FALL_SPEED_LIMIT);
    if (body->is_on_ground && controls.rise) {
        player->velocity.y = JUMP_SPEED;
    }
}

// A sprinter leaps up a step of one block unasked, which makes hills a pleasure to cross.
static bool leap_steps(struct player *player, trn_world *world, struct controls controls,
                       trn_error *error) {
    if (!controls.sprint || !player->body.is_on_ground) {
        return true;
    }
    trn_vector ahead = heading(player, controls, 0, 0.9);
    trn_body level = player->body, raised = player->body;
    if (!trn_world_move(world, &level, ahead, error) ||
        !trn_world_move(world, &raised, (trn_vector){0, 1, 0}, error) ||
        !trn_world_move(world, &raised, ahead, error)) {
        return false;
    }
    trn_vector feet = player->body.feet;
    if (hypot(raised.feet.x - feet.x, raised.feet.z - feet.z) >
        hypot(level.feet.x - feet.x, level.feet.z - feet.z) + 0.1) {
        player->velocity.y = JUMP_SPEED;
    }
    return true;
}

static bool sense_swimming(struct player *player, trn_world *world, trn_error *error) {
    trn_body chest = player->body;
    chest.eye_height = CHEST_HEIGHT;
    if (!trn_world_move(world, &chest, (trn_vector){0}, error)) {
        return false;
    }
    player->is_swimming = chest.has_eyes_in_liquid && !player->is_flying;
    return true;
}

static bool choose_velocity(struct player *player, trn_world *world, struct controls controls,
                            trn_error *error) {
    const trn_body *body = &player->body;
    if (player->is_flying) {
        fly(player, controls);
        return true;
    }
    (player->is_swimming ? swim : walk)(player, controls);
    bool climbs_out = controls.rise && body->has_feet_in_liquid && !body->has_eyes_in_liquid &&
                      (body->is_blocked_x || body->is_blocked_z);
    if (climbs_out) {
        player->velocity.y = JUMP_SPEED;
    }
    return player->is_swimming || leap_steps(player, world, controls, error);
}

// The body mounts a stair at once. The eyes glide after it, or each stair would jolt the view.
static void lag_eyes(struct player *player, double intended_rise) {
    double stepped_up = player->body.feet.y - player->last_feet.y - fmax(intended_rise, 0);
    if (stepped_up > 0.01) {
        player->eye_lag += stepped_up;
        player->last_feet.y += stepped_up;
    }
    player->eye_lag = fmax(0, player->eye_lag - (1 + 12 * player->eye_lag) * STEP_SECONDS);
}

static bool step(struct player *player, trn_world *world, struct controls controls,
                 trn_error *error) {
    trn_body *body = &player->body;
    player->last_feet = body->feet;
    player->step_count++;
    // Someone who starts inside rock, or is built over, rises out of it.
    if (body->is_stuck && body->feet.y + BODY_HEIGHT + 1 < TRN_VERTICAL_LIMIT) {
        body->feet.y = floor(body->feet.y) + 1;
        player->velocity = (trn_vector){0};
        return trn_world_move(world, body, (trn_vector){0}, error);
    }
    if (!sense_swimming(player, world, error) || !choose_velocity(player, world, controls, error)) {
        return false;
    }
    trn_vector *velocity = &player->velocity;
    trn_vector motion = {velocity->x * STEP_SECONDS, velocity->y * STEP_SECONDS,
                         velocity->z * STEP_SECONDS};
    if (!trn_world_move(world, body, motion, error)) {
        return false;
    }
    lag_eyes(player, motion.y);
    *velocity =
        (trn_vector){body->is_blocked_x ? 0 : velocity->x, body->is_blocked_y ? 0 : velocity->y,
                     body->is_blocked_z ? 0 : velocity->z};
    return player->is_flying || trn_world_trample(world, body, error);
}

bool player_advance(struct player *player, trn_world *world, struct controls controls,
                    double seconds, bool has_ground, trn_error *error) {
    if (!has_ground) {
        player->last_feet = player->body.feet;
        return true;
    }
    player->unspent_seconds += fmin(seconds, LONGEST_FRAME_SECONDS);
    while (player->unspent_seconds >= STEP_SECONDS) {
        player->unspent_seconds -= STEP_SECONDS;
        if (!step(player, world, controls, error)) {
            player->unspent_seconds = 0;
            return false;
        }
    }
    return true;
}
