#include "world/flow/pending.h"

#include "base/hash.h"

#include <assert.h>

static void release_entry(void *context, void *item) {
    const struct pending *pending = context;
    struct pending_chunk *entry = item;
    memory_release(pending->allocator, entry->awake);
    memory_release(pending->allocator, entry);
}

void pending_destroy(struct pending *pending) {
    hash_table_destroy(&pending->by_position, release_entry, pending, pending->allocator);
    memory_release(pending->allocator, pending->queue);
}

// ---- The queue.

static bool goes_before(const struct pending_chunk *a, const struct pending_chunk *b) {
    trn_position p = a->position, q = b->position;
    return a->turn != b->turn ? a->turn < b->turn
           : p.x != q.x       ? p.x < q.x
           : p.z != q.z       ? p.z < q.z
                              : p.y < q.y;
}

void pending_put_back(struct pending *pending, struct pending_chunk *entry) {
    assert(!entry->is_queued && pending->queued_count < pending->queue_capacity);
    struct pending_chunk **queue = pending->queue;
    size_t at = pending->queued_count++;
    for (; at > 0 && goes_before(entry, queue[(at - 1) / 2]); at = (at - 1) / 2) {
        queue[at] = queue[(at - 1) / 2];
    }
    queue[at] = entry;
    entry->is_queued = true;
}

struct pending_chunk *pending_take(struct pending *pending) {
    assert(pending->queued_count > 0);
    struct pending_chunk **queue = pending->queue;
    struct pending_chunk *first = queue[0], *last = queue[--pending->queued_count];
    size_t at = 0;
    for (size_t child = 1; child < pending->queued_count; child = 2 * at + 1) {
        child += goes_before(queue[child + 1], queue[child]);
        if (!goes_before(queue[child], last)) {
            break;
        }
        queue[at] = queue[child];
        at = child;
    }
    queue[at] = last;
    first->is_queued = false;
    return first;
}

// ---- Entries.

static uint64_t hash_of(trn_position chunk) {
    return hash_cell3(0, chunk.x, chunk.y, chunk.z);
}

static struct pending_chunk *find_entry(const struct pending *pending, trn_position chunk) {
    struct pending_chunk *entry = hash_table_first(&pending->by_position, hash_of(chunk));
    while (entry && memcmp(&entry->position, &chunk, sizeof chunk) != 0) {
        entry = hash_table_next(&entry->link);
    }
    return entry;
}

static struct pending_chunk *add_entry(struct pending *pending, trn_position chunk) {
    struct pending_chunk **queue =
        memory_reserve(pending->allocator, pending->queue, &pending->queue_capacity,
                       pending->by_position.count + 1, sizeof(struct pending_chunk *));
    if (!queue) {
        return NULL;
    }
    pending->queue = queue;
    struct pending_chunk *entry = MEMORY_NEW(pending->allocator, struct pending_chunk, 1);
    if (!entry ||
        !hash_table_add(&pending->by_position, &entry->link, hash_of(chunk), pending->allocator)) {
        memory_release(pending->allocator, entry);
        return NULL;
    }
    entry->position = chunk;
    return entry;
}

struct pending_chunk *pending_reserve(struct pending *pending, trn_position chunk, bool has_cells) {
    struct pending_chunk *entry = find_entry(pending, chunk);
    entry = entry ? entry : add_entry(pending, chunk);
    if (entry && has_cells && !entry->awake) {
        entry->awake = MEMORY_NEW(pending->allocator, struct cell_set, 1);
    }
    return entry && (!has_cells || entry->awake) ? entry : NULL;
}

void pending_drop_if_idle(struct pending *pending, trn_position chunk) {
    struct pending_chunk *entry = find_entry(pending, chunk);
    if (entry && !entry->is_queued && !entry->is_unsaved && !entry->is_being_saved) {
        hash_table_remove(&pending->by_position, &entry->link);
        release_entry(pending, entry);
    }
}

static void note_change(struct pending *pending, struct pending_chunk *entry) {
    if (pending->is_saved && !entry->is_unsaved) {
        entry->is_unsaved = true;
        entry->next_unsaved = pending->first_unsaved;
        pending->first_unsaved = entry;
    }
}

void pending_begin_saving(struct pending *pending) {
    struct pending_chunk *entry = pending->first_unsaved;
    pending->first_unsaved = entry->next_unsaved;
    entry->is_unsaved = false;
    entry->is_being_saved = true;
}

void pending_end_saving(struct pending *pending, trn_position chunk, bool is_saved) {
    struct pending_chunk *entry = find_entry(pending, chunk);
    assert(entry && entry->is_being_saved);
    entry->is_being_saved = false;
    if (!is_saved) {
        note_change(pending, entry);
    }
    pending_drop_if_idle(pending, chunk);
}

static void join_queue(struct pending *pending, struct pending_chunk *entry) {
    if (!entry->is_queued) {
        entry->turn = pending->clock;
        pending_put_back(pending, entry);
    }
}

void pending_stir(struct pending *pending, struct pending_chunk *entry, trn_box box) {
    assert(!box_is_empty(box));
    const int low[3] = {within_chunk(box.x), within_chunk(box.y), within_chunk(box.z)};
    const int size[3] = {(int)box.width, (int)box.height, (int)box.depth};
    bool is_first = entry->high[0] == 0;
    for (int axis = 0; axis < 3; axis++) {
        assert(low[axis] + size[axis] <= CHUNK_SIZE);
        if (is_first || low[axis] < entry->low[axis]) {
            entry->low[axis] = (uint8_t)low[axis];
            note_change(pending, entry);
        }
        if (low[axis] + size[axis] > entry->high[axis]) {
            entry->high[axis] = (uint8_t)(low[axis] + size[axis]);
            note_change(pending, entry);
        }
    }
    join_queue(pending, entry);
}

void pending_wake(struct pending *pending, struct pending_chunk *entry,
                  const struct cell_set *cells) {
    entry->awake_count += cell_set_add_all(entry->awake, cells);
    note_change(pending, entry);
    join_queue(pending, entry);
}

void pending_clear(struct pending *pending, struct pending_chunk *entry) {
    assert(!entry->is_queued);
    memset(entry->low, 0, sizeof entry->low);
    memset(entry->high, 0, sizeof entry->high);
    entry->awake_count = 0;
    if (entry->awake) {
        cell_set_clear(entry->awake);
    }
    note_change(pending, entry);
}

trn_box pending_stirred_box(const struct pending_chunk *entry) {
    trn_box chunk = chunk_box(entry->position);
    const uint8_t *low = entry->low, *high = entry->high;
    return (trn_box){chunk.x + low[0], chunk.y + low[1], chunk.z + low[2],
                     high[0] - low[0], high[1] - low[1], high[2] - low[2]};
}

// ---- Bytes.

static uint8_t *put_number(uint8_t *bytes, uint64_t number, int count) {
    for (int i = 0; i < count; i++) {
        *bytes++ = (uint8_t)(number >> 8 * i);
    }
    return bytes;
}

static uint64_t get_number(const uint8_t *bytes, int count) {
    uint64_t number = 0;
    for (int i = 0; i < count; i++) {
        number |= (uint64_t)bytes[i] << 8 * i;
    }
    return number;
}

size_t pending_encode(const struct pending_chunk *entry, uint8_t *bytes) {
    if (!entry->is_queued) {
        return 0;
    }
    put_number(bytes, entry->turn, 8);
    memcpy(bytes + 8, entry->low, 3);
    memcpy(bytes + 11, entry->high, 3);
    uint8_t *end = bytes + PENDING_HEAD_BYTES;
    for (int row = 0; entry->awake_count > 0 && row < CHUNK_AREA; row++) {
        if (entry->awake->rows[row]) {
            end = put_number(put_number(end, (uint64_t)row, 2), entry->awake->rows[row], 4);
        }
    }
    return (size_t)(end - bytes);
}

static bool is_sound(const uint8_t *bytes, size_t count) {
    if (count < PENDING_HEAD_BYTES || (count - PENDING_HEAD_BYTES) % PENDING_ROW_BYTES != 0 ||
        get_number(bytes, 8) > INT64_MAX) {
        return false;
    }
    const uint8_t *low = bytes + 8, *high = bytes + 11;
    bool is_stirred = get_number(low, 6) != 0;
    for (int axis = 0; is_stirred && axis < 3; axis++) {
        if (low[axis] >= high[axis] || high[axis] > CHUNK_SIZE) {
            return false;
        }
    }
    for (size_t at = PENDING_HEAD_BYTES; at < count; at += PENDING_ROW_BYTES) {
        if (get_number(bytes + at, 2) >= CHUNK_AREA) {
            return false;
        }
    }
    return true;
}

bool pending_decode(struct pending *pending, trn_position chunk, const uint8_t *bytes,
                    size_t count) {
    if (!is_sound(bytes, count)) {
        bytes = pending_whole_chunk();
        count = PENDING_HEAD_BYTES;
    }
    struct pending_chunk *entry = pending_reserve(pending, chunk, count > PENDING_HEAD_BYTES);
    if (!entry) {
        return false;
    }
    entry->turn = get_number(bytes, 8);
    memcpy(entry->low, bytes + 8, 3);
    memcpy(entry->high, bytes + 11, 3);
    for (size_t at = PENDING_HEAD_BYTES; at < count; at += PENDING_ROW_BYTES) {
        int first = (int)get_number(bytes + at, 2) * CHUNK_SIZE;
        for (uint32_t bits = (uint32_t)get_number(bytes + at + 2, 4); bits; bits &= bits - 1) {
            entry->awake_count += !cell_set_has(entry->awake, first + __builtin_ctz(bits));
            cell_set_add(entry->awake, first + __builtin_ctz(bits));
        }
    }
    pending->clock = entry->turn > pending->clock ? entry->turn : pending->clock;
    pending_put_back(pending, entry);
    return true;
}
