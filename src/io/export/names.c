#include "io/export/names.h"

#include <stdio.h>
#include <string.h>

enum { REPORTED_LIMIT = 40 };

static const char *borrow_name(const struct export *export, const struct game *game,
                               const trn_block_info *block, const trn_color *colors, size_t id) {
    const char *best = NULL;
    int least = INT_MAX;
    const trn_block_info *other;
    for (trn_block i = 0; (other = trn_world_block_info(export->world, i)); i++) {
        int distance = color_distance(colors[id], colors[i]);
        if (game->name_of(other) && other->block_class == block->block_class &&
            (other->liquid != 0) == (block->liquid != 0) && distance < least) {
            best = game->name_of(other);
            least = distance;
        }
    }
    bool is_firm = block->block_class == TRN_CLASS_SOLID || block->block_class == TRN_CLASS_CLEAR;
    return best ? best : is_firm ? game->last_resort : game->air;
}

static const char *completed(struct export *export, const struct game *game, const char *name) {
    const char *last_word = strrchr(name, '_');
    char whole[GAME_NAME_LIMIT + 1];
    int length =
        snprintf(whole, sizeof whole, "%s%s%s", strchr(name, ':') ? "" : game->prefix, name,
                 last_word && strcmp(last_word, "_leaves") == 0 ? game->leaf_state : "");
    if (length > GAME_NAME_LIMIT) {
        error_write(export->error, TRN_BEYOND_LIMIT, "the %s name \"%.40s...\" is over %d bytes",
                    game->title, name, GAME_NAME_LIMIT);
        return NULL;
    }
    char *copy = EXPORT_NEW(export, char, length + 1);
    return copy ? memcpy(copy, whole, (size_t)length) : NULL;
}

struct game_names *game_names_create(struct export *export, const struct game *game) {
    size_t count = trn_world_describe(export->world)->block_count;
    const trn_color *colors = export_block_colors(export);
    struct game_names *names = EXPORT_NEW(export, struct game_names, 1);
    if (!colors || !names) {
        return NULL;
    }
    *names = (struct game_names){.game = game, .block_count = count};
    names->names = EXPORT_NEW(export, const char *, count);
    names->first = EXPORT_NEW(export, trn_block, count);
    names->is_used = EXPORT_NEW(export, bool, count);
    if (!names->names || !names->first || !names->is_used) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const trn_block_info *block = trn_world_block_info(export->world, (trn_block)i);
        const char *name = game->name_of(block);
        names->names[i] =
            completed(export, game, name ? name : borrow_name(export, game, block, colors, i));
        if (!names->names[i]) {
            return NULL;
        }
        while (strcmp(names->names[names->first[i]], names->names[i]) != 0) {
            names->first[i]++;
        }
    }
    return names;
}

void game_names_report(struct export *export) {
    const struct game_names *names = export->plan;
    const struct game *game = names->game;
    int count = 0;
    for (size_t i = 0; i < names->block_count; i++) {
        const trn_block_info *block = trn_world_block_info(export->world, (trn_block)i);
        if (names->is_used[i] && block->block_class != TRN_CLASS_AIR && !game->name_of(block) &&
            count++ < REPORTED_LIMIT) {
            export_notice(export, "the block \"%s\" has no `%s` name in the recipe, and became %s",
                          block->name, game->key, names->names[i]);
        }
    }
    if (count > REPORTED_LIMIT) {
        export_notice(export, "%d more blocks have no `%s` name", count - REPORTED_LIMIT,
                      game->key);
    }
}
