// The programs behind trn_world_field, each compiled when it is first wanted.
#ifndef TERRANE_WORLD_QUERY_FIELDS_H
#define TERRANE_WORLD_QUERY_FIELDS_H

#include "world/world.h"

// Lives in the world's arena. NULL when out of memory.
struct field_programs *field_programs_create(const trn_world *world, struct arena *arena);
// Accepts NULL.
void field_programs_destroy(struct field_programs *programs);

#endif
