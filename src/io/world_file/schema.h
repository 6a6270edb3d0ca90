// The tables of a world file.
#ifndef TERRANE_IO_WORLD_FILE_SCHEMA_H
#define TERRANE_IO_WORLD_FILE_SCHEMA_H

#include "io/world_file/database.h"

bool schema_create(const struct database *database, trn_error *error);

// Refuses a file that defines anything else. A computed column, a CHECK or an index on an
// expression is a stranger's code, which SQLite would run.
bool schema_check(const struct database *database, trn_error *error);

#endif
