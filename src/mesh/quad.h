// Writing and reading the fields of a trn_quad, whose layout mesh.h gives.
#ifndef TERRANE_MESH_QUAD_H
#define TERRANE_MESH_QUAD_H

#include <terrane/mesh.h>

enum { FLOW_STEPS_A_BLOCK = 4, FLOW_STEP_LIMIT = 31 };

// Where the fields of `high` begin.
enum { QUAD_OCCLUSION = 8, QUAD_DAYLIGHT = 16, QUAD_WATER = 8, QUAD_WATER_DAYLIGHT = 28 };

// The axes, from 0 for x, along which a face's width and height run.
static inline int face_u_axis(int face) {
    return face / 2 == 0 ? 2 : 0;
}

static inline int face_v_axis(int face) {
    return face / 2 == 1 ? 2 : 1;
}

// Whether turning from u to v is counter-clockwise, seen from outside.
static inline bool face_is_counter_clockwise(int face) {
    return (face & 1) == (face / 2 == 2);
}

struct face_rectangle {
    int at[3]; // its lowest block
    int width, height;
    int face;
    trn_block block;
};

static inline trn_quad quad_make(struct face_rectangle rectangle, uint32_t occlusion) {
    const int *at = rectangle.at;
    return (trn_quad){.low = (uint32_t)(at[0] | at[1] << 5 | at[2] << 10) |
                             (uint32_t)(rectangle.width - 1) << 15 |
                             (uint32_t)rectangle.block << 20,
                      .high = (uint32_t)((rectangle.height - 1) | rectangle.face << 5) |
                              occlusion << QUAD_OCCLUSION};
}

static inline struct face_rectangle quad_rectangle(trn_quad quad) {
    int low = (int)(quad.low & 0xfffff);
    return (struct face_rectangle){.at = {low & 31, low >> 5 & 31, low >> 10 & 31},
                                   .width = (low >> 15) + 1,
                                   .height = (int)(quad.high & 31) + 1,
                                   .face = (int)(quad.high >> 5 & 7),
                                   .block = (trn_block)(quad.low >> 20)};
}

// Where one of its four corners lies in the chunk.
static inline void rectangle_corner(const struct face_rectangle *rectangle, int corner, int at[3]) {
    int face = rectangle->face;
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = rectangle->at[axis] + (axis == face / 2 ? face & 1 : 0) +
                   (axis == face_u_axis(face) ? (corner & 1) * rectangle->width : 0) +
                   (axis == face_v_axis(face) ? (corner >> 1) * rectangle->height : 0);
    }
}

static inline int quad_occlusion(trn_quad quad, int corner) {
    return (int)(quad.high >> (QUAD_OCCLUSION + 2 * corner) & 3);
}

// The bits at QUAD_WATER.
struct water_look {
    int depth;
    int flow_x, flow_z; // in steps
};

static inline uint32_t water_look_pack(struct water_look look) {
    return (uint32_t)(look.depth | (look.flow_x & 63) << 8 | (look.flow_z & 63) << 14);
}

static inline struct water_look quad_water_look(trn_quad quad) {
    int bits = (int)(quad.high >> QUAD_WATER);
    return (struct water_look){bits & 255, ((bits >> 8 & 63) ^ 32) - 32,
                               ((bits >> 14 & 63) ^ 32) - 32};
}

#endif
