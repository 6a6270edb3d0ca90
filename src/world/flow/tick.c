#include "world/flow/tick.h"

#include "world/edits/cursor.h"
#include "world/flow/rules.h"

enum {
    FLOOD_SLOWNESS = 4, // a hollow rises a layer in the time that its liquid runs this far
    TRACE_LIMIT = 256,
    // Work is counted in cells judged. These stand for fetching chunks and for plain reads.
    WORK_OF_CHUNK = 32,
    WORK_OF_STIR = 512,
    READS_PER_WORK = 8,
};

void tick_begin(struct tick *tick, struct sites *sites, uint64_t number) {
    tick->sites = sites;
    tick->number = number;
    tick->change_count = tick->inlet_count = 0;
    tick->first_awake = tick->last_awake = NULL;
    tick->hollows.work = 0;
}

void tick_release(struct tick *tick, const trn_allocator *allocator) {
    memory_release(allocator, tick->changes);
    memory_release(allocator, tick->inlets);
    memory_release(allocator, tick->hollows.layer.cells);
    memory_release(allocator, tick->hollows.body.cells);
    *tick = (struct tick){0};
}

// ---- Waking the cells of this tick.

// Sites are judged in the order of this list, which must not depend on what they have kept.
static void list_site(struct tick *tick, struct site *site) {
    if (!site->is_listed_awake) {
        site->is_listed_awake = true;
        site->waited_since = tick->number - 1;
        site->next_awake = NULL;
        *(tick->last_awake ? &tick->last_awake->next_awake : &tick->first_awake) = site;
        tick->last_awake = site;
    }
}

static void wake_now(struct tick *tick, struct flow_cell cell) {
    if (is_passable(cell_trait(tick->sites, cell))) {
        list_site(tick, cell.site);
        cell_set_add(&cell.site->awake, cell.index);
    }
}

// An edit may have closed the leak in a hollow, and only the inlet can find that out.
static void wake_inlet_upstream(struct tick *tick, struct flow_cell cell) {
    for (int step = 0; step < TRACE_LIMIT; step++) {
        struct flow_cell from = cell;
        int level = cell_trait(tick->sites, cell).level;
        if (level == TRN_LEVEL_FALLING) {
            from = cell_beside(tick->sites, cell, ABOVE);
        }
        for (int side = 0; level < TRN_LEVEL_FALLING && side < SIDE_COUNT; side++) {
            struct flow_cell other = cell_beside(tick->sites, cell, side_face(side));
            struct trait trait = cell_trait(tick->sites, other);
            if (trait.liquid != AIR && trait.level % TRN_LEVEL_FALLING < level) {
                level = trait.level % TRN_LEVEL_FALLING;
                from = other;
            }
        }
        if (cell_trait(tick->sites, from).medium != RUNNING ||
            (from.site == cell.site && from.index == cell.index)) {
            break;
        }
        cell = from;
    }
    wake_now(tick, cell);
}

static bool may_hold(const struct sites *sites, const struct site *site, enum medium medium) {
    const struct packed_chunk *packed = site->packed;
    bool is_found = packed && packed->bits == 16;
    for (int i = 0; packed && !is_found && i < packed->palette_count; i++) {
        is_found = sites->traits[packed->words[i]].medium == medium;
    }
    return is_found;
}

// Wakes the cells of one medium in a box, and those around them. Gives the last that it finds.
static struct flow_cell wake_around(struct tick *tick, trn_box box, enum medium medium) {
    struct sites *sites = tick->sites;
    struct flow_cell last = {0};
    trn_box chunks = box_chunks(box);
    for (int64_t i = 0; i < chunks.width * chunks.height * chunks.depth; i++) {
        trn_position chunk = place_in_box(chunks, i);
        struct site *site = site_open(sites, chunk);
        trn_box part = box_overlap(box, chunk_box(chunk));
        int row_count = may_hold(sites, site, medium) ? (int)(part.height * part.depth) : 0;
        for (int row = 0; row < row_count; row++) {
            int first = index_within_chunk(place_in_box(part, row * part.width));
            for (struct flow_cell cell = {site, first}; cell.index < first + part.width;
                 cell.index++) {
                if (cell_trait(sites, cell).medium != medium) {
                    continue;
                }
                wake_now(tick, last = cell);
                for (int face = 0; face < TRN_FACE_COUNT; face++) {
                    wake_now(tick, cell_beside(sites, cell, face));
                }
            }
        }
    }
    return last;
}

static trn_box grown(trn_box box, int64_t across) {
    return (trn_box){box.x - across,         box.y - 1,      box.z - across,
                     box.width + 2 * across, box.height + 2, box.depth + 2 * across};
}

uint64_t tick_add(struct tick *tick, const struct pending_chunk *entry) {
    struct site *site = site_open(tick->sites, entry->position);
    uint64_t work = WORK_OF_CHUNK + entry->awake_count;
    list_site(tick, site);
    site->waited_since = entry->turn;
    if (entry->awake_count > 0) {
        cell_set_add_all(&site->awake, entry->awake);
    }
    trn_box box = pending_stirred_box(entry);
    if (box.width > 0) {
        // Still liquid feeds only its neighbours, but running liquid steers by all in its reach.
        trn_box near = grown(box, REACH_LIMIT);
        wake_around(tick, grown(box, 1), STILL);
        struct flow_cell running = wake_around(tick, near, RUNNING);
        if (running.site) {
            wake_inlet_upstream(tick, running);
        }
        work += WORK_OF_STIR + (uint64_t)(near.width * near.height * near.depth) / READS_PER_WORK;
    }
    return work;
}

// ---- Judging them.

// Under a heavy load a chunk is not seen in every tick, so this asks whether a beat has passed.
static bool is_due(const struct tick *tick, struct flow_cell cell, trn_block liquid, int slowness) {
    const struct block *block = &tick->sites->world->generator.recipe->blocks[liquid];
    uint64_t period = (uint64_t)block->pace * (uint64_t)slowness;
    return period == 1 || tick->number / period > cell.site->waited_since / period;
}

static void wake_later(struct flow_cell cell) {
    cell_set_add(&cell.site->woken, cell.index);
}

static void change(struct tick *tick, struct flow_cell cell, trn_block block) {
    struct sites *sites = tick->sites;
    if (tick->change_count == tick->change_capacity) {
        trn_block_change *changes =
            memory_reserve(sites->allocator, tick->changes, &tick->change_capacity,
                           tick->change_count + 1, sizeof *changes);
        if (!changes) {
            sites_out_of_memory(sites);
            return;
        }
        tick->changes = changes;
    }
    site_load_records(sites, cell.site);
    trn_position position = cell_position(cell);
    tick->changes[tick->change_count++] = (trn_block_change){position, block};
    if (sites->traits[block].medium == STILL) {
        cell.site->stirred = widen_box(cell.site->stirred, box_of_block(position));
        return;
    }
#pragma GCC unroll 6
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        struct flow_cell next = face == ABOVE ? cell : cell_beside(sites, cell, face);
        if (face != ABOVE && is_passable(cell_trait(sites, next))) {
            wake_later(next);
        }
    }
}

static trn_block liquid_of(struct sites *sites, struct inlet inlet) {
    return cell_trait(sites, cell_beside(sites, inlet.cell, inlet.face)).liquid;
}

static void add_inlet(struct tick *tick, struct inlet inlet) {
    if (!is_due(tick, inlet.cell, liquid_of(tick->sites, inlet), FLOOD_SLOWNESS)) {
        wake_later(inlet.cell);
        return;
    }
    struct inlet *inlets =
        memory_reserve(tick->sites->allocator, tick->inlets, &tick->inlet_capacity,
                       tick->inlet_count + 1, sizeof inlet);
    if (!inlets) {
        sites_out_of_memory(tick->sites);
        return;
    }
    tick->inlets = inlets;
    inlets[tick->inlet_count++] = inlet;
}

static void judge_cell(struct tick *tick, struct flow_cell cell) {
    if (!is_passable(cell_trait(tick->sites, cell))) {
        return;
    }
    struct flow_verdict verdict = rules_judge(tick->sites, cell);
    if (verdict.block != cell_block(cell)) {
        if (is_due(tick, cell, verdict.liquid, 1)) {
            change(tick, cell, verdict.block);
        } else {
            wake_later(cell);
        }
    }
    if (verdict.inlet_face != NO_FACE) {
        add_inlet(tick, (struct inlet){cell, verdict.inlet_face});
    }
}

static void judge_site(struct tick *tick, struct site *site) {
    for (uint32_t layers = site->awake.layers; layers; layers &= layers - 1) {
        int first = __builtin_ctz(layers) * CHUNK_SIZE;
        for (int row = first; row < first + CHUNK_SIZE; row++) {
            for (uint32_t bits = site->awake.rows[row]; bits; bits &= bits - 1) {
                judge_cell(tick, (struct flow_cell){site, row * CHUNK_SIZE + __builtin_ctz(bits)});
            }
        }
    }
}

// Returns whether it filled a layer.
static bool flood_from(struct tick *tick, struct inlet inlet, uint64_t work_limit) {
    struct sites *sites = tick->sites;
    if (tick->hollows.work >= work_limit) {
        wake_later(inlet.cell);
        return false;
    }
    if (!hollows_find_layer(&tick->hollows, sites, inlet.cell, inlet.face)) {
        return false;
    }
    trn_block liquid = liquid_of(sites, inlet);
    const struct cell_list *layer = &tick->hollows.layer;
    for (size_t i = 0; i < layer->count; i++) {
        change(tick, layer->cells[i], rules_still_block(sites, layer->cells[i], liquid));
    }
    return true;
}

// Inlets from below go last. One of them may search a hollow and then prove to have no body behind
// it, which would hide the hollow from an inlet that has.
static void flood(struct tick *tick, uint64_t work_limit) {
    bool has_filled = false;
    for (int from_below = 0; from_below < 2; from_below++) {
        for (size_t i = 0; i < tick->inlet_count; i++) {
            if ((tick->inlets[i].face == BELOW) == from_below) {
                has_filled |= flood_from(tick, tick->inlets[i], work_limit);
            }
        }
    }
    // Any of them may be the one that fills the next layer.
    for (size_t i = 0; has_filled && i < tick->inlet_count; i++) {
        wake_later(tick->inlets[i].cell);
    }
}

void tick_run(struct tick *tick, uint64_t work_limit) {
    for (struct site *site = tick->first_awake; site; site = site->next_awake) {
        judge_site(tick, site);
    }
    flood(tick, work_limit);
}
