#include "world/edits/drafts.h"

#include "base/error.h"
#include "world/edits/records.h"
#include "world/flow/flow.h"

#include <assert.h>

enum { DRAFT_BUDGET_BYTES = 32 << 20 };

void drafts_start(struct drafts *drafts, trn_world *world) {
    *drafts = (struct drafts){.saving = {.world = world}};
    mutex_init(&drafts->mutex);
}

bool drafts_add(struct drafts *drafts, const struct chunk *chunk, trn_error *error) {
    struct packed_chunk *packed = packed_create(drafts->saving.world->allocator, chunk);
    return packed ? drafts_take(drafts, chunk->position, packed, error)
                  : error_out_of_memory(error);
}

bool drafts_take(struct drafts *drafts, trn_position position, struct packed_chunk *packed,
                 trn_error *error) {
    trn_world *world = drafts->saving.world;
    if (!records_draft_replaced(world, position, packed, error)) {
        packed_release(packed);
        return false;
    }
    struct table_answer before = table_find(world->edits->table, position);
    packed_release(before.packed);
    struct held_chunk draft = {
        .position = position, .packed = packed, .may_be_undone = before.is_edited};
    mutex_lock(&drafts->mutex);
    struct held_chunk *chunks = memory_reserve(world->allocator, drafts->chunks, &drafts->capacity,
                                               drafts->count + 1, sizeof *chunks);
    if (chunks) {
        drafts->chunks = chunks;
        chunks[drafts->count++] = draft;
        drafts->held_bytes += packed_bytes(draft.packed);
    }
    mutex_unlock(&drafts->mutex);
    if (!chunks) {
        packed_release(draft.packed);
        return error_out_of_memory(error);
    }
    return true;
}

static void release_blocks(struct drafts *drafts) {
    for (; drafts->spilled_count < drafts->count; drafts->spilled_count++) {
        packed_release(drafts->chunks[drafts->spilled_count].packed);
        drafts->chunks[drafts->spilled_count].packed = NULL;
    }
    drafts->held_bytes = 0;
}

static bool spill(struct drafts *drafts, trn_error *error) {
    assert(drafts->is_spilling);
    bool is_saved = saving_add(&drafts->saving, drafts->chunks + drafts->spilled_count,
                               drafts->count - drafts->spilled_count, error);
    release_blocks(drafts);
    return is_saved;
}

bool drafts_keep_budget(struct drafts *drafts, trn_error *error) {
    trn_world *world = drafts->saving.world;
    const trn_edit_store *store = &world->edits->store;
    if (drafts->held_bytes <= DRAFT_BUDGET_BYTES || !store->save || !store->takes_large_fills) {
        return true;
    }
    if (!drafts->is_spilling) {
        drafts->is_spilling = true;
        mutex_lock(&world->edits->flushing);
        // The drafts include earlier edits to their chunks, which must not be saved only in part.
        if (!saving_flush(world, error)) {
            return false;
        }
    }
    return spill(drafts, error);
}

static bool spill_records(struct drafts *drafts, trn_error *error) {
    struct record_list list;
    bool is_saved = record_table_list_drafts(drafts->saving.world->edits->records, &list)
                        ? saving_add_records(&drafts->saving, &list, error)
                        : error_out_of_memory(error);
    record_list_release(&list);
    return is_saved;
}

static bool stir_liquids(const struct drafts *drafts, trn_error *error) {
    bool is_done = true;
    for (size_t i = 0; is_done && drafts->stirred.width > 0 && i < drafts->count; i++) {
        is_done = flow_stir(drafts->saving.world->flow, drafts->chunks[i].position, drafts->stirred,
                            error);
    }
    return is_done;
}

static bool spill_flow(struct drafts *drafts, struct record_list *list, trn_error *error) {
    struct flow *flow = drafts->saving.world->flow;
    bool is_listed = flow_begin_saving(flow, list);
    flow_resume(flow);
    return is_listed ? saving_add_records(&drafts->saving, list, error)
                     : error_out_of_memory(error);
}

bool drafts_end(struct drafts *drafts, bool is_complete, trn_error *error) {
    struct record_list flow = {0};
    trn_world *world = drafts->saving.world;
    struct chunk_table *table = world->edits->table;
    // The table's room is taken before the commit, after which nothing may fail.
    is_complete =
        is_complete && stir_liquids(drafts, error) &&
        (!drafts->is_spilling || (spill(drafts, error) && spill_records(drafts, error) &&
                                  spill_flow(drafts, &flow, error))) &&
        (table_reserve(table, drafts->chunks, drafts->count) || error_out_of_memory(error));
    bool is_published = saving_end(&drafts->saving, is_complete, error);
    mutex_lock(&world->edits->publishing);
    if (is_published) {
        table_replace(table, drafts->chunks, drafts->count);
    } else {
        table_cancel(table, drafts->chunks, drafts->count);
    }
    record_table_end_drafts(world->edits->records, is_published);
    mutex_unlock(&world->edits->publishing);
    if (drafts->is_spilling) {
        flow_end_saving(world->flow, &flow, is_published);
        mutex_unlock(&world->edits->flushing);
    }
    release_blocks(drafts);
    memory_release(world->allocator, drafts->chunks);
    mutex_destroy(&drafts->mutex);
    return is_published;
}
