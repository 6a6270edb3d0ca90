// The chunks that liquid is moving in or near, and how a tick reads their blocks.
//
// A site only saves time: all that it keeps from tick to tick follows from the blocks. The edits'
// `editing` lock guards everything here.
#ifndef TERRANE_WORLD_FLOW_SITES_H
#define TERRANE_WORLD_FLOW_SITES_H

#include "base/hash_table.h"
#include "world/edits/edits.h"
#include "world/flow/cell_set.h"

#include <terrane/mesh.h>

// What a block is to a liquid.
enum medium {
    WALL,
    STILL,   // a source, a generated fall, or a plant that stands in either
    OPEN,    // air, or something that liquid washes away
    RUNNING, // liquid with a level, which lasts only while it is fed
};

struct trait {
    uint8_t medium, level;
    uint8_t reach, next_level; // of its liquid, and of the blocks that it feeds beside it
    trn_block liquid;          // the source block of its kind; air if it is dry
};

static inline bool is_passable(struct trait trait) {
    return trait.medium >= OPEN;
}

struct site {
    struct hash_link link;
    struct site *next;
    trn_position position;
    int idle_ticks;
    bool is_damaged; // so it is a wall, or one lost chunk would stop every liquid in the world
    struct packed_chunk *generated; // NULL until it is needed
    uint8_t *steering[CHUNK_SIZE];  // by layer; NULL until it is needed

    // The rest is for one tick.
    bool is_open;
    bool lacks_blocks, lacks_generated, lacks_records, has_records;
    struct packed_chunk *packed; // NULL if it cannot be read, and then it is all wall
    struct site *beside[TRN_FACE_COUNT];
    struct site *next_awake;
    bool is_listed_awake;
    uint64_t waited_since;        // the tick in which its cells were woken
    struct cell_set awake, woken; // to be looked at in this tick, and in the next
    trn_box stirred;              // around the cells that became still; no width if none did
    struct cell_set seen, tried;  // see hollows.c
};

struct sites {
    const trn_allocator *allocator;
    struct edits *edits;
    const struct trait *traits; // by block
    struct hash_table by_position;
    struct site *first;
    struct site nowhere; // stands for all beyond the world, and for a site that could not be made

    // The rest is for one tick, which reads on after a failure and is then thrown away.
    trn_world *world;
    bool has_failed;
    trn_error error;
};

// A trait for each block of the recipe. NULL when out of memory.
struct trait *traits_create(const trn_allocator *allocator, const struct recipe *recipe);

void sites_begin_tick(struct sites *sites, trn_world *world);
// Lets go of the blocks, and drops sites that have gone unused for more than `idle_limit` ticks.
void sites_end_tick(struct sites *sites, int idle_limit);
void sites_out_of_memory(struct sites *sites);

// NULL if there is none.
struct site *site_find(const struct sites *sites, trn_position chunk);
// These two never give NULL.
struct site *site_open(struct sites *sites, trn_position chunk);
struct site *site_open_beside(struct sites *sites, struct site *site, int face);
// False if it cannot be had.
bool site_hold_generated(struct sites *sites, struct site *site);
// Call this for a site whose blocks will change, since the edit reads its records.
void site_load_records(struct sites *sites, struct site *site);

// Goes through a box by y, then z, then x.
static inline trn_position place_in_box(trn_box box, int64_t i) {
    return (trn_position){box.x + i % box.width, box.y + i / (box.width * box.depth),
                          box.z + i / box.width % box.depth};
}

struct flow_cell {
    struct site *site;
    int index;
};

// Any cell, counted from the lowest corner of a site.
struct flow_cell cell_from(struct sites *sites, struct site *site, int x, int y, int z);

static inline int cell_layer(struct flow_cell cell) {
    return cell.index >> 10;
}

static inline trn_position cell_position(struct flow_cell cell) {
    trn_position chunk = cell.site->position;
    return (trn_position){chunk.x * CHUNK_SIZE + (cell.index & 31),
                          chunk.y * CHUNK_SIZE + cell_layer(cell),
                          chunk.z * CHUNK_SIZE + (cell.index >> 5 & 31)};
}

static inline struct flow_cell cell_beside(struct sites *sites, struct flow_cell cell, int face) {
    int shift = face / 2 == 0 ? 0 : face / 2 == 1 ? 10 : 5;
    int step = face & 1 ? 1 << shift : -(1 << shift), edge = face & 1 ? CHUNK_SIZE - 1 : 0;
    if ((cell.index >> shift & 31) != edge) {
        return (struct flow_cell){cell.site, cell.index + step};
    }
    struct site *site = cell.site->beside[face];
    return (struct flow_cell){site ? site : site_open_beside(sites, cell.site, face),
                              cell.index - step * (CHUNK_SIZE - 1)};
}

static inline struct trait cell_trait(const struct sites *sites, struct flow_cell cell) {
    const struct packed_chunk *packed = cell.site->packed;
    if (packed && packed->bits == 4) { // by far the most common, and quicker as a constant
        unsigned index = (unsigned)cell.index;
        return sites->traits[packed->words[packed->indices[index / 2] >> index % 2 * 4 & 15]];
    }
    return packed ? sites->traits[packed_get(packed, cell.index)] : (struct trait){WALL};
}

static inline trn_block cell_block(struct flow_cell cell) {
    return cell.site->packed ? packed_get(cell.site->packed, cell.index) : AIR;
}

// The block that was there before any edit.
static inline trn_block cell_generated(struct sites *sites, struct flow_cell cell) {
    return cell.site->generated || site_hold_generated(sites, cell.site)
               ? packed_get(cell.site->generated, cell.index)
               : AIR;
}

// Whether it was open before any edit, as against dug.
static inline bool cell_was_open(struct sites *sites, struct flow_cell cell) {
    return is_passable(sites->traits[cell_generated(sites, cell)]);
}

// Whether this liquid lay still there before any edit.
static inline bool cell_was_still(struct sites *sites, struct flow_cell cell, trn_block liquid) {
    struct trait trait = sites->traits[cell_generated(sites, cell)];
    return trait.medium == STILL && trait.liquid == liquid;
}

#endif
