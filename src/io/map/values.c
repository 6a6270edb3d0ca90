// The layers whose colours stand for values: biomes, heights and fields. They have no shading, so
// that each colour can be matched with the legend's, by eye or by a script.
#include "base/error.h"
#include "io/map/layer.h"

// Each ramp grows lighter all the way, so that it also reads in grey.
static const struct shade FIELD_RAMP[] = {{24, 16, 64},   {58, 58, 138},  {40, 116, 150},
                                          {52, 166, 128}, {166, 204, 84}, {253, 243, 176}};
static const struct shade SEA_RAMP[] = {{6, 16, 48}, {18, 50, 112}, {36, 90, 160}};
static const struct shade LAND_RAMP[] = {{44, 108, 64},   {122, 154, 76},  {190, 172, 104},
                                         {216, 190, 156}, {232, 220, 208}, {255, 255, 255}};

static bool paint_biomes(struct map *map, const struct map_patch *patch) {
    const trn_column *columns = map_read_columns(map, &patch->grid);
    for (int i = 0; columns && i < patch->width * patch->height; i++) {
        map->tallies[columns[i].biome]++;
        patch->colors[i] = trn_world_biome_info(map->world, columns[i].biome)->color;
        patch->colors[i].alpha = 255;
    }
    return columns;
}

static bool draw_biome_key(struct map *map, const trn_picture *picture) {
    size_t count = trn_world_describe(map->world)->biome_count;
    struct key_entry *entries = ARENA_TAKE(&map->arena, struct key_entry, count);
    if (!entries) {
        return error_out_of_memory(map->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const trn_biome_info *biome = trn_world_biome_info(map->world, i);
        entries[i] = (struct key_entry){biome->name, biome->color, map->tallies[i]};
    }
    legend_draw_list(map, picture, entries, count, (int)count);
    return true;
}

static bool measure_heights(struct map *map, const trn_grid *grid, float *values) {
    const trn_column *columns = map_read_columns(map, grid);
    for (int i = 0; columns && i < grid->width * grid->depth; i++) {
        values[i] = columns[i].height;
    }
    return columns;
}

static bool measure_field(struct map *map, const trn_grid *grid, float *values) {
    return trn_world_field(map->world, map->field, grid, values, map->error);
}

static trn_color color_of_value(const struct map *map, float value) {
    const trn_world_info *info = trn_world_describe(map->world);
    float low = map->low, high = map->high;
    if (map->field) {
        return shade_color(
            shade_along(FIELD_RAMP, COUNT_OF(FIELD_RAMP), (value - low) / (high - low)));
    }
    float shore = info->has_sea ? clamp_float((float)info->sea_level, low, high) : low;
    return shade_color(
        value < shore && shore > low
            ? shade_along(SEA_RAMP, COUNT_OF(SEA_RAMP), (value - low) / (shore - low))
            : shade_along(LAND_RAMP, COUNT_OF(LAND_RAMP), (value - shore) / (high - shore)));
}

static bool paint_values(struct map *map, const struct map_patch *patch) {
    float *values = ARENA_TAKE(&map->arena, float, patch->width * patch->height);
    if (!values) {
        return error_out_of_memory(map->error);
    }
    if (!map->layer->measure(map, &patch->grid, values)) {
        return false;
    }
    for (int row = 0; row < patch->height; row++) {
        int source = map_is_upright(map) ? patch->height - 1 - row : row;
        for (int i = 0; i < patch->width; i++) {
            patch->colors[row * patch->width + i] =
                color_of_value(map, values[source * patch->width + i]);
        }
    }
    return true;
}

static bool draw_ramp_key(struct map *map, const trn_picture *picture) {
    legend_draw_ramp(map, picture, map->field ? map->field : "height", color_of_value);
    return true;
}

const struct map_layer biome_layer = {"biome", paint_biomes, NULL, draw_biome_key};
const struct map_layer height_layer = {"height", paint_values, measure_heights, draw_ramp_key};
const struct map_layer field_layer = {"field", paint_values, measure_field, draw_ramp_key};
