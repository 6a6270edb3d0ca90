#include "support/sandbox.h"

#include <stdio.h>

static const char text[] = "terrane: 1\n"
                           "params:\n"
                           "  depth: {value: 10, min: 0, max: 20}\n"
                           "fields:\n"
                           "  height: -depth * clamp(z - 99, 0, 1)\n"
                           "sea: {block: water, level: 0}\n"
                           "biomes:\n"
                           "  plain: {ground: [grass, {dirt: 2}, stone]}\n"
                           "blocks:\n"
                           "  stone: {}\n"
                           "  dirt: {}\n"
                           "  grass: {}\n"
                           "  glass: {class: clear}\n"
                           "  water: {class: liquid}\n"
                           "  flower: {class: plant}\n"
                           "  kelp: {class: plant, liquid: water}\n";

const trn_file sandbox_recipe = {"sandbox.yaml", text, sizeof text - 1};

trn_world *sandbox_create_with(trn_world_options options, const char *more) {
    char *whole = NULL;
    expect(asprintf(&whole, "%s%s", text, more) > 0, "out of memory");
    options.size = sizeof options;
    options.recipe = &(trn_file){sandbox_recipe.name, whole, strlen(whole)};
    trn_error error;
    trn_world *world = trn_world_create(&options, &error);
    free(whole);
    expect(world, "%s", error.message);
    return world;
}

trn_world *sandbox_create(void) {
    return sandbox_create_with((trn_world_options){.threads = 2}, "");
}

trn_block sandbox_block_at(int64_t y, int64_t z) {
    int64_t top = z >= SHORE_Z ? -SEA_DEPTH : 0;
    if (y >= top) {
        return y < 0 ? WATER : NOTHING;
    }
    return y == top - 1 ? GRASS : y >= top - 3 ? DIRT : STONE;
}

trn_block sandbox_get(trn_world *world, int64_t x, int64_t y, int64_t z) {
    trn_block block;
    trn_error error;
    expect(trn_world_get(world, (trn_position){x, y, z}, &block, &error), "%s", error.message);
    return block;
}

void sandbox_set(trn_world *world, int64_t x, int64_t y, int64_t z, trn_block block) {
    trn_error error;
    expect(trn_world_set(world, (trn_position){x, y, z}, block, &error), "%s", error.message);
}

void sandbox_fill(trn_world *world, trn_box box, trn_block block) {
    trn_error error;
    expect(trn_world_fill(world, &box, block, NULL, &error), "%s", error.message);
}
