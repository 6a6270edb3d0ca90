// Turns a text file, however it was saved, into plain UTF-8.
#ifndef TERRANE_RECIPE_ENCODING_H
#define TERRANE_RECIPE_ENCODING_H

#include "base/memory.h"

#include <terrane/world.h>

// Accepts UTF-8 and UTF-16 with or without a byte-order mark, and takes anything else for Latin-1
// as Windows has it. Drops the mark, and undoes a word processor's no-break spaces and curly
// quotes, a character for a character. The file's new bytes are in the arena, with a zero after
// them. False when out of memory.
bool encoding_to_utf8(struct arena *arena, trn_file *file);

#endif
