// A finished mesh and its arrays, in one allocation.
#ifndef TERRANE_MESH_STORAGE_H
#define TERRANE_MESH_STORAGE_H

#include <terrane/mesh.h>

// Copies a mesh whose arrays lie anywhere. Free the copy with trn_mesh_destroy, while the allocator
// lasts. NULL when out of memory.
trn_mesh *mesh_store(const trn_allocator *allocator, const trn_mesh *draft);

static inline bool mesh_is_empty(const trn_mesh *mesh) {
    return mesh->byte_count == 0;
}

#endif
