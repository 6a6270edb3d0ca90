// Times a field by itself, on a tile of columns.
#include "base/platform.h"
#include "field/program.h"
#include "world/world.h"

#include <math.h>
#include <terrane/tools_recipe.h>

// The least of a few runs is the one that nothing interrupted.
enum { SIDE = TRN_CHUNK_SIZE, RUNS = 4 };

static bool measure(const struct recipe *recipe, size_t field, struct field_cost *cost,
                    struct arena *scratch) {
    struct field_plan plan = {.outputs = &recipe->fields[field], .output_count = 1};
    const struct field_program *program = field_program_create(recipe->graph, plan, scratch);
    float *zeros = ARENA_NEW(scratch, float, SIDE *SIDE);
    float *values = ARENA_TAKE(scratch, float, SIDE *SIDE);
    if (!program || !zeros || !values) {
        return false;
    }
    *cost = (struct field_cost){.nanoseconds = INFINITY};
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *step = &program->instructions[i];
        if (step->operation == OP_NOISE || step->operation == OP_FREE_NOISE) {
            cost->noises += ((const struct noise *)step->detail)->octave_count;
        }
    }
    const float *inputs[INPUT_COUNT];
    for (int i = 0; i < INPUT_COUNT; i++) {
        inputs[i] = zeros;
    }
    struct field_arrays arrays = {.inputs = inputs, .outputs = &values};
    for (int run = 0; run < RUNS; run++) {
        double start = platform_seconds();
        if (!field_run_grid(program, &(trn_grid){0, 0, 0, SIDE, 1, SIDE, 1}, arrays, scratch)) {
            return false;
        }
        double seconds = platform_seconds() - start;
        cost->nanoseconds = fmin(cost->nanoseconds, seconds * 1e9 / (SIDE * SIDE));
    }
    return true;
}

bool field_measure(trn_world *world, size_t field, struct field_cost *cost) {
    struct arena *scratch = jobs_enter(world->generator.jobs);
    if (!scratch) {
        return false;
    }
    bool measured = measure(world->generator.recipe, field, cost, scratch);
    jobs_leave(world->generator.jobs, scratch);
    return measured;
}
