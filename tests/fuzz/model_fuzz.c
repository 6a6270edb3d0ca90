// A .vox file. One that is read is placed in a flat world, where every voxel must be found again.
#include "fuzz/fuzz.h"

#include "recipe/model_shape.h"

#include <terrane/model.h>

// A scene in a larger box is only read, since looking through every cell takes long.
enum { PLACED_CELL_LIMIT = 1 << 17 };

static const char recipe[] =
    "terrane: 2\n"
    "fields: {height: 0}\n"
    "blocks: {stone: {}, leaves: {class: clear}}\n"
    "biomes: {land: {ground: stone}}\n"
    "structures:\n"
    "  it: {model: it.vox, colors: {100-150: leaves}, check_colors: false,\n"
    "       spacing: 1100}\n";

static uint32_t count_placed(trn_world *world) {
    trn_box box;
    trn_error error;
    expect(trn_world_nearest_structure(world, "it", NULL, &box, &error), "%s", error.message);
    trn_block *blocks = test_read(world, box);
    uint32_t count = 0;
    for (int64_t i = 0; i < box.width * box.height * box.depth; i++) {
        count += blocks[i] != 0;
    }
    free(blocks);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    trn_file file = {"it.vox", bytes, count};
    trn_model_info info = {.size = sizeof info};
    trn_error error = {0};
    if (!trn_model_describe(&file, NULL, &info, &error)) {
        expect_reason(&error);
        return 0;
    }
    if ((int64_t)info.width * info.height * info.depth > PLACED_CELL_LIMIT) {
        return 0;
    }
    trn_world *world = fuzz_world((trn_file){"fuzz.yaml", recipe, sizeof recipe - 1}, &file, 1);
    int side = max_int(info.height, max_int(info.width, info.depth));
    bool is_usable =
        side > 0 && side <= SHAPE_SIZE_LIMIT && info.stray_count <= info.voxel_count / 3;
    expect((world != NULL) == is_usable, "a side of %d, and %u strays", side, info.stray_count);
    if (world) {
        uint32_t placed = count_placed(world);
        expect(placed == info.voxel_count, "%u of %u voxels were placed", placed, info.voxel_count);
    }
    trn_world_destroy(world);
    return 0;
}
