// Preparing the flora stage, and the small choices that its parts have in common.
#include "terrain/flora/stage.h"

#include "terrain/flora/structures.h"
#include "terrain/flora/tile_flora.h"
#include "terrain/flora/tree_candidates.h"
#include "terrain/flora/tree_shapes.h"

#include <string.h>

static bool prepare_stand(const struct generator *generator, struct flora *flora, int biome,
                          int index, struct arena *arena) {
    const struct stand *stand = &flora->recipe->biomes[biome].stands[index];
    const struct field_graph *graph = generator->recipe->graph;
    float size = clamp_float(field_facts(graph, stand->size).high, 0, TREE_SIZE_LIMIT);
    for (int i = 0; i < stand->kind_count; i++) {
        const struct tree_kind *kind = &flora->recipe->trees[stand->kinds[i]];
        // The half block covers any rounding in a tree's own height.
        int reach = tree_shapes_reach(kind, kind->height.high * size + 0.5f);
        flora->tree_reach = max_int(flora->tree_reach, reach);
        float radius = kind->model ? kind->model->shape->radius : (float)reach + 0.5f;
        flora->tree_radius = max_float(flora->tree_radius, radius);
    }
    flora->most_spacing = max_float(flora->most_spacing, stand->spacing);

    field_id outputs[STAND_WEIGHTS + FLORA_CHOICE_LIMIT] = {stand->density, stand->size};
    memcpy(outputs + STAND_WEIGHTS, stand->weights, sizeof stand->weights);
    struct biome_programs *programs = &flora->biomes[biome];
    programs->most_densities[index] = field_facts(graph, stand->density).high;
    programs->stands[index] =
        generator_program(generator, outputs, STAND_WEIGHTS + stand->kind_count, arena);
    return programs->stands[index];
}

static bool prepare_biome(const struct generator *generator, struct flora *flora, int index,
                          struct arena *arena) {
    const struct biome_flora *biome = &flora->recipe->biomes[index];
    flora->most_stands = max_int(flora->most_stands, biome->stand_count);
    for (int i = 0; i < biome->stand_count; i++) {
        if (!prepare_stand(generator, flora, index, i, arena)) {
            return false;
        }
    }
    if (!biome->plant_count) {
        return true;
    }
    flora->biomes[index].plants =
        generator_program(generator, biome->plant_densities, biome->plant_count, arena);
    return flora->biomes[index].plants;
}

static bool prepare_programs(const struct generator *generator, struct flora *flora,
                             struct arena *arena) {
    const struct flora_recipe *recipe = flora->recipe;
    flora->biomes = ARENA_NEW(arena, struct biome_programs, generator->recipe->biome_count);
    flora->structure_conditions = arena_take(arena, recipe->structure_count + 1, sizeof(void *));
    bool ok = flora->biomes && flora->structure_conditions;
    for (int i = 0; ok && i < generator->recipe->biome_count; i++) {
        ok = prepare_biome(generator, flora, i, arena);
    }
    for (int i = 0; ok && i < recipe->structure_count; i++) {
        flora->structure_conditions[i] =
            generator_program(generator, &recipe->structures[i].where, 1, arena);
        ok = flora->structure_conditions[i];
    }
    return ok;
}

struct flora *flora_create(const struct generator *generator, struct cache_set *caches,
                           struct arena *arena) {
    struct flora *flora = ARENA_NEW(arena, struct flora, 1);
    if (!flora || !generator->recipe->flora) {
        return flora;
    }
    flora->recipe = generator->recipe->flora;
    flora->tree_shapes = tree_shapes_create(generator->recipe, arena);
    flora->candidates = cache_set_open(caches, "tree_candidates", tree_candidates_make);
    flora->structures = cache_set_open(caches, "structures", structure_make);
    flora->tiles = cache_set_open(caches, "tile_flora", tile_flora_make);
    if (!flora->tree_shapes || !flora->candidates || !flora->structures || !flora->tiles ||
        !prepare_programs(generator, flora, arena)) {
        flora_destroy(flora);
        return NULL;
    }
    return flora;
}

void flora_destroy(struct flora *flora) {
    if (flora) {
        tree_shapes_destroy(flora->tree_shapes);
    }
}

int flora_pick(const float *weights, int count, float roll) {
    float total = 0;
    for (int i = 0; i < count; i++) {
        total += max_float(weights[i], 0);
    }
    float left = roll * total;
    int picked = -1;
    for (int i = 0; i < count && left >= 0; i++) {
        if (weights[i] > 0) {
            picked = i;
            left -= weights[i];
        }
    }
    return picked;
}

void flora_swap_leaves(const struct biome_flora *biome, const trn_block *blocks, int count,
                       float roll, struct placement *placement) {
    for (const struct leaf_swap *swap = biome->swaps; swap < biome->swaps + biome->swap_count;
         swap++) {
        for (int i = 0; i < count; i++) {
            if (blocks[i] == swap->from) {
                placement->swap_from = swap->from;
                placement->swap_to = swap->to[flora_pick(swap->weights, swap->count, roll)];
                return;
            }
        }
    }
}
