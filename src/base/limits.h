// Limits that several parts of the library share. Those that hosts need are in the public headers.
#ifndef TERRANE_BASE_LIMITS_H
#define TERRANE_BASE_LIMITS_H

#define REACH_LIMIT 16384          // blocks along a ray, or along one axis of a move
#define LEVEL_LIMIT 12             // of a distant tile
#define FILL_CHUNK_LIMIT 262144    // that one fill touches: a box of 8192 x 128 x 8192 blocks
#define COLLISION_CHUNK_LIMIT 4096 // that one call finds collision boxes in
#define TEXTURE_LIMIT 1024         // pixels along an edge

#endif
