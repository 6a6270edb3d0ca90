#include "io/export/glb_materials.h"

bool glb_materials_begin(struct glb_materials *materials, struct gltf *gltf) {
    struct export *export = gltf->export;
    size_t count = trn_world_describe(export->world)->block_count;
    *materials = (struct glb_materials){gltf, export_middle_column(export),
                                        export_take(export, count, sizeof *materials->by_block)};
    return materials->middle && materials->by_block;
}

// Plants are instances, which have no colours of their own, so theirs is always painted in.
static void paint_tint(const struct glb_materials *materials, const trn_block_info *block,
                       trn_color *pixels, const uint8_t *tinted, int count,
                       struct glb_material *material) {
    bool is_even = block->block_class != TRN_CLASS_PLANT;
    for (int i = 0; i < count; i++) {
        is_even &= tinted[i] == UINT8_MAX || pixels[i].alpha == 0;
    }
    if (block->tint == TRN_TINT_NONE || is_even) {
        return;
    }
    struct shade tint = shade_of_tint(block, materials->middle);
    material->painted_tint = max_float(linear_from_srgb(tint.green), 1e-3f);
    for (int i = 0; i < count; i++) {
        struct shade own = shade_of(pixels[i]);
        trn_color painted =
            shade_color(shade_mix(own, shade_multiply(own, tint), (float)tinted[i] / UINT8_MAX));
        painted.alpha = pixels[i].alpha;
        pixels[i] = painted;
    }
}

static json_t *describe(const trn_block_info *block, trn_facing facing, int texture) {
    static const char *const endings[FACING_COUNT] = {" top", " side", " bottom"};
    bool is_liquid = block->block_class == TRN_CLASS_LIQUID,
         is_solid = block->block_class == TRN_CLASS_SOLID;
    bool is_plant = block->block_class == TRN_CLASS_PLANT;
    double opacity = is_liquid && block->glow == 0 ? 0.75 : 1;
    json_t *entry = json_pack("{ss+ ss sb s{s{si} s[ffff] si sf}}", "name", block->name,
                              is_plant ? "" : endings[facing], "alphaMode",
                              is_solid    ? "OPAQUE"
                              : is_liquid ? "BLEND"
                                          : "MASK",
                              "doubleSided", is_liquid, "pbrMetallicRoughness", "baseColorTexture",
                              "index", texture, "baseColorFactor", 1.0, 1.0, 1.0, opacity,
                              "metallicFactor", 0, "roughnessFactor", is_liquid ? 0.125 : 1.0);
    if (block->glow > 0) {
        entry = json_with_member(entry, "emissiveTexture", json_pack("{si}", "index", texture));
        entry = json_with_member(entry, "emissiveFactor",
                                 json_pack("[fff]", block->glow, block->glow, block->glow));
    }
    return entry;
}

// Two crossed sheets, or one that lies flat, about the middle of the block's floor.
static int add_plant_mesh(struct gltf *gltf, const char *name, const trn_material *shape,
                          int material) {
    struct gltf_vertex vertices[8];
    // Each sheet has both windings. A double-sided material would turn its back's normal down.
    uint32_t indices[] = {0, 2, 1, 1, 2, 3, 0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 4, 5, 6, 5, 7, 6};
    int sheets = shape->shape == TRN_SHAPE_FLAT ? 1 : 2;
    float top = shape->shape == TRN_SHAPE_HANGING ? 1 : shape->height;
    for (int i = 0; i < 4 * sheets; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1 & 1), across = (u - 0.5f) * shape->width;
        // Normals point up, so that a plant is lit as the ground that it stands on is.
        vertices[i] = (struct gltf_vertex){
            .position = {i < 4 ? across : 0, top - v * shape->height, i < 4 ? 0 : across},
            .normal = {0, 1, 0},
            .uv = {u, v},
            .color = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
        if (sheets == 1) {
            vertices[i].position[1] = 1.0f / 32;
            vertices[i].position[2] = (v - 0.5f) * shape->width;
        }
    }
    json_t *primitive =
        gltf_primitive(gltf, vertices, 4 * sheets, indices, 12 * sheets, material, true);
    return gltf_add(gltf, GLTF_MESHES,
                    json_pack("{ss s[o]}", "name", name, "primitives", primitive));
}

static bool make_material(const struct glb_materials *materials, trn_block id, trn_facing facing,
                          struct glb_material *material) {
    struct gltf *gltf = materials->gltf;
    struct export *export = gltf->export;
    const trn_block_info *block = trn_world_block_info(export->world, id);
    const trn_material *shape = trn_world_material(export->world, id);
    int size = shape->resolution;
    trn_color *pixels = EXPORT_NEW(export, trn_color, size * size);
    uint8_t *tinted = EXPORT_NEW(export, uint8_t, size * size);
    if (!pixels || !tinted ||
        !trn_world_texture(export->world, id, facing, size, pixels, tinted, export->error)) {
        return false;
    }
    paint_tint(materials, block, pixels, tinted, size * size, material);
    material->index = gltf_add(gltf, GLTF_MATERIALS,
                               describe(block, facing, gltf_add_texture(gltf, pixels, size)));
    if (block->block_class == TRN_CLASS_PLANT) {
        material->plant_mesh = add_plant_mesh(gltf, block->name, shape, material->index);
    }
    return true;
}

const struct glb_material *glb_material(struct glb_materials *materials, trn_block block,
                                        trn_facing facing) {
    struct glb_material *material = &materials->by_block[block][facing];
    if (!material->is_made) {
        struct arena *arena = &materials->gltf->export->arena;
        struct arena_mark mark = arena_mark(arena);
        material->is_made = make_material(materials, block, facing, material);
        arena_rewind(arena, mark);
    }
    return material->is_made ? material : NULL;
}
