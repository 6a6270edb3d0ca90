#include "mesh/distant/tile_builder.h"

#include "mesh/quad.h"

#include <string.h>

uint32_t tile_builder_vertex(struct tile_builder *builder, trn_vertex vertex) {
    if (builder->vertex_count == builder->vertex_capacity) {
        trn_vertex *vertices =
            arena_reserve(builder->scratch, builder->vertices, &builder->vertex_capacity,
                          builder->vertex_count + 4096, sizeof *vertices);
        if (!vertices) {
            builder->has_failed = true;
            return 0;
        }
        builder->vertices = vertices;
    }
    builder->vertices[builder->vertex_count] = vertex;
    return (uint32_t)builder->vertex_count++;
}

void tile_builder_quad(struct tile_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                       uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    if (builder->index_count + COUNT_OF(corners) > builder->index_capacity) {
        uint32_t *indices =
            arena_reserve(builder->scratch, builder->indices, &builder->index_capacity,
                          builder->index_count + 8192, sizeof *indices);
        if (!indices) {
            builder->has_failed = true;
            return;
        }
        builder->indices = indices;
    }
    memcpy(builder->indices + builder->index_count, corners, sizeof corners);
    builder->index_count += COUNT_OF(corners);
}

void tile_builder_panel(struct tile_builder *builder, const struct panel *panel) {
    int face = (int)panel->face, axis = face / 2, u = face_u_axis(face), v = face_v_axis(face);
    uint32_t corners[4];
    for (int corner = 0; corner < 4; corner++) {
        float at[3];
        at[axis] = face & 1 ? panel->high[axis] : panel->low[axis];
        at[u] = corner & 1 ? panel->high[u] : panel->low[u];
        at[v] = corner & 2 ? panel->high[v] : panel->low[v];
        trn_vertex vertex = {at[0], at[1], at[2], .depth = panel->depth, .color = panel->color};
        vertex.normal[axis] = face & 1 ? INT8_MAX : -INT8_MAX;
        vertex.color.alpha = (uint8_t)((float)vertex.color.alpha * (1 - panel->shades[corner]));
        corners[corner] = tile_builder_vertex(builder, vertex);
    }
    int second = face_is_counter_clockwise(face) ? 1 : 2;
    tile_builder_quad(builder, corners[0], corners[second], corners[3], corners[3 - second]);
}

void vertex_set_normal(trn_vertex *vertex, float x, float y, float z) {
    float scale = INT8_MAX / sqrtf(x * x + y * y + z * z);
    vertex->normal[0] = (int8_t)round_to_int(x * scale);
    vertex->normal[1] = (int8_t)round_to_int(y * scale);
    vertex->normal[2] = (int8_t)round_to_int(z * scale);
}
