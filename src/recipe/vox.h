// Reading MagicaVoxel's .vox files, as github.com/ephtracy/voxel-model specifies them.
#ifndef TERRANE_RECIPE_VOX_H
#define TERRANE_RECIPE_VOX_H

#include "base/memory.h"

#include <terrane/world.h>

enum {
    VOX_COLOR_COUNT = 256,
    VOX_SIZE_LIMIT = 2048,     // along each axis of the scene
    VOX_VOXEL_LIMIT = 1 << 24, // counting each instance of a model
    VOX_NODE_LIMIT = 1 << 18,  // counting each instance of a node
    VOX_DEPTH_LIMIT = 128,     // of the scene graph
};

struct voxel {
    uint16_t x, z;
    uint8_t color; // from 1
};

// The filled cells of the visible scene's first frame, with Y up, from the corner of their box.
struct vox_scene {
    int version;
    int width, height, depth;
    int model_count, instance_count;
    size_t placed_count; // voxels and nodes, each time that they are placed
    bool has_palette;
    trn_color palette[VOX_COLOR_COUNT];
    uint32_t color_counts[VOX_COLOR_COUNT];
    const struct voxel *voxels; // layer by layer, each cell once
    uint32_t voxel_count;
    uint32_t layer_starts[VOX_SIZE_LIMIT + 1];
};

// The scene and some litter are left in `arena`. An error's message begins with the file's name.
const struct vox_scene *vox_read(const trn_file *file, struct arena *arena, trn_error *error);

#endif
