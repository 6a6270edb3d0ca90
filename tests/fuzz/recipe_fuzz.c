// A recipe, which may name four.png. From one that is accepted comes the ground at the origin.
#include "fuzz/fuzz.h"

#include "base/hash.h"
#include "support/images.h"

// A first watershed takes as long as a thousand other inputs, so only some recipes get to make one.
enum { WATERED_ONE_IN = 64 };

static void generate(trn_world *world) {
    trn_column column = test_column(world, 0, 0);
    expect(isfinite(column.height) && isfinite(column.slope), "the column is not finite");
    int64_t y = column.y > 8 - TRN_VERTICAL_LIMIT ? column.y - 8 : -TRN_VERTICAL_LIMIT;
    trn_block *blocks = test_read(world, (trn_box){0, y, 0, 1, 8, 1});
    for (int i = 0; i < 8; i++) {
        expect(trn_world_block_info(world, blocks[i]), "no block has the id %d", blocks[i]);
    }
    free(blocks);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    static trn_file image;
    if (!image.bytes) {
        image = test_four_colors();
        image.name = "four.png";
    }
    trn_file file = {"fuzz.yaml", bytes, count};
    trn_world *world = fuzz_world(file, &image, 1);
    // A check reads on where making a world stops.
    trn_world_options options = {sizeof options, .recipe = &file, .files = &image, .file_count = 1};
    if (world) {
        trn_recipe_upgrade(&options, &(trn_recipe_listener){0}, NULL);
    } else {
        trn_recipe_check(&options, &(trn_recipe_listener){0}, NULL);
    }
    if (world) {
        const char *text = trn_world_describe(world)->recipe.bytes;
        if (!strstr(text, "falling_block") || hash_text(0, text) % WATERED_ONE_IN == 0) {
            generate(world);
        }
    }
    trn_world_destroy(world);
    return 0;
}
