// Reading columns, and finding the one that a player starts on.
#include "terrain/colors.h"
#include "terrain/flora/flora.h"
#include "terrain/spawn.h"
#include "terrain/surface.h"
#include "world/query/patches.h"
#include "world/world.h"

#include "base/coordinates.h"
#include "base/sized.h"

#include <string.h>
#include <terrane/terrain.h>

struct column_query {
    const struct generator *generator;
    const trn_grid *grid;
    unsigned char *results;
    size_t result_bytes; // the caller's size of a trn_column
};

static trn_column describe(const struct generator *generator, const struct columns *columns,
                           const struct surface *surface, int index) {
    trn_column column = {
        .y = surface->top[index],
        .height = surface->kind[index] == SURFACE_PLAIN ? columns->inputs[INPUT_ELEVATION][index]
                                                        : (float)surface->top[index],
        .slope = columns->inputs[INPUT_SLOPE][index],
        .ground = surface_block(generator, columns, surface, index),
        .biome = columns->biome[index],
        .temperature = columns->temperature[index],
        .moisture = columns->moisture[index],
        .has_water = columns->water_top[index] > surface->top[index],
        .discharge = columns->inputs[INPUT_DISCHARGE][index],
    };
    if (column.has_water) {
        column.water_level = columns->water_top[index];
        column.water_depth = (float)column.water_level - column.height;
        column.flow_x = columns->flow_x[index];
        column.flow_z = columns->flow_z[index];
    }
    return column;
}

static bool write_columns(const struct column_query *query, const struct patch *patch,
                          const struct surface *surface, struct arena *scratch) {
    // Colours and trees are worked out only for the columns that were asked for, maybe just one.
    trn_box part = {patch->from_x,
                    0,
                    patch->from_z,
                    patch->to_x - patch->from_x,
                    1,
                    patch->to_z - patch->from_z};
    struct columns wanted = *patch->columns;
    wanted.grid.x += part.x;
    wanted.grid.z += part.z;
    wanted.grid.width = (int32_t)part.width;
    wanted.grid.depth = (int32_t)part.depth;
    struct column_colors *colors =
        ARENA_TAKE(scratch, struct column_colors, wanted.grid.width * wanted.grid.depth);
    const trn_grid *grid = &patch->columns->grid;
    struct canopy *canopies = ARENA_TAKE(scratch, struct canopy, grid->width * grid->depth);
    if (!colors || !colors_of_columns(query->generator, &wanted, colors, scratch) || !canopies ||
        !flora_canopy(query->generator, patch->columns, &part, canopies, scratch)) {
        return false;
    }
    for (int z = patch->from_z; z < patch->to_z; z++) {
        for (int x = patch->from_x; x < patch->to_x; x++, colors++) {
            int index = z * grid->width + x;
            trn_column column = describe(query->generator, patch->columns, surface, index);
            column.size = query->result_bytes;
            column.foliage_color = colors->foliage;
            column.water_color = colors->water;
            column.sky_color = colors->sky;
            column.tree_cover = canopies[index].cover;
            column.leaves = canopies[index].leaves;
            size_t place = (size_t)(patch->z + z) * query->grid->width + (size_t)(patch->x + x);
            memcpy(query->results + place * query->result_bytes, &column,
                   query->result_bytes < sizeof column ? query->result_bytes : sizeof column);
        }
    }
    return true;
}

static bool read_patch(void *context, const struct patch *patch, struct arena *scratch) {
    const struct column_query *query = context;
    const trn_grid *grid = &patch->columns->grid;
    struct tile tile = {0};
    bool read =
        patch->is_tile
            ? tile_get(query->generator, chunk_of(grid->x), chunk_of(grid->z), &tile, scratch)
            : surface_sample(query->generator, patch->columns, &tile.surface, scratch);
    read = read && write_columns(query, patch, &tile.surface, scratch);
    tile_release(&tile);
    return read;
}

bool trn_world_columns(trn_world *world, const trn_grid *grid, trn_column *columns,
                       trn_error *error) {
    trn_grid flat = *grid;
    flat.y = flat.height = 0;
    if (!grid_check(&flat, &flat, error)) {
        return false;
    }
    if (!sized_check(columns, "trn_column", error)) {
        return false;
    }
    struct column_query query = {&world->generator, &flat, (unsigned char *)columns, columns->size};
    return patches_visit(&world->generator, &flat, read_patch, &query) ||
           generator_failure(&world->generator, error);
}

bool trn_world_column(trn_world *world, int64_t x, int64_t z, trn_column *column,
                      trn_error *error) {
    return trn_world_columns(world, &(trn_grid){.x = x, .z = z, .width = 1, .depth = 1}, column,
                             error);
}

bool trn_world_spawn(trn_world *world, trn_position *spawn, trn_error *error) {
    struct arena *scratch = jobs_enter(world->generator.jobs);
    if (!scratch) {
        return error_out_of_memory(error);
    }
    bool found = spawn_find(&world->generator, spawn, scratch);
    jobs_leave(world->generator.jobs, scratch);
    return found || generator_failure(&world->generator, error);
}
