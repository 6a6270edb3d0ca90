#include "mesh/distant/sketch.h"

#include "mesh/quad.h"

#include <string.h>

uint32_t sketch_vertex(struct sketch *sketch, trn_vertex vertex) {
    if (sketch->vertex_count == sketch->vertex_capacity) {
        trn_vertex *vertices =
            arena_reserve(sketch->scratch, sketch->vertices, &sketch->vertex_capacity,
                          sketch->vertex_count + 4096, sizeof *vertices);
        if (!vertices) {
            sketch->has_failed = true;
            return 0;
        }
        sketch->vertices = vertices;
    }
    sketch->vertices[sketch->vertex_count] = vertex;
    return (uint32_t)sketch->vertex_count++;
}

void sketch_quad(struct sketch *sketch, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    if (sketch->index_count + COUNT_OF(corners) > sketch->index_capacity) {
        uint32_t *indices = arena_reserve(sketch->scratch, sketch->indices, &sketch->index_capacity,
                                          sketch->index_count + 8192, sizeof *indices);
        if (!indices) {
            sketch->has_failed = true;
            return;
        }
        sketch->indices = indices;
    }
    memcpy(sketch->indices + sketch->index_count, corners, sizeof corners);
    sketch->index_count += COUNT_OF(corners);
}

void sketch_panel(struct sketch *sketch, const struct panel *panel) {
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
        corners[corner] = sketch_vertex(sketch, vertex);
    }
    int second = face_is_counter_clockwise(face) ? 1 : 2;
    sketch_quad(sketch, corners[0], corners[second], corners[3], corners[3 - second]);
}

void vertex_set_normal(trn_vertex *vertex, float x, float y, float z) {
    float scale = INT8_MAX / sqrtf(x * x + y * y + z * z);
    vertex->normal[0] = (int8_t)round_to_int(x * scale);
    vertex->normal[1] = (int8_t)round_to_int(y * scale);
    vertex->normal[2] = (int8_t)round_to_int(z * scale);
}
