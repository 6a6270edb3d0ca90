// What another game calls the recipe's blocks.
#ifndef TERRANE_IO_EXPORT_NAMES_H
#define TERRANE_IO_EXPORT_NAMES_H

#include "io/export/exporter.h"

enum { GAME_NAME_LIMIT = 255 };

struct game {
    const char *title, *key; // for messages: the game, and a block's key for it in a recipe
    const char *prefix;      // for a name that has none
    const char *leaf_state;  // follows a name that ends in "_leaves", lest they wither
    const char *air, *last_resort;
    const char *(*name_of)(const trn_block_info *block);
};

struct game_names {
    const struct game *game;
    size_t block_count;
    const char **names; // by block
    trn_block *first;   // by block: the first that has the same name
    bool *is_used;      // by block; the exporter sets these
};

// A block that the recipe does not name for the game borrows the name of the one nearest in colour
// within its class. NULL on failure.
struct game_names *game_names_create(struct export *export, const struct game *game);

// For an exporter's `conclude`, where its plan is its names: tells of each borrowed one in use.
void game_names_report(struct export *export);

#endif
