// Reads the `water` section. docs/rivers.md describes what it does.
#include "recipe/water.h"

#include "recipe/sections.h"

#include <terrane/budget.h>

static trn_block read_liquid(struct entry entry, trn_block fallback, bool falling) {
    trn_block block = entry_block(entry, fallback);
    if (entry_exists(entry)) {
        const trn_block_info *info = &entry.reader->recipe->blocks[block].info;
        if (info->block_class != TRN_CLASS_LIQUID || info->is_falling != falling) {
            entry_fail(entry, "\"%s\" must be a liquid %s `falling: true`", info->name,
                       falling ? "with" : "without");
        }
    }
    return block;
}

static struct watersheds_recipe read_watersheds(struct entry section) {
    struct watersheds_recipe model;
    model.erosion = entry_field(entry_key(section, "erosion"));
    model.bumps = entry_field(entry_key(section, "bumps"));
    model.spring_discharge = entry_number(entry_key(section, "spring_discharge"));
    model.steepest_slope = entry_number(entry_key(section, "steepest_slope"));
    model.river_width = entry_number(entry_key(section, "river_width"));
    model.valley_width = entry_number(entry_key(section, "valley_width"));
    model.meanders = entry_number(entry_key(section, "meanders"));
    model.lakes = entry_number(entry_key(section, "lakes"));
    return model;
}

static struct rainfall_recipe read_rainfall(struct entry section) {
    enum { SIDE_LIMIT = 1 << 16, CELL_LIMIT = 1 << 20 };
    struct rainfall_recipe model = {0};
    model.cell_size = entry_integer(entry_key(section, "cell_size"));
    model.steps = entry_integer(entry_key(section, "steps"));
    model.rain_per_step = entry_number(entry_key(section, "rain_per_step"));
    model.flow = entry_number(entry_key(section, "flow"));
    model.threshold = entry_number(entry_key(section, "threshold"));

    struct entry area = entry_key(section, "area");
    trn_box box = entry_area(area, model.cell_size, SIDE_LIMIT);
    model.x = box.x;
    model.z = box.z;
    model.width = (int)box.width / model.cell_size + 1;
    model.depth = (int)box.depth / model.cell_size + 1;
    int64_t cells = (int64_t)(model.width - 1) * (model.depth - 1);
    if (cells > CELL_LIMIT) {
        entry_fail(area, "this is %lld cells, and the limit is %d; raise `cell_size`",
                   (long long)cells, CELL_LIMIT);
    }
    const int64_t most_steps = TRN_PIECE_WORK / RAINFALL_CELL_WORK;
    if (cells * model.steps > most_steps) {
        entry_fail(area,
                   "%lld cells for %d steps pass the limit on work, which pays for %lld steps of "
                   "one cell; raise `cell_size` or take fewer steps",
                   (long long)cells, model.steps, (long long)most_steps);
    }
    return model;
}

static void read_section(struct entry section, struct water_recipe *water) {
    const struct recipe *recipe = section.reader->recipe;
    water->model = (enum water_model)entry_choice(entry_key(section, "model"));

    struct entry still = entry_key(section, "block");
    if (!still.node && !recipe->info.has_sea) {
        entry_fail_at_key(section, "water needs the key \"block\", since there is no sea");
    }
    water->still_block = read_liquid(still, recipe->sea_block, false);
    water->falling_block = read_liquid(entry_key(section, "falling_block"), AIR, true);

    struct entry rain = entry_key(section, "rain");
    water->rain = entry_exists(rain) ? entry_field(rain) : recipe->moisture;
    water->evaporation = entry_field(entry_key(section, "evaporation"));
    water->rain_doubles_at = entry_number(entry_key(section, "rain_doubles_at"));
    if (water->model == WATER_WATERSHEDS) {
        water->watersheds = read_watersheds(section);
    } else {
        water->rainfall = read_rainfall(section);
    }
}

// Every section of a list is checked, and the first whose `when` holds is used.
void water_read(struct entry root) {
    struct recipe *recipe = root.reader->recipe;
    struct entry sections = entry_key(root, "water");
    int count = entry_list(sections);
    for (int i = 0; i < count; i++) {
        struct entry section = entry_item(sections, i);
        struct water_recipe *water = ENTRY_NEW(section, struct water_recipe, 1);
        if (!water) {
            return;
        }
        read_section(section, water);
        water->salt = entry_salt(sections);
        if (entry_number(entry_key(section, "when")) > 0 && !recipe->water) {
            recipe->water = water;
        }
    }
}
