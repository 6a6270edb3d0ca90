#include "recipe/sections.h"

void material_read(struct entry entry, struct block *block) {
    (void)entry;
    (void)block;
}
