// One OpenGL buffer that many meshes share, handed out in pages, so that one call draws them all.
//
// OpenGL 3.3 does not tell a shader which part of such a call it is drawing. So each page records
// its owner, and a shader finds that from the index of its vertex.
#ifndef TERRANE_VIEW_POOL_H
#define TERRANE_VIEW_POOL_H

#include "view/graphics.h"

#include <terrane/mesh.h>

enum { PAGE_ITEMS = 64 };

struct owner {
    uint32_t x, y, z; // the low bits of the mesh's origin: enough for a difference from the camera
    uint32_t detail;  // the first item of a chunk's light, or a tile's level
};

struct pool {
    size_t item_bytes;
    bool has_owners;
    uint32_t page_limit;  // what the graphics driver lets shaders read; 0 if it has no say
    GLuint items, owners; // buffers, which are replaced as the pool grows
    uint32_t page_count, used_pages;
    trn_span *gaps; // free pages, in order
    size_t gap_count, gap_capacity, piece_count;
};

void pool_destroy(struct pool *pool);

// Finds room for `count` items, and gives its first item and its length. No items need no room.
bool pool_take(struct pool *pool, uint32_t count, struct owner owner, trn_span *piece,
               trn_error *error);
void pool_give_back(struct pool *pool, trn_span piece);

void pool_write(const struct pool *pool, uint32_t first, uint32_t count, const void *items);
// The same for data that may end within an item.
void pool_write_bytes(const struct pool *pool, uint32_t first, size_t bytes, const void *data);

#endif
