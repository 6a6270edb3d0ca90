// What stands on the ground: structures, trees and plants.
#ifndef TERRANE_TERRAIN_FLORA_H
#define TERRANE_TERRAIN_FLORA_H

#include "terrain/chunk.h"
#include "terrain/surface.h"

struct flora *flora_create(const struct generator *generator, struct arena *arena,
                           size_t cache_bytes);
void flora_destroy(struct flora *flora);

// Stamps the parts that fall inside a chunk whose ground is final.
bool flora_apply(const struct generator *generator, const struct tile *tile, struct chunk *chunk,
                 struct arena *scratch);

// Raises `high` to one above the highest block that flora puts in the tile's stack, or beyond.
bool flora_raise_to_top(const struct generator *generator, const struct tile *tile, int32_t *high,
                        struct arena *scratch);

// A forest as it looks from afar.
struct canopy {
    float cover;      // the share of the ground that crowns hide, from 0 to 1
    float height;     // of a typical tree, in blocks
    trn_block leaves; // of a tree picked for this column; air if there is none
};

// Estimates the canopy over each of the columns, without placing trees.
bool flora_canopy(const struct generator *generator, const struct columns *columns,
                  struct canopy *canopies, struct arena *scratch);

#endif
