// Puts a chunk's panels in the pool of quads, so that the programs that draw quads draw them too.
#ifndef TERRANE_VIEW_PANELS_H
#define TERRANE_VIEW_PANELS_H

#include "view/pool.h"

// A panel is drawn as one quad, which points to two more items that describe it.
enum { ITEMS_PER_PANEL = 3 };

// Writes the quads from `first` on, in the panels' order, and their descriptions after them.
bool panels_upload(const struct pool *pool, uint32_t first, const trn_mesh *mesh, trn_error *error);

#endif
