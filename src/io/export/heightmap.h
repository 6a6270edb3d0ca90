// What every tile of a heightmap job must agree on. It follows from the options and the world
// alone, so shards that never speak to each other reach the same plan.
#ifndef TERRANE_IO_EXPORT_HEIGHTMAP_H
#define TERRANE_IO_EXPORT_HEIGHTMAP_H

#include "io/export/exporter.h"

struct height_plan {
    double low, high; // the heights of 0 and 65535
    int layer_count; // weight maps; they are the job's first side files, and any water map its last
    uint8_t *layer_of; // by ground block or by biome
    uint64_t clipped;  // columns so far that lay outside the range
};

// Sets the job's plan, box, tiles and side files.
bool heightmap_prepare(struct export *export);

static inline int64_t pixels_along(int64_t blocks, int step) {
    return (blocks - 1) / step + 1;
}

static inline int weight_kind(const struct export *export, const trn_column *column) {
    return export->options.weights == TRN_WEIGHTS_BIOME ? column->biome : column->ground;
}

#endif
