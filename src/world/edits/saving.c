#include "world/edits/saving.h"

#include "base/error.h"
#include "world/flow/flow.h"

#include <assert.h>
#include <string.h>

struct comparison {
    trn_world *world;
    struct held_chunk *chunks;
};

static bool compare_with_generated(void *context, size_t index, struct arena *scratch) {
    const struct comparison *comparison = context;
    struct held_chunk *held = &comparison->chunks[index];
    if (!held->may_be_undone) {
        return true;
    }
    trn_block *blocks = ARENA_TAKE(scratch, trn_block, 2 * CHUNK_VOLUME);
    struct chunk generated = {.position = held->position, .blocks = blocks};
    if (!blocks || !chunk_generate(&comparison->world->generator, &generated, scratch)) {
        return false;
    }
    struct chunk edited = {.blocks = blocks + CHUNK_VOLUME};
    packed_expand(held->packed, &edited);
    held->is_undone =
        memcmp(chunk_blocks(&generated), chunk_blocks(&edited), CHUNK_VOLUME * sizeof *blocks) == 0;
    return true;
}

static bool fail_as_read_only(trn_error *error) {
    return error_set(error, TRN_FILE_ERROR, "the world is read-only, so edits are not saved");
}

bool saving_add(struct saving *saving, struct held_chunk *chunks, size_t count, trn_error *error) {
    trn_world *world = saving->world;
    const trn_edit_store *store = &world->edits->store;
    if (!store->save) {
        return fail_as_read_only(error);
    }
    // Saving never depends on generating: a chunk that cannot be compared is saved as it is.
    if (store->remove) {
        jobs_for(world->generator.jobs, count, compare_with_generated,
                 &(struct comparison){world, chunks});
    }
    struct chunk chunk = {.blocks = MEMORY_NEW(world->allocator, trn_block, CHUNK_VOLUME)};
    if (!chunk.blocks) {
        return error_out_of_memory(error);
    }
    trn_error cause = STORE_GAVE_NO_REASON;
    bool is_saved = true;
    for (size_t i = 0; i < count && is_saved; i++) {
        saving->has_begun = true;
        assert(store->remove || !chunks[i].is_undone);
        if (store->remove && chunks[i].is_undone) {
            is_saved = store->remove(store->context, chunks[i].position, &cause);
        } else {
            packed_expand(chunks[i].packed, &chunk);
            is_saved =
                store->save(store->context, chunks[i].position, chunk_blocks(&chunk), &cause);
        }
    }
    memory_release(world->allocator, chunk.blocks);
    return is_saved || pass_on(error, &cause);
}

bool saving_add_records(struct saving *saving, const struct record_list *list, trn_error *error) {
    const trn_edit_store *store = &saving->world->edits->store;
    if (list->count > 0 && !store->save_record) {
        return fail_as_read_only(error);
    }
    trn_error cause = STORE_GAVE_NO_REASON;
    for (size_t i = 0; i < list->count; i++) {
        const struct record_value *value = list->items[i].value;
        saving->has_begun = true;
        if (!store->save_record(store->context, record_key_format(list->items[i].key).text,
                                value ? value->bytes : NULL, value ? value->byte_count : 0,
                                &cause)) {
            return pass_on(error, &cause);
        }
    }
    return true;
}

bool saving_end(struct saving *saving, bool is_complete, trn_error *error) {
    const trn_edit_store *store = &saving->world->edits->store;
    if (!saving->has_begun) {
        return is_complete;
    }
    trn_error cause = STORE_GAVE_NO_REASON;
    bool is_saved = is_complete && (!store->commit || store->commit(store->context, &cause) ||
                                    pass_on(error, &cause));
    if (!is_saved && store->abandon) {
        store->abandon(store->context);
    }
    return is_saved;
}

bool saving_flush(trn_world *world, trn_error *error) {
    struct edits *edits = world->edits;
    struct held_chunk *chunks;
    size_t count;
    struct record_list records, flow;
    bool has_flow = flow_begin_saving(world->flow, &flow);
    mutex_lock(&edits->publishing);
    bool has_chunks = table_hold_unsaved(edits->table, &chunks, &count);
    bool has_records = record_table_list_unsaved(edits->records, &records);
    mutex_unlock(&edits->publishing);
    flow_resume(world->flow);

    struct saving saving = {.world = world};
    bool is_complete = ((has_chunks && has_records && has_flow) || error_out_of_memory(error)) &&
                       (count == 0 || saving_add(&saving, chunks, count, error)) &&
                       saving_add_records(&saving, &records, error) &&
                       saving_add_records(&saving, &flow, error);
    bool is_saved = saving_end(&saving, is_complete, error);
    if (is_saved) {
        record_table_mark_saved(edits->records, &records);
    }
    record_list_release(&records);
    flow_end_saving(world->flow, &flow, is_saved);
    for (size_t i = 0; has_chunks && i < count; i++) {
        if (is_saved) {
            table_mark_saved(world->edits->table, chunks[i]);
        }
        packed_release(chunks[i].packed);
    }
    memory_release(world->allocator, chunks);
    return is_saved;
}

bool trn_world_flush(trn_world *world, trn_error *error) {
    struct edits *edits = world->edits;
    if (!edits->store.load) {
        return true;
    }
    mutex_lock(&edits->flushing);
    bool is_saved = saving_flush(world, error);
    mutex_unlock(&edits->flushing);
    return is_saved;
}
