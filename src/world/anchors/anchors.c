// The calls of anchors.h. An anchor is only a number and a box of chunks; the loader does the rest.
#include "base/coordinates.h"
#include "base/hash.h"
#include "base/hash_table.h"
#include "base/platform.h"
#include "base/sized.h"
#include "world/anchors/loader.h"

#include <terrane/anchors.h>
#include <terrane/budget.h>

enum { DEFAULT_CHUNK_LIMIT = 16384 };
static const double DEFAULT_WORK_SECONDS = 0.004;

struct anchor {
    struct hash_link link; // its hash is a one-to-one mix of the id, so it stands for the id
    trn_box chunks;
};

struct trn_anchors {
    const trn_allocator *allocator;
    struct loader *loader;
    double work_seconds;
    struct mutex mutex; // guards the table
    struct hash_table table;
};

trn_world *trn_world_without_waiting(trn_world *world, trn_error *error) {
    trn_world *other =
        trn_world_with_budget(world, world ? world->generator.jobs->metering.budget : NULL, error);
    if (other) {
        other->never_waits = true;
    }
    return other;
}

trn_anchors *trn_anchors_create(trn_world *world, const trn_anchors_options *options,
                                trn_error *error) {
    trn_anchors_options ours;
    if (!memory_copy_sized(&ours, sizeof ours, options, "trn_anchors_options", error)) {
        return NULL;
    }
    if (!(ours.work_seconds >= 0)) {
        error_write(error, TRN_BAD_ARGUMENT, "`work_seconds` must be 0 or more");
        return NULL;
    }
    size_t chunk_limit = ours.chunk_limit ? ours.chunk_limit : DEFAULT_CHUNK_LIMIT;
    trn_anchors *anchors = MEMORY_NEW(world->allocator, trn_anchors, 1);
    if (!anchors ||
        !(anchors->loader = loader_create(world, chunk_limit < INT32_MAX ? chunk_limit : INT32_MAX,
                                          !ours.no_light))) {
        memory_release(world->allocator, anchors);
        error_out_of_memory(error);
        return NULL;
    }
    anchors->allocator = world->allocator;
    anchors->work_seconds = ours.work_seconds > 0 ? ours.work_seconds : DEFAULT_WORK_SECONDS;
    mutex_init(&anchors->mutex);
    return anchors;
}

static void free_anchor(void *context, void *anchor) {
    const trn_anchors *anchors = context;
    memory_release(anchors->allocator, anchor);
}

void trn_anchors_destroy(trn_anchors *anchors) {
    if (anchors) {
        loader_destroy(anchors->loader);
        hash_table_destroy(&anchors->table, free_anchor, anchors, anchors->allocator);
        mutex_destroy(&anchors->mutex);
        memory_release(anchors->allocator, anchors);
    }
}

static struct anchor *find_anchor(const trn_anchors *anchors, uint64_t id) {
    return hash_table_first(&anchors->table, hash_mix(id));
}

static void remove_anchor(trn_anchors *anchors, struct anchor *anchor) {
    loader_move(anchors->loader, anchor->chunks, (trn_box){0}, NULL);
    hash_table_remove(&anchors->table, &anchor->link);
    free_anchor(anchors, anchor);
}

static bool move_anchor(trn_anchors *anchors, struct anchor *anchor, trn_box chunks,
                        trn_error *error) {
    if (memcmp(&anchor->chunks, &chunks, sizeof chunks) != 0 &&
        !loader_move(anchors->loader, anchor->chunks, chunks, error)) {
        return false;
    }
    anchor->chunks = chunks;
    return true;
}

static bool add_anchor(trn_anchors *anchors, uint64_t id, trn_box chunks, trn_error *error) {
    struct anchor *anchor = MEMORY_NEW(anchors->allocator, struct anchor, 1);
    if (!anchor ||
        !hash_table_add(&anchors->table, &anchor->link, hash_mix(id), anchors->allocator)) {
        free_anchor(anchors, anchor);
        return error_out_of_memory(error);
    }
    if (!move_anchor(anchors, anchor, chunks, error)) {
        remove_anchor(anchors, anchor);
        return false;
    }
    return true;
}

bool trn_anchors_place(trn_anchors *anchors, uint64_t id, const trn_box *box, trn_error *error) {
    trn_box chunks;
    if (!world_chunks_touched(box, &chunks, error)) {
        return false;
    }
    mutex_lock(&anchors->mutex);
    struct anchor *anchor = find_anchor(anchors, id);
    bool is_placed = anchor ? move_anchor(anchors, anchor, chunks, error)
                            : add_anchor(anchors, id, chunks, error);
    mutex_unlock(&anchors->mutex);
    return is_placed;
}

void trn_anchors_remove(trn_anchors *anchors, uint64_t id) {
    mutex_lock(&anchors->mutex);
    struct anchor *anchor = find_anchor(anchors, id);
    if (anchor) {
        remove_anchor(anchors, anchor);
    }
    mutex_unlock(&anchors->mutex);
}

bool trn_anchors_update(trn_anchors *anchors, trn_error *error) {
    loader_update(anchors->loader, anchors->work_seconds);
    return loader_check(anchors->loader, error);
}

bool trn_anchors_wait(trn_anchors *anchors, trn_error *error) {
    loader_finish(anchors->loader);
    return loader_check(anchors->loader, error);
}

bool trn_anchors_has_ground(trn_anchors *anchors, uint64_t id) {
    mutex_lock(&anchors->mutex);
    const struct anchor *anchor = find_anchor(anchors, id);
    bool has_ground =
        anchor && loader_blocks_in(anchors->loader, anchor->chunks) == BLOCKS_ARE_LOADED;
    mutex_unlock(&anchors->mutex);
    return has_ground;
}

void trn_anchors_measure(trn_anchors *anchors, trn_anchors_statistics *statistics) {
    mutex_lock(&anchors->mutex);
    struct loader_counts counts = loader_count(anchors->loader);
    trn_anchors_statistics ours = {.anchor_count = anchors->table.count,
                                   .chunk_count = counts.held,
                                   .queued_chunks = counts.unfinished};
    mutex_unlock(&anchors->mutex);
    sized_return(statistics, &ours, sizeof ours);
}
