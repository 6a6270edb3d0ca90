// Looking into a MagicaVoxel model. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_MODEL_H
#define TERRANE_TOOLS_MODEL_H

#include "world.h"

// The first frame of a .vox file's visible scene, with Y up.
struct model_info {
    int32_t version;
    int32_t width, height, depth; // of its filled cells
    uint32_t voxel_count;
    uint32_t model_count, instance_count;
    bool has_palette;           // if not, `colors` are the format's defaults
    trn_color colors[256];      // by MagicaVoxel's own numbers, which start at 1
    uint32_t color_counts[256]; // how many voxels have each
};

// Reads a .vox file from `file->bytes`, or from the path `file->name` if those are NULL.
// `allocator` is NULL for malloc.
bool model_describe(const trn_file *file, const trn_allocator *allocator, struct model_info *info,
                    trn_error *error);

#endif
