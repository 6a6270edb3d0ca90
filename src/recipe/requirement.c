// The section `require`: what makes a seed a dud.
#include "recipe/sections.h"

enum { TRY_LIMIT = 1000 };

void requirement_read(struct entry root) {
    struct entry section = entry_key(root, "require");
    struct requirement *requirement = &root.reader->recipe->requirement;
    if (!entry_exists(section)) {
        return;
    }
    struct entry area = entry_required(section, "area");
    if (entry_exists(area) && entry_list(area, 1000) != 4) {
        entry_fail(area, "the area must be four numbers: [x, z, width, depth]");
    }
    const int limit = 1 << 30;
    requirement->box = (trn_box){.height = 1};
    requirement->box.x = entry_integer(entry_item(area, 0), 0, -limit, limit);
    requirement->box.z = entry_integer(entry_item(area, 1), 0, -limit, limit);
    requirement->box.width = entry_integer(entry_item(area, 2), 1, 1, limit);
    requirement->box.depth = entry_integer(entry_item(area, 3), 1, 1, limit);

    struct entry land = entry_required(section, "land");
    requirement->land = entry_range(land, (struct range){0, 1}, 0, 1);
    requirement->tries = entry_integer(entry_key(section, "tries"), 50, 1, TRY_LIMIT);
    if (entry_exists(land)) {
        requirement->place = land.node->source.place;
    }
}
