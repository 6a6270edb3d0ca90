// Names, numbered from 0 in the order in which they were added.
#ifndef TERRANE_RECIPE_NAME_TABLE_H
#define TERRANE_RECIPE_NAME_TABLE_H

#include "base/hash_table.h"

struct name_table {
    const char **names;
    size_t count, capacity;
    struct hash_index index;
};

// The name's number, or -1.
int name_table_find(const struct name_table *table, const char *name);

// The name is not in the table yet, and is not copied. False when out of memory.
bool name_table_add(struct name_table *table, const char *name, struct arena *arena);

#endif
