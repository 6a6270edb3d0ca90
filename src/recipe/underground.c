#include "recipe/sections.h"

void underground_read(struct entry root) {
    (void)root;
}
