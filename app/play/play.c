// The game's loop: input, physics, streaming, drawing.
#include "play/play.h"

#include "platform.h"
#include "play/hud.h"
#include "play/input.h"
#include "view/errors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/output.h>
#include <time.h>

#define FIELD_OF_VIEW 70.0
// Where the display does not pace the frames, or the window is hidden.
#define SHORTEST_FRAME_SECONDS (1.0 / 250)
#define HIDDEN_FRAME_SECONDS 0.1

static void name_screenshot(char *name, size_t capacity) {
    char stamp[32];
    time_t now = time(NULL);
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
    snprintf(name, capacity, "terrane-%s.png", stamp);
    for (int copy = 2; platform_exists(name); copy++) {
        snprintf(name, capacity, "terrane-%s-%d.png", stamp, copy);
    }
}

static void take_screenshot(struct game *game, struct viewport viewport) {
    char name[64];
    name_screenshot(name, sizeof name);
    trn_picture picture = {viewport.width, viewport.height,
                           calloc((size_t)viewport.width * viewport.height, sizeof(trn_color))};
    trn_error error = {TRN_OUT_OF_MEMORY, .message = "no memory for a screenshot"};
    if (picture.pixels) {
        viewport_read(viewport, picture.pixels);
    }
    bool is_saved = picture.pixels && trn_picture_save(name, &picture, NULL, &error);
    free(picture.pixels);
    game_report(game, is_saved, &error);
    if (is_saved) {
        game_notify(game, "Saved %s", name);
        fprintf(stderr, "Saved %s\n", name);
    }
}

// Nothing asks the world about ground that has not loaded, so no frame waits for a watershed.
static void move_player(struct game *game, struct controls controls, double seconds) {
    struct player *player = &game->player;
    game->has_ground = trn_stream_has_ground(game->stream, player->body.feet);
    uint64_t steps_before = player->step_count;
    trn_error error;
    game_report(game,
                player_advance(player, game->world, controls, seconds, game->has_ground, &error),
                &error);
    if (player->step_count != steps_before || !game->has_ground) {
        memset(game->input.tapped, 0, sizeof game->input.tapped);
    }
    game->builder.aim.is_found = false;
    if (game->has_ground) {
        game_report(game,
                    builder_aim(&game->builder, player, &error) &&
                        trn_world_column(game->world, (int64_t)floor(player->body.feet.x),
                                         (int64_t)floor(player->body.feet.z), &game->column,
                                         &error),
                    &error);
    }
    trn_player saved = player_to_saved(player);
    trn_world_file_set_player(game->file, &saved);
}

// A tick whose chunks are still on their way is tried again at the next frame.
static void move_liquids(struct game *game) {
    if (game->seconds < game->next_flow_at) {
        return;
    }
    trn_error error;
    bool is_done = trn_world_flow(game->unwaiting, 0, NULL, &error);
    if (is_done || error.status != TRN_NOT_LOADED) {
        game->next_flow_at = game->seconds + 1.0 / TRN_FLOW_TICKS_A_SECOND;
        game_report(game, is_done, &error);
    }
}

static struct scene describe_scene(const struct game *game) {
    const struct player *player = &game->player;
    return (struct scene){
        .camera = {player_eyes(player), player->yaw, player->pitch, FIELD_OF_VIEW},
        .hour = game->options.hour,
        .seconds = game->seconds,
        .reach = SDL_max(game->options.range, game->options.horizon),
        .sky_color = game->column.sky_color,
        .water_color = game->column.water_color,
        .underwater = player->body.has_eyes_in_liquid,
        .lamp = game->has_lamp,
        .has_outline = game->builder.aim.is_found,
        .outline = builder_aimed_bounds(&game->builder),
    };
}

static bool draw(struct game *game, trn_error *error) {
    struct scene scene = describe_scene(game);
    struct viewport viewport = window_viewport(game->window);
    if (!renderer_draw(game->renderer, &scene, viewport, error)) {
        return false;
    }
    hud_draw(game, viewport);
    if (game->wants_screenshot) {
        game->wants_screenshot = false;
        take_screenshot(game, viewport);
    }
    window_present(game->window);
    return true;
}

static bool run_frame(struct game *game, double seconds, bool is_hidden, trn_error *error) {
    game->seconds += seconds;
    game->frame_seconds += (seconds - game->frame_seconds) * fmin(1, seconds * 3);
    move_player(game, input_read(game, seconds), seconds);
    move_liquids(game);
    // A warning holds only until saving works again.
    game->was_warned_unsaved &= !trn_world_file_can_save(game->file, NULL);

    trn_error trouble;
    trn_stream_move(game->stream, player_eyes(&game->player), player_gaze(&game->player));
    game_report(game, trn_stream_check(game->stream, &trouble), &trouble);
    if (game->panel == PANEL_MAP) {
        game_report(game,
                    atlas_update(game->atlas, game->overlay, game->player.body.feet,
                                 game->map_blocks_per_pixel, &trouble),
                    &trouble);
    }
    return renderer_receive(game->renderer, game->stream, UPLOAD_BYTES_PER_FRAME, error) &&
           (is_hidden || draw(game, error));
}

static bool run(struct game *game, trn_error *error) {
    SDL_StopTextInput();
    input_grab_mouse(game, true);
    double last = clock_seconds();
    while (!game->is_over) {
        bool is_hidden = SDL_GetWindowFlags(window_handle(game->window)) & SDL_WINDOW_MINIMIZED;
        double spare =
            last + (is_hidden ? HIDDEN_FRAME_SECONDS : SHORTEST_FRAME_SECONDS) - clock_seconds();
        if (spare > 0) {
            SDL_Delay((uint32_t)(spare * 1000));
        }
        double now = clock_seconds();
        if (!run_frame(game, now - last, is_hidden, error)) {
            return false;
        }
        last = now;
    }
    return true;
}

bool play(struct window *window, trn_world_file *file, const struct play_options *options,
          trn_error *error) {
    trn_world *world = trn_world_file_world(file);
    struct game *game = calloc(1, sizeof *game);
    struct atlas *atlas = atlas_create(world);
    if (!game || !atlas) {
        free(game);
        atlas_destroy(atlas);
        return view_out_of_memory(error);
    }
    game->window = window;
    game->file = file;
    game->world = world;
    game->atlas = atlas;
    game->options = *options;
    bool is_played = game_start(game, error) && run(game, error);
    input_grab_mouse(game, false);
    bool is_saved = trn_world_file_flush(file, is_played ? error : NULL);

    atlas_destroy(game->atlas);
    overlay_destroy(game->overlay);
    renderer_destroy(game->renderer);
    trn_stream_destroy(game->stream);
    trn_world_destroy(game->unwaiting);
    free(game);
    return is_played && is_saved;
}
