// The section `require`: what makes a seed a dud.
#include "recipe/sections.h"

enum { TRY_LIMIT = 1000, AREA_LIMIT = 1 << 30 };

void requirement_read(struct entry root) {
    struct entry section = entry_key(root, "require");
    struct requirement *requirement = &root.reader->recipe->requirement;
    if (!entry_exists(section)) {
        return;
    }
    requirement->box = entry_area(entry_required(section, "area"), AREA_LIMIT, 1, AREA_LIMIT);
    struct entry land = entry_required(section, "land");
    requirement->land = entry_range(land, (struct range){0, 1}, 0, 1);
    requirement->tries = entry_integer(entry_key(section, "tries"), 50, 1, TRY_LIMIT);
    if (entry_exists(land)) {
        requirement->place = land.node->source.place;
    }
}
