// Reads the sections `strata`, `ores` and `overhangs`.
#include "recipe/sections.h"
#include "recipe/underground_keys.h"

static struct hosts read_hosts(struct entry owner) {
    struct entry list = entry_key(owner, "in");
    struct hosts hosts = {.count = entry_list(list)};
    for (int i = 0; i < hosts.count; i++) {
        hosts.blocks[i] = entry_firm_block(entry_item(list, i));
    }
    return hosts;
}

static void read_strata(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section);
    struct stratum *strata = ENTRY_NEW(section, struct stratum, count);
    for (int i = 0; strata && i < count; i++) {
        struct entry entry = entry_member(section, i);
        strata[i].pattern = palette_read(entry_key(entry, "blocks"));
        strata[i].hosts = read_hosts(entry);
        strata[i].zone = zone_read(entry);
        strata[i].fold = entry_integer(entry_key(entry, "fold"));
    }
    recipe->strata = strata;
    recipe->stratum_count = count;
}

static void read_ores(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section);
    struct ore *ores = ENTRY_NEW(section, struct ore, count);
    for (int i = 0; ores && i < count; i++) {
        struct entry entry = entry_member(section, i);
        ores[i].block = entry_firm_block(entry_key(entry, "block"));
        ores[i].hosts = read_hosts(entry);
        ores[i].zone = zone_read(entry);
        ores[i].veins = entry_number(entry_key(entry, "veins"));
        ores[i].size = entry_range(entry_key(entry, "size"));
        ores[i].salt = entry_salt(entry);
    }
    recipe->ores = ores;
    recipe->ore_count = count;
}

static void read_overhangs(struct entry section, struct underground_recipe *recipe) {
    int count = entry_members(section);
    struct field_graph *graph = section.reader->recipe->graph;
    struct overhang *overhangs = ENTRY_NEW(section, struct overhang, count);
    for (int i = 0; overhangs && i < count; i++) {
        struct entry entry = entry_member(section, i);
        struct overhang *overhang = &overhangs[i];
        overhang->volume = density_read(entry);
        overhang->where = entry_field(entry_key(entry, "where"));
        struct entry from = entry_key(entry, "from");
        overhang->from = from.node ? entry_field(from) : field_constant(graph, -FAR);
        entry_note(from, from.node || overhang->from != FIELD_NONE ||
                             error_out_of_memory(from.reader->error));
        overhang->to = entry_field(entry_key(entry, "to"));
        overhang->tallest = entry_integer(entry_key(entry, "tallest"));
        overhang->biomes = entry_biomes(entry_key(entry, "biomes"));
        overhang->floats = entry_flag(entry_key(entry, "floats"));
        overhang->has_bare_edges = entry_flag(entry_key(entry, "bare_edges"));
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
    read_strata(entry_key(root, "strata"), recipe);
    read_ores(entry_key(root, "ores"), recipe);
    read_overhangs(entry_key(root, "overhangs"), recipe);
    caves_read(entry_key(root, "caves"), recipe);
    cave_regions_read(entry_key(root, "cave_regions"), recipe);
    if (recipe->stratum_count || recipe->ore_count || recipe->overhang_count ||
        recipe->cave_count) {
        root.reader->recipe->underground = recipe;
    }
}
