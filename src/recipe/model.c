// Reading a model that a recipe names, and giving each of its colours a block.
#include "recipe/model.h"

#include "recipe/sections.h"
#include "recipe/vox.h"

#include <stdio.h>
#include <string.h>

extern const trn_file embedded_models[];

struct painter {
    const struct vox_scene *scene;
    uint16_t cells[VOX_COLOR_COUNT]; // for each colour; 0 until it has a block
    uint16_t *plane;
};

static uint16_t cell_of(struct entry cause, trn_block block) {
    trn_block_class block_class = cause.reader->recipe->blocks[block].info.block_class;
    bool is_foliage = block_class == TRN_CLASS_CLEAR || block_class == TRN_CLASS_PLANT;
    return (uint16_t)(block | CELL_FILLED | (is_foliage ? CELL_FOLIAGE : 0));
}

// Reads "7" or "7-12".
static bool parse_color_numbers(const char *text, int *first, int *last) {
    double low = 0;
    size_t used = text_read_number(text, &low);
    double high = low;
    if (used && text[used] == '-' && text[used + 1]) {
        used += 1 + text_read_number(text + used + 1, &high);
    }
    if (!used || text[used] || low < 1 || high < low || high >= VOX_COLOR_COUNT) {
        return false;
    }
    *first = (int)low;
    *last = (int)high;
    return *first == low && *last == high;
}

static void map_by_value(struct painter *painter, struct entry member, uint16_t cell) {
    trn_color wanted = entry_color(entry_name_entry(member), (trn_color){0});
    bool found = false;
    for (int color = 1; color < VOX_COLOR_COUNT; color++) {
        trn_color own = painter->scene->palette[color];
        if (own.red == wanted.red && own.green == wanted.green && own.blue == wanted.blue) {
            painter->cells[color] = cell;
            found = true;
        }
    }
    if (!found) {
        entry_fail_at_key(member, "the model has no colour %s; `terrane model` lists its colours",
                          entry_name(member));
    }
}

static void map_colors(struct painter *painter, struct entry colors) {
    uint16_t others = 0;
    for (int i = 0; i < entry_members(colors, 2 * VOX_COLOR_COUNT); i++) {
        struct entry member = entry_member(colors, i);
        const char *key = entry_name(member);
        uint16_t cell = cell_of(member, entry_block(member, AIR));
        int first = 0;
        int last = 0;
        if (strcmp(key, "others") == 0) {
            others = cell;
        } else if (key[0] == '#' ||
                   (strlen(key) == 6 && strspn(key, "0123456789abcdefABCDEF") == 6)) {
            map_by_value(painter, member, cell);
        } else if (parse_color_numbers(key, &first, &last)) {
            for (int color = first; color <= last; color++) {
                painter->cells[color] = cell;
            }
        } else {
            entry_fail_at_key(member,
                              "\"%s\" is not a colour: use a number from 1 to 255, a range such as "
                              "9-16, six hex digits, or \"others\"",
                              key);
        }
    }
    for (int color = 1; color < VOX_COLOR_COUNT; color++) {
        painter->cells[color] = painter->cells[color] ? painter->cells[color] : others;
    }
}

static trn_block block_of_color(struct entry cause, trn_color color) {
    enum { NAME_BYTES = sizeof "color_rrggbb" };
    char *name = ENTRY_NEW(cause, char, NAME_BYTES);
    if (!name) {
        return AIR;
    }
    snprintf(name, NAME_BYTES, "color_%02x%02x%02x", color.red, color.green, color.blue);
    return blocks_add(
        cause, (trn_block_info){.name = name, .block_class = TRN_CLASS_SOLID, .color = color});
}

// Colours that the recipe did not map are kept, as blocks of their own.
static void list_blocks(struct painter *painter, struct entry cause, struct model *model) {
    trn_block *blocks = ENTRY_NEW(cause, trn_block, VOX_COLOR_COUNT);
    for (int color = 1; color < VOX_COLOR_COUNT && entry_ok(cause); color++) {
        if (!painter->scene->color_counts[color]) {
            continue;
        }
        if (!painter->cells[color]) {
            trn_block kept = block_of_color(cause, painter->scene->palette[color]);
            painter->cells[color] = cell_of(cause, kept);
        }
        blocks[model->block_count++] = painter->cells[color] & CELL_BLOCK;
    }
    model->blocks = blocks;
}

static const uint16_t *paint_layer(void *context, int y) {
    struct painter *painter = context;
    const struct vox_scene *scene = painter->scene;
    memset(painter->plane, 0, sizeof *painter->plane * scene->width * scene->depth);
    for (uint32_t i = scene->layer_starts[y]; i < scene->layer_starts[y + 1]; i++) {
        struct voxel voxel = scene->voxels[i];
        painter->plane[voxel.z * scene->width + voxel.x] = painter->cells[voxel.color];
    }
    return painter->plane;
}

// The voxel of the lowest layer that is nearest to that layer's middle.
static struct voxel find_anchor(const struct vox_scene *scene) {
    int64_t count = scene->layer_starts[1];
    int64_t sum_x = 0;
    int64_t sum_z = 0;
    for (int i = 0; i < count; i++) {
        sum_x += scene->voxels[i].x;
        sum_z += scene->voxels[i].z;
    }
    struct voxel anchor = scene->voxels[0];
    int64_t least = INT64_MAX;
    for (int i = 0; i < count; i++) {
        int64_t x = scene->voxels[i].x * count - sum_x;
        int64_t z = scene->voxels[i].z * count - sum_z;
        if (x * x + z * z < least) {
            least = x * x + z * z;
            anchor = scene->voxels[i];
        }
    }
    return anchor;
}

static const struct vox_scene *read_scene(struct entry name, struct arena *scratch) {
    const trn_file *file = entry_file(name, embedded_models);
    if (!file) {
        return NULL;
    }
    trn_error error;
    const struct vox_scene *scene = vox_read(file, scratch, &error);
    if (!scene) {
        entry_fail_with(name, &error);
    } else if (!scene->voxel_count) {
        entry_fail(name, "%s: the model has no visible voxels", file->name);
    } else if (max_int(scene->height, max_int(scene->width, scene->depth)) > SHAPE_SIZE_LIMIT) {
        entry_fail(name, "%s: the model is %d x %d x %d voxels, and the limit is %d a side",
                   file->name, scene->width, scene->height, scene->depth, SHAPE_SIZE_LIMIT);
    } else if (entry_add_to_total(name, TOTAL_VOXELS, scene->placed_count)) {
        size_t cells = (size_t)scene->width * (size_t)scene->height * (size_t)scene->depth;
        entry_add_to_total(name, TOTAL_MODEL_CELLS, cells);
    }
    return entry_ok(name) ? scene : NULL;
}

static void read_shape(struct entry mapping, struct model *model, struct arena *scratch) {
    struct entry name = entry_required(mapping, "model");
    struct painter painter = {.scene = read_scene(name, scratch)};
    const struct vox_scene *scene = painter.scene;
    if (!scene) {
        return;
    }
    map_colors(&painter, entry_key(mapping, "colors"));
    list_blocks(&painter, name, model);
    if (!entry_ok(name)) {
        return;
    }
    struct voxel anchor = find_anchor(scene);
    painter.plane = ARENA_TAKE(scratch, uint16_t, scene->width * scene->depth);
    struct shape_source source = {scene->width, scene->height, scene->depth, anchor.x,
                                  anchor.z,     paint_layer,   &painter};
    model->shape = painter.plane ? shape_build(source, name.reader->arena) : NULL;
    if (!model->shape) {
        name.reader->failed = !error_out_of_memory(name.reader->error);
    }
}

static void read_turns(struct entry mapping, struct model *model) {
    bool turns = entry_flag(entry_key(mapping, "turn"), true);
    bool mirrors = entry_flag(entry_key(mapping, "mirror"), true);
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        if ((turns || turn <= TURN_FLIP_X) && (mirrors || !__builtin_parity(turn))) {
            model->turns[model->turn_count++] = (uint8_t)turn;
        }
    }
}

const struct model *model_read(struct entry mapping) {
    struct model *model = ENTRY_NEW(mapping, struct model, 1);
    if (!model) {
        return NULL;
    }
    struct arena scratch = arena_make(mapping.reader->arena->allocator, 1 << 16);
    read_shape(mapping, model, &scratch);
    arena_destroy(&scratch);
    read_turns(mapping, model);
    return entry_ok(mapping) && model->shape ? model : NULL;
}
