// A graph for tests, with a curve, two parameters and two inputs defined.
#ifndef TERRANE_TESTS_FIELD_FIXTURE_H
#define TERRANE_TESTS_FIELD_FIXTURE_H

#include "field/field.h"
#include "support/testing.h"

#define FAR INT64_C(1000000000000)

struct fixture {
    struct arena arena;
    struct field_graph *graph;
    trn_error error;
};

static inline struct source_text source_of(const char *text) {
    return (struct source_text){.text = text, .place = {"test.yaml", 1, 1}};
}

// Without the inputs.
static inline void fixture_open_bare(struct fixture *fixture, uint64_t seed, enum simd_set simd) {
    static const struct curve_point shelf[] = {{-1, -90}, {-0.1f, -8}, {0, 0}, {0.3f, 40}, {1, 40}};
    struct place place = {"test.yaml", 7, 3};
    fixture->arena = arena_make(&memory_default, 1 << 16);
    struct field_graph *graph = fixture->graph = field_graph_create(&fixture->arena, seed, simd);
    expect(graph && field_define_curve(graph, "shelf", place, shelf, 5, NULL) &&
               field_define_constant(graph, "relief", place, 420, NULL) &&
               field_define_constant(graph, "far", place, (double)FAR + 1, NULL),
           "no graph");
}

static inline void fixture_open_with(struct fixture *fixture, uint64_t seed, enum simd_set simd) {
    fixture_open_bare(fixture, seed, simd);
    expect(field_define_input(fixture->graph, "p", 0, NULL) &&
               field_define_input(fixture->graph, "q", 1, NULL),
           "no inputs");
}

static inline void fixture_open(struct fixture *fixture) {
    enum simd_set simd;
    expect(simd_choose(&simd, NULL), "no instruction set");
    fixture_open_with(fixture, 1, simd);
}

static inline void fixture_close(struct fixture *fixture) {
    arena_destroy(&fixture->arena);
}

static inline void fixture_define(struct fixture *fixture, const char *name, const char *text) {
    struct source_text source = source_of(text);
    expect(field_define(fixture->graph, name, source.place, source, &fixture->error), "%s",
           fixture->error.message);
}

static inline field_id fixture_compile(struct fixture *fixture, const char *text) {
    field_id field = FIELD_NONE;
    expect(field_compile(fixture->graph, "test", source_of(text), &field, &fixture->error),
           "%s: %s", text, fixture->error.message);
    return field;
}

static inline const struct field_program *fixture_program(struct fixture *fixture,
                                                          const char *text) {
    field_id field = fixture_compile(fixture, text);
    const struct field_program *program = field_program_create(
        fixture->graph, (struct field_plan){.outputs = &field, .output_count = 1}, &fixture->arena);
    expect(program, "no program");
    return program;
}

static inline size_t grid_size(trn_grid grid) {
    return (size_t)grid.width * (size_t)grid.height * (size_t)grid.depth;
}

static inline trn_position grid_point(trn_grid grid, size_t index) {
    int64_t i = (int64_t)index;
    return (trn_position){grid.x + i % grid.width * grid.step,
                          grid.y + i / grid.width / grid.depth * grid.step,
                          grid.z + i / grid.width % grid.depth * grid.step};
}

// The values live as long as the fixture.
static inline float *fixture_grid(struct fixture *fixture, const char *text, trn_grid grid) {
    const struct field_program *program = fixture_program(fixture, text);
    float *values = ARENA_TAKE(&fixture->arena, float, grid_size(grid));
    expect(values && field_run_grid(program, &grid, (struct field_arrays){.outputs = &values},
                                    &fixture->arena),
           "no values");
    return values;
}

// With the inputs p and q.
static inline float fixture_value(struct fixture *fixture, const char *text, trn_position position,
                                  float p, float q) {
    float value = NAN, *output = &value;
    const float *inputs[] = {&p, &q};
    struct field_arrays arrays = {.inputs = inputs, .outputs = &output};
    expect(field_run_points(fixture_program(fixture, text), &position, 1, arrays, &fixture->arena),
           "no value");
    return value;
}

static inline float fixture_at(struct fixture *fixture, const char *text, int64_t x, int64_t y,
                               int64_t z) {
    return fixture_value(fixture, text, (trn_position){x, y, z}, 0, 0);
}

#endif
