// The table of records, which files of format 1 lack.
#ifndef TERRANE_IO_WORLD_FILE_RECORDS_H
#define TERRANE_IO_WORLD_FILE_RECORDS_H

#include "base/memory.h"
#include "io/world_file/database.h"

#include <terrane/world_file.h>

// A value, its key and its checksum.
enum { RECORD_ROW_LIMIT = TRN_CHUNK_RECORDS_LIMIT + 1024 };

// A key may be listed twice, and then its later size holds. The list is in the arena.
bool record_rows_list(const struct database *database, struct arena *arena,
                      const trn_stored_record **records, size_t *count, trn_error *error);

// As an edit store's `load_record` and `save_record`. Saving needs a transaction.
bool record_rows_load(const struct database *database, const char *key, void *bytes,
                      size_t byte_count, trn_error *error);
bool record_rows_save(const struct database *database, const char *key, const void *bytes,
                      size_t byte_count, trn_error *error);

// Fills in the members that count records.
bool record_rows_describe(const struct database *database, trn_world_file_info *info,
                          trn_error *error);

// Tells `note` of each damaged record, until it returns false.
typedef bool damage_listener(void *context, const trn_position *chunk, const trn_error *damage);
bool record_rows_check(const struct database *database, damage_listener *note, void *context,
                       trn_error *error);

#endif
