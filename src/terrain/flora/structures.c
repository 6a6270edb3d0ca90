#include "terrain/flora/structures.h"

struct site structure_try(const struct structure_kind *kind, int64_t cell_x, int64_t cell_z) {
    struct random random = {hash_cell2(kind->salt, cell_x, cell_z)};
    if (random_unit(&random) >= kind->chance) {
        return (struct site){0};
    }
    int room = kind->spacing - 2 * kind->reach;
    struct site site = {.kind = kind};
    struct pose *pose = &site.placement.pose;
    pose->anchor.x = cell_x * kind->spacing + kind->reach + random_below(&random, room);
    pose->anchor.z = cell_z * kind->spacing + kind->reach + random_below(&random, room);
    site.model = kind->models[flora_pick(kind->weights, kind->model_count, random_unit(&random))];
    pose->turn = model_random_turn(site.model, &random);
    site.placement.shape = site.model->shape;
    site.box = shape_box(site.model->shape, *pose);
    return site;
}

static bool within(struct range range, float value) {
    return value >= range.low && value <= range.high;
}

// ---- The ground under a try. Each step clears `site->kind` to refuse it, and fails only when out
// of memory.

static bool judge_anchor(struct flora_work work, int kind_index, struct site *site) {
    const struct flora *flora = work.generator->flora;
    const struct structure_kind *kind = site->kind;
    trn_position anchor = site->placement.pose.anchor;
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
        flora_swap_leaves(&flora->recipe->biomes[columns->biome[column]], site->model->blocks,
                          site->model->block_count,
                          hash_unit(hash_cell2(kind->salt + 1, anchor.x, anchor.z)),
                          &site->placement);
    }
    tile_release(&tile);
    site->kind = condition > 0 ? kind : NULL;
    return ok;
}

// The ground under a model's lowest layer.
struct survey {
    int32_t lowest, highest;
    int64_t low_x, high_x, low_z, high_z;
    bool is_unfit;
};

static void survey_row(const struct site *site, const struct tile *tile, struct tile_row row,
                       struct survey *survey) {
    for (uint32_t columns = row.columns; columns; columns &= columns - 1) {
        int x = __builtin_ctz(columns);
        int column = tile_index(x, row.z);
        int32_t top = tile->surface.top[column];
        float depth = (float)flora_water_depth(tile->columns, column, top);
        survey->is_unfit |= tile->surface.kind[column] == SURFACE_CAVE_FLOOR ||
                            !within(site->kind->water_depth, depth);
        survey->lowest = min_int(survey->lowest, top);
        survey->highest = max_int(survey->highest, top);
        survey->low_x = min_int64(survey->low_x, tile->columns->grid.x + x);
        survey->high_x = max_int64(survey->high_x, tile->columns->grid.x + x);
        survey->low_z = min_int64(survey->low_z, tile->columns->grid.z + row.z);
        survey->high_z = max_int64(survey->high_z, tile->columns->grid.z + row.z);
    }
}

static bool survey_tile(struct flora_work work, const struct site *site, int64_t tile_x,
                        int64_t tile_z, struct survey *survey) {
    struct pose pose = site->placement.pose;
    int anchor_x = (int)(pose.anchor.x - tile_x * CHUNK_SIZE);
    int anchor_z = (int)(pose.anchor.z - tile_z * CHUNK_SIZE);
    struct tile tile = {0};
    bool ok = true;
    for (int part = 0; part < SHAPE_PART_COUNT; part++) {
        struct strip_list list = shape_layer(site->model->shape, part, pose.turn, 0);
        for (const struct strip *strip = list.first; ok && strip < list.end; strip++) {
            struct tile_row row = strip_in_tile(*strip, pose.turn, anchor_x, anchor_z);
            if (row.columns && !tile.columns) {
                ok = tile_get(work.generator, tile_x, tile_z, &tile, work.scratch);
            }
            if (ok) {
                survey_row(site, &tile, row, survey);
            }
        }
    }
    tile_release(&tile);
    return ok;
}

// With a foundation, a model stands on the highest ground under it. Without one it sinks to the
// lowest, so that no part of its base is in the air.
static bool settle(struct flora_work work, struct site *site) {
    struct survey survey = {INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN,
                            INT64_MAX, INT64_MIN, false};
    trn_box tiles = box_chunks(site->box);
    for (int64_t i = 0; i < tiles.width * tiles.depth && !survey.is_unfit; i++) {
        if (!survey_tile(work, site, tiles.x + i % tiles.width, tiles.z + i / tiles.width,
                         &survey)) {
            return false;
        }
    }
    const struct structure_kind *kind = site->kind;
    int64_t span = 1 + max_int64(survey.high_x - survey.low_x, survey.high_z - survey.low_z);
    // Whole blocks make even the gentlest slope step by one.
    if (survey.is_unfit ||
        (float)(survey.highest - survey.lowest) > ceilf(kind->slope * (float)span)) {
        site->kind = NULL;
        return true;
    }
    site->box.y = (kind->foundation ? survey.highest : survey.lowest) - kind->sink;
    site->placement.pose.anchor.y = site->box.y;
    return true;
}

// ---- Neighbours.

// Where two kinds would meet, the one with the wider spacing wins. It counts even if it gives way
// in turn, so that a site asks its neighbours and never theirs.
static bool outranks(const struct structure_kind *kind, const struct structure_kind *other) {
    return kind->spacing > other->spacing || (kind->spacing == other->spacing && kind < other);
}

// A site is cached twice: as the ground alone leaves it, and as its rivals do.
enum verdict { OF_RIVALS = 0, OF_GROUND = FLORA_KIND_LIMIT };

static bool get_site(struct flora_work work, trn_position key, struct site *site) {
    struct cache_hold hold = cache_get(work.generator->flora->sites, key, &work);
    if (!hold.value) {
        return false;
    }
    *site = *(const struct site *)hold.value;
    cache_release(hold);
    return true;
}

static bool list_kind(struct flora_work work, int index, enum verdict verdict, trn_box area,
                      int margin, struct sites *sites) {
    const struct structure_kind *kind = &work.generator->flora->recipe->structures[index];
    trn_box wide = footprint_widened(area, margin);
    int64_t first_x = floor_divide(wide.x, kind->spacing);
    for (int64_t z = floor_divide(wide.z, kind->spacing); z * kind->spacing < wide.z + wide.depth;
         z++) {
        for (int64_t x = first_x; x * kind->spacing < wide.x + wide.width; x++) {
            struct site site = structure_try(kind, x, z);
            if (!site.kind || !footprints_meet(site.box, area, margin)) {
                continue;
            }
            sites->items = arena_reserve(work.scratch, sites->items, &sites->capacity,
                                         sites->count + 1, sizeof site);
            if (!sites->items ||
                !get_site(work, (trn_position){x, index + (int)verdict, z}, &site)) {
                return false;
            }
            sites->items[sites->count] = site;
            sites->count += site.kind != NULL;
        }
    }
    return true;
}

static bool give_way(struct flora_work work, struct site *site) {
    const struct flora_recipe *recipe = work.generator->flora->recipe;
    struct sites rivals = {0};
    for (int i = 0; i < recipe->structure_count && !rivals.count; i++) {
        const struct structure_kind *kind = &recipe->structures[i];
        if (outranks(kind, site->kind) &&
            !list_kind(work, i, OF_GROUND, site->box, max_int(kind->clearing, site->kind->clearing),
                       &rivals)) {
            return false;
        }
    }
    site->kind = rivals.count ? NULL : site->kind;
    return true;
}

const void *structure_site_make(void *context, trn_position key, struct arena *storage) {
    struct flora_work work = *(const struct flora_work *)context;
    struct site *site = ARENA_TAKE(storage, struct site, 1);
    if (!site) {
        return NULL;
    }
    struct arena_mark mark = arena_mark(work.scratch);
    bool ok;
    if (key.y >= OF_GROUND) {
        int kind = (int)key.y - OF_GROUND;
        *site = structure_try(&work.generator->flora->recipe->structures[kind], key.x, key.z);
        ok = !site->kind || judge_anchor(work, kind, site);
        ok = ok && (!site->kind || settle(work, site));
    } else {
        key.y += OF_GROUND;
        ok = get_site(work, key, site) && (!site->kind || give_way(work, site));
    }
    arena_rewind(work.scratch, mark);
    return ok ? site : NULL;
}

bool structure_in_cell(struct flora_work work, int kind, int64_t cell_x, int64_t cell_z,
                       struct site *site) {
    return get_site(work, (trn_position){cell_x, kind, cell_z}, site);
}

bool structures_meeting(struct flora_work work, trn_box area, bool with_clearings,
                        struct sites *sites) {
    const struct flora_recipe *recipe = work.generator->flora->recipe;
    *sites = (struct sites){0};
    for (int i = 0; i < recipe->structure_count; i++) {
        if (!list_kind(work, i, OF_RIVALS, area,
                       with_clearings ? recipe->structures[i].clearing : 0, sites)) {
            return false;
        }
    }
    return true;
}
