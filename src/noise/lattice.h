// What the point and grid kernels share: cells, corner hashes, gradients, and the interpolation of
// Perlin and value noise. Both kernels are built from these steps, so their bits agree.
#ifndef TERRANE_NOISE_LATTICE_H
#define TERRANE_NOISE_LATTICE_H

#include "base/vector.h"
#include "noise/noise.h"

// A lattice corner is hashed from its key: the sum of its coordinates times these. So a neighbour's
// key is one addition away. As fractions of 2^32 they are the first three negative powers of the
// root of x^4 = x + 1, which keeps corners with equal keys far apart.
#define KEY_X 0xd1b54a33u
#define KEY_Z 0xabc98389u
#define KEY_Y 0x8cb92ba7u

// Turns a hash, read as a signed number, into -1..1.
#define HASH_TO_UNIT 0x1p-31f

// 2D noise stays within -1 and 1. 3D noise has a long tail, of which about 0.1% is clamped.
#define PERLIN2_GAIN 1.4142135f
#define PERLIN3_GAIN (1.65f * HASH_TO_UNIT)

LANES_INLINE uint32_t axis_key(int axis) {
    return axis == AXIS_X ? KEY_X : axis == AXIS_Z ? KEY_Z : KEY_Y;
}

// An anchor's place on an octave's lattice.
struct lattice_start {
    uint32_t key;
    float fraction[AXIS_COUNT];
};

LANES_INLINE struct lattice_start lattice_start(const struct noise_octave *octave,
                                                trn_position anchor, int dimensions) {
    const int64_t blocks[AXIS_COUNT] = {anchor.x, anchor.z, anchor.y};
    struct lattice_start start = {0};
    LANES_UNROLL
    for (int axis = 0; axis < dimensions; axis++) {
        uint64_t place = octave->origin[axis];
        LANES_UNROLL
        for (int along = 0; along < dimensions; along++) {
            uint64_t anchors = (uint64_t)(blocks[along] >> NOISE_ANCHOR_BITS);
            place += anchors * octave->anchor_scale[axis][along];
        }
        start.key += (uint32_t)(place >> 32) * axis_key(axis);
        start.fraction[axis] = (float)((uint32_t)place >> 8) * 0x1p-24f;
    }
    return start;
}

// A place along one lattice axis: its cell's share of the key, and how far into the cell it lies.
struct axis_place {
    bit_lanes key;
    float_lanes fraction;
};

LANES_INLINE struct axis_place axis_place(float_lanes coordinate, int axis) {
    float_lanes cell = lanes_floor_small(coordinate);
    return (struct axis_place){(bit_lanes)lanes_to_int(cell) * axis_key(axis), coordinate - cell};
}

// Only the upper bits are well mixed.
LANES_INLINE bit_lanes corner_hash(bit_lanes key) {
    return (key ^ (key >> 15)) * 0x2c1b3c6du;
}

// A number in -2^31..2^31 from the hash's bits below its top `skipped`.
LANES_INLINE float_lanes hash_number(bit_lanes hash, int skipped) {
    return lanes_to_float((int_lanes)(hash << skipped));
}

// Four unit vectors, none along an axis or a diagonal. The hash's top bit adds their opposites.
#define COS_16TH 0.9238795f
#define SIN_16TH 0.3826834f

LANES_INLINE float_lanes gradient2_x(bit_lanes hash) {
    return lanes_pick(hash >> 29, COS_16TH, SIN_16TH, -SIN_16TH, -COS_16TH);
}

LANES_INLINE float_lanes gradient2_z(bit_lanes hash) {
    return lanes_pick(hash >> 29, SIN_16TH, COS_16TH, COS_16TH, SIN_16TH);
}

// A 3D gradient is any vector in a cube, taken straight from the hash.
LANES_INLINE float_lanes gradient3(bit_lanes hash, int axis) {
    return hash_number(hash, 7 * axis);
}

// How much a cell's near and far ends count along one axis: their values, and their slopes.
struct noise_blend {
    float_lanes near, far, near_slope, far_slope;
};

LANES_INLINE struct noise_blend blend_at(float_lanes t, enum noise_kind kind, float gain) {
    float_lanes far = kind == NOISE_PERLIN
                          ? t * t * t * (t * (t * (6 * gain) - 15 * gain) + 10 * gain)
                          : t * t * (3 * gain - t * (2 * gain));
    float_lanes near = gain - far;
    return (struct noise_blend){near, far, near * t, far * (t - 1)};
}

// The amplitude is folded into the blend along x, which a grid computes once for many samples.
LANES_INLINE struct noise_blend first_blend_at(float_lanes t, enum noise_kind kind, int dimensions,
                                               float amplitude) {
    float gain = kind == NOISE_VALUE ? HASH_TO_UNIT : dimensions == 2 ? PERLIN2_GAIN : PERLIN3_GAIN;
    return blend_at(t, kind, gain * amplitude);
}

// The noise after some axes have been blended away: a value, and its slopes along the others.
// Value noise has no slopes.
struct partial_noise {
    float_lanes value, slope_z, slope_y;
};

LANES_INLINE float_lanes blend_values(const struct noise_blend *blend, float_lanes near,
                                      float_lanes far) {
    return near * blend->near + far * blend->far;
}

LANES_INLINE float_lanes blend_slopes(const struct noise_blend *blend, float_lanes near,
                                      float_lanes far) {
    return near * blend->near_slope + far * blend->far_slope;
}

// For a blend with a gain of 1. A grid finds the difference once for many samples.
LANES_INLINE float_lanes blend_between(const struct noise_blend *blend, float_lanes near,
                                       float_lanes far) {
    return near + (far - near) * blend->far;
}

// Blends the two ends of the cell edge that runs along x from the corner `key`.
LANES_INLINE struct partial_noise blend_x(const struct noise_blend *x, bit_lanes key,
                                          enum noise_kind kind, int dimensions) {
    bit_lanes near = corner_hash(key);
    bit_lanes far = corner_hash(key + KEY_X);
    struct partial_noise edge = {0};
    if (kind == NOISE_VALUE) {
        edge.value = blend_values(x, hash_number(near, 0), hash_number(far, 0));
    } else if (dimensions == 2) {
        edge.value =
            blend_slopes(x, lanes_flip(gradient2_x(near), near), lanes_flip(gradient2_x(far), far));
        edge.slope_z =
            blend_values(x, lanes_flip(gradient2_z(near), near), lanes_flip(gradient2_z(far), far));
    } else {
        edge.value = blend_slopes(x, gradient3(near, AXIS_X), gradient3(far, AXIS_X));
        edge.slope_z = blend_values(x, gradient3(near, AXIS_Z), gradient3(far, AXIS_Z));
        edge.slope_y = blend_values(x, gradient3(near, AXIS_Y), gradient3(far, AXIS_Y));
    }
    return edge;
}

LANES_INLINE struct partial_noise blend_z(const struct noise_blend *z, struct partial_noise near,
                                          struct partial_noise far, enum noise_kind kind) {
    struct partial_noise face = {.value = blend_between(z, near.value, far.value)};
    if (kind == NOISE_PERLIN) {
        face.value += blend_slopes(z, near.slope_z, far.slope_z);
        face.slope_y = blend_between(z, near.slope_y, far.slope_y);
    }
    return face;
}

LANES_INLINE float_lanes blend_y(const struct noise_blend *y, struct partial_noise near,
                                 struct partial_noise far, enum noise_kind kind) {
    float_lanes value = blend_between(y, near.value, far.value);
    return kind == NOISE_PERLIN ? value + blend_slopes(y, near.slope_y, far.slope_y) : value;
}

#endif
