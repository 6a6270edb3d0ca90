// Putting a .vox file's scene together: walking its graph, and sorting the voxels into layers.
#include "recipe/vox.h"

#include "base/scalar.h"
#include "recipe/vox_chunks.h"

#include <stdlib.h>

struct instance {
    const struct vox_model *model;
    struct vox_transform transform;
};

struct walk {
    struct vox_chunks chunks;
    struct arena *arena;
    struct instance *instances;
    size_t instance_count, instance_capacity;
    size_t voxel_count;
    int visits;
    int32_t path[VOX_DEPTH_LIMIT];
};

// ---- The scene graph.

// Also compares nodes, which begin with their ids.
static int compare_ids(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left;
    int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static struct vox_transform compose(const struct vox_transform *outer,
                                    const struct vox_transform *inner) {
    struct vox_transform both;
    for (int row = 0; row < 3; row++) {
        int middle = outer->axis[row];
        both.axis[row] = inner->axis[middle];
        both.sign[row] = outer->sign[row] * inner->sign[middle];
        both.offset[row] = outer->sign[row] * inner->offset[middle] + outer->offset[row];
    }
    return both;
}

static bool add_instance(struct walk *walk, int32_t model, struct vox_transform transform) {
    const struct vox_chunks *chunks = &walk->chunks;
    if (model < 0 || (size_t)model >= chunks->model_count) {
        return error_set(chunks->error, TRN_DAMAGED,
                         "%s: the scene uses model %d, which the file does not have", chunks->name,
                         model);
    }
    walk->voxel_count += chunks->models[model].voxel_count;
    if (walk->voxel_count > VOX_VOXEL_LIMIT) {
        return error_set(chunks->error, TRN_BEYOND_LIMIT, "%s: the scene has more than %d voxels",
                         chunks->name, VOX_VOXEL_LIMIT);
    }
    walk->instances = arena_reserve(walk->arena, walk->instances, &walk->instance_capacity,
                                    walk->instance_count + 1, sizeof *walk->instances);
    if (!walk->instances) {
        return error_out_of_memory(chunks->error);
    }
    walk->instances[walk->instance_count++] = (struct instance){&chunks->models[model], transform};
    return true;
}

static bool is_hidden(const struct vox_chunks *chunks, const struct vox_node *node) {
    return node->is_hidden || (chunks->hidden_layer_count &&
                               bsearch(&node->layer, chunks->hidden_layers,
                                       chunks->hidden_layer_count, sizeof(int32_t), compare_ids));
}

static bool enter(struct walk *walk, int32_t id, int depth) {
    const struct vox_chunks *chunks = &walk->chunks;
    for (int i = 0; i < depth; i++) {
        if (walk->path[i] == id) {
            return error_set(chunks->error, TRN_DAMAGED,
                             "%s: the scene graph has a cycle: node %d contains itself",
                             chunks->name, id);
        }
    }
    if (depth == VOX_DEPTH_LIMIT) {
        return error_set(chunks->error, TRN_BEYOND_LIMIT,
                         "%s: the scene graph is more than %d nodes deep", chunks->name,
                         VOX_DEPTH_LIMIT);
    }
    if (++walk->visits > VOX_NODE_LIMIT) {
        return error_set(chunks->error, TRN_BEYOND_LIMIT,
                         "%s: the scene graph expands to more than %d nodes", chunks->name,
                         VOX_NODE_LIMIT);
    }
    walk->path[depth] = id;
    return true;
}

static bool visit(struct walk *walk, int32_t id, const struct vox_transform *outer, int depth) {
    const struct vox_chunks *chunks = &walk->chunks;
    const struct vox_node *node =
        bsearch(&id, chunks->nodes, chunks->node_count, sizeof *node, compare_ids);
    if (!node) {
        return error_set(chunks->error, TRN_DAMAGED,
                         "%s: the scene uses node %d, which the file does not have", chunks->name,
                         id);
    }
    if (!enter(walk, id, depth)) {
        return false;
    }
    if (is_hidden(chunks, node)) {
        return true;
    }
    struct vox_transform transform = compose(outer, &node->transform);
    for (size_t i = 0; i < node->child_count; i++) {
        if (!visit(walk, vox_integer(node->children + 4 * i), &transform, depth + 1)) {
            return false;
        }
    }
    return !node->has_model || add_instance(walk, node->model, transform);
}

static bool find_instances(struct walk *walk) {
    struct vox_chunks *chunks = &walk->chunks;
    if (!chunks->node_count) {
        return add_instance(walk, 0, VOX_IDENTITY); // any other models are later frames
    }
    qsort(chunks->nodes, chunks->node_count, sizeof *chunks->nodes, compare_ids);
    for (size_t i = 1; i < chunks->node_count; i++) {
        if (chunks->nodes[i].id == chunks->nodes[i - 1].id) {
            return error_set(chunks->error, TRN_DAMAGED, "%s: two nodes have the id %d",
                             chunks->name, chunks->nodes[i].id);
        }
    }
    if (chunks->hidden_layer_count) {
        qsort(chunks->hidden_layers, chunks->hidden_layer_count, sizeof(int32_t), compare_ids);
    }
    return visit(walk, 0, &VOX_IDENTITY, 0);
}

// ---- Voxels.

// A model turns about the corner at half its size, so a flipped cell v lands at -1 - v.
static trn_position place_voxel(const struct instance *instance, const uint8_t *voxel) {
    const struct vox_transform *transform = &instance->transform;
    int64_t cell[3];
    for (int row = 0; row < 3; row++) {
        int axis = transform->axis[row];
        int centred = voxel[axis] - instance->model->size[axis] / 2;
        cell[row] = (transform->sign[row] < 0 ? -1 - centred : centred) + transform->offset[row];
    }
    // A quarter turn about x. Merely swapping y and z would mirror the model.
    return (trn_position){cell[0], cell[2], -1 - cell[1]};
}

struct sorter {
    struct vox_scene *scene;
    trn_position low, high;
    struct voxel *voxels;
    uint32_t layer_ends[VOX_SIZE_LIMIT];
};

static inline void each_voxel(const struct walk *walk, struct sorter *sorter,
                              void (*use)(struct sorter *, trn_position, uint8_t)) {
    for (size_t i = 0; i < walk->instance_count; i++) {
        const struct instance *instance = &walk->instances[i];
        for (size_t j = 0; j < instance->model->voxel_count; j++) {
            const uint8_t *voxel = instance->model->voxels + 4 * j;
            if (voxel[3]) {
                use(sorter, place_voxel(instance, voxel), voxel[3]);
            }
        }
    }
}

static void bound_voxel(struct sorter *sorter, trn_position cell, uint8_t color) {
    (void)color;
    trn_position low = sorter->low;
    trn_position high = sorter->high;
    sorter->low = (trn_position){min_int64(low.x, cell.x), min_int64(low.y, cell.y),
                                 min_int64(low.z, cell.z)};
    sorter->high = (trn_position){max_int64(high.x, cell.x), max_int64(high.y, cell.y),
                                  max_int64(high.z, cell.z)};
}

static void count_voxel(struct sorter *sorter, trn_position cell, uint8_t color) {
    (void)color;
    sorter->scene->layer_starts[cell.y - sorter->low.y + 1]++;
}

static void file_voxel(struct sorter *sorter, trn_position cell, uint8_t color) {
    sorter->voxels[sorter->layer_ends[cell.y - sorter->low.y]++] = (struct voxel){
        (uint16_t)(cell.x - sorter->low.x), (uint16_t)(cell.z - sorter->low.z), color};
}

// Where instances overlap, the later one wins. `plane` is zero before and after each layer.
static void drop_overlaps(struct vox_scene *scene, struct voxel *voxels, uint8_t *plane) {
    uint32_t kept = 0;
    for (int y = 0; y < scene->height; y++) {
        uint32_t start = scene->layer_starts[y];
        uint32_t end = scene->layer_starts[y + 1];
        scene->layer_starts[y] = kept;
        for (uint32_t i = start; i < end; i++) {
            plane[voxels[i].z * scene->width + voxels[i].x] = voxels[i].color;
        }
        for (uint32_t i = start; i < end; i++) {
            uint8_t *color = &plane[voxels[i].z * scene->width + voxels[i].x];
            if (*color) {
                voxels[kept++] = (struct voxel){voxels[i].x, voxels[i].z, *color};
                scene->color_counts[*color]++;
                *color = 0;
            }
        }
    }
    scene->layer_starts[scene->height] = scene->voxel_count = kept;
    scene->voxels = voxels;
}

static bool sort_voxels(const struct walk *walk, struct vox_scene *scene) {
    struct sorter sorter = {.scene = scene,
                            .low = {INT64_MAX, INT64_MAX, INT64_MAX},
                            .high = {INT64_MIN, INT64_MIN, INT64_MIN}};
    each_voxel(walk, &sorter, bound_voxel);
    if (sorter.low.x > sorter.high.x) {
        return true;
    }
    long long width = sorter.high.x - sorter.low.x + 1;
    long long height = sorter.high.y - sorter.low.y + 1;
    long long depth = sorter.high.z - sorter.low.z + 1;
    if (width > VOX_SIZE_LIMIT || height > VOX_SIZE_LIMIT || depth > VOX_SIZE_LIMIT) {
        return error_set(walk->chunks.error, TRN_BEYOND_LIMIT,
                         "%s: the scene is %lld x %lld x %lld voxels, and the limit is %d a side",
                         walk->chunks.name, width, height, depth, VOX_SIZE_LIMIT);
    }
    scene->width = (int)width;
    scene->height = (int)height;
    scene->depth = (int)depth;
    sorter.voxels = ARENA_TAKE(walk->arena, struct voxel, walk->voxel_count);
    uint8_t *plane = ARENA_NEW(walk->arena, uint8_t, width * depth);
    if (!sorter.voxels || !plane) {
        return error_out_of_memory(walk->chunks.error);
    }
    each_voxel(walk, &sorter, count_voxel);
    for (int y = 0; y < scene->height; y++) {
        sorter.layer_ends[y] = scene->layer_starts[y];
        scene->layer_starts[y + 1] += scene->layer_starts[y];
    }
    each_voxel(walk, &sorter, file_voxel);
    drop_overlaps(scene, sorter.voxels, plane);
    return true;
}

// ---- Colours.

// The web-safe colours from white down, less black, then ramps of red, green, blue and grey.
static trn_color default_color(int color) {
    static const uint8_t ramp[] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    int index = color - 1;
    if (index < 215) {
        return (trn_color){(uint8_t)(255 - 51 * (index / 36)),
                           (uint8_t)(255 - 51 * (index / 6 % 6)), (uint8_t)(255 - 51 * (index % 6)),
                           255};
    }
    int hue = (index - 215) / 10;
    uint8_t level = ramp[(index - 215) % 10];
    return (trn_color){hue == 0 || hue == 3 ? level : 0, hue == 1 || hue == 3 ? level : 0,
                       hue >= 2 ? level : 0, 255};
}

static void fill_palette(struct vox_scene *scene, const uint8_t *entries) {
    scene->has_palette = entries;
    for (int color = 1; color < VOX_COLOR_COUNT; color++) {
        const uint8_t *entry = entries ? entries + 4 * (color - 1) : NULL;
        scene->palette[color] =
            entry ? (trn_color){entry[0], entry[1], entry[2], 255} : default_color(color);
    }
}

const struct vox_scene *vox_read(const trn_file *file, struct arena *arena, trn_error *error) {
    struct walk walk = {.chunks = {.name = file->name ? file->name : "model", .error = error},
                        .arena = arena};
    struct vox_scene *scene = ARENA_NEW(arena, struct vox_scene, 1);
    if (!scene) {
        error_out_of_memory(error);
        return NULL;
    }
    if (!vox_chunks_read(&walk.chunks, file, arena) || !find_instances(&walk) ||
        !sort_voxels(&walk, scene)) {
        return NULL;
    }
    scene->version = walk.chunks.version;
    scene->model_count = (int)walk.chunks.model_count;
    scene->instance_count = (int)walk.instance_count;
    scene->placed_count = walk.voxel_count + (size_t)walk.visits;
    fill_palette(scene, walk.chunks.palette);
    return scene;
}
