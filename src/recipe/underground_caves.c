// Reads the sections `caves` and `cave_regions`.
#include "recipe/model.h"
#include "recipe/sections.h"
#include "recipe/underground_keys.h"

enum { FORMATION_LIMIT = 16, STRUCTURE_LIMIT = 16 };

static const float DEGREE = 1.0f / 360;

static struct volume read_bands(struct entry owner) {
    struct entry list = entry_required(owner, "bands");
    struct volume volume = {.band_count = entry_list(list, BAND_LIMIT), .detail = FIELD_NONE};
    if (volume.band_count == 0 && entry_exists(list)) {
        entry_fail(list, "a band cave needs at least one band");
    }
    for (int i = 0; i < volume.band_count; i++) {
        struct entry item = entry_item(list, i);
        field_id field = entry_field(entry_required(item, "field"), 0, USES_INPUTS | USES_Y);
        struct entry between = entry_required(item, "between");
        struct range range = entry_range(between, (struct range){0, 1}, -1e9f, 1e9f);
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
    struct entry detail = entry_key(owner, "detail");
    volume.detail =
        entry_exists(detail) ? entry_field(detail, 0, USES_INPUTS | USES_Y) : FIELD_NONE;
    return volume;
}

static void read_lake(struct entry lake, struct cave *cave) {
    cave->lake = entry_liquid(entry_required(lake, "block"));
    cave->lake_level =
        entry_integer(entry_required(lake, "level"), 0, -TRN_VERTICAL_LIMIT, TRN_VERTICAL_LIMIT);
}

// The keys that worms and ravines share.
static struct wandering read_path(struct entry entry, struct wandering usual) {
    struct wandering path = {.salt = entry_salt(entry)};
    float spacing = entry_number(entry_key(entry, "spacing"), 200, 16, 100000);
    path.per_block = 1 / (spacing * spacing);
    path.where = entry_field(entry_key(entry, "where"), 1, USES_POSITION);
    path.length = entry_range(entry_key(entry, "length"), usual.length, 8, 1024);
    path.radius = entry_range(entry_key(entry, "radius"), usual.radius, 1.5f, 24);
    path.segment = entry_number(entry_key(entry, "segment"), 6, 1, 32);
    path.has_whole_segments = entry_flag(entry_key(entry, "whole_segments"), false);
    path.wavelength = entry_number(entry_key(entry, "wavelength"), 100, 8, 4096);
    path.turn = entry_number(entry_key(entry, "turn"), usual.turn, 0, 720) * DEGREE;
    return path;
}

static struct wandering read_worm(struct entry entry) {
    struct wandering worm =
        read_path(entry, (struct wandering){.length = {150, 300}, .radius = {2, 4}, .turn = 160});
    worm.depth = entry_range(entry_key(entry, "depth"), (struct range){20, 200}, -64, 65536);
    worm.starts_at_any_y =
        !entry_exists(entry_key(entry, "depth")) && entry_exists(entry_key(entry, "y"));
    worm.least_slope = entry_number(entry_key(entry, "least_slope"), 0, 0, 10);
    worm.pitch = entry_number(entry_key(entry, "pitch"), 0, -90, 90) * DEGREE;
    worm.climb = entry_number(entry_key(entry, "climb"), 30, 0, 90) * DEGREE;
    worm.branches = entry_number(entry_key(entry, "branches"), 0.5f, 0, 4) / 100;
    worm.rooms = entry_number(entry_key(entry, "rooms"), 0, 0, 4) / 100;
    worm.room_radius = entry_range(entry_key(entry, "room_radius"), (struct range){6, 12}, 2, 32);
    return worm;
}

static struct wandering read_ravine(struct entry entry) {
    struct wandering ravine =
        read_path(entry, (struct wandering){.length = {80, 160}, .radius = {3, 6}, .turn = 60});
    ravine.depth = entry_range(entry_key(entry, "depth"), (struct range){25, 50}, 2, 512);
    return ravine;
}

// A tile looks through every path that starts within reach of it, so many long ones would take
// seconds a tile.
static void check_crowding(struct entry entry, const struct wandering *path) {
    const float most_blocks = 1.5e6f, length = path->length.high, side = 2 * length + 300;
    float branches = min_float(1 + path->branches * length, BRANCH_LIMIT);
    float least = ceilf(side * sqrtf(length * branches / most_blocks));
    if (entry_ok(entry) && path->per_block > 1 / (least * least)) {
        struct entry spacing = entry_key(entry, "spacing");
        entry_fail(entry_exists(spacing) ? spacing : entry,
                   "with this length and these branches, `spacing` must be at least %d",
                   (int)least);
    }
}

static void read_cave(struct entry entry, struct cave *cave) {
    static const char *const kinds[] = {"band", "cavern", "worm", "ravine", NULL};
    cave->kind = (enum cave_kind)entry_choice(entry_required(entry, "kind"), CAVE_BAND, kinds);
    cave->y = interval_read(entry_key(entry, "y"));
    if (cave->kind == CAVE_RAVINE) {
        cave->wandering = read_ravine(entry);
        check_crowding(entry, &cave->wandering);
        return;
    }
    cave->roof = entry_integer(entry_key(entry, "roof"), 6, 0, 4096);
    if (cave->kind == CAVE_WORM) {
        cave->wandering = read_worm(entry);
        check_crowding(entry, &cave->wandering);
        return;
    }
    cave->volume = cave->kind == CAVE_BAND ? read_bands(entry) : read_cavern(entry);
    read_lake(entry_key(entry, "lake"), cave);
}

void caves_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section, CAVE_LIMIT);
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
    int count = entry_list(list, FORMATION_LIMIT);
    struct formation *items = ENTRY_NEW(list, struct formation, count);
    for (int i = 0; items && i < count; i++) {
        struct entry entry = entry_item(list, i);
        struct formation *item = &items[i];
        item->block = read_formation_block(entry_required(entry, "block"), AIR);
        item->tip = read_formation_block(entry_key(entry, "tip"), item->block);
        item->chance = entry_number(entry_key(entry, "chance"), 0.05f, 0, 1);
        item->length = entry_range(entry_key(entry, "length"), (struct range){1, 1}, 1,
                                   FORMATION_LENGTH_LIMIT);
        item->radius = entry_number(entry_key(entry, "radius"), 0, 0, 15);
        item->fill = entry_number(entry_key(entry, "fill"), 0.4f, 0, 1);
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

static void read_structures(struct entry list, struct region *region) {
    int count = entry_list(list, STRUCTURE_LIMIT);
    struct cave_structure *items = ENTRY_NEW(list, struct cave_structure, count);
    for (int i = 0; items && i < count; i++) {
        struct entry entry = entry_item(list, i);
        items[i].model = read_cave_model(entry);
        items[i].tries = entry_number(entry_key(entry, "tries"), 1, 0, 64);
        items[i].salt = entry_salt(entry);
    }
    region->structures = items;
    region->structure_count = count;
}

static void read_region(struct entry entry, struct region *region) {
    region->zone = zone_read(entry);
    region->where = entry_field(entry_key(entry, "where"), 1, USES_INPUTS | USES_Y);
    region->linings[FACE_FLOOR] = palette_read(entry_key(entry, "floor"));
    region->linings[FACE_WALL] = palette_read(entry_key(entry, "wall"));
    region->linings[FACE_CEILING] = palette_read(entry_key(entry, "ceiling"));
    region->bare = entry_number(entry_key(entry, "bare"), 0, 0, 1);
    region->standing = read_formations(entry_key(entry, "standing"));
    region->hanging = read_formations(entry_key(entry, "hanging"));
    read_structures(entry_key(entry, "structures"), region);
    struct entry pools = entry_key(entry, "pools");
    region->pool = entry_liquid(entry_required(pools, "block"));
    region->pool_share = entry_number(entry_key(pools, "share"), 0.3f, 0, 1);
}

void cave_regions_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section, REGION_LIMIT);
    struct region *regions = ENTRY_NEW(section, struct region, count);
    for (int i = 0; regions && i < count; i++) {
        read_region(entry_member(section, i), &regions[i]);
    }
    recipe->regions = regions;
    recipe->region_count = count;
}
