// Every visible face of a box's blocks, as glTF. Chunks are meshed a group at a time, and each
// group becomes one mesh with a primitive for each material, and a node for each kind of plant.
#include "base/jobs.h"
#include "io/export/glb_materials.h"

#include <stdatomic.h>

enum { GROUP_WIDTH = 4, GROUP_HEIGHT = 8, GROUP_CHUNKS = GROUP_WIDTH * GROUP_HEIGHT * GROUP_WIDTH };

struct group {
    struct export *export;
    struct glb_materials materials;
    trn_box box;    // of the whole file
    trn_box chunks; // of this group
    trn_geometry *geometries[GROUP_CHUNKS];
    int count;
    atomic_bool has_failed;
};

static bool mesh_chunk(void *context, size_t index, struct arena *scratch) {
    (void)scratch;
    struct group *group = context;
    trn_box chunks = group->chunks;
    int64_t stack = (int64_t)index / chunks.height;
    trn_mesh_options options = {.size = sizeof options,
                                .at = {(chunks.x + stack % chunks.width) * CHUNK_SIZE,
                                       (chunks.y + (int64_t)index % chunks.height) * CHUNK_SIZE,
                                       (chunks.z + stack / chunks.width) * CHUNK_SIZE},
                                .clip = &group->box};
    trn_geometry_options textured = {sizeof textured, TRN_CONVENTION_GLTF, .use_textures = true};
    trn_error error;
    trn_mesh *mesh = trn_mesh_create(group->export->world, &options, &error);
    group->geometries[index] =
        mesh ? trn_geometry_create(group->export->world, mesh, &textured, &error) : NULL;
    trn_mesh_destroy(mesh);
    if (!group->geometries[index] && !atomic_exchange(&group->has_failed, true) &&
        group->export->error) {
        *group->export->error = error;
    }
    return group->geometries[index];
}

// Of the group's mesh, in the file.
static trn_position group_place(const struct group *group) {
    return (trn_position){group->chunks.x * CHUNK_SIZE - group->box.x, group->chunks.y * CHUNK_SIZE,
                          group->chunks.z * CHUNK_SIZE - group->box.z};
}

static void place_in_group(const struct group *group, const trn_geometry *geometry,
                           const float position[3], float result[3]) {
    result[0] = position[0] + (float)(geometry->origin.x - (double)(group->chunks.x * CHUNK_SIZE));
    result[1] = position[1] + (float)(geometry->origin.y - (double)(group->chunks.y * CHUNK_SIZE));
    result[2] = position[2] + (float)(geometry->origin.z - (double)(group->chunks.z * CHUNK_SIZE));
}

static const trn_section *find_section(const trn_geometry *geometry, int key) {
    for (uint32_t i = 0; i < geometry->section_count; i++) {
        const trn_section *section = &geometry->sections[i];
        if (section->block * FACING_COUNT + (int)section->facing == key) {
            return section;
        }
    }
    return NULL;
}

static void copy_vertices(const struct group *group, const trn_geometry *geometry,
                          const trn_section *section, float painted_tint,
                          struct gltf_vertex *vertices) {
    for (size_t i = 0; i < section->vertex_count; i++) {
        struct gltf_vertex *vertex = &vertices[i];
        place_in_group(group, geometry, &section->positions[3 * i], vertex->position);
        memcpy(vertex->normal, &section->normals[3 * i], sizeof vertex->normal);
        memcpy(vertex->uv, &section->uvs[2 * i], sizeof vertex->uv);
        const float *color = &section->colors[4 * i];
        for (int k = 0; k < 3; k++) {
            vertex->color[k] = gltf_channel(painted_tint > 0 ? color[1] / painted_tint : color[k]);
        }
        vertex->color[3] = UINT16_MAX;
    }
}

// `key` is a block and a facing. Adds nothing if the group has no such faces.
static bool add_faces(struct group *group, int key, json_t *primitives) {
    const trn_section *sections[GROUP_CHUNKS] = {0};
    uint32_t vertex_count = 0, index_count = 0;
    for (int i = 0; i < group->count; i++) {
        sections[i] = find_section(group->geometries[i], key);
        vertex_count += sections[i] ? sections[i]->vertex_count : 0;
        index_count += sections[i] ? sections[i]->index_count : 0;
    }
    if (index_count == 0) {
        return true;
    }
    const struct glb_material *material = glb_material(
        &group->materials, (trn_block)(key / FACING_COUNT), (trn_facing)(key % FACING_COUNT));
    struct gltf_vertex *vertices = EXPORT_NEW(group->export, struct gltf_vertex, vertex_count);
    uint32_t *indices = EXPORT_NEW(group->export, uint32_t, index_count);
    if (!material || !vertices || !indices) {
        return false;
    }
    vertex_count = index_count = 0;
    for (int i = 0; i < group->count; i++) {
        if (sections[i]) {
            copy_vertices(group, group->geometries[i], sections[i], material->painted_tint,
                          vertices + vertex_count);
            for (uint32_t k = 0; k < sections[i]->index_count; k++) {
                indices[index_count++] = vertex_count + sections[i]->indices[k];
            }
            vertex_count += sections[i]->vertex_count;
        }
    }
    json_t *primitive = gltf_primitive(group->materials.gltf, vertices, (int)vertex_count, indices,
                                       (int)index_count, material->index, true);
    return json_array_append_new(primitives, primitive) == 0 ||
           error_out_of_memory(group->export->error);
}

// Counts a kind of plant, and writes their places and turns unless those are NULL.
static int gather_plants(const struct group *group, trn_block block, float *places, float *turns) {
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        const trn_geometry *geometry = group->geometries[i];
        for (uint32_t k = 0; k < geometry->plant_count; k++) {
            const trn_instance *plant = &geometry->plants[k];
            if (plant->block == block && places && turns) {
                place_in_group(group, geometry, plant->position, &places[3 * count]);
                turns[4 * count + 1] = sin_turns(plant->turn / (4 * PI));
                turns[4 * count + 3] = cos_turns(plant->turn / (4 * PI));
            }
            count += plant->block == block;
        }
    }
    return count;
}

static bool add_plants(struct group *group, trn_block block) {
    const trn_block_info *info = trn_world_block_info(group->export->world, block);
    bool is_wanted = info->block_class == TRN_CLASS_PLANT && !group->export->options.no_plants;
    int count = is_wanted ? gather_plants(group, block, NULL, NULL) : 0;
    if (count == 0) {
        return true;
    }
    const struct glb_material *material =
        glb_material(&group->materials, block, TRN_FACING_SIDEWAYS);
    float *places = EXPORT_NEW(group->export, float, 3 * count);
    float *turns = EXPORT_NEW(group->export, float, 4 * count);
    if (!material || !places || !turns) {
        return false;
    }
    gather_plants(group, block, places, turns);
    struct gltf *gltf = group->materials.gltf;
    int translation = gltf_add_vectors(gltf, places, count, 3);
    int rotation = gltf_add_vectors(gltf, turns, count, 4);
    trn_position at = group_place(group);
    gltf->has_instances = true;
    gltf_add(gltf, GLTF_NODES,
             json_pack("{ss si so s{s{s{si si}}}}", "name", info->name, "mesh",
                       material->plant_mesh, "translation", json_triple(at.x, at.y, at.z),
                       "extensions", "EXT_mesh_gpu_instancing", "attributes", "TRANSLATION",
                       translation, "ROTATION", rotation));
    return true;
}

static bool add_group(struct group *group, struct jobs *jobs) {
    struct export *export = group->export;
    group->count = (int)box_volume(group->chunks);
    memset(group->geometries, 0, sizeof group->geometries);
    bool added = jobs_for(jobs, (size_t)group->count, mesh_chunk, group) ||
                 (!group->has_failed && error_out_of_memory(export->error));
    json_t *primitives = json_array();
    int block_count = (int)trn_world_describe(export->world)->block_count;
    for (int key = 0; added && key < block_count * FACING_COUNT; key++) {
        struct arena_mark mark = arena_mark(&export->arena);
        added = add_faces(group, key, primitives) &&
                (key % FACING_COUNT || add_plants(group, (trn_block)(key / FACING_COUNT)));
        arena_rewind(&export->arena, mark);
    }
    gltf_add_mesh_node(group->materials.gltf, primitives, group_place(group));
    for (int i = 0; i < group->count; i++) {
        trn_geometry_destroy(group->geometries[i]);
    }
    return added && gltf_has_room(group->materials.gltf);
}

bool glb_add_blocks(struct gltf *gltf, trn_box box) {
    struct export *export = gltf->export;
    struct group group = {.export = export, .box = box};
    struct jobs *jobs =
        jobs_create(&memory_default, trn_world_describe(export->world)->threads, NULL);
    bool added =
        (jobs || error_out_of_memory(export->error)) && glb_materials_begin(&group.materials, gltf);
    trn_box all = box_chunks(box);
    double done = 0;
    for (int64_t z = all.z; added && z < all.z + all.depth; z += GROUP_WIDTH) {
        for (int64_t x = all.x; added && x < all.x + all.width; x += GROUP_WIDTH) {
            for (int64_t y = all.y; added && y < all.y + all.height; y += GROUP_HEIGHT) {
                group.chunks =
                    box_overlap(all, (trn_box){x, y, z, GROUP_WIDTH, GROUP_HEIGHT, GROUP_WIDTH});
                done += box_volume(group.chunks);
                added = add_group(&group, jobs) && export_report(export, done / box_volume(all));
            }
        }
    }
    jobs_destroy(jobs);
    return added;
}
