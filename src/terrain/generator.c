#include "terrain/generator.h"

#include "terrain/flora/flora.h"
#include "terrain/underground/underground.h"

const struct field_program *generator_program(const struct generator *generator,
                                              const field_id *fields, int count,
                                              struct arena *arena) {
    struct field_plan plan = {.outputs = fields, .output_count = count};
    return field_program_create(generator->recipe->graph, plan, arena);
}

// Watersheds get the largest share of the budget, since they take the longest to make again.
bool generator_start(struct generator *generator, struct arena *arena, size_t cache_bytes) {
    size_t share = cache_bytes / 16;
    return (generator->water =
                water_create(generator->recipe, generator->jobs, arena, 8 * share)) &&
           (generator->columns = column_stage_create(generator, arena, 4 * share)) &&
           (generator->underground = underground_create(generator, arena, 2 * share)) &&
           (generator->surface = surface_stage_create(generator, arena, share)) &&
           (generator->flora = flora_create(generator, arena, share));
}

void generator_destroy(struct generator *generator) {
    if (generator->flora) {
        flora_destroy(generator->flora);
    }
    if (generator->surface) {
        surface_stage_destroy(generator->surface);
    }
    if (generator->underground) {
        underground_destroy(generator->underground);
    }
    if (generator->columns) {
        column_stage_destroy(generator->columns);
    }
    water_destroy(generator->water);
}
