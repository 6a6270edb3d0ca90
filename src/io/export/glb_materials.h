// The glTF material of each side of each block, and the mesh of each plant, made when first needed.
#ifndef TERRANE_IO_EXPORT_GLB_MATERIALS_H
#define TERRANE_IO_EXPORT_GLB_MATERIALS_H

#include "io/export/gltf.h"

enum { FACING_COUNT = TRN_FACING_DOWN + 1 };

struct glb_material {
    bool is_made;
    int index;
    // Vertex colours tint a whole face. Where only part of a texture takes the tint, that of the
    // box's middle is painted in, and this is its green in linear light, for the vertices to be
    // divided by. Otherwise 0.
    float painted_tint;
    int plant_mesh;
};

struct glb_materials {
    struct gltf *gltf;
    const trn_column *middle;
    struct glb_material (*by_block)[FACING_COUNT];
};

bool glb_materials_begin(struct glb_materials *materials, struct gltf *gltf);
// NULL on failure. A plant's is that of TRN_FACING_SIDEWAYS.
const struct glb_material *glb_material(struct glb_materials *materials, trn_block block,
                                        trn_facing facing);

#endif
