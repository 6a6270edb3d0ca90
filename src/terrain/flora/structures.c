#include "terrain/flora/structures.h"

#include "terrain/flora/excavation.h"

#include <assert.h>

struct structure structure_try(const struct structure_kind *kind, int64_t cell_x, int64_t cell_z) {
    struct random random = {hash_cell2(kind->salt, cell_x, cell_z)};
    if (random_unit(&random) >= kind->chance) {
        return (struct structure){0};
    }
    int room = kind->spacing - 2 * kind->reach;
    struct structure structure = {.kind = kind};
    struct pose *pose = &structure.placement.pose;
    pose->anchor.x = cell_x * kind->spacing + kind->reach + random_below(&random, room);
    pose->anchor.z = cell_z * kind->spacing + kind->reach + random_below(&random, room);
    structure.model =
        kind->models[flora_pick(kind->weights, kind->model_count, random_unit(&random))];
    pose->turn = model_random_turn(structure.model, &random);
    structure.placement.shape = structure.model->shape;
    structure.box = shape_box(structure.model->shape, *pose);
    // Only the cells that a chunk touches are searched, so a structure must stay inside its own.
    assert(structure.box.x >= cell_x * kind->spacing &&
           structure.box.x + structure.box.width <= (cell_x + 1) * kind->spacing);
    assert(structure.box.z >= cell_z * kind->spacing &&
           structure.box.z + structure.box.depth <= (cell_z + 1) * kind->spacing);
    return structure;
}

bool structure_spend(struct stage_work work, const struct structure_kind *kind, int64_t units) {
    const struct recipe *recipe = work.generator->recipe;
    struct recipe_part part = {"structures", (int)(kind - recipe->flora->structures),
                               "placing this structure"};
    return recipe_spend(recipe, part, units, work.scratch);
}

static bool within(struct range range, float value) {
    return value >= range.low && value <= range.high;
}

// ---- The ground under a try. Each step clears the try's `kind` to refuse it, and fails only when
// out of memory.

static bool judge_anchor(struct stage_work work, int kind_index, struct structure *structure) {
    const struct flora *flora = work.generator->flora;
    const struct structure_kind *kind = structure->kind;
    trn_position anchor = structure->placement.pose.anchor;
    struct tile tile;
    bool ok = tile_get(work.generator, chunk_of(anchor.x), chunk_of(anchor.z), &tile, work.scratch);
    int column = tile_index(within_chunk(anchor.x), within_chunk(anchor.z));
    const struct columns *columns = tile.columns;
    float condition = 0;
    if (ok && biome_set_has(&kind->biomes, columns->biome[column]) &&
        within(kind->elevation, (float)tile.surface.top[column]) &&
        within(kind->water_distance, columns->inputs[INPUT_WATER_DISTANCE][column]) &&
        (columns->inputs[INPUT_SLOPE][column] <= kind->slope ||
         tile.surface.kind[column] == SURFACE_RAISED) &&
        flora_can_stand(work.generator, &tile, column, &kind->soil)) {
        ok = columns_run_at(columns, &column, 1, flora->structure_conditions[kind_index],
                            (float *[]){&condition}, work.scratch);
        flora_swap_leaves(&flora->recipe->biomes[columns->biome[column]], structure->model->blocks,
                          structure->model->block_count,
                          hash_unit(hash_cell2(kind->salt + 1, anchor.x, anchor.z)),
                          &structure->placement);
    }
    tile_release(&tile);
    structure->kind = condition > 0 ? kind : NULL;
    return ok;
}

// The ground under a model's lowest layer.
struct base_ground {
    int32_t lowest, highest;
    int64_t low_x, high_x, low_z, high_z;
    bool is_unfit;
};

static void measure_row(const struct structure *structure, const struct tile *tile,
                        struct tile_row row, struct base_ground *base_ground) {
    for (uint32_t columns = row.columns; columns; columns &= columns - 1) {
        int x = __builtin_ctz(columns);
        int column = tile_index(x, row.z);
        int32_t top = tile->surface.top[column];
        float depth = (float)flora_water_depth(tile->columns, column, top);
        base_ground->is_unfit |= tile->surface.kind[column] == SURFACE_CAVE_FLOOR ||
                                 !within(structure->kind->water_depth, depth);
        base_ground->lowest = min_int(base_ground->lowest, top);
        base_ground->highest = max_int(base_ground->highest, top);
        base_ground->low_x = min_int64(base_ground->low_x, tile->columns->grid.x + x);
        base_ground->high_x = max_int64(base_ground->high_x, tile->columns->grid.x + x);
        base_ground->low_z = min_int64(base_ground->low_z, tile->columns->grid.z + row.z);
        base_ground->high_z = max_int64(base_ground->high_z, tile->columns->grid.z + row.z);
    }
}

static bool measure_tile(struct stage_work work, const struct structure *structure, int64_t tile_x,
                         int64_t tile_z, struct base_ground *base_ground) {
    enum { WORK_OF_STRIP = 4 };
    struct pose pose = structure->placement.pose;
    int anchor_x = (int)(pose.anchor.x - tile_x * CHUNK_SIZE);
    int anchor_z = (int)(pose.anchor.z - tile_z * CHUNK_SIZE);
    struct tile tile = {0};
    bool ok = true;
    for (int part = 0; part < SHAPE_PART_COUNT; part++) {
        struct strip_list strips = shape_layer(structure->model->shape, part, pose.turn, 0);
        ok = ok &&
             structure_spend(work, structure->kind, WORK_OF_STRIP * (strips.end - strips.first));
        for (const struct strip *strip = strips.first; ok && strip < strips.end; strip++) {
            struct tile_row row = strip_in_tile(*strip, pose.turn, anchor_x, anchor_z);
            if (row.columns && !tile.columns) {
                ok = tile_get(work.generator, tile_x, tile_z, &tile, work.scratch);
            }
            if (ok) {
                measure_row(structure, &tile, row, base_ground);
            }
        }
    }
    tile_release(&tile);
    return ok;
}

// With a foundation, a model stands on the highest ground under it. Without one it sinks to the
// lowest, so that no part of its base is in the air.
static bool settle(struct stage_work work, struct structure *structure) {
    struct base_ground base_ground = {INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN,
                                      INT64_MAX, INT64_MIN, false};
    trn_box tiles = box_chunks(structure->box);
    for (int64_t i = 0; i < tiles.width * tiles.depth && !base_ground.is_unfit; i++) {
        if (!measure_tile(work, structure, tiles.x + i % tiles.width, tiles.z + i / tiles.width,
                          &base_ground)) {
            return false;
        }
    }
    const struct structure_kind *kind = structure->kind;
    int64_t span = 1 + max_int64(base_ground.high_x - base_ground.low_x,
                                 base_ground.high_z - base_ground.low_z);
    // Whole blocks make even the gentlest slope step by one.
    if (base_ground.is_unfit ||
        (float)(base_ground.highest - base_ground.lowest) > ceilf(kind->slope * (float)span)) {
        structure->kind = NULL;
        return true;
    }
    structure->box.y = (kind->foundation ? base_ground.highest : base_ground.lowest) - kind->sink;
    structure->placement.pose.anchor.y = structure->box.y;
    return true;
}

// ---- Neighbours.

// Where two kinds would meet, the one with the wider spacing wins. It counts even if it gives way
// in turn, so that a structure asks its neighbours and never theirs.
static bool outranks(const struct structure_kind *kind, const struct structure_kind *other) {
    return kind->spacing > other->spacing || (kind->spacing == other->spacing && kind < other);
}

// A structure is cached twice: as the ground alone leaves it, and as its rivals do. One of these is
// added to its kind's index to make the key's y. Its excavation is in the same cache.
enum structure_key {
    OF_RIVALS = 0,
    OF_GROUND = FLORA_KIND_LIMIT,
    EXCAVATION = 2 * FLORA_KIND_LIMIT
};

static bool get_structure(struct stage_work work, trn_position key, struct structure *structure) {
    struct cache_hold hold = cache_get(work.generator->flora->structures, key, &work, work.scratch);
    if (!hold.value) {
        return false;
    }
    *structure = *(const struct structure *)hold.value;
    cache_release(hold);
    return true;
}

static bool list_kind(struct stage_work work, int index, enum structure_key key_offset,
                      trn_box area, int margin, struct structure_list *list) {
    const struct structure_kind *kind = &work.generator->flora->recipe->structures[index];
    trn_box wide = footprint_widened(area, margin);
    int64_t first_x = floor_divide(wide.x, kind->spacing);
    for (int64_t z = floor_divide(wide.z, kind->spacing); z * kind->spacing < wide.z + wide.depth;
         z++) {
        for (int64_t x = first_x; x * kind->spacing < wide.x + wide.width; x++) {
            enum { WORK_OF_TRY = 50 };
            if (!structure_spend(work, kind, WORK_OF_TRY)) {
                return false;
            }
            struct structure structure = structure_try(kind, x, z);
            if (!structure.kind || !footprints_meet(structure.box, area, margin)) {
                continue;
            }
            list->items = arena_reserve(work.scratch, list->items, &list->capacity, list->count + 1,
                                        sizeof structure);
            if (!list->items ||
                !get_structure(work, (trn_position){x, index + (int)key_offset, z}, &structure)) {
                return false;
            }
            list->items[list->count] = structure;
            list->count += structure.kind != NULL;
        }
    }
    return true;
}

static bool give_way(struct stage_work work, struct structure *structure) {
    const struct flora_recipe *recipe = work.generator->flora->recipe;
    struct structure_list rivals = {0};
    for (int i = 0; i < recipe->structure_count && !rivals.count; i++) {
        const struct structure_kind *kind = &recipe->structures[i];
        if (outranks(kind, structure->kind) &&
            !list_kind(work, i, OF_GROUND, structure->box,
                       max_int(kind->clearing, structure->kind->clearing), &rivals)) {
            return false;
        }
    }
    structure->kind = rivals.count ? NULL : structure->kind;
    return true;
}

static const struct shape *make_excavation(struct stage_work work, trn_position key,
                                           struct arena *storage) {
    struct arena_mark mark = arena_mark(work.scratch);
    struct structure structure;
    key.y -= EXCAVATION;
    const struct shape *shape =
        get_structure(work, key, &structure) ? excavation_build(work, &structure, storage) : NULL;
    arena_rewind(work.scratch, mark);
    return shape;
}

struct cache_hold structure_excavation(struct stage_work work, const struct structure *structure,
                                       struct placement *placement) {
    const struct flora *flora = work.generator->flora;
    trn_box box = structure->box;
    trn_position key = {floor_divide(box.x, structure->kind->spacing),
                        EXCAVATION + (structure->kind - flora->recipe->structures),
                        floor_divide(box.z, structure->kind->spacing)};
    struct cache_hold hold = cache_get(flora->structures, key, &work, work.scratch);
    *placement = (struct placement){.shape = hold.value, .pose.anchor = {box.x, box.y, box.z}};
    return hold;
}

const void *structure_make(void *context, trn_position key, struct arena *storage) {
    struct stage_work work = *(const struct stage_work *)context;
    if (key.y >= EXCAVATION) {
        return make_excavation(work, key, storage);
    }
    struct structure *structure = ARENA_TAKE(storage, struct structure, 1);
    if (!structure) {
        return NULL;
    }
    struct arena_mark mark = arena_mark(work.scratch);
    bool ok;
    if (key.y >= OF_GROUND) {
        int kind = (int)key.y - OF_GROUND;
        *structure = structure_try(&work.generator->flora->recipe->structures[kind], key.x, key.z);
        ok = !structure->kind || judge_anchor(work, kind, structure);
        ok = ok && (!structure->kind || settle(work, structure));
    } else {
        key.y += OF_GROUND;
        ok = get_structure(work, key, structure) && (!structure->kind || give_way(work, structure));
    }
    arena_rewind(work.scratch, mark);
    return ok ? structure : NULL;
}

bool structure_in_cell(struct stage_work work, int kind, int64_t cell_x, int64_t cell_z,
                       struct structure *structure) {
    return get_structure(work, (trn_position){cell_x, kind, cell_z}, structure);
}

bool structures_meeting(struct stage_work work, trn_box area, bool with_clearings,
                        struct structure_list *list) {
    const struct flora_recipe *recipe = work.generator->flora->recipe;
    *list = (struct structure_list){0};
    for (int i = 0; i < recipe->structure_count; i++) {
        if (!list_kind(work, i, OF_RIVALS, area,
                       with_clearings ? recipe->structures[i].clearing : 0, list)) {
            return false;
        }
    }
    return true;
}
