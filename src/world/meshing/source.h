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

// `position` is in chunks. NULL on failure. Unless it is NULL, `light_hash` gets the hash of the
// mesh's light, or 0 for an empty mesh.
trn_mesh *mesh_source_chunk(struct mesh_source *source, trn_position position, bool has_occlusion,
                            uint64_t *light_hash, struct arena *scratch, trn_error *error);
// The hash of the light that a chunk's mesh would get now, or 0 on failure.
uint64_t mesh_source_light_hash(struct mesh_source *source, trn_position position,
                                struct arena *scratch, trn_error *error);
trn_mesh *mesh_source_tile(struct mesh_source *source, struct tile_place place,
                           struct arena *scratch, trn_error *error);

#endif
