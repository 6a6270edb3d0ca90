// What is drawn over the view: crosshair, block bar, read-out, notices, help and map.
#include "play/game.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const trn_color WHITE = {255, 255, 255, 255};
static const trn_color GREY = {200, 206, 214, 255};
static const trn_color GOLD = {255, 214, 110, 255};
static const trn_color RED = {226, 44, 38, 255};
static const trn_color SHADE = {12, 16, 22, 130};
static const trn_color PANEL = {12, 16, 22, 215};
static const trn_color ALARM = {140, 22, 18, 230};

// Everything is laid out in dots, each a whole number of pixels.
struct screen {
    struct overlay *overlay;
    float width, height; // dots
    float dot;
};

static struct rectangle in_pixels(const struct screen *screen, struct rectangle where) {
    float dot = screen->dot;
    return (struct rectangle){floorf(where.x) * dot, floorf(where.y) * dot,
                              floorf(where.width) * dot, floorf(where.height) * dot};
}

static struct rectangle grown(struct rectangle where, float by) {
    return (struct rectangle){where.x - by, where.y - by, where.width + 2 * by,
                              where.height + 2 * by};
}

static void fill(const struct screen *screen, struct rectangle where, trn_color color) {
    overlay_rectangle(screen->overlay, in_pixels(screen, where), color);
}

static void frame(const struct screen *screen, struct rectangle where, trn_color color) {
    fill(screen, (struct rectangle){where.x, where.y, where.width, 1}, color);
    fill(screen, (struct rectangle){where.x, where.y + where.height - 1, where.width, 1}, color);
    fill(screen, (struct rectangle){where.x, where.y, 1, where.height}, color);
    fill(screen, (struct rectangle){where.x + where.width - 1, where.y, 1, where.height}, color);
}

static void print(const struct screen *screen, float x, float y, trn_color color,
                  const char *text) {
    overlay_text(screen->overlay, floorf(x) * screen->dot, floorf(y) * screen->dot, screen->dot,
                 color, text);
}

static void label(const struct screen *screen, float x, float y, trn_color backing,
                  const char *text) {
    float width = overlay_text_width(1, text);
    fill(screen, (struct rectangle){x - 3, y - 1, width + 6, OVERLAY_LINE_HEIGHT}, backing);
    print(screen, x, y, WHITE, text);
}

// Centred, and broken into as many lines as it needs. Returns the y below them.
static float banner(const struct screen *screen, float y, trn_color backing, const char *text) {
    while (*text) {
        char line[160];
        size_t length = SDL_strlcpy(line, text, sizeof line);
        length = SDL_min(length, sizeof line - 1);
        while (length > 1 && overlay_text_width(1, line) > screen->width - 16) {
            const char *space = strrchr(line, ' ');
            length = space && space > line ? (size_t)(space - line) : length - 1;
            line[length] = '\0';
        }
        label(screen, (screen->width - overlay_text_width(1, line)) / 2, y, backing, line);
        text += length + (text[length] == ' ');
        y += OVERLAY_LINE_HEIGHT;
    }
    return y;
}

static void draw_crosshair(const struct screen *screen) {
    float x = screen->width / 2, y = screen->height / 2;
    struct rectangle across = {x - 4, y, 9, 1}, down = {x, y - 4, 1, 9};
    fill(screen, grown(across, 1), SHADE);
    fill(screen, grown(down, 1), SHADE);
    fill(screen, across, WHITE);
    fill(screen, down, WHITE);
}

static void draw_bar(const struct screen *screen, const struct game *game) {
    const float pitch = 26;
    const struct builder *builder = &game->builder;
    float left = floorf((screen->width - BAR_SLOTS * pitch) / 2), top = screen->height - pitch - 4;
    for (int slot = 0; slot < BAR_SLOTS; slot++) {
        struct rectangle cell = {left + (float)slot * pitch + 1, top, pitch - 2, pitch - 2};
        fill(screen, cell, slot == builder->slot ? PANEL : SHADE);
        if (builder->bar[slot]) {
            overlay_block(screen->overlay, in_pixels(screen, grown(cell, -3)), builder->bar[slot]);
        }
        if (slot == builder->slot) {
            frame(screen, grown(cell, 1), GOLD);
        }
    }
    const char *name = trn_world_block_info(game->world, builder->bar[builder->slot])->name;
    print(screen, (screen->width - overlay_text_width(1, name)) / 2, top - OVERLAY_LINE_HEIGHT - 2,
          WHITE, name);
}

static const char *compass_point(double yaw) {
    const char *const points[] = {"north", "north-east", "east", "south-east",
                                  "south", "south-west", "west", "north-west"};
    return points[(int)(yaw / 45 + 0.5) % 8];
}

static void draw_read_out(const struct screen *screen, const struct game *game) {
    const struct player *player = &game->player;
    const trn_biome_info *biome = trn_world_biome_info(game->world, game->column.biome);
    const trn_hit *aim = &game->builder.aim;
    trn_stream_statistics stream = {.size = sizeof stream};
    trn_stream_measure(game->stream, &stream);

    char lines[5][160] = {{0}};
    snprintf(lines[0], sizeof *lines, "%.1f, %.1f, %.1f  %s", player->body.feet.x,
             player->body.feet.y, player->body.feet.z, compass_point(player->yaw));
    snprintf(lines[1], sizeof *lines, "%s, %s", biome && game->has_ground ? biome->name : "...",
             player->is_flying     ? "flying"
             : player->is_swimming ? "swimming"
                                   : "on foot");
    snprintf(lines[2], sizeof *lines, "%.1f ms a frame, range %d", game->frame_seconds * 1000,
             stream.range);
    snprintf(lines[3], sizeof *lines, "queued: %zu chunks, %zu tiles, %zu uploads",
             stream.queued_chunks, stream.queued_tiles, stream.queued_events);
    if (aim->found) {
        snprintf(lines[4], sizeof *lines, "%s at %lld, %lld, %lld",
                 trn_world_block_info(game->world, aim->block)->name, (long long)aim->position.x,
                 (long long)aim->position.y, (long long)aim->position.z);
    }
    for (int i = 0; i < 4 + aim->found; i++) {
        label(screen, 6, (float)(4 + i * OVERLAY_LINE_HEIGHT), SHADE, lines[i]);
    }
}

static void draw_help(const struct screen *screen) {
    char keys[64];
    const char *effect;
    float key_width = 0, effect_width = 0;
    int count = 0;
    for (; (effect = input_help_row(count, keys, sizeof keys)); count++) {
        key_width = fmaxf(key_width, overlay_text_width(1, keys));
        effect_width = fmaxf(effect_width, overlay_text_width(1, effect));
    }
    float width = key_width + 10 + effect_width, height = (float)count * OVERLAY_LINE_HEIGHT;
    float left = (screen->width - width) / 2, top = (screen->height - height) / 2;
    fill(screen, grown((struct rectangle){left, top, width, height}, 8), PANEL);
    for (int row = 0; (effect = input_help_row(row, keys, sizeof keys)); row++) {
        float y = top + (float)row * OVERLAY_LINE_HEIGHT;
        print(screen, left + key_width - overlay_text_width(1, keys), y, GOLD, keys);
        print(screen, left + key_width + 10, y, GREY, effect);
    }
}

// A dot where the player is, and a line the way that they face.
static void draw_marker(const struct screen *screen, float x, float y, double yaw) {
    float along_x = (float)sin(yaw * M_PI / 180), along_y = (float)-cos(yaw * M_PI / 180);
    for (int edge = 1; edge >= 0; edge--) {
        for (int i = 0; i < 10; i++) {
            struct rectangle spot = {x + along_x * (float)i + 0.5f, y + along_y * (float)i + 0.5f,
                                     1, 1};
            fill(screen, grown(spot, (float)(edge + (i ? 0 : 2))), edge ? WHITE : RED);
        }
    }
}

static void draw_map(const struct screen *screen, const struct game *game) {
    float side = floorf(fmaxf(fminf(screen->width, screen->height) - 56, 32));
    struct rectangle sheet = {floorf((screen->width - side) / 2),
                              floorf((screen->height - side) / 2) - 6, side, side};
    struct rectangle panel = grown(sheet, 4);
    panel.height += OVERLAY_LINE_HEIGHT + 2;
    fill(screen, panel, PANEL);

    struct atlas_view view = atlas_shown(game->atlas);
    double blocks = (double)view.blocks_per_pixel * ATLAS_PIXELS;
    if (view.blocks_per_pixel) {
        overlay_image(screen->overlay, in_pixels(screen, sheet));
        double across = (game->player.body.feet.x - (double)view.x) / blocks + 0.5;
        double down = (game->player.body.feet.z - (double)view.z) / blocks + 0.5;
        draw_marker(screen, sheet.x + (float)SDL_clamp(across, 0, 1) * side,
                    sheet.y + (float)SDL_clamp(down, 0, 1) * side, game->player.yaw);
    }
    char caption[64] = "Drawing...";
    if (!atlas_is_drawing(game->atlas)) {
        snprintf(caption, sizeof caption, "%.0f blocks across, north up", blocks);
    }
    print(screen, sheet.x, sheet.y + side + 4, GREY, caption);
}

static void draw_messages(const struct screen *screen, const struct game *game) {
    float y = screen->height * 0.62f;
    trn_error failure;
    if (!trn_world_file_is_saving(game->file, &failure)) {
        y = banner(screen, y, ALARM, failure.message);
        y = banner(screen, y, ALARM, "Your edits are kept in memory until they can be saved");
    }
    if (game->seconds < game->notice.until) {
        y = banner(screen, y, game->notice.is_failure ? ALARM : SHADE, game->notice.text);
    }
    if (game->shows_help || game->shows_map) {
        return;
    }
    if (!game->has_ground) {
        banner(screen, y, SHADE, "Loading the ground...");
    } else if (!game->input.has_mouse) {
        banner(screen, y, SHADE, "Click to play, F1 for help, Ctrl+Q to quit");
    }
}

void hud_draw(const struct game *game, struct viewport viewport) {
    // As large as the display's scale asks and the window's height suggests, if the help still
    // fits.
    float wanted = fmaxf(window_scale(game->window), (float)viewport.height / 440);
    float dot = fmaxf(1, fminf(roundf(wanted), floorf((float)viewport.height / 240)));
    struct screen screen = {game->overlay, (float)viewport.width / dot,
                            (float)viewport.height / dot, dot};
    overlay_begin(game->overlay, viewport);
    if (game->shows_map) {
        draw_map(&screen, game);
    } else {
        draw_crosshair(&screen);
        draw_bar(&screen, game);
    }
    if (game->shows_help) {
        draw_help(&screen);
    } else if (game->shows_read_out && !game->shows_map) {
        draw_read_out(&screen, game);
    }
    draw_messages(&screen, game);
    overlay_end(game->overlay);
}
