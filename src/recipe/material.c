// Reads the keys of a block that say how it looks: `texture`, `top`, `side` and `bottom`, `sway`,
// and a plant's `shape`, `width` and `height`.
#include "recipe/material.h"

#include "base/scalar.h"
#include "recipe/sections.h"

#include <string.h>

#define AS_ACCENT(name, accent) accent,
static const uint32_t pattern_accents[] = {SURFACE_PATTERNS(AS_ACCENT) PLANT_PATTERNS(AS_ACCENT)};

static enum pattern usual_pattern(const trn_block_info *block) {
    if (block->block_class == TRN_CLASS_PLANT) {
        return PATTERN_blades;
    }
    if (block->block_class == TRN_CLASS_LIQUID) {
        return block->glow > 0 ? PATTERN_molten : PATTERN_plain;
    }
    if (block->tint == TRN_TINT_FOLIAGE) {
        return block->block_class == TRN_CLASS_CLEAR ? PATTERN_leaves : PATTERN_turf;
    }
    return PATTERN_grain;
}

static float usual_sway(const struct texture *texture) {
    switch (texture->pattern) {
    case PATTERN_blades:
    case PATTERN_blossoms:
    case PATTERN_spires:
    case PATTERN_stalks:
    case PATTERN_ribbons:
        return 1;
    case PATTERN_fronds:
    case PATTERN_bush:
    case PATTERN_leaves:
        return 0.6f;
    case PATTERN_twigs:
    case PATTERN_needles:
        return 0.3f;
    default:
        return 0;
    }
}

static struct texture texture_of_pattern(enum pattern pattern, const trn_block_info *block) {
    struct ink own = {block->color, block->tint != TRN_TINT_NONE};
    struct texture texture = {.pattern = pattern, .main = own, .accent = own, .contrast = 1};
    uint32_t accent = pattern_accents[pattern];
    if (accent) {
        trn_color color = {(uint8_t)(accent >> 16), (uint8_t)(accent >> 8), (uint8_t)accent, 255};
        texture.accent = (struct ink){color, false};
    }
    return texture;
}

struct material material_default(const trn_block_info *block) {
    struct texture texture = texture_of_pattern(usual_pattern(block), block);
    return (struct material){
        .info = {.resolution = PATTERN_SIZE, .sway = usual_sway(&texture), .width = 1, .height = 1},
        .sides = {texture, texture, texture},
    };
}

static struct ink read_ink(struct entry entry, struct ink fallback) {
    return entry_exists(entry) ? (struct ink){entry_color(entry), false} : fallback;
}

static struct texture read_texture_mapping(struct entry entry, const struct texture *fallback,
                                           const trn_block_info *block) {
    struct entry pattern = entry_key(entry, "pattern");
    struct entry image = entry_key(entry, "image");
    if (entry_exists(pattern) && entry_exists(image)) {
        entry_fail_at_key(image, "a texture has a pattern or an image, not both");
    }
    struct texture texture =
        texture_of_pattern((enum pattern)entry_choice_or(pattern, (int)fallback->pattern), block);
    texture.main = read_ink(entry_key(entry, "color"), texture.main);
    // Only a fringe, which is the top seen from the side, keeps the block's colour as its accent.
    if (!pattern_accents[texture.pattern] && texture.pattern != PATTERN_fringe) {
        texture.accent = texture.main;
    }
    texture.accent = read_ink(entry_key(entry, "accent"), texture.accent);
    texture.contrast = entry_number(entry_key(entry, "contrast"));
    texture.image = image_read_texture(image);
    texture.tinted_pixels = (enum tinted_pixels)entry_choice(entry_key(entry, "tinted"));
    return texture;
}

// A texture is a pattern's name, a file's name or a mapping.
static struct texture read_texture(struct entry entry, const struct texture *fallback,
                                   const trn_block_info *block) {
    if (!entry_exists(entry)) {
        return *fallback;
    }
    if (entry_is_mapping(entry)) {
        return read_texture_mapping(entry, fallback, block);
    }
    const char *text = entry_text(entry);
    if (text && strchr(text, '.')) {
        struct texture texture = *fallback;
        texture.image = image_read_texture(entry);
        return texture;
    }
    return texture_of_pattern((enum pattern)entry_choice(entry), block);
}

static int resolution_of(const struct material *material) {
    int resolution = 1;
    for (size_t side = 0; side < COUNT_OF(material->sides); side++) {
        const struct image *image = &material->sides[side].image;
        int needed = image->pixels ? max_int(image->width, image->height) : PATTERN_SIZE;
        resolution = max_int(resolution, needed);
    }
    return resolution;
}

void material_read(struct entry entry, struct block *block) {
    struct material *material = ENTRY_NEW(entry, struct material, 1);
    if (!material) {
        return;
    }
    const trn_block_info *info = &block->info;
    *material = material_default(info);
    block->material = material;
    if (!entry_is_mapping(entry)) {
        return;
    }

    struct texture *sides = material->sides;
    struct texture all = read_texture(entry_key(entry, "texture"), &sides[TRN_FACING_UP], info);
    sides[TRN_FACING_UP] = read_texture(entry_key(entry, "top"), &all, info);
    sides[TRN_FACING_SIDEWAYS] = read_texture(entry_key(entry, "side"), &all, info);
    struct texture underside = sides[TRN_FACING_UP];
    if (sides[TRN_FACING_SIDEWAYS].pattern == PATTERN_fringe) {
        underside = sides[TRN_FACING_SIDEWAYS];
        underside.pattern = PATTERN_soil;
        underside.accent = underside.main;
    }
    sides[TRN_FACING_DOWN] = read_texture(entry_key(entry, "bottom"), &underside, info);

    trn_material *look = &material->info;
    const struct texture *wall = &sides[TRN_FACING_SIDEWAYS];
    int usual_shape = wall->pattern == PATTERN_pad ? TRN_SHAPE_FLAT : TRN_SHAPE_UPRIGHT;
    look->resolution = resolution_of(material);
    look->sway = (float)entry_double_or(entry_key(entry, "sway"), usual_sway(wall));
    look->shape = (trn_plant_shape)(info->block_class == TRN_CLASS_PLANT
                                        ? entry_choice_or(entry_key(entry, "shape"), usual_shape)
                                        : usual_shape);
    look->width = entry_number(entry_key(entry, "width"));
    look->height = entry_number(entry_key(entry, "height"));
}

const struct material *material_read_variant(struct entry entry, const struct block *block) {
    static const char *const names[] = {
        [TRN_FACING_UP] = "top", [TRN_FACING_SIDEWAYS] = "side", [TRN_FACING_DOWN] = "bottom"};
    struct entry all = entry_key(entry, "texture");
    bool has_any = entry_exists(all);
    for (size_t side = 0; side < COUNT_OF(names); side++) {
        has_any |= entry_exists(entry_key(entry, names[side]));
    }
    struct material *material = has_any ? ENTRY_NEW(entry, struct material, 1) : NULL;
    if (!material) {
        return NULL;
    }
    *material = *block->material;
    struct texture common = read_texture(all, &material->sides[TRN_FACING_UP], &block->info);
    for (size_t side = 0; side < COUNT_OF(names); side++) {
        const struct texture *fallback = entry_exists(all) ? &common : &material->sides[side];
        material->sides[side] = read_texture(entry_key(entry, names[side]), fallback, &block->info);
    }
    material->info.resolution = resolution_of(material);
    return material;
}
