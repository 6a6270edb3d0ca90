#include "recipe/sections.h"

void flora_read(struct entry root) {
    (void)root;
}
