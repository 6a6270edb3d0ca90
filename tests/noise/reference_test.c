// Each kernel against the textbook form of its noise, in plain scalar doubles.
#include "support/testing.h"

#include "base/hash.h"
#include "base/memory.h"
#include "noise/noise.h"

enum { SAMPLES = 256 };

struct corner {
    uint32_t cell[AXIS_COUNT];
    double to_sample[AXIS_COUNT];
};

static uint32_t mixed(uint32_t key) {
    return (key ^ (key >> 15)) * 0x2c1b3c6du;
}

static uint32_t key_of(const struct corner *corner, int dimensions) {
    return corner->cell[0] * 0xd1b54a33u + corner->cell[1] * 0xabc98389u +
           (dimensions == 3 ? corner->cell[2] * 0x8cb92ba7u : 0);
}

static double signed_unit(uint32_t hash) {
    return (int32_t)hash / 2147483648.0;
}

static double gradient_dot(const struct corner *corner, int dimensions) {
    uint32_t hash = mixed(key_of(corner, dimensions));
    const double *d = corner->to_sample;
    if (dimensions == 2) {
        double angle = ((double)(hash >> 29) + 0.5) * M_PI / 4;
        return cos(angle) * d[0] + sin(angle) * d[1];
    }
    return signed_unit(hash) * d[0] + signed_unit(hash << 7) * d[1] +
           signed_unit(hash << 14) * d[2];
}

// The corner at these steps from the cell that holds the place.
static struct corner corner_near(const double *place, int x, int z, int y) {
    const int steps[AXIS_COUNT] = {x, z, y};
    struct corner corner;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double cell = floor(place[axis]) + steps[axis];
        corner.cell[axis] = (uint32_t)(int64_t)cell;
        corner.to_sample[axis] = place[axis] - cell;
    }
    return corner;
}

static double lattice_noise(const struct noise_shape *shape, const double *place) {
    bool is_perlin = shape->kind == NOISE_PERLIN;
    double sum = 0;
    for (int i = 0; i < 1 << shape->dimensions; i++) {
        struct corner corner = corner_near(place, i & 1, i >> 1 & 1, i >> 2);
        double weight = 1;
        for (int axis = 0; axis < shape->dimensions && axis < AXIS_COUNT; axis++) {
            double t = 1 - fabs(corner.to_sample[axis]);
            weight *= is_perlin ? 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3)
                                : 3 * t * t - 2 * t * t * t;
        }
        sum += weight * (is_perlin ? gradient_dot(&corner, shape->dimensions)
                                   : signed_unit(mixed(key_of(&corner, shape->dimensions))));
    }
    return sum * (!is_perlin ? 1 : shape->dimensions == 2 ? M_SQRT2 : 1.65);
}

// Sums every corner of the cell: those of other simplices are out of reach.
static double simplex_noise(int dimensions, const double *place) {
    double sum = 0;
    for (int i = 0; i < 1 << dimensions; i++) {
        struct corner corner = corner_near(place, i & 1, i >> 1 & 1, i >> 2);
        double *d = corner.to_sample, room;
        if (dimensions == 2) {
            d[0] -= d[1] / 2;
            d[1] *= sqrt(3) / 2;
            room = 0.75 - d[0] * d[0] - d[1] * d[1];
        } else {
            double unskew = (d[0] + d[1] + d[2]) / 6;
            room = 0.5;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] -= unskew;
                room -= d[axis] * d[axis];
            }
        }
        sum += pow(fmax(room, 0), 4) * gradient_dot(&corner, dimensions);
    }
    return sum * (dimensions == 2 ? 16 : 85);
}

// Searches further than the kernel does. NAN where two points tie for a cell's value.
static double cellular_noise(const struct noise_shape *shape, const double *place) {
    double first = INFINITY, second = INFINITY, value = 0, off_middle = 0;
    for (int i = 0; i < (shape->dimensions == 2 ? 25 : 125); i++) {
        struct corner corner = corner_near(place, i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2);
        uint32_t hash = mixed(key_of(&corner, shape->dimensions));
        double squared = 0;
        for (int axis = 0; axis < shape->dimensions && axis < AXIS_COUNT; axis++) {
            double point = 0.5 + 0.4 * shape->jitter * signed_unit(hash << 7 * axis);
            squared += pow(corner.to_sample[axis] - point, 2);
            off_middle = fmax(off_middle, fabs(place[axis] - floor(place[axis]) - 0.5));
        }
        double distance = sqrt(squared);
        value = distance < first ? signed_unit(mixed(hash)) : value;
        second = fmin(second, fmax(first, distance));
        first = fmin(first, distance);
    }
    double capped = fmin(second, 2 - 0.4 * shape->jitter - off_middle);
    const double results[] = {[CELL_DISTANCE] = fmin(first, 1),
                              [CELL_SECOND] = capped,
                              [CELL_EDGE] = fmin(capped - first, 1),
                              [CELL_VALUE] = second - first < 1e-3 ? NAN : value};
    return results[shape->returns];
}

// With no anchor: the whole position is scaled in 128-bit integers.
static void lattice_place(const struct noise_octave *octave, trn_position position,
                          double place[AXIS_COUNT]) {
    __extension__ typedef __int128 wide;
    const int64_t blocks[AXIS_COUNT] = {position.x, position.z, position.y};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        wide fixed = (wide)octave->origin[axis] * NOISE_ANCHOR_SPACING;
        for (int along = 0; along < AXIS_COUNT; along++) {
            fixed += (wide)blocks[along] * (int64_t)octave->anchor_scale[axis][along];
        }
        place[axis] = (double)(uint64_t)(fixed >> NOISE_ANCHOR_BITS) / 4294967296.0;
    }
}

static double reference(const struct noise *noise, trn_position position) {
    const struct noise_shape *shape = &noise->shape;
    double sum = noise->base;
    for (int i = 0; i < noise->octave_count; i++) {
        double place[AXIS_COUNT];
        lattice_place(&noise->octaves[i], position, place);
        sum += noise->octaves[i].amplitude *
               (shape->kind == NOISE_SIMPLEX    ? simplex_noise(shape->dimensions, place)
                : shape->kind == NOISE_CELLULAR ? cellular_noise(shape, place)
                                                : lattice_noise(shape, place));
    }
    return sum;
}

static void compare_near(const struct noise *noise, trn_position anchor, enum simd_set set) {
    struct random random = {7};
    float offsets[AXIS_COUNT][SAMPLES], values[SAMPLES];
    for (int i = 0; i < SAMPLES * AXIS_COUNT; i++) {
        offsets[i % AXIS_COUNT][i / AXIS_COUNT] = (float)(random_below(&random, 4096) - 2048);
    }
    struct noise_points points = {anchor, {offsets[0], offsets[1], offsets[2]}, SAMPLES};
    SIMD_PICK_WIDE(set, noise_at_points)(noise, &points, values);
    for (int i = 0; i < SAMPLES; i++) {
        trn_position position = {anchor.x + (int)offsets[AXIS_X][i],
                                 anchor.y + (int)offsets[AXIS_Y][i],
                                 anchor.z + (int)offsets[AXIS_Z][i]};
        double expected = reference(noise, position);
        expect(isnan(expected) || fabs(values[i] - expected) < 2e-4,
               "%s, %dD, sample %d: %.7f, not %.7f", simd_name(set), noise->shape.dimensions, i,
               values[i], expected);
    }
}

static void compare(enum noise_kind kind, enum noise_returns returns, float jitter) {
    static const trn_position anchors[] = {
        {0, 0, 0}, {-4096, 8192, 4096}, {1000000000000, -4096, -1000000000000}};
    struct noise *noise = test_malloc(sizeof *noise + 2 * sizeof *noise->octaves);
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        *noise = (struct noise){{kind, dimensions, 0.7f, returns, jitter}, 0.25f, -9, 9, 2};
        noise->octaves[0] = noise_octave_make(&noise->shape, 11, 1 / 300.0f, 1);
        noise->octaves[1] = noise_octave_make(&noise->shape, 12, 1 / 47.0f, -0.5f);
        for (enum simd_set set = 0; set < SIMD_SET_COUNT; set++) {
            for (size_t i = 0; i < COUNT_OF(anchors) && simd_is_available(set); i++) {
                compare_near(noise, anchors[i], set);
            }
        }
    }
    test_free(noise);
}

TEST(simplex_noise_matches_the_reference) {
    compare(NOISE_SIMPLEX, CELL_DISTANCE, 0);
}

TEST(perlin_noise_matches_the_reference) {
    compare(NOISE_PERLIN, CELL_DISTANCE, 0);
}

TEST(value_noise_matches_the_reference) {
    compare(NOISE_VALUE, CELL_DISTANCE, 0);
}

TEST(cellular_noise_matches_a_wider_search) {
    compare(NOISE_CELLULAR, CELL_DISTANCE, 1);
    compare(NOISE_CELLULAR, CELL_SECOND, 1);
    compare(NOISE_CELLULAR, CELL_EDGE, 0.6f);
    compare(NOISE_CELLULAR, CELL_VALUE, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplex_noise_matches_the_reference),
        cmocka_unit_test(perlin_noise_matches_the_reference),
        cmocka_unit_test(value_noise_matches_the_reference),
        cmocka_unit_test(cellular_noise_matches_a_wider_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
