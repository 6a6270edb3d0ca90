// A Luanti world: luanti.c makes its folder, and luanti_map.c its database of blocks.
#ifndef TERRANE_IO_EXPORT_LUANTI_H
#define TERRANE_IO_EXPORT_LUANTI_H

#include "io/export/names.h"

// Luanti is left-handed, so block (x, y, z) becomes node (x, y, -1 - z), after it has been moved by
// `shift`, which is a whole number of chunks. `path` must not exist.
bool luanti_write_map(struct export *export, trn_position shift, const char *path);

#endif
