// The records of a chunk's blocks are kept together, as one bundle, so the table grows with the
// chunks and not with the blocks. An edit makes a new bundle for each chunk whose records it
// changes.
#include "world/edits/records.h"

#include "base/error.h"
#include "world/edits/cursor.h"

#include <assert.h>
#include <utf8proc.h>

// ---- Loading.

bool records_list_stored(struct edits *edits, trn_error *error) {
    const trn_edit_store *store = &edits->store;
    if (!store->list_records && !store->load_record && !store->save_record) {
        return true;
    }
    if (!store->list_records || !store->load_record || !store->save != !store->save_record) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "an edit store with records needs `list_records` and `load_record`, and "
                         "`save_record` if and only if it has `save`");
    }
    const trn_stored_record *records = NULL;
    size_t count = 0;
    trn_error cause = STORE_GAVE_NO_REASON;
    if (!store->list_records(store->context, &records, &count, &cause)) {
        return pass_on(error, &cause);
    }
    for (size_t i = 0; i < count; i++) {
        struct record_key key;
        if (!record_key_parse(records[i].key, &key)) {
            return error_set(error, TRN_DAMAGED, "\"%s\" is not the key of a record",
                             records[i].key);
        }
        if (records[i].byte_count > 0 &&
            (!record_table_add_stored(edits->records, key, records[i].byte_count) ||
             (key.kind == RECORD_BLOCKS && !table_note_change(edits->table, key.chunk)))) {
            return error_out_of_memory(error);
        }
    }
    return true;
}

// NULL on failure.
static struct record_value *load(trn_world *world, struct record_key key, size_t byte_count,
                                 trn_error *error) {
    const trn_edit_store *store = &world->edits->store;
    struct record_key_text name = record_key_format(key);
    if (byte_count > record_byte_limit(key.kind)) {
        error_write(error, TRN_DAMAGED, "the stored record \"%s\" is too large", name.text);
        return NULL;
    }
    struct record_value *value = record_value_create(world->allocator, NULL, byte_count);
    trn_error cause = STORE_GAVE_NO_REASON;
    if (!value) {
        error_out_of_memory(error);
    } else if (!store->load_record(store->context, name.text, value->bytes, byte_count, &cause)) {
        pass_on(error, &cause);
    } else if (!record_is_valid(key.kind, value->bytes, byte_count)) {
        error_write(error, TRN_DAMAGED, "the stored record \"%s\" is malformed", name.text);
    } else {
        return value;
    }
    record_value_release(value);
    return NULL;
}

static bool hold_record(trn_world *world, struct record_key key, bool sees_drafts,
                        struct record_value **value, trn_error *error) {
    struct record_table *table = world->edits->records;
    for (;;) {
        struct record_answer answer = record_table_find(table, key, sees_drafts);
        *value = answer.value;
        if (answer.value || answer.byte_count == 0) {
            return true;
        }
        if (world->never_waits && key.kind == RECORD_BLOCKS) {
            return world_not_loaded(key.chunk, error);
        }
        // A load also fails if the record has just been changed and saved.
        trn_error cause;
        *value = load(world, key, answer.byte_count, &cause);
        if (record_table_offer(table, key, answer.revision, *value)) {
            return *value || pass_on(error, &cause);
        }
        record_value_release(*value);
    }
}

bool world_hold_record(trn_world *world, struct record_key key, struct record_value **value,
                       trn_error *error) {
    return hold_record(world, key, false, value, error);
}

static struct record_key bundle_key(trn_position chunk) {
    return (struct record_key){RECORD_BLOCKS, chunk};
}

bool world_has_bundle(trn_world *world, trn_position chunk) {
    struct record_answer answer =
        record_table_find(world->edits->records, bundle_key(chunk), false);
    record_value_release(answer.value);
    return answer.byte_count > 0;
}

bool world_load_bundle(trn_world *world, trn_position chunk, trn_error *error) {
    struct record_value *bundle;
    bool is_loaded = world_hold_record(world, bundle_key(chunk), &bundle, error);
    record_value_release(bundle);
    return is_loaded;
}

static struct bundle_reader read_bundle(const struct record_value *bundle) {
    return bundle ? (struct bundle_reader){bundle->bytes, bundle->byte_count}
                  : (struct bundle_reader){0};
}

// ---- Drafting.

// A bundle is written twice: first with no `bytes`, to measure it.
struct bundle_writer {
    uint8_t *bytes;
    size_t byte_count;
};

static void bundle_add(struct bundle_writer *writer, int index, const void *bytes, size_t count) {
    if (count > 0 && writer->bytes) {
        uint8_t *head = writer->bytes + writer->byte_count;
        uint64_t fields = (uint64_t)index | (uint64_t)count << 16;
        for (int i = 0; i < BUNDLE_HEAD_BYTES; i++) {
            head[i] = (uint8_t)(fields >> 8 * i);
        }
        memcpy(head + BUNDLE_HEAD_BYTES, bytes, count);
    }
    writer->byte_count += count > 0 ? BUNDLE_HEAD_BYTES + count : 0;
}

// With NULL for `bytes`, the caller fills in the value, which lives until the edit ends.
static bool draft_value(trn_world *world, struct record_key key, const void *bytes,
                        size_t byte_count, uint8_t **room, trn_error *error) {
    const trn_edit_store *store = &world->edits->store;
    // Pending flow can do without saving. A host's bytes must not be lost without a word.
    if (byte_count > 0 && key.kind != RECORD_FLOW && store->save && !store->save_record) {
        return error_set(error, TRN_BAD_ARGUMENT,
                         "the world's edit store has no `save_record`, so it cannot keep records");
    }
    // Once now, so that noting the change when it is announced cannot fail.
    if (key.kind == RECORD_BLOCKS && !table_note_change(world->edits->table, key.chunk)) {
        return error_out_of_memory(error);
    }
    struct record_value *value =
        byte_count ? record_value_create(world->allocator, bytes, byte_count) : NULL;
    if ((!value && byte_count > 0) || !record_table_draft(world->edits->records, key, value)) {
        return error_out_of_memory(error);
    }
    if (room) {
        *room = value ? value->bytes : NULL;
    }
    return true;
}

static void write_survivors(const trn_world *world, const struct record_value *bundle,
                            const struct packed_chunk *before, const struct packed_chunk *after,
                            struct bundle_writer *writer) {
    for (struct bundle_reader old = read_bundle(bundle); bundle_next(&old);) {
        if (is_same_kind(world, packed_get(before, old.index), packed_get(after, old.index))) {
            bundle_add(writer, old.index, old.bytes, old.byte_count);
        }
    }
}

bool records_draft_replaced(trn_world *world, trn_position chunk, const struct packed_chunk *after,
                            trn_error *error) {
    struct record_value *bundle;
    bool is_done = world_hold_record(world, bundle_key(chunk), &bundle, error);
    if (!bundle) {
        return is_done;
    }
    struct packed_chunk *before = world_hold_chunk(world, chunk, error);
    struct bundle_writer measure = {0}, writer = {0};
    is_done = before != NULL;
    if (is_done) {
        write_survivors(world, bundle, before, after, &measure);
    }
    if (is_done && measure.byte_count < bundle->byte_count) {
        is_done =
            draft_value(world, bundle_key(chunk), NULL, measure.byte_count, &writer.bytes, error);
        write_survivors(world, bundle, before, after, &writer);
    }
    packed_release(before);
    record_value_release(bundle);
    return is_done;
}

// One of an edit's records, with its place worked out for sorting.
struct placed_record {
    trn_position chunk;
    int index;
    const trn_record *record;
};

static int compare_chunks(const struct placed_record *a, const struct placed_record *b) {
    return memcmp(&a->chunk, &b->chunk, sizeof a->chunk);
}

static int compare_placed(const void *first, const void *second) {
    const struct placed_record *a = first, *b = second;
    int order = compare_chunks(a, b);
    order = order ? order : a->index - b->index;
    return order ? order : (a->record > b->record) - (a->record < b->record);
}

static void write_merged(const struct record_value *bundle, const struct placed_record *changes,
                         size_t count, struct bundle_writer *writer) {
    struct bundle_reader old = read_bundle(bundle);
    bool has_old = bundle_next(&old);
    for (size_t i = 0; i <= count; i++) {
        int index = i < count ? changes[i].index : CHUNK_VOLUME;
        for (; has_old && old.index <= index; has_old = bundle_next(&old)) {
            bundle_add(writer, old.index, old.bytes, old.index < index ? old.byte_count : 0);
        }
        if (i < count && (i + 1 == count || changes[i + 1].index != index)) {
            bundle_add(writer, index, changes[i].record->bytes, changes[i].record->byte_count);
        }
    }
}

// The changes are sorted, and all in one chunk.
static bool draft_bundle(trn_world *world, const struct placed_record *changes, size_t count,
                         trn_error *error) {
    struct record_key key = bundle_key(changes->chunk);
    struct record_value *bundle;
    if (!hold_record(world, key, true, &bundle, error)) {
        return false;
    }
    struct bundle_writer measure = {0}, writer = {0};
    write_merged(bundle, changes, count, &measure);
    trn_position at = changes->record->position;
    bool is_done = measure.byte_count <= TRN_CHUNK_RECORDS_LIMIT
                       ? draft_value(world, key, NULL, measure.byte_count, &writer.bytes, error)
                       : error_set(error, TRN_BEYOND_LIMIT,
                                   "the records of the chunk that holds %" PRId64 ",%" PRId64
                                   ",%" PRId64 " would take %zu bytes, and the limit is %d",
                                   at.x, at.y, at.z, measure.byte_count, TRN_CHUNK_RECORDS_LIMIT);
    write_merged(bundle, changes, count, &writer);
    record_value_release(bundle);
    return is_done;
}

bool records_draft_removal(trn_world *world, trn_position position, trn_error *error) {
    struct placed_record removal = {chunk_holding(position), index_within_chunk(position),
                                    &(trn_record){.position = position}};
    return !world_has_bundle(world, removal.chunk) || draft_bundle(world, &removal, 1, error);
}

static bool draft_bundles(trn_world *world, const struct edit *edit, trn_error *error) {
    struct placed_record *changes =
        MEMORY_NEW(world->allocator, struct placed_record, edit->record_count);
    if (!changes) {
        return error_out_of_memory(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < edit->record_count; i++) {
        const trn_record *record = &edit->records[i];
        if (!record->name) {
            changes[count++] = (struct placed_record){chunk_holding(record->position),
                                                      index_within_chunk(record->position), record};
        }
    }
    qsort(changes, count, sizeof *changes, compare_placed);
    bool is_done = true;
    for (size_t first = 0, end = 0; is_done && first < count; first = end) {
        while (end < count && compare_chunks(&changes[first], &changes[end]) == 0) {
            end++;
        }
        is_done = draft_bundle(world, changes + first, end - first, error);
    }
    memory_release(world->allocator, changes);
    return is_done;
}

static bool check_name(const char *name, trn_error *error) {
    size_t length = name ? strlen(name) : 0;
    if (length > TRN_RECORD_NAME_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "a record's name has %zu bytes, and the limit is %d", length,
                         TRN_RECORD_NAME_LIMIT);
    }
    return (length > 0 &&
            utf8proc_decompose((const uint8_t *)name, (utf8proc_ssize_t)length, NULL, 0, 0) >= 0) ||
           error_set(error, TRN_BAD_ARGUMENT, "a record's name must be UTF-8, and not empty");
}

static bool check_position(trn_position position, trn_error *error) {
    trn_box box = box_of_block(position);
    return trn_box_check(&box, error);
}

static bool check_record(const trn_record *record, size_t number, trn_error *error) {
    if (record->byte_count > TRN_RECORD_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "records[%zu] has %zu bytes, and the limit is %d",
                         number, record->byte_count, TRN_RECORD_LIMIT);
    }
    if (record->byte_count > 0 && !record->bytes) {
        return error_set(error, TRN_BAD_ARGUMENT, "records[%zu] has a size but no bytes", number);
    }
    return record->name ? check_name(record->name, error) : check_position(record->position, error);
}

bool records_draft(trn_world *world, const struct edit *edit, trn_error *error) {
    for (size_t i = 0; i < edit->chunk_record_count; i++) {
        const struct chunk_record *whole = &edit->chunk_records[i];
        struct record_key key = {whole->kind, whole->chunk};
        assert(whole->kind != RECORD_NAMED);
        if (!chunk_is_in_world(key.chunk) ||
            !record_is_valid(key.kind, whole->bytes, whole->byte_count)) {
            return error_set(error, TRN_BAD_ARGUMENT, "the record \"%s\" is malformed",
                             record_key_format(key).text);
        }
        if (!draft_value(world, key, whole->bytes, whole->byte_count, NULL, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < edit->record_count; i++) {
        const trn_record *record = &edit->records[i];
        struct record_key key = {RECORD_NAMED, .name = record->name};
        if (!check_record(record, i, error) ||
            (key.name &&
             !draft_value(world, key, record->bytes, record->byte_count, NULL, error))) {
            return false;
        }
    }
    return edit->record_count == 0 || draft_bundles(world, edit, error);
}

void records_announce(trn_world *world, const struct edit *edit) {
    for (size_t i = 0; i < edit->chunk_record_count; i++) {
        if (edit->chunk_records[i].kind == RECORD_BLOCKS) {
            table_note_change(world->edits->table, edit->chunk_records[i].chunk);
            edits_announce_records(world->edits, chunk_box(edit->chunk_records[i].chunk));
        }
    }
    for (size_t i = 0; i < edit->record_count; i++) {
        if (!edit->records[i].name) {
            table_note_change(world->edits->table, chunk_holding(edit->records[i].position));
            edits_announce_records(world->edits, box_of_block(edit->records[i].position));
        }
    }
}

// ---- Reading.

static bool copy_out(const void *found, size_t found_count, void *bytes, size_t capacity,
                     size_t *byte_count, trn_error *error) {
    *byte_count = found_count;
    if (bytes && found_count > capacity) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "the record has %zu bytes, and there is room for %zu", found_count,
                         capacity);
    }
    if (bytes && found_count > 0) {
        memcpy(bytes, found, found_count);
    }
    return true;
}

bool trn_world_block_record(trn_world *world, trn_position position, void *bytes, size_t capacity,
                            size_t *byte_count, trn_error *error) {
    struct record_value *bundle;
    *byte_count = 0;
    if (!check_position(position, error) ||
        !world_hold_record(world, bundle_key(chunk_holding(position)), &bundle, error)) {
        return false;
    }
    struct bundle_reader reader = read_bundle(bundle);
    bool is_found = false;
    while (!is_found && bundle_next(&reader)) {
        is_found = reader.index == index_within_chunk(position);
    }
    bool is_done =
        !is_found || copy_out(reader.bytes, reader.byte_count, bytes, capacity, byte_count, error);
    record_value_release(bundle);
    return is_done;
}

bool trn_world_named_record(trn_world *world, const char *name, void *bytes, size_t capacity,
                            size_t *byte_count, trn_error *error) {
    struct record_value *value;
    *byte_count = 0;
    if (!check_name(name, error) ||
        !world_hold_record(world, (struct record_key){RECORD_NAMED, .name = name}, &value, error)) {
        return false;
    }
    bool is_done =
        !value || copy_out(value->bytes, value->byte_count, bytes, capacity, byte_count, error);
    record_value_release(value);
    return is_done;
}

static bool visit_bundle(trn_position chunk, const struct record_value *bundle, trn_box box,
                         trn_record_visitor *visit, void *context) {
    for (struct bundle_reader reader = read_bundle(bundle); bundle_next(&reader);) {
        trn_position at = position_in_chunk(chunk, reader.index);
        if (!box_is_empty(box_overlap(box, box_of_block(at))) &&
            !visit(context, &(trn_record){NULL, at, reader.bytes, reader.byte_count})) {
            return false;
        }
    }
    return true;
}

bool trn_world_list_records(trn_world *world, const trn_box *box, trn_record_visitor *visit,
                            void *context, trn_error *error) {
    if (box && !trn_box_check(box, error)) {
        return false;
    }
    trn_box chunks = box ? box_chunks(*box) : (trn_box){0};
    struct record_list list;
    bool is_done = record_table_list(world->edits->records, box ? RECORD_BLOCKS : RECORD_NAMED,
                                     box ? &chunks : NULL, &list) ||
                   error_out_of_memory(error);
    for (size_t i = 0; is_done && i < list.count; i++) {
        struct record_key key = list.items[i].key;
        struct record_value *value;
        is_done = world_hold_record(world, key, &value, error);
        if (value) {
            trn_record named = {key.name, .bytes = value->bytes, .byte_count = value->byte_count};
            is_done = (box ? visit_bundle(key.chunk, value, *box, visit, context)
                           : visit(context, &named)) ||
                      error_set(error, TRN_CANCELLED, "cancelled");
            record_value_release(value);
        }
    }
    record_list_release(&list);
    return is_done;
}
