// The limits on what a recipe's files come to together.
#include "base/meter.h"
#include "recipe/entry.h"

static const struct {
    size_t limit;
    const char *whose, *unit;
} totals[TOTAL_COUNT] = {
    [TOTAL_FILE_BYTES] = {128 << 20, "files", "bytes"},
    [TOTAL_IMAGE_PIXELS] = {80000000, "images", "pixels"},
    [TOTAL_TEXTURE_PIXELS] = {1 << 24, "textures", "pixels"},
    [TOTAL_VOXELS] = {1 << 22, "models", "voxels"},
    [TOTAL_MODEL_CELLS] = {1 << 28, "models' boxes", "cells"},
    [TOTAL_SHAPE_CELLS] = {1 << 27, "blocks' boxes", "cells"},
    [TOTAL_SHAPE_PANELS] = {1 << 20, "blocks' surfaces", "rectangles"},
};

size_t reader_room_in_total(const struct reader *reader, enum total total) {
    return totals[total].limit - reader->totals[total];
}

bool entry_add_to_total(struct entry entry, enum total total, size_t amount) {
    if (amount > reader_room_in_total(entry.reader, total)) {
        entry_reject(entry,
                     "this takes the recipe's %s past the limit of %zu %s, counting each use",
                     totals[total].whose, totals[total].limit, totals[total].unit);
        entry_stop(entry);
        return false;
    }
    entry.reader->totals[total] += amount;
    const int64_t work_of_limit = 1000000000; // to decode as much as a total allows
    meter_count(entry.reader->arena->meter,
                work_of_limit * (int64_t)amount / (int64_t)totals[total].limit);
    return entry_goes_on(entry);
}
