// What stands on the ground: structures, trees and plants.
#ifndef TERRANE_TERRAIN_FLORA_H
#define TERRANE_TERRAIN_FLORA_H

#include "terrain/chunk.h"
#include "terrain/surface.h"

struct flora *flora_create(const struct generator *generator, struct cache_set *caches,
                           struct arena *arena);
void flora_destroy(struct flora *flora);

// How many blocks beyond a tile the ground is read, to find all that stands on the tile.
int flora_reach(const struct generator *generator);

// Stamps the parts that fall inside a chunk whose ground is final.
bool flora_apply(const struct generator *generator, const struct tile *tile, struct chunk *chunk,
                 struct arena *scratch);

// Widens the span of the tile's stack to hold all that stands there, and the cellars under that.
bool flora_widen_span(const struct generator *generator, const struct tile *tile,
                      struct stack_span *span, struct arena *scratch);

// A forest as it looks from afar.
struct canopy {
    float cover;      // the share of the ground that crowns hide, from 0 to 1
    float height;     // of a typical tree, in blocks
    trn_block leaves; // of a tree picked for this column; air if there is none
};

// Estimates the canopy over each of the columns, without placing trees. Unless `wanted` is NULL,
// only over that part of them, counted in columns from their corner; the rest get none.
bool flora_canopy(const struct generator *generator, const struct columns *columns,
                  const trn_box *wanted, struct canopy *canopies, struct arena *scratch);

#endif
