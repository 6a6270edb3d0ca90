// Reading a grid of generated columns, before any edits are applied.
#ifndef TERRANE_WORLD_QUERY_COLUMNS_H
#define TERRANE_WORLD_QUERY_COLUMNS_H

#include <terrane/terrain.h>

enum column_detail {
    COLUMNS_ESTIMATED,    // judged at the scale of the grid's step
    COLUMNS_EXACT,        // what a step of 1 would give
    COLUMNS_EXACT_GROUND, // the same, without the forest and the colours
};

bool columns_read(trn_world *world, const trn_grid *grid, enum column_detail detail,
                  trn_column *columns, trn_error *error);

#endif
