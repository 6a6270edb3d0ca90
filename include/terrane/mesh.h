// Meshes of chunks and of distant terrain.
#ifndef TERRANE_MESH_H
#define TERRANE_MESH_H

#include "world.h"

#endif
