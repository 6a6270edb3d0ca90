// Where a recipe's models and images come from. See entry_file in recipe/entry.h.
#ifndef TERRANE_RECIPE_FILES_H
#define TERRANE_RECIPE_FILES_H

#include "base/memory.h"

#include <terrane/world.h>

#define BUILTIN_PREFIX "builtin:"

enum { FILE_LIMIT = 512 };

struct file_source {
    const trn_world_options *options;
    const char **given_names; // of the host's files, spelt as a recipe's are once read
    trn_file used[FILE_LIMIT];
    size_t used_count;
    const char *paths[FILE_LIMIT + 1]; // of those on the disk, and the recipe's own
    size_t path_count;
};

// NULL when out of memory.
struct file_source *file_source_create(const trn_world_options *options, struct arena *arena);

#endif
