// Writes a heightmap with its weight and water maps, a strip of rows at a time.
#include "io/export/heightmap.h"

#include "io/export/bytes.h"
#include "io/picture/picture.h"

#include <inttypes.h>

enum { STRIP_ROWS = 128, PATCH_WIDTH = 512 };

struct heightmap {
    struct export *export;
    struct height_plan *plan;
    trn_box box;
    int width, depth; // pixels
    int margin;       // columns read around a strip, for blending the weights

    struct output *raw;     // for an .r16
    struct png_stream *png; // otherwise
    struct png_stream *sides[SIDE_FILE_LIMIT];

    trn_column *columns;       // one patch
    uint16_t *heights, *water; // one strip
    uint8_t *layers;           // one strip, with its margin
    uint8_t *weights;          // one row for each layer
};

static uint16_t quantize(const struct height_plan *plan, double height) {
    double value = (height - plan->low) / (plan->high - plan->low) * UINT16_MAX + 0.5;
    return (uint16_t)(value < 0 ? 0 : value > UINT16_MAX ? UINT16_MAX : value);
}

static bool read_patch(struct heightmap *map, int left, int top, int rows) {
    int step = map->export->options.step, margin = map->margin;
    int width = min_int(PATCH_WIDTH, map->width - left);
    trn_grid grid = {map->box.x + (int64_t)(left - margin) * step,
                     0,
                     map->box.z + (int64_t)(top - margin) * step,
                     width + 2 * margin,
                     1,
                     rows + 2 * margin,
                     step};
    if (!export_read_columns(map->export, grid, map->columns)) {
        return false;
    }
    for (int z = 0; margin && z < grid.depth; z++) {
        for (int x = 0; x < grid.width; x++) {
            map->layers[z * (map->width + 2) + left + x] =
                map->plan->layer_of[weight_kind(map->export, &map->columns[z * grid.width + x])];
        }
    }
    for (int z = 0; z < rows; z++) {
        for (int x = 0; x < width; x++) {
            const trn_column *column = &map->columns[(z + margin) * grid.width + x + margin];
            int pixel = z * map->width + left + x;
            map->heights[pixel] = quantize(map->plan, column->height);
            map->plan->clipped +=
                column->height < map->plan->low || column->height > map->plan->high;
            // Zero means dry.
            map->water[pixel] = column->has_water
                                    ? (uint16_t)max_int(quantize(map->plan, column->water_level), 1)
                                    : 0;
        }
    }
    return true;
}

// Blends each pixel with its neighbours, by weights that add up to exactly 255.
static bool write_weight_row(struct heightmap *map, int row) {
    static const uint8_t kernel[3][3] = {{16, 32, 16}, {32, 63, 32}, {16, 32, 16}};
    memset(map->weights, 0, (size_t)map->plan->layer_count * map->width);
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const uint8_t *layers = &map->layers[(row + j) * (map->width + 2) + i];
            for (int x = 0; x < map->width; x++) {
                map->weights[layers[x] * map->width + x] += kernel[j][i];
            }
        }
    }
    bool written = true;
    for (int i = 0; written && i < map->plan->layer_count; i++) {
        written = png_stream_write(map->sides[i], &map->weights[i * map->width], 1);
    }
    return written;
}

static bool write_raw_rows(struct heightmap *map, int top, int rows) {
    size_t row_bytes = (size_t)map->width * sizeof *map->heights;
    if (map->export->options.engine != TRN_ENGINE_UNITY) {
        return output_write(map->raw, map->heights, rows * row_bytes);
    }
    // Unity's z runs the other way, so the same rows in the same order would be a mirror image.
    bool written = true;
    for (int z = 0; written && z < rows; z++) {
        written = output_write_at(map->raw, (map->depth - 1 - top - z) * row_bytes,
                                  &map->heights[z * map->width], row_bytes);
    }
    return written;
}

static bool write_strip(struct heightmap *map, int top) {
    int rows = min_int(STRIP_ROWS, map->depth - top);
    for (int left = 0; left < map->width; left += PATCH_WIDTH) {
        if (!export_report(map->export, (top + (double)rows * left / map->width) / map->depth) ||
            !read_patch(map, left, top, rows)) {
            return false;
        }
    }
    bool written =
        map->raw ? write_raw_rows(map, top, rows) : png_stream_write(map->png, map->heights, rows);
    for (int row = 0; written && map->margin && row < rows; row++) {
        written = write_weight_row(map, row);
    }
    return written && (!map->export->options.add_water_map ||
                       png_stream_write(map->sides[map->plan->layer_count], map->water, rows));
}

static bool open_files(struct heightmap *map, const char *path) {
    struct export *export = map->export;
    if (export->options.format == TRN_FORMAT_R16) {
        map->raw = export_open(export, path);
    } else {
        map->png = png_stream_open(path, export->guard, map->width, map->depth, PNG_GREY_16,
                                   export->error);
    }
    bool opened = map->raw || map->png;
    for (int i = 0; opened && i < export->side_file_count; i++) {
        const char *side = export_path(export, path, export->side_files[i], false);
        enum png_pixel pixel = i < map->plan->layer_count ? PNG_GREY_8 : PNG_GREY_16;
        map->sides[i] = side ? png_stream_open(side, export->guard, map->width, map->depth, pixel,
                                               export->error)
                             : NULL;
        opened = map->sides[i];
    }
    return opened;
}

static bool write_heightmap(struct export *export, trn_box box, const char *path) {
    struct heightmap map = {.export = export,
                            .plan = export->plan,
                            .box = box,
                            .width = (int)pixels_along(box.width, export->options.step),
                            .depth = (int)pixels_along(box.depth, export->options.step),
                            .margin = export->options.weights != TRN_WEIGHTS_NONE};
    int rows = min_int(map.depth, STRIP_ROWS) + 2;
    map.columns = EXPORT_NEW(export, trn_column, (min_int(map.width, PATCH_WIDTH) + 2) * rows);
    map.heights = EXPORT_NEW(export, uint16_t, map.width * rows);
    map.water = EXPORT_NEW(export, uint16_t, map.width * rows);
    map.layers = EXPORT_NEW(export, uint8_t, (map.width + 2) * rows);
    map.weights = EXPORT_NEW(export, uint8_t, map.width * TRN_WEIGHT_LAYER_LIMIT);
    bool written = map.columns && map.heights && map.water && map.layers && map.weights &&
                   open_files(&map, path);
    for (int top = 0; written && top < map.depth; top += STRIP_ROWS) {
        written = write_strip(&map, top);
    }
    for (int i = 0; i < export->side_file_count; i++) {
        written = png_stream_finish(map.sides[i], written, export->error);
    }
    return map.raw ? output_finish(map.raw, written, export->error)
                   : png_stream_finish(map.png, written, export->error);
}

static void conclude(struct export *export) {
    const struct height_plan *plan = export->plan;
    if (plan->clipped > 0) {
        export_notice(export,
                      "%" PRIu64 " columns lie outside the range %.15g to %.15g and were flattened "
                      "to it; give a taller box or --range",
                      plan->clipped, plan->low, plan->high);
    }
}

static const char *const taken[] = {"--step",   "--for",   "--range", "--weights",
                                    "--layers", "--water", "--tile",  NULL};

const struct exporter png_exporter = {
    .format = {.name = "png", .summary = "a 16-bit heightmap", .options = taken},
    .is_described = true,
    .prepare = heightmap_prepare,
    .write = write_heightmap,
    .conclude = conclude,
};

const struct exporter r16_exporter = {
    .format = {.name = "r16",
               .alias = "raw",
               .summary = "a raw 16-bit heightmap",
               .options = taken},
    .is_described = true,
    .prepare = heightmap_prepare,
    .write = write_heightmap,
    .conclude = conclude,
};
