#include "world/stream/tree.h"

#include "base/coordinates.h"

#include <assert.h>
#include <string.h>

enum { KEY_Y_BITS = 12 };

struct tree tree_make(const trn_allocator *allocator) {
    return (struct tree){.allocator = allocator, .clock = 1};
}

void tree_destroy(struct tree *tree) {
    while (tree->roots) {
        tree_remove_node(tree, &tree->roots);
    }
    struct event event;
    while (tree_take_event(tree, &event)) {
        trn_mesh_destroy(event.mesh);
    }
    memory_release(tree->allocator, tree->events);
}

// Makes room for `count` more events, besides two for each part.
static bool reserve_events(struct tree *tree, size_t count) {
    size_t spare = count + 2 * tree->part_count;
    if (tree->event_end + spare > tree->event_capacity && tree->first_event > 0) {
        tree->event_end -= tree->first_event;
        memmove(tree->events, tree->events + tree->first_event,
                tree->event_end * sizeof *tree->events);
        tree->first_event = 0;
    }
    struct event *events = memory_reserve(tree->allocator, tree->events, &tree->event_capacity,
                                          tree->event_end + spare, sizeof *events);
    tree->events = events ? events : tree->events;
    return events != NULL;
}

static uint64_t pushed_count(const struct tree *tree) {
    return tree->polled_count + tree_event_count(tree);
}

// Gives the host a mesh for a part in place of any that it has. NULL takes that one away.
static void send(struct tree *tree, const struct stream_node *node, struct part *part,
                 trn_mesh *mesh) {
    if (!mesh && !part->shown_bytes) {
        return;
    }
    size_t *shown_count = node->level ? &tree->shown_tiles : &tree->shown_chunks;
    *shown_count += (size_t)(mesh != NULL) - (part->shown_bytes > 0);
    tree->shown_bytes -= part->shown_bytes;
    part->shown_bytes = mesh ? mesh->byte_count : 0;
    tree->shown_bytes += part->shown_bytes;
    uint64_t key = node->id << KEY_Y_BITS | ((uint64_t)part->y & ((1 << KEY_Y_BITS) - 1));
    tree->events[tree->event_end++] = (struct event){.key = key, .mesh = mesh, .more = true};
}

void tree_end_group(struct tree *tree) {
    if (tree_event_count(tree) > 0) {
        tree->events[tree->event_end - 1].more = false;
    }
}

bool tree_take_event(struct tree *tree, struct event *event) {
    if (tree_event_count(tree) == 0) {
        return false;
    }
    *event = tree->events[tree->first_event++];
    tree->polled_count++;
    if (tree_event_count(tree) == 0) {
        tree->first_event = tree->event_end = 0;
    }
    return true;
}

struct stream_node *tree_add_node(struct tree *tree, struct stream_node *parent, int64_t x,
                                  int64_t z) {
    struct stream_node *node = MEMORY_NEW(tree->allocator, struct stream_node, 1);
    if (node) {
        *node = (struct stream_node){.level = parent ? parent->level - 1 : LEVEL_LIMIT,
                                     .parent = parent,
                                     .x = x,
                                     .z = z,
                                     .id = ++tree->last_id,
                                     .freshness.changed_at = 1};
    }
    return node;
}

void tree_remove_part(struct tree *tree, struct stream_node *node, struct part *part) {
    send(tree, node, part, NULL);
    trn_mesh_destroy(part->waiting);
    *part = node->parts[--node->part_count];
    tree->part_count--;
}

void tree_clear_node(struct tree *tree, struct stream_node *node) {
    while (node->part_count > 0) {
        tree_remove_part(tree, node, &node->parts[node->part_count - 1]);
    }
    memory_release(tree->allocator, node->parts);
    if (node->task) {
        node->task->node = NULL;
    }
    node->task = NULL;
    node->parts = NULL;
    node->part_capacity = 0;
    node->is_shown = false;
    node->freshness = (struct freshness){.changed_at = 1};
    node->surface = (struct chunk_span){0};
}

void tree_remove_node(struct tree *tree, struct stream_node **link) {
    struct stream_node *node = *link;
    if (!node) {
        return;
    }
    for (int i = 0; i < 4; i++) {
        tree_remove_node(tree, &node->children[i]);
    }
    tree_clear_node(tree, node);
    *link = node->next;
    memory_release(tree->allocator, node);
}

void tree_show_node(struct tree *tree, struct stream_node *node) {
    assert(node_is_built(node) && !node->is_shown);
    for (size_t i = 0; i < node->part_count; i++) {
        send(tree, node, &node->parts[i], node->parts[i].waiting);
        node->parts[i].waiting = NULL;
    }
    node->is_shown = true;
    node->ready_from = pushed_count(tree);
}

struct stream_node *tree_find_stack(const struct tree *tree, int64_t x, int64_t z) {
    struct stream_node *node = tree->roots;
    while (node && (node->x != x >> node->level || node->z != z >> node->level)) {
        node = node->next;
    }
    while (node && node->level > 0) {
        int shift = node->level - 1;
        node = node->children[(z >> shift & 1) * 2 + (x >> shift & 1)];
    }
    return node;
}

struct part *node_find_part(const struct stream_node *node, int y) {
    for (size_t i = 0; i < node->part_count; i++) {
        if (node->parts[i].y == y) {
            return &node->parts[i];
        }
    }
    return NULL;
}

static bool reserve_parts(struct tree *tree, struct stream_node *node, size_t count) {
    struct part *parts = memory_reserve(tree->allocator, node->parts, &node->part_capacity,
                                        node->part_count + count, sizeof *parts);
    node->parts = parts ? parts : node->parts;
    return parts && reserve_events(tree, 3 * count);
}

static struct part *append_part(struct tree *tree, struct stream_node *node, int y,
                                uint64_t changed_at) {
    assert(node->part_count < node->part_capacity);
    tree->part_count++;
    node->parts[node->part_count] =
        (struct part){.y = y, .freshness.changed_at = changed_at, .blocks_changed_at = changed_at};
    return &node->parts[node->part_count++];
}

struct part *tree_add_part(struct tree *tree, struct stream_node *node, int y) {
    node->is_quiet = false;
    for (struct stream_node *above = node->parent; above; above = above->parent) {
        above->is_quiet = false;
    }
    return reserve_parts(tree, node, 1) ? append_part(tree, node, y, tree->clock) : NULL;
}

static void accept_part(struct tree *tree, struct stream_node *node, struct built_part *built,
                        uint64_t clock) {
    struct part *part = node_find_part(node, built->y);
    // An edit that came while the task ran could not mark a part that did not exist yet.
    part = part ? part : append_part(tree, node, built->y, node->edited_at);
    bool is_first = part->freshness.made_at == 0;
    part->freshness.made_at = clock;
    part->has_failed = built->has_failed;
    if (built->has_failed || built->is_unchanged) {
        return;
    }
    part->light_hash = built->light_hash;
    memcpy(part->sight, built->sight, sizeof part->sight);
    if (node->is_shown) {
        send(tree, node, part, built->mesh);
        part->ready_from = is_first ? pushed_count(tree) : part->ready_from;
    } else {
        trn_mesh_destroy(part->waiting);
        part->waiting = built->mesh;
    }
    built->mesh = NULL;
}

bool tree_accept(struct tree *tree, struct stream_node *node, struct stream_task *task) {
    if (!reserve_parts(tree, node, (size_t)task->part_count)) {
        return false;
    }
    for (int i = 0; i < task->part_count; i++) {
        accept_part(tree, node, &task->parts[i], task->clock);
    }
    if (task->wants_surface) {
        node->surface = task->surface;
        node->freshness.made_at = task->clock;
    }
    return true;
}

typedef void stack_marker(struct stream_node *stack, struct chunk_span changed, uint64_t clock);

// Calls `mark` for each stack that a box of chunks touches, and wakes the nodes above those.
static void mark_stacks_below(struct stream_node *node, trn_box chunks, uint64_t clock,
                              stack_marker *mark) {
    int64_t across = INT64_C(1) << node->level;
    trn_box own = {node->x * across, chunks.y, node->z * across, across, chunks.height, across};
    if (box_is_empty(box_overlap(own, chunks))) {
        return;
    }
    node->is_quiet = false;
    for (int i = 0; i < 4; i++) {
        if (node->children[i]) {
            mark_stacks_below(node->children[i], chunks, clock, mark);
        }
    }
    if (node->level == 0) {
        node->edited_at = clock;
        mark(node, (struct chunk_span){(int)chunks.y, (int)(chunks.y + chunks.height)}, clock);
    }
}

static void mark_stacks(struct tree *tree, trn_box chunks, stack_marker *mark) {
    tree->clock++;
    for (struct stream_node *root = tree->roots; root; root = root->next) {
        mark_stacks_below(root, chunks, tree->clock, mark);
    }
}

static void mark_blocks(struct stream_node *stack, struct chunk_span changed, uint64_t clock) {
    if (changed.high > stack->surface.high || !node_is_built(stack)) {
        stack->freshness.changed_at = clock;
    }
    for (size_t i = 0; i < stack->part_count; i++) {
        if (chunk_span_has(changed, stack->parts[i].y)) {
            stack->parts[i].freshness.changed_at = stack->parts[i].blocks_changed_at = clock;
        }
    }
}

static void mark_light(struct stream_node *stack, struct chunk_span changed, uint64_t clock) {
    for (size_t i = 0; i < stack->part_count; i++) {
        struct part *part = &stack->parts[i];
        // A part with nothing to draw has no light, but a stale one may be getting both just now.
        if (chunk_span_has(changed, part->y) && (part->light_hash || is_stale(part->freshness))) {
            part->freshness.changed_at = clock;
        }
    }
}

void tree_doubt_light(struct tree *tree, trn_box chunks) {
    mark_stacks(tree, chunks, mark_light);
}

void tree_invalidate(struct tree *tree, trn_box chunks) {
    mark_stacks(tree, chunks, mark_blocks);
}

static void invalidate_tiles_below(struct stream_node *node, trn_box chunks, uint64_t clock) {
    if (!node || node->level == 0) {
        return;
    }
    int64_t across = INT64_C(1) << node->level;
    int64_t margin = chunk_of(EDIT_MARGIN_CELLS * across + CHUNK_SIZE - 1);
    trn_box own = {node->x * across - margin, chunks.y,      node->z * across - margin,
                   across + 2 * margin,       chunks.height, across + 2 * margin};
    if (box_is_empty(box_overlap(own, chunks))) {
        return;
    }
    node->is_quiet = false;
    node->freshness.changed_at = clock;
    for (int i = 0; i < 4; i++) {
        invalidate_tiles_below(node->children[i], chunks, clock);
    }
}

void tree_invalidate_tiles(struct tree *tree, trn_box chunks) {
    tree->clock++;
    for (struct stream_node *root = tree->roots; root; root = root->next) {
        invalidate_tiles_below(root, chunks, tree->clock);
    }
}
