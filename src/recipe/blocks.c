// The sections `blocks` and `sea`.
#include "recipe/sections.h"

#include "base/scalar.h"

const trn_shape_box whole_block = {.high = {TRN_SHAPE_STEPS, TRN_SHAPE_STEPS, TRN_SHAPE_STEPS}};

// Until a shape says otherwise, a solid or clear block is a cube.
static void fill_space(trn_block_info *info) {
    bool is_solid = info->block_class == TRN_CLASS_SOLID;
    info->is_cube = info->collides = is_solid || info->block_class == TRN_CLASS_CLEAR;
    info->closed_faces = is_solid ? ALL_FACES : 0;
    info->boxes = info->is_cube ? &whole_block : NULL;
    info->box_count = info->is_cube;
}

trn_block blocks_add(struct entry cause, trn_block_info info) {
    struct recipe *recipe = cause.reader->recipe;
    int known = name_table_find(&cause.reader->block_names, info.name);
    if (known >= 0) {
        return (trn_block)known;
    }
    if (recipe->block_count == BLOCK_LIMIT) {
        entry_fail(cause, "this takes the recipe past the limit of %d blocks", BLOCK_LIMIT);
        entry_stop(cause);
        return AIR;
    }
    if (!name_table_add(&cause.reader->block_names, info.name, cause.reader->arena)) {
        entry_note(cause, error_out_of_memory(cause.reader->error));
        return AIR;
    }
    info.default_state = (trn_block)recipe->block_count;
    fill_space(&info);
    recipe->blocks[recipe->block_count].info = info;
    return (trn_block)recipe->block_count++;
}

// A liquid that glows is taken for lava.
static void read_flow(struct entry entry, struct block *block) {
    struct entry reach = entry_key(entry, "reach"), pace = entry_key(entry, "pace");
    bool glows = block->info.glow > 0;
    block->reach = entry_exists(reach) ? entry_integer(reach) : glows ? 3 : 7;
    block->pace = entry_exists(pace) ? entry_integer(pace) : glows ? 6 : 1;
}

static void read_block(struct entry entry, trn_block id) {
    struct block *block = &entry.reader->recipe->blocks[id];
    trn_block_info *info = &block->info;
    info->block_class =
        (trn_block_class)(TRN_CLASS_SOLID + entry_choice(entry_key(entry, "class")));
    info->color = entry_color(entry_key(entry, "color"));
    info->tint = (trn_tint)entry_choice(entry_key(entry, "tint"));
    info->glow = entry_number(entry_key(entry, "glow"));
    info->is_falling = entry_flag(entry_key(entry, "falling"));
    info->liquid = info->block_class == TRN_CLASS_LIQUID ? id : AIR;
    info->minecraft_name = entry_text(entry_key(entry, "minecraft"));
    info->luanti_name = entry_text(entry_key(entry, "luanti"));
    if (info->is_falling && info->block_class != TRN_CLASS_LIQUID) {
        entry_fail_at_key(entry_key(entry, "falling"), "only a liquid can be falling");
    }
    if (info->block_class == TRN_CLASS_LIQUID) {
        read_flow(entry, block);
    }
    fill_space(info);
    material_read(entry, block);
}

static void read_sea(struct entry sea) {
    struct recipe *recipe = sea.reader->recipe;
    recipe->info.has_sea = entry_exists(sea);
    recipe->sea_block = entry_liquid(entry_key(sea, "block"));
    recipe->info.sea_level = floor_to_int(entry_number(entry_key(sea, "level")));
}

void blocks_read(struct entry root) {
    struct recipe *recipe = root.reader->recipe;
    struct entry section = entry_key(root, "blocks");
    recipe->blocks = ENTRY_NEW(root, struct block, BLOCK_LIMIT);
    if (!entry_goes_on(root)) {
        return;
    }
    blocks_add(root, (trn_block_info){
                         .name = "air", .minecraft_name = "minecraft:air", .luanti_name = "air"});

    int count = entry_members(section);
    for (int i = 0; i < count && entry_goes_on(section); i++) {
        struct entry entry = entry_member(section, i);
        trn_block id = blocks_add(entry, (trn_block_info){.name = entry_name(entry)});
        if (id == AIR) {
            entry_fail_at_key(entry, "every recipe has air already");
        } else {
            read_block(entry, id);
        }
    }
    // A second pass, since a plant may name a liquid that is listed after it, and states take their
    // ids after all that are listed.
    for (int i = 0; i < count && entry_goes_on(section); i++) {
        struct entry entry = entry_member(section, i), liquid = entry_key(entry, "liquid");
        trn_block id = entry_block(entry_name_entry(entry), AIR);
        trn_block_info *info = &recipe->blocks[id].info;
        shapes_read(entry, id);
        if (entry_exists(liquid) && info->block_class != TRN_CLASS_PLANT) {
            entry_fail_at_key(liquid, "only a plant can stand in a liquid");
        } else if (entry_exists(liquid)) {
            info->liquid = entry_liquid(liquid);
        }
    }
    read_sea(entry_key(root, "sea"));
}
