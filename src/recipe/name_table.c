#include "recipe/name_table.h"

#include "base/hash.h"

#include <string.h>

struct name_lookup {
    const struct name_table *table;
    const char *name;
};

static bool has_name(const void *context, int32_t item) {
    const struct name_lookup *search = context;
    return strcmp(search->table->names[item], search->name) == 0;
}

int name_table_find(const struct name_table *table, const char *name) {
    struct name_lookup search = {table, name};
    return hash_index_find(&table->index, hash_text(0, name), has_name, &search);
}

bool name_table_add(struct name_table *table, const char *name, struct arena *arena) {
    const char **names =
        arena_reserve(arena, table->names, &table->capacity, table->count + 1, sizeof *names);
    if (!names) {
        return false;
    }
    table->names = names;
    names[table->count] = name;
    return hash_index_add(&table->index, hash_text(0, name), (int32_t)table->count++, arena);
}
