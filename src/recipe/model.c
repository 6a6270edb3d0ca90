// Reading a model that a recipe names, and giving each of its colours a block.
#include "recipe/model.h"

#include "recipe/markers.h"
#include "recipe/material.h"
#include "recipe/sections.h"
#include "recipe/states.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

extern const trn_file embedded_models[];

// A scene, and the block that each of its colours becomes.
struct colored_scene {
    const struct vox_scene *scene;
    uint16_t cells[VOX_COLOR_COUNT]; // for each colour; 0 until it has a block
    uint16_t *layer;                 // room for the cells of one layer
};

struct color_set {
    bool has[VOX_COLOR_COUNT];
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

static struct color_set colors_of_value(const trn_model_info *info, struct entry member) {
    trn_color wanted = entry_color(entry_name_entry(member));
    struct color_set set = {0};
    bool found = false;
    for (int color = 1; color < VOX_COLOR_COUNT; color++) {
        trn_color own = info->colors[color].color;
        set.has[color] =
            own.red == wanted.red && own.green == wanted.green && own.blue == wanted.blue;
        found |= set.has[color];
    }
    if (!found) {
        entry_fail_at_key(member, "the model has no colour %s; `terrane model` lists its colours",
                          entry_name(member));
    }
    return set;
}

// The colours that a key of `colors` names by number, range or value.
static struct color_set colors_of_key(const trn_model_info *info, struct entry member) {
    const char *key = entry_name(member);
    if (key[0] == '#' || (strlen(key) == 6 && strspn(key, "0123456789abcdefABCDEF") == 6)) {
        return colors_of_value(info, member);
    }
    struct color_set set = {0};
    int first = 0;
    int last = 0;
    if (!parse_color_numbers(key, &first, &last)) {
        entry_fail_at_key(member,
                          "\"%s\" is not a colour: use a number from 1 to 255, a range such as "
                          "9-16, six hex digits, or \"others\"",
                          key);
        return set;
    }
    for (int color = first; color <= last; color++) {
        set.has[color] = true;
    }
    return set;
}

static bool is_others(struct entry member) {
    return strcmp(entry_name(member), "others") == 0;
}

// Refuses a key of `colors` that changes no voxel. `owners` has, for each colour, the index of the
// key that gave it its block, or -1. A key for a colour that the model lacks is allowed once every
// colour that it does have is named, so that several models can share one list.
static void check_key_is_used(const trn_model_info *info, struct entry colors, int index,
                              const int *owners) {
    struct entry member = entry_member(colors, index);
    struct color_set set = colors_of_key(info, member);
    int unnamed = 0;
    int later_key = -1;
    for (int color = VOX_COLOR_COUNT - 1; color > 0; color--) {
        if (!info->colors[color].voxel_count) {
            continue;
        }
        if (owners[color] == index) {
            return;
        }
        later_key = set.has[color] ? owners[color] : later_key;
        unnamed = owners[color] < 0 ? color : unnamed;
    }
    if (later_key >= 0) {
        entry_fail_at_key(member, "%s has no effect, since the later key %s names the same colour",
                          entry_name(member), entry_name(entry_member(colors, later_key)));
    } else if (unnamed) {
        entry_fail_at_key(member,
                          "no voxel of the model has the colour %s, while its colour %d is not "
                          "named; `terrane model` lists its colours, and `check_colors: false` "
                          "allows spare ones",
                          entry_name(member), unnamed);
    }
}

// Where two keys name one colour, the later wins.
static void map_colors(struct colored_scene *colored, struct entry colors, bool checks_keys) {
    const trn_model_info *info = &colored->scene->info;
    int key_count = entry_members(colors);
    int owners[VOX_COLOR_COUNT];
    memset(owners, -1, sizeof owners);
    for (int i = 0; i < key_count && entry_ok(colors); i++) {
        struct entry member = entry_member(colors, i);
        uint16_t cell = cell_of(member, entry_block(member, AIR));
        bool fills_in = is_others(member);
        struct color_set set = fills_in ? (struct color_set){0} : colors_of_key(info, member);
        for (int color = 1; color < VOX_COLOR_COUNT; color++) {
            if (set.has[color] || (fills_in && owners[color] < 0)) {
                colored->cells[color] = cell;
                owners[color] = fills_in ? -1 : i;
            }
        }
    }
    for (int i = 0; checks_keys && i < key_count && entry_ok(colors); i++) {
        if (!is_others(entry_member(colors, i))) {
            check_key_is_used(info, colors, i, owners);
        }
    }
}

// The name says all that the block is, so models that have a colour in common share its block.
static trn_block block_of_color(struct entry cause, trn_model_color color) {
    enum { NAME_BYTES = 32 };
    char *name = ENTRY_NEW(cause, char, NAME_BYTES);
    if (!name) {
        return AIR;
    }
    bool is_clear = color.block_class == TRN_CLASS_CLEAR;
    int glow_percent = color.glow > 0 ? max_int(1, round_to_int(100 * color.glow)) : 0;
    int used = snprintf(name, NAME_BYTES, "color_%02x%02x%02x%s", color.color.red,
                        color.color.green, color.color.blue, is_clear ? "_glass" : "");
    if (glow_percent) {
        snprintf(name + used, (size_t)(NAME_BYTES - used), "_glow%d", glow_percent);
    }
    trn_block id = blocks_add(cause, (trn_block_info){.name = name,
                                                      .block_class = color.block_class,
                                                      .color = color.color,
                                                      .glow = (float)glow_percent / 100});
    // A clear block is seen through only where its texture has holes.
    struct block *block = &cause.reader->recipe->blocks[id];
    struct material *pane =
        is_clear && !block->material ? ENTRY_NEW(cause, struct material, 1) : NULL;
    if (pane) {
        *pane = material_default(&block->info);
        for (size_t side = 0; side < COUNT_OF(pane->sides); side++) {
            pane->sides[side].pattern = PATTERN_pane;
        }
        block->material = pane;
    }
    return id;
}

// Colours that the recipe did not map are kept, as blocks of their own. A saved world knows blocks
// by their ids, so the order in which these are added must not change.
static void list_blocks(struct colored_scene *colored, struct entry cause, struct model *model) {
    const trn_model_color *colors = colored->scene->info.colors;
    trn_block *blocks = ENTRY_NEW(cause, trn_block, VOX_COLOR_COUNT);
    for (int color = 1; color < VOX_COLOR_COUNT && entry_ok(cause); color++) {
        if (!colors[color].voxel_count) {
            continue;
        }
        if (!colored->cells[color]) {
            colored->cells[color] = cell_of(cause, block_of_color(cause, colors[color]));
        }
        blocks[model->block_count++] = colored->cells[color] & CELL_BLOCK;
    }
    model->blocks = blocks;
}

static const uint16_t *layer_cells(void *context, int y) {
    struct colored_scene *colored = context;
    const struct vox_scene *scene = colored->scene;
    memset(colored->layer, 0, sizeof *colored->layer * scene->info.width * scene->info.depth);
    for (uint32_t i = scene->layer_starts[y]; i < scene->layer_starts[y + 1]; i++) {
        struct voxel voxel = scene->voxels[i];
        assert(colored->cells[voxel.color] & CELL_FILLED);
        colored->layer[voxel.z * scene->info.width + voxel.x] = colored->cells[voxel.color];
    }
    return colored->layer;
}

// The voxel of the lowest layer that is nearest to that layer's middle.
static struct voxel find_anchor(const struct vox_scene *scene) {
    int64_t count = scene->layer_starts[1];
    assert(count > 0); // the scene's box is that of its voxels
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

static struct vox_options read_options(struct entry mapping) {
    struct vox_options options;
    options.uses_stored_numbers = entry_choice(entry_key(mapping, "color_numbers"));
    options.keeps_strays = entry_choice(entry_key(mapping, "stray_voxels"));
    options.ignores_materials = !entry_flag(entry_key(mapping, "materials"));
    return options;
}

static void check_scene(struct entry name, const char *path, const struct vox_scene *scene) {
    const trn_model_info *info = &scene->info;
    // A few strays are an exporter's litter. So many mean that it is the size that is wrong.
    if (info->stray_count > info->voxel_count / 3) {
        entry_fail(name,
                   "%s: %u of its %u voxels lie outside the size that the file gives; to use them, "
                   "add `stray_voxels: keep`",
                   path, info->stray_count, info->stray_count + info->voxel_count);
    } else if (!info->voxel_count) {
        entry_fail(name, "%s: the model has no visible voxels", path);
    } else if (max_int(info->height, max_int(info->width, info->depth)) > SHAPE_SIZE_LIMIT) {
        entry_fail(name, "%s: the model is %d x %d x %d voxels, and the limit is %d a side", path,
                   info->width, info->height, info->depth, SHAPE_SIZE_LIMIT);
    } else if (entry_add_to_total(name, TOTAL_VOXELS, scene->placed_count)) {
        size_t cells = (size_t)info->width * (size_t)info->height * (size_t)info->depth;
        entry_add_to_total(name, TOTAL_MODEL_CELLS, cells);
    }
}

const struct vox_scene *model_read_scene(struct entry name, struct vox_options options,
                                         struct arena *scratch) {
    const trn_file *file = entry_file(name, embedded_models);
    if (!file) {
        return NULL;
    }
    trn_error error;
    const struct vox_scene *scene = vox_read(file, options, scratch, &error);
    if (scene) {
        check_scene(name, file->name, scene);
    } else {
        entry_fail_with(name, &error);
    }
    return entry_ok(name) ? scene : NULL;
}

// NULL if no turn changes any of the model's blocks.
static const trn_block *list_turned_blocks(struct entry cause, const struct model *model) {
    const struct recipe *recipe = cause.reader->recipe;
    bool changes = false;
    for (int i = 0; i < model->block_count * TURN_COUNT; i++) {
        trn_block block = model->blocks[i / TURN_COUNT];
        changes |= state_turned(recipe, block, i % TURN_COUNT) != block;
    }
    trn_block *turned =
        changes ? ENTRY_NEW(cause, trn_block, recipe->block_count * TURN_COUNT) : NULL;
    for (int i = 0; turned && i < model->block_count * TURN_COUNT; i++) {
        trn_block block = model->blocks[i / TURN_COUNT];
        turned[block * TURN_COUNT + i % TURN_COUNT] = state_turned(recipe, block, i % TURN_COUNT);
    }
    return turned;
}

static void read_shape(struct entry mapping, struct model *model, struct arena *scratch) {
    struct entry name = entry_key(mapping, "model");
    const struct vox_scene *scene = model_read_scene(name, read_options(mapping), scratch);
    if (!scene) {
        return;
    }
    struct colored_scene colored = {scene};
    bool checks_keys = entry_flag(entry_key(mapping, "check_colors"));
    map_colors(&colored, entry_key(mapping, "colors"), checks_keys);
    list_blocks(&colored, name, model);
    if (!entry_ok(name)) {
        return;
    }
    const trn_model_info *info = &scene->info;
    struct voxel anchor = find_anchor(scene);
    markers_read(entry_key(mapping, "markers"), scene, anchor, model);
    colored.layer = ARENA_TAKE(scratch, uint16_t, info->width * info->depth);
    struct shape_source source = {
        info->width, info->height, info->depth, anchor.x,
        anchor.z,    layer_cells,  &colored,    list_turned_blocks(name, model)};
    model->shape = colored.layer ? shape_build(source, name.reader->arena) : NULL;
    entry_note(name, model->shape || error_out_of_memory(name.reader->error));
}

static void read_turns(struct entry mapping, struct model *model) {
    bool turns = entry_flag(entry_key(mapping, "turn"));
    bool mirrors = entry_flag(entry_key(mapping, "mirror"));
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
