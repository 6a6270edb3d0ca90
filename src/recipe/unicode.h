// Text that looks the same is the same: one system saves ö as one character, and another as two.
#ifndef TERRANE_RECIPE_UNICODE_H
#define TERRANE_RECIPE_UNICODE_H

#include "base/error.h"
#include "base/memory.h"

#include <terrane/world.h>

// What is wrong with a piece of UTF-8, to follow the words "text cannot hold", or NULL. Text that
// passes holds no control character but tabs and line feeds, so it is safe to show on a terminal.
const char *unicode_fault(const char *text, size_t length);

// A copy with accents composed (NFC). Text with a fault is copied as it is. NULL when out of
// memory.
char *unicode_compose(struct arena *arena, const char *text);

// A file of UTF-8, or of UTF-16 with a byte-order mark, as UTF-8 with a zero after it. Any other
// bytes could stand for many things, and are refused with their place.
const char *unicode_read(struct arena *arena, const trn_file *file, trn_error *error);

// The place of text[offset] in a file of UTF-8.
struct place unicode_place(const char *file, const char *text, size_t offset);

#endif
