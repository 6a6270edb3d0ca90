// Getting, setting and filling blocks.
//
// A fill drafts each changed chunk on the side and puts them all in the table at once, so nobody
// sees half of one and a failure leaves nothing behind. A set usually changes its chunk in place.
#include "world/edits/change.h"

#include "base/error.h"
#include "base/limits.h"
#include "world/edits/drafts.h"
#include "world/edits/edit.h"
#include "world/edits/plants.h"
#include "world/edits/records.h"
#include "world/flow/flow.h"
#include "world/sweep.h"

#include <assert.h>

// A fill goes a slab of about this many chunks at a time, and checks its memory after each. A slab
// has whole stacks, so that no plant falls from one slab into another.
enum { SLAB_CHUNKS = 1024, SLAB_WIDTH_LIMIT = 32 };

struct fill {
    trn_world *world;
    trn_box box;
    trn_block block;

    struct drafts drafts;

    trn_progress progress;
    double done_share, slab_share; // of the whole fill: before this slab, and in it

    struct mutex mutex;      // guards the rest
    int64_t lowest, highest; // layers that hold every change, fallen plants included
};

// The columns of one tile in which plants that grow one way are falling.
struct falling {
    enum growth growth;
    bool columns[CHUNK_AREA];
    int count;
    int64_t reach; // the y of the farthest block that has gone
};

static int64_t last_layer(trn_box box, enum growth growth) {
    return growth == STANDS ? box.y + box.height - 1 : box.y;
}

// Marks the columns where the box's last layer in the way of `growth` stops holding plants. There
// are none unless that layer lies in this chunk.
static struct falling find_falling(const struct fill *fill, const struct sweep_step *step,
                                   enum growth growth) {
    const struct chunk *chunk = &step->chunk;
    trn_box part = step->part;
    struct falling falling = {.growth = growth, .reach = last_layer(part, growth)};
    if (falling.reach != last_layer(fill->box, growth)) {
        return falling;
    }
    int y = within_chunk(falling.reach);
    for (int z = within_chunk(part.z); z < within_chunk(part.z) + part.depth; z++) {
        for (int x = within_chunk(part.x); x < within_chunk(part.x) + part.width; x++) {
            trn_block old = chunk->is_uniform ? chunk->fill : chunk->blocks[chunk_index(x, y, z)];
            bool falls = loses_support(fill->world, old, fill->block);
            falling.columns[tile_index(x, z)] = falls;
            falling.count += falls;
        }
    }
    return falling;
}

// Removes the plants of the falling columns from layer `y` on. Returns whether there were any.
static bool remove_falling(const trn_world *world, struct chunk *chunk, int y,
                           struct falling *falling) {
    bool has_changed = false;
    for (; y >= 0 && y < CHUNK_SIZE && falling->count > 0; y += falling->growth) {
        trn_block *layer = chunk_blocks(chunk) + y * CHUNK_AREA;
        for (int i = 0; i < CHUNK_AREA; i++) {
            if (falling->columns[i] && is_plant_that(world, layer[i], falling->growth)) {
                layer[i] = info_of(world, layer[i])->liquid;
                falling->reach = chunk->position.y * CHUNK_SIZE + y;
                has_changed = true;
            } else if (falling->columns[i]) {
                falling->columns[i] = false;
                falling->count--;
            }
        }
    }
    return has_changed;
}

// A long plant reaches into the chunks beyond the one at `from`. Reuses the step's chunk for them.
static bool follow_falling(struct fill *fill, struct sweep_step *step, trn_position from,
                           struct falling *falling, trn_error *error) {
    const int64_t limit = TRN_VERTICAL_LIMIT / CHUNK_SIZE;
    struct chunk *chunk = &step->chunk;
    int nearest = falling->growth == STANDS ? 0 : CHUNK_SIZE - 1;
    for (int64_t y = from.y + falling->growth; falling->count > 0 && y >= -limit && y < limit;
         y += falling->growth) {
        *chunk = (struct chunk){.position = {from.x, y, from.z}, .blocks = chunk->blocks};
        if (!world_chunk(fill->world, chunk, step->scratch, error) ||
            (remove_falling(fill->world, chunk, nearest, falling) &&
             !drafts_add(&fill->drafts, chunk, error))) {
            return false;
        }
    }
    return true;
}

// Returns whether any block changed.
static bool write_part(struct chunk *chunk, trn_box part, trn_block block) {
    if (chunk->is_uniform &&
        (chunk->fill == block || part.width * part.height * part.depth == CHUNK_VOLUME)) {
        bool has_changed = chunk->fill != block;
        chunk->fill = block;
        return has_changed;
    }
    trn_block *corner =
        chunk_blocks(chunk) + index_within_chunk((trn_position){part.x, part.y, part.z});
    int differences = 0;
    for (int y = 0; y < part.height; y++) {
        for (int z = 0; z < part.depth; z++) {
            trn_block *row = corner + chunk_index(0, y, z);
            for (int x = 0; x < part.width; x++) {
                differences |= row[x] ^ block;
                row[x] = block;
            }
        }
    }
    return differences != 0;
}

static bool draft_chunk(void *context, struct sweep_step *step, trn_error *error) {
    struct fill *fill = context;
    struct chunk *chunk = &step->chunk;
    struct falling above = find_falling(fill, step, STANDS);
    struct falling below = find_falling(fill, step, HANGS);
    if (!write_part(chunk, step->part, fill->block)) {
        return true;
    }
    remove_falling(fill->world, chunk, within_chunk(above.reach) + 1, &above);
    remove_falling(fill->world, chunk, within_chunk(below.reach) - 1, &below);
    trn_position position = chunk->position;
    if (!drafts_add(&fill->drafts, chunk, error) ||
        !follow_falling(fill, step, position, &above, error) ||
        !follow_falling(fill, step, position, &below, error)) {
        return false;
    }
    mutex_lock(&fill->mutex);
    fill->lowest = min_int64(fill->lowest, below.reach);
    fill->highest = max_int64(fill->highest, above.reach);
    mutex_unlock(&fill->mutex);
    return true;
}

static bool report_slab(void *context, double done) {
    const struct fill *fill = context;
    return fill->progress.report(fill->progress.context,
                                 fill->done_share + done * fill->slab_share);
}

static bool draft_box(struct fill *fill, trn_error *error) {
    const trn_box box = fill->box, chunks = box_chunks(box);
    const int64_t stacks = max_int64(SLAB_CHUNKS / chunks.height, 1);
    const int64_t width = min_int64(min_int64(stacks, SLAB_WIDTH_LIMIT), chunks.width);
    const int64_t depth = stacks / width, area = box.width * box.depth;
    struct sweep_plan plan = {.visit = draft_chunk, .context = fill};
    if (fill->progress.report) {
        plan.progress = (trn_progress){.report = report_slab, .context = fill};
    }
    int64_t done_area = 0;
    for (int64_t x = chunks.x; x < chunks.x + chunks.width; x += width) {
        for (int64_t z = chunks.z; z < chunks.z + chunks.depth; z += depth) {
            plan.box =
                box_overlap(box, (trn_box){x * CHUNK_SIZE, box.y, z * CHUNK_SIZE,
                                           width * CHUNK_SIZE, box.height, depth * CHUNK_SIZE});
            fill->done_share = (double)done_area / (double)area;
            done_area += plan.box.width * plan.box.depth;
            fill->slab_share = (double)done_area / (double)area - fill->done_share;
            if (!sweep_box(fill->world, plan, error) || !drafts_keep_budget(&fill->drafts, error)) {
                return false;
            }
        }
    }
    assert(done_area == area);
    return true;
}

// Called with the editing lock held, as is `set_block`.
static bool fill_box(trn_world *world, trn_box box, trn_block block, trn_progress progress,
                     trn_error *error) {
    struct fill fill = {.world = world,
                        .box = box,
                        .block = block,
                        .progress = progress,
                        .lowest = box.y,
                        .highest = box.y};
    mutex_init(&fill.mutex);
    drafts_start(&fill.drafts, world);
    fill.drafts.stirred = box;
    bool is_done = drafts_end(&fill.drafts, draft_box(&fill, error), error);
    mutex_destroy(&fill.mutex);
    if (is_done && fill.drafts.count > 0) {
        box.y = fill.lowest;
        box.height = fill.highest + 1 - fill.lowest;
        edits_announce(world->edits, box);
    }
    return is_done;
}

static bool set_block(trn_world *world, trn_position position, trn_block block, trn_error *error) {
    struct cursor cursor = {.world = world, .error = error};
    trn_block old = cursor_read(&cursor, position);
    trn_position above = {position.x, position.y + 1, position.z};
    trn_position below = {position.x, position.y - 1, position.z};
    bool fells_plant = loses_support(world, old, block) &&
                       (is_plant_that(world, cursor_read(&cursor, above), STANDS) ||
                        is_plant_that(world, cursor_read(&cursor, below), HANGS));
    if (!cursor_close(&cursor)) {
        return false;
    }
    if (old == block) {
        return true;
    }
    if (!flow_stir(world->flow, chunk_holding(position), box_of_block(position), error)) {
        return false;
    }
    bool may_lose_record =
        !is_same_kind(world, old, block) && world_has_bundle(world, chunk_holding(position));
    if (!fells_plant && !may_lose_record &&
        table_try_set(world->edits->table, chunk_holding(position), index_within_chunk(position),
                      block)) {
        edits_announce(world->edits, box_of_block(position));
        return true;
    }
    trn_block_change change = {position, block};
    return world_edit_locked(world, &(struct edit){.blocks = &change, .block_count = 1}, error);
}

bool trn_world_get(trn_world *world, trn_position position, trn_block *block, trn_error *error) {
    trn_box box = box_of_block(position);
    if (!trn_box_check(&box, error)) {
        return false;
    }
    struct cursor cursor = {.world = world, .error = error};
    *block = cursor_read(&cursor, position);
    return cursor_close(&cursor);
}

bool trn_world_set(trn_world *world, trn_position position, trn_block block, trn_error *error) {
    trn_box box = box_of_block(position);
    if (!check_block(world, block, error) || !trn_box_check(&box, error)) {
        return false;
    }
    mutex_lock(&world->edits->editing);
    bool is_done = set_block(world, position, block, error);
    mutex_unlock(&world->edits->editing);
    return is_done;
}

bool trn_world_fill(trn_world *world, const trn_box *box, trn_block block,
                    const trn_progress *progress, trn_error *error) {
    if (!check_block(world, block, error) || !trn_box_check(box, error)) {
        return false;
    }
    trn_box chunks = box_chunks(*box);
    if (chunks.width * chunks.height > FILL_CHUNK_LIMIT / chunks.depth) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "one fill is limited to %d chunks of 32 x 32 x 32 blocks, such as a box "
                         "of 8192 x 128 x 8192",
                         FILL_CHUNK_LIMIT);
    }
    mutex_lock(&world->edits->editing);
    bool is_done = fill_box(world, *box, block, progress ? *progress : (trn_progress){0}, error);
    mutex_unlock(&world->edits->editing);
    return is_done;
}

bool world_remove_plant(trn_world *world, trn_position position, trn_error *error) {
    mutex_lock(&world->edits->editing);
    trn_block block;
    bool is_done = trn_world_get(world, position, &block, error) &&
                   (!is_plant(world, block) ||
                    set_block(world, position, info_of(world, block)->liquid, error));
    mutex_unlock(&world->edits->editing);
    return is_done;
}
