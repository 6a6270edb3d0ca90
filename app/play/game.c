#include "play/game.h"

#include "view/errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 3.0
#define FAILURE_SECONDS 8.0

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

bool game_start(struct game *game, trn_error *error) {
    trn_stream_options options = stream_options(&game->options);
    game->stream = trn_stream_create(game->world, &options, error);
    game->renderer =
        game->stream ? renderer_create(game->world, game->options.quality, error) : NULL;
    game->overlay = game->renderer ? overlay_create(game->world, error) : NULL;
    if (!game->overlay) {
        return false;
    }
    game->unwaiting = trn_world_without_waiting(game->world, error);
    if (!game->unwaiting) {
        return false;
    }
    game->player = player_from_saved(&game->options.start);
    builder_start(&game->builder, game->world);
    game->column.size = sizeof game->column;
    game->shows_read_out = true;
    game->map_blocks_per_pixel = 4;
    game_notify(game, "F1 shows the keys");
    game->notice.until = FAILURE_SECONDS;
    return true;
}
