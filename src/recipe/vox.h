// Reading MagicaVoxel's .vox files, as github.com/ephtracy/voxel-model specifies them.
#ifndef TERRANE_RECIPE_VOX_H
#define TERRANE_RECIPE_VOX_H

#include "base/memory.h"

#include <terrane/model.h>

enum {
    VOX_COLOR_COUNT = TRN_MODEL_COLOR_COUNT,
    VOX_SIZE_LIMIT = 2048,     // along each axis of the scene
    VOX_VOXEL_LIMIT = 1 << 24, // counting each instance of a model
    VOX_NODE_LIMIT = 1 << 18,  // counting each instance of a node
    VOX_DEPTH_LIMIT = 128,     // of the scene graph
};

struct voxel {
    uint16_t x, z;
    uint8_t color; // an index into the scene's colours, from 1
};

// Zeroed, these read a file as MagicaVoxel shows it.
struct vox_options {
    bool uses_stored_numbers; // ignore the order in which the artist has arranged the palette
    bool keeps_strays;        // keep the voxels that lie outside their model's size
    bool ignores_materials;   // every colour is solid, and gives no light
};

// The filled cells of the visible scene's first frame, with Y up, from the corner of their box.
struct vox_scene {
    trn_model_info info;
    size_t placed_count;  // voxels and nodes, each time that they are placed
    struct voxel *voxels; // layer by layer, each cell once
    uint32_t layer_starts[VOX_SIZE_LIMIT + 1];
};

// The scene and the memory used to make it stay in `arena`. An error's message begins with the
// file's name.
const struct vox_scene *vox_read(const trn_file *file, struct vox_options options,
                                 struct arena *arena, trn_error *error);

#endif
