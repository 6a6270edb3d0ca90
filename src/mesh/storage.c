#include "mesh/storage.h"

#include "base/memory.h"
#include "mesh/mesh_light.h"

#include <string.h>

struct stored_mesh {
    trn_mesh mesh; // first, so that a pointer to it is a pointer to the whole
    const trn_allocator *allocator;
    uint32_t arrays[];
};

static const void *append(unsigned char **end, const void *items, size_t bytes) {
    if (bytes == 0) {
        return NULL;
    }
    *end += bytes;
    return memcpy(*end - bytes, items, bytes);
}

trn_mesh *mesh_store(const trn_allocator *allocator, const trn_mesh *draft) {
    size_t quad_bytes = draft->quad_count * sizeof *draft->quads;
    size_t vertex_bytes = draft->vertex_count * sizeof *draft->vertices;
    size_t index_bytes = draft->index_count * sizeof *draft->indices;
    size_t plant_bytes = draft->plant_count * sizeof *draft->plants;
    size_t panel_bytes = draft->panel_count * sizeof *draft->panels;
    size_t block_light_bytes = draft->block_layers.count * sizeof(uint16_t[MESH_LIGHT_AREA]);
    size_t sky_light_bytes = draft->sky_layers.count * sizeof(uint8_t[MESH_LIGHT_AREA / 2]);
    size_t sag_bytes = draft->liquid_sags
                           ? (draft->quad_count - draft->quad_spans[TRN_PASS_LIQUID][0].first) *
                                 sizeof *draft->liquid_sags
                           : 0;
    size_t bytes = sag_bytes + block_light_bytes + sky_light_bytes + quad_bytes + vertex_bytes +
                   index_bytes + plant_bytes + panel_bytes;
    struct stored_mesh *stored = memory_allocate(allocator, 1, sizeof *stored + bytes);
    if (!stored) {
        return NULL;
    }
    stored->allocator = allocator;
    trn_mesh *mesh = &stored->mesh;
    *mesh = *draft;
    mesh->byte_count = bytes;
    unsigned char *end = (unsigned char *)stored->arrays;
    mesh->quads = append(&end, draft->quads, quad_bytes);
    mesh->vertices = append(&end, draft->vertices, vertex_bytes);
    mesh->indices = append(&end, draft->indices, index_bytes);
    mesh->plants = append(&end, draft->plants, plant_bytes);
    mesh->panels = append(&end, draft->panels, panel_bytes);
    mesh->liquid_sags = append(&end, draft->liquid_sags, sag_bytes);
    mesh->block_light = append(&end, draft->block_light, block_light_bytes);
    mesh->sky_light = append(&end, draft->sky_light, sky_light_bytes);
    return mesh;
}

void trn_mesh_destroy(trn_mesh *mesh) {
    if (mesh) {
        memory_release(((struct stored_mesh *)mesh)->allocator, mesh);
    }
}
