// The work of trees, plants and structures, and the tiles that they make a chunk read.
#include "terrain/flora/nursery.h"
#include "terrain/workload/ledger.h"

#include <string.h>

enum { TIME_OF_STRIP = 4, TIME_OF_BASE_CELL = 8 };

static double strip_count(const struct shape *shape, int layers) {
    double count = 0;
    for (int part = 0; part < SHAPE_PART_COUNT; part++) {
        count += max_int((int)shape->strips[part][0].layer_starts[layers],
                         (int)shape->strips[part][1].layer_starts[layers]);
    }
    return count;
}

// ---- Trees.

static struct range heights_in_stand(const struct recipe *recipe, const struct stand *stand,
                                     const struct tree_kind *kind) {
    struct field_facts size = field_facts(recipe->graph, stand->size);
    return (struct range){kind->height.low * clamp_float(size.low, 0, TREE_SIZE_LIMIT),
                          kind->height.high * clamp_float(size.high, 0, TREE_SIZE_LIMIT)};
}

// Of the widest and the slowest kind in a stand.
struct tree_bounds {
    double reach, stamping_time;
};

static struct tree_bounds bound_stand(const struct recipe *recipe, const struct stand *stand) {
    struct tree_bounds most = {0};
    for (int i = 0; i < stand->kind_count; i++) {
        const struct tree_kind *kind = &recipe->flora->trees[stand->kinds[i]];
        float height = heights_in_stand(recipe, stand, kind).high;
        double reach = nursery_reach(kind, height), side = 2 * reach + 1;
        double strips = side * (side / STRIP_CELLS + 1) * CHUNK_SIZE, base = side;
        if (kind->model) {
            strips = strip_count(kind->model->shape, kind->model->shape->height);
            base = fmin(strip_count(kind->model->shape, 1) * STRIP_CELLS, CHUNK_AREA);
        }
        most.reach = fmax(most.reach, reach);
        most.stamping_time =
            fmax(most.stamping_time, strips * TIME_OF_STRIP + base * TIME_OF_BASE_CELL);
    }
    return most;
}

// How far the widest tree reaches, and how far off a rival of any tree may stand.
struct reaches {
    double tree, rival;
};

static struct reaches find_reaches(const struct recipe *recipe) {
    double tree = 0, spacing = 0, spaced_reach = 0;
    for (int i = 0; i < recipe->biome_count; i++) {
        const struct biome_flora *biome = &recipe->flora->biomes[i];
        for (int k = 0; k < biome->stand_count; k++) {
            double reach = bound_stand(recipe, &biome->stands[k]).reach;
            tree = fmax(tree, reach);
            spacing = fmax(spacing, biome->stands[k].spacing);
            spaced_reach = fmax(spaced_reach, biome->stands[k].spacing * reach);
        }
    }
    return (struct reaches){tree, spaced_reach + spacing * tree};
}

static double time_of_stand(const struct recipe *recipe, const struct stand *stand,
                            struct reaches reaches) {
    enum { CELL_AREA = 16, TIME_OF_RIVAL = 2, TIME_OF_RIVALS_TILE = 20 };
    struct tree_bounds bounds = bound_stand(recipe, stand);
    double density = fmax(field_facts(recipe->graph, stand->density).high / 100, 0);
    double a_column = fmin(density, 1.0 / CELL_AREA);
    double trees = a_column * squared(CHUNK_SIZE + 2 * bounds.reach);
    double rival_tiles = squared(tiles_across(2 * stand->spacing * (bounds.reach + reaches.tree)));
    double rivalry = rival_tiles * (TIME_OF_RIVALS_TILE + a_column * CHUNK_AREA * TIME_OF_RIVAL);
    return trees * (rivalry + bounds.stamping_time);
}

static void charge_biomes(struct ledger *ledger, struct reaches reaches) {
    enum { TRIES_A_TILE = 64 };
    const struct recipe *recipe = ledger->recipe;
    double slowest = 0;
    int slowest_biome = 0;
    for (int i = 0; i < recipe->biome_count; i++) {
        const struct biome_flora *biome = &recipe->flora->biomes[i];
        struct cause cause = {"biomes", i, "running the fields of this biome's trees and plants"};
        struct field_weight plants =
            ledger_add_program(ledger, cause, biome->plant_densities, biome->plant_count);
        ledger_charge(ledger, cause, plants.sample_time * CHUNK_AREA);
        double time = 0;
        for (const struct stand *stand = biome->stands; stand < biome->stands + biome->stand_count;
             stand++) {
            field_id fields[2 + FLORA_CHOICE_LIMIT] = {stand->density, stand->size};
            memcpy(fields + 2, stand->weights, sizeof stand->weights);
            struct field_weight weight =
                ledger_add_program(ledger, cause, fields, 2 + stand->kind_count);
            ledger_charge(ledger, cause,
                          ledger->tile_count *
                              (weight.point_time + TRIES_A_TILE * weight.sample_time));
            time += time_of_stand(recipe, stand, reaches);
        }
        slowest_biome = time > slowest ? i : slowest_biome;
        slowest = fmax(slowest, time);
    }
    struct cause cause = {"biomes", slowest_biome,
                          "placing this biome's trees, for their width and density"};
    ledger_charge(ledger, cause, slowest);
}

// Every variant is charged, and not only those near the first chunk, since all are kept for good.
static void charge_growth(struct ledger *ledger) {
    const struct recipe *recipe = ledger->recipe;
    struct range heights[FLORA_KIND_LIMIT] = {0};
    for (int i = 0; i < recipe->biome_count; i++) {
        const struct biome_flora *biome = &recipe->flora->biomes[i];
        for (const struct stand *stand = biome->stands; stand < biome->stands + biome->stand_count;
             stand++) {
            for (int k = 0; k < stand->kind_count; k++) {
                struct range *all = &heights[stand->kinds[k]];
                struct range own =
                    heights_in_stand(recipe, stand, &recipe->flora->trees[stand->kinds[k]]);
                all->low = all->high > 0 ? min_float(all->low, own.low) : own.low;
                all->high = max_float(all->high, own.high);
            }
        }
    }
    for (int i = 0; i < recipe->flora->tree_count; i++) {
        if (heights[i].high > 0) {
            struct nursery_cost cost = nursery_cost(&recipe->flora->trees[i].form, heights[i]);
            ledger_charge(ledger,
                          (struct cause){"trees", i, "growing this tree at all of its heights"},
                          cost.nanoseconds + TIME_OF_BYTE * cost.bytes);
        }
    }
}

// ---- Structures.

static double width_of(const struct structure_kind *kind) {
    return 2 * kind->reach + 1;
}

// How many of a kind's squares are expected to have their try within `margin` of a square of that
// side. A chunk's own square is that of all the crowns that reach into it.
static double squares_near(const struct structure_kind *kind, double side, int margin) {
    return squared((side + 2 * margin + width_of(kind)) / kind->spacing);
}

// The squares of one kind that a chunk looks into, for their own sites or for rivals of others.
static double squares_searched(const struct flora_recipe *flora, const struct structure_kind *kind,
                               struct reaches reaches) {
    double count = squares_near(kind, CHUNK_SIZE + 4 * reaches.tree, kind->clearing);
    for (const struct structure_kind *asker = flora->structures;
         asker < flora->structures + flora->structure_count; asker++) {
        if (asker != kind && asker->spacing <= kind->spacing) {
            double sites =
                asker->chance * squares_near(asker, CHUNK_SIZE + 4 * reaches.tree, asker->clearing);
            count += sites *
                     squares_near(kind, width_of(asker), max_int(asker->clearing, kind->clearing));
        }
    }
    return count;
}

// The same, counting no square twice.
static double squares_reached(const struct flora_recipe *flora, const struct structure_kind *kind,
                              struct reaches reaches) {
    double margin = 0;
    for (const struct structure_kind *asker = flora->structures;
         asker < flora->structures + flora->structure_count; asker++) {
        if (asker != kind && asker->spacing <= kind->spacing) {
            margin = fmax(margin, width_of(asker) + 2 * asker->clearing);
        }
    }
    return fmin(squares_searched(flora, kind, reaches),
                squares_near(kind, CHUNK_SIZE + 4 * reaches.tree + 2 * margin, kind->clearing));
}

// One site of the widest kind is allowed for, however rare it is.
static double tiles_of_structures(const struct flora_recipe *flora, struct reaches reaches) {
    double scattered = 0, widest = 0, farthest = 0;
    for (int i = 0; i < flora->structure_count; i++) {
        const struct structure_kind *kind = &flora->structures[i];
        double tiles = squared(tiles_across(width_of(kind)));
        scattered += kind->chance * squares_reached(flora, kind, reaches) * tiles;
        widest = fmax(widest, tiles);
        farthest = fmax(farthest, width_of(kind) + kind->clearing);
    }
    double all = squared(tiles_across(CHUNK_SIZE + 4 * reaches.tree + 4 * farthest));
    return fmin(fmax(scattered, widest), all);
}

static void charge_structure(struct ledger *ledger, int index, struct reaches reaches) {
    enum { TIME_OF_SITE = 1500, TIME_OF_TRY = 50 };
    const struct flora_recipe *flora = ledger->recipe->flora;
    const struct structure_kind *kind = &flora->structures[index];
    struct cause cause = {"structures", index, "placing this structure, for its size and spacing"};
    double base = 0, strips = 0;
    for (int i = 0; i < kind->model_count; i++) {
        const struct shape *shape = kind->models[i]->shape;
        base = fmax(base, strip_count(shape, 1));
        strips = fmax(strips, strip_count(shape, shape->height));
    }
    double tiles = squared(tiles_across(width_of(kind)));
    double judging = TIME_OF_SITE + ledger_add_program(ledger, cause, &kind->where, 1).point_time +
                     base * (tiles * TIME_OF_STRIP + STRIP_CELLS * TIME_OF_BASE_CELL);
    double stamping = squares_near(kind, CHUNK_SIZE, 0) * strips * TIME_OF_STRIP;
    ledger_charge(ledger, cause,
                  squares_searched(flora, kind, reaches) * (TIME_OF_TRY + kind->chance * judging) +
                      stamping);
}

// ---- All of them.

void flora_count_tiles(struct ledger *ledger) {
    enum { PLANT_STRAY = 7 };
    const struct recipe *recipe = ledger->recipe;
    if (recipe->flora) {
        struct reaches reaches = find_reaches(recipe);
        double reach = fmax(reaches.tree + reaches.rival, PLANT_STRAY);
        ledger->tile_count =
            squared(2 * ceil(reach / CHUNK_SIZE) + 1) + tiles_of_structures(recipe->flora, reaches);
    }
}

void flora_charge(struct ledger *ledger) {
    if (!ledger->recipe->flora) {
        return;
    }
    struct reaches reaches = find_reaches(ledger->recipe);
    charge_biomes(ledger, reaches);
    charge_growth(ledger);
    for (int i = 0; i < ledger->recipe->flora->structure_count; i++) {
        charge_structure(ledger, i, reaches);
    }
}
