// The chunks of a .vox file, checked one by one but not yet put together. Z is up here.
#ifndef TERRANE_RECIPE_VOX_CHUNKS_H
#define TERRANE_RECIPE_VOX_CHUNKS_H

#include "base/error.h"
#include "recipe/vox.h"

struct vox_model {
    int32_t size[3];
    const uint8_t *voxels; // x, y, z and colour, in the file's own bytes
    uint32_t voxel_count;
};

// Component i of the result is sign[i] * point[axis[i]] + offset[i].
struct vox_transform {
    int axis[3], sign[3];
    int64_t offset[3];
};

#define VOX_IDENTITY ((struct vox_transform){.axis = {0, 1, 2}, .sign = {1, 1, 1}})

// Transforms, groups and shapes all fit this.
struct vox_node {
    int32_t id;
    bool is_hidden;
    int32_t layer; // or -1
    struct vox_transform transform;
    const uint8_t *children; // ids, in the file's own bytes
    uint32_t child_count;
    bool has_model;
    int32_t model;
};

// What a colour's material means for a block. Zeroed, it is solid and gives no light.
struct vox_material {
    bool is_clear;
    float glow;
};

struct vox_chunks {
    const char *name;
    trn_error *error;
    struct vox_options options;
    int version;
    const uint8_t *palette; // NULL if the file has none
    // The stored number of each colour, in the order that MagicaVoxel shows. NULL if that is the
    // stored order.
    const uint8_t *palette_order;
    struct vox_material materials[VOX_COLOR_COUNT]; // by stored number
    struct vox_model *models;
    struct vox_node *nodes;
    int32_t *hidden_layers;
    size_t model_count, node_count, hidden_layer_count;
    size_t model_capacity, node_capacity, hidden_layer_capacity;
};

// `name`, `error` and `options` are set by the caller, and the rest is zero.
bool vox_chunks_read(struct vox_chunks *chunks, const trn_file *file, struct arena *arena);

static inline int32_t vox_integer(const uint8_t *bytes) {
    return (int32_t)((uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                     (uint32_t)bytes[3] << 24);
}

#endif
