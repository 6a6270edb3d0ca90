#include "play/input.h"

#include "play/hud.h"

#include <math.h>

#define DEGREES_PER_MOUSE_UNIT 0.12
#define DEGREES_PER_KEY_SECOND 110.0
#define REPEAT_SECONDS 0.25

void input_grab_mouse(struct game *game, bool has_mouse) {
    SDL_SetRelativeMouseMode(has_mouse ? SDL_TRUE : SDL_FALSE);
    game->input.has_mouse = has_mouse;
    game->input.held_button = 0;
}

// The aim is taken afresh, since the mouse or an earlier click may have changed it in this frame.
static void use_button(struct game *game, uint8_t button, bool is_repeat) {
    trn_error error;
    bool is_done = !game->has_ground || builder_aim(&game->builder, &game->player, &error);
    if (is_done && button == SDL_BUTTON_LEFT) {
        is_done = builder_remove(&game->builder, &error);
    } else if (is_done && button == SDL_BUTTON_RIGHT && builder_aims_at_door(&game->builder)) {
        game->input.held_button = 0; // or it would go on to build in the doorway
        is_done = is_repeat || builder_swing(&game->builder, &game->player, &error);
    } else if (is_done && button == SDL_BUTTON_RIGHT) {
        is_done = builder_place(&game->builder, &game->player, &error);
    } else if (is_done && button == SDL_BUTTON_MIDDLE) {
        builder_pick(&game->builder);
    }
    game_report(game, is_done, &error);
    game->input.repeat_at = game->seconds + REPEAT_SECONDS;
}

static void zoom_map(struct game *game, bool is_closer) {
    int scale = is_closer ? game->map_blocks_per_pixel / 2 : game->map_blocks_per_pixel * 2;
    game->map_blocks_per_pixel = SDL_clamp(scale, ATLAS_FINEST_SCALE, ATLAS_COARSEST_SCALE);
}

static void step_range(struct game *game, bool is_further) {
    int range = game->options.range;
    int step = range + is_further > 512 ? 128 : TRN_CHUNK_SIZE;
    game_set_range(game, range + (is_further ? step : -step));
}

// Keys that go on acting while they are held.
static void repeat_key(struct game *game, SDL_Scancode key) {
    trn_error error;
    if (key == KEY(Q) || key == KEY(E)) {
        builder_cycle(&game->builder, key == KEY(E) ? 1 : -1);
    } else if (key == KEY(Z)) {
        game_report(game, builder_undo(&game->builder, &game->player, &error), &error);
    } else if (key == KEY(T)) {
        game->options.hour = fmod(floor(game->options.hour * 2 + 1) / 2, 24);
        int minutes = (int)(game->options.hour * 60);
        game_notify(game, "%02d:%02d", minutes / 60, minutes % 60);
    } else if (key == KEY(MINUS) || key == KEY(KP_MINUS)) {
        (game->panel == PANEL_MAP ? zoom_map : step_range)(game, false);
    } else if (key == KEY(EQUALS) || key == KEY(KP_PLUS)) {
        (game->panel == PANEL_MAP ? zoom_map : step_range)(game, true);
    }
}

static void toggle_full_screen(const struct game *game) {
    SDL_Window *handle = window_handle(game->window);
    bool is_full = SDL_GetWindowFlags(handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(handle, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

// The panel of blocks needs the pointer.
static void toggle_panel(struct game *game, enum game_panel panel) {
    bool had_blocks = game->panel == PANEL_BLOCKS;
    game->panel = game->panel == panel ? PANEL_NONE : panel;
    if (had_blocks || panel == PANEL_BLOCKS) {
        input_grab_mouse(game, game->panel != PANEL_BLOCKS);
    }
}

static void press_button(struct game *game, const SDL_MouseButtonEvent *event) {
    if (game->panel == PANEL_BLOCKS) {
        trn_block block = hud_block_at(game, event->x, event->y);
        if (block) {
            game->builder.bar[game->builder.slot] = block;
        }
        toggle_panel(game, PANEL_BLOCKS);
    } else if (!game->input.has_mouse) {
        input_grab_mouse(game, true);
    } else if (game->panel != PANEL_MAP) {
        game->input.held_button = event->button;
        use_button(game, event->button, false);
    }
}

static void turn_wheel(struct game *game, int notches) {
    if (game->panel == PANEL_MAP) {
        zoom_map(game, notches > 0);
    } else if (game->panel == PANEL_BLOCKS) {
        builder_cycle(&game->builder, -notches * BLOCKS_PER_ROW);
    } else {
        builder_scroll(&game->builder, -notches);
    }
}

static void press_key(struct game *game, SDL_Scancode key) {
    game->input.tapped[key] = true;
    switch (key) {
    case KEY(ESCAPE):
        game->panel = PANEL_NONE;
        input_grab_mouse(game, false);
        break;
    case KEY(F):
        game->player.is_flying = !game->player.is_flying;
        game_notify(game, game->player.is_flying ? "Flying" : "Walking");
        break;
    case KEY(M):
        toggle_panel(game, PANEL_MAP);
        break;
    case KEY(TAB):
        toggle_panel(game, PANEL_BLOCKS);
        break;
    case KEY(L):
        game->has_lamp = !game->has_lamp;
        game_notify(game, game->has_lamp ? "Lamp on" : "Lamp off");
        break;
    case KEY(G):
        game_next_quality(game);
        break;
    case KEY(H):
    case KEY(F1):
        toggle_panel(game, PANEL_HELP);
        break;
    case KEY(F2):
        game->wants_screenshot = true;
        break;
    case KEY(F3):
        game->shows_read_out = !game->shows_read_out;
        break;
    case KEY(F11):
        toggle_full_screen(game);
        break;
    default:
        if (key >= KEY(1) && key <= KEY(9)) {
            game->builder.slot = (int)key - KEY(1);
        }
    }
}

static void handle_key(struct game *game, const SDL_KeyboardEvent *event) {
    if (event->keysym.sym == SDLK_q && (event->keysym.mod & KMOD_CTRL)) {
        if (!event->repeat) {
            game_quit(game);
        }
        return;
    }
    // Alt+Tab and its kind are meant for the desktop.
    if (event->keysym.mod & (KMOD_LALT | KMOD_GUI)) {
        return;
    }
    if (!event->repeat) {
        press_key(game, event->keysym.scancode);
    }
    repeat_key(game, event->keysym.scancode);
}

static bool ends_hold(const struct game_input *input, const SDL_Event *event) {
    return (event->type == SDL_MOUSEBUTTONUP && event->button.button == input->held_button) ||
           (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST);
}

static void handle_event(struct game *game, const SDL_Event *event) {
    struct game_input *input = &game->input;
    if (event->type == SDL_QUIT) {
        game_quit(game);
    } else if (event->type == SDL_KEYDOWN) {
        handle_key(game, &event->key);
    } else if (event->type == SDL_MOUSEMOTION && input->has_mouse) {
        player_turn(&game->player, event->motion.xrel * DEGREES_PER_MOUSE_UNIT,
                    -event->motion.yrel * DEGREES_PER_MOUSE_UNIT);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        press_button(game, &event->button);
    } else if (ends_hold(input, event)) {
        input->held_button = 0;
    } else if (event->type == SDL_MOUSEWHEEL && event->wheel.y != 0) {
        turn_wheel(game, event->wheel.y);
    }
}

static bool is_down(const struct game *game, SDL_Scancode key) {
    return SDL_GetKeyboardState(NULL)[key] || game->input.tapped[key];
}

static int axis(const struct game *game, SDL_Scancode positive, SDL_Scancode negative) {
    return is_down(game, positive) - is_down(game, negative);
}

struct controls input_read(struct game *game, double frame_seconds) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        handle_event(game, &event);
    }
    if (game->input.held_button && game->seconds >= game->input.repeat_at) {
        use_button(game, game->input.held_button, true);
    }
    double turn = DEGREES_PER_KEY_SECOND * fmin(frame_seconds, 0.1);
    player_turn(&game->player, axis(game, KEY(RIGHT), KEY(LEFT)) * turn,
                axis(game, KEY(UP), KEY(DOWN)) * turn);
    return (struct controls){.forward = axis(game, KEY(W), KEY(S)),
                             .right = axis(game, KEY(D), KEY(A)),
                             .rise = is_down(game, KEY(SPACE)),
                             .sink = is_down(game, KEY(C)),
                             .sprint = is_down(game, KEY(LSHIFT)) || is_down(game, KEY(RSHIFT))};
}
