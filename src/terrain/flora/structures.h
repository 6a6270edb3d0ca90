// Where structures stand. Each kind has one try in every square cell of its spacing, and lies
// wholly inside it. The try's place comes from a hash alone, so the ground is read only by the
// chunks that the model would touch.
#ifndef TERRANE_TERRAIN_FLORA_STRUCTURES_H
#define TERRANE_TERRAIN_FLORA_STRUCTURES_H

#include "terrain/flora/stage.h"

struct site {
    const struct structure_kind *kind; // NULL where there is no structure
    const struct model *model;
    struct placement placement;
    trn_box box;
};

struct sites {
    struct site *items;
    size_t count, capacity;
};

// A cell's try, before the ground has been looked at: its y and its leaves are not yet known.
struct site structure_try(const struct structure_kind *kind, int64_t cell_x, int64_t cell_z);

// What became of it.
bool structure_in_cell(struct flora_work work, int kind, int64_t cell_x, int64_t cell_z,
                       struct site *site);

// Lists the structures whose footprints meet the area's, with their clearings if asked. The list is
// left in the scratch.
bool structures_meeting(struct flora_work work, trn_box area, bool with_clearings,
                        struct sites *sites);

// Makes a `struct site` for the key (cell x, kind, cell z). The context is a `struct flora_work`.
const void *structure_site_make(void *context, trn_position key, struct arena *storage);

#endif
