// The sections `biomes`, `cover` and `climate`.
#include "recipe/sections.h"

#include "base/hash.h"

enum { COVER_LIMIT = 64 };

static const trn_color default_foliage = {104, 158, 66, 255};
static const trn_color default_water = {46, 110, 160, 255};
static const trn_color default_sky = {132, 176, 236, 255};

// `grass` is one block thick, and `{dirt: 3}` is three.
static struct layer read_layer(struct entry entry) {
    struct entry thickness = {entry.reader, NULL};
    if (entry_is_mapping(entry)) {
        if (entry.node->child_count != 1) {
            entry_fail(entry, "a layer is one block and its thickness, such as {dirt: 3}");
        }
        thickness = entry_member(entry, 0);
        entry = entry_name_entry(thickness);
    }
    trn_block block = entry_firm_block(entry);
    return (struct layer){block, entry_field(thickness, 1, USES_INPUTS)};
}

int ground_read(struct entry entry) {
    struct recipe *recipe = entry.reader->recipe;
    int layer_count = entry_list(entry, LAYER_LIMIT + 1) - 1;
    if (recipe->ground_count == GROUND_LIMIT) {
        entry_fail(entry, "more than the limit of %d grounds", GROUND_LIMIT);
    }
    if (layer_count < 0 || entry_is_mapping(entry_item(entry, layer_count))) {
        entry_fail(entry, "a ground lists layers from the top, and ends with the block that goes "
                          "all the way down, such as [grass, {dirt: 3}, stone]");
    }
    struct layer *layers = entry_ok(entry) ? ENTRY_NEW(entry, struct layer, layer_count) : NULL;
    if (!layers) {
        return 0;
    }
    for (int i = 0; i < layer_count; i++) {
        layers[i] = read_layer(entry_item(entry, i));
    }
    trn_block rock = entry_firm_block(entry_item(entry, layer_count));
    recipe->grounds[recipe->ground_count] = (struct ground){layers, layer_count, rock};
    return recipe->ground_count++;
}

static const struct cover *read_covers(struct entry list, int *count) {
    *count = entry_list(list, COVER_LIMIT);
    struct cover *covers = ENTRY_NEW(list, struct cover, *count);
    for (int i = 0; i < *count && entry_ok(list); i++) {
        struct entry entry = entry_item(list, i);
        covers[i].where = entry_field(entry_required(entry, "where"), 0, USES_INPUTS);
        covers[i].ground = ground_read(entry_required(entry, "ground"));
    }
    return covers;
}

// The axis for the field that a member of `climate` names, added if it is new.
static int read_axis(struct entry member) {
    struct climate *climate = &member.reader->recipe->climate;
    field_id field = entry_field(entry_name_entry(member), 0, USES_INPUTS);
    for (int axis = 0; axis < climate->axis_count; axis++) {
        if (climate->axes[axis] == field) {
            return axis;
        }
    }
    if (climate->axis_count == AXIS_LIMIT) {
        entry_fail_at_key(member, "climates use more than the limit of %d fields", AXIS_LIMIT);
        return 0;
    }
    climate->axes[climate->axis_count] = field;
    return climate->axis_count++;
}

static void read_home(struct entry home, struct biome *biome) {
    const float limit = 1e9f;
    for (int i = 0, count = entry_members(home, AXIS_LIMIT); i < count; i++) {
        struct entry member = entry_member(home, i);
        int axis = read_axis(member);
        biome->axes |= 1u << axis;
        biome->climate[axis] = entry_range(member, (struct range){0, 0}, -limit, limit);
    }
}

static trn_color color_from_name(const char *name) {
    uint64_t hash = hash_text(0, name);
    return (trn_color){(uint8_t)(64 + hash % 160), (uint8_t)(64 + (hash >> 16) % 160),
                       (uint8_t)(64 + (hash >> 32) % 160), 255};
}

static void read_biome(struct entry entry, struct biome *biome) {
    biome->info.name = entry_name(entry);
    biome->info.color = entry_color(entry_key(entry, "color"), color_from_name(biome->info.name));
    biome->foliage_color = entry_color(entry_key(entry, "foliage"), default_foliage);
    biome->water_color = entry_color(entry_key(entry, "water"), default_water);
    biome->sky_color = entry_color(entry_key(entry, "sky"), default_sky);
    biome->where = entry_field(entry_key(entry, "where"), 1, USES_INPUTS);
    read_home(entry_key(entry, "climate"), biome);
    biome->ground = ground_read(entry_required(entry, "ground"));
    biome->covers = read_covers(entry_key(entry, "cover"), &biome->cover_count);

    struct entry height = entry_key(entry, "height");
    biome->height = entry_exists(height) ? entry_field(height, 0, USES_POSITION) : FIELD_NONE;
    if (entry_exists(height) && !biome->axes) {
        entry_fail_at_key(height, "a biome with its own height needs a climate to blend it by");
    }
    biome->shapes_land =
        biome->axes && (entry_exists(height) || !entry_exists(entry_key(entry, "where")));
}

static void read_climate(struct entry section, struct climate *climate) {
    climate->blend = entry_number(entry_key(section, "blend"), 0.1f, 1e-6f, 1e9f);
    struct entry regions = entry_key(section, "regions");
    climate->region_size = entry_integer(entry_required(regions, "size"), 0, 16, 1 << 20);
    climate->region_shift_x = entry_field(entry_key(regions, "shift_x"), 0, USES_POSITION);
    climate->region_shift_z = entry_field(entry_key(regions, "shift_z"), 0, USES_POSITION);
    climate->region_salt = entry_salt(regions);
    if (entry_exists(regions) && climate->blend > 0.5f) {
        entry_fail(entry_key(section, "blend"),
                   "with regions, blend is a share of their size, and at most 0.5");
    }
}

void biomes_read(struct entry root) {
    struct recipe *recipe = root.reader->recipe;
    struct entry section = entry_required(root, "biomes");
    int count = entry_members(section, BIOME_LIMIT);
    if (count == 0) {
        entry_fail_at_key(section, "a recipe needs at least one biome");
    }
    recipe->grounds = ENTRY_NEW(root, struct ground, GROUND_LIMIT);
    recipe->biomes = ENTRY_NEW(root, struct biome, count);
    for (; recipe->biome_count < count && entry_ok(root); recipe->biome_count++) {
        read_biome(entry_member(section, recipe->biome_count),
                   &recipe->biomes[recipe->biome_count]);
    }
    recipe->covers = read_covers(entry_key(root, "cover"), &recipe->cover_count);
    read_climate(entry_key(root, "climate"), &recipe->climate);
}
