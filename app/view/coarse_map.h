// A coarse heightmap around a place, with what covers the ground and whether the sun reaches it.
#ifndef TERRANE_VIEW_COARSE_MAP_H
#define TERRANE_VIEW_COARSE_MAP_H

#include <terrane/terrane.h>

// Blocks between cells.
enum { COARSE_MAP_STEP = 32 };

enum map_cover { COVER_BARE, COVER_GROWTH, COVER_RIVER, COVER_STILL_WATER, COVER_COUNT };

struct map_cell {
    float height;
    float sunlight; // from 0, in shadow, to 1, facing the sun
    enum map_cover cover;
};

struct coarse_map {
    int64_t x, z; // of the first cell
    int size;
    struct map_cell *cells;
};

// Covers `radius` blocks each way. Destroy the coarse map even if this fails.
bool coarse_map_create(struct coarse_map *map, trn_world *world, trn_vector middle, double radius,
                       double hour, trn_error *error);
void coarse_map_destroy(struct coarse_map *map);

// The nearest cell.
struct map_cell coarse_map_at(const struct coarse_map *map, double x, double z);

#endif
