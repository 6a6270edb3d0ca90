// Hands the recipe's materials to the host.
#include "base/limits.h"
#include "mesh/texture/texture.h"
#include "world/world.h"

// For blocks that the recipe does not list, such as a model's own colours.
static const trn_material plain_material = {.resolution = PATTERN_SIZE, .width = 1, .height = 1};

const trn_material *trn_world_material(const trn_world *world, trn_block block) {
    const struct recipe *recipe = world->generator.recipe;
    if (block >= recipe->block_count) {
        return NULL;
    }
    const struct material *material = recipe->blocks[block].material;
    return material ? &material->info : &plain_material;
}

bool trn_world_texture(const trn_world *world, trn_block block, trn_facing facing,
                       int32_t resolution, trn_color *pixels, uint8_t *tinted, trn_error *error) {
    const struct recipe *recipe = world->generator.recipe;
    if (block >= recipe->block_count) {
        return error_set(error, TRN_BAD_ARGUMENT, "the recipe has no block with the id %d", block);
    }
    if ((unsigned)facing > TRN_FACING_DOWN) {
        return error_set(error, TRN_BAD_ARGUMENT, "%d is not a trn_facing", (int)facing);
    }
    if (resolution < 1 || resolution > TEXTURE_LIMIT) {
        return error_set(error, TRN_BEYOND_LIMIT, "a texture is 1 to %d pixels across, not %d",
                         TEXTURE_LIMIT, resolution);
    }
    const struct block *described = &recipe->blocks[block];
    struct material material =
        described->material ? *described->material : material_default(&described->info);
    texture_paint(&material.sides[facing], described->info.tint != TRN_TINT_NONE, resolution,
                  pixels, tinted);
    return true;
}
