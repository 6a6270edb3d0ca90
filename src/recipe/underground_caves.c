// Reads the sections `caves` and `cave_regions`.
#include "base/error.h"
#include "recipe/model.h"
#include "recipe/sections.h"
#include "recipe/underground_keys.h"

#include <string.h>

static const float DEGREE = 1.0f / 360;

static struct volume read_bands(struct entry owner) {
    struct entry list = entry_key(owner, "bands");
    struct volume volume = {.band_count = entry_list(list), .detail = FIELD_NONE};
    for (int i = 0; i < volume.band_count; i++) {
        struct entry item = entry_item(list, i);
        field_id field = entry_field(entry_key(item, "field"));
        struct entry between = entry_key(item, "between");
        struct range range = entry_range(between);
        if (range.low >= range.high && entry_exists(between)) {
            entry_fail(between, "a band lies between two different values, such as [-0.1, 0.1]");
        }
        volume.bands[i] = (struct band){field, range.low, range.high};
    }
    volume.step_shift = step_shift_read(owner);
    return volume;
}

static struct volume read_cavern(struct entry owner) {
    struct volume volume = density_read(owner);
    volume.detail = entry_field(entry_key(owner, "detail"));
    return volume;
}

static void read_lake(struct entry lake, struct cave *cave) {
    cave->lake = entry_liquid(entry_key(lake, "block"));
    cave->lake_level = entry_integer(entry_key(lake, "level"));
}

// The keys that worms and ravines share.
static struct wandering read_path(struct entry entry) {
    struct wandering path = {.salt = entry_salt(entry)};
    float spacing = entry_number(entry_key(entry, "spacing"));
    path.per_block = 1 / (spacing * spacing);
    path.where = entry_field(entry_key(entry, "where"));
    path.depth = entry_range(entry_key(entry, "depth"));
    path.length = entry_range(entry_key(entry, "length"));
    path.radius = entry_range(entry_key(entry, "radius"));
    path.segment = entry_number(entry_key(entry, "segment"));
    path.has_whole_segments = entry_flag(entry_key(entry, "whole_segments"));
    path.wavelength = entry_number(entry_key(entry, "wavelength"));
    path.turn = entry_number(entry_key(entry, "turn")) * DEGREE;
    return path;
}

// How many branches a worm is likely to have, counting those of its branches. Each takes from half
// to all of the length that is left, so generation n has `direct`^n / n! times the mean of each
// lower power of that share.
static float expected_branches(float direct) {
    float total = 0, generation = direct, half_power = 0.5f;
    for (int n = 2; generation > 0.01f && total <= BRANCH_LIMIT; n++) {
        total += generation;
        half_power /= 2;
        generation *= direct / (float)n * 2 * (1 - half_power) / (float)n;
    }
    return total;
}

static void read_branches(struct entry entry, struct wandering *worm) {
    struct entry branches = entry_key(entry, "branches"), most = entry_key(entry, "most_branches");
    worm->branches = entry_number(branches) / 100;
    worm->most_branches = entry_exists(most) ? entry_integer(most) : BRANCH_LIMIT;
    if (!entry_exists(most) &&
        expected_branches(worm->branches * worm->length.high) > BRANCH_LIMIT) {
        entry_fail(entry_exists(branches) ? branches : entry,
                   "branches branch too, so a worm of this length would have more than %d; lower "
                   "`branches` or `length`, or stop at `most_branches`",
                   BRANCH_LIMIT);
    }
}

static struct wandering read_worm(struct entry entry) {
    struct wandering worm = read_path(entry);
    worm.starts_at_any_y =
        !entry_exists(entry_key(entry, "depth")) && entry_exists(entry_key(entry, "y"));
    worm.least_slope = entry_number(entry_key(entry, "least_slope"));
    worm.pitch = entry_number(entry_key(entry, "pitch")) * DEGREE;
    worm.climb = entry_number(entry_key(entry, "climb")) * DEGREE;
    read_branches(entry, &worm);
    worm.rooms = entry_number(entry_key(entry, "rooms")) / 100;
    worm.room_radius = entry_range(entry_key(entry, "room_radius"));
    return worm;
}

// A tile looks through every path that starts within reach of it, so many long ones would take
// seconds a tile.
static void check_crowding(struct entry entry, const struct wandering *path) {
    const float most_blocks = 1.5e6f, length = path->length.high, side = 2 * length + 300;
    float branches = 1 + min_float(path->branches * length, (float)path->most_branches);
    float least = ceilf(side * sqrtf(length * branches / most_blocks));
    if (entry_ok(entry) && path->per_block > 1 / (least * least)) {
        struct entry spacing = entry_key(entry, "spacing");
        entry_fail(entry_exists(spacing) ? spacing : entry,
                   "with this length and these branches, `spacing` must be at least %d",
                   (int)least);
    }
}

static void read_cave(struct entry entry, struct cave *cave) {
    cave->kind = (enum cave_kind)entry_choice(entry_key(entry, "kind"));
    cave->y = interval_read(entry_key(entry, "y"));
    if (cave->kind == CAVE_RAVINE) {
        cave->wandering = read_path(entry);
        check_crowding(entry, &cave->wandering);
        return;
    }
    cave->roof = entry_integer(entry_key(entry, "roof"));
    if (cave->kind == CAVE_WORM) {
        cave->wandering = read_worm(entry);
        check_crowding(entry, &cave->wandering);
        return;
    }
    cave->volume = cave->kind == CAVE_BAND ? read_bands(entry) : read_cavern(entry);
    struct entry depth = entry_key(entry, "surface_depth");
    cave->surface_depth = entry_exists(depth) ? entry_integer(depth) : 0;
    read_lake(entry_key(entry, "lake"), cave);
}

void caves_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section);
    struct cave *caves = ENTRY_NEW(section, struct cave, count);
    for (int i = 0; caves && i < count; i++) {
        read_cave(entry_member(section, i), &caves[i]);
    }
    recipe->caves = caves;
    recipe->cave_count = count;
}

// Still liquid would spill, and air would open the wall of a pool.
static trn_block read_formation_block(struct entry entry, trn_block fallback) {
    trn_block block = entry_block(entry, fallback);
    if (entry_exists(entry)) {
        const trn_block_info *info = &entry.reader->recipe->blocks[block].info;
        if (info->block_class == TRN_CLASS_AIR ||
            (info->block_class == TRN_CLASS_LIQUID && !info->is_falling)) {
            entry_fail(entry, "\"%s\" cannot stand or hang in a cave", info->name);
        }
    }
    return block;
}

static struct formations read_formations(struct entry list) {
    int count = entry_list(list);
    struct formation *items = ENTRY_NEW(list, struct formation, count);
    for (int i = 0; items && i < count; i++) {
        struct entry entry = entry_item(list, i);
        struct formation *item = &items[i];
        item->block = read_formation_block(entry_key(entry, "block"), AIR);
        item->tip = read_formation_block(entry_key(entry, "tip"), item->block);
        item->chance = entry_number(entry_key(entry, "chance"));
        item->length = entry_range(entry_key(entry, "length"));
        item->radius = entry_number(entry_key(entry, "radius"));
        item->fill = entry_number(entry_key(entry, "fill"));
        // One block and radius give one salt, so that a stalagmite stands under its stalactite.
        const struct recipe *recipe = list.reader->recipe;
        item->salt =
            hash_combine(hash_text(recipe->info.seed, recipe->blocks[item->block].info.name),
                         (uint64_t)(item->radius * 16));
    }
    return (struct formations){items, count};
}

static const struct model *read_cave_model(struct entry entry) {
    const struct model *model = model_read(entry);
    if (!model) {
        return NULL;
    }
    trn_box box = shape_box(model->shape, (struct pose){0});
    if (box.width > CHUNK_SIZE || box.height > CHUNK_SIZE || box.depth > CHUNK_SIZE) {
        entry_fail(
            entry_key(entry, "model"),
            "this model is %d x %d x %d blocks, and one in a cave may be at most %d each way",
            (int)box.width, (int)box.height, (int)box.depth, CHUNK_SIZE);
    }
    return model;
}

static const char *read_structure_name(struct entry entry) {
    const char *given = entry_text(entry_key(entry, "name"));
    const char *path = entry_text(entry_key(entry, "model"));
    if (given || !path) {
        return given;
    }
    const char *start = path;
    for (const char *at = path; *at; at++) {
        start = strchr(":/\\", *at) ? at + 1 : start;
    }
    const char *dot = strrchr(start, '.');
    size_t length = dot && dot > start ? (size_t)(dot - start) : strlen(start);
    const char *name = arena_copy_text(entry.reader->arena, start, length);
    entry_note(entry, name || error_out_of_memory(entry.reader->error));
    return name;
}

static void read_structures(struct entry list, struct region *region) {
    int count = entry_list(list);
    struct cave_structure *items = ENTRY_NEW(list, struct cave_structure, count);
    for (int i = 0; items && i < count; i++) {
        struct entry entry = entry_item(list, i);
        items[i].model = read_cave_model(entry);
        items[i].name = read_structure_name(entry);
        items[i].tries = entry_number(entry_key(entry, "tries"));
        items[i].salt = entry_salt(entry);
    }
    region->structures = items;
    region->structure_count = count;
}

static void read_region(struct entry entry, struct region *region) {
    region->zone = zone_read(entry);
    region->where = entry_field(entry_key(entry, "where"));
    region->linings[FACE_FLOOR] = palette_read(entry_key(entry, "floor"));
    region->linings[FACE_WALL] = palette_read(entry_key(entry, "wall"));
    region->linings[FACE_CEILING] = palette_read(entry_key(entry, "ceiling"));
    region->bare = entry_number(entry_key(entry, "bare"));
    region->standing = read_formations(entry_key(entry, "standing"));
    region->hanging = read_formations(entry_key(entry, "hanging"));
    read_structures(entry_key(entry, "structures"), region);
    struct entry pools = entry_key(entry, "pools");
    region->pool = entry_liquid(entry_key(pools, "block"));
    region->pool_share = entry_number(entry_key(pools, "share"));
}

void cave_regions_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section);
    struct region *regions = ENTRY_NEW(section, struct region, count);
    for (int i = 0; regions && i < count; i++) {
        read_region(entry_member(section, i), &regions[i]);
    }
    recipe->regions = regions;
    recipe->region_count = count;
}
