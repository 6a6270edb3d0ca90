// A graph for tests, with a curve, two parameters and two inputs defined.
#ifndef TERRANE_TESTS_FIELD_SUPPORT_H
#define TERRANE_TESTS_FIELD_SUPPORT_H

#include "field/field.h"
#include "support/testing.h"

#define FAR INT64_C(1000000000000)

struct bench {
    struct arena arena;
    struct field_graph *graph;
    trn_error error;
};

static inline struct source_text source_of(const char *text) {
    return (struct source_text){.text = text, .place = {"test.yaml", 1, 1}};
}

static inline void bench_open_with(struct bench *bench, uint64_t seed, enum simd_set simd) {
    static const struct curve_point shelf[] = {{-1, -90}, {-0.1f, -8}, {0, 0}, {0.3f, 40}, {1, 40}};
    struct place place = {"test.yaml", 7, 3};
    bench->arena = arena_make(&memory_default, 1 << 16);
    struct field_graph *graph = bench->graph = field_graph_create(&bench->arena, seed, simd);
    expect(graph && field_define_curve(graph, "shelf", place, shelf, 5, NULL) &&
               field_define_constant(graph, "relief", place, 420, NULL) &&
               field_define_constant(graph, "far", place, (double)FAR + 1, NULL) &&
               field_define_input(graph, "p", 0, NULL) && field_define_input(graph, "q", 1, NULL),
           "no graph");
}

static inline void bench_open(struct bench *bench) {
    enum simd_set simd;
    expect(simd_choose(&simd, NULL), "no instruction set");
    bench_open_with(bench, 1, simd);
}

static inline void bench_close(struct bench *bench) {
    arena_destroy(&bench->arena);
}

static inline void bench_define(struct bench *bench, const char *name, const char *text) {
    struct source_text source = source_of(text);
    expect(field_define(bench->graph, name, source.place, source, &bench->error), "%s",
           bench->error.message);
}

static inline field_id bench_compile(struct bench *bench, const char *text) {
    field_id field = FIELD_NONE;
    expect(field_compile(bench->graph, "test", source_of(text), &field, &bench->error), "%s: %s",
           text, bench->error.message);
    return field;
}

static inline const struct field_program *bench_program(struct bench *bench, const char *text) {
    field_id field = bench_compile(bench, text);
    const struct field_program *program = field_program_create(
        bench->graph, (struct field_plan){.outputs = &field, .output_count = 1}, &bench->arena);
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

// The values live as long as the bench.
static inline float *bench_grid(struct bench *bench, const char *text, trn_grid grid) {
    const struct field_program *program = bench_program(bench, text);
    float *values = ARENA_TAKE(&bench->arena, float, grid_size(grid));
    expect(values && field_run_grid(program, &grid, (struct field_arrays){.outputs = &values},
                                    &bench->arena),
           "no values");
    return values;
}

// With the inputs p and q.
static inline float bench_value(struct bench *bench, const char *text, trn_position position,
                                float p, float q) {
    float value = NAN, *output = &value;
    const float *inputs[] = {&p, &q};
    struct field_arrays arrays = {.inputs = inputs, .outputs = &output};
    expect(field_run_points(bench_program(bench, text), &position, 1, arrays, &bench->arena),
           "no value");
    return value;
}

static inline float bench_at(struct bench *bench, const char *text, int64_t x, int64_t y,
                             int64_t z) {
    return bench_value(bench, text, (trn_position){x, y, z}, 0, 0);
}

#endif
