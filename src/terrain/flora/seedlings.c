#include "terrain/flora/seedlings.h"

#include "land/samples.h"
#include "terrain/flora/nursery.h"

#include <string.h>

enum {
    CELLS_ACROSS = CHUNK_SIZE / STAND_CELL,
    CELL_COUNT = CELLS_ACROSS * CELLS_ACROSS,
    CELL_AREA = STAND_CELL * STAND_CELL,
};

// The cells whose roll may yet pass, once the fields are known.
struct tries {
    int count;
    int columns[CELL_COUNT];
    uint64_t hashes[CELL_COUNT];
};

struct sowing {
    const struct generator *generator;
    struct arena *scratch;
    trn_position position;
    struct tile tile;
    struct seedling *items;
    int count;
};

// The density above which a cell has a tree.
static float threshold_of(uint64_t hash) {
    return hash_unit(hash) * (100.0f / CELL_AREA);
}

static void roll_cells(const struct sowing *sowing, int stand, struct tries *tries) {
    const struct flora *flora = sowing->generator->flora;
    uint64_t salt =
        hash_cell3(flora->recipe->tree_salt, sowing->position.x, stand, sowing->position.z);
    tries->count = 0;
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        uint64_t hash = hash_combine(salt, (uint64_t)cell);
        int column =
            tile_index(cell % CELLS_ACROSS * STAND_CELL + (int)(hash % STAND_CELL),
                       cell / CELLS_ACROSS * STAND_CELL + (int)(hash / STAND_CELL % STAND_CELL));
        const struct biome_programs *programs = &flora->biomes[sowing->tile.columns->biome[column]];
        tries->columns[tries->count] = column;
        tries->hashes[tries->count] = hash;
        tries->count +=
            programs->stands[stand] && (sowing->generator->skips_nothing ||
                                        threshold_of(hash) < programs->most_densities[stand]);
    }
}

// Takes out the tries that lie in the same biome as the first.
static void take_one_biome(struct tries *tries, const uint8_t *biomes, struct tries *taken) {
    int biome = biomes[tries->columns[0]];
    int count = tries->count;
    tries->count = taken->count = 0;
    for (int i = 0; i < count; i++) {
        struct tries *into = biomes[tries->columns[i]] == biome ? taken : tries;
        into->columns[into->count] = tries->columns[i];
        into->hashes[into->count++] = tries->hashes[i];
    }
}

// `values` holds the stand's fields at the column. Fails only when out of memory.
static bool sow(struct sowing *sowing, int index, int column, uint64_t hash, const float *values) {
    const struct flora *flora = sowing->generator->flora;
    const struct tile *tile = &sowing->tile;
    const struct biome_flora *biome = &flora->recipe->biomes[tile->columns->biome[column]];
    const struct stand *stand = &biome->stands[index];
    struct random random = {hash};
    int picked = flora_pick(values + STAND_WEIGHTS, stand->kind_count, random_unit(&random));
    if (picked < 0) {
        return true;
    }
    const struct tree_kind *kind = &flora->recipe->trees[stand->kinds[picked]];
    int32_t top = tile->surface.top[column];
    float height = random_between(&random, kind->height.low, kind->height.high) *
                   clamp_float(values[STAND_SIZE], 0, TREE_SIZE_LIMIT);
    if ((kind->model ? values[STAND_SIZE] <= 0 : round_to_int(height) < TREE_LEAST_HEIGHT) ||
        flora_water_depth(tile->columns, column, top) > kind->wades ||
        !flora_can_stand(sowing->generator, tile, column, &kind->soil)) {
        return true;
    }

    struct seedling *seedling = &sowing->items[sowing->count++];
    *seedling = (struct seedling){.spacing = stand->spacing, .stand = index};
    seedling->priority = (uint32_t)random_next(&random);
    struct placement *placement = &seedling->placement;
    placement->pose.anchor =
        (trn_position){sowing->position.x * CHUNK_SIZE + column % CHUNK_SIZE, top - kind->sink,
                       sowing->position.z * CHUNK_SIZE + column / CHUNK_SIZE};
    float leaf_roll = random_unit(&random);
    if (kind->model) {
        placement->shape = kind->model->shape;
        placement->pose.turn = model_random_turn(kind->model, &random);
        flora_swap_leaves(biome, kind->model->blocks, kind->model->block_count, leaf_roll,
                          placement);
        return true;
    }
    placement->pose.turn = random_below(&random, TURN_COUNT);
    flora_swap_leaves(biome, &kind->form.leaves, 1, leaf_roll, placement);
    placement->shape =
        nursery_shape(flora->nursery, stand->kinds[picked], height, stand->is_approximate,
                      random_below(&random, TREE_VARIANTS), sowing->scratch);
    return placement->shape;
}

static bool sow_biome(struct sowing *sowing, int index, const struct tries *tries) {
    const struct flora *flora = sowing->generator->flora;
    int biome = sowing->tile.columns->biome[tries->columns[0]];
    int output_count = STAND_WEIGHTS + flora->recipe->biomes[biome].stands[index].kind_count;
    float **outputs = samples_arrays(sowing->scratch, output_count, (size_t)tries->count);
    if (!outputs || !columns_run_at(sowing->tile.columns, tries->columns, tries->count,
                                    flora->biomes[biome].stands[index], outputs, sowing->scratch)) {
        return false;
    }
    for (int i = 0; i < tries->count; i++) {
        if (threshold_of(tries->hashes[i]) >= outputs[STAND_DENSITY][i]) {
            continue;
        }
        float values[STAND_WEIGHTS + FLORA_CHOICE_LIMIT] = {0};
        for (int output = 0; output < output_count; output++) {
            values[output] = outputs[output][i];
        }
        if (!sow(sowing, index, tries->columns[i], tries->hashes[i], values)) {
            return false;
        }
    }
    return true;
}

static bool sow_tile(struct sowing *sowing) {
    int stand_count = sowing->generator->flora->most_stands;
    sowing->items = ARENA_TAKE(sowing->scratch, struct seedling, stand_count * CELL_COUNT + 1);
    bool ok = sowing->items;
    for (int stand = 0; ok && stand < stand_count; stand++) {
        struct tries tries = {0};
        roll_cells(sowing, stand, &tries);
        while (ok && tries.count) {
            struct tries taken = {0};
            take_one_biome(&tries, sowing->tile.columns->biome, &taken);
            ok = sow_biome(sowing, stand, &taken);
        }
    }
    return ok;
}

static const struct seedlings *keep(const struct sowing *sowing, struct arena *storage) {
    struct seedlings *seedlings = ARENA_TAKE(storage, struct seedlings, 1);
    struct seedling *items = ARENA_TAKE(storage, struct seedling, sowing->count + 1);
    if (!seedlings || !items) {
        return NULL;
    }
    seedlings->items = memcpy(items, sowing->items, sizeof *items * sowing->count);
    seedlings->count = sowing->count;
    for (int stand = 0, start = 0; stand <= STAND_LIMIT; stand++) {
        while (start < sowing->count && items[start].stand < stand) {
            start++;
        }
        seedlings->stand_starts[stand] = start;
    }
    memcpy(seedlings->biomes, sowing->tile.columns->biome, sizeof seedlings->biomes);
    seedlings->biome_set = sowing->tile.columns->biomes;
    return seedlings;
}

const void *seedlings_make(void *context, trn_position tile, struct arena *storage) {
    const struct stage_work *work = context;
    struct arena_mark mark = arena_mark(work->scratch);
    struct sowing sowing = {work->generator, work->scratch, .position = tile};
    bool ok =
        tile_get(work->generator, tile.x, tile.z, &sowing.tile, work->scratch) && sow_tile(&sowing);
    const struct seedlings *seedlings = ok ? keep(&sowing, storage) : NULL;
    tile_release(&sowing.tile);
    arena_rewind(work->scratch, mark);
    return seedlings;
}

bool surroundings_open(struct surroundings *surroundings, struct stage_work work, trn_position tile,
                       int reach) {
    trn_box tiles = box_chunks(footprint_widened(chunk_box(tile), reach));
    *surroundings = (struct surroundings){
        work, tiles, ARENA_NEW(work.scratch, struct cache_hold, tiles.width * tiles.depth)};
    return surroundings->holds;
}

void surroundings_close(struct surroundings *surroundings) {
    int64_t count = surroundings->tiles.width * surroundings->tiles.depth;
    for (int64_t i = 0; surroundings->holds && i < count; i++) {
        cache_release(surroundings->holds[i]);
    }
}

const struct seedlings *surroundings_at(struct surroundings *surroundings, int64_t tile_x,
                                        int64_t tile_z) {
    trn_box tiles = surroundings->tiles;
    struct cache_hold *hold =
        &surroundings->holds[(tile_z - tiles.z) * tiles.width + tile_x - tiles.x];
    if (!hold->value) {
        *hold = cache_get(surroundings->work.generator->flora->seedlings,
                          (trn_position){.x = tile_x, .z = tile_z}, &surroundings->work,
                          surroundings->work.scratch);
    }
    return hold->value;
}
