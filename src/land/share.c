#include "land/share.h"

#include "land/land.h"

// A Fibonacci lattice: no two samples share a row or a column, and they cover a rectangle more
// evenly than a grid or chance would.
enum { SAMPLE_COUNT = 233, STRIDE = 144 };

bool land_share(const struct recipe *recipe, trn_box box, float *share, struct arena *scratch) {
    trn_position points[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        int row = i * STRIDE % SAMPLE_COUNT;
        points[i] = (trn_position){.x = box.x + box.width * (2 * i + 1) / (2 * SAMPLE_COUNT),
                                   .z = box.z + box.depth * (2 * row + 1) / (2 * SAMPLE_COUNT)};
    }
    const struct land *land = land_create(recipe, NULL, 0, scratch);
    float heights[SAMPLE_COUNT];
    if (!land || !land_sample(land, samples_at(points, SAMPLE_COUNT), heights, NULL, scratch)) {
        return false;
    }
    int dry = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        dry += !recipe->info.has_sea || heights[i] >= (float)recipe->info.sea_level;
    }
    *share = (float)dry / SAMPLE_COUNT;
    return true;
}
