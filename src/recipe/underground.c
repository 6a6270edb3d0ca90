// Reads the sections `strata`, `ores` and `overhangs`, and the values that they share with caves.
#include "recipe/underground.h"

#include "base/scalar.h"
#include "recipe/sections.h"

#include <float.h>

enum { PALETTE_ITEM_LIMIT = 256, REPEAT_LIMIT = 256, FOLD_LIMIT = 256 };

// Further than any two blocks are apart in y.
static const float FAR = 4 * TRN_VERTICAL_LIMIT;

struct interval interval_read(struct entry entry) {
    struct range range = entry_range(entry, (struct range){-FAR, FAR}, -FAR, FAR);
    return (struct interval){round_to_int(range.low), round_to_int(range.high)};
}

struct zone zone_read(struct entry owner) {
    struct zone zone;
    zone.y = interval_read(entry_key(owner, "y"));
    zone.depth = interval_read(entry_key(owner, "depth"));
    zone.biomes = entry_biomes(entry_key(owner, "biomes"));
    return zone;
}

// Reads `name` or `{name: count}`, and returns the count.
static int palette_item_read(struct entry item, trn_block *block) {
    if (!entry_is_mapping(item)) {
        *block = entry_firm_block(item);
        return 1;
    }
    if (entry_members(item, PALETTE_ITEM_LIMIT) != 1) {
        entry_fail(item, "write one block to an item, as in [{sand: 2}, {clay: 1}]");
        return 0;
    }
    struct entry member = entry_member(item, 0);
    *block = entry_firm_block(entry_name_entry(member));
    return entry_integer(member, 1, 1, REPEAT_LIMIT);
}

struct palette palette_read(struct entry entry) {
    trn_block items[PALETTE_ITEM_LIMIT] = {0};
    int repeats[PALETTE_ITEM_LIMIT];
    int item_count = entry_list(entry, PALETTE_ITEM_LIMIT), total = 0;
    for (int i = 0; i < item_count; i++) {
        repeats[i] = palette_item_read(entry_item(entry, i), &items[i]);
        total += repeats[i];
    }
    if (total == 0 && entry_exists(entry)) {
        entry_fail(entry, "this list needs at least one block");
    }
    trn_block *blocks = total ? ENTRY_NEW(entry, trn_block, total) : NULL;
    struct palette palette = {.blocks = blocks};
    for (int i = 0; blocks && i < item_count; i++) {
        for (int repeat = 0; repeat < repeats[i]; repeat++) {
            blocks[palette.count++] = items[i];
        }
    }
    return palette;
}

int spacing_shift_read(struct entry owner) {
    struct entry entry = entry_key(owner, "step");
    int step = entry_integer(entry, 4, 1, 1 << SPACING_SHIFT_LIMIT);
    if (step & (step - 1)) {
        entry_fail(entry, "the step must be 1, 2, 4, 8 or 16");
    }
    return __builtin_ctz((unsigned)step);
}

struct volume density_read(struct entry owner) {
    struct volume volume = {.band_count = 1, .detail = FIELD_NONE, .bands = {{.high = FLT_MAX}}};
    volume.bands[0].field = entry_field(entry_required(owner, "density"), 0, USES_INPUTS | USES_Y);
    volume.bands[0].low = entry_number(entry_key(owner, "threshold"), 0, -1e9f, 1e9f);
    volume.spacing_shift = spacing_shift_read(owner);
    return volume;
}

static struct hosts hosts_read(struct entry owner) {
    struct entry list = entry_required(owner, "in");
    struct hosts hosts = {.count = entry_list(list, HOST_LIMIT)};
    for (int i = 0; i < hosts.count; i++) {
        hosts.blocks[i] = entry_firm_block(entry_item(list, i));
    }
    return hosts;
}

static void strata_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section, STRATUM_LIMIT);
    struct stratum *strata = count ? ENTRY_NEW(section, struct stratum, count) : NULL;
    for (int i = 0; strata && i < count; i++) {
        struct entry entry = entry_member(section, i);
        strata[i].pattern = palette_read(entry_required(entry, "blocks"));
        strata[i].hosts = hosts_read(entry);
        strata[i].zone = zone_read(entry);
        strata[i].fold = entry_integer(entry_key(entry, "fold"), 4, 0, FOLD_LIMIT);
    }
    recipe->strata = strata;
    recipe->stratum_count = count;
}

static void ores_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section, ORE_LIMIT);
    struct ore *ores = count ? ENTRY_NEW(section, struct ore, count) : NULL;
    for (int i = 0; ores && i < count; i++) {
        struct entry entry = entry_member(section, i);
        ores[i].block = entry_firm_block(entry_required(entry, "block"));
        ores[i].hosts = hosts_read(entry);
        ores[i].zone = zone_read(entry);
        ores[i].veins = entry_number(entry_key(entry, "veins"), 4, 0, 1024);
        ores[i].size =
            entry_range(entry_key(entry, "size"), (struct range){4, 12}, 1, VEIN_SIZE_LIMIT);
        ores[i].salt = entry_salt(entry);
    }
    recipe->ores = ores;
    recipe->ore_count = count;
}

static void overhangs_read(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section, OVERHANG_LIMIT);
    struct overhang *overhangs = count ? ENTRY_NEW(section, struct overhang, count) : NULL;
    for (int i = 0; overhangs && i < count; i++) {
        struct entry entry = entry_member(section, i);
        struct overhang *overhang = &overhangs[i];
        overhang->volume = density_read(entry);
        overhang->where = entry_field(entry_key(entry, "where"), 1, USES_INPUTS);
        overhang->from = entry_field(entry_key(entry, "from"), -FAR, USES_INPUTS);
        overhang->to = entry_field(entry_required(entry, "to"), 0, USES_INPUTS);
        overhang->biomes = entry_biomes(entry_key(entry, "biomes"));
        overhang->floats = entry_flag(entry_key(entry, "floats"), false);
        overhang->has_bare_edges = entry_flag(entry_key(entry, "bare_edges"), false);
        overhang->ground = palette_read(entry_key(entry, "ground"));
    }
    recipe->overhangs = overhangs;
    recipe->overhang_count = count;
}

void underground_read(struct entry root) {
    struct underground_recipe *recipe = ENTRY_NEW(root, struct underground_recipe, 1);
    if (!recipe) {
        return;
    }
    strata_read(entry_key(root, "strata"), recipe);
    ores_read(entry_key(root, "ores"), recipe);
    overhangs_read(entry_key(root, "overhangs"), recipe);
    caves_read(entry_key(root, "caves"), recipe);
    cave_regions_read(entry_key(root, "cave_regions"), recipe);
    if (recipe->stratum_count || recipe->ore_count || recipe->overhang_count ||
        recipe->cave_count) {
        root.reader->recipe->underground = recipe;
    }
}
