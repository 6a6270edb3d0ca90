// Getting, setting and filling blocks.
//
// A fill drafts each changed chunk on the side and puts them all in the table at once, so nobody
// sees half of one and a failure leaves nothing behind. A set is a fill of one block, with a short
// cut for the usual case.
#include "world/change.h"

#include "base/error.h"
#include "world/cursor.h"
#include "world/sweep.h"

struct fill {
    trn_world *world;
    trn_box box;
    trn_block block;

    struct mutex mutex; // guards the rest
    struct held_chunk *drafts;
    size_t draft_count, draft_capacity;
    int64_t top; // one above the highest block that changed, fallen plants included
};

// The columns of one tile in which plants are falling.
struct falling {
    bool columns[CHUNK_AREA];
    int count;
    int64_t top; // one above the highest plant that has gone
};

static bool is_plant(const trn_world *world, trn_block block) {
    return info_of(world, block)->block_class == TRN_PLANT;
}

// Whether a plant that stood on `before` cannot stand on `after`. Some plants float on water, and
// some hang over air.
static bool loses_support(const trn_world *world, trn_block before, trn_block after) {
    trn_block_class was = info_of(world, before)->block_class;
    trn_block_class becomes = info_of(world, after)->block_class;
    return (becomes == TRN_AIR || becomes == TRN_LIQUID) && was != TRN_AIR && was != becomes;
}

static bool add_draft(struct fill *fill, const struct chunk *chunk, int64_t top, trn_error *error) {
    const trn_allocator *allocator = &fill->world->allocator;
    struct packed_chunk *packed = packed_create(allocator, chunk);
    if (!packed) {
        return error_out_of_memory(error);
    }
    mutex_lock(&fill->mutex);
    struct held_chunk *drafts = memory_reserve(allocator, fill->drafts, &fill->draft_capacity,
                                               fill->draft_count + 1, sizeof *drafts);
    if (drafts) {
        fill->drafts = drafts;
        drafts[fill->draft_count++] = (struct held_chunk){chunk->position, packed};
        fill->top = max_int64(fill->top, top);
    }
    mutex_unlock(&fill->mutex);
    if (!drafts) {
        packed_release(packed);
        return error_out_of_memory(error);
    }
    return true;
}

// Marks the columns where the box's highest layer, which lies in this chunk, stops bearing plants.
static void find_falling(const struct fill *fill, const struct sweep_step *step,
                         struct falling *falling) {
    const struct chunk *chunk = &step->chunk;
    trn_box part = step->part;
    int y = within_chunk(part.y + part.height - 1);
    for (int z = within_chunk(part.z); z < within_chunk(part.z) + part.depth; z++) {
        for (int x = within_chunk(part.x); x < within_chunk(part.x) + part.width; x++) {
            trn_block old = chunk->is_uniform ? chunk->fill : chunk->blocks[chunk_index(x, y, z)];
            bool falls = loses_support(fill->world, old, fill->block);
            falling->columns[tile_index(x, z)] = falls;
            falling->count += falls;
        }
    }
}

// Removes the plants of the falling columns from layer `y` up. Returns whether there were any.
static bool remove_falling(const trn_world *world, struct chunk *chunk, int y,
                           struct falling *falling) {
    bool has_changed = false;
    for (; y < CHUNK_SIZE && falling->count > 0; y++) {
        trn_block *layer = chunk_blocks(chunk) + y * CHUNK_AREA;
        for (int i = 0; i < CHUNK_AREA; i++) {
            if (falling->columns[i] && is_plant(world, layer[i])) {
                layer[i] = info_of(world, layer[i])->liquid;
                falling->top = chunk->position.y * CHUNK_SIZE + y + 1;
                has_changed = true;
            } else if (falling->columns[i]) {
                falling->columns[i] = false;
                falling->count--;
            }
        }
    }
    return has_changed;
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
    struct falling falling = {.top = step->part.y + step->part.height};
    if (falling.top == fill->box.y + fill->box.height) {
        find_falling(fill, step, &falling);
    }
    if (!write_part(chunk, step->part, fill->block)) {
        return true;
    }
    remove_falling(fill->world, chunk, within_chunk(falling.top - 1) + 1, &falling);
    if (!add_draft(fill, chunk, falling.top, error)) {
        return false;
    }
    // A tall plant reaches into the chunks above the box.
    while (falling.count > 0 && ++chunk->position.y < TRN_VERTICAL_LIMIT / CHUNK_SIZE) {
        *chunk = (struct chunk){.position = chunk->position, .blocks = chunk->blocks};
        if (!world_chunk(fill->world, chunk, step->scratch, error) ||
            (remove_falling(fill->world, chunk, 0, &falling) &&
             !add_draft(fill, chunk, falling.top, error))) {
            return false;
        }
    }
    return true;
}

// Called with the editing lock held, as is `set_block`.
static bool fill_box(trn_world *world, trn_box box, trn_block block, trn_progress progress,
                     trn_error *error) {
    struct fill fill = {.world = world, .box = box, .block = block, .top = box.y};
    mutex_init(&fill.mutex);
    bool is_done = sweep_box(world, box, draft_chunk, &fill, progress, error) &&
                   (table_replace(world->edits->table, fill.drafts, fill.draft_count) ||
                    error_out_of_memory(error));
    mutex_destroy(&fill.mutex);
    for (size_t i = 0; i < fill.draft_count; i++) {
        packed_release(fill.drafts[i].packed);
    }
    memory_release(&world->allocator, fill.drafts);
    if (is_done && fill.draft_count > 0) {
        box.height = fill.top - box.y;
        edits_announce(world->edits, box);
    }
    return is_done;
}

static trn_box box_of_block(trn_position position) {
    return (trn_box){position.x, position.y, position.z, 1, 1, 1};
}

static bool set_block(trn_world *world, trn_position position, trn_block block, trn_error *error) {
    struct cursor cursor = {.world = world, .error = error};
    trn_block old = cursor_read(&cursor, position);
    trn_position above = {position.x, position.y + 1, position.z};
    bool fells_plant =
        loses_support(world, old, block) && is_plant(world, cursor_read(&cursor, above));
    if (!cursor_close(&cursor)) {
        return false;
    }
    if (old == block) {
        return true;
    }
    if (!fells_plant && table_try_set(world->edits->table, chunk_holding(position),
                                      index_within_chunk(position), block)) {
        edits_announce(world->edits, box_of_block(position));
        return true;
    }
    return fill_box(world, box_of_block(position), block, (trn_progress){0}, error);
}

static bool check_edit(const trn_world *world, const trn_box *box, trn_block block,
                       trn_error *error) {
    int block_count = world->generator.recipe->block_count;
    if (block >= block_count) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "there is no block %d: the recipe's blocks run from 0 to %d", block,
                         block_count - 1);
    }
    return trn_box_check(box, error);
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
    if (!check_edit(world, &box, block, error)) {
        return false;
    }
    mutex_lock(&world->edits->editing);
    bool is_done = set_block(world, position, block, error);
    mutex_unlock(&world->edits->editing);
    return is_done;
}

bool trn_world_fill(trn_world *world, const trn_box *box, trn_block block,
                    const trn_progress *progress, trn_error *error) {
    if (!check_edit(world, box, block, error)) {
        return false;
    }
    trn_box chunks = box_chunks(*box);
    if (chunks.width * chunks.height > TRN_FILL_CHUNK_LIMIT / chunks.depth) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "one fill is limited to %d chunks of 32 x 32 x 32 blocks, such as a box "
                         "of 8192 x 128 x 8192",
                         TRN_FILL_CHUNK_LIMIT);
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
