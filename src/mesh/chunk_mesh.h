// A chunk's whole mesh: its quads, its plants, its tints and its bounds. Light is added later.
#ifndef TERRANE_MESH_CHUNK_MESH_H
#define TERRANE_MESH_CHUNK_MESH_H

#include "mesh/column_shading.h"
#include "mesh/masks.h"
#include "mesh/panels.h"

struct mesher {
    struct block_kinds kinds;
    masks_sorter *sort;
    rim_cutter *cut_rim;
    quad_finder *find_quads;
};

void mesher_init(struct mesher *mesher, const struct block *blocks, int block_count,
                 enum simd_set simd);

struct chunk_scene {
    trn_position position; // in chunks
    const trn_block *blocks;
    const struct rim *rims[NEIGHBOURHOOD]; // the middle one is not read
    const struct column_shading *shading;
    struct surroundings around; // read only beside blocks that are not plain cubes
    bool has_occlusion;
};

// Leaves the mesh's arrays in the scratch. False when out of memory.
bool chunk_mesh_draft(const struct mesher *mesher, const struct chunk_scene *scene, trn_mesh *draft,
                      struct arena *scratch);

#endif
