#include "terrain/underground/lattice.h"

bool neighbourhood_get(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                       struct neighbourhood *around, struct arena *scratch) {
    *around = (struct neighbourhood){.x = tile_x * CHUNK_SIZE, .z = tile_z * CHUNK_SIZE};
    for (int z = 0; z < 3; z++) {
        for (int x = 0; x < 3; x++) {
            around->tiles[z][x] =
                columns_of_tile(generator, tile_x + x - 1, tile_z + z - 1, scratch);
            if (!around->tiles[z][x].value) {
                return false;
            }
        }
    }
    return true;
}

void neighbourhood_release(const struct neighbourhood *around) {
    for (int i = 0; i < 9; i++) {
        cache_release(around->tiles[i / 3][i % 3]);
    }
}

static struct lattice lattice_around_tile(int shift, int margin) {
    int spacing = 1 << shift, size = CHUNK_SIZE + 2 * margin, offset = -margin & (spacing - 1);
    return (struct lattice){.shift = shift,
                            .size = size,
                            .offset = offset,
                            .points = (offset + size - 1 + spacing - 1) / spacing + 1,
                            .layers = CHUNK_SIZE / spacing + 1};
}

bool footing_gather(const struct neighbourhood *around, int shift, int margin,
                    struct footing *footing, struct arena *arena) {
    struct lattice lattice = lattice_around_tile(shift, margin);
    int count = lattice.points * lattice.points, first = -margin - lattice.offset;
    float *inputs = ARENA_TAKE(arena, float, INPUT_COUNT *count);
    int32_t *top = ARENA_TAKE(arena, int32_t, count);
    uint8_t *biome = ARENA_TAKE(arena, uint8_t, count);
    if (!inputs || !top || !biome) {
        return false;
    }
    for (int row = 0, i = 0; row < lattice.points; row++) {
        for (int point = 0; point < lattice.points; point++, i++) {
            int x = first + (point << shift), z = first + (row << shift);
            const struct columns *tile = neighbourhood_tile(around, x, z);
            int index = tile_index(within_chunk(x), within_chunk(z));
            for (int input = 0; input < INPUT_COUNT; input++) {
                inputs[input * count + i] = tile->inputs[input][index];
            }
            top[i] = tile->top[index];
            biome[i] = tile->biome[index];
        }
    }
    *footing = (struct footing){.lattice = lattice, .top = top, .biome = biome};
    footing->grid = (trn_grid){.x = around->x + first,
                               .z = around->z + first,
                               .width = lattice.points,
                               .height = 1,
                               .depth = lattice.points,
                               .step = 1 << shift};
    for (int input = 0; input < INPUT_COUNT; input++) {
        footing->inputs[input] = inputs + input * count;
    }
    return true;
}

bool footing_run(const struct footing *footing, const struct field_program *program,
                 int64_t chunk_y, float *const *outputs, struct arena *scratch) {
    trn_grid grid = footing->grid;
    grid.y = chunk_y * CHUNK_SIZE;
    grid.height = footing->lattice.layers;
    return field_run_grid(program, &grid,
                          (struct field_arrays){.inputs = footing->inputs, .outputs = outputs},
                          scratch);
}

float *band_test_begin(const struct generator *generator, struct lattice lattice, struct band band,
                       struct band_test *test, struct arena *scratch) {
    int columns = lattice.points * lattice.points;
    float *values = ARENA_TAKE(scratch, float, columns *lattice.layers);
    *test = (struct band_test){.lattice = lattice,
                               .values = values,
                               .low = band.low,
                               .high = band.high,
                               .skips_nothing = generator->skips_nothing,
                               .profiles = ARENA_TAKE(scratch, struct profile, columns)};
    return test->profiles ? values : NULL;
}

bool volume_programs_create(const struct generator *generator, const struct volume *volume,
                            struct volume_programs *programs, struct arena *arena) {
    const struct field_graph *graph = generator->recipe->graph;
    for (int i = 0; i < volume->band_count; i++) {
        const struct band *band = &volume->bands[i];
        struct field_facts facts = field_facts(graph, band->field);
        programs->is_empty |= facts.high <= band->low || facts.low > band->high;
        programs->bands[i] = field_program_create(
            graph, (struct field_plan){.outputs = &band->field, .output_count = 1}, arena);
        if (!programs->bands[i]) {
            return false;
        }
    }
    return true;
}
