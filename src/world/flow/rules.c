#include "world/flow/rules.h"

#include "base/hash.h"
#include "world/edits/plants.h"

#include <assert.h>

// A fall ends after about this many blocks, or one off a floating island would cross the world.
enum { FALL_LIMIT = 512 };

// ---- Steering. A byte for each cell of a layer holds the way to the nearest drop, as
// distance << 3 | face, and is worked out for the whole layer when one cell needs it.

enum { WINDOW = CHUNK_SIZE + 2 * REACH_LIMIT, UNREACHED = REACH_LIMIT + 1, BLOCKED };

static int window_step(int face) {
    return (face / 2 == 0 ? 1 : WINDOW) * (face & 1 ? 1 : -1);
}

// A breadth-first search outward from every drop in and around a site's layer.
static void measure_distances(struct sites *sites, struct site *site, int y, uint8_t *distances) {
    int16_t queue[WINDOW * WINDOW];
    int count = 0;
    for (int z = 0; z < WINDOW; z++) {
        struct flow_cell cell = cell_from(sites, site, -REACH_LIMIT, y, z - REACH_LIMIT);
        for (int at = z * WINDOW; at < (z + 1) * WINDOW; at++) {
            distances[at] = is_passable(cell_trait(sites, cell)) ? UNREACHED : BLOCKED;
            if (distances[at] == UNREACHED &&
                cell_trait(sites, cell_beside(sites, cell, BELOW)).medium != WALL) {
                distances[at] = 0;
                queue[count++] = (int16_t)at;
            }
            cell = cell_beside(sites, cell, TRN_FACE_POSITIVE_X);
        }
    }
    for (int done = 0; done < count && distances[queue[done]] < REACH_LIMIT; done++) {
        int at = queue[done], x = at % WINDOW, z = at / WINDOW;
        const bool has_side[SIDE_COUNT] = {x > 0, x<WINDOW - 1, z> 0, z < WINDOW - 1};
        for (int side = 0; side < SIDE_COUNT; side++) {
            int next = at + window_step(side_face(side));
            if (has_side[side] && distances[next] == UNREACHED) {
                distances[next] = distances[at] + 1;
                queue[count++] = (int16_t)next;
            }
        }
    }
}

static void find_steering(struct sites *sites, struct site *site, int y, uint8_t *steering) {
    uint8_t distances[WINDOW * WINDOW];
    measure_distances(sites, site, y, distances);
    for (int i = 0; i < CHUNK_AREA; i++) {
        const uint8_t *own =
            &distances[(i / CHUNK_SIZE + REACH_LIMIT) * WINDOW + i % CHUNK_SIZE + REACH_LIMIT];
        steering[i] = UNREACHED << 3;
        if (*own > 0 && *own < UNREACHED) {
            // The place decides between equal ways, so that a stream winds and favours no side.
            trn_position at = cell_position((struct flow_cell){site, y * CHUNK_AREA + i});
            int side = (int)(hash_cell3(0, at.x, at.y, at.z) % SIDE_COUNT);
            while (own[window_step(side_face(side))] != *own - 1) {
                side = (side + 1) % SIDE_COUNT;
            }
            steering[i] = (uint8_t)(*own << 3 | side_face(side));
        }
    }
}

// What was worked out from chunks that could not be read must not outlast this tick. So after a
// failure this only opens the chunks that it would read, and they are all fetched together.
static bool keep_steering(struct sites *sites, struct site *site, int y) {
    assert(site != &sites->nowhere);
    for (int i = 0; i < 18; i++) {
        cell_from(sites, site, (i % 3 - 1) * CHUNK_SIZE, y - i / 9, (i / 3 % 3 - 1) * CHUNK_SIZE);
    }
    if (sites->has_failed) {
        return false;
    }
    site->steering[y] = MEMORY_NEW(sites->allocator, uint8_t, CHUNK_AREA);
    if (!site->steering[y]) {
        sites_out_of_memory(sites);
        return false;
    }
    find_steering(sites, site, y, site->steering[y]);
    assert(!sites->has_failed);
    return true;
}

int rules_steer(struct sites *sites, struct flow_cell cell, int reach) {
    int y = cell_layer(cell);
    if (!cell.site->steering[y] && !keep_steering(sites, cell.site, y)) {
        return NO_FACE;
    }
    int way = cell.site->steering[y][cell.index & (CHUNK_AREA - 1)];
    return way >> 3 <= reach ? way & 7 : NO_FACE;
}

void rules_forget_steering(struct sites *sites, trn_box box) {
    // A cell is a drop or not by what lies under it, so the layer above the box changes too.
    box = (trn_box){box.x - REACH_LIMIT,         box.y,          box.z - REACH_LIMIT,
                    box.width + 2 * REACH_LIMIT, box.height + 1, box.depth + 2 * REACH_LIMIT};
    trn_box chunks = box_chunks(box);
    for (int64_t i = 0; sites->first && i < chunks.width * chunks.height * chunks.depth; i++) {
        struct site *site = site_find(sites, place_in_box(chunks, i));
        if (!site) {
            continue;
        }
        trn_box part = box_overlap(box, chunk_box(site->position));
        for (int64_t y = part.y; y < part.y + part.height; y++) {
            memory_release(sites->allocator, site->steering[within_chunk(y)]);
            site->steering[within_chunk(y)] = NULL;
        }
    }
}

// ---- Feeding.

static const struct block *block_of(const struct sites *sites, trn_block block) {
    return &sites->world->generator.recipe->blocks[block];
}

// Counting only where a fall enters a chunk keeps this cheap.
static bool has_fallen_too_far(struct sites *sites, struct flow_cell cell) {
    if (cell_layer(cell) != CHUNK_SIZE - 1) {
        return false;
    }
    for (int i = 0; i < FALL_LIMIT; i++) {
        cell = cell_beside(sites, cell, ABOVE);
        if (cell_trait(sites, cell).level != TRN_LEVEL_FALLING) {
            return false;
        }
    }
    return true;
}

// A plant that was washed away comes back, if it has something to grow from. Then a flood that has
// drained leaves the chunk as it was generated, with nothing to save.
static trn_block block_after_draining(struct sites *sites, struct flow_cell cell) {
    trn_block plant = cell_generated(sites, cell);
    if (!is_plant(sites->world, plant) || sites->traits[plant].medium != OPEN) {
        return AIR;
    }
    int face = is_plant_that(sites->world, plant, HANGS) ? ABOVE : BELOW;
    struct flow_cell root = cell_beside(sites, cell, face);
    for (; cell_generated(sites, root) == plant; root = cell_beside(sites, root, face)) {
        if (cell_block(root) != plant && cell_trait(sites, root).medium != RUNNING) {
            return AIR;
        }
    }
    return cell_block(root) == cell_generated(sites, root) ||
                   (cell_was_open(sites, root) && cell_trait(sites, root).medium == RUNNING)
               ? plant
               : AIR;
}

trn_block rules_still_block(struct sites *sites, struct flow_cell cell, trn_block liquid) {
    return cell_was_still(sites, cell, liquid)
               ? block_of(sites, cell_generated(sites, cell))->info.liquid
               : liquid;
}

// The best feed so far. A fall beats any level, and a fuller level beats a thinner one.
struct feed {
    int rank; // 0 for a fall, and otherwise the level
    trn_block liquid;
};

static inline bool is_better(struct feed feed, struct feed best) {
    return feed.rank < best.rank || (feed.rank == best.rank && feed.liquid < best.liquid);
}

static inline bool runs_toward(struct sites *sites, struct flow_cell from, int face, int reach) {
    if (cell_trait(sites, cell_beside(sites, from, BELOW)).medium != WALL) {
        return false;
    }
    int way = rules_steer(sites, from, reach);
    return way == NO_FACE || way == face;
}

struct flow_verdict rules_judge(struct sites *sites, struct flow_cell cell) {
    const trn_block block = cell_block(cell);
    const struct trait own = sites->traits[block];
    assert(is_passable(own));
    struct feed best = {REACH_LIMIT + 1, AIR};
    int inlet_face = NO_FACE;
#pragma GCC unroll 6
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        struct flow_cell other = cell_beside(sites, cell, face);
        struct trait trait = cell_trait(sites, other);
        if (trait.reach == 0) {
            continue;
        }
        if (trait.medium == STILL) {
            if (cell_was_still(sites, other, trait.liquid)) {
                // A gap in generated liquid closes, and what was generated dry beside it stays dry.
                if (cell_was_still(sites, cell, trait.liquid)) {
                    return (struct flow_verdict){rules_still_block(sites, cell, trait.liquid),
                                                 trait.liquid, NO_FACE};
                }
                if (cell_was_open(sites, cell)) {
                    continue;
                }
                inlet_face = face == BELOW && inlet_face != NO_FACE ? inlet_face : face;
            } else if (inlet_face == NO_FACE || inlet_face == BELOW) {
                inlet_face = face;
            }
        }
        struct feed feed = {face == ABOVE ? 0 : trait.next_level, trait.liquid};
        if (face != BELOW && is_better(feed, best) &&
            (face == ABOVE
                 ? !has_fallen_too_far(sites, cell)
                 : trait.medium == STILL || runs_toward(sites, other, face ^ 1, trait.reach))) {
            best = feed;
        }
    }
    if (best.liquid == AIR) {
        return (struct flow_verdict){own.medium == RUNNING ? block_after_draining(sites, cell)
                                                           : block,
                                     own.liquid, inlet_face};
    }
    int level = best.rank == 0 ? TRN_LEVEL_FALLING : best.rank;
    return (struct flow_verdict){block_of(sites, best.liquid)->info.states[level], best.liquid,
                                 inlet_face};
}
