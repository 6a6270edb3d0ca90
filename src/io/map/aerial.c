// The blocks themselves from above, trees and buildings included, with the sun in the north-west.
// This is the one layer from above that builds chunks.
#include "base/coordinates.h"
#include "base/error.h"
#include "io/map/layer.h"

#include <stdatomic.h>
#include <terrane/blocks.h>

// Cells along the side of the squares that are searched, each over only the heights that it needs,
// and the blocks above the ground within which trees and buildings are looked for: as many as the
// tallest model has.
enum { SQUARE_CELLS = 64, HEADROOM = 512 };

struct top_search {
    const trn_world *world;
    trn_grid grid;
    // For each cell, the height and the id of its highest block, packed into one number so that
    // several threads can raise it with one atomic operation.
    _Atomic uint32_t *tops;
};

static uint32_t pack_top(int64_t y, trn_block block) {
    return (uint32_t)(y + TRN_VERTICAL_LIMIT) << 16 | block;
}

static void search_column(const struct top_search *search, const trn_piece *piece, int64_t x,
                          int64_t z, _Atomic uint32_t *top) {
    const trn_box *box = &piece->box;
    for (int64_t y = box->height - 1; y >= 0; y--) {
        trn_block block = piece->blocks[(y * box->depth + z) * box->width + x];
        trn_block_class kind =
            block ? trn_world_block_info(search->world, block)->block_class : TRN_CLASS_AIR;
        if (kind != TRN_CLASS_AIR && kind != TRN_CLASS_PLANT) {
            uint32_t found = pack_top(box->y + y, block), old = *top;
            while (old < found && !atomic_compare_exchange_weak(top, &old, found)) {
            }
            return;
        }
    }
}

static bool search_piece(void *context, const trn_piece *piece) {
    const struct top_search *search = context;
    const trn_grid *grid = &search->grid;
    const trn_box *box = &piece->box;
    if (piece->is_uniform && piece->blocks[0] == 0) {
        return true;
    }
    for (int64_t z = floor_modulo(grid->z - box->z, grid->step); z < box->depth; z += grid->step) {
        int64_t row = (box->z + z - grid->z) / grid->step * grid->width;
        for (int64_t x = floor_modulo(grid->x - box->x, grid->step); x < box->width;
             x += grid->step) {
            search_column(search, piece, x, z,
                          &search->tops[row + (box->x + x - grid->x) / grid->step]);
        }
    }
    return true;
}

static bool search_square(struct map *map, struct top_search *search, const trn_column *columns,
                          int left, int top) {
    const trn_grid *grid = &search->grid;
    int width = min_int(SQUARE_CELLS, grid->width - left);
    int depth = min_int(SQUARE_CELLS, grid->depth - top);
    int low = TRN_VERTICAL_LIMIT - 1, high = -TRN_VERTICAL_LIMIT;
    for (int i = 0; i < width * depth; i++) {
        const trn_column *column = &columns[(top + i / width) * grid->width + left + i % width];
        int surface = column->has_water ? column->water_level : column->y;
        low = clamp_int(surface - 1, -TRN_VERTICAL_LIMIT, low);
        high = clamp_int(surface + HEADROOM, high, TRN_VERTICAL_LIMIT);
    }
    trn_batch batch = {.size = sizeof batch,
                       .box = {grid->x + left * grid->step, low, grid->z + top * grid->step,
                               (width - 1) * grid->step + 1, high - low,
                               (depth - 1) * grid->step + 1},
                       .receive = search_piece,
                       .context = search};
    return trn_world_generate(map->world, &batch, map->error);
}

static trn_color color_at(const struct top_search *search, const trn_column *column, int cell) {
    uint32_t top = search->tops[cell];
    const trn_block_info *block = trn_world_block_info(search->world, (trn_block)top);
    if (block->tint == TRN_TINT_WATER && column->has_water) {
        return shade_color(shade_of_water(column));
    }
    // How far it stands above the cells to the north and west.
    int rise = 2 * (int)(top >> 16) - (int)(search->tops[cell - 1] >> 16) -
               (int)(search->tops[cell - search->grid.width] >> 16);
    float slope = (float)rise / (float)search->grid.step;
    float light = 255 * (1 + 0.42f * slope / (2 + fabsf(slope)));
    return shade_color(
        shade_multiply(shade_of_block(block, column), (struct shade){light, light, light}));
}

static bool paint_aerial(struct map *map, const struct map_patch *patch) {
    struct top_search search = {map->world, patch->grid, NULL};
    trn_grid *grid = &search.grid;
    grid->x -= grid->step;
    grid->z -= grid->step;
    grid->width++;
    grid->depth++;
    search.tops = ARENA_NEW(&map->arena, _Atomic uint32_t, grid->width * grid->depth);
    if (!search.tops) {
        return error_out_of_memory(map->error);
    }
    const trn_column *columns = map_read_columns(map, grid);
    bool found = columns;
    for (int top = 0; found && top < grid->depth; top += SQUARE_CELLS) {
        for (int left = 0; found && left < grid->width; left += SQUARE_CELLS) {
            found = search_square(map, &search, columns, left, top);
        }
    }
    for (int i = 0; found && i < patch->width * patch->height; i++) {
        int cell = (i / patch->width + 1) * grid->width + i % patch->width + 1;
        patch->colors[i] = color_at(&search, &columns[cell], cell);
    }
    return found;
}

const struct map_layer aerial_layer = {"blocks", .paint = paint_aerial};
