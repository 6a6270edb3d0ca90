// The state of a running game, which input.c changes, hud.c shows and play.c advances.
#ifndef TERRANE_PLAY_GAME_H
#define TERRANE_PLAY_GAME_H

#include "play/atlas.h"
#include "play/builder.h"
#include "view/renderer.h"

#include <SDL.h>
#include <terrane/anchors.h>
#include <terrane/flow.h>
#include <terrane/world_file.h>

struct play_options {
    trn_player start;
    int range, horizon; // as in trn_stream_options
    enum quality quality;
    double hour;
};

// A line of text that fades.
struct notice {
    char text[sizeof(trn_error)];
    double until; // on the game's clock
    bool is_failure;
};

#define KEY(name) SDL_SCANCODE_##name

struct game_input {
    bool has_mouse;
    // Keys that went down since the last step of physics, so that a quick tap is never lost.
    bool tapped[SDL_NUM_SCANCODES];
    uint8_t held_button; // 0 for none
    double repeat_at;
};

// What covers the middle of the view.
enum game_panel { PANEL_NONE, PANEL_HELP, PANEL_MAP, PANEL_BLOCKS };

enum { BLOCKS_PER_ROW = 16 };

struct game {
    struct window *window;
    trn_world_file *file;
    trn_world *world;
    trn_stream *stream;
    struct renderer *renderer;
    struct overlay *overlay;
    struct atlas *atlas;
    struct play_options options; // as the player has changed them

    struct player player;
    struct builder builder;
    trn_world *unwaiting; // the handle that ticks the liquids
    double next_flow_at;
    struct game_input input;
    trn_column column; // the last one that the player stood in on loaded ground
    bool has_ground;

    double seconds;       // since the game began
    double frame_seconds; // smoothed
    struct notice notice;
    enum game_panel panel;
    bool shows_read_out, has_lamp;
    int map_blocks_per_pixel;
    bool wants_screenshot;
    bool was_warned_unsaved, is_over;
};

// Makes the stream, the renderer and the overlay, and puts the player at the start.
bool game_start(struct game *game, trn_error *error);

__attribute__((format(printf, 2, 3))) void game_notify(struct game *game, const char *format, ...);
// Shows the error unless the call `succeeded`. A new one also goes to standard error.
void game_report(struct game *game, bool succeeded, const trn_error *error);

void game_set_range(struct game *game, int range);
void game_next_quality(struct game *game);
// Ends the game, unless the edits cannot be saved and the player has not yet been told so.
void game_quit(struct game *game);

#endif
