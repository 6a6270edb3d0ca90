// The game's loop: input, physics, streaming, drawing.
#include "play/game.h"

#include "view/errors.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/output.h>
#include <time.h>
#include <unistd.h>

#define NOTICE_SECONDS 3.0
#define FAILURE_SECONDS 8.0
#define FIELD_OF_VIEW 70.0
// Where the display does not pace the frames, or the window is hidden.
#define SHORTEST_FRAME_SECONDS (1.0 / 250)
#define HIDDEN_FRAME_SECONDS 0.1

void game_notify(struct game *game, const char *format, ...) {
    game->notice = (struct notice){.until = game->seconds + NOTICE_SECONDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(game->notice.text, sizeof game->notice.text, format, arguments);
    va_end(arguments);
}

void game_report(struct game *game, bool succeeded, const trn_error *error) {
    if (succeeded) {
        return;
    }
    bool is_failure = error->status != TRN_BAD_ARGUMENT;
    if (is_failure && strcmp(game->notice.text, error->message) != 0) {
        fprintf(stderr, "%s\n", error->message);
    }
    game_notify(game, "%s", error->message);
    game->notice.is_failure = is_failure;
    game->notice.until = game->seconds + (is_failure ? FAILURE_SECONDS : NOTICE_SECONDS);
}

static trn_stream_options stream_options(const struct play_options *options) {
    return (trn_stream_options){.size = sizeof(trn_stream_options),
                                .range = options->range,
                                .horizon = options->horizon,
                                .detail = options->quality == QUALITY_LOW ? 0.5f : 1};
}

static bool configure(struct game *game, struct play_options options) {
    trn_stream_options wanted = stream_options(&options);
    trn_error error;
    bool is_done = trn_stream_configure(game->stream, &wanted, &error) &&
                   (options.quality == game->options.quality ||
                    renderer_set_quality(game->renderer, options.quality, &error));
    game->options = is_done ? options : game->options;
    game_report(game, is_done, &error);
    return is_done;
}

void game_set_range(struct game *game, int range) {
    struct play_options options = game->options;
    options.range = SDL_clamp(range, TRN_CHUNK_SIZE, TRN_RANGE_LIMIT);
    if (configure(game, options)) {
        game_notify(game, "Range: %d blocks", options.range);
    }
}

void game_next_quality(struct game *game) {
    struct play_options options = game->options;
    options.quality = (options.quality + 1) % QUALITY_COUNT;
    if (configure(game, options)) {
        game_notify(game, "Quality: %s", quality_names[options.quality]);
    }
}

void game_quit(struct game *game) {
    trn_error error;
    game->is_over = game->was_warned_unsaved || trn_world_file_flush(game->file, &error);
    if (!game->is_over) {
        fprintf(stderr, "%s\n", error.message);
        view_fail(&error, TRN_FILE_ERROR,
                  "Quit again to leave without the edits that are not saved");
        game_report(game, false, &error);
        game->was_warned_unsaved = true;
    }
}

static void name_screenshot(char *name, size_t capacity) {
    char stamp[32];
    time_t now = time(NULL);
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
    snprintf(name, capacity, "terrane-%s.png", stamp);
    for (int copy = 2; access(name, F_OK) == 0; copy++) {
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
        .outline = game->builder.aim.position,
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

static bool start(struct game *game, trn_error *error) {
    trn_stream_options options = stream_options(&game->options);
    game->stream = trn_stream_create(game->world, &options, error);
    game->renderer =
        game->stream ? renderer_create(game->world, game->options.quality, error) : NULL;
    game->overlay = game->renderer ? overlay_create(game->world, error) : NULL;
    if (!game->overlay) {
        return false;
    }
    game->player = player_from_saved(&game->options.start);
    builder_start(&game->builder, game->world);
    game->column.size = sizeof game->column;
    game->shows_read_out = game->has_lamp = true;
    game->map_blocks_per_pixel = 4;
    SDL_StopTextInput();
    input_grab_mouse(game, true);
    game_notify(game, "F1 shows the keys");
    game->notice.until = FAILURE_SECONDS;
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
    bool is_played = start(game, error) && run(game, error);
    input_grab_mouse(game, false);
    bool is_saved = trn_world_file_flush(file, is_played ? error : NULL);

    atlas_destroy(game->atlas);
    overlay_destroy(game->overlay);
    renderer_destroy(game->renderer);
    trn_stream_destroy(game->stream);
    free(game);
    return is_played && is_saved;
}
