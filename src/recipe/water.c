#include "recipe/sections.h"

void water_read(struct entry root) {
    (void)root;
}
