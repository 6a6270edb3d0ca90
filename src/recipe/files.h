// Where a recipe's models and images come from. See entry_file in recipe/entry.h.
#ifndef TERRANE_RECIPE_FILES_H
#define TERRANE_RECIPE_FILES_H

#include <terrane/world.h>

enum {
    FILE_LIMIT = 512,
    FILE_BYTE_LIMIT = 64 << 20,
    FILE_TOTAL_BYTE_LIMIT = 512 << 20,
};

struct file_source {
    const trn_world_options *options;
    trn_file *used; // with room for FILE_LIMIT
    size_t used_count, used_bytes;
    const char **paths; // of those on the disk, with room for FILE_LIMIT and the recipe's own
    size_t path_count;
};

#endif
