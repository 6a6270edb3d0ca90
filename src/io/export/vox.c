// MagicaVoxel's .vox, version 150: models of up to 256^3, and a scene graph that places them.
// Its z is up, so block (x, y, z) becomes (x, -z, y), which is a turn and not a mirror.
#include "io/export/bytes.h"
#include "io/export/exporter.h"

#include <assert.h>
#include <stdio.h>

enum { MODEL_SIZE = 256, COLOR_LIMIT = 255, CHUNK_HEADER_BYTES = 12, NODE_BYTES = 160 };
// MagicaVoxel's world runs from -1000 to 999, and what lies beyond is clipped or moved. The scene
// stands on its floor, so it has half of that in height.
enum { SIDE_LIMIT = 2000, HEIGHT_LIMIT = 1000 };
// A file's length is a signed 32-bit number, and a voxel takes four bytes.
static const double BLOCK_LIMIT = 500000000;

struct exported_scene {
    struct export *export;
    struct output *output;
    trn_box box;
    const trn_color *block_colors;
    int16_t *color_of; // by block: -1 until it is met, and 0 for one that is left out
    trn_block palette[COLOR_LIMIT + 1];
    int color_count, borrowed_count; // the second counts blocks that found the palette full
    trn_box *models;                 // in the world
    int model_count;
    trn_block *blocks; // of one model
    uint8_t *voxels;   // of one of its layers
};

static bool prepare(struct export *export) {
    trn_box box = export_largest_box(export);
    if (max_int64(box.width, box.depth) > SIDE_LIMIT || box.height > HEIGHT_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "MagicaVoxel opens a scene of at most %d x %d blocks and %d high; use %s",
                         SIDE_LIMIT, SIDE_LIMIT, HEIGHT_LIMIT,
                         box.height > HEIGHT_LIMIT ? "a lower box" : "--tile");
    }
    return export_limit_volume(export, BLOCK_LIMIT, "use --tile") &&
           export_describe(export, "plants", json_boolean(!export->options.no_plants));
}

static bool write_chunk_header(struct exported_scene *scene, const char *name, size_t bytes) {
    uint8_t header[CHUNK_HEADER_BYTES];
    put_little_32(put_little_32(put_bytes(header, name, 4), (uint32_t)bytes), 0);
    return output_write(scene->output, header, sizeof header);
}

static bool write_chunk(struct exported_scene *scene, const char *name, const uint8_t *start,
                        const uint8_t *end) {
    return write_chunk_header(scene, name, (size_t)(end - start)) &&
           output_write(scene->output, start, (size_t)(end - start));
}

// Leaves are clear too, but they are the ones that sway.
static bool is_glass(const struct exported_scene *scene, trn_block block) {
    const trn_world *world = scene->export->world;
    trn_block_class block_class = trn_world_block_info(world, block)->block_class;
    return block_class == TRN_CLASS_LIQUID ||
           (block_class == TRN_CLASS_CLEAR && trn_world_material(world, block)->sway == 0);
}

// Any difference in material counts for more than the greatest in colour.
static int look_distance(const struct exported_scene *scene, trn_block a, trn_block b) {
    const trn_world *world = scene->export->world;
    bool differs = is_glass(scene, a) != is_glass(scene, b) ||
                   trn_world_block_info(world, a)->glow != trn_world_block_info(world, b)->glow;
    return (differs << 20) + color_distance(scene->block_colors[a], scene->block_colors[b]);
}

// Blocks get colours as they are met. Any beyond the palette's end take the nearest.
static int choose_color(struct exported_scene *scene, trn_block block) {
    const trn_block_info *info = trn_world_block_info(scene->export->world, block);
    if (info->block_class == TRN_CLASS_AIR) {
        return 0;
    }
    // A voxel has no shape, so the states of a block share a colour unless they differ in glow.
    bool is_left_out = info->block_class == TRN_CLASS_PLANT && scene->export->options.no_plants;
    bool is_as_default =
        info->glow == trn_world_block_info(scene->export->world, info->default_state)->glow;
    trn_block shown = is_left_out ? info->liquid : is_as_default ? info->default_state : block;
    if (shown != block) {
        if (scene->color_of[shown] < 0) {
            scene->color_of[shown] = (int16_t)choose_color(scene, shown);
        }
        return scene->color_of[shown];
    }
    if (scene->color_count < COLOR_LIMIT) {
        scene->palette[++scene->color_count] = block;
        return scene->color_count;
    }
    scene->borrowed_count++;
    int best = 1;
    for (int i = 2; i <= COLOR_LIMIT; i++) {
        if (look_distance(scene, block, scene->palette[i]) <
            look_distance(scene, block, scene->palette[best])) {
            best = i;
        }
    }
    return best;
}

// On the way, gives a colour to each kind of block that has none yet.
static uint32_t count_voxels(struct exported_scene *scene, trn_box model) {
    uint32_t count = 0;
    for (int64_t i = 0; i < model.width * model.height * model.depth; i++) {
        trn_block block = scene->blocks[i];
        if (scene->color_of[block] < 0) {
            scene->color_of[block] = (int16_t)choose_color(scene, block);
        }
        count += scene->color_of[block] > 0;
    }
    return count;
}

static bool write_model(struct exported_scene *scene, trn_box model, uint32_t voxel_count) {
    assert(model.width <= MODEL_SIZE && model.height <= MODEL_SIZE && model.depth <= MODEL_SIZE);
    scene->models[scene->model_count++] = model;
    uint8_t size[12], count[4];
    put_little_32(put_little_32(put_little_32(size, (uint32_t)model.width), (uint32_t)model.depth),
                  (uint32_t)model.height);
    put_little_32(count, voxel_count);
    bool written = write_chunk(scene, "SIZE", size, size + sizeof size) &&
                   write_chunk_header(scene, "XYZI", 4 + 4 * (size_t)voxel_count) &&
                   output_write(scene->output, count, sizeof count);
    const trn_block *block = scene->blocks;
    for (unsigned y = 0; written && voxel_count && y < model.height; y++) {
        uint8_t *at = scene->voxels;
        for (unsigned z = 0; z < model.depth; z++) {
            for (unsigned x = 0; x < model.width; x++) {
                unsigned color = (unsigned)scene->color_of[*block++];
                if (color) {
                    at = put_8(put_8(put_8(put_8(at, x), (unsigned)model.depth - 1 - z), y), color);
                }
            }
        }
        written = output_write(scene->output, scene->voxels, (size_t)(at - scene->voxels));
    }
    return written;
}

static int64_t models_along(int64_t blocks) {
    return (blocks + MODEL_SIZE - 1) / MODEL_SIZE;
}

static bool write_models(struct exported_scene *scene, int64_t count) {
    trn_box box = scene->box, model = box;
    int64_t across = models_along(box.width), high = models_along(box.height);
    for (int64_t i = 0; i < count; i++) {
        model = box_overlap(box, (trn_box){box.x + i / high % across * MODEL_SIZE,
                                           box.y + i % high * MODEL_SIZE,
                                           box.z + i / high / across * MODEL_SIZE, MODEL_SIZE,
                                           MODEL_SIZE, MODEL_SIZE});
        if (!trn_world_read(scene->export->world, &model, scene->blocks, scene->export->error)) {
            return false;
        }
        uint32_t voxel_count = count_voxels(scene, model);
        if ((voxel_count > 0 && !write_model(scene, model, voxel_count)) ||
            !export_report(scene->export, (double)(i + 1) / (double)count)) {
            return false;
        }
    }
    // A file must have a model, even if all is air.
    return scene->model_count > 0 || write_model(scene, model, 0);
}

static uint8_t *put_string(uint8_t *at, const char *text) {
    return put_bytes(put_little_32(at, (uint32_t)strlen(text)), text, strlen(text));
}

// A node's id, and its empty dictionary of attributes.
static uint8_t *put_node(uint8_t *at, int id) {
    return put_little_32(put_little_32(at, (uint32_t)id), 0);
}

// The node's one child is the next. `shift` is NULL for the root.
static bool write_transform(struct exported_scene *scene, int id, const char *shift) {
    uint8_t node[NODE_BYTES];
    uint8_t *at = put_little_32(put_node(node, id), (uint32_t)id + 1);
    at = put_little_32(put_little_32(at, UINT32_MAX), shift ? 0 : UINT32_MAX); // reserved, layer
    at = put_little_32(put_little_32(at, 1), shift != NULL); // one frame, and its attributes
    at = shift ? put_string(put_string(at, "_t"), shift) : at;
    return write_chunk(scene, "nTRN", node, at);
}

// The scene stands on the floor, about the origin. A model is placed by its middle.
static bool write_placement(struct exported_scene *scene, int index) {
    trn_box box = scene->box, model = scene->models[index];
    char shift[64];
    snprintf(shift, sizeof shift, "%d %d %d",
             (int)(model.x - box.x + model.width / 2 - box.width / 2),
             (int)(box.z + box.depth - model.z - model.depth + model.depth / 2 - box.depth / 2),
             (int)(model.y - box.y + model.height / 2));
    uint8_t node[NODE_BYTES];
    uint8_t *end = put_node(put_little_32(put_node(node, 3 + 2 * index), 1), index);
    return write_transform(scene, 2 + 2 * index, shift) && write_chunk(scene, "nSHP", node, end);
}

static bool write_graph(struct exported_scene *scene) {
    uint8_t *group = EXPORT_NEW(scene->export, uint8_t, 12 + 4 * scene->model_count);
    if (!group) {
        return false;
    }
    uint8_t *at = put_little_32(put_node(group, 1), (uint32_t)scene->model_count);
    for (int i = 0; i < scene->model_count; i++) {
        at = put_little_32(at, 2 + 2 * (uint32_t)i);
    }
    bool written = write_transform(scene, 0, NULL) && write_chunk(scene, "nGRP", group, at);
    for (int i = 0; written && i < scene->model_count; i++) {
        written = write_placement(scene, i);
    }
    uint8_t layer[NODE_BYTES];
    return written &&
           write_chunk(scene, "LAYR", layer, put_little_32(put_node(layer, 0), UINT32_MAX));
}

static bool write_material(struct exported_scene *scene, int color) {
    const trn_block_info *block = trn_world_block_info(scene->export->world, scene->palette[color]);
    if (block->glow == 0 && !is_glass(scene, scene->palette[color])) {
        return true;
    }
    // Whole numbers keep the host's locale out of the decimal point.
    int percent = block->glow > 0 ? (int)ceilf(block->glow * 100 - 1e-3f) : 50;
    char strength[32];
    snprintf(strength, sizeof strength, "%d.%02d", percent / 100, percent % 100);
    uint8_t material[NODE_BYTES];
    uint8_t *at = put_little_32(put_little_32(material, (uint32_t)color), 2);
    at = put_string(put_string(at, "_type"), block->glow > 0 ? "_emit" : "_glass");
    at = put_string(put_string(at, block->glow > 0 ? "_emit" : "_trans"), strength);
    return write_chunk(scene, "MATL", material, at);
}

static bool write_palette(struct exported_scene *scene) {
    if (scene->borrowed_count > 0) {
        export_notice(scene->export,
                      "a .vox file has %d colours, so %d more kinds of block took the nearest",
                      COLOR_LIMIT, scene->borrowed_count);
    }
    trn_color colors[COLOR_LIMIT + 1] = {0};
    for (int i = 1; i <= scene->color_count; i++) {
        colors[i - 1] = scene->block_colors[scene->palette[i]];
    }
    bool written = write_chunk_header(scene, "RGBA", sizeof colors) &&
                   output_write(scene->output, colors, sizeof colors);
    for (int i = 1; written && i <= scene->color_count; i++) {
        written = write_material(scene, i);
    }
    return written;
}

static bool write_scene(struct exported_scene *scene, int64_t model_count) {
    uint8_t start[8], length[4];
    put_little_32(put_bytes(start, "VOX ", 4), 150);
    if (!output_write(scene->output, start, sizeof start) ||
        !write_chunk_header(scene, "MAIN", 0) || !write_models(scene, model_count) ||
        !write_graph(scene) || !write_palette(scene)) {
        return false;
    }
    uint64_t first_child = sizeof start + CHUNK_HEADER_BYTES;
    put_little_32(length, (uint32_t)(output_length(scene->output) - first_child));
    return output_write_at(scene->output, first_child - sizeof length, length, sizeof length);
}

static bool write_vox(struct export *export, trn_box box, const char *path) {
    size_t block_count = trn_world_describe(export->world)->block_count;
    int64_t count = models_along(box.width) * models_along(box.height) * models_along(box.depth);
    trn_box largest =
        box_overlap(box, (trn_box){box.x, box.y, box.z, MODEL_SIZE, MODEL_SIZE, MODEL_SIZE});
    struct exported_scene scene = {.export = export, .box = box};
    scene.block_colors = export_block_colors(export);
    scene.color_of = EXPORT_NEW(export, int16_t, block_count);
    scene.models = EXPORT_NEW(export, trn_box, count);
    scene.blocks = EXPORT_NEW(export, trn_block, box_volume(largest));
    scene.voxels = EXPORT_NEW(export, uint8_t, 4 * largest.width * largest.depth);
    if (!scene.block_colors || !scene.color_of || !scene.models || !scene.blocks || !scene.voxels) {
        return false;
    }
    memset(scene.color_of, 0xff, block_count * sizeof *scene.color_of);
    scene.output = export_open(export, path);
    return scene.output && output_finish(scene.output, write_scene(&scene, count), export->error);
}

const struct exporter vox_exporter = {
    .format = {.name = "vox",
               .summary = "voxels for MagicaVoxel",
               .options = TAKES("--no-plants", "--tile")},
    .prepare = prepare,
    .write = write_vox,
};
