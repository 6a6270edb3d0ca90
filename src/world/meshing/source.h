// Meshes a world's chunks as they are now. A mesh needs the rims of 26 neighbours, so those are
// kept, and each chunk is generated about once. Any number of threads may use one source.
#ifndef TERRANE_WORLD_MESHING_SOURCE_H
#define TERRANE_WORLD_MESHING_SOURCE_H

#include "mesh/distant/distant.h"
#include "world/world.h"

#include <terrane/mesh.h>

struct mesh_source;

// Meshes and caches come from `allocator`. Unless `clip` is NULL, all outside it counts as air.
struct mesh_source *mesh_source_create(trn_world *world, const trn_allocator *allocator,
                                       size_t cache_bytes, const trn_box *clip);
// Accepts NULL.
void mesh_source_destroy(struct mesh_source *source);

// Notes that blocks have changed.
void mesh_source_forget(struct mesh_source *source, trn_box box);

// `position` is in chunks. NULL on failure.
trn_mesh *mesh_source_chunk(struct mesh_source *source, trn_position position, bool has_occlusion,
                            struct arena *scratch, trn_error *error);
trn_mesh *mesh_source_tile(struct mesh_source *source, struct tile_place place,
                           struct arena *scratch, trn_error *error);

#endif
