// A slice through the blocks, level or upright. Air is sky above the ground and dark below it.
#include "base/error.h"
#include "io/map/layer.h"

#include <assert.h>
#include <terrane/blocks.h>

enum { LISTED_BLOCKS = 24 };
static const struct shade CAVE = {16, 14, 22}, HAZE = {236, 242, 250};

struct sampling {
    trn_grid grid;
    trn_block *blocks; // [y][z][x] over the grid
};

// The first of the grid's samples along an axis that lies at or after a coordinate.
static int64_t first_sample(int64_t coordinate, int64_t origin, int step) {
    assert(coordinate >= origin);
    return (coordinate - origin + step - 1) / step;
}

static bool keep_samples(void *context, const trn_piece *piece) {
    const struct sampling *sampling = context;
    const trn_grid *grid = &sampling->grid;
    const trn_box *box = &piece->box;
    int step = grid->step;
    for (int64_t j = first_sample(box->y, grid->y, step), y;
         (y = grid->y + j * step - box->y) < box->height; j++) {
        for (int64_t k = first_sample(box->z, grid->z, step), z;
             (z = grid->z + k * step - box->z) < box->depth; k++) {
            for (int64_t i = first_sample(box->x, grid->x, step), x;
                 (x = grid->x + i * step - box->x) < box->width; i++) {
                sampling->blocks[(j * grid->depth + k) * grid->width + i] =
                    piece->blocks[(y * box->depth + z) * box->width + x];
            }
        }
    }
    return true;
}

static const trn_block *read_blocks(struct map *map, const struct map_patch *patch) {
    trn_grid grid = patch->grid;
    struct sampling sampling = {grid,
                                ARENA_TAKE(&map->arena, trn_block, patch->width * patch->height)};
    if (!sampling.blocks) {
        error_out_of_memory(map->error);
        return NULL;
    }
    trn_batch batch = {
        .size = sizeof batch,
        .box = {grid.x, grid.y, grid.z, (grid.width - 1) * grid.step + 1,
                (grid.height - 1) * grid.step + 1, (grid.depth - 1) * grid.step + 1},
        .receive = keep_samples,
        .context = &sampling,
    };
    return trn_world_generate(map->world, &batch, map->error) ? sampling.blocks : NULL;
}

static bool paint_blocks(struct map *map, const struct map_patch *patch) {
    bool upright = map_is_upright(map);
    // Where a level slice passes above the ground, the land shows faintly below it.
    if (!upright && !relief_layer.paint(map, patch)) {
        return false;
    }
    const trn_column *columns = map_read_columns(map, &patch->grid);
    const trn_block *blocks = columns ? read_blocks(map, patch) : NULL;
    for (int i = 0; blocks && i < patch->width * patch->height; i++) {
        int across = i % patch->width;
        int level = upright ? patch->height - 1 - i / patch->width : 0;
        const trn_column *column = &columns[upright ? across : i];
        trn_block block = blocks[upright ? level * patch->width + across : i];
        const trn_block_info *info = trn_world_block_info(map->world, block);
        struct shade shade = shade_of_block(info, column);
        if (info->block_class != TRN_CLASS_AIR) {
            map->tallies[info->default_state]++;
        } else if (patch->grid.y + level * patch->grid.step < column->y) {
            shade = CAVE;
        } else {
            shade = shade_mix(shade_of(upright ? column->sky_color : patch->colors[i]), HAZE, 0.7f);
        }
        patch->colors[i] = shade_color(shade);
    }
    return blocks;
}

static bool draw_block_key(struct map *map, const trn_picture *picture) {
    size_t count = trn_world_describe(map->world)->block_count;
    struct key_entry *entries = ARENA_TAKE(&map->arena, struct key_entry, count);
    if (!entries) {
        return error_out_of_memory(map->error);
    }
    trn_position center = map->options.center;
    const trn_column *column =
        map_read_columns(map, &(trn_grid){center.x, 0, center.z, 1, 1, 1, 1});
    if (!column) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const trn_block_info *block = trn_world_block_info(map->world, (trn_block)i);
        entries[i] = (struct key_entry){block->name, shade_color(shade_of_block(block, column)),
                                        map->tallies[i]};
    }
    legend_draw_list(map, picture, entries, count, LISTED_BLOCKS);
    return true;
}

const struct map_layer blocks_layer = {"blocks", paint_blocks, NULL, draw_block_key};
