// The section `require`: what makes a seed a dud.
#include "recipe/sections.h"

enum { SIDE_LIMIT = 1 << 30 };

void requirement_read(struct entry root) {
    struct entry section = entry_key(root, "require");
    struct requirement *requirement = &root.reader->recipe->requirement;
    if (!entry_exists(section)) {
        return;
    }
    requirement->box = entry_area(entry_key(section, "area"), 1, SIDE_LIMIT);
    struct entry land = entry_key(section, "land");
    requirement->land = entry_range(land);
    requirement->tries = entry_integer(entry_key(section, "tries"));
    if (entry_exists(land)) {
        requirement->place = land.node->source.place;
    }
}
