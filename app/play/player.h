// Walking, swimming and flying, at a fixed step. Knows nothing of windows.
#ifndef TERRANE_PLAY_PLAYER_H
#define TERRANE_PLAY_PLAYER_H

#include <terrane/physics.h>
#include <terrane/world_file.h>

#define STEP_SECONDS (1.0 / 128)

// What the player is asking for.
struct controls {
    double forward, right; // from -1 to 1
    bool rise;             // jumps, or swims or flies up
    bool sink;
    bool sprint;
};

struct player {
    trn_body body;
    trn_vector velocity; // blocks a second
    double yaw, pitch;   // degrees, as a camera's
    bool is_flying, is_swimming;

    trn_vector last_feet;   // before the latest step
    double eye_lag;         // blocks by which the eyes have yet to follow the feet up a stair
    double unspent_seconds; // less than a step
    uint64_t step_count;
};

struct player player_from_saved(const trn_player *saved);
trn_player player_to_saved(const struct player *player);

// By so many degrees to the right and upward.
void player_turn(struct player *player, double right, double up);

// Runs the whole steps that fit in the time, and keeps the rest for the next call. Without
// `has_ground` the player is held still.
bool player_advance(struct player *player, trn_world *world, struct controls controls,
                    double seconds, bool has_ground, trn_error *error);

// Between the last two steps, so that the view glides at any frame rate.
trn_vector player_eyes(const struct player *player);
// The unit vector along which the player looks.
trn_vector player_gaze(const struct player *player);

#endif
