// A recipe means the same however its text was saved: in which encoding, with ö as one character or
// as two, and with straight quotes or curly ones.
#ifndef TERRANE_RECIPE_UNICODE_H
#define TERRANE_RECIPE_UNICODE_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>
#include <terrane/world.h>

// What is wrong with a piece of UTF-8, to follow the words "text cannot hold", or NULL. Text that
// passes holds no control character but tabs and line feeds, so it is safe to show on a terminal.
const char *unicode_fault(const char *text, size_t length);

// A copy with accents composed (NFC). Text with a fault is copied as it is. NULL when out of
// memory.
char *unicode_compose(struct arena *arena, const char *text);

// As trn_recipe_decode, into the arena. NULL on failure.
const char *unicode_read(struct arena *arena, const trn_file *file, trn_error *error);

// The place of text[offset] in a file of UTF-8.
struct place unicode_place(const char *file, const char *text, size_t offset);

// Copies valid UTF-8 to `plain`, which has as much room, with straight quotes for curly ones around
// a key or a value, spaces for no-break spaces, and no byte-order marks. `origins` gets the byte of
// `text` at which each character of the copy begins, and then the length of `text`.
void typography_undo(const char *text, char *plain, uint32_t *origins);

#endif
