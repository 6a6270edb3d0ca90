// Limits that the library enforces and the program shows. They stay out of the installed headers,
// so that a later release may raise them.
#ifndef TERRANE_TOOLS_LIMITS_H
#define TERRANE_TOOLS_LIMITS_H

#include <stdint.h>

// In blocks.
#define SEARCH_LIMIT (INT64_C(1) << 20) // a search's radius, and the side of a box of rivers
#define REACH_LIMIT 16384               // a ray, and a move along one axis
#define RANGE_LIMIT 2048                // of a stream's chunks
#define HORIZON_LIMIT 262144            // of its distant tiles

#define LEVEL_LIMIT 12             // of a distant tile
#define FILL_CHUNK_LIMIT 262144    // that one fill touches: a box of 8192 x 128 x 8192 blocks
#define COLLISION_CHUNK_LIMIT 4096 // that one call finds collision boxes in
#define WEIGHT_LAYER_LIMIT 32      // weight maps beside a heightmap

// Pixels along an edge.
#define TEXTURE_LIMIT 1024
#define MAP_SIZE_LIMIT 65536

// Blocks a pixel. The layer "blocks" builds every chunk that it shows, so it has its own limit.
#define MAP_FINEST_SCALE (1.0 / 64)
#define MAP_COARSEST_SCALE 1048576
#define MAP_COARSEST_BLOCKS 32

#endif
