// Flooding. A closed hollow that opens onto a body of still liquid fills, a layer at a time, up to
// that body's surface. A hollow that leaks only carries a stream, so no valley ever fills.
#ifndef TERRANE_WORLD_FLOW_HOLLOWS_H
#define TERRANE_WORLD_FLOW_HOLLOWS_H

#include "world/flow/sites.h"

struct cell_list {
    struct flow_cell *cells;
    size_t count, capacity;
};

// Zero it, and release the lists' cells when done with it.
struct hollows {
    struct cell_list layer, body;
    uint64_t work; // cells visited
};

// Whether the still liquid past `face` of a passable cell floods a layer, which is then in `layer`.
// A hollow is found once in a tick, however many inlets it has.
bool hollows_find_layer(struct hollows *hollows, struct sites *sites, struct flow_cell inlet,
                        int face);

#endif
