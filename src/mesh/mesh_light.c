#include "mesh/mesh_light.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <assert.h>
#include <stdlib.h>

// In levels. Rounding and the steps at the ends of a slope stay within this.
static const float even_tolerance = 1.25f;

// By axis: the step to the next block in the arrays.
static const int strides[3] = {1, MESH_LIGHT_AREA, TRN_LIGHT_SAMPLES};

// Where a block would be in an array that had every layer.
static inline int place_of(const int at[3]) {
    return (at[0] + 1) * strides[0] + (at[1] + 1) * strides[1] + (at[2] + 1) * strides[2];
}

static inline int sky_at(const trn_mesh *mesh, int place) {
    uint32_t index = (uint32_t)place - mesh->sky_layers.first * MESH_LIGHT_AREA;
    return index < mesh->sky_layers.count * MESH_LIGHT_AREA
               ? mesh->sky_light[index / 2] >> index % 2 * 4 & TRN_FULL_LIGHT
               : 0;
}

static inline int color_at(const trn_mesh *mesh, int place) {
    uint32_t index = (uint32_t)place - mesh->block_layers.first * MESH_LIGHT_AREA;
    return index < mesh->block_layers.count * MESH_LIGHT_AREA ? mesh->block_light[index] : 0;
}

trn_light trn_mesh_light(const trn_mesh *mesh, int32_t x, int32_t y, int32_t z) {
    if (min_int(min_int(x, y), z) < -1 || max_int(max_int(x, y), z) > TRN_CHUNK_SIZE) {
        return (trn_light){0};
    }
    const int at = place_of((int[]){x, y, z}), color = color_at(mesh, at);
    int brightest = max_int(max_int(color >> 8, color >> 4 & 15), color & 15);
    return (trn_light){(uint8_t)sky_at(mesh, at), (uint8_t)brightest, (uint16_t)color};
}

struct smooth_light mesh_light_in_block(const trn_mesh *mesh, int x, int y, int z) {
    trn_light light = trn_mesh_light(mesh, x, y, z);
    return (struct smooth_light){{light.sky, (float)(light.color >> 8),
                                  (float)(light.color >> 4 & 15), (float)(light.color & 15)}};
}

// A panel that lies in a face of its block is lit by the next block, and any other by its own.
struct smooth_light mesh_light_on_panel(const trn_mesh *mesh, const trn_panel *panel) {
    int at[3] = {panel->x, panel->y, panel->z}, axis = panel->face / 2;
    at[axis] +=
        panel->face & 1 ? panel->box.high[axis] == TRN_SHAPE_STEPS : -(panel->box.low[axis] == 0);
    return mesh_light_in_block(mesh, at[0], at[1], at[2]);
}

// The places of the four blocks in front of a point of a rectangle: one that faces the rectangle,
// two beside that one, and the last.
static inline void find_blocks(const struct face_rectangle *rectangle, int u, int v, int at[4]) {
    int face = rectangle->face, across = strides[face_u_axis(face)],
        along = strides[face_v_axis(face)];
    bool ends_u = u == rectangle->width, ends_v = v == rectangle->height;
    at[0] = place_of(rectangle->at) + (face & 1 ? 1 : -1) * strides[face / 2] +
            (u - ends_u) * across + (v - ends_v) * along;
    at[1] = at[0] + (ends_u ? across : -across);
    at[2] = at[0] + (ends_v ? along : -along);
    at[3] = at[1] + at[2] - at[0];
}

// Blocks that light passes between differ by at most 1. Any other is a wall, or lies behind one.
static inline float mean_of_joined(const int levels[4]) {
    static const float shares[] = {1, 1 / 2.0f, 1 / 3.0f, 1 / 4.0f};
    int first = abs(levels[1] - levels[0]) <= 1, second = abs(levels[2] - levels[0]) <= 1;
    int last =
        (first & (abs(levels[3] - levels[1]) <= 1)) | (second & (abs(levels[3] - levels[2]) <= 1));
    return (float)(levels[0] + first * levels[1] + second * levels[2] + last * levels[3]) *
           shares[first + second + last];
}

static inline float smooth_sky(const trn_mesh *mesh, const int at[4]) {
    return mean_of_joined((int[]){sky_at(mesh, at[0]), sky_at(mesh, at[1]), sky_at(mesh, at[2]),
                                  sky_at(mesh, at[3])});
}

// At the point `u`, `v` blocks along a rectangle's sides.
static struct smooth_light light_at_point(const trn_mesh *mesh,
                                          const struct face_rectangle *rectangle, int u, int v) {
    int at[4];
    find_blocks(rectangle, u, v, at);
    struct smooth_light light = {{smooth_sky(mesh, at)}};
    for (int part = 1; part < 4 && mesh->block_light; part++) {
        int levels[4];
        for (int i = 0; i < 4; i++) {
            levels[i] = color_at(mesh, at[i]) >> (12 - 4 * part) & TRN_FULL_LIGHT;
        }
        light.levels[part] = mean_of_joined(levels);
    }
    return light;
}

struct smooth_light mesh_light_at_corner(const trn_mesh *mesh,
                                         const struct face_rectangle *rectangle, int corner) {
    return light_at_point(mesh, rectangle, (corner & 1) * rectangle->width,
                          (corner >> 1) * rectangle->height);
}

static bool is_even(const trn_mesh *mesh, const struct face_rectangle *rectangle) {
    const int width = rectangle->width, height = rectangle->height;
    if (width * height <= 2) {
        return true;
    }
    struct smooth_light corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = mesh_light_at_corner(mesh, rectangle, i);
    }
    for (int v = 0; v <= height; v++) {
        for (int u = 0; u <= width; u++) {
            struct smooth_light light = light_at_point(mesh, rectangle, u, v);
            float across = (float)u / (float)width, along = (float)v / (float)height;
            for (int i = 0; i < 4; i++) {
                float near = mix_float(corners[0].levels[i], corners[1].levels[i], across);
                float far = mix_float(corners[2].levels[i], corners[3].levels[i], across);
                if (fabsf(mix_float(near, far, along) - light.levels[i]) > even_tolerance) {
                    return false;
                }
            }
        }
    }
    return true;
}

void even_pieces_begin(struct even_pieces *pieces, trn_quad quad) {
    pieces->waiting[0] = quad_rectangle(quad);
    pieces->count = 1;
}

bool even_pieces_next(struct even_pieces *pieces, const trn_mesh *mesh,
                      struct face_rectangle *piece) {
    if (pieces->count == 0) {
        return false;
    }
    *piece = pieces->waiting[--pieces->count];
    while (!is_even(mesh, piece)) {
        assert(pieces->count < (int)COUNT_OF(pieces->waiting));
        struct face_rectangle *rest = &pieces->waiting[pieces->count++];
        *rest = *piece;
        if (piece->width >= piece->height) {
            piece->width /= 2;
            rest->width -= piece->width;
            rest->at[face_u_axis(piece->face)] += piece->width;
        } else {
            piece->height /= 2;
            rest->height -= piece->height;
            rest->at[face_v_axis(piece->face)] += piece->height;
        }
    }
    return true;
}

static inline uint32_t daylight_at(const trn_mesh *mesh, const struct face_rectangle *rectangle,
                                   int u, int v) {
    int at[4];
    find_blocks(rectangle, u, v, at);
    return (uint32_t)(smooth_sky(mesh, at) + 0.5f);
}

void mesh_light_write_daylight(trn_mesh *draft) {
    // A draft's arrays are still its maker's to change.
    trn_quad *quads = (trn_quad *)draft->quads;
    trn_plant *plants = (trn_plant *)draft->plants;
    trn_panel *panels = (trn_panel *)draft->panels;
    uint32_t first_liquid = draft->quad_spans[TRN_PASS_LIQUID][0].first;
    for (uint32_t i = 0; i < draft->quad_count && draft->sky_light; i++) {
        struct face_rectangle rectangle = quad_rectangle(quads[i]);
        const int width = rectangle.width, height = rectangle.height;
        if (i >= first_liquid) {
            quads[i].high |= daylight_at(draft, &rectangle, width / 2, height / 2)
                             << QUAD_WATER_DAYLIGHT;
        }
        for (int corner = 0; corner < 4 && i < first_liquid; corner++) {
            quads[i].high |=
                daylight_at(draft, &rectangle, (corner & 1) * width, (corner >> 1) * height)
                << (QUAD_DAYLIGHT + 4 * corner);
        }
    }
    for (uint32_t i = 0; i < draft->panel_count; i++) {
        panels[i].daylight = (uint8_t)mesh_light_on_panel(draft, &panels[i]).levels[0];
    }
    for (uint32_t i = 0; i < draft->plant_count; i++) {
        plants[i].daylight =
            (uint8_t)sky_at(draft, place_of((int[]){plants[i].x, plants[i].y, plants[i].z}));
    }
}
