#include "play/hud.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const trn_color WHITE = {255, 255, 255, 255};
static const trn_color GREY = {200, 206, 214, 255};
static const trn_color GOLD = {255, 214, 110, 255};
static const trn_color RED = {226, 44, 38, 255};
static const trn_color SHADE = {12, 16, 22, 130};
static const trn_color SLATE = {12, 16, 22, 215};
static const trn_color ALARM = {140, 22, 18, 230};

// Everything is laid out in dots, each a whole number of pixels.
struct hud_canvas {
    struct overlay *overlay;
    float width, height; // dots
    float dot;
};

static struct rectangle in_pixels(const struct hud_canvas *screen, struct rectangle where) {
    float dot = screen->dot;
    return (struct rectangle){floorf(where.x) * dot, floorf(where.y) * dot,
                              floorf(where.width) * dot, floorf(where.height) * dot};
}

static struct rectangle grown(struct rectangle where, float by) {
    return (struct rectangle){where.x - by, where.y - by, where.width + 2 * by,
                              where.height + 2 * by};
}

static void fill(const struct hud_canvas *screen, struct rectangle where, trn_color color) {
    overlay_rectangle(screen->overlay, in_pixels(screen, where), color);
}

static void frame(const struct hud_canvas *screen, struct rectangle where, trn_color color) {
    fill(screen, (struct rectangle){where.x, where.y, where.width, 1}, color);
    fill(screen, (struct rectangle){where.x, where.y + where.height - 1, where.width, 1}, color);
    fill(screen, (struct rectangle){where.x, where.y, 1, where.height}, color);
    fill(screen, (struct rectangle){where.x + where.width - 1, where.y, 1, where.height}, color);
}

static void print(const struct hud_canvas *screen, float x, float y, trn_color color,
                  const char *text) {
    overlay_text(screen->overlay, floorf(x) * screen->dot, floorf(y) * screen->dot, screen->dot,
                 color, text);
}

static void label(const struct hud_canvas *screen, float x, float y, trn_color backing,
                  const char *text) {
    float width = overlay_text_width(1, text);
    fill(screen, (struct rectangle){x - 3, y - 1, width + 6, OVERLAY_LINE_HEIGHT}, backing);
    print(screen, x, y, WHITE, text);
}

// Centred, and broken into as many lines as it needs. Returns the y below them.
static float banner(const struct hud_canvas *screen, float y, trn_color backing, const char *text) {
    while (*text) {
        char line[160];
        size_t length = SDL_utf8strlcpy(line, text, sizeof line);
        while (SDL_utf8strlen(line) > 1 && overlay_text_width(1, line) > screen->width - 16) {
            const char *space = strrchr(line, ' ');
            size_t room = space && space > line ? (size_t)(space - line) + 1 : length;
            length = SDL_utf8strlcpy(line, text, room);
        }
        label(screen, (screen->width - overlay_text_width(1, line)) / 2, y, backing, line);
        text += SDL_max(length, 1) + (text[length] == ' ');
        y += OVERLAY_LINE_HEIGHT;
    }
    return y;
}

static void draw_crosshair(const struct hud_canvas *screen) {
    float x = screen->width / 2, y = screen->height / 2;
    struct rectangle across = {x - 4, y, 9, 1}, down = {x, y - 4, 1, 9};
    fill(screen, grown(across, 1), SHADE);
    fill(screen, grown(down, 1), SHADE);
    fill(screen, across, WHITE);
    fill(screen, down, WHITE);
}

static void draw_bar(const struct hud_canvas *screen, const struct game *game) {
    const float pitch = 26;
    const struct builder *builder = &game->builder;
    float left = floorf((screen->width - BAR_SLOTS * pitch) / 2), top = screen->height - pitch - 4;
    for (int slot = 0; slot < BAR_SLOTS; slot++) {
        struct rectangle cell = {left + (float)slot * pitch + 1, top, pitch - 2, pitch - 2};
        fill(screen, cell, slot == builder->slot ? SLATE : SHADE);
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

static void draw_read_out(const struct hud_canvas *screen, const struct game *game) {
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
    if (aim->is_found) {
        snprintf(lines[4], sizeof *lines, "%s at %lld, %lld, %lld",
                 trn_world_block_info(game->world, aim->block)->name, (long long)aim->position.x,
                 (long long)aim->position.y, (long long)aim->position.z);
    }
    for (int i = 0; i < 4 + aim->is_found; i++) {
        label(screen, 6, (float)(4 + i * OVERLAY_LINE_HEIGHT), SHADE, lines[i]);
    }
}

static const struct {
    SDL_Scancode keys[4];
    const char *label; // in place of the keys' names
    const char *effect;
} help_rows[] = {
    {.label = "Mouse, arrows", .effect = "look"},
    {.keys = {KEY(W), KEY(A), KEY(S), KEY(D)}, .effect = "move"},
    {.label = "Space", .effect = "jump, swim or fly up"},
    {.keys = {KEY(C)}, .effect = "swim or fly down"},
    {.label = "Shift", .effect = "sprint"},
    {.keys = {KEY(F)}, .effect = "fly, or stop flying"},
    {.label = "Left, right click", .effect = "remove, place"},
    {.label = "Middle click", .effect = "pick the aimed block"},
    {.label = "1 to 9, wheel", .effect = "choose a slot"},
    {.label = "Tab", .effect = "choose from all blocks"},
    {.keys = {KEY(Q), KEY(E)}, .effect = "previous, next block"},
    {.keys = {KEY(Z)}, .effect = "undo"},
    {.keys = {KEY(M)}, .effect = "map; the wheel zooms"},
    {.keys = {KEY(MINUS), KEY(EQUALS)}, .effect = "range"},
    {.keys = {KEY(T), KEY(L), KEY(G)}, .effect = "time, lamp, quality"},
    {.label = "F1 F2 F3", .effect = "help, screenshot, read-out"},
    {.label = "F11", .effect = "full screen"},
    {.label = "Esc", .effect = "release the mouse"},
    {.label = "Ctrl+Q", .effect = "quit"},
};

// Names the keys of one row as this keyboard names them. Returns what they do; NULL after the last.
static const char *help_row(int row, char *keys, size_t capacity) {
    if ((size_t)row >= SDL_arraysize(help_rows)) {
        return NULL;
    }
    SDL_strlcpy(keys, help_rows[row].label ? help_rows[row].label : "", capacity);
    for (int i = 0; i < 4 && help_rows[row].keys[i]; i++) {
        SDL_strlcat(keys, i ? " " : "", capacity);
        SDL_strlcat(keys, SDL_GetKeyName(SDL_GetKeyFromScancode(help_rows[row].keys[i])), capacity);
    }
    return help_rows[row].effect;
}

static void draw_help(const struct hud_canvas *screen) {
    char keys[64];
    const char *effect;
    float key_width = 0, effect_width = 0;
    int count = 0;
    for (; (effect = help_row(count, keys, sizeof keys)); count++) {
        key_width = fmaxf(key_width, overlay_text_width(1, keys));
        effect_width = fmaxf(effect_width, overlay_text_width(1, effect));
    }
    float width = key_width + 10 + effect_width, height = (float)count * OVERLAY_LINE_HEIGHT;
    float left = (screen->width - width) / 2, top = (screen->height - height) / 2;
    fill(screen, grown((struct rectangle){left, top, width, height}, 8), SLATE);
    for (int row = 0; (effect = help_row(row, keys, sizeof keys)); row++) {
        float y = top + (float)row * OVERLAY_LINE_HEIGHT;
        print(screen, left + key_width - overlay_text_width(1, keys), y, GOLD, keys);
        print(screen, left + key_width + 10, y, GREY, effect);
    }
}

// Behind a picture, with room for a caption below it.
static void draw_panel(const struct hud_canvas *screen, struct rectangle picture) {
    struct rectangle panel = grown(picture, 4);
    panel.height += OVERLAY_LINE_HEIGHT + 2;
    fill(screen, panel, SLATE);
}

// A dot where the player is, and a line the way that they face.
static void draw_marker(const struct hud_canvas *screen, float x, float y, double yaw) {
    float along_x = (float)sin(yaw * M_PI / 180), along_y = (float)-cos(yaw * M_PI / 180);
    for (int edge = 1; edge >= 0; edge--) {
        for (int i = 0; i < 13; i++) {
            struct rectangle spot = {x + along_x * (float)i + 0.5f, y + along_y * (float)i + 0.5f,
                                     1, 1};
            fill(screen, grown(spot, (float)(edge + (i ? 0 : 2))), edge ? WHITE : RED);
        }
    }
}

static void draw_map(const struct hud_canvas *screen, const struct game *game) {
    float side = floorf(fmaxf(fminf(screen->width, screen->height) - 56, 32));
    struct rectangle sheet = {floorf((screen->width - side) / 2),
                              floorf((screen->height - side) / 2) - 6, side, side};
    draw_panel(screen, sheet);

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

// The page of the recipe's blocks that holds the current one.
struct block_page {
    int first, count;
    struct rectangle where;
    float pitch;
};

static struct block_page lay_out_blocks(const struct hud_canvas *screen, const struct game *game) {
    float pitch = floorf(SDL_clamp((screen->width - 16) / BLOCKS_PER_ROW, 4, 26));
    int capacity = SDL_max((int)((screen->height - 100) / pitch), 1) * BLOCKS_PER_ROW;
    int first = SDL_max(builder_choice(&game->builder), 0) / capacity * capacity;
    int count = SDL_min(game->builder.choice_count - first, capacity);
    float width = pitch * BLOCKS_PER_ROW, height = pitch * ceilf((float)count / BLOCKS_PER_ROW);
    struct rectangle where = {floorf((screen->width - width) / 2),
                              floorf((screen->height - height) / 2) - 24, width, height};
    return (struct block_page){first, count, where, pitch};
}

// As large as the display's scale asks and the window's height suggests, if the help still fits.
static struct hud_canvas measure_screen(const struct game *game, struct viewport viewport) {
    float wanted = fmaxf(window_scale(game->window), (float)viewport.height / 440);
    float dot = fmaxf(1, fminf(roundf(wanted), floorf((float)viewport.height / 250)));
    return (struct hud_canvas){game->overlay, (float)viewport.width / dot,
                               (float)viewport.height / dot, dot};
}

trn_block hud_block_at(const struct game *game, int x, int y) {
    struct hud_canvas screen = measure_screen(game, window_viewport(game->window));
    struct block_page page = lay_out_blocks(&screen, game);
    float dots_per_unit = window_scale(game->window) / screen.dot;
    int column = (int)floorf(((float)x * dots_per_unit - page.where.x) / page.pitch);
    int row = (int)floorf(((float)y * dots_per_unit - page.where.y) / page.pitch);
    int index = row * BLOCKS_PER_ROW + column;
    bool is_on_page = column >= 0 && column < BLOCKS_PER_ROW && row >= 0 && index < page.count;
    return is_on_page ? game->builder.choices[page.first + index] : 0;
}

static void draw_blocks(const struct hud_canvas *screen, const struct game *game) {
    struct block_page page = lay_out_blocks(screen, game);
    draw_panel(screen, page.where);
    int x, y;
    SDL_GetMouseState(&x, &y);
    trn_block pointed = hud_block_at(game, x, y);
    for (int i = 0; i < page.count; i++) {
        trn_block block = game->builder.choices[page.first + i];
        int row = i / BLOCKS_PER_ROW;
        struct rectangle cell = {page.where.x + (float)(i % BLOCKS_PER_ROW) * page.pitch,
                                 page.where.y + (float)row * page.pitch, page.pitch, page.pitch};
        overlay_block(screen->overlay, in_pixels(screen, grown(cell, -page.pitch / 8)), block);
        if (block == pointed || block == game->builder.bar[game->builder.slot]) {
            frame(screen, cell, block == pointed ? WHITE : GOLD);
        }
    }
    bool has_more = page.count < game->builder.choice_count;
    print(screen, page.where.x, page.where.y + page.where.height + 4, GREY,
          pointed    ? trn_world_block_info(game->world, pointed)->name
          : has_more ? "Click a block; the wheel shows more"
                     : "Click a block");
}

static void draw_messages(const struct hud_canvas *screen, const struct game *game) {
    float y = game->panel == PANEL_NONE ? screen->height * 0.62f : 4;
    trn_error failure;
    if (!trn_world_file_can_save(game->file, &failure)) {
        y = banner(screen, y, ALARM, failure.message);
        y = banner(screen, y, ALARM, "Your edits are kept in memory until they can be saved");
    }
    if (game->seconds < game->notice.until) {
        y = banner(screen, y, game->notice.is_failure ? ALARM : SHADE, game->notice.text);
    }
    if (!game->has_ground) {
        banner(screen, y, SHADE, "Loading the ground...");
    } else if (!game->input.has_mouse && game->panel == PANEL_NONE) {
        banner(screen, y, SHADE, "Click to play, F1 for help, Ctrl+Q to quit");
    }
}

void hud_draw(const struct game *game, struct viewport viewport) {
    struct hud_canvas screen = measure_screen(game, viewport);
    overlay_begin(game->overlay, viewport);
    switch (game->panel) {
    case PANEL_HELP:
        draw_help(&screen);
        break;
    case PANEL_MAP:
        draw_map(&screen, game);
        break;
    case PANEL_BLOCKS:
        draw_blocks(&screen, game);
        draw_bar(&screen, game);
        break;
    default:
        draw_crosshair(&screen);
        draw_bar(&screen, game);
        if (game->shows_read_out) {
            draw_read_out(&screen, game);
        }
    }
    draw_messages(&screen, game);
    overlay_end(game->overlay);
}
