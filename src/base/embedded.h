// Files compiled into the program by terrane_embed in cmake/embed.cmake, which defines a table
// `const trn_file NAME[]`. Each file has a zero after its bytes, and a NULL name ends the table.
#ifndef TERRANE_BASE_EMBEDDED_H
#define TERRANE_BASE_EMBEDDED_H

#include <string.h>
#include <terrane/world.h>

// The table's file of that name, or NULL.
static inline const trn_file *embedded_find(const trn_file *table, const char *name) {
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}

#endif
