#include "world/stream/plan.h"

#include "base/scalar.h"

// At a detail of 1, a tile gives way to its children within this many of its own widths.
static const double split_widths = 3.5;
// What lies behind the viewer waits as if it were this much further off.
static const double behind_factor = 3;
// Chunks under the ground wait as if they were this much further off.
static const double cave_factor = 2;

// Takes the viewer in, and drags the far side along once the haunt is wide for its limit.
static void follow(struct haunt *haunt, trn_vector viewer, double limit) {
    const double at[2] = {viewer.x, viewer.z}, width = 0.08 * limit + 16;
    for (int axis = 0; axis < 2; axis++) {
        haunt->exists &=
            at[axis] > haunt->low[axis] - width && at[axis] < haunt->high[axis] + width;
    }
    for (int axis = 0; axis < 2; axis++) {
        double low = haunt->exists ? fmin(haunt->low[axis], at[axis]) : at[axis];
        double high = haunt->exists ? fmax(haunt->high[axis], at[axis]) : at[axis];
        haunt->low[axis] = fmax(low, at[axis] - width);
        haunt->high[axis] = fmin(high, haunt->low[axis] + width);
    }
    haunt->exists = true;
}

// Along the ground, between the nearest points of a haunt and a tile.
static double distance_from(const struct haunt *haunt, int level, int64_t x, int64_t z) {
    const double size = (double)node_size(level), corner[2] = {(double)x * size, (double)z * size};
    double square = 0;
    for (int axis = 0; axis < 2; axis++) {
        double before = corner[axis] - haunt->high[axis],
               after = haunt->low[axis] - corner[axis] - size;
        double gap = before > after ? before : after;
        square += gap > 0 ? gap * gap : 0;
    }
    return sqrt(square);
}

static double distance_to(const struct plan *plan, const struct stream_node *node) {
    trn_vector at = plan->viewer.position;
    return distance_from(&(struct haunt){{at.x, at.z}, {at.x, at.z}, true}, node->level, node->x,
                         node->z);
}

static double split_distance(const struct plan *plan, int level) {
    if (plan->horizon <= plan->range) {
        return INFINITY;
    }
    double for_detail = level > 1 ? split_widths * plan->detail * (double)node_size(level) : 0;
    return for_detail > plan->range ? for_detail : plan->range;
}

static double reach_of(const struct plan *plan) {
    return plan->horizon > plan->range ? plan->horizon : plan->range;
}

static bool is_wanted(const struct plan *plan, int level, int64_t x, int64_t z) {
    return distance_from(&plan->haunts.for_reach, level, x, z) < reach_of(plan);
}

// The node's distance, stretched by how far it lies from where the viewer looks.
static double felt_distance(const struct plan *plan, const struct stream_node *node) {
    double half = (double)node_size(node->level) / 2;
    double x = (double)(2 * node->x + 1) * half - plan->viewer.position.x;
    double z = (double)(2 * node->z + 1) * half - plan->viewer.position.z;
    double heading_x = plan->viewer.heading_x, heading_z = plan->viewer.heading_z;
    double levelness = sqrt(heading_x * heading_x + heading_z * heading_z);
    double ahead = (x * heading_x + z * heading_z) / (sqrt(x * x + z * z) + 1);
    double aside = (levelness - ahead) / 2;
    return distance_to(plan, node) * (1 + (behind_factor - 1) * aside);
}

static int rank_of(double distance) {
    return min_int(URGENT_RANK + 1 + (int)(8 * log2_float((float)distance / 32 + 1)),
                   RANK_COUNT - 1);
}

static void retry(struct tree *tree, struct stream_node *node) {
    node->has_failed = false;
    for (size_t i = 0; i < node->part_count; i++) {
        if (node->parts[i].has_failed) {
            node->parts[i].freshness.changed_at = ++tree->clock;
        }
    }
}

enum need { NEEDS_NOTHING, NEEDS_CAVES, NEEDS_BUILDING, NEEDS_REMESHING, NEEDS_REDRAWING };

static enum need need_of(const struct stream_node *node) {
    if (node->has_failed) {
        return NEEDS_NOTHING;
    }
    if (is_stale(node->freshness)) {
        return !node_is_built(node) ? NEEDS_BUILDING
               : node->level        ? NEEDS_REDRAWING
                                    : NEEDS_REMESHING;
    }
    enum need need = NEEDS_NOTHING;
    for (size_t i = 0; i < node->part_count && need != NEEDS_REMESHING; i++) {
        struct freshness freshness = node->parts[i].freshness;
        need = !is_stale(freshness) ? need : freshness.made_at ? NEEDS_REMESHING : NEEDS_CAVES;
    }
    return need;
}

// Ranks a node if it needs work. Siblings that must appear together pass their parent as `leader`.
static void request(struct plan *plan, struct tree *tree, struct stream_node *node,
                    const struct stream_node *leader, bool shrinks) {
    if (plan->retries) {
        retry(tree, node);
    }
    enum need need = need_of(node);
    if (need == NEEDS_NOTHING) {
        return;
    }
    ++*(node->level ? &plan->waiting_tiles : &plan->waiting_stacks);
    plan->shrinking_count += shrinks;
    if (node->task || (plan->only_shrinks && !shrinks && need != NEEDS_REMESHING)) {
        return;
    }
    double distance = felt_distance(plan, leader);
    if (shrinks) {
        // The further behind the viewer leaves fine meshes, the sooner they must go.
        double due = split_distance(plan, node->level);
        distance = 2 * due * due / (distance_to(plan, node) + 1);
    }
    // A tile that was edited comes last, or players who keep building would hold up the loading.
    int rank = need == NEEDS_REMESHING ? URGENT_RANK
               : need == NEEDS_REDRAWING
                   ? RANK_COUNT - 1
                   : rank_of(distance * (need == NEEDS_CAVES ? cave_factor : 1));
    node->next_in_rank = plan->ranks[rank];
    plan->ranks[rank] = node;
}

// Adds the children that are wanted and removes the others. False if one is missing.
static bool update_children(struct plan *plan, struct tree *tree, struct stream_node *node) {
    bool has_all = true;
    for (int i = 0; i < 4; i++) {
        int64_t x = 2 * node->x + i % 2, z = 2 * node->z + i / 2;
        struct stream_node **child = &node->children[i];
        if (!is_wanted(plan, node->level - 1, x, z)) {
            tree_remove_node(tree, child);
            tree_end_group(tree);
        } else if (!*child) {
            *child = tree_add_node(tree, node, x, z);
            has_all &= *child != NULL;
        }
    }
    plan->lacks_memory |= !has_all;
    return has_all;
}

// A shown node gives way only to all its children at once, and only by one level at a time.
static void refine(struct plan *plan, struct tree *tree, struct stream_node *node) {
    bool has_all = update_children(plan, tree, node);
    for (int i = 0; i < 4; i++) {
        has_all &= !node->children[i] || node_is_built(node->children[i]);
    }
    for (int i = 0; i < 4; i++) {
        if (node->children[i] && has_all) {
            tree_show_node(tree, node->children[i]);
        } else if (node->children[i]) {
            request(plan, tree, node->children[i], node, false);
        }
    }
    if (has_all) {
        tree_clear_node(tree, node);
        tree_end_group(tree);
    }
}

// Removes all below a node that is not shown to the host. True if anything is left.
static bool prune(struct tree *tree, struct stream_node *node) {
    bool has_shown = false;
    for (int i = 0; i < 4; i++) {
        struct stream_node **child = &node->children[i];
        if (*child && ((*child)->is_shown || prune(tree, *child))) {
            has_shown = true;
        } else {
            tree_remove_node(tree, child);
        }
    }
    return has_shown;
}

// A node that is not split takes the place of whatever is shown below it, as soon as it is built.
static void settle(struct plan *plan, struct tree *tree, struct stream_node *node) {
    if (!node->is_shown && node_is_built(node)) {
        tree_show_node(tree, node);
        for (int i = 0; i < 4; i++) {
            tree_remove_node(tree, &node->children[i]);
        }
        tree_end_group(tree);
    }
    if (node->level == 0) {
        caves_forget(tree, node, plan->viewer.position);
    }
    request(plan, tree, node, node, prune(tree, node));
}

static void visit(struct plan *plan, struct tree *tree, struct stream_node *node) {
    if (node->is_quiet && plan->is_still) {
        return;
    }
    size_t waiting_before = plan->waiting_stacks + plan->waiting_tiles;
    bool is_split =
        node->level > 0 && distance_from(&plan->haunts.for_splitting[node->level], node->level,
                                         node->x, node->z) < split_distance(plan, node->level);
    if (!is_split) {
        settle(plan, tree, node);
    } else if (node->is_shown) {
        refine(plan, tree, node);
    } else {
        update_children(plan, tree, node);
        tree_clear_node(tree, node);
    }
    for (int i = 0; i < 4 && is_split && !node->is_shown; i++) {
        if (node->children[i]) {
            visit(plan, tree, node->children[i]);
        }
    }
    node->is_quiet = plan->waiting_stacks + plan->waiting_tiles == waiting_before;
}

static void add_root(struct plan *plan, struct tree *tree, int64_t x, int64_t z) {
    for (const struct stream_node *root = tree->roots; root; root = root->next) {
        if (root->x == x && root->z == z) {
            return;
        }
    }
    struct stream_node *root = tree_add_node(tree, NULL, x, z);
    plan->lacks_memory |= !root;
    if (root) {
        root->next = tree->roots;
        tree->roots = root;
    }
}

static void update_roots(struct plan *plan, struct tree *tree) {
    for (struct stream_node **link = &tree->roots; *link;) {
        if (is_wanted(plan, LEVEL_LIMIT, (*link)->x, (*link)->z)) {
            link = &(*link)->next;
        } else {
            tree_remove_node(tree, link);
            tree_end_group(tree);
        }
    }
    const int64_t size = node_size(LEVEL_LIMIT), limit = TRN_HORIZONTAL_LIMIT / size;
    int64_t around = (int64_t)(1.1 * plan->horizon) / size + 1;
    int64_t middle_x = (int64_t)floor(plan->viewer.position.x / (double)size);
    int64_t middle_z = (int64_t)floor(plan->viewer.position.z / (double)size);
    for (int64_t z = max_int64(middle_z - around, -limit); z <= middle_z + around && z < limit;
         z++) {
        for (int64_t x = max_int64(middle_x - around, -limit); x <= middle_x + around && x < limit;
             x++) {
            if (is_wanted(plan, LEVEL_LIMIT, x, z)) {
                add_root(plan, tree, x, z);
            }
        }
    }
}

void plan_make(struct plan *plan, struct tree *tree) {
    follow(&plan->haunts.for_reach, plan->viewer.position, reach_of(plan));
    for (int level = 1; level <= LEVEL_LIMIT; level++) {
        follow(&plan->haunts.for_splitting[level], plan->viewer.position,
               fmin(split_distance(plan, level), reach_of(plan)));
    }
    plan->lacks_memory = plan->seeks_caves && !caves_discover(tree, plan->viewer.position);
    update_roots(plan, tree);
    for (struct stream_node *root = tree->roots; root; root = root->next) {
        visit(plan, tree, root);
    }
}
