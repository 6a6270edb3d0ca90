// Expands a mesh to plain vertices in an engine's convention.
#ifndef TERRANE_MESH_GEOMETRY_H
#define TERRANE_MESH_GEOMETRY_H

#include "recipe/recipe.h"

#include <terrane/mesh.h>

// NULL when out of memory.
trn_geometry *geometry_create(const trn_allocator *allocator, const struct recipe *recipe,
                              const trn_mesh *mesh, trn_geometry_options options);

#endif
