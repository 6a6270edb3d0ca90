// What a world is made from, as its file keeps it: seed, recipe, files and settings.
#ifndef TERRANE_IO_WORLD_FILE_SOURCES_H
#define TERRANE_IO_WORLD_FILE_SOURCES_H

#include "base/memory.h"
#include "io/world_file/database.h"

#include <terrane/world.h>

// Sets the members of `options` that say which world it is, to copies in the arena.
bool sources_read(const struct database *database, struct arena *arena, trn_world_options *options,
                  trn_error *error);

// Puts another world's in their place, within a transaction.
bool sources_replace(const struct database *database, const trn_world_info *info, trn_error *error);

#endif
