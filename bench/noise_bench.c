// Five-octave noise through the public API on one thread, beside stb_perlin.
//
// Both sides sum five octaves with wavelengths from 256 down to 16 blocks, at the same positions.
// Our times include finding the field by name, and each side's best round counts.
#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum { EDGE = 32, SAMPLES = EDGE * EDGE * EDGE, SEEDS = 3, ROUNDS = 12, CALLS = 8 };

#define WAVELENGTH 256.0f
#define FAR INT64_C(1000000000000)

static const char recipe[] = "terrane: 1\n"
                             "fields:\n"
                             "  height: 0\n"
                             "  perlin2: fbm(perlin, 256, 5)\n"
                             "  perlin3: fbm(perlin3, 256, 5)\n"
                             "  value3: fbm(value3, 256, 5)\n"
                             "  simplex2: fbm(simplex, 256, 5)\n"
                             "  simplex3: fbm(simplex3, 256, 5)\n"
                             "  cellular2: fbm(cellular, 256, 5)\n"
                             "blocks: {stone: {}}\n"
                             "biomes: {land: {ground: stone}}\n";

enum method { ON_FLAT_GRID, ON_TALL_GRID, AT_POINTS, BY_STB };

struct work {
    const char *field;
    enum method method;
    int64_t x;
};

struct bench {
    trn_world *worlds[SEEDS];
    trn_position points[SAMPLES];
    float values[SAMPLES];
};

static void run_stb(struct bench *bench) {
    for (int i = 0; i < SAMPLES; i++) {
        trn_position point = bench->points[i];
        bench->values[i] =
            stb_perlin_fbm_noise3((float)point.x / WAVELENGTH, (float)point.y / WAVELENGTH,
                                  (float)point.z / WAVELENGTH, 2, 0.5f, 5);
    }
}

static void run(struct bench *bench, struct work work, int call) {
    trn_world *world = bench->worlds[call % SEEDS];
    trn_error error;
    trn_grid flat = {work.x + call * 256, 0, 0, 256, 1, SAMPLES / 256, 1};
    trn_grid tall = {work.x + call * EDGE, 0, 0, EDGE, EDGE, EDGE, 1};
    if (work.method == BY_STB) {
        run_stb(bench);
    } else if (work.method == AT_POINTS) {
        require(
            trn_world_field_at(world, work.field, bench->points, SAMPLES, bench->values, &error),
            &error);
    } else {
        require(trn_world_field(world, work.field, work.method == ON_FLAT_GRID ? &flat : &tall,
                                bench->values, &error),
                &error);
    }
}

static double time_round(struct bench *bench, struct work work) {
    double start = processor_seconds();
    for (int call = 0; call < CALLS; call++) {
        run(bench, work, call);
    }
    return (processor_seconds() - start) * 1e9 / (CALLS * SAMPLES);
}

// The two sides take turns, so that a busy machine slows both.
static void measure(struct bench *bench, struct row row, struct work ours, struct work peer) {
    row.unit = "ns a sample";
    row.value = row.peer_value = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        row.value = fmin(row.value, time_round(bench, ours));
        if (row.peer) {
            row.peer_value = fmin(row.peer_value, time_round(bench, peer));
        }
    }
    report(row);
}

static void measure_alone(struct bench *bench, const char *title, struct work work) {
    measure(bench, (struct row){.work = title}, work, work);
}

int main(void) {
    static struct bench bench;
    for (int seed = 0; seed < SEEDS; seed++) {
        trn_error error;
        trn_world_options options = {.size = sizeof options,
                                     .seed = (uint64_t)seed,
                                     .recipe = &(trn_file){"noise.yaml", recipe, strlen(recipe)},
                                     .threads = TRN_NO_THREADS};
        bench.worlds[seed] = trn_world_create(&options, &error);
        require(bench.worlds[seed] != NULL, &error);
    }
    for (int i = 0; i < SAMPLES; i++) {
        bench.points[i] = (trn_position){i % EDGE, i / (EDGE * EDGE), i / EDGE % EDGE};
    }
    struct work stb = {.method = BY_STB}, grid = {"perlin3", ON_TALL_GRID, 0};
    measure(&bench,
            (struct row){"Perlin 3D, 5 octaves, at points", .peer = "stb_perlin", .target = "3.5x"},
            (struct work){"perlin3", AT_POINTS, 0}, stb);
    measure(&bench,
            (struct row){"Perlin 3D, 5 octaves, on a grid", .peer = "stb_perlin", .target = "40x"},
            grid, stb);
    measure(&bench, (struct row){"the same grid at x = 10^12", .peer = "at the origin"},
            (struct work){"perlin3", ON_TALL_GRID, FAR}, grid);
    measure_alone(&bench, "Perlin 2D, 5 octaves", (struct work){"perlin2", ON_FLAT_GRID, 0});
    measure_alone(&bench, "value 3D, 5 octaves", (struct work){"value3", ON_TALL_GRID, 0});
    measure_alone(&bench, "simplex 2D, 5 octaves", (struct work){"simplex2", ON_FLAT_GRID, 0});
    measure_alone(&bench, "simplex 3D, 5 octaves", (struct work){"simplex3", ON_TALL_GRID, 0});
    measure_alone(&bench, "cellular 2D, 5 octaves", (struct work){"cellular2", ON_FLAT_GRID, 0});
    for (int seed = 0; seed < SEEDS; seed++) {
        trn_world_destroy(bench.worlds[seed]);
    }
    return 0;
}
