// An edit works on private copies of the chunks that it changes, and publishes them together.
#include "world/edits/edit.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/hash_table.h"
#include "world/edits/drafts.h"
#include "world/edits/plants.h"
#include "world/edits/records.h"

#include <assert.h>
#include <string.h>

// One notice may cover this many chunks for each that has changed.
enum { NOTICE_CHUNKS_PER_CHANGED = 4 };

// A chunk that the edit has looked at.
struct working_chunk {
    struct hash_link link;
    struct working_chunk *next;
    trn_position position;
    struct packed_chunk *packed; // the world's until the first change, and then a private copy
    trn_box changed;             // has no width until then
};

struct workspace {
    trn_world *world;
    trn_error *error;
    bool keeps_plants;
    struct hash_table by_position;
    struct working_chunk *first, *latest;
    trn_block *expanded; // room for one chunk, taken when first needed
};

static bool is_at(const struct working_chunk *chunk, trn_position position) {
    return chunk->position.x == position.x && chunk->position.y == position.y &&
           chunk->position.z == position.z;
}

// NULL on failure.
static struct working_chunk *find_chunk(struct workspace *work, trn_position position) {
    if (work->latest && is_at(work->latest, position)) {
        return work->latest;
    }
    uint64_t hash = hash_cell3(0, position.x, position.y, position.z);
    struct working_chunk *chunk = hash_table_first(&work->by_position, hash);
    while (chunk && !is_at(chunk, position)) {
        chunk = hash_table_next(&chunk->link);
    }
    if (!chunk) {
        const trn_allocator *allocator = work->world->allocator;
        chunk = MEMORY_NEW(allocator, struct working_chunk, 1);
        if (!chunk || !hash_table_add(&work->by_position, &chunk->link, hash, allocator)) {
            memory_release(allocator, chunk);
            error_out_of_memory(work->error);
            return NULL;
        }
        chunk->position = position;
        chunk->next = work->first;
        work->first = chunk;
        chunk->packed = world_hold_chunk(work->world, position, work->error);
    }
    work->latest = chunk;
    return chunk->packed ? chunk : NULL;
}

static void release_chunk(void *context, void *item) {
    const trn_world *world = context;
    struct working_chunk *chunk = item;
    packed_release(chunk->packed);
    memory_release(world->allocator, chunk);
}

// Gives the chunk's blocks, to be changed and then packed again. NULL on failure.
static trn_block *expand(struct workspace *work, const struct working_chunk *chunk) {
    if (!work->expanded) {
        work->expanded = MEMORY_NEW(work->world->allocator, trn_block, CHUNK_VOLUME);
    }
    if (!work->expanded) {
        error_out_of_memory(work->error);
        return NULL;
    }
    struct chunk whole = {.blocks = work->expanded};
    packed_expand(chunk->packed, &whole);
    return chunk_blocks(&whole);
}

static bool replace_packed(struct workspace *work, struct working_chunk *chunk,
                           struct packed_chunk *packed) {
    if (!packed) {
        return error_out_of_memory(work->error);
    }
    packed_release(chunk->packed);
    chunk->packed = packed;
    return true;
}

static bool pack_again(struct workspace *work, struct working_chunk *chunk) {
    struct chunk whole = {.blocks = work->expanded};
    return replace_packed(work, chunk, packed_create(work->world->allocator, &whole));
}

static bool put_block(struct workspace *work, struct working_chunk *chunk, trn_position position,
                      trn_block block) {
    if (chunk->changed.width == 0 && !replace_packed(work, chunk, packed_copy(chunk->packed))) {
        return false;
    }
    chunk->changed = widen_box(chunk->changed, box_of_block(position));
    int index = index_within_chunk(position);
    if (packed_try_set(chunk->packed, index, block)) {
        return true;
    }
    trn_block *blocks = expand(work, chunk);
    if (!blocks) {
        return false;
    }
    blocks[index] = block;
    return pack_again(work, chunk);
}

// Removes the plant, however long, that grows one way from the block at `position`.
static bool fell_plant(struct workspace *work, trn_position position, enum growth growth) {
    for (position.y += growth; position_is_in_world(position); position.y += growth) {
        struct working_chunk *chunk = find_chunk(work, chunk_holding(position));
        if (!chunk) {
            return false;
        }
        trn_block block = packed_get(chunk->packed, index_within_chunk(position));
        if (!is_plant_that(work->world, block, growth)) {
            break;
        }
        if (!put_block(work, chunk, position, info_of(work->world, block)->liquid)) {
            return false;
        }
    }
    return true;
}

static bool change_block(struct workspace *work, trn_block_change change) {
    struct working_chunk *chunk = find_chunk(work, chunk_holding(change.position));
    if (!chunk) {
        return false;
    }
    trn_block old = packed_get(chunk->packed, index_within_chunk(change.position));
    if (old == change.block) {
        return true;
    }
    bool fells_plants = !work->keeps_plants && loses_support(work->world, old, change.block);
    return put_block(work, chunk, change.position, change.block) &&
           (!fells_plants || (fell_plant(work, change.position, STANDS) &&
                              fell_plant(work, change.position, HANGS)));
}

static const trn_block *block_in_box(const struct edit *edit, trn_position position) {
    trn_box box = edit->box;
    return edit->box_blocks + ((position.y - box.y) * box.depth + position.z - box.z) * box.width +
           (position.x - box.x);
}

// For the plants beyond the box's top or bottom. Call it before the box is written.
static bool fell_plants_beyond_box(struct workspace *work, const struct edit *edit,
                                   enum growth growth) {
    trn_box box = edit->box;
    trn_position at = {.y = growth == STANDS ? box.y + box.height - 1 : box.y};
    for (at.z = box.z; at.z < box.z + box.depth; at.z++) {
        for (at.x = box.x; at.x < box.x + box.width; at.x++) {
            const struct working_chunk *chunk = find_chunk(work, chunk_holding(at));
            if (!chunk) {
                return false;
            }
            trn_block old = packed_get(chunk->packed, index_within_chunk(at));
            if (loses_support(work->world, old, *block_in_box(edit, at)) &&
                !fell_plant(work, at, growth)) {
                return false;
            }
        }
    }
    return true;
}

static bool write_part(struct workspace *work, const struct edit *edit, trn_position position) {
    struct working_chunk *chunk = find_chunk(work, position);
    trn_block *blocks = chunk ? expand(work, chunk) : NULL;
    if (!blocks) {
        return false;
    }
    trn_box part = box_overlap(edit->box, chunk_box(position));
    bool has_changed = false;
    for (trn_position at = {part.x, part.y, 0}; at.y < part.y + part.height; at.y++) {
        for (at.z = part.z; at.z < part.z + part.depth; at.z++) {
            const trn_block *from = block_in_box(edit, at);
            trn_block *row = blocks + index_within_chunk(at);
            int64_t first = 0, end = part.width;
            while (first < end && row[first] == from[first]) {
                first++;
            }
            while (first < end && row[end - 1] == from[end - 1]) {
                end--;
            }
            if (first < end) {
                memcpy(row, from, (size_t)part.width * sizeof *row);
                chunk->changed = widen_box(chunk->changed,
                                           (trn_box){at.x + first, at.y, at.z, end - first, 1, 1});
                has_changed = true;
            }
        }
    }
    return !has_changed || pack_again(work, chunk);
}

static bool write_box(struct workspace *work, const struct edit *edit) {
    bool is_done = work->keeps_plants || (fell_plants_beyond_box(work, edit, STANDS) &&
                                          fell_plants_beyond_box(work, edit, HANGS));
    trn_box chunks = box_chunks(edit->box);
    for (int64_t i = 0; is_done && i < chunks.width * chunks.height * chunks.depth; i++) {
        int64_t stack = i / chunks.height;
        is_done =
            write_part(work, edit,
                       (trn_position){chunks.x + stack % chunks.width, chunks.y + i % chunks.height,
                                      chunks.z + stack / chunks.width});
    }
    return is_done;
}

static bool draft_blocks(struct workspace *work, const struct edit *edit, struct drafts *drafts) {
    bool is_done = !edit->box_blocks || write_box(work, edit);
    for (size_t i = 0; is_done && i < edit->block_count; i++) {
        is_done = change_block(work, edit->blocks[i]);
    }
    for (struct working_chunk *chunk = work->first; is_done && chunk; chunk = chunk->next) {
        if (!edit->is_flow && chunk->changed.width > 0) {
            drafts->stirred = widen_box(drafts->stirred, chunk->changed);
        }
        is_done = chunk->changed.width == 0 ||
                  drafts_take(drafts, chunk->position, packed_hold(chunk->packed), work->error);
    }
    return is_done;
}

// Comparing a chunk before and after misses a block that was broken and then put back. A tick of
// the liquids leaves no such block.
static bool draft_passing_changes(struct workspace *work, const struct edit *edit) {
    bool is_done = true;
    for (size_t i = 0; is_done && !edit->is_flow && i < edit->block_count; i++) {
        trn_block_change change = edit->blocks[i];
        const struct working_chunk *chunk = find_chunk(work, chunk_holding(change.position));
        assert(chunk);
        trn_block last = packed_get(chunk->packed, index_within_chunk(change.position));
        is_done = is_same_kind(work->world, change.block, last) ||
                  records_draft_removal(work->world, change.position, work->error);
    }
    return is_done;
}

static void announce_blocks(const struct workspace *work, size_t changed_count) {
    trn_box around = {0};
    for (const struct working_chunk *chunk = work->first; chunk; chunk = chunk->next) {
        around = chunk->changed.width ? widen_box(around, chunk->changed) : around;
    }
    assert((around.width > 0) == (changed_count > 0));
    if (around.width == 0) {
        return;
    }
    trn_box chunks = box_chunks(around);
    if (chunks.width * chunks.height <=
        NOTICE_CHUNKS_PER_CHANGED * (int64_t)changed_count / chunks.depth) {
        edits_announce(work->world->edits, around);
        return;
    }
    for (const struct working_chunk *chunk = work->first; chunk; chunk = chunk->next) {
        if (chunk->changed.width) {
            edits_announce(work->world->edits, chunk->changed);
        }
    }
}

bool check_block(const trn_world *world, trn_block block, trn_error *error) {
    int block_count = world->generator.recipe->block_count;
    return block < block_count ||
           error_set(error, TRN_BAD_ARGUMENT,
                     "there is no block %d: the recipe's blocks run from 0 to %d", block,
                     block_count - 1);
}

static bool check_box_blocks(const trn_world *world, const struct edit *edit, trn_error *error) {
    trn_box box = edit->box;
    if (!trn_box_check(&box, error)) {
        return false;
    }
    if (box.width * box.height > (int64_t)(PTRDIFF_MAX / sizeof(trn_block)) / box.depth) {
        return error_set(error, TRN_BEYOND_LIMIT, "the box has more blocks than an array can hold");
    }
    trn_block highest = 0;
    for (int64_t i = 0, count = box.width * box.height * box.depth; i < count; i++) {
        highest = edit->box_blocks[i] > highest ? edit->box_blocks[i] : highest;
    }
    return check_block(world, highest, error);
}

static bool check_blocks(const trn_world *world, const struct edit *edit, trn_error *error) {
    trn_block highest = 0;
    for (size_t i = 0; i < edit->block_count; i++) {
        trn_block_change change = edit->blocks[i];
        if (!position_is_in_world(change.position)) {
            trn_box box = box_of_block(change.position);
            return trn_box_check(&box, error);
        }
        highest = change.block > highest ? change.block : highest;
    }
    return check_block(world, highest, error) &&
           (!edit->box_blocks || check_box_blocks(world, edit, error));
}

bool world_edit_locked(trn_world *world, const struct edit *edit, trn_error *error) {
    if (!check_blocks(world, edit, error)) {
        return false;
    }
    struct workspace work = {.world = world, .error = error, .keeps_plants = edit->keeps_plants};
    struct drafts drafts;
    drafts_start(&drafts, world);
    bool is_drafted = draft_blocks(&work, edit, &drafts) && draft_passing_changes(&work, edit) &&
                      records_draft(world, edit, error);
    bool is_done = drafts_end(&drafts, is_drafted, error);
    if (is_done) {
        announce_blocks(&work, drafts.count);
        records_announce(world, edit);
    }
    hash_table_destroy(&work.by_position, release_chunk, world, world->allocator);
    memory_release(world->allocator, work.expanded);
    return is_done;
}

bool world_edit(trn_world *world, const struct edit *edit, trn_error *error) {
    mutex_lock(&world->edits->editing);
    bool is_done = world_edit_locked(world, edit, error);
    mutex_unlock(&world->edits->editing);
    return is_done;
}

bool trn_world_write(trn_world *world, const trn_box *box, const trn_block *blocks,
                     trn_error *error) {
    if (!blocks) {
        return error_set(error, TRN_BAD_ARGUMENT, "there are no blocks to write");
    }
    return world_edit(world, &(struct edit){.box = *box, .box_blocks = blocks}, error);
}

bool trn_world_edit(trn_world *world, const trn_edit *edit, trn_error *error) {
    trn_edit own;
    if (!memory_copy_sized(&own, sizeof own, edit, "trn_edit", error)) {
        return false;
    }
    if ((own.block_count > 0 && !own.blocks) || (own.record_count > 0 && !own.records)) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "the edit counts blocks or records that it lacks");
    }
    struct edit whole = {.blocks = own.blocks,
                         .block_count = own.block_count,
                         .records = own.records,
                         .record_count = own.record_count};
    return world_edit(world, &whole, error);
}
