#include "support/worlds.h"

trn_world *test_try_world(const char *recipe, trn_world_options options, trn_error *error) {
    trn_file file = {"test.yaml", recipe, strlen(recipe)};
    options.size = sizeof options;
    if (strchr(recipe, ':')) {
        options.recipe = &file;
    } else {
        options.preset = recipe;
    }
    return trn_world_create(&options, error);
}

trn_world *test_world_with(const char *recipe, trn_world_options options) {
    trn_error error;
    trn_world *world = test_try_world(recipe, options, &error);
    expect(world, "%s", error.message);
    return world;
}

trn_world *test_world(const char *recipe, uint64_t seed) {
    return test_world_with(recipe, (trn_world_options){.seed = seed});
}

void expect_refused(const char *recipe, int line, int column, const char *part) {
    trn_error error;
    expect(!test_try_world(recipe, (trn_world_options){0}, &error), "accepted:\n%s", recipe);
    expect_text(error.message, part);
    expect(error.line == line && error.column == column, "not at %d:%d: %s", line, column,
           error.message);
}

trn_block test_block(const trn_world *world, const char *name) {
    trn_error error;
    trn_block block;
    expect(trn_world_block_named(world, name, &block, &error), "%s", error.message);
    return block;
}

trn_column test_column(trn_world *world, int64_t x, int64_t z) {
    trn_error error;
    trn_column column = {.size = sizeof column};
    expect(trn_world_column(world, x, z, &column, &error), "%s", error.message);
    return column;
}

trn_block *test_read(trn_world *world, trn_box box) {
    trn_error error;
    trn_block *blocks = malloc(sizeof *blocks * box.width * box.height * box.depth);
    expect(trn_world_read(world, &box, blocks, &error), "%s", error.message);
    return blocks;
}

trn_column *test_columns(trn_world *world, trn_grid grid) {
    trn_error error;
    trn_column *columns = malloc(sizeof *columns * grid.width * grid.depth);
    columns->size = sizeof *columns;
    expect(trn_world_columns(world, &grid, columns, &error), "%s", error.message);
    return columns;
}

// FNV-1a over the ids.
uint64_t test_digest(trn_world *world, trn_box box) {
    trn_block *blocks = test_read(world, box);
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (int64_t i = 0; i < box.width * box.height * box.depth; i++) {
        digest = (digest ^ blocks[i]) * UINT64_C(0x100000001b3);
    }
    free(blocks);
    return digest;
}
