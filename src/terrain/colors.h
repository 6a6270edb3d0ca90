// The biomes' colours, faded into their neighbours'. No block depends on them.
#ifndef TERRANE_TERRAIN_COLORS_H
#define TERRANE_TERRAIN_COLORS_H

#include "terrain/columns.h"

struct column_colors {
    trn_color foliage, water, sky;
};

// Writes the colours of each of the columns.
bool colors_of_columns(const struct generator *generator, const struct columns *columns,
                       struct column_colors *colors, struct arena *scratch);

#endif
