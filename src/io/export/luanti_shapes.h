// How the states of blocks become Luanti's nodes. States that differ only by a turn share a node
// and differ in its param2, and those that differ only in their arms share one that Luanti
// connects.
#ifndef TERRANE_IO_EXPORT_LUANTI_SHAPES_H
#define TERRANE_IO_EXPORT_LUANTI_SHAPES_H

#include "io/export/exporter.h"

struct block_node {
    trn_block node; // the state that is registered
    uint8_t param2;
    bool is_turned; // by its param2, as a `facedir`
};

// By block. NULL on failure.
const struct block_node *luanti_find_nodes(struct export *export);

// Adds to a node's entry in world.json its boxes and how it turns and joins. NULL when out of
// memory.
json_t *luanti_describe_shape(json_t *entry, const trn_world *world, const struct block_node *nodes,
                              trn_block node);

// The game's node that may stand in for this one, or NULL.
const char *luanti_name_in_game(const trn_world *world, trn_block node);

#endif
